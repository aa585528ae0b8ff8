//! What surrounds every page, and the catalog's own prose pages.

use super::SiteWriter;
use crate::catalog::{Date, ProsePage};
use crate::markup::{self, Html, Markdown};
use crate::view::{Link, SiteView};
use crate::wording::titles::{self, About};
use crate::{paths, prose};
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
    /// The day of the newest row, for those who cite a page.
    newest_row: Option<String>,
    /// The generator's version.
    version: &'static str,
    /// Some column's heading has the word "XNACK", so pages with a matrix explain it.
    names_xnack: bool,
    /// The columns of every matrix.
    targets: Vec<Column<'a>>,
}

/// The heading of a target's column.
#[derive(Serialize)]
struct Column<'a> {
    gpu: &'a str,
    isa: &'a str,
    memory: &'a str,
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
    /// `canonical` is the page's full address, when the site has one.
    pub fn new(about: About, section: &'static str, canonical: Option<String>) -> Self {
        Self {
            title: about.title,
            description: prose::clip(&about.description, 300),
            section,
            canonical,
        }
    }
}

impl<'a> Layout<'a> {
    /// `root` leads from the page to the root of the site.
    pub fn new(site: &'a SiteView, root: &str) -> Self {
        let settings = &site.config.site;
        let place = Markdown {
            under_heading: 1,
            link_base: root,
            taken_ids: &[],
        };
        let html = |text: &String| markup::markdown(text, place);
        let link = |text: &str, path: &str| Link {
            text: text.to_owned(),
            href: paths::href(path),
        };
        let pages =
            prose_pages(site).map(|page| link(&Titled::new(page).title, &paths::prose(&page.name)));
        let columns = site.config.targets.iter().map(|target| Column {
            gpu: &target.gpu,
            isa: &target.isa,
            memory: &target.memory,
        });
        Self {
            title: &settings.title,
            notice: settings.notice.as_ref().map(html),
            credit: settings.credit.as_ref().map(html),
            nav: vec![
                link("Issues", paths::INDEX),
                link("Compilers", paths::COMPILERS),
                link("Compare", paths::COMPARE),
                link("Can I use", paths::CAN_USE),
                link("Changes", paths::CHANGES),
                link("Method", paths::METHOD),
            ],
            pages: pages.collect(),
            repo_url: settings.repo_url.as_deref(),
            has_feeds: settings.base_url.is_some(),
            newest_row: newest_row(site).map(Date::day),
            version: env!("CARGO_PKG_VERSION"),
            names_xnack: site
                .config
                .targets
                .iter()
                .any(|target| target.memory.contains("XNACK")),
            targets: columns.collect(),
        }
    }
}

/// The date of the catalog's newest row. Rows dated so far past all others that they are taken for
/// a mistake do not count: then it is the last date that can be believed.
fn newest_row(site: &SiteView) -> Option<Date> {
    let published = site.published;
    if let Some(date) = published.last_credible_date {
        return Some(date);
    }
    let verdicts = published.verdicts.iter();
    let cells = verdicts.flat_map(|verdict| verdict.all_cells());
    cells.filter_map(|cell| cell.recorded().newest_result).max()
}

/// What `prose.html` gets.
#[derive(Serialize)]
struct Prose {
    title: String,
    body: Html,
}

/// Writes the catalog's own pages.
pub(super) fn write_prose_pages(out: &SiteWriter) {
    let place = Markdown {
        under_heading: 1,
        link_base: "",
        taken_ids: &["main"],
    };
    for source in prose_pages(out.site) {
        let Titled { title, markdown } = Titled::new(source);
        let about = titles::prose(&title);
        let body = markup::markdown(markdown, place);
        let path = paths::prose(&source.name);
        out.page("prose.html", &path, "", about, &Prose { title, body });
    }
}

/// The pages with an address of their own: `method.md` is part of the method page.
fn prose_pages<'a>(site: &'a SiteView) -> impl Iterator<Item = &'a ProsePage> {
    let pages = site.published.catalog.pages.iter();
    pages.filter(|page| page.name != "method")
}

/// A prose page, split into its title and the rest.
struct Titled<'a> {
    title: String,
    markdown: &'a str,
}

impl<'a> Titled<'a> {
    /// The title is the first line when that is a `# heading`, and else the file's name.
    fn new(page: &'a ProsePage) -> Self {
        let text = page.markdown.trim_start();
        let (first_line, rest) = text.split_once('\n').unwrap_or((text, ""));
        match first_line.strip_prefix("# ") {
            Some(heading) => Self {
                title: heading.trim().to_owned(),
                markdown: rest,
            },
            None => Self {
                title: prose::capitalise(&page.name.replace(['-', '_'], " ")),
                markdown: text,
            },
        }
    }
}
