//! The routes, and who may use them.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::http::uri::Authority;
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use base64::Engine;
use coinperm_coordinator::{Desk, Role, Tokens};
use tokio::net::TcpListener;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;

use super::context::{Dashboard, Shared};
use super::error_page::Failure;
use super::history::History;
use super::{downloads, metrics, pages};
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

/// Serves until the future is dropped.
pub async fn serve(server: Server, listener: TcpListener, desk: Desk, tokens: Tokens) -> anyhow::Result<()> {
    let is_on_loopback = listener.local_addr()?.ip().is_loopback();
    let dashboard = Arc::new(Dashboard { desk, tokens, is_on_loopback, history: History::default() });
    let asset = |kind: &'static str, text: String| {
        get(move || std::future::ready(([(header::CONTENT_TYPE, kind)], text.clone())))
    };
    let icon = coinperm_formats::picture::board::picture(&"10/23".parse()?).svg();
    let router = Router::new()
        .route("/", get(overview))
        .route("/runs/{name}", get(run))
        .route("/runs/{name}/{file}", get(downloads::download))
        .route("/metrics", get(metrics::metrics))
        .route("/style.css", asset("text/css", include_str!("style.css").to_owned()))
        .route("/refresh.js", asset("text/javascript", include_str!("refresh.js").to_owned()))
        .route("/icon.svg", asset("image/svg+xml", icon))
        .layer(middleware::from_fn_with_state(Arc::clone(&dashboard), guard))
        .with_state(Arc::clone(&dashboard));
    tokio::select! {
        outcome = server.accept_http1(true).serve_with_incoming(router, TcpIncoming::from(listener)) => Ok(outcome?),
        () = dashboard.history.record(&dashboard.desk) => Ok(()),
    }
}

/// The token of a Bearer header, or the password of a Basic one.
fn offered_token(request: &Request) -> Option<Vec<u8>> {
    let (scheme, value) = request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    if scheme.eq_ignore_ascii_case("bearer") {
        return Some(value.into());
    }
    let login = base64::engine::general_purpose::STANDARD.decode(value).ok()?;
    login.splitn(2, |&byte| byte == b':').nth(1).map(<[u8]>::to_vec)
}

async fn guard(State(dashboard): Shared, request: Request, next: Next) -> Response {
    // A page elsewhere can point its own name at loopback, so the name asked for has to be a local one too.
    let host = request.headers().get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = host.as_ref().or(request.uri().authority()).is_some_and(|name| is_loopback(name.host()));
    let is_user = offered_token(&request).and_then(|token| dashboard.tokens.role(&token)) == Some(Role::User);
    if !(is_user || (dashboard.is_on_loopback && is_local)) {
        let challenge = [(header::WWW_AUTHENTICATE, "Basic realm=\"coinperm\"")];
        return (StatusCode::UNAUTHORIZED, challenge, "Give the coordinator's token as the password.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

async fn overview(State(dashboard): Shared) -> Result<Html<String>, Failure> {
    let page = dashboard.desk.read(|ledger, activity| Ok(pages::overview(&ledger.reports(activity)?, activity)));
    Ok(Html(page.await.map_err(Failure)?.into_string()))
}

async fn run(State(dashboard): Shared, Path(name): Path<String>) -> Result<Html<String>, Failure> {
    let rates = dashboard.history.of(&name);
    let page = dashboard.desk.read(move |ledger, activity| pages::run(&ledger.view(&name)?, activity, &rates));
    Ok(Html(page.await.map_err(Failure)?.into_string()))
}
