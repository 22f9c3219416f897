//! Keeps other web sites, open in the same browser, away from the workbench.

use crate::faces::workbench::{self, RequestError};
use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// Styles may be inline, since a budget's bar has a width. Scripts may not.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = if is_from_own_page(request.headers(), port) {
        next.run(request).await
    } else {
        let message =
            format!("The workbench answers only its own page, at http://127.0.0.1:{port}/.");
        workbench::Response::from(RequestError::forbidden(message)).into_response()
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let all = |name: HeaderName| {
        headers
            .get_all(name)
            .into_iter()
            .map(|value| value.to_str().unwrap_or(""))
    };
    // A site can point a name of its own at this machine, and then only the name gives it away.
    all(header::HOST).count() == 1
        && all(header::HOST).all(|host| is_own(host, port))
        && all(header::ORIGIN).all(|origin| {
            origin
                .strip_prefix("http://")
                .is_some_and(|host| is_own(host, port))
        })
}

fn is_own(host: &str, port: u16) -> bool {
    let (name, asked) = host.rsplit_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && asked == port.to_string()
}
