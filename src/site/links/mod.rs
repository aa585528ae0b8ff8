//! Checks that each link that a catalog can get wrong leads to a file, and to an anchor in it.
//!
//! Those are the links in its Markdown, and with templates of its own, every link of every page.
//! Reading all pages adds about half to the time of a build, so without such templates only the
//! pages that a link points into are read.

mod page;
mod written;

use super::Theme;
use crate::catalog::Catalog;
use crate::diagnostic::{Diagnostics, Place, lock};
use crate::paths;
use page::Page;
use relative_path::RelativePath;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Mutex;
use written::WrittenLink;

/// A dead link in a template is on every page; past this many, the rest go unsaid.
const MOST_REPORTED: usize = 50;

/// Is shown every file of a site, from any thread, and then reports the dead links.
pub struct LinkCheck {
    /// The links in the catalog's Markdown.
    written: Vec<WrittenLink>,
    /// The pages whose anchors the written links name.
    pointed_into: FxHashSet<String>,
    reads_every_page: bool,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// Each file of the site, by its path. One that was not read has no anchors here.
    files: FxHashMap<String, Page>,
    /// The same names in lower case: some file systems see no difference.
    folded: FxHashSet<String>,
    /// Where the links of the pages that were read lead, each with one link that leads there.
    found: BTreeMap<Destination, FoundLink>,
}

/// A link as it stands on a page.
struct FoundLink {
    page: String,
    link: String,
}

/// Where a link leads.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Destination {
    /// A file or a folder, from the root of the site.
    path: String,
    /// Empty for the top of the page.
    anchor: String,
}

impl LinkCheck {
    pub fn new(catalog: &Catalog, theme: &Theme) -> Self {
        let written = written::all(catalog);
        let mut pointed_into = FxHashSet::default();
        for WrittenLink { page, link, .. } in &written {
            let to = Destination::of(link, page);
            if !to.anchor.is_empty() {
                pointed_into.extend([to.index_page(), to.path]);
            }
        }
        Self {
            pointed_into,
            written,
            reads_every_page: theme.has_own_templates(),
            seen: Mutex::default(),
        }
    }

    /// Notes a file of the site, and reads its anchors and links if they are needed. The result is
    /// `false` if another file has that name already, in any letter case.
    pub fn add(&self, path: &str, bytes: &[u8]) -> bool {
        let mut page = Page::default();
        if path.ends_with(".html") && (self.reads_every_page || self.pointed_into.contains(path)) {
            page = Page::read(str::from_utf8(bytes).unwrap_or_default());
        }
        let mut links = Vec::new();
        for link in std::mem::take(&mut page.links) {
            // A link to an anchor of the same page can be settled now, and need not be kept.
            let anchor = link.strip_prefix('#');
            if !anchor.is_some_and(|anchor| page.has_anchor(anchor)) {
                links.push((Destination::of(&link, path), link));
            }
        }

        let mut seen = lock(&self.seen);
        for (destination, link) in links {
            // The page with the least path is kept, so that a warning does not depend on which
            // thread came first.
            let known = seen.found.get(&destination);
            if known.is_none_or(|first| path < first.page.as_str()) {
                let page = path.to_owned();
                seen.found.insert(destination, FoundLink { page, link });
            }
        }
        seen.files.insert(path.to_owned(), page);
        seen.folded.insert(path.to_lowercase())
    }

    /// Warns of each dead link, at the line of the catalog that has it.
    pub fn report(&self, theme: &Theme, diagnostics: &Diagnostics) {
        let mut seen = lock(&self.seen);
        let warn = |place: &Place, page: &str, link: &str, fault: &str| {
            let cause = format!("the link `{link}` on {page} is dead: {fault}");
            diagnostics.push(place.warning(cause, "mend the link; it is relative to that page"));
        };
        for WrittenLink { page, link, place } in &self.written {
            let destination = Destination::of(link, page);
            if let Some(fault) = seen.fault(&destination) {
                warn(place, page, link, fault);
            }
            // It is on its page too, and must not be reported twice.
            seen.found.remove(&destination);
        }
        if self.reads_every_page {
            let dead = seen
                .found
                .iter()
                .filter_map(|(to, from)| Some((seen.fault(to)?, from)));
            for (fault, FoundLink { page, link }) in dead.take(MOST_REPORTED) {
                // A template writes the `../` as `{{ root }}`.
                let place = theme.locate(link.trim_start_matches("../"), page);
                warn(&place, page, link, fault);
            }
        }
    }
}

impl Destination {
    /// Where a relative link leads from `page`. From `issues/a.html`, the link `../b.html?c#d`
    /// leads to the anchor `d` of `b.html`.
    fn of(link: &str, page: &str) -> Self {
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let (address, anchor) = link.split_once('#').unwrap_or((link, ""));
        let (file, _query) = address.split_once('?').unwrap_or((address, ""));
        let path = if file.is_empty() {
            page.to_owned()
        } else {
            let folder = RelativePath::new(page).join("..");
            folder.join_normalized(&*decoded(file)).into_string()
        };
        Self {
            path,
            anchor: decoded(anchor).into_owned(),
        }
    }

    /// The page that a host serves if the path is a folder.
    fn index_page(&self) -> String {
        RelativePath::new(&self.path)
            .join(paths::INDEX)
            .into_string()
    }
}

impl Seen {
    /// Why a link to this destination is dead; `None` if it is not.
    fn fault(&self, to: &Destination) -> Option<&'static str> {
        let file = self.files.get(&to.path);
        let Some(page) = file.or_else(|| self.files.get(&to.index_page())) else {
            return Some("there is no such file");
        };
        // A browser takes `#top` to the top of any page.
        let is_there = ["", "top"].contains(&to.anchor.as_str()) || page.has_anchor(&to.anchor);
        (!is_there).then_some("there is no such anchor")
    }
}
