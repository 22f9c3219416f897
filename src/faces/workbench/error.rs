//! Why a request was not carried out.

use super::Response;
use crate::formats::document::EditError;
use crate::language::diagnostic::{Code, Diagnostic, PlacedProblem};
use crate::language::source::Sources;

#[derive(Debug, serde::Serialize)]
pub struct RequestError {
    #[serde(skip)]
    status: u16,
    pub problems: Vec<PlacedProblem>,
}

impl RequestError {
    pub fn new(status: u16, message: impl Into<String>) -> RequestError {
        RequestError {
            status,
            ..RequestError::of(
                Diagnostic::error(Code::Usage, message).into(),
                &Sources::default(),
            )
        }
    }

    pub fn forbidden(message: impl Into<String>) -> RequestError {
        RequestError::new(403, message)
    }

    pub fn conflict(message: impl Into<String>) -> RequestError {
        RequestError::new(409, message)
    }

    pub fn unusable(message: impl Into<String>) -> RequestError {
        RequestError::new(422, message)
    }

    pub fn unreadable(error: &serde_json::Error) -> RequestError {
        RequestError::unusable(format!("The request can't be read: {error}."))
    }

    pub fn of(diagnostics: Vec<Diagnostic>, sources: &Sources) -> RequestError {
        RequestError {
            status: 422,
            problems: PlacedProblem::all(diagnostics, sources),
        }
    }

    pub fn of_edit(error: EditError, sources: &Sources) -> RequestError {
        match error {
            EditError::Refused(problems) => RequestError::of(problems, sources),
            EditError::Unparsed => RequestError::unusable(
                "The vehicle's file has a mistake. Correct it in the editor first.",
            ),
            EditError::NoSuchPlace => {
                RequestError::conflict("That part of the vehicle is no longer there.")
            }
        }
    }
}

impl From<EditError> for RequestError {
    fn from(error: EditError) -> RequestError {
        RequestError::of_edit(error, &Sources::default())
    }
}

impl From<RequestError> for Response {
    fn from(error: RequestError) -> Response {
        Response {
            status: error.status,
            ..Response::of(error)
        }
    }
}
