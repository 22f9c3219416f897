//! Why a request was not carried out.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use super::problem::Problem;
use crate::language::diagnostic::Diagnostic;
use crate::language::source::Sources;

#[derive(Debug)]
pub struct RequestError {
    status: StatusCode,
    problems: Vec<Problem>,
}

impl RequestError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> RequestError {
        RequestError { status, problems: vec![Problem::plain(message.into())] }
    }

    pub fn forbidden(message: impl Into<String>) -> RequestError {
        RequestError::new(StatusCode::FORBIDDEN, message)
    }

    pub fn conflict(message: impl Into<String>) -> RequestError {
        RequestError::new(StatusCode::CONFLICT, message)
    }

    pub fn unusable(message: impl Into<String>) -> RequestError {
        RequestError::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub fn of(diagnostics: impl Into<Vec<Diagnostic>>, sources: &Sources) -> RequestError {
        RequestError { status: StatusCode::UNPROCESSABLE_ENTITY, problems: Problem::all(diagnostics.into(), sources) }
    }

    pub fn into_problems(self) -> Vec<Problem> {
        self.problems
    }
}

impl IntoResponse for RequestError {
    fn into_response(self) -> Response {
        (self.status, Json(json!({ "problems": self.problems }))).into_response()
    }
}
