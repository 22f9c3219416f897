//! `include`.

use super::*;

#[test]
fn a_file_counts_once_and_stands_where_it_is_included() {
    let folder = Folder::new();
    let sheet = |title: &str| format!("sheet \"{title}\" {{ x }}\n");
    let main = format!(
        "ruleset a\n{}include \"lib/b.rules\"\n{}include \"lib/c.rules\"\n",
        sheet("One"),
        sheet("Four")
    );
    folder
        .write("a.rules", main)
        .write("v.toml", "ruleset = \"a.rules\"\n");
    folder.write(
        "lib/b.rules",
        format!("{}include \"./c.rules\"\n", sheet("Two")),
    );
    folder.write(
        "lib/c.rules",
        format!(
            "x = 1\n{}with up\nhouse rule up {{ change x = 2 }}\n",
            sheet("Three")
        ),
    );
    folder
        .run("build v.toml")
        .exits(0)
        .prints("One X 2 Two X 2 Three X 2 Four X 2");
    folder.run("check lib/b.rules").exits(0);
}

#[test]
fn a_file_that_reads_its_includers_names_is_checked_as_a_part_of_it() {
    let folder = yard();
    folder.write("coins.rules", format!("{COINS}doubled = size * 2\n"));
    folder.run("check coins.rules").exits(0).prints("wagons");
}

#[test]
fn a_campaign_can_include_house_rules_but_nothing_else() {
    let folder = yard();
    folder.write(
        "both.rules",
        "extends wagons\ninclude \"more.rules\"\ninclude \"coins.rules\"\n",
    );
    folder.write(
        "more.rules",
        "with free\nhouse rule free { change price = 0 }\nhouse rule off { change price = 1 gp }\n",
    );
    assert_eq!(price(&folder, "cart.toml --rules both.rules"), 0);
    assert_eq!(price(&folder, "cart.toml"), 16);
    folder.write("more.rules", "stray = 1\n");
    folder
        .run("build cart.toml --rules both.rules")
        .exits(2)
        .reports("more.rules:1");
}

#[test]
fn a_copy_takes_along_what_it_includes() {
    let folder = Folder::new();
    folder.write(
        "lib/coins.rules",
        format!("{COINS}example \"a\" from \"a.toml\" {{ expect size = 3 }}\n"),
    );
    folder
        .write("lib/a.toml", "size = 3\n")
        .write("other/o.rules", "ruleset other\n");
    let carried = "input others: list of design of \"../other\" = []\n";
    folder.write(
        "game/wagons.rules",
        WAGONS.replace("./coins", "../lib/coins") + carried,
    );
    folder.run("copy ./game copied/deeper").exits(0);
    std::fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.run("test copied/deeper").exits(0).prints("1 passed");
    folder.write(
        "v.toml",
        "ruleset = \"copied/deeper\"\nsize = 1\nwheels = \"Shod\"\n",
    );
    assert_eq!(price(&folder, "v.toml"), 16);
}

#[test]
fn a_copy_of_every_pack_passes_its_tests() {
    for pack in crate::packs::packs() {
        let folder = Folder::new();
        folder.run(&format!("copy {pack} mine")).exits(0);
        folder.run("test ./mine").exits(0);
    }
}
