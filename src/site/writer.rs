//! Renders templates and JSON, and hands each file to the sink past the checks that all must pass.

use super::Theme;
use super::layout::{Layout, Meta};
use super::links::LinkCheck;
use crate::diagnostic::{Diagnostics, Place, Severity, lock};
use crate::paths;
use crate::runner::Scripts;
use crate::view::SiteView;
use crate::wording::titles::{self, About};
use serde::Serialize;
use std::cell::RefCell;
use std::sync::{Mutex, OnceLock};

/// Takes the files of a site, from any thread.
pub trait Sink: Sync {
    /// `path` is relative to the site's root.
    fn put(&self, path: &str, bytes: &[u8]);
}

/// For `check`: everything is made, and nothing kept.
pub struct Discard;

impl Sink for Discard {
    fn put(&self, _path: &str, _bytes: &[u8]) {}
}

/// What the module of each page writes through. It may be used from any thread.
pub(super) struct SiteWriter<'a> {
    pub site: &'a SiteView<'a>,
    theme: &'a Theme,
    sink: &'a dyn Sink,
    diagnostics: &'a Diagnostics,
    /// The header and the footer of a page at the root.
    layout_at_root: tera::Value,
    /// The header and the footer of a page in a folder, whose links start with `../`.
    layout_in_folder: tera::Value,
    scripts: OnceLock<Scripts<'a>>,
    links: LinkCheck,
    /// The pages that the sitemap lists.
    indexed: Mutex<Vec<String>>,
}

