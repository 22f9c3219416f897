//! A program written against the first release's library, which uses all of it.

use crate::pattern;
use crate::program::Scratch;
use serde_json::json;
use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use wainwright::{Error, Explanation, Finding, FindingKind, Problem, Ruleset, Sheet, Vehicle};

fn wagons(scratch: &Scratch) -> Result<Ruleset, Error> {
    Ruleset::load(scratch.path("yard/wagons.rules").to_str().unwrap())
}

fn dray(scratch: &Scratch) -> Vehicle {
    Vehicle::from_file(scratch.path("yard/dray.toml"))
}

/// This is checked by the compiler.
const _: () = {
    const fn shared<T: Clone + Debug + Send + Sync + Unpin + 'static>() {}
    const fn unwinds<T: UnwindSafe + RefUnwindSafe>() {}
    const fn displayed<T: Display>() {}
    const fn compared<T: Eq>() {}
    const fn key<T: Copy + Eq + Hash>() {}
    const fn defaulted<T: Default>() {}
    const fn error<T: std::error::Error>() {}

    shared::<Ruleset>();
    shared::<Vehicle>();
    shared::<Sheet>();
    shared::<Explanation>();
    shared::<Finding>();
    shared::<FindingKind>();
    shared::<Error>();
    shared::<Problem>();
    unwinds::<Vehicle>();
    unwinds::<Sheet>();
    unwinds::<Explanation>();
    unwinds::<Finding>();
    unwinds::<FindingKind>();
    unwinds::<Error>();
    unwinds::<Problem>();
    displayed::<Sheet>();
    displayed::<Explanation>();
    compared::<Finding>();
    compared::<Problem>();
    key::<FindingKind>();
    defaulted::<Vehicle>();
    error::<Error>();

    let _: fn(&str) -> Result<Ruleset, Error> = Ruleset::load;
    let _: fn(&Ruleset, &str) -> Result<Ruleset, Error> = Ruleset::with;
    let _: fn(&Ruleset, &Vehicle) -> Result<Sheet, Error> = Ruleset::build;
    let _: fn(&Ruleset, &Vehicle, &str, usize) -> Result<Explanation, Error> = Ruleset::explain;
    let _: fn() -> Vehicle = Vehicle::new;
    let _: fn(PathBuf) -> Vehicle = Vehicle::from_file;
    let _: fn(&'static Path) -> Vehicle = Vehicle::from_file;
    let _: fn(String) -> Vehicle = Vehicle::from_toml;
    let _: fn(String) -> Vehicle = Vehicle::from_json;
    let _: fn(Vehicle, &str, f64) -> Vehicle = Vehicle::set;
    let _: fn(&Sheet) -> bool = Sheet::is_legal;
    let _: fn(&Sheet, &str) -> Option<f64> = Sheet::number;
    let _: for<'a> fn(&'a Sheet, &str) -> Option<&'a str> = Sheet::text;
    let _: fn(&Sheet) -> &[Finding] = Sheet::findings;
    let _: fn(&Sheet) -> &[Problem] = Sheet::errors;
    let _: fn(&Sheet) -> String = Sheet::to_json;
    let _: fn(&Explanation) -> &str = Explanation::value;
    let _: fn(&Explanation) -> &[String] = Explanation::house_rules;
    let _: fn(&Error) -> &[Problem] = Error::problems;
};

#[test]
fn a_vehicle_builds_into_a_sheet() -> Result<(), Error> {
    let scratch = Scratch::new();
    let sheet = wagons(&scratch)?.build(&dray(&scratch))?;
    assert!(sheet.is_legal());
    assert_eq!(sheet.errors(), []);
    assert_eq!(sheet.number("load"), Some(580.0));
    assert_eq!(sheet.number("cargo[2].weight"), Some(100.0));
    assert_eq!(sheet.number("markup"), Some(0.1));
    assert_eq!(sheet.number("frame"), None);
    assert_eq!(sheet.text("frame"), Some("Wagon"));
    assert_eq!(sheet.text("load"), Some("580 lb"));
    assert_eq!(sheet.text("no_such_value"), None);
    assert!(sheet.to_string().contains("The dray"));

    let expected = json!({ "title": "The dray", "legal": true, "values": { "load": 580 } });
    let found = serde_json::from_str(&sheet.to_json()).unwrap();
    assert_eq!(pattern::compare(&expected, &found), Ok(()));
    Ok(())
}

