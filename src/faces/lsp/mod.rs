//! The language server, which puts what [`Analysis`](crate::jobs::Analysis) finds into an editor's
//! terms.

mod diagnostics;
mod documents;
mod requests;
mod server;
mod uri;

use gen_lsp_types::*;
use lsp_server::{Connection, ErrorCode, Message, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use server::Server;
use std::error::Error;

pub enum Ending {
    ShutDown,
    /// The editor left without asking the server to shut down.
    Abandoned,
}

/// Talks to an editor until it leaves.
pub fn serve(connection: Connection) -> Result<Ending, Box<dyn Error>> {
    match connection.initialize_start() {
        Ok((id, _)) => connection.initialize_finish(id, capabilities())?,
        Err(error) if error.channel_is_disconnected() => return Ok(Ending::Abandoned),
        Err(error) => return Err(error.into()),
    }
    main_loop(&connection)
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "wainwright", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": TextDocumentSyncKind::Full, "save": true },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "completionProvider": { "triggerCharacters": [".", "\""] },
            "documentSymbolProvider": true,
            "documentFormattingProvider": true,
            "codeActionProvider": { "codeActionKinds": [CodeActionKind::QuickFix] },
        },
    })
}

fn main_loop(connection: &Connection) -> Result<Ending, Box<dyn Error>> {
    let (mut server, mut ending) = (Server::new(), Ending::Abandoned);
    let publish = |news: Vec<PublishDiagnosticsParams>| {
        let method = PublishDiagnosticsNotification::METHOD;
        let send = |news| {
            connection
                .sender
                .send(lsp_server::Notification::new(method.into(), news).into())
                .map_err(Box::new)
        };
        news.into_iter().try_for_each(send)
    };
    loop {
        // A message that is waiting comes before any checking, so a burst of edits is checked once.
        let message = match server.due().filter(|_| matches!(ending, Ending::Abandoned)) {
            Some(due) => connection
                .receiver
                .recv_deadline(due)
                .map_err(|error| error.is_timeout()),
            None => connection.receiver.recv().map_err(|_| false),
        };
        match message {
            Err(true) => publish(server.step())?,
            Err(false) => return Ok(ending),
            Ok(Message::Request(request)) => {
                // Quick fixes come from the diagnostics, which must be those of the present text.
                if request.method == CodeActionRequest::METHOD.as_str() {
                    publish(server.answer_edits())?;
                }
                let answer = match (&ending, request.method.as_str().into()) {
                    (Ending::ShutDown, _) => Err((
                        ErrorCode::InvalidRequest,
                        "the server has shut down".to_owned(),
                    )),
                    (_, LspRequestMethod::Shutdown) => {
                        ending = Ending::ShutDown;
                        Ok(Value::Null)
                    }
                    (_, method) => answer(&mut server, &method, request.params),
                };
                let response = match answer {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err((code, message)) => Response::new_err(request.id, code as i32, message),
                };
                connection.sender.send(response.into())?;
            }
            Ok(Message::Notification(notice)) => {
                _ = handle_notification(&mut server, &notice.method.as_str().into(), notice.params)
            }
            Ok(Message::Response(_)) => {}
        }
    }
}

type RequestResult = Result<Value, (ErrorCode, String)>;

fn answer(server: &mut Server, method: &LspRequestMethod, params: Value) -> RequestResult {
    fn ask<R: Request>(
        server: &mut Server,
        params: Value,
        work: fn(&mut Server, R::Params) -> R::Result,
    ) -> RequestResult {
        let params = serde_json::from_value(params)
            .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        Ok(json!(work(server, params)))
    }
    match method {
        LspRequestMethod::TextDocumentHover => ask::<HoverRequest>(server, params, Server::hover),
        LspRequestMethod::TextDocumentDefinition => {
            ask::<DefinitionRequest>(server, params, Server::definition)
        }
        LspRequestMethod::TextDocumentReferences => {
            ask::<ReferencesRequest>(server, params, Server::references)
        }
        LspRequestMethod::TextDocumentCompletion => {
            ask::<CompletionRequest>(server, params, Server::completion)
        }
        LspRequestMethod::TextDocumentDocumentSymbol => {
            ask::<DocumentSymbolRequest>(server, params, Server::symbols)
        }
        LspRequestMethod::TextDocumentCodeAction => {
            ask::<CodeActionRequest>(server, params, Server::quick_fixes)
        }
        LspRequestMethod::TextDocumentFormatting => {
            ask::<DocumentFormattingRequest>(server, params, Server::formatting)
        }
        _ => Err((
            ErrorCode::MethodNotFound,
            format!("`{method}` is not supported"),
        )),
    }
}

/// A notification gets no answer, so one that can't be read is passed over.
fn handle_notification(
    server: &mut Server,
    method: &LspNotificationMethod,
    params: Value,
) -> Option<()> {
    fn read<P: DeserializeOwned>(params: Value) -> Option<P> {
        serde_json::from_value(params).ok()
    }
    match method {
        LspNotificationMethod::TextDocumentDidOpen => {
            let opened = read::<DidOpenTextDocumentParams>(params)?.text_document;
            server.edit(opened.uri, opened.version, &opened.text);
        }
        LspNotificationMethod::TextDocumentDidChange => {
            let DidChangeTextDocumentParams {
                text_document: changed,
                mut content_changes,
            } = read(params)?;
            if let TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) =
                content_changes.pop()?
            {
                server.edit(
                    changed.text_document_identifier.uri,
                    changed.version,
                    &whole.text,
                );
            }
        }
        LspNotificationMethod::TextDocumentDidClose => server.close(
            &read::<DidCloseTextDocumentParams>(params)?
                .text_document
                .uri,
        ),
        LspNotificationMethod::TextDocumentDidSave
        | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => server.outdate(),
        _ => {}
    }
    Some(())
}
