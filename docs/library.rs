//! Run this with `cargo run --example library`.

use wainwright::{Ruleset, Vehicle};

fn main() -> Result<(), wainwright::Error> {
    let by_the_book = Ruleset::load("kage")?;
    let at_our_table = by_the_book.with("heavy-crew")?;
    let car = Vehicle::from_file("kage/extraction-car").set("battery", "1,200 PF");

    assert_eq!(by_the_book.build(&car)?.number("total_mass"), Some(2_554.0));
    let sheet = at_our_table.build(&car)?;
    assert_eq!(sheet.text("total_mass"), Some("2,874 kg"));
    assert!(sheet.is_legal());

    println!("{sheet}");
    println!("{}", at_our_table.explain(&car, "total_mass", 1)?);
    Ok(())
}
