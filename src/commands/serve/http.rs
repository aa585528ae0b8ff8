//! Answers browsers from the files in memory, so no request can name a file on disk.

use super::State;
use crate::paths;
use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State as Shared};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use std::io;
use std::net::{IpAddr, TcpListener};
use tokio::sync::watch::Receiver;

const RELOAD_SCRIPT: &str = include_str!("reload.js");
const NO_SITE_YET: &[u8] =
    b"<!doctype html><html lang=en><meta charset=utf-8><title>Not built</title><body>";

/// Serves on a thread of its own.
pub(super) fn start(listener: TcpListener, states: Receiver<State>) -> io::Result<()> {
    let is_loopback = listener.local_addr()?.ip().is_loopback();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime
        .block_on(async { tokio::net::TcpListener::from_std(listener) })?
        .tap_io(|stream| drop(stream.set_nodelay(true)));
    let app = Router::new()
        .route("/.offtarget/events", get(events))
        .route(
            "/.offtarget/reload.js",
            get(([(header::CONTENT_TYPE, "text/javascript")], RELOAD_SCRIPT)),
        )
        .fallback(get(file))
        .layer(middleware::from_fn(
            move |request: Request, next: Next| async move {
                if is_stranger(request.headers(), is_loopback) {
                    StatusCode::FORBIDDEN.into_response()
                } else {
                    next.run(request).await
                }
            },
        ))
        .with_state(states);
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, app).into_future()));
    Ok(())
}

/// Whether a page of another site is asking: directly, or through a name that it has pointed at loopback.
fn is_stranger(headers: &HeaderMap, is_loopback: bool) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let Some(host) = text(header::HOST) else {
        return false;
    };
    let name = host
        .parse::<axum::http::uri::Authority>()
        .map(|authority| authority.host().trim_matches(['[', ']']).to_owned());
    let is_local = name.is_ok_and(|name| {
        name == "localhost" || name.ends_with(".localhost") || name.parse::<IpAddr>().is_ok()
    });
    is_loopback && !is_local
        || text(header::ORIGIN).is_some_and(|origin| origin.split("://").nth(1) != Some(host))
}

async fn file(Shared(states): Shared<Receiver<State>>, uri: Uri) -> Response {
    let State {
        files, generation, ..
    } = states.borrow().clone();
    let mut path = percent_encoding::percent_decode_str(uri.path().trim_start_matches('/'))
        .decode_utf8_lossy()
        .into_owned();
    if path.is_empty() || path.ends_with('/') {
        path += paths::INDEX;
    } else if files.contains_key(&format!("{path}/{}", paths::INDEX)) {
        return Redirect::temporary(&format!("/{}/", paths::href(&path))).into_response();
    }
    let (status, path) = if files.contains_key(&path) {
        (StatusCode::OK, path.as_str())
    } else {
        (StatusCode::NOT_FOUND, paths::NOT_FOUND)
    };
    let mut body = files.get(path).cloned().unwrap_or(NO_SITE_YET.into());
    if path.ends_with(".html") {
        let script = format!(
            "<script src=\"/.offtarget/reload.js\" data-generation=\"{generation}\"></script>"
        );
        body = [&body, script.as_bytes()].concat().into();
    }
    let kind = if path.starts_with("files/") {
        "text/plain"
    } else {
        mime_guess::from_path(path)
            .first_raw()
            .unwrap_or("text/plain")
    };
    let kind = if kind.starts_with("text/") {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_owned()
    };
    (
        status,
        [
            (header::CONTENT_TYPE, kind),
            (header::CACHE_CONTROL, "no-store".to_owned()),
        ],
        body,
    )
        .into_response()
}

async fn events(Shared(states): Shared<Receiver<State>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(|socket| follow(socket, states))
}

/// Sends the state now, and after each build, until the page goes away.
async fn follow(mut socket: WebSocket, mut states: Receiver<State>) {
    loop {
        let State {
            generation, errors, ..
        } = states.borrow_and_update().clone();
        let message = serde_json::json!({ "generation": generation, "errors": errors }).to_string();
        let is_open = socket.send(Message::text(message)).await.is_ok()
            && tokio::select! {
                changed = states.changed() => changed.is_ok(),
                _ = socket.recv() => false,
            };
        if !is_open {
            return;
        }
    }
}
