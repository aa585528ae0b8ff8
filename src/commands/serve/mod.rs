//! `serve`: the site in memory, made again on every edit. It reads the catalog and writes nothing.
//!
//! An edit is answered twice. At once, what was kept of the last build is patched into a
//! [`draft`], from which each page is rendered when a browser asks for it. Then the whole catalog
//! is built again, as `build` would, and that [`edition`] replaces the draft.

mod draft;
mod edition;
mod files;
mod http;
mod watch;

use super::options::CatalogArgs;
use super::{Done, terminal};
use crate::diagnostic::{Diagnostic, Place, Severity};
use edition::Editions;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use watch::Watcher;

/// After a draft, the whole build waits this long, so that it does not slow the reload of a page.
const HEAD_START: Duration = Duration::from_millis(150);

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

/// Runs until the process is stopped.
pub fn run(args: &Args) -> Done {
    let input = args.catalog.input();
    let address = SocketAddr::new(args.interface, args.port);
    let cannot_listen = |error: std::io::Error| {
        let fix = "choose another --port or --interface";
        Place::file(&address.to_string()).error(format!("cannot listen here: {error}"), fix)
    };
    let listener = TcpListener::bind(address).map_err(cannot_listen)?;
    let url = format!("http://{}/", listener.local_addr().map_err(cannot_listen)?);
    let watcher = Watcher::new(&input).map_err(|error| cannot_watch(args, &error))?;
    let editions = Arc::new(Editions::new(input).map_err(cannot_listen)?);

    build(&editions);
    http::start(listener, editions.subscribe()).map_err(cannot_listen)?;
    terminal::note(&format!("Serving {url} (Ctrl-C stops it)"));
    if args.open
        && let Err(error) = open::that_detached(url)
    {
        terminal::labelled(
            Severity::Warning,
            &format!("cannot open a browser: {error}"),
        );
    }

    follow_edits(watcher, &editions).map_err(|error| cannot_watch(args, &error))?;
    Ok(())
}

/// Drafts each edit, and then builds the whole site. It goes on until the watcher fails.
fn follow_edits(watcher: Watcher, editions: &Arc<Editions>) -> notify::Result<()> {
    let edits = draft_each_edit(watcher, editions.clone());
    while let Ok(edit) = edits.recv() {
        let is_drafted = edit?;
        if is_drafted {
            std::thread::sleep(HEAD_START);
        }
        // One build covers every edit so far, so those that wait are taken off the queue.
        for waiting in edits.try_iter() {
            waiting?;
        }
        build(editions);
    }
    Ok(())
}

/// Drafts on a thread of its own, so that no edit waits for a build. For each edit it sends
/// whether there is a draft of it.
fn draft_each_edit(
    mut watcher: Watcher,
    editions: Arc<Editions>,
) -> mpsc::Receiver<notify::Result<bool>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            let is_drafted = watcher.wait().map(|edit| editions.draft(edit));
            if sender.send(is_drafted).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Builds the whole site, and says on the terminal how that went.
fn build(editions: &Editions) {
    let start = Instant::now();
    let Some(diagnostics) = editions.build() else {
        return;
    };
    terminal::diagnostics(&editions.input.folder, &diagnostics);
    if terminal::count_errors(&diagnostics) == 0 {
        terminal::note(&format!("Built in {} ms.", start.elapsed().as_millis()));
    } else if editions.has_site() {
        terminal::note("Not built: the last good site stays.");
    } else {
        terminal::note("Not built: there is no site to show until the errors are mended.");
    }
}

fn cannot_watch(args: &Args, error: &notify::Error) -> Diagnostic {
    let folder = Place::absolute(&args.catalog.input().folder);
    folder.error(
        format!("cannot watch it: {error}"),
        "name the folder of a catalog",
    )
}
