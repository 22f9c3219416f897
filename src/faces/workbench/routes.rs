//! What answers each address.

use super::desk::WorkbenchState;
use super::jobs::{self, Job};
use super::refusal::RequestError;
use super::{guard, papers, plot, questions, search, shelf, view};
use crate::language::source::limits;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

#[derive(rust_embed::Embed)]
#[folder = "src/faces/workbench/assets/"]
struct Assets;

pub fn router(desk: WorkbenchState, port: u16) -> Router {
    Router::new()
        .route("/api/shelf", quick(shelf::shelf))
        .route("/api/new", quick(papers::new))
        .route("/api/open", quick(papers::open))
        .route("/api/save", quick(papers::save))
        .route("/api/revisions", quick(papers::revisions))
        .route("/api/view", quick(view::view))
        .route("/api/explain", quick(questions::explain))
        .route("/api/effect", quick(questions::effect))
        .route("/api/check", quick(questions::check))
        .route("/api/plot", slow(plot::plot))
        .route("/api/odds", slow(plot::odds))
        .route("/api/search", slow(search::search))
        .route("/api/progress", quick(jobs::progress))
        .fallback(get(asset))
        .layer(DefaultBodyLimit::max(limits::FILE_BYTES))
        .layer(middleware::from_fn_with_state(port, guard::guard))
        .with_state(Arc::new(desk))
}

fn quick<Q, A>(work: fn(&WorkbenchState, Q) -> Result<A, RequestError>) -> MethodRouter<Arc<WorkbenchState>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(desk): State<Arc<WorkbenchState>>, Json(question): Json<Q>| aside(move || work(&desk, question)))
}

/// Work that is cancelled when its page stops waiting for it.
fn slow<Q, A>(work: fn(&WorkbenchState, Q, &Arc<Job>) -> Result<A, RequestError>) -> MethodRouter<Arc<WorkbenchState>>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(desk): State<Arc<WorkbenchState>>, Json(question): Json<Q>| async move {
        let awaited = jobs::Awaited::default();
        let job = awaited.0.clone();
        aside(move || work(&desk, question, &job)).await
    })
}

/// Each request has a thread of its own, so none waits for another.
async fn aside<A: Serialize>(work: impl FnOnce() -> Result<A, RequestError> + Send + 'static) -> Response {
    let answered = tokio::task::spawn_blocking(move || work().map(Json).into_response()).await;
    let bug = "The workbench has met a fault of its own. Your work is still in this page.";
    answered.unwrap_or_else(|_| RequestError::new(StatusCode::INTERNAL_SERVER_ERROR, bug).into_response())
}

async fn asset(uri: Uri) -> Response {
    let name = Some(uri.path().trim_start_matches('/')).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let content = match name {
        "sheet.css" => Some(crate::formats::html::STYLE.as_bytes().into()),
        _ => Assets::get(name).map(|file| file.data),
    };
    content.map(|content| ([(header::CONTENT_TYPE, kind)], content)).ok_or(StatusCode::NOT_FOUND).into_response()
}
