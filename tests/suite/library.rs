//! The public Rust API.

use wainwright::{FindingKind, Ruleset, Vehicle};

#[test]
fn an_illegal_vehicle_has_a_sheet_with_its_findings() {
    let sheet = Ruleset::load("kage")
        .unwrap()
        .build(&Vehicle::from_file("kage/source-example"))
        .unwrap();
    let finding = &sheet.findings()[0];
    assert!(!sheet.is_legal() && sheet.errors().is_empty());
    assert_eq!(
        (finding.kind, &*finding.name),
        (FindingKind::Violation, "thermal_masking_on_electric")
    );
    assert_eq!(
        (sheet.number("accessories[1].mass"), sheet.text("chassis")),
        (Some(32.0), Some("Large"))
    );
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&sheet.to_json()).unwrap()["values"]["total_cost"],
        159_850
    );
}

#[test]
fn mistakes_come_as_data_and_as_text() {
    let rules = Ruleset::load("kage").unwrap();
    let error = rules
        .build(&Vehicle::from_toml("title = 'x'\nchasis = 'Mini'"))
        .unwrap_err();
    let problem = error.problems().last().unwrap();
    assert_eq!((&*problem.code, problem.line), ("unknown-input", Some(2)));
    assert!(error.to_string().contains("Did you mean `chassis`?"));
    assert_eq!(
        rules.with("heavy-crow").unwrap_err().problems()[0].code,
        "unknown-house-rule"
    );
    assert_eq!(
        rules
            .build(&Vehicle::from_json(r#"{"chassis": "Mini"}"#))
            .unwrap()
            .errors()[0]
            .code,
        "missing-input"
    );
}

#[test]
fn a_ruleset_is_shared_between_threads() {
    let (rules, car) = (
        Ruleset::load("kage").unwrap().with("heavy-crew").unwrap(),
        Vehicle::from_file("kage/runabout"),
    );
    let explanation = std::thread::scope(|scope| {
        scope
            .spawn(|| rules.explain(&car, "total_mass", 1))
            .join()
            .unwrap()
    })
    .unwrap();
    assert_eq!(
        (explanation.value(), explanation.house_rules()),
        ("1,142 kg", &["heavy-crew".to_owned()][..])
    );
}
