//! Carries the workbench's requests over HTTP, for this machine alone.

mod guard;

use super::threads;
use crate::faces::workbench::{self, JobProgress, Reply, RequestError, Response, Workbench};
use crate::language::diagnostic::{Diagnostic, error};
use crate::language::parallel::Control;
use crate::language::source::limits;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router, middleware};
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The port is the same each time, so that a page left open finds the workbench again.
const USUAL_PORT: u16 = 7437;

pub struct HttpServer {
    pub address: SocketAddr,
    listener: TcpListener,
}

impl HttpServer {
    pub fn bind(port: Option<u16>) -> Result<HttpServer, Diagnostic> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port
            .map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)
            .map_err(cannot_listen)?;
        Ok(HttpServer {
            address: listener.local_addr().map_err(cannot_listen)?,
            listener,
        })
    }

    /// Answers until the program is stopped.
    pub fn run(self, workbench: Workbench) -> Result<(), Diagnostic> {
        let router = Router::new()
            .route("/api/{route}", post(api))
            .fallback(get(asset))
            .layer(DefaultBodyLimit::max(limits::FILE_BYTES))
            .layer(middleware::from_fn_with_state(
                self.address.port(),
                guard::guard,
            ))
            .with_state(Arc::new(workbench));
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            axum::serve(
                listener.tap_io(|stream| drop(stream.set_nodelay(true))),
                router,
            )
            .await
        };
        let runtime = tokio::runtime::Builder::new_current_thread()
            .thread_stack_size(limits::STACK)
            .enable_all()
            .build();
        runtime
            .and_then(|runtime| runtime.block_on(serve))
            .map_err(cannot_listen)
    }
}

fn cannot_listen(error: io::Error) -> Diagnostic {
    error!(
        Usage,
        "the workbench can't listen on that port: {}",
        error.kind()
    )
    .help("Choose another with --port, or let `--port 0` pick a free one.")
}

/// Stops a long job when its page stops waiting for it.
#[derive(Default)]
struct StopOnDrop(Arc<JobProgress>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop.store(true, Relaxed);
    }
}

/// Each request has a thread of its own, so none waits for another.
async fn api(
    State(workbench): State<Arc<Workbench>>,
    Path(route): Path<String>,
    Json(body): Json<serde_json::Value>,
) -> Response {
    let awaited = StopOnDrop::default();
    let job = awaited.0.clone();
    let answer = move || match workbench.answer(&route, body, &job) {
        Reply::Ready(response) => response,
        Reply::Pending(mut advance) => {
            // One core is left for the form and the browser.
            let cores = threads::all_cores();
            let progress = |done, all| {
                job.report(done, all);
                true
            };
            let control = Control {
                threads: cores.at_most(cores.count - 1),
                stop: &job.stop,
                progress: &progress,
            };
            loop {
                if let Some(response) = advance(control) {
                    return response;
                }
            }
        }
    };
    let bug = "The workbench has met a fault of its own. Your work is still in this page.";
    tokio::task::spawn_blocking(answer)
        .await
        .unwrap_or_else(|_| RequestError::new(500, bug).into())
}

async fn asset(uri: Uri) -> impl IntoResponse {
    let found = workbench::asset(uri.path().trim_start_matches('/'));
    found
        .map(|(kind, content)| ([(header::CONTENT_TYPE, kind)], content))
        .ok_or(StatusCode::NOT_FOUND)
}

impl IntoResponse for Response {
    fn into_response(self) -> axum::response::Response {
        let status = StatusCode::from_u16(self.status).unwrap_or_default();
        (
            status,
            [(header::CONTENT_TYPE, "application/json")],
            self.json,
        )
            .into_response()
    }
}
