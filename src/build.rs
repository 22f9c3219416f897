//! Tells Cargo of the files that are embedded in the binary, since it does not otherwise notice a
//! new one. It also embeds the built page that `WAINWRIGHT_PAGE` names, which `share` needs.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rulesets");
    println!("cargo::rerun-if-changed=src/faces/workbench/assets");
    println!("cargo::rerun-if-env-changed=WAINWRIGHT_PAGE");
    let mut page = Vec::new();
    if let Some(path) = env::var_os("WAINWRIGHT_PAGE").map(PathBuf::from) {
        println!("cargo::rerun-if-changed={}", path.display());
        page = fs::read(path)?;
    }
    let built = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(built.join("page.html"), page)
}