#[test]
fn a_vehicle_comes_from_a_file_from_text_or_from_settings() -> Result<(), Error> {
    let scratch = Scratch::new();
    let rules = wagons(&scratch)?;
    for (vehicle, pull) in [
        (Vehicle::from_file(scratch.path("yard/gig.json")), 400.0),
        (Vehicle::from_toml("frame = 'Cart'\nhorses = 2"), 800.0),
        (
            Vehicle::from_json(r#"{"frame": "Cart", "horses": 3}"#),
            1200.0,
        ),
        (Vehicle::new().set("frame", "Cart").set("horses", 4), 1600.0),
        (Vehicle::default().set("frame", "Cart"), 400.0),
    ] {
        assert_eq!(rules.build(&vehicle)?.number("pull"), Some(pull));
    }
    let lighter = dray(&scratch)
        .set("cargo[1].count", 1)
        .set("ballast", "0.01 ton");
    assert_eq!(rules.build(&lighter)?.number("load"), Some(240.0));

    let car = Ruleset::load("kage")?.build(&Vehicle::from_file("kage/runabout"))?;
    assert_eq!(car.number("engine_size"), Some(240.0));
    Ok(())
}

#[test]
fn house_rules_change_a_copy_and_are_named_in_explanations() -> Result<(), Error> {
    let scratch = Scratch::new();
    let (book, dray) = (wagons(&scratch)?, dray(&scratch));
    let by_name = book.with("bad-roads")?;
    let by_file = book.with(scratch.path("yard/house.rules").to_str().unwrap())?;
    let speeds = std::thread::scope(|scope| {
        let threads = [&book, &by_name, &by_file]
            .map(|rules| scope.spawn(|| rules.build(&dray).unwrap().number("speed")));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(speeds, [Some(6.0), Some(3.0), Some(7.0)]);

    let explanation = by_name.explain(&dray, "speed", 2)?;
    assert_eq!(explanation.value(), "3 mph");
    assert_eq!(explanation.house_rules(), ["bad-roads"]);
    assert!(explanation.to_string().contains("bad-roads"));
    assert_eq!(book.explain(&dray, "load / horses", 0)?.value(), "290 lb");
    Ok(())
}

#[test]
fn findings_come_with_the_most_serious_first() -> Result<(), Error> {
    let scratch = Scratch::new();
    let wreck = Vehicle::from_file(scratch.path("yard/wreck.toml")).set("name", "");
    let sheet = wagons(&scratch)?.build(&wreck)?;
    assert!(!sheet.is_legal());

    let mut kinds: Vec<FindingKind> = sheet.findings().iter().map(|found| found.kind).collect();
    kinds.dedup();
    use FindingKind::{Error, Note, Violation, Warning};
    assert_eq!(kinds, [Error, Violation, Warning, Note]);
    assert_eq!(kinds.into_iter().collect::<HashSet<_>>().len(), 4);

    let find = |name: &str| sheet.findings().iter().find(|found| found.name == name);
    let Finding {
        kind,
        name,
        message,
        waived,
        ..
    } = find("stalled").unwrap().clone();
    let fields: (FindingKind, String, String, bool) = (kind, name, message, waived);
    let expected = (
        Violation,
        "stalled".into(),
        "A Cart needs more horses.".into(),
        true,
    );
    assert_eq!(fields, expected);
    assert!(!find("overloaded").unwrap().waived);
    Ok(())
}

#[test]
fn mistakes_come_as_problems() -> Result<(), Error> {
    let scratch = Scratch::new();
    let error = Ruleset::load(scratch.path("mistakes/broken.rules").to_str().unwrap()).unwrap_err();
    let Problem {
        code,
        message,
        help,
        file,
        line,
        ..
    } = error.problems()[0].clone();
    let words: (String, String, Option<String>) = (code, message, help);
    let place: (Option<String>, Option<usize>) = (file, line);
    assert_eq!(words.0, "unknown-name");
    assert!(words.1.contains("wieght"));
    assert!(words.2.unwrap().contains("weight"));
    assert!(place.0.unwrap().ends_with("broken.rules"));
    assert_eq!(place.1, Some(4));
    assert!(format!("{error:?}").contains("wieght"));
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().contains("wieght"));

    let (rules, dray) = (wagons(&scratch)?, dray(&scratch));
    for (error, code) in [
        (Ruleset::load("no-such-pack").err(), "unknown-ruleset"),
        (rules.with("no-such-rule").err(), "unknown-house-rule"),
        (
            rules.build(&Vehicle::from_toml("frame =")).err(),
            "vehicle-syntax",
        ),
        (
            rules.explain(&dray, "no_such_value", 1).err(),
            "unknown-name",
        ),
    ] {
        assert_eq!(error.unwrap().problems()[0].code, code);
    }

    // A vehicle that lacks an input still has a sheet, with the figures that do not need it.
    let unfinished = rules.build(&Vehicle::new())?;
    assert_eq!(unfinished.errors()[0].code, "missing-input");
    assert_eq!(unfinished.number("pull"), Some(400.0));
    assert!(!unfinished.is_legal());
    Ok(())
}
