//! `fix`, on vehicles that need one change, several, or more than it may make.

use crate::stopwatch::{milliseconds_to, report, wainwright};

const KAGE: &str = "kage/extraction-car --set engine_size=700";
const AIRCRAFT: &str =
    "gurps/aircraft --with recommended --set 'subassemblies[4].engines[1].power=50'";

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let cases = [
        ("KAGE, one rule broken", KAGE.to_owned(), 0, 200.0),
        (
            "KAGE, three",
            format!("{KAGE} --set aural_level=9 --set 'occupants[1].count=9'"),
            0,
            200.0,
        ),
        (
            "KAGE, no fix",
            format!("{KAGE} --where 'total_cost < 0 nuyen'"),
            1,
            200.0,
        ),
        (
            "the GURPS aircraft, recommended",
            AIRCRAFT.to_owned(),
            0,
            1_000.0,
        ),
        (
            "the same, no fix",
            format!("{AIRCRAFT} --where 'price < $0'"),
            1,
            1_000.0,
        ),
    ];
    for (what, arguments, status, target) in cases {
        let time = milliseconds_to(
            status,
            wainwright(folder.path(), &format!("fix {arguments}")),
        );
        report(what, time, "ms", Some(target));
    }
}
