//! Waits for an edit to a catalog's input.
//!
//! The system tells of most edits at once. `rows/` is looked at twice a second instead: its files
//! may stand behind links, and other nodes of a cluster append to them, of which no event tells.

use crate::input::{self, Input, checkout};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};
use walkdir::WalkDir;

/// An editor's save is several events: a rename, a write, a change of mode. This much quiet ends
/// one.
const QUIET: Duration = Duration::from_millis(10);
/// A file that is still open for writing gets this long to be finished, and no longer: a campaign
/// may never stop appending.
const PATIENCE: Duration = Duration::from_millis(400);
const ROWS_INTERVAL: Duration = Duration::from_millis(500);

/// What has changed.
pub enum Edit {
    /// Something in `rows/`.
    Rows,
    /// Other files, relative to the catalog. A folder stands for anything in it.
    Files(BTreeSet<PathBuf>),
}

/// The size and the time of each file of `rows/`.
type RowFiles = BTreeMap<PathBuf, (u64, Option<SystemTime>)>;

/// Watches one catalog or checkout.
pub struct Watcher {
    root: PathBuf,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// The folders of the input, other than `rows/`. A missing one is watched once it is made.
    folders: Vec<PathBuf>,
    /// The files of the input that lie outside those folders, such as `catalog.toml`.
    files: Vec<PathBuf>,
    /// How `rows/` looked the last time.
    rows: RowFiles,
    next_look_at_rows: Instant,
}

impl Watcher {
    /// Starts to watch. An edit that comes before the first [`wait`](Self::wait) is not lost.
    pub fn new(input: &Input) -> notify::Result<Self> {
        let root = input.folder.canonicalize()?;
        let folders = folders_to_watch(&root);
        let mut files = vec![root.join(input::CONFIG), root.join(checkout::SETTINGS)];
        files.extend(input.settings.iter().flat_map(|file| file.canonicalize()));

        let (sender, events) = mpsc::channel();
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let mut watcher =
            RecommendedWatcher::new(sender, notify::Config::default().with_event_kinds(kinds))?;
        // An editor may save by replacing a file, so it is the file's folder that is watched.
        for folder in files.iter().filter_map(|file| file.parent()) {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
        for folder in folders.iter().filter(|folder| folder.is_dir()) {
            watcher.watch(folder, RecursiveMode::Recursive)?;
        }
        Ok(Self {
            rows: row_files(&root),
            next_look_at_rows: Instant::now() + ROWS_INTERVAL,
            root,
            watcher,
            events,
            folders,
            files,
        })
    }

    /// Waits until the rows have changed, or until a save of other files is complete.
    pub fn wait(&mut self) -> notify::Result<Edit> {
        loop {
            if let Some(event) = self.next_event(self.next_look_at_rows)? {
                return self.wait_for_end_of_save(event);
            }
            if self.rows_changed() {
                return Ok(Edit::Rows);
            }
        }
    }

    /// Gathers the files of one save, from its first event until no more events come.
    fn wait_for_end_of_save(&mut self, first_event: Event) -> notify::Result<Edit> {
        let mut edit = BTreeSet::new();
        self.record(&first_event, &mut edit)?;
        let mut complete_at = completion_after(&first_event);
        let latest = Instant::now() + PATIENCE;
        while let Some(event) = self.next_event(complete_at.min(latest))? {
            self.record(&event, &mut edit)?;
            complete_at = completion_after(&event);
        }
        Ok(Edit::Files(edit))
    }

    /// The next change to the input, if one comes before the deadline.
    fn next_event(&self, deadline: Instant) -> notify::Result<Option<Event>> {
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            match self.events.recv_timeout(time_left) {
                Ok(Ok(event)) if self.changes_input(&event) => return Ok(Some(event)),
                Ok(Ok(_other_event)) => {}
                // A folder vanished while it was being added. Its removal comes as an event too.
                Ok(Err(_)) => {}
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(notify::Error::generic("the watcher stopped"));
                }
            }
        }
        Ok(None)
    }

    /// Adds an event's files to the edit, and watches any input folder that it made.
    fn record(&mut self, event: &Event, edit: &mut BTreeSet<PathBuf>) -> notify::Result<()> {
        if event.need_rescan() {
            // Events were lost. The empty path stands for the whole catalog.
            edit.insert(PathBuf::new());
        }
        for path in &event.paths {
            if self.folders.contains(path) && path.is_dir() {
                self.watcher.watch(path, RecursiveMode::Recursive)?;
            }
            if self.is_input(path) {
                edit.insert(path.strip_prefix(&self.root).unwrap_or(path).to_owned());
            }
        }
        Ok(())
    }

    fn rows_changed(&mut self) -> bool {
        self.next_look_at_rows = Instant::now() + ROWS_INTERVAL;
        let before = std::mem::replace(&mut self.rows, row_files(&self.root));
        before != self.rows
    }

    fn changes_input(&self, event: &Event) -> bool {
        let only_reads = match event.kind {
            EventKind::Access(access) => access != AccessKind::Close(AccessMode::Write),
            _ => false,
        };
        !only_reads && (event.need_rescan() || event.paths.iter().any(|path| self.is_input(path)))
    }

    fn is_input(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // Swap and backup files, and the one with which Vim tests a folder.
        let is_editors = name.starts_with(['.', '#']) || name.ends_with('~') || name == "4913";
        let is_in_folder = self.folders.iter().any(|folder| path.starts_with(folder));
        self.files.iter().any(|file| file == path) || (is_in_folder && !is_editors)
    }
}

fn folders_to_watch(root: &Path) -> Vec<PathBuf> {
    let names: &[&str] = if checkout::is_checkout(root) {
        &checkout::FOLDERS
    } else {
        &input::FOLDERS
    };
    names
        .iter()
        .filter(|name| **name != "rows")
        .map(|name| root.join(name))
        .collect()
}

/// When a save counts as complete, if no further event follows this one.
fn completion_after(event: &Event) -> Instant {
    // Only Linux tells when a file is closed.
    let is_still_open =
        cfg!(target_os = "linux") && matches!(event.kind, EventKind::Modify(ModifyKind::Data(_)));
    Instant::now() + if is_still_open { PATIENCE } else { QUIET }
}

fn row_files(root: &Path) -> RowFiles {
    let mut files = RowFiles::new();
    let walk = WalkDir::new(root.join("rows")).follow_links(true);
    for entry in walk.into_iter().flatten() {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if let Ok(found) = entry.metadata()
            && found.is_file()
            && !is_hidden
        {
            files.insert(entry.into_path(), (found.len(), found.modified().ok()));
        }
    }
    files
}
