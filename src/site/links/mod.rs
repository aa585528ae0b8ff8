//! Checks that every link inside the site leads to a file, and to an anchor in it.

mod page;

use crate::diagnostic::{Diagnostics, Place, lock};
use crate::paths;
use crate::view::SiteView;
use page::Page;
use relative_path::RelativePath;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64;

/// A dead link in a template is on every page; past this many, the rest go unsaid.
const MOST_REPORTED: usize = 50;

/// Is shown every file of a site, from any thread, and then reports the dead links.
#[derive(Default)]
pub struct LinkCheck(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// Each file, with the sorted hashes of its anchors.
    files: FxHashMap<String, Vec<u64>>,
    /// The same names in lower case: some file systems see no difference.
    folded: FxHashSet<u64>,
    /// By the folder that they stand in: each link as written, and the first page that has it.
    links: FxHashMap<String, FxHashMap<String, String>>,
}

impl LinkCheck {
    /// Notes a file. `false` when its name is taken.
    pub fn add(&self, path: &str, bytes: &[u8]) -> bool {
        let Page { anchors, mut links } = if path.ends_with(".html") {
            Page::read(str::from_utf8(bytes).unwrap_or_default())
        } else {
            Page::default()
        };
        let own_name = path.rsplit('/').next().unwrap_or(path);
        // A link to an anchor of the same page can be settled now, and need not be kept.
        let is_here = |id: &str| anchors.binary_search(&xxh3_64(id.as_bytes())).is_ok();
        links.retain(|link| !link.strip_prefix('#').is_some_and(is_here));
        for link in links.iter_mut().filter(|link| link.starts_with('#')) {
            link.insert_str(0, own_name);
        }

        let mut seen = lock(&self.0);
        let folder = &path[..path.len() - own_name.len()];
        let known = seen.links.entry(folder.to_owned()).or_default();
        for link in links {
            let first_page = known.entry(link).or_insert_with(|| path.to_owned());
            if first_page.as_str() > path {
                path.clone_into(first_page);
            }
        }
        seen.files.insert(path.to_owned(), anchors);
        seen.folded.insert(xxh3_64(path.to_lowercase().as_bytes()))
    }

    /// Warns of each dead link, at the line of the catalog that has it.
    pub fn report(&self, site: &SiteView, diagnostics: &Diagnostics) {
        let seen = &*lock(&self.0);
        let mut dead = BTreeMap::new();
        for (folder, links) in &seen.links {
            for (link, page) in links {
                if let Some(fault) = seen.fault(folder, link) {
                    dead.insert((page, link), fault);
                }
            }
        }
        for ((page, link), fault) in dead.into_iter().take(MOST_REPORTED) {
            let own_name = page.rsplit('/').next().unwrap_or(page);
            let written = link
                .strip_prefix(own_name)
                .filter(|rest| rest.starts_with('#'))
                .unwrap_or(link);
            let cause = format!("the link `{written}` on {page} is dead: {fault}");
            diagnostics.push(
                source_of(site, page, written)
                    .warning(cause, "mend the link; it is relative to that page"),
            );
        }
    }
}

impl Seen {
    fn fault(&self, folder: &str, link: &str) -> Option<&'static str> {
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let (address, anchor) = link.split_once('#').unwrap_or((link, ""));
        let address = decoded(address.split('?').next().unwrap_or_default());
        let target = RelativePath::new(folder)
            .join_normalized(&*address)
            .into_string();
        let index = [
            target.as_str(),
            if target.is_empty() { "" } else { "/" },
            "index.html",
        ]
        .concat();
        let Some(anchors) = self.files.get(&target).or_else(|| self.files.get(&index)) else {
            return Some("there is no such file");
        };
        let found = anchor.is_empty()
            || anchor == "top"
            || anchors
                .binary_search(&xxh3_64(decoded(anchor).as_bytes()))
                .is_ok();
        (!found).then_some("there is no such anchor")
    }
}

/// The catalog file in which a page's link was written; else the page.
fn source_of(site: &SiteView, page: &str, link: &str) -> Place {
    let catalog = &site.published.catalog;
    let written = link.trim_start_matches("../");
    let line_in = |text: &str, first: &Place| {
        let lines_before = text[..text.find(written)?].matches('\n').count();
        Some(first.at_line(first.line.unwrap_or(1) + lines_before))
    };
    let issue = catalog
        .issues
        .iter()
        .find(|issue| paths::issue(&issue.page) == page);
    let prose = catalog
        .pages
        .iter()
        .find(|prose| paths::prose(&prose.name) == page);
    let settings = &catalog.config.site;
    let in_settings = [("notice", &settings.notice), ("credit", &settings.credit)]
        .into_iter()
        .find_map(|(key, text)| line_in(text.as_ref()?, settings.keys.of(key)));
    issue
        .and_then(|issue| line_in(&issue.notes.body, &issue.notes.body_place))
        .or_else(|| prose.and_then(|prose| line_in(&prose.markdown, &prose.file)))
        .or(in_settings)
        .unwrap_or_else(|| Place::file(page))
}
