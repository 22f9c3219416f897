//! Whole searches. `search/` has the comparison with other engines.

use crate::stopwatch::{report, wainwright, watch};

const SWEEP: &str = "sweep.rules --vary chassis --vary engine --vary size=101..600 --vary turbo=0..5 --vary fuel=20..70:10 \
                     --vary suspension --vary armor=0..12:2 --vary aural=0..4 --maximize cruise --where 'cost <= 100000'";
const KAGE: &str = "kage/extraction-car --vary chassis --vary engine_type --vary engine_size=100..900:2 --vary turbo_level=0..5 \
                    --vary engine_space=300..1500:50 --vary armor_points=0..8 --vary battery=0..2000:50 \
                    --maximize max_speed --where 'total_cost <= 100_000 nuyen'";
const GURPS: &str = "gurps/reference-car --vary tl=6..8 --vary streamlining --vary frame --vary materials --vary dr=1..20 \
                     --vary 'subassemblies[1].engines[1].power=20..400:2' --vary 'subassemblies[1].propulsion[1].power=20..400:20' \
                     --maximize ground_speed --where 'price <= $20_000'";
const ADDING: &str = "kage/extraction-car --add accessories --most 10 --maximize total_cost";

pub fn run() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    std::fs::write(
        folder.path().join("sweep.rules"),
        include_str!("search/sweep.rules"),
    )
    .expect("a scratch file");
    let campaign = format!("{GURPS} --with recommended");
    let sampled = format!("{campaign} --sample 5000000");
    let goal = format!("{campaign} --where 'st >= 50' --sample 200000");
    let searches = [
        ("the car sweep", SWEEP),
        ("KAGE", KAGE),
        ("GURPS", GURPS),
        ("GURPS, recommended", &campaign),
        ("the same, sampled, so that nothing is hoisted", &sampled),
        ("the same, with a goal seek", &goal),
        ("KAGE, adding accessories", ADDING),
    ];
    for (what, search) in searches {
        let run = watch(wainwright(
            folder.path(),
            &format!("search {search} --format json"),
        ));
        let [tried, legal] =
            ["tried", "legal"].map(|key| run.json()[key].as_f64().expect("a count"));
        report(
            &format!(
                "{what}: {tried} designs, {:.0}% legal, in {:.2} s",
                100.0 * legal / tried,
                run.seconds
            ),
            tried / run.seconds / 1e3,
            "thousand/s",
            None,
        );
        run.report_memory(Some(100.0));
    }
}
