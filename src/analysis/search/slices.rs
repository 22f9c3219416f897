//! Checks that neither threads nor slices change what a search or a sample of odds gives.

use super::agreement::load;
use super::{Search, SearchRequest};
use crate::analysis::odds::{OddsRequest, OddsTask};
use crate::host::threads::all_cores;
use crate::language::parallel::{Control, Task, Threads};
use serde_json::{Value as Json, json};

const RULES: &str = "ruleset r
input a: whole from 1 to 300 = roll 3d20
input b: whole from 1 to 200 = roll 1d6
looped: number starting at 0 = b + looped / 2
violation odd when mod(a + b, 7) == 0: \"odd\"";

/// Runs the task every way, and gives the result of stopping it after one slice.
fn compare<T: Task>(start: impl Fn() -> T, finish: impl Fn(T) -> Json) -> Json {
    let advance = |task: &mut T, count, goes_on: bool, stop: bool| {
        task.advance(Control {
            threads: Threads {
                count,
                ..all_cores()
            },
            stop: &stop.into(),
            progress: &|_, _| goes_on,
        })
    };
    let results = [(1, true), (5, true), (1, false), (3, false)].map(|(threads, goes_on)| {
        let (mut task, mut pauses) = (start(), 0);
        while advance(&mut task, threads, goes_on, false) {
            pauses += 1;
        }
        assert_eq!(pauses == 0, goes_on);
        finish(task)
    });
    assert!(
        results
            .iter()
            .all(|result| result.is_object() && *result == results[0])
    );
    let mut task = start();
    assert!(advance(&mut task, 1, false, false));
    assert!(!advance(&mut task, 2, false, true) && !advance(&mut task, 2, false, false));
    finish(task)
}

#[test]
fn a_search_is_the_same_however_it_is_run() {
    let (mut workspace, selection, vehicle) = load(RULES, "");
    for (vary, goals) in [
        (["a", "b"], &["mod(a * b, 11)"][..]),
        (["a", "b"], &["a - b", "b"]),
        (["a", "b"], &["looped"]),
        (["a", "b=1..4"], &["first(sort([a, b * 9]))"]),
    ] {
        let mut typed = |all: &[&str]| {
            all.iter()
                .map(|text| workspace.argument("", text))
                .collect()
        };
        let request = SearchRequest {
            vary: typed(&vary),
            maximize: typed(goals),
            ..SearchRequest::default()
        };
        let start = || Search::new(&selection, &vehicle, &request).unwrap();
        let stopped = compare(start, |search| {
            json!(search.finish(&workspace.sources).unwrap())
        });
        assert!(stopped["stopped"] == true && stopped["best"][0].is_object());
        assert!(start().finish(&workspace.sources).unwrap().stopped);
    }
}

#[test]
fn a_local_search_is_the_same_however_it_is_run() {
    let (mut workspace, selection, vehicle) = load(RULES, "");
    let request = SearchRequest {
        vary: workspace.arguments("", &["a".to_owned(), "b=1..9".to_owned()]),
        maximize: vec![workspace.argument("", "mod(a * b, 97)")],
        improve: Some(1),
        ..SearchRequest::default()
    };
    let start = || Search::new(&selection, &vehicle, &request).unwrap();
    let stopped = compare(start, |search| {
        json!(search.finish(&workspace.sources).unwrap())
    });
    assert!(stopped["stopped"] == true && stopped["best"][0].is_object());
}

#[test]
fn a_search_that_is_stopped_early_has_been_all_over_its_grid() {
    let (mut workspace, selection, vehicle) =
        load("ruleset r\ninput a = 0\ninput b = 0\ninput c = 0", "");
    let vary = ["a=0..999", "b=0..999", "c=0..999"].map(String::from);
    for goal in ["a", "b", "c", "-a", "-b", "-c"] {
        let request = SearchRequest {
            vary: workspace.arguments("", &vary),
            conditions: vec![workspace.argument("", "a + b + c >= 0")],
            maximize: vec![workspace.argument("", goal)],
            ..SearchRequest::default()
        };
        let mut search = Search::new(&selection, &vehicle, &request).unwrap();
        search.advance(Control {
            threads: all_cores().at_most(1),
            stop: &false.into(),
            progress: &|done, all| done < all / 100,
        });
        let found = json!(search.finish(&workspace.sources).unwrap());
        let best = found["best"][0]["goals"][goal].as_f64().unwrap();
        assert!(found["tried"].as_u64() < Some(20_000_000));
        assert!(
            best > 900.0 || goal.starts_with('-') && best > -100.0,
            "{goal} is {best}"
        );
    }
}

#[test]
fn a_sample_of_odds_is_the_same_however_it_is_run() {
    let (mut workspace, selection, vehicle) = load(RULES, "");
    let request = OddsRequest {
        formula: workspace.argument("", "a / (b - 1)"),
        samples: Some(5000),
        seed: 3,
    };
    let start = || OddsTask::new(&selection, &vehicle, &request).unwrap();
    assert_eq!(
        compare(start, |task| json!(task.finish().unwrap())),
        Json::Null
    );
}
