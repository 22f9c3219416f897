//! The packs and the workbench's page are embedded in the binary, and Cargo does not otherwise
//! notice a new file.

fn main() {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=src/faces/workbench/assets");
}
