//! Dice as players type them. Means are from the textbook, or counted by hand.

use crate::harness::Folder;
use crate::odds::{chance, close, exact, number, odds};
use crate::roll::{ruleset, values};
use serde_json::json;

fn rules(text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("scrap.rules", format!("ruleset scrap\n{text}\n"));
    folder
}

#[test]
fn finite_dice_have_exact_odds() {
    let folder = rules("");
    for (dice, mean) in [
        ("4d6kh3", 15_869.0 / 1_296.0),
        ("4D6K3", 15_869.0 / 1_296.0),
        ("4d6dl1", 15_869.0 / 1_296.0),
        ("2d20kl1", 7.175),
        ("2d20dh", 7.175),
        ("2d20kh + 2d20kh", 27.65),
        ("d%", 50.5),
        ("2d%", 101.0),
        ("4dF + 1", 1.0),
        ("dF - 1", -1.0),
        ("1D6x10", 35.0),
        ("d6x10", 35.0),
        ("2d6 x 10", 70.0),
        ("d6 x 10 + 1", 36.0),
        ("2d6×10", 70.0),
    ] {
        close(number(&exact(&folder, dice, "")["mean"]), mean);
    }
    close(chance(&exact(&folder, "4dF", ""), 0), 19.0 / 81.0);
    close(
        chance(&exact(&folder, "4d6kh3 >= 18", ""), true),
        21.0 / 1_296.0,
    );
    close(chance(&exact(&folder, "10000d2kh1", ""), 2), 1.0);
}

#[test]
fn exploding_dice_are_sampled() {
    let found = odds(&rules(""), "3d6!", "");
    assert_eq!(found["reason"], "dice that explode have no highest total");
    assert!((number(&found["mean"]) - 12.6).abs() < 2.0 * number(&found["mean_margin"]));
    assert_eq!(chance(&odds(&rules(""), "d6!", ""), 6), 0.0);
}

#[test]
fn a_seed_gives_the_faces_that_plain_dice_would_show() {
    let rolled = |formula: &str| {
        let all = values(&ruleset(formula), "t.rules --seed 1 --count 40");
        all.into_iter()
            .map(|it| it["x"].clone())
            .collect::<Vec<_>>()
    };
    let faces = |sides: u32| {
        let lists = rolled(&format!("input x: list of whole = roll 30 times 1d{sides}"));
        serde_json::from_value::<Vec<Vec<i64>>>(json!(lists)).unwrap()
    };
    let kept = |faces: &[i64]| faces[..4].iter().sum::<i64>() - faces[..4].iter().min().unwrap();
    let fudge = |faces: &[i64]| faces[..4].iter().sum::<i64>() - 8;
    let exploded = |faces: &[i64]| faces.split_inclusive(|&it| it < 6).take(3).flatten().sum();
    for (dice, sides, total) in [
        ("4d6kh3", 6, kept as fn(&[i64]) -> i64),
        ("4dF", 3, fudge),
        ("3d6!", 6, exploded),
    ] {
        let expected: Vec<i64> = faces(sides).iter().map(|faces| total(faces)).collect();
        assert_eq!(rolled(&format!("input x: whole = roll {dice}")), expected);
    }
}

#[test]
fn cells_vehicles_and_the_formatter_keep_the_notation() {
    let all = ["4d6kh3", "2d20kl1+1", "3d6!", "d%", "4dF", "1D6 x 10"];
    let shown = json!(["4d6kh3", "2d20kl1+1", "3d6!", "1d100", "4dF", "1d6*10"]);
    let rows = all
        .map(|dice| format!("  | {dice:9} | {dice:10} |\n"))
        .concat();
    let folder = ruleset(&format!(
        "table T\n  | name      | dice: dice |\n{rows}input given: list of dice\n\
         cells = [row.dice for row in T]\nwritten = [{}]",
        all.join(", ").replace('+', " + ")
    ));
    folder.run("fmt --check t.rules").exits(0);
    for given in [json!(all), shown.clone()] {
        folder.write("v.toml", format!("ruleset = './t.rules'\ngiven = {given}"));
        let built = folder.run("build v.toml --format json").exits(0).json();
        for name in ["given", "cells", "written"] {
            assert_eq!(built["values"][name], shown, "{name}");
        }
    }
}

#[test]
fn a_die_column_takes_any_dice() {
    for (heading, low, high, share) in [
        ("d6+d8", "2-7", "8-14", 21.0 / 48.0),
        ("luck: 2d6 - 2", "0-4", "5-10", 15.0 / 36.0),
        ("2d6x100", "200-600", "700-1200", 15.0 / 36.0),
        ("d%", "01-30", "31-00", 0.3),
        ("d100", "00-29", "30-99", 0.3),
        ("d10", "0-2", "3-9", 0.3),
        ("4dF", "-4 to -1", "0 to 4", 31.0 / 81.0),
        ("2d20kh1", "1-10", "11+", 0.25),
    ] {
        let table = format!("table T\n  | {heading} | name |\n  | {low} | A |\n  | {high} | B |");
        let folder = rules(&table);
        folder.run("fmt scrap.rules").exits(0);
        assert!(folder.read("scrap.rules").contains(heading));
        close(chance(&exact(&folder, "T", ""), "A"), share);
    }
    rules("table T\n  | 3d6! | name |\n  | 3-10 | A |\n  | 11-18 | B |")
        .run("check scrap.rules")
        .exits(2)
        .reports("no row for a roll of 19 or more");
}

#[test]
fn a_rulesets_own_names_win() {
    let folder = ruleset(
        "unit dF\nunit x\nd6x10 = 2\nd20kh1 = 3\ninput charge: dF = 4dF\nflow = 4dF/s * 4dF^2 * 4dF*m\n\
         table T\n  | name | dF |\n  | A | 5 |\n\
         total = d6x10 + d20kh1 + T[\"A\"].dF + (charge + 2dF) / 1 dF\n\
         example \"e\" {\n  given charge = 1dF\n  expect total = 13\n}",
    );
    folder.run("test t.rules").exits(0);
}

#[test]
fn dice_that_make_no_sense_are_refused() {
    for (dice, message) in [
        ("2d6kh3", "can't keep more than it has"),
        ("2d6dl2", "must keep at least one"),
        ("3d1!", "explode for ever"),
        ("4dF!", "can't explode"),
        ("3d6!>5", "put a space after the `!`"),
        ("4d6r1", "If these are dice"),
        ("(1d6 + 1) x 10", "Write * instead"),
        ("2d", "how many sides"),
    ] {
        let run = rules("").run(&format!("odds scrap.rules '{dice}'"));
        run.exits(2).reports(message);
    }
}
