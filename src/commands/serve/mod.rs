//! `serve`: the site in memory, rebuilt on every edit. It reads the catalog and writes nothing.

mod http;
mod watch;

use super::options::CatalogArgs;
use super::{Done, terminal};
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity, lock};
use crate::input::Input;
use crate::paths;
use crate::pipeline::Job;
use crate::site::Sink;
use crate::view::SiteView;
use axum::body::Bytes;
use rustc_hash::FxHashMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

/// Serve the site from memory, and reload it on every edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  offtarget-site serve --open")]
pub struct Args {
    #[command(flatten)]
    catalog: CatalogArgs,
    /// 0 takes any free port
    #[arg(long, default_value_t = 8000, value_name = "N")]
    port: u16,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1", value_name = "IP")]
    interface: IpAddr,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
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
pub fn run(args: &Args) -> Done {
    let input = &args.catalog.input();
    let address = SocketAddr::new(args.interface, args.port);
    let cannot_listen = |error: std::io::Error| {
        Place::file(&address.to_string()).error(
            format!("cannot listen here: {error}"),
            "choose another --port or --interface",
        )
    };
    let listener = TcpListener::bind(address).map_err(cannot_listen)?;
    let url = format!("http://{}/", listener.local_addr().map_err(cannot_listen)?);
    let cannot_watch = |error: notify::Error| {
        Place::file(&input.folder.to_string_lossy()).error(
            format!("cannot watch it: {error}"),
            "name the folder of a catalog",
        )
    };
    let mut watcher = watch::Watcher::new(input).map_err(cannot_watch)?;
    let (publisher, states) = tokio::sync::watch::channel(State::default());
    let update = || {
        let (start, previous) = (Instant::now(), publisher.borrow().clone());
        let (state, diagnostics) = rebuild(input, &previous);
        let good = state.errors.is_empty();
        publisher.send_replace(state);
        terminal::diagnostics(&input.folder, &diagnostics);
        if good {
            terminal::note(&format!("Built in {} ms.", start.elapsed().as_millis()));
        } else {
            terminal::note("Not built: the last good site stays.");
        }
    };
    update();
    http::start(listener, states).map_err(cannot_listen)?;
    terminal::note(&format!("Serving {url} (Ctrl-C stops it)"));
    if args.open
        && let Err(error) = open::that_detached(url)
    {
        terminal::labelled(
            Severity::Warning,
            &format!("cannot open a browser: {error}"),
        );
    }
    loop {
        watcher.wait().map_err(cannot_watch)?;
        update();
    }
}

fn rebuild(input: &Input, previous: &State) -> (State, Vec<Diagnostic>) {
    let diagnostics = Diagnostics::default();
    let memory = Memory {
        previous: &previous.files,
        files: Mutex::default(),
    };
    let job = Job {
        input,
        diagnostics: &diagnostics,
        progress: &|_, _| (),
    };
    let built = job.open().and_then(|tree| job.prepare(&tree));
    if let Some(prepared) = &built {
        job.render(
            &SiteView::new(&prepared.published),
            &prepared.theme,
            &memory,
        );
    }
    let diagnostics = diagnostics.into_sorted();
    let errors: Vec<String> = diagnostics
        .iter()
        .filter(|each| each.severity == Severity::Error)
        .take(100)
        .map(ToString::to_string)
        .collect();
    let Some(published) = built
        .map(|prepared| prepared.published)
        .filter(|_| errors.is_empty())
    else {
        return (
            State {
                errors,
                ..previous.clone()
            },
            diagnostics,
        );
    };
    let mut files = std::mem::take(&mut *lock(&memory.files));
    // The 404 page links to the public site; here it should lead back to this one.
    if let Some((page, base_url)) = files
        .get_mut(paths::NOT_FOUND)
        .zip(published.catalog.config.site.base_url.as_ref())
    {
        *page = String::from_utf8_lossy(page).replace(base_url, "/").into();
    }
    // Browsers need not wait while a large catalog is freed.
    std::thread::spawn(move || drop(published));
    let generation = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_micros()
        .to_string();
    (
        State {
            files: Arc::new(files),
            generation,
            errors,
        },
        diagnostics,
    )
}
