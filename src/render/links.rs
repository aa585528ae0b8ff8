//! Checks that every link inside the site leads to a file, and to an anchor in it.

use crate::diagnostic::{Diagnostics, Place, lock};
use crate::relative;
use crate::view::{Site, paths};
use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64;

/// A dead link in a template is on every page; past this many, the rest go unsaid.
const MOST_REPORTED: usize = 50;

#[derive(Default)]
pub struct LinkCheck(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// Each file, with the sorted hashes of its anchors.
    files: FxHashMap<String, Vec<u64>>,
    /// The same names in lower case: some file systems see no difference.
    folded: FxHashSet<u64>,
    /// By the folder that they stand in: each link as written, and the first page that has it.
    links: FxHashMap<String, FxHashMap<Box<[u8]>, String>>,
}

impl LinkCheck {
    /// Notes a file. `false` when its name is taken.
    pub fn add(&self, path: &str, bytes: &[u8]) -> bool {
        let (mut anchors, mut links) = (Vec::new(), Vec::new());
        if path.ends_with(".html") {
            scan(bytes, &mut anchors, &mut links);
            anchors.sort_unstable();
        }
        let own_name = path.rsplit('/').next().unwrap_or(path).as_bytes();
        let is_settled =
            |link: &[u8]| link.strip_prefix(b"#").is_some_and(|id| anchors.binary_search(&xxh3_64(id)).is_ok());
        let in_full = |link| {
            if <[u8]>::starts_with(link, b"#") { Cow::Owned([own_name, link].concat()) } else { Cow::Borrowed(link) }
        };
        let open: Vec<Cow<[u8]>> = links.into_iter().filter(|link| !is_settled(link)).map(in_full).collect();

        let mut seen = lock(&self.0);
        if !open.is_empty() {
            let known = seen.links.entry(path[..path.len() - own_name.len()].to_owned()).or_default();
            for link in open {
                match known.get_mut(&*link) {
                    Some(page) if page.as_str() > path => path.clone_into(page),
                    Some(_) => {}
                    None => drop(known.insert(link.into(), path.to_owned())),
                }
            }
        }
        seen.files.insert(path.to_owned(), anchors);
        seen.folded.insert(xxh3_64(path.to_lowercase().as_bytes()))
    }

    pub fn report(&self, site: &Site, diagnostics: &Diagnostics) {
        let seen = &*lock(&self.0);
        let mut dead = BTreeMap::new();
        for (folder, links) in &seen.links {
            let links = links.par_iter().map(|(link, page)| (String::from_utf8_lossy(link), page));
            dead.par_extend(
                links.filter_map(|(link, page)| Some(((page, link.to_string()), seen.fault(folder, &link)?))),
            );
        }
        for ((page, link), fault) in dead.into_iter().take(MOST_REPORTED) {
            let own_name = page.rsplit('/').next().unwrap_or(page);
            let written = link.strip_prefix(own_name).filter(|rest| rest.starts_with('#')).unwrap_or(&link);
            let cause = format!("the link `{written}` on {page} is dead: {fault}");
            diagnostics
                .push(source_of(site, page, written).warning(cause, "mend the link; it is relative to that page"));
        }
    }
}

impl Seen {
    fn fault(&self, folder: &str, link: &str) -> Option<&'static str> {
        let decoded = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy();
        let link = link.replace("&amp;", "&").replace("&#x27;", "'").replace("&#39;", "'");
        let (address, anchor) = link.split_once('#').unwrap_or((&link, ""));
        let address = decoded(address.split('?').next().unwrap_or_default());
        let target = relative::join(folder, &address).unwrap_or_else(|| "..".to_owned());
        let index = [target.as_str(), if target.is_empty() { "" } else { "/" }, "index.html"].concat();
        let Some(anchors) = self.files.get(&target).or_else(|| self.files.get(&index)) else {
            return Some("there is no such file");
        };
        let found =
            anchor.is_empty() || anchor == "top" || anchors.binary_search(&xxh3_64(decoded(anchor).as_bytes())).is_ok();
        (!found).then_some("there is no such anchor")
    }
}

/// Collects the values of `id`, and those of `href` and `src` that stay inside the site.
fn scan<'a>(html: &'a [u8], anchors: &mut Vec<u64>, links: &mut Vec<&'a [u8]>) {
    for at in memmem::find_iter(html, b"=\"") {
        let (before, rest) = (&html[..at], &html[at + 2..]);
        let is_anchor = before.ends_with(b" id");
        if !(is_anchor || before.ends_with(b" href") || before.ends_with(b" src")) {
            continue;
        }
        // Text may look like an attribute, but its angle brackets are escaped.
        if memchr::memrchr2(b'<', b'>', before).is_none_or(|bracket| html[bracket] == b'>') {
            continue;
        }
        let value = &rest[..memchr::memchr(b'"', rest).unwrap_or(0)];
        let has_scheme = || value.iter().find(|byte| b":/?#".contains(byte)) == Some(&b':');
        if is_anchor {
            anchors.push(xxh3_64(value));
        } else if !(value.is_empty() || value.starts_with(b"/") || value.starts_with(b"?") || has_scheme()) {
            links.push(value);
        }
    }
}

/// The catalog file in which a page's link was written; else the page.
fn source_of(site: &Site, page: &str, link: &str) -> Place {
    let catalog = &site.published.catalog;
    let issues = catalog.issues.iter().filter(|issue| paths::issue(&issue.page) == page).map(|issue| &issue.document);
    let pages = catalog.pages.iter().filter(|prose| paths::prose(&prose.name) == page).map(|prose| &prose.document);
    let written = link.trim_start_matches("../");
    let source = issues.chain(pages).chain([&catalog.config.document]).find(|document| document.text.contains(written));
    source.map_or_else(|| Place::file(page), |document| document.locate(written))
}
