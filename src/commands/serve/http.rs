//! Answers browsers from the files in memory, so no request can name a file on disk.

use super::edition::Edition;
use crate::paths;
use axum::Router;
use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Request, State};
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
pub(super) fn start(listener: TcpListener, editions: Receiver<Edition>) -> io::Result<()> {
    let is_loopback = listener.local_addr()?.ip().is_loopback();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    let listener = listener.tap_io(|stream| {
        // Without this an answer only comes a little later.
        let _ = stream.set_nodelay(true);
    });
    let router = router(editions, is_loopback);
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(())
}

fn router(editions: Receiver<Edition>, is_loopback: bool) -> Router {
    let script = ([(header::CONTENT_TYPE, "text/javascript")], RELOAD_SCRIPT);
    let refuse_strangers = move |request: Request, next: Next| async move {
        if is_stranger(request.headers(), is_loopback) {
            return StatusCode::FORBIDDEN.into_response();
        }
        next.run(request).await
    };
    Router::new()
        .route("/.offtarget/events", get(events))
        .route("/.offtarget/reload.js", get(script))
        .fallback(get(file))
        .layer(middleware::from_fn(refuse_strangers))
        .with_state(editions)
}

/// Whether the request comes from a page of another site. `is_loopback` says that the server
/// listens on this machine alone.
fn is_stranger(headers: &HeaderMap, is_loopback: bool) -> bool {
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    // Every browser sends this header.
    let Some(host) = text(header::HOST) else {
        return false;
    };
    // Our own pages send `Origin: http://localhost:8000` with `Host: localhost:8000`.
    let is_other_origin =
        text(header::ORIGIN).is_some_and(|origin| origin.split("://").nth(1) != Some(host));
    // Another site can point its own name at 127.0.0.1, and then passes the test above.
    let is_foreign_name = is_loopback && !is_localhost_or_address(host);
    is_other_origin || is_foreign_name
}

/// Takes a `Host` header, such as `localhost:8000` or `[::1]:8000`.
fn is_localhost_or_address(host: &str) -> bool {
    let Ok(authority) = host.parse::<axum::http::uri::Authority>() else {
        return false;
    };
    let name = authority.host().trim_matches(['[', ']']);
    name == "localhost" || name.ends_with(".localhost") || name.parse::<IpAddr>().is_ok()
}

/// Answers from the draft if there is one, and else from the last good build.
async fn file(State(mut editions): State<Receiver<Edition>>, uri: Uri) -> Response {
    let path = path_in_site(&uri);
    loop {
        let edition = editions.borrow_and_update().clone();
        let Some(draft) = edition.draft.clone() else {
            return from_build(&edition, &path);
        };
        let wanted = path.clone();
        if let Ok(Some(body)) = tokio::task::spawn_blocking(move || draft.file(&wanted)).await {
            return answer(&edition, &path, body);
        }
        // The draft cannot make this file, so wait for the build that is under way.
        if editions.changed().await.is_err() {
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        }
    }
}

/// `/issues/a%20b.html` gives `issues/a b.html`, and `/` gives `index.html`.
fn path_in_site(uri: &Uri) -> String {
    let path = percent_encoding::percent_decode_str(uri.path().trim_start_matches('/'));
    let mut path = path.decode_utf8_lossy().into_owned();
    if path.is_empty() || path.ends_with('/') {
        path += paths::INDEX;
    }
    path
}

/// The file, or a redirect if the path is a folder that lacks its last `/`, or the 404 page.
fn from_build(edition: &Edition, path: &str) -> Response {
    if let Some(body) = edition.files.get(path) {
        return answer(edition, path, body.clone());
    }
    let index_page = format!("{path}/{}", paths::INDEX);
    if edition.files.contains_key(&index_page) {
        return Redirect::temporary(&format!("/{}/", paths::href(path))).into_response();
    }
    let page = edition.files.get(paths::NOT_FOUND).cloned();
    let page = answer(
        edition,
        paths::NOT_FOUND,
        page.unwrap_or(NO_SITE_YET.into()),
    );
    (StatusCode::NOT_FOUND, page).into_response()
}

/// A file with its type. A page also gets the script that reloads it.
fn answer(edition: &Edition, path: &str, mut body: Bytes) -> Response {
    if path.ends_with(".html") {
        let generation = &edition.generation;
        let script = format!(
            r#"<script src="/.offtarget/reload.js" data-generation="{generation}"></script>"#
        );
        body = [&body, script.as_bytes()].concat().into();
    }
    let headers = [
        (header::CONTENT_TYPE, content_type(path)),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    (headers, body).into_response()
}

fn content_type(path: &str) -> String {
    // As plain text, an issue's programs and scripts are shown and not downloaded.
    let kind = if path.starts_with("files/") {
        "text/plain"
    } else {
        mime_guess::from_path(path)
            .first_raw()
            .unwrap_or("text/plain")
    };
    if kind.starts_with("text/") {
        format!("{kind}; charset=utf-8")
    } else {
        kind.to_owned()
    }
}

/// Opens the WebSocket on which `reload.js` listens.
async fn events(State(editions): State<Receiver<Edition>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(|socket| follow(socket, editions))
}

/// Tells a page of the edition now, and of each new one, until the page goes away.
async fn follow(mut socket: WebSocket, mut editions: Receiver<Edition>) {
    loop {
        let message = {
            let edition = editions.borrow_and_update();
            serde_json::json!({
                "generation": edition.generation,
                "errors": edition.errors,
                "hasSite": !edition.files.is_empty(),
            })
        };
        let sent = socket.send(Message::text(message.to_string())).await;
        if sent.is_err() {
            return;
        }
        tokio::select! {
            Ok(()) = editions.changed() => {}
            // A page sends nothing, so this is the socket closing.
            _ = socket.recv() => return,
        }
    }
}
