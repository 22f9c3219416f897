//! The workbench: a page, and the routes that it calls. The page holds all unsaved work, and the library does the rest.

mod desk;
mod edit;
mod folder;
mod form;
mod guard;
mod jobs;
mod overlay;
mod papers;
mod plot;
mod problem;
mod questions;
mod refusal;
mod remarks;
mod routes;
mod search;
mod shelf;
mod switches;
mod view;

use crate::language::diagnostic::{Code, Diagnostic};
use crate::language::source::limits;
use crate::project::display;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

/// The same each time, so that a page left open finds the workbench again.
const USUAL_PORT: u16 = 7437;

pub struct Workbench {
    pub address: SocketAddr,
    listener: TcpListener,
    folder: folder::Folder,
}

impl Workbench {
    /// Listens to this machine alone.
    pub fn new(folder: &Path, port: Option<u16>) -> Result<Workbench, Diagnostic> {
        let folder = folder::Folder::new(folder).map_err(|_| {
            Diagnostic::error(Code::Unreadable, format!("`{}` is not a folder that can be read", display(folder)))
                .help("Name the folder that holds your vehicles and rules, or leave it out to use this one.")
        })?;
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen).map_err(cannot_listen)?;
        Ok(Workbench { address: listener.local_addr().map_err(cannot_listen)?, listener, folder })
    }

    /// Answers until the program is stopped.
    pub fn run(self) -> Result<(), Diagnostic> {
        let router = routes::router(desk::WorkbenchState::new(self.folder), self.address.port());
        let runtime =
            tokio::runtime::Builder::new_current_thread().thread_stack_size(limits::STACK).enable_all().build();
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true))), router)
                .await
        };
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(cannot_listen)
    }
}

fn cannot_listen(error: io::Error) -> Diagnostic {
    Diagnostic::error(Code::Usage, format!("the workbench can't listen on that port: {}", error.kind()))
        .help("Choose another with --port, or let `--port 0` pick a free one.")
}
