//! What the workbench refuses.

use super::{Bench, PUNT};
use crate::client::Reply;
use serde_json::json;

const PRIVATE: &str = "not for the page";

#[test]
fn it_listens_on_loopback_and_answers_only_its_own_page() {
    let bench = Bench::new();
    let host = &bench.server.host;
    let port = host.strip_prefix("127.0.0.1:").expect("a loopback address");
    let save = |headers: &str| {
        let head = format!("POST /api/save HTTP/1.1\r\n{headers}Content-Type: application/json");
        Reply::read(bench.server.begin(
            &head,
            &json!({ "file": "a.toml", "text": PUNT }).to_string(),
        ))
    };
    let hosts = [
        format!("site.invalid:{port}"),
        format!("localhost.site.invalid:{port}"),
        "127.0.0.1".into(),
        "localhost:1".into(),
    ];
    let origins = hosts
        .iter()
        .map(|host| format!("http://{host}"))
        .chain(["null".into(), format!("https://{host}")]);
    let foreign = origins.map(|origin| format!("Host: {host}\r\nOrigin: {origin}\r\n"));
    for headers in foreign
        .chain(hosts.iter().map(|host| format!("Host: {host}\r\n")))
        .chain([String::new()])
    {
        assert_eq!(save(&headers).status, 403, "{headers}");
    }
    assert_eq!(
        Reply::read(
            bench
                .server
                .begin("GET / HTTP/1.1\r\nHost: site.invalid", "")
        )
        .status,
        403
    );
    // A form on another site can send plain text without asking leave.
    let plain = bench
        .server
        .head("save")
        .replace("application/json", "text/plain");
    assert_eq!(
        Reply::read(bench.server.begin(
            &plain,
            &json!({ "file": "a.toml", "text": PUNT }).to_string()
        ))
        .status,
        415
    );
    assert!(!bench.folder.path("bench/a.toml").exists());

    let own = save(&format!(
        "Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n"
    ));
    assert!(
        own.status == 200
            && own.text.contains("default-src 'self'")
            && own.text.contains("frame-ancestors 'none'")
    );
}

#[test]
fn a_huge_or_senseless_request_is_refused_and_it_carries_on() {
    let bench = Bench::new();
    let send =
        |body: &str| Reply::read(bench.server.begin(&bench.server.head("view"), body)).status;
    assert_eq!(send(&" ".repeat(16 * 1024 * 1024 + 1)), 413);
    for body in ["", "{", "[]", "{\"file\": 1}", &"[".repeat(100_000)] {
        assert!((400..500).contains(&send(body)), "{body:.20}");
    }
    let deep = format!("{PUNT}holds = {}", "[".repeat(100_000));
    assert!(bench.view(&deep, json!([]))["problems"][0].is_object());
    assert_eq!(
        bench
            .ask(
                "view",
                &deep,
                json!({ "edits": [{ "path": ["mules"], "value": 1 }] })
            )
            .status,
        422
    );
    assert_eq!(
        bench
            .ask(
                "view",
                PUNT,
                json!({ "edits": [{ "path": vec!["a"; 100_000], "value": 1 }] })
            )
            .status,
        409
    );
    assert!(bench.view(PUNT, json!([]))["sheet"].is_object());
}

/// Tries every way of reading or writing a file that the workbench must not touch.
fn assert_out_of_reach(bench: &Bench, path: &str) {
    let quoted = json!(path);
    let replies = [
        bench.post("open", json!({ "file": path })),
        bench.post("check", json!({ "file": path })),
        bench.ask("view", &format!("ruleset = {quoted}"), json!({})),
        bench.ask(
            "view",
            &format!("{PUNT}house_rules = [{quoted}]"),
            json!({}),
        ),
        bench.post("shelf", json!({})),
    ];
    assert_eq!(replies[0].status, 422, "{path}");
    for reply in replies {
        assert!(
            !reply.text.contains(PRIVATE) && reply.status != 500,
            "{path}: {}",
            reply.text
        );
    }
    assert!(
        bench.post("revisions", json!({ "paths": [path] })).json()[path].is_null(),
        "{path}"
    );
    for revision in [None, Some("0")] {
        let status = bench
            .post(
                "save",
                json!({ "file": path, "text": PUNT, "revision": revision }),
            )
            .status;
        assert!(matches!(status, 403 | 409), "{path}: {status}");
    }
}

