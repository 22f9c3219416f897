//! `odds` and `roll`.

use crate::stopwatch::{milliseconds, report, wainwright, watch};

/// A formula that reads every roll that the pack makes.
const EVERY_ROLL: &str = "value > 0 and wate > 0 kg and speed > 0 and acceleration > 0 and range >= 0 km \
                          and handling > -99 and cargo >= 0 kg and locomotion_count + secondary_locomotion_count >= 0";

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let command =
        |arguments: &str| wainwright(folder.path(), &format!("{arguments} --format json"));
    assert_eq!(watch(command("odds exp 100d20")).json()["method"], "exact");
    report(
        "exact odds of 100d20",
        milliseconds(command("odds exp 100d20")),
        "ms",
        Some(50.0),
    );

    for (what, formula) in [("their value", "value"), ("every roll", EVERY_ROLL)] {
        let run = watch(command(&format!("odds exp '{formula}' --samples 1000000")));
        assert_eq!(run.json()["failed"], 0.0);
        report(
            &format!("a million EXP vehicles sampled for {what}"),
            run.seconds,
            "s",
            Some(10.0),
        );
        run.report_memory(Some(100.0));
    }

    let run = watch(command("roll exp --seed 1 --count 20000"));
    assert_eq!(run.out.lines().count(), 20_000);
    report(
        "20,000 EXP vehicles rolled and printed as JSON",
        run.seconds,
        "s",
        None,
    );
    run.report_memory(None);
}
