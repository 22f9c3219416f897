//! Sheets and differences as Markdown, CSV, HTML and stat lines.

use crate::harness::Folder;

#[test]
fn a_sum_is_explained_with_its_terms() {
    let folder = Folder::new();
    folder
        .write("sum.rules", "ruleset sums\ntotal = sum(2 * n for n in [1, 2, 3])\n")
        .write("one.toml", "ruleset = \"./sum.rules\"");
    folder.run("explain one.toml total").exits(0).says("sum([2, 4, 6])");
}