fn private_files(bench: &Bench) -> Vec<(&'static str, String)> {
    let (rules, vehicle) = (
        format!("ruleset private \"{PRIVATE}\""),
        format!("title = \"{PRIVATE}\"\n{PUNT}"),
    );
    let files = vec![
        ("outside/a.rules", rules.clone()),
        ("outside/a.toml", vehicle.clone()),
        ("rulesets/above/a.rules", rules.clone()),
        ("bench/.hidden/a.toml", vehicle),
        ("bench/notes.txt", rules),
        ("bench/settings.toml", format!("title = \"{PRIVATE}\"")),
        (
            "bench/settings.json",
            format!("{{\"title\": \"{PRIVATE}\"}}"),
        ),
    ];
    files
        .iter()
        .for_each(|(name, text)| _ = bench.folder.write(name, text));
    files
}

#[test]
fn it_touches_only_rules_and_vehicles_inside_its_folder() {
    let bench = Bench::new();
    let files = private_files(&bench);
    let absolute = bench.folder.path("outside/a.rules");
    let outside = [
        "../outside/a.rules",
        "../outside/a.toml",
        "../outside/new.toml",
        "../outside",
        "x/../../outside/a.rules",
    ];
    let inside = [
        "./.hidden/a.toml",
        "./notes.txt",
        "./settings.toml",
        "./settings.json",
        "./new.sh",
        "<built in>/../../outside/a.rules",
    ];
    for path in outside.into_iter().chain(inside).chain(absolute.to_str()) {
        assert_out_of_reach(&bench, path);
    }
    assert!(
        bench.view("ruleset = \"above\"", json!([]))["problems"][0]["message"]
            .as_str()
            .unwrap()
            .contains("no ruleset")
    );
    assert_eq!(
        bench
            .post("save", json!({ "file": "new.toml", "text": "[package]" }))
            .status,
        403
    );
    assert!(
        files
            .iter()
            .all(|(name, text)| bench.folder.read(name) == *text)
    );
    assert!(
        !bench.folder.path("outside/new.toml").exists()
            && !bench.folder.path("bench/new.sh").exists()
    );
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_while_it_stays_inside() {
    let bench = Bench::new();
    let files = private_files(&bench);
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(target, bench.folder.path("bench").join(name)).unwrap()
    };
    link("../outside", "door");
    link("../outside/a.rules", "linked.rules");
    link("../outside/a.toml", "linked.toml");
    link("../outside/new.toml", "dangling.toml");
    link("notes.txt", "notes.rules");
    link(".", "round");
    for path in [
        "door/a.rules",
        "door/new.toml",
        "./linked.rules",
        "./linked.toml",
        "./dangling.toml",
        "./notes.rules",
    ] {
        assert_out_of_reach(&bench, path);
    }
    assert!(
        files
            .iter()
            .all(|(name, text)| bench.folder.read(name) == *text)
            && !bench.folder.path("outside/new.toml").exists()
    );

    bench.folder.write("bench/real.toml", PUNT);
    link("real.toml", "alias.toml");
    let mut paper = bench.post("open", json!({ "file": "alias.toml" })).json();
    paper["text"] = format!("{PUNT}mules = 2").into();
    bench.post("save", paper).json();
    assert!(
        bench.folder.path("bench/alias.toml").is_symlink()
            && bench.folder.read("bench/real.toml").ends_with("mules = 2")
    );
}

#[test]
fn users_words_stay_text_in_every_fragment() {
    let bench = Bench::new();
    let rules = "ruleset tags \"<img>\"\n## <img>\ninput name: text\nshout = \"{name}!\"\nwarning loud: \"{shout}\"\n\
                 sheet \"<img>\" { shout }\nsummary \"{shout}\"\nhouse rule more \"<img>\" { change shout = \"<img>\" }";
    bench.folder.write("bench/tags.rules", rules);
    let text = "title = \"<img>\"\nruleset = \"./tags.rules\"\nname = \"<img>\"";
    let fragments = [
        bench.view(text, json!([{ "rule": "more", "on": true }]))["sheet"].clone(),
        bench
            .ask("explain", text, json!({ "trail": ["shout", "name"] }))
            .json(),
        bench.ask("effect", text, json!({ "rule": "more" })).json(),
    ];
    for html in fragments
        .iter()
        .map(|fragment| fragment["html"].as_str().unwrap())
    {
        assert!(
            html.contains("&lt;img&gt;") && !html.contains("<img"),
            "{html}"
        );
    }
}
