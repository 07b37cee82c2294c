//! An error as a page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use coinperm_coordinator::Error;

pub struct Failure(pub Error);

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let code = match self.0 {
            Error::UnknownRun { .. } => StatusCode::NOT_FOUND,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        (code, self.0.to_string()).into_response()
    }
}
