//! Turns a published catalog into files, in parallel, and hands each to a [`Sink`]. It touches no disk itself.

mod issues;
mod links;
mod overviews;
mod theme;

pub use theme::Theme;

use crate::diagnostic::{Diagnostics, Place, lock};
use crate::diff::Snapshot;
use crate::publish::check_forbidden;
use crate::view::frame::{Frame, Meta};
use crate::view::{Site, paths};
use links::LinkCheck;
use serde::Serialize;
use std::cell::RefCell;
use std::sync::Mutex;

/// Takes the files of a site, from any thread.
pub trait Sink: Sync {
    fn put(&self, path: &str, bytes: &[u8]);
}

/// For `check`: everything is made, and nothing kept.
pub struct Discard;

impl Sink for Discard {
    fn put(&self, _path: &str, _bytes: &[u8]) {}
}

struct Renderer<'a> {
    site: &'a Site<'a>,
    theme: &'a Theme,
    sink: &'a dyn Sink,
    diagnostics: &'a Diagnostics,
    /// The frame of a page at the root, and of one in a folder.
    frames: [tera::Value; 2],
    links: LinkCheck,
    /// The pages that the sitemap lists.
    indexed: Mutex<Vec<String>>,
}

/// `page_done` is called with the number of issues after each one. The result is what `diff` compares.
pub fn site(
    site: &Site,
    theme: &Theme,
    sink: &dyn Sink,
    diagnostics: &Diagnostics,
    page_done: &(dyn Fn(usize) + Sync),
) -> Snapshot {
    let frames = ["", "../"].map(|root| tera::Value::from_serializable(&Frame::new(site, root)));
    let renderer =
        Renderer { site, theme, sink, diagnostics, frames, links: LinkCheck::default(), indexed: Mutex::default() };
    let ((), snapshot) = rayon::join(|| renderer.issues(page_done), || renderer.overviews());
    renderer.fixtures();
    renderer.links.report(site, diagnostics);
    snapshot
}

thread_local! {
    /// Reused from file to file, so that a thread's pages stay in its cache.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

impl Renderer<'_> {
    fn file(&self, path: &str, bytes: &[u8]) {
        let forbid = &self.site.config.privacy.forbid;
        // The catalog's own text was checked where it was written; this finds what templates and static files add.
        if !forbid.is_empty() && !self.diagnostics.has(crate::diagnostic::Severity::Error) {
            check_forbidden(
                forbid,
                &String::from_utf8_lossy(bytes),
                &|found| self.theme.locate(found, path),
                self.diagnostics,
            );
        }
        if self.links.add(path, bytes) {
            self.sink.put(path, bytes);
        } else {
            let source = self
                .site
                .published
                .catalog
                .pages
                .iter()
                .find(|page| paths::prose(&page.name).eq_ignore_ascii_case(path));
            let place = source.map_or_else(|| Place::file(path), |page| page.document.line(1));
            self.diagnostics
                .push(place.error(format!("two files of the site would be named {path}"), "rename this one"));
        }
    }

    fn buffered(&self, path: &str, write: impl FnOnce(&mut Vec<u8>) -> bool) {
        let mut buffer = BUFFER.take();
        buffer.clear();
        if write(&mut buffer) {
            self.file(path, &buffer);
        }
        BUFFER.set(buffer);
    }

    fn json(&self, path: &str, value: &impl Serialize) {
        self.wrapped_json(path, "", value, "\n");
    }

    /// Data as a script, which a page opened from `file://` can load.
    fn data_script(&self, path: &str, name: &str, value: &impl Serialize) {
        self.wrapped_json(path, &format!("window.{name} = "), value, ";\n");
    }

    fn wrapped_json(&self, path: &str, before: &str, value: &impl Serialize, after: &str) {
        self.buffered(path, |out| {
            out.extend(before.bytes());
            serde_json::to_writer(&mut *out, value).expect("views have only text and numbers as keys");
            out.extend(after.bytes());
            true
        });
    }

    fn template(&self, template: &str, path: &str, context: &tera::Context) {
        self.buffered(path, |out| self.diagnostics.ok(self.theme.render(template, context, out)).is_some());
    }

    /// The context of a page inside the site's frame.
    fn framed(&self, path: &str, meta: &Meta, page: &impl Serialize) -> tera::Context {
        let (root, mut context) = (paths::root_from(path), tera::Context::new());
        context.insert_value("site", self.frames[usize::from(!root.is_empty())].clone());
        context.insert("root", &root);
        context.insert("meta", meta);
        context.insert("page", page);
        context
    }

    fn meta(&self, path: &str, section: &'static str, title: &str, description: &str) -> Meta {
        Meta {
            title: title.to_owned(),
            description: crate::prose::clip(description, 300),
            section,
            canonical: self.site.url(path),
        }
    }

    /// A page that the sitemap lists. `about` is its title and its description.
    fn page(&self, template: &str, path: &str, section: &'static str, about: [&str; 2], page: &impl Serialize) {
        lock(&self.indexed).push(path.to_owned());
        self.template(template, path, &self.framed(path, &self.meta(path, section, about[0], about[1]), page));
    }

    /// An old address. `to` is relative to it.
    fn forward(&self, path: &str, to: &str) {
        let canonical = self.site.url(to);
        let to = paths::root_from(path) + &paths::href(to);
        self.template("forward.html", path, &tera::context! { to, canonical });
    }

    /// The files that need no catalog data but the list of pages.
    fn fixtures(&self) {
        self.theme.static_files().for_each(|(path, bytes)| self.file(path, bytes));
        self.file(paths::NO_JEKYLL, b"");
        self.forward(paths::OLD_INDEX, paths::INDEX);
        let sitemap = self.site.url(paths::SITEMAP);
        self.template("robots.txt", paths::ROBOTS, &tera::context! { sitemap });
        if sitemap.is_some() {
            let mut urls: Vec<String> = lock(&self.indexed).iter().filter_map(|path| self.site.url(path)).collect();
            urls.sort_unstable();
            self.template("sitemap.xml", paths::SITEMAP, &tera::context! { urls });
        }
        // It is served at any depth, so its links are absolute and its style is inside it.
        let root = self.site.config.site.base_url.as_deref().unwrap_or("/");
        let meta = Meta { canonical: None, ..self.meta("", "", "Page not found", "There is no page at this address.") };
        let (site, style) = (Frame::new(self.site, root), self.theme.stylesheet());
        self.template("404.html", paths::NOT_FOUND, &tera::context! { site, root, meta, style });
    }
}
