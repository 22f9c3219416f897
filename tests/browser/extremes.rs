//! Writes the suite's extreme rules into a folder, for the test of the page's limits.

#[allow(dead_code)]
#[path = "../suite/extremes.rs"]
mod extremes;

fn main() -> std::io::Result<()> {
    let folder = std::path::PathBuf::from(std::env::args().nth(1).expect("a folder"));
    let refused = extremes::refused().into_iter().map(|it| (it.0, it.1));
    // These two need no inputs.
    let large = extremes::large(20_000).into_iter().take(2);
    for (what, rules) in refused.chain(large.map(|it| (it.what, it.rules))) {
        std::fs::write(folder.join(format!("{what}.txt")), rules)?;
    }
    Ok(())
}
