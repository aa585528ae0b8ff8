//! `serve`: the site in memory, rebuilt on every edit. It reads the catalog and writes nothing.

mod http;
mod watch;

use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity, lock};
use crate::render::Sink;
use crate::view::paths;
use crate::{Input, Job};
use axum::body::Bytes;
use rustc_hash::FxHashMap;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime};

pub enum Event<'a> {
    Listening(&'a str),
    Built { diagnostics: &'a [Diagnostic], took: Duration, good: bool },
}

type Files = FxHashMap<String, Bytes>;

/// What browsers are given.
#[derive(Clone, Default)]
struct State {
    /// The last good site.
    files: Arc<Files>,
    /// Differs from that of any other good build, across restarts too.
    generation: String,
    errors: Vec<String>,
}

/// Collects a build. A file that has not changed shares the bytes of the one before.
struct Memory<'a> {
    previous: &'a Files,
    files: Mutex<Files>,
}

impl Sink for Memory<'_> {
    fn put(&self, path: &str, bytes: &[u8]) {
        let kept = self
            .previous
            .get(path)
            .filter(|old| **old == bytes)
            .cloned()
            .unwrap_or_else(|| Bytes::copy_from_slice(bytes));
        lock(&self.files).insert(path.to_owned(), kept);
    }
}

/// Runs until the process is stopped.
pub fn serve(input: &Input, address: SocketAddr, tell: &dyn Fn(Event)) -> Result<(), Diagnostic> {
    let cannot_listen = |error: std::io::Error| {
        Place::file(&address.to_string())
            .error(format!("cannot listen here: {error}"), "choose another --port or --interface")
    };
    let listener = TcpListener::bind(address).map_err(cannot_listen)?;
    let url = format!("http://{}/", listener.local_addr().map_err(cannot_listen)?);
    let cannot_watch = |error: notify::Error| {
        Place::file(&input.folder.to_string_lossy())
            .error(format!("cannot watch it: {error}"), "name the folder of a catalog")
    };
    let mut watcher = watch::Watcher::new(input).map_err(cannot_watch)?;
    let (publisher, states) = tokio::sync::watch::channel(State::default());
    let update = || {
        let (start, previous) = (Instant::now(), publisher.borrow().clone());
        let (state, diagnostics) = rebuild(input, &previous);
        let good = state.errors.is_empty();
        publisher.send_replace(state);
        tell(Event::Built { diagnostics: &diagnostics, took: start.elapsed(), good });
    };
    update();
    http::start(listener, states).map_err(cannot_listen)?;
    tell(Event::Listening(&url));
    loop {
        watcher.wait().map_err(cannot_watch)?;
        update();
    }
}

fn rebuild(input: &Input, previous: &State) -> (State, Vec<Diagnostic>) {
    let diagnostics = Diagnostics::default();
    let memory = Memory { previous: &previous.files, files: Mutex::default() };
    let built = Job { input, diagnostics: &diagnostics, progress: &|_, _| () }.render(&memory, false);
    let diagnostics = diagnostics.into_sorted();
    let errors: Vec<String> =
        diagnostics.iter().filter(|each| each.severity == Severity::Error).take(100).map(ToString::to_string).collect();
    let Some((published, _)) = built.filter(|_| errors.is_empty()) else {
        return (State { errors, ..previous.clone() }, diagnostics);
    };
    let mut files = std::mem::take(&mut *lock(&memory.files));
    // The 404 page links to the public site; here it should lead back to this one.
    if let Some((page, base_url)) = files.get_mut(paths::NOT_FOUND).zip(published.catalog.config.site.base_url.as_ref())
    {
        *page = String::from_utf8_lossy(page).replace(base_url, "/").into();
    }
    // Browsers need not wait while a large catalog is freed.
    std::thread::spawn(move || drop(published));
    let generation = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros().to_string();
    (State { files: Arc::new(files), generation, errors }, diagnostics)
}
