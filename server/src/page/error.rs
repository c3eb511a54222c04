//! Why a request was not carried out.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use player_show::edit::ChangedElsewhere;

/// Its text is a sentence for the user.
pub(super) struct RequestError(pub StatusCode, pub String);

pub(super) type RequestResult<T> = Result<T, RequestError>;

impl From<anyhow::Error> for RequestError {
    fn from(error: anyhow::Error) -> Self {
        let status = if error.is::<ChangedElsewhere>() {
            StatusCode::CONFLICT
        } else {
            StatusCode::UNPROCESSABLE_ENTITY
        };
        Self(status, format!("{error:#}"))
    }
}

impl IntoResponse for RequestError {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}
