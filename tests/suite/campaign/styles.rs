//! `show`, and `remove sheet`.

use super::*;

const RULES: &str = r#"ruleset styles
unit dollar "$" prefix
unit boxes
part Load {
  input name: text
  input weight: lb
  input cost: dollar = 0
}
input loads: list of Load = [{ name = "Hay", weight = 1_000, cost = 2.5 }, { name = "Ore", weight = 210 }]
input hits: whole = 7
input year: whole = 3025
input speed: number = 1.25
bonus: whole = hits - 7
weight: lb = sum(loads.weight)
price: dollar = sum(loads.cost)
stock: boxes = 3 boxes
plate = "{bonus} {weight}"
show bonus as signed
show speed as fraction
show year as plain
show hits as boxes
show stock as unit boxes
show Load.weight, Load.cost as total
show unit dollar as 0.01
note heavy: "It weighs {weight}, at {speed}."
summary "{bonus} {year} {price} {join(loads.cost, "/")}"
sheet "Facts" { hits, year, speed, bonus, "Again": bonus + 1, plate, weight of 1 ton }
sheet "Cargo" { loads }
house rule metric {
  show unit lb as kg, 1
  show weight as 0.1
}
house rule bare { remove sheet "cargo" }
"#;

fn styled() -> Folder {
    let folder = Folder::new();
    folder.write("styles.rules", RULES);
    folder.write("vehicles/v.toml", "ruleset = \"../styles.rules\"\n");
    folder
}

#[test]
fn styles_reach_what_a_reader_sees() {
    styled()
        .run("build vehicles/v.toml")
        .exits(0)
        .prints("+0 3025 $2.50 $2.50/$0.00")
        .prints("Hits 7 □□□□□ □□ Year 3025 Speed 1 1/4 Bonus +0 Again 1 Plate 0 1,210 lb")
        .prints("Ore 210 lb $0.00 Total 1,210 lb $2.50")
        .prints("It weighs 1,210 lb, at 1 1/4.");
}

#[test]
fn each_kind_of_figure_in_each_style() {
    let folder = styled();
    for (setting, shown) in [
        ("speed=-0.5", "Speed -1/2"),
        ("speed=0.0625", "Speed 1/16"),
        ("speed=0.05", "Speed 0.05"),
        ("speed=2000", "Speed 2,000"),
        ("hits=6", "Bonus -1"),
        ("hits=0", "Hits 0 Year"),
        ("hits=1000000", "Hits 1,000,000 Year"),
        (
            "loads=[{ name = \"A\", weight = 1, cost = -1.005 }]",
            "-$1.01",
        ),
    ] {
        folder
            .run(&format!("build vehicles/v.toml --set '{setting}'"))
            .prints(shown);
    }
}

#[test]
fn a_values_style_wins_over_its_units_kind_by_kind() {
    // 1,210 lb is 548.85 kg, and a ton 907.18 kg.
    styled()
        .run("build vehicles/v.toml --with metric")
        .prints("Plate 0 1,210 lb Weight 548.8 kg of 907.2 kg, 358.3 kg left")
        .prints("Hay 454 kg $2.50 Ore 95 kg $0.00 Total 549 kg")
        .prints("It weighs 548.8 kg");
}

#[test]
fn a_step_never_hides_the_difference_that_a_message_is_about() {
    let folder = styled();
    let check = "input most: lb\nwarning over when weight > most: \"{weight} is over {most}.\"\n";
    folder.write(
        "styles.rules",
        format!("{RULES}{check}show unit lb as 100\n"),
    );
    let build = |most: u32| folder.run(&format!("build vehicles/v.toml --set most={most}"));
    build(1_000).prints("1,200 lb is over 1,000 lb.");
    build(1_190).prints("1,210 lb is over 1,190 lb.");
}

#[test]
fn no_style_changes_a_value() {
    let folder = styled();
    let [plain, metric] =
        ["", "--with metric"].map(|with| built(&folder, &format!("vehicles/v.toml {with}")));
    assert_eq!(plain["values"], metric["values"]);
    assert_eq!(plain["units"], metric["units"]);
    folder
        .run("build vehicles/v.toml --with metric --format csv")
        .prints("weight (lb)")
        .prints(",1210,");
}

#[test]
fn styles_reach_explanations_differences_and_every_format() {
    let folder = styled();
    folder
        .run("explain vehicles/v.toml weight --with metric")
        .prints("weight = 548.8 kg")
        .prints("454 kg");
    folder
        .run("diff vehicles/v.toml --set hits=9")
        .prints("Bonus +0 +2 +2 hits=9");
    folder
        .run("build vehicles/v.toml --format markdown")
        .prints("| 7 □□□□□ □□ |")
        .prints("| Total | 1,210 lb | $2.50 |");
    let html = folder
        .run("build vehicles/v.toml --format html")
        .prints("<tfoot><tr><td>Total</td>");
    assert_eq!(html.out.matches("<i></i>").count(), 7);
}

#[test]
fn a_styled_sheet_can_be_saved_and_still_tells_of_a_change() {
    let folder = styled();
    folder.write(
        "vehicles/metric.toml",
        "based_on = \"v.toml\"\nhouse_rules = [\"metric\"]\nhits = 32\n",
    );
    folder.run("test styles.rules --accept").exits(0);
    folder.run("test styles.rules").exits(0).prints("2 passed");
    folder.write(
        "styles.rules",
        RULES.replace("weight = 210", "weight = 220"),
    );
    folder
        .run("test styles.rules")
        .exits(1)
        .prints("0 passed, 2 failed");
}

#[test]
fn a_house_rule_can_take_a_section_off() {
    let folder = styled();
    assert!(
        !folder
            .run("build vehicles/v.toml --with bare")
            .exits(0)
            .out
            .contains("Hay")
    );
    folder.write(
        "styles.rules",
        RULES.replace(
            "{ remove sheet \"cargo\" }",
            "{\n  remove sheet \"Cargo\"\n  remove sheet \"Facts\"\n}",
        ),
    );
    assert!(
        !folder
            .run("build vehicles/v.toml --with bare")
            .exits(0)
            .out
            .contains("Year")
    );
}
