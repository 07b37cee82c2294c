//! Who may see the dashboard: anyone on this machine where it listens on loopback, and otherwise the token's holder.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use coinperm_coordinator::internal::{Role, Tokens};

use crate::cluster::address::is_loopback;

/// The page may load nothing from elsewhere, and run no script but its own.
const HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

#[derive(Clone)]
pub struct Access {
    tokens: Tokens,
    is_on_loopback: bool,
}

impl Access {
    pub fn new(tokens: Tokens, is_on_loopback: bool) -> Self {
        Self { tokens, is_on_loopback }
    }

    fn allows(&self, request: &Request) -> bool {
        // A page elsewhere can point its own name at loopback, so the name asked for has to be a local one too.
        if self.is_on_loopback && asks_for_a_local_name(request) {
            return true;
        }
        offered_token(request).is_some_and(|token| self.tokens.role(&token) == Some(Role::User))
    }
}

/// Lets a request through if it is allowed.
pub async fn guard(State(access): State<Access>, request: Request, next: Next) -> Response {
    if !access.allows(&request) {
        let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"coinperm\"")];
        let advice = "Give the coordinator's token as the password.\n";
        return (StatusCode::UNAUTHORIZED, challenge, advice).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// HTTP/1 gives the name in a header, and HTTP/2 in the URI.
fn asks_for_a_local_name(request: &Request) -> bool {
    let header = request.headers().get(header::HOST);
    let from_header = header.and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let name = from_header.as_ref().or(request.uri().authority());
    name.is_some_and(|name| is_loopback(name.host()))
}

/// The token of a Bearer header, or the password of a Basic one.
fn offered_token(request: &Request) -> Option<Vec<u8>> {
    let header = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, value) = header.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(value.into());
    }
    let user_and_password = BASE64.decode(value).ok()?;
    let colon = user_and_password.iter().position(|&byte| byte == b':')?;
    Some(user_and_password[colon + 1..].to_vec())
}
