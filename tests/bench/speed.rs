//! Times the program as a user runs it. `cargo bench` runs every part, and `cargo bench -- dice` just that one.

mod campaign;
#[path = "../suite/client.rs"]
mod client;
mod cliffs;
mod dice;
#[path = "../suite/lsp/client.rs"]
mod editor;
#[path = "../suite/extremes.rs"]
mod extremes;
mod fixes;
mod growth;
mod import;
mod improve;
mod instructions;
#[path = "../suite/knapsack.rs"]
mod knapsack;
mod lsp;
mod packs;
mod searches;
mod serve;
mod stopwatch;
#[path = "../suite/import/writers.rs"]
mod writers;

fn main() {
    let parts: [(&str, fn()); 14] = [
        ("packs", packs::run),
        ("instructions", instructions::run),
        ("search", searches::run),
        ("cliffs", cliffs::run),
        ("improve", improve::run),
        ("fix", fixes::run),
        ("dice", dice::run),
        ("import", import::run),
        ("serve", serve::run),
        ("lsp", lsp::run),
        ("growth", growth::run),
        ("campaign", campaign::run),
        ("memory", growth::memory),
        ("limits", growth::past_the_limits),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    println!(
        "On {} cores",
        std::thread::available_parallelism().map_or(1, usize::from)
    );
    for (name, run) in parts
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
    {
        println!("\n{name}");
        run();
    }
}
