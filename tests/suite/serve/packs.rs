//! What the page offers must work on every pack.

use super::{Bench, field};
use itertools::Itertools;
use serde_json::{Value as Json, json};

/// Opens each pack's vehicles, or its first few, with the pack's name.
fn examples(bench: &Bench, most: usize) -> Vec<(String, Json)> {
    let listing = bench.post("shelf", json!({})).json();
    let mut all = Vec::new();
    for pack in listing["packs"].as_array().unwrap() {
        for example in pack["examples"].as_array().unwrap().iter().take(most) {
            let name = pack["name"].as_str().unwrap().to_owned();
            all.push((name, bench.post("open", example.clone()).json()));
        }
    }
    assert!(all.len() >= 7);
    all
}

fn with(draft: &Json, more: Json) -> Json {
    let mut body = draft.clone();
    body.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    body
}

fn attributes(html: &Json, name: &str) -> Vec<String> {
    let (html, start) = (html.as_str().unwrap(), format!(" {name}=\""));
    let values = html
        .split(&start)
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap());
    values
        .map(|it| html_escape::decode_html_entities(it).into_owned())
        .collect()
}

fn all_fields(fields: &Json) -> Vec<&Json> {
    let mut all = Vec::new();
    for field in fields.as_array().unwrap() {
        all.push(field);
        let items = field["items"].as_array().into_iter().flatten();
        all.extend(items.flat_map(|item| all_fields(&item["fields"])));
    }
    all
}

#[test]
fn whatever_an_explanation_offers_to_house_rule_can_be_changed() {
    let bench = Bench::new();
    for (pack, draft) in examples(&bench, 1) {
        let before = bench.post("view", draft.clone()).json();
        let figures = attributes(&before["sheet"]["html"], "data-path");
        let mut trails = figures
            .iter()
            .unique()
            .map(|path| vec![path.clone()])
            .collect_vec();
        let (mut seen, mut targets) = (figures, Vec::new());
        while let Some(trail) = trails.pop().filter(|_| seen.len() < 400) {
            let html = &bench
                .post("explain", with(&draft, json!({ "trail": trail })))
                .json()["html"];
            targets.extend(attributes(html, "data-change"));
            for name in attributes(html, "popovertarget") {
                if !seen.contains(&name) {
                    trails.push([&trail[..], std::slice::from_ref(&name)].concat());
                    seen.push(name);
                }
            }
        }
        let lines = targets
            .iter()
            .unique()
            .map(|it| format!("  change {it} = previous\n"));
        let rule = format!(
            "extends {pack}\nhouse rule all {{\n{}}}\n",
            lines.collect::<String>()
        );
        assert!(rule.lines().count() > 15, "{rule}");
        let edits =
            json!({ "buffers": { "all.rules": rule }, "edits": [{ "rule": "all", "on": true }] });
        let after = bench.post("view", with(&draft, edits)).json();
        let mut problems = after["problems"].as_array().unwrap().iter();
        assert_eq!(problems.find(|it| it["kind"] == "error"), None);
        assert_eq!(
            after["sheet"]["summary"], before["sheet"]["summary"],
            "{pack}"
        );
    }
}

#[test]
fn every_vehicle_becomes_an_example_that_passes() {
    let bench = Bench::new();
    for (pack, drafts) in &examples(&bench, 5).into_iter().chunk_by(|it| it.0.clone()) {
        let (mut buffers, mut last, mut count) = (json!({}), Json::Null, 0);
        for (_, mut draft) in drafts {
            draft["file"] = format!("{pack}-{count}.toml").into();
            bench.post("save", draft.clone()).json();
            let written = bench
                .post("example", with(&draft, json!({ "buffers": buffers })))
                .json();
            buffers[written["file"].as_str().unwrap()] = written["text"].clone();
            (last, count) = (draft, count + 1);
        }
        let text = buffers[format!("{pack}-examples.rules")].as_str().unwrap();
        assert!(text.matches("expect").count() >= 2 * count, "{text}");
        let report = bench
            .post("test", with(&last, json!({ "buffers": buffers })))
            .json();
        let own = &report["targets"][1];
        assert_eq!(own["failures"], json!([]), "{text}");
        assert_eq!(own["examples"], json!({ "passed": count, "failed": 0 }));
    }
}

#[test]
fn a_search_takes_every_input_that_the_form_offers_it() {
    let bench = Bench::new();
    for (pack, draft) in examples(&bench, 1) {
        let view = bench.post("view", draft.clone()).json();
        let fields = all_fields(&view["form"]["fields"]).into_iter();
        let offered = fields
            .filter(|it| it["varies"] == true)
            .unique_by(|it| it["label"].to_string());
        for field in offered {
            let id = field["id"].as_str().unwrap();
            let now = field["now"]
                .as_f64()
                .or(field["least"].as_f64())
                .unwrap_or(1.0);
            let sign = if field["unit"] == "%" { "%" } else { "" };
            let asked = match (field["list"] == true, field["control"] == "number") {
                (true, _) => json!({ "vary": [], "add": [{ "written": id, "most": 1 }] }),
                (_, true) => {
                    json!({ "vary": [{ "path": field["path"], "written": format!("{id}={now}{sign}") }] })
                }
                _ => json!({ "vary": [{ "path": field["path"], "written": id }] }),
            };
            let reply = bench.post("search", with(&with(&draft, asked), json!({ "job": "" })));
            assert_eq!(reply.status, 200, "{pack} {id}: {}", reply.text);
            if let Some(winner) = reply.json()["winners"].as_array().unwrap().last() {
                let opened = bench.post("view", with(&draft, json!({ "text": winner["text"] })));
                assert_eq!(opened.json()["sheet"]["legal"], true, "{pack} {id}");
            }
        }
    }
}

#[test]
fn a_kept_roll_stays_what_it_was_under_any_seed() {
    let bench = Bench::new();
    let start = "ruleset = \"exp\"\nseed = 701066\n";
    let rolled = bench.view(start, json!([]));
    let fields = all_fields(&rolled["form"]["fields"]).into_iter();
    let rolls = fields
        .filter(|it| it["rolled"] == true && !it["keep"].is_null())
        .collect_vec();
    assert!(rolls.len() > 5);
    for roll in rolls {
        let id = roll["id"].as_str().unwrap();
        let kept = bench.edited(start, json!([{ "path": roll["path"], "keep": true }]));
        let views =
            (1..=15).map(|seed| bench.view(&kept, json!([{ "path": ["seed"], "value": seed }])));
        let views = views.collect_vec();
        for view in &views {
            assert_eq!(field(view, id)["shown"], roll["shown"], "{kept}");
            assert_eq!(view["sheet"]["legal"], true, "{}", view["text"]);
        }
        assert!(
            !views.iter().map(|it| &it["sheet"]["html"]).all_equal(),
            "{kept}"
        );
    }
}
