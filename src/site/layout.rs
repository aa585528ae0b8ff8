//! What surrounds every page, and the catalog's own prose pages.

use super::SiteWriter;
use crate::catalog::ProsePage;
use crate::markup::{self, Html, Markdown};
use crate::paths;
use crate::view::{Link, SiteView};
use crate::wording::titles::{self, About};
use serde::Serialize;

/// The header and the footer, for pages at one distance from the root.
#[derive(Serialize)]
pub struct Layout<'a> {
    title: &'a str,
    notice: Option<Html>,
    credit: Option<Html>,
    nav: Vec<Link>,
    pages: Vec<Link>,
    repo_url: Option<&'a str>,
    has_feeds: bool,
    /// The columns of every matrix: GPU, architecture and memory mode.
    targets: Vec<[&'a str; 3]>,
}

/// What the `<head>` says of one page.
#[derive(Serialize)]
pub struct Meta {
    pub title: String,
    pub description: String,
    /// The entry of the navigation that it belongs under.
    pub section: &'static str,
    pub canonical: Option<String>,
}

impl Meta {
    pub fn new(about: About, section: &'static str, canonical: Option<String>) -> Self {
        Self {
            title: about.title,
            description: crate::prose::clip(&about.description, 300),
            section,
            canonical,
        }
    }
}

/// Writes the catalog's own pages.
pub(super) fn write_prose_pages(out: &SiteWriter) {
    for source in prose_pages(out.site) {
        let page = Prose::new(source);
        out.page(
            "prose.html",
            &paths::prose(&source.name),
            "",
            titles::prose(&page.title),
            &page,
        );
    }
}

impl<'a> Layout<'a> {
    pub fn new(site: &'a SiteView, root: &str) -> Self {
        let settings = &site.config.site;
        let line = |text: &String| {
            markup::markdown(
                text,
                Markdown {
                    under_heading: 1,
                    link_base: root,
                    taken_ids: &[],
                },
            )
        };
        let nav = [
            ("Issues", paths::INDEX),
            ("Compilers", paths::COMPILERS),
            ("Compare", paths::COMPARE),
            ("Can I use", paths::CAN_USE),
            ("Changes", paths::CHANGES),
            ("Method", paths::METHOD),
        ];
        Self {
            title: &settings.title,
            notice: settings.notice.as_ref().map(line),
            credit: settings.credit.as_ref().map(line),
            nav: nav
                .map(|(text, href)| Link {
                    text: text.to_owned(),
                    href: href.to_owned(),
                })
                .into(),
            pages: prose_pages(site)
                .map(|page| Link {
                    text: split_title(page).0,
                    href: paths::href(&paths::prose(&page.name)),
                })
                .collect(),
            repo_url: settings.repo_url.as_deref(),
            has_feeds: settings.base_url.is_some(),
            targets: site
                .config
                .targets
                .iter()
                .map(|target| [target.gpu.as_str(), &target.isa, &target.memory])
                .collect(),
        }
    }
}

/// Those with an address of their own: `method.md` is part of the method page.
pub fn prose_pages<'a>(site: &'a SiteView) -> impl Iterator<Item = &'a ProsePage> {
    site.published
        .catalog
        .pages
        .iter()
        .filter(|page| page.name != "method")
}

/// The first line when it is a `# heading`, else the file's name; and the rest.
fn split_title(page: &ProsePage) -> (String, &str) {
    let text = page.markdown.trim_start();
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    match first.strip_prefix("# ") {
        Some(title) => (title.trim().to_owned(), rest),
        None => (
            crate::prose::capitalise(&page.name.replace(['-', '_'], " ")),
            text,
        ),
    }
}

#[derive(Serialize)]
pub struct Prose {
    pub title: String,
    body: Html,
}

impl Prose {
    pub fn new(page: &ProsePage) -> Self {
        let (title, body) = split_title(page);
        Self {
            title,
            body: markup::markdown(
                body,
                Markdown {
                    under_heading: 1,
                    taken_ids: &["main"],
                    ..Markdown::default()
                },
            ),
        }
    }
}
