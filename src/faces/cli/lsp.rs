//! `wainwright lsp`

use super::console::Done;
use crate::faces::lsp::{Ending, serve};
use crate::host::terminal;
use crate::jobs::Status;
use crate::language::diagnostic::{Code, Diagnostic};

/// Help an editor with rules and vehicles, as a language server
#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this itself, and talks to it on standard input and output.

Example, in Helix's languages.toml:
  [language-server.wainwright]
  command = \"wainwright\"
  args = [\"lsp\"]"
)]
pub struct LspArgs {
    /// Some editors pass this to every server. It changes nothing.
    #[arg(long, hide = true)]
    stdio: bool,
}

impl LspArgs {
    pub fn run(self) -> Done {
        let help = "Let your editor start it: see docs/editors.md. `wainwright check` finds the same problems from a terminal.";
        let refuse = |message: String| Diagnostic::error(Code::Usage, message).help(help).into();
        let Some((connection, threads)) = terminal::editor_connection() else {
            return Err(refuse(
                "`wainwright lsp` talks to an editor, and this is a terminal".to_owned(),
            ));
        };
        match serve(connection).and_then(|ending| Ok(threads.join().map(|()| ending)?)) {
            Ok(Ending::ShutDown) => Ok(Status::Fine),
            // The protocol asks for status 1 here.
            Ok(Ending::Abandoned) => Ok(Status::Illegal),
            Err(cause) => Err(refuse(format!(
                "the editor's messages can't be read: {cause}"
            ))),
        }
    }
}