thread_local! {
    /// Reused from file to file, so that a thread's pages stay in its cache.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

impl<'a> SiteWriter<'a> {
    pub fn new(
        site: &'a SiteView<'a>,
        theme: &'a Theme,
        sink: &'a dyn Sink,
        diagnostics: &'a Diagnostics,
    ) -> Self {
        let layout = |root| tera::Value::from_serializable(&Layout::new(site, root));
        Self {
            site,
            theme,
            sink,
            diagnostics,
            layout_at_root: layout(""),
            layout_in_folder: layout("../"),
            scripts: OnceLock::new(),
            links: LinkCheck::new(&site.published.catalog, theme),
            indexed: Mutex::default(),
        }
    }

    /// The maker of each `run.sh` and of the suites, which have most of their text in common.
    pub fn scripts(&self) -> &Scripts<'a> {
        self.scripts.get_or_init(|| Scripts::new(self.site))
    }

    /// Writes a file as it is. Every file of the site passes through here.
    pub fn file(&self, path: &str, bytes: &[u8]) {
        self.check_for_forbidden_text(path, bytes);
        let is_name_free = self.links.add(path, bytes);
        if is_name_free {
            self.sink.put(path, bytes);
        } else {
            self.report_taken_name(path);
        }
    }

    /// The catalog's own text was checked where it was written. This finds what templates and
    /// static files add.
    fn check_for_forbidden_text(&self, path: &str, bytes: &[u8]) {
        let forbidden = &self.site.published.forbidden;
        if !forbidden.is_empty() && !self.diagnostics.has(Severity::Error) {
            let place = |found: &str| self.theme.locate(found, path);
            forbidden.check(&String::from_utf8_lossy(bytes), &place, self.diagnostics);
        }
    }

    /// Reports that two files have one name. If one is a prose page, the error is at its source.
    fn report_taken_name(&self, path: &str) {
        let mut pages = self.site.published.catalog.pages.iter();
        let source = pages.find(|page| paths::prose(&page.name).eq_ignore_ascii_case(path));
        let place = source.map_or_else(|| Place::file(path), |page| page.file.at_line(1));
        let cause = format!("two files of the site would be named {path}");
        self.diagnostics.push(place.error(cause, "rename this one"));
    }

    /// Writes a file whose bytes `write` puts into this thread's buffer. If that returns `false`,
    /// it has failed, and nothing is written.
    fn buffered(&self, path: &str, write: impl FnOnce(&mut Vec<u8>) -> bool) {
        let mut buffer = BUFFER.take();
        buffer.clear();
        if write(&mut buffer) {
            self.file(path, &buffer);
        }
        BUFFER.set(buffer);
    }

    /// A value as a line of JSON.
    pub fn json(&self, path: &str, value: &impl Serialize) {
        self.wrapped_json(path, "", value, "\n");
    }

    /// Data as a script, which a page opened from `file://` can load.
    pub fn data_script(&self, path: &str, name: &str, value: &impl Serialize) {
        self.wrapped_json(path, &format!("window.{name} = "), value, ";\n");
    }

    fn wrapped_json(&self, path: &str, before: &str, value: &impl Serialize, after: &str) {
        self.buffered(path, |out| {
            out.extend(before.bytes());
            serde_json::to_writer(&mut *out, value)
                .expect("views have only text and numbers as keys");
            out.extend(after.bytes());
            true
        });
    }

    /// A template with any context. Its errors are reported.
    pub fn template(&self, template: &str, path: &str, context: &tera::Context) {
        self.buffered(path, |out| {
            self.diagnostics
                .ok(self.theme.render(template, context, out))
                .is_some()
        });
    }

    /// What the template of a page inside the site's layout gets. `section` is the entry of the
    /// navigation that it belongs under.
    pub fn context(
        &self,
        path: &str,
        section: &'static str,
        about: About,
        page: &impl Serialize,
    ) -> tera::Context {
        let root = paths::root_from(path);
        let layout = if root.is_empty() {
            &self.layout_at_root
        } else {
            &self.layout_in_folder
        };
        let mut context = tera::Context::new();
        context.insert_value("site", layout.clone());
        context.insert("root", &root);
        context.insert("meta", &Meta::new(about, section, self.site.url(path)));
        context.insert("page", page);
        context
    }

    /// Renders `template` to `path` inside the site's layout, and lists it in the sitemap. The
    /// template gets `page` under that name; see [`Self::context`] for the rest.
    pub fn page(
        &self,
        template: &str,
        path: &str,
        section: &'static str,
        about: About,
        page: &impl Serialize,
    ) {
        self.add_to_sitemap(path);
        self.template(template, path, &self.context(path, section, about, page));
    }

    /// Lists a page in the sitemap. [`Self::page`] does so itself.
    pub fn add_to_sitemap(&self, path: &str) {
        lock(&self.indexed).push(path.to_owned());
    }

    /// An old address, which leads to the page at `to`.
    pub fn forward(&self, path: &str, to: &str) {
        let canonical = self.site.url(to);
        let to = paths::root_from(path) + &paths::href(to);
        self.template("forward.html", path, &tera::context! { to, canonical });
    }

    /// The stylesheet, the scripts, and the catalog's own static files.
    pub fn static_files(&self) {
        for (path, bytes) in self.theme.static_files() {
            self.file(path, bytes);
        }
    }

    /// Writes the files that need only the list of pages, and checks the links.
    pub fn finish(self) {
        self.file(paths::NO_JEKYLL, b"");
        self.forward(paths::OLD_INDEX, paths::INDEX);
        self.write_robots_and_sitemap();
        self.write_not_found();
        // After an error some pages are missing, and the links to them are not at fault.
        if !self.diagnostics.has(Severity::Error) {
            self.links.report(self.theme, self.diagnostics);
        }
    }

    /// A sitemap needs full addresses, so a site without a `base_url` has none.
    fn write_robots_and_sitemap(&self) {
        let sitemap = self.site.url(paths::SITEMAP);
        self.template("robots.txt", paths::ROBOTS, &tera::context! { sitemap });
        if sitemap.is_some() {
            let mut urls: Vec<String> = lock(&self.indexed)
                .iter()
                .filter_map(|path| self.site.url(path))
                .collect();
            urls.sort_unstable();
            self.template("sitemap.xml", paths::SITEMAP, &tera::context! { urls });
        }
    }

    /// The 404 page is served at any depth, so its links are absolute and its style is inside it.
    fn write_not_found(&self) {
        let root = self.site.config.site.base_url.as_deref().unwrap_or("/");
        let site = Layout::new(self.site, root);
        let meta = Meta::new(titles::not_found(), "", None);
        let style = self.theme.stylesheet();
        let context = tera::context! { site, root, meta, style };
        self.template("404.html", paths::NOT_FOUND, &context);
    }
}
