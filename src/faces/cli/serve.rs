//! `wainwright serve`

use super::console::{Console, Done};
use super::flags::PageFlag;
use crate::faces::workbench::Workbench;
use crate::host::folder::Folder;
use crate::host::http::HttpServer;
use crate::host::{terminal, threads};
use crate::jobs::{Session, Status};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::source::paths::display;
use std::path::{Path, PathBuf};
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
    #[command(flatten)]
    page: PageFlag,
}

pub fn open_folder(path: &Path) -> Result<Folder, Diagnostic> {
    Folder::new(path).map_err(|_| {
        let help =
            "Name the folder that holds your vehicles and rules, or leave it out to use this one.";
        error!(
            Unreadable,
            "`{}` is not a folder that can be read",
            display(path)
        )
        .help(help)
    })
}

impl ServeArgs {
    pub fn run(self, disk: &Session, console: &mut Console) -> Done {
        let (folder, shell) = (open_folder(&self.folder)?, self.page.shell(disk)?);
        let server = HttpServer::bind(self.port)?;
        let address = format!("http://{}/", server.address);
        console.print(&format!("{address}\n"))?;
        console.say("The workbench is running at that address. Press Ctrl-C to stop it.");
        if !self.no_open && !terminal::open_browser(&address) {
            console.say("No browser could be started, so open the address in one yourself.");
        }
        let name = folder.name();
        let mut workbench = Workbench::new(Arc::new(folder), name, threads::all_cores());
        workbench.shell = shell;
        server.run(workbench)?;
        Ok(Status::Fine)
    }
}
