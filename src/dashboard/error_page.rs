//! An error as a page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use coinperm_coordinator::internal::Error;

use crate::output::advice::explained;

pub struct ErrorPage(Error);

impl From<Error> for ErrorPage {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for ErrorPage {
    fn into_response(self) -> Response {
        let code = match self.0 {
            Error::UnknownRun { .. } => StatusCode::NOT_FOUND,
            _ => StatusCode::SERVICE_UNAVAILABLE,
        };
        (code, explained(&self.0.into())).into_response()
    }
}
