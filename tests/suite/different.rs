//! `roll 3 different Finds`, and tables whose sections each have their own die.

use crate::harness::Folder;
use crate::odds::{chance, close, exact};
use crate::roll::{saved_vehicles_build_the_same, values};
use itertools::Itertools;

const FINDS: &str = "ruleset scrap
table Finds
  | d6  | name | worth |
  | 1-3 | Rope | 1     |
  | 4   | Rags | 2     |
  | 5   | Gem  | 4     |
  | 6   | Rags | 2     |
table Loot by kind, name
  | kind | d4  | d20  | name  | instead      |
  | Loot | 1-2 | --   | Coin  |              |
  | Loot | 3   | --   | Rare  | Rare         |
  | Loot | 4   | --   | Twice | again, again |
  | Rare | --  | 1-15 | Ring  |              |
  | Rare | --  | 16+  | Crown |              |
";

fn finds(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("scrap.rules", format!("{FINDS}{more}\n"));
    folder
}

#[test]
fn the_odds_are_those_of_throwing_repeats_again() {
    let folder = finds("input two: list of Finds = roll 2 different Finds");
    let odds = exact(&folder, "sum(two.worth)", "");
    // Rope and then Rags is 3/6 × 2/3, and the other way round 2/6 × 3/4.
    close(chance(&odds, 3), 1.0 / 3.0 + 1.0 / 4.0);
    close(chance(&odds, 5), 1.0 / 6.0 + 1.0 / 10.0);
    close(chance(&odds, 6), 1.0 / 12.0 + 1.0 / 15.0);
}

#[test]
fn no_row_repeats_wherever_the_roll_leads() {
    let folder = finds(
        "input different: whole = 2
input all: list of Loot = roll 3 different Loot
input some: list of Loot = roll different different Loot[\"Loot\"]
input cheap: list of Finds = roll 2 different Finds where worth < 3",
    );
    for vehicle in values(&folder, "scrap.rules --seed 1 --count 200") {
        let names = |key: &str| {
            let names = vehicle[key].as_array().unwrap().iter();
            names
                .map(|name| name.as_str().unwrap())
                .sorted()
                .collect_vec()
        };
        assert_eq!(names("all"), ["Coin", "Crown", "Ring"]);
        assert_eq!(names("cheap"), ["Rags", "Rope"]);
        assert!(names("some").len() >= 2 && names("some").iter().all_unique());
    }
    saved_vehicles_build_the_same(&folder, "scrap.rules", 20);
    folder
        .run("explain scrap.rules all --seed 1")
        .exits(0)
        .prints("which gives nothing new, so roll again");
}

#[test]
fn too_few_rows_are_an_error() {
    finds("input x: list of Finds = roll 4 different Finds")
        .run("check scrap.rules")
        .exits(2)
        .reports("asks for 4 different results, but only 3 rows of `Finds` can come up");
    finds("input x: list of Finds = roll 2 different Finds where worth > 3")
        .run("roll scrap.rules --seed 1")
        .exits(2)
        .reports("only 1 row of `Finds` can come up");
    finds("input x: list of whole = roll 2 different 1d6")
        .run("check scrap.rules")
        .exits(2)
        .reports("these are plain dice");
}

#[test]
fn each_section_is_rolled_with_its_own_die() {
    let folder = Folder::new();
    folder.write("scrap.rules", FINDS.replace("again, again", "again"));
    close(chance(&exact(&folder, "Loot", ""), "Crown"), 1.0 / 12.0);
    close(chance(&exact(&folder, "Loot[\"Rare\"]", ""), "Crown"), 0.25);
}
