//! `wainwright serve`

use super::console::{Console, Done};
use crate::faces::workbench::Workbench;
use crate::host::folder::Folder;
use crate::host::http::HttpServer;
use crate::host::{terminal, threads};
use crate::jobs::Status;
use crate::language::diagnostic::error;
use crate::language::source::paths::display;
use std::path::PathBuf;
use std::sync::Arc;

/// Design vehicles and house rules in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright serve
  wainwright serve campaign --port 8080 --no-open")]
pub struct ServeArgs {
    /// The folder of vehicles and rules to work in
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The port to listen on; 0 picks a free one [default: 7437, if it is free]
    #[arg(long)]
    port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
}

impl ServeArgs {
    pub fn run(self, console: &mut Console) -> Done {
        let folder = Folder::new(&self.folder).map_err(|_| {
            error!(Unreadable, "`{}` is not a folder that can be read", display(&self.folder))
                .help("Name the folder that holds your vehicles and rules, or leave it out to use this one.")
        })?;
        let server = HttpServer::bind(self.port)?;
        let address = format!("http://{}/", server.address);
        console.print(&format!("{address}\n"))?;
        console.say("The workbench is running at that address. Press Ctrl-C to stop it.");
        if !self.no_open && !terminal::open_browser(&address) {
            console.say("No browser could be started, so open the address in one yourself.");
        }
        let name = folder.name();
        server.run(Workbench::new(Arc::new(folder), name, threads::all_cores()))?;
        Ok(Status::Fine)
    }
}
