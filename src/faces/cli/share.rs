//! `wainwright share`

use super::console::{Console, Done};
use super::flags::PageFlag;
use super::serve::open_folder;
use crate::formats::page;
use crate::host::threads;
use crate::jobs::{Files, Overwrite, Session, ShareRequest, Status};
use crate::language::diagnostic::error;
use crate::language::source::paths::{display, has_extension, relative};
use crate::language::source::words::counted;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Write one HTML file in which players design vehicles under your rules
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright share campaign --output players.html
  wainwright share . --output players.html --rules war.rules --vehicle cart.toml wagon.toml")]
pub struct ShareArgs {
    /// The folder that holds your campaign
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The file to write. It may replace only an earlier page for players
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// A campaign or a ruleset for players to design under [default: the folder's campaigns]
    #[arg(long, value_name = "NAME_OR_PATH")]
    rules: Vec<String>,
    /// Vehicles that the players may see [default: none]
    #[arg(long, num_args = 1.., value_name = "FILE")]
    vehicle: Vec<PathBuf>,
    /// What the page is called [default: the folder's name]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    page: PageFlag,
}

impl ShareArgs {
    pub fn run(self, disk: &Session, console: &mut Console) -> Done {
        let Some(shell) = self.page.shell(disk)? else {
            console.say(
                "This program was built without the page's engine: to get `share`, \
                 run `.ci/page` in its source and add `--page target/wainwright.html`.",
            );
            return Ok(Status::Failed);
        };
        let folder = open_folder(&self.folder)?;
        let root = folder.identity(Path::new(""));
        // A path may start from the folder, as in a vehicle, or from here, as a shell completes it.
        let from_folder = |path: &Path| {
            let real = disk.files().identity(path);
            let is_own = |path: &Path| folder.is_file(path) || folder.is_folder(path);
            (!is_own(path) && is_own(&real) || path.has_root()).then(|| relative(&root, &real))
        };
        let rules = self.rules.iter();
        let vehicles = self.vehicle.iter();
        let request = ShareRequest {
            title: self.title.unwrap_or_else(|| folder.name()),
            rules: Vec::from_iter(rules.map(|it| from_folder(it.as_ref()).unwrap_or(it.clone()))),
            vehicles: Vec::from_iter(
                vehicles.map(|it| from_folder(it).map_or(it.clone(), PathBuf::from)),
            ),
        };
        let mut session = Session::new(Arc::new(folder), threads::all_cores());
        let contents = match session.share(request, &root.to_string_lossy()) {
            Ok(contents) => contents,
            Err(problems) => {
                console.report(&problems, session.sources());
                return Ok(Status::Failed);
            }
        };

        let old = disk.files().read(&self.output).unwrap_or_default();
        if !old.is_empty() && !page::is_for_players(&String::from_utf8_lossy(&old)) {
            let output = display(&self.output);
            let problem = error!(
                Unwritable,
                "`{output}` is there already, and is no page for players"
            );
            return Err(problem
                .help("Choose another name, or move it away first.")
                .into());
        }
        let page = shell + &contents.element();
        disk.save(&self.output, page.as_bytes(), Overwrite::Always)?;

        let size = page.len() as f64 / 1e6;
        console.say(&format!("Wrote {} ({size:.1} MB).", display(&self.output)));
        let rules = contents.campaign.iter().flat_map(|it| &it.rules);
        let rules = Vec::from_iter(rules.map(|it| &*it.ruleset)).join(", ");
        console.say(&format!("Players design under {rules}."));
        let files = contents.campaign.iter().flat_map(|it| it.files.keys());
        let (rules, vehicles): (Vec<_>, Vec<_>) =
            files.partition(|file| has_extension(file.as_ref(), "rules"));
        let packs = contents.pack_names();
        for (noun, names) in [
            ("rules file", Vec::from_iter(rules.iter().map(|it| &***it))),
            ("vehicle", Vec::from_iter(vehicles.iter().map(|it| &***it))),
            ("pack", packs),
        ] {
            if !names.is_empty() {
                let count = counted(names.len(), noun);
                console.say(&format!("It holds {count}: {}.", names.join(", ")));
            }
        }
        if self.vehicle.is_empty() {
            console.say("It holds none of your vehicles. Name any for players with --vehicle.");
        }
        Ok(Status::Fine)
    }
}
