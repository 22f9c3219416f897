//! `wainwright serve`

use super::session::{Done, Session, Status};
use crate::faces::workbench::Workbench;
use std::path::PathBuf;

/// Design vehicles and house rules in a browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wainwright serve
  wainwright serve campaign --port 8080 --no-open")]
pub struct Serve {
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

impl Serve {
    pub fn run(self, session: &mut Session) -> Done {
        let workbench = Workbench::new(&self.folder, self.port)?;
        let address = format!("http://{}/", workbench.address);
        session.print(&format!("{address}\n"))?;
        session.say("The workbench is running at that address. Press Ctrl-C to stop it.");
        if !self.no_open && open::that_detached(&address).is_err() {
            session.say("No browser could be started, so open the address in one yourself.");
        }
        workbench.run()?;
        Ok(Status::Fine)
    }
}
