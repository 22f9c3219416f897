//! Each file in `tests/language` is a ruleset whose examples pin down one part of the language.

use crate::harness::{Folder, entries};

#[test]
fn every_example_passes() {
    for (_, path) in entries("tests/language") {
        let path = shlex::try_quote(path.to_str().unwrap())
            .unwrap()
            .into_owned();
        Folder::new().run(&format!("check {path}")).exits(0);
        let tally = Folder::new()
            .run(&format!("test {path} --format json"))
            .exits(0)
            .json();
        assert!(
            tally["examples"]["passed"].as_u64() > Some(0),
            "{path} has no examples"
        );
    }
}
