//! The packs are embedded in the binary, and Cargo does not otherwise notice a new file in one.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
}
