//! Waits for an edit to a catalog's input.

use crate::input::{self, Input, checkout};
use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// An editor's save is several events: a rename, a write, a change of mode. This much quiet ends one.
const QUIET: Duration = Duration::from_millis(25);
/// A file that is still open for writing gets this long to be finished.
const PATIENCE: Duration = Duration::from_millis(400);

pub struct Watcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    folders: Vec<PathBuf>,
    files: Vec<PathBuf>,
}

impl Watcher {
    pub fn new(input: &Input) -> notify::Result<Self> {
        let (root, (sender, events)) = (input.folder.canonicalize()?, mpsc::channel());
        let names: &[&str] = if checkout::is_checkout(&root) {
            &checkout::FOLDERS
        } else {
            &input::FOLDERS
        };
        let settings = input
            .settings
            .as_ref()
            .and_then(|file| file.canonicalize().ok());
        let files: Vec<PathBuf> = [input::CONFIG, checkout::SETTINGS]
            .map(|name| root.join(name))
            .into_iter()
            .chain(settings)
            .collect();
        let kinds = notify::EventKindMask::CORE | notify::EventKindMask::ACCESS_CLOSE;
        let mut watcher =
            RecommendedWatcher::new(sender, notify::Config::default().with_event_kinds(kinds))?;
        files
            .iter()
            .filter_map(|file| file.parent())
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        let folders: Vec<PathBuf> = names.iter().map(|name| root.join(name)).collect();
        folders
            .iter()
            .filter(|folder| folder.is_dir())
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
        Ok(Self {
            watcher,
            events,
            folders,
            files,
        })
    }

    /// Returns once a save is complete.
    pub fn wait(&mut self) -> notify::Result<()> {
        let mut deadline: Option<Instant> = None;
        loop {
            let timeout = deadline.map_or(Duration::MAX, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            let event = match self.events.recv_timeout(timeout) {
                Ok(Ok(event)) => event,
                // A folder that vanished while it was being added; its removal is an event too.
                Ok(Err(_)) => continue,
                Err(mpsc::RecvTimeoutError::Timeout) => return Ok(()),
                Err(mpsc::RecvTimeoutError::Disconnected) => {
                    return Err(notify::Error::generic("the watcher stopped"));
                }
            };
            let is_read = matches!(event.kind, EventKind::Access(access) if access != AccessKind::Close(AccessMode::Write));
            if is_read
                || !(event.need_rescan() || event.paths.iter().any(|path| self.is_input(path)))
            {
                continue;
            }
            for folder in event
                .paths
                .iter()
                .filter(|path| self.folders.contains(path) && path.is_dir())
            {
                self.watcher.watch(folder, RecursiveMode::Recursive)?;
            }
            // Only Linux tells when a file is closed.
            let is_open = cfg!(target_os = "linux")
                && matches!(
                    event.kind,
                    EventKind::Modify(notify::event::ModifyKind::Data(_))
                );
            deadline = Some(Instant::now() + if is_open { PATIENCE } else { QUIET });
        }
    }

    fn is_input(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Swap and backup files, and the one with which Vim tests a folder.
        let is_editors = name.starts_with(['.', '#']) || name.ends_with('~') || name == "4913";
        self.files.iter().any(|file| file == path)
            || !is_editors && self.folders.iter().any(|folder| path.starts_with(folder))
    }
}
