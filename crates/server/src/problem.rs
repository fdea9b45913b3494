//! Errors, as RFC 9457 problem documents.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use sought_engine::{Error, Invalid};
use utoipa::ToSchema;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// Programs depend on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Invalid,
    Unauthorized,
    TokenExpired,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    TooSlow,
    IdReused,
    TooLarge,
    RateLimited,
    Internal,
    Overloaded,
    StoreUnavailable,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    code: Code,
    detail: String,
}

impl Code {
    pub fn because(self, detail: impl ToString) -> Problem {
        let status = self.status();
        let mut detail = detail.to_string();
        // It may quote what was sent, which can be as long as a request.
        detail.truncate(detail.floor_char_boundary(2000));
        let title = status.canonical_reason().unwrap_or_default();
        Problem { r#type: "about:blank", title, status: status.as_u16(), code: self, detail }
    }

    fn status(self) -> StatusCode {
        match self {
            Self::Invalid => StatusCode::BAD_REQUEST,
            Self::Unauthorized | Self::TokenExpired => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::IdReused => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Overloaded | Self::StoreUnavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl Problem {
    /// Says which of several records is at fault. They count from 1.
    pub fn in_record(self, record: usize) -> Self {
        Self { detail: format!("record {record}: {}", self.detail), ..self }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::UnknownItem(_) | Error::UnknownEvent(_) | Error::UnknownDeclaration(_) => Code::NotFound,
            Error::ReusedId(_) => Code::IdReused,
            _ if error.is_bad_input() => Code::Invalid,
            Error::Store(_) | Error::Backlog | Error::NotWiped => Code::StoreUnavailable,
            _ => Code::Internal,
        };
        // Only these are logged, since the others may quote a person's data.
        if code.status().is_server_error() {
            tracing::error!(%error, "a request failed");
        }
        code.because(error)
    }
}

impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        Code::Invalid.because(invalid)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let mut response = (self.code.status(), crate::body::Json(&self)).into_response();
        let mut set = |name, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        set(header::CONTENT_TYPE, MEDIA_TYPE);
        match self.code {
            Code::Unauthorized | Code::TokenExpired => set(header::WWW_AUTHENTICATE, "Bearer"),
            Code::RateLimited | Code::Overloaded | Code::StoreUnavailable => set(header::RETRY_AFTER, "1"),
            _ => None,
        };
        response
    }
}

impl From<PathRejection> for Problem {
    fn from(rejection: PathRejection) -> Self {
        Code::Invalid.because(rejection.body_text())
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Code::Invalid.because(rejection.body_text())
    }
}
