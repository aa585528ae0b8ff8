//! Finds the links that a catalog writes itself, in its Markdown.

use super::page::is_relative;
use crate::catalog::Catalog;
use crate::diagnostic::Place;
use crate::paths;
use pulldown_cmark::{Event, LinkType, Parser, Tag};

/// A link inside the site, as a maintainer wrote it.
pub struct WrittenLink {
    /// The page that it stands on, and is relative to.
    pub page: String,
    pub link: String,
    pub place: Place,
}

/// The links in the issues' notes, the prose pages, the notice and the credit.
pub fn all(catalog: &Catalog) -> Vec<WrittenLink> {
    let mut links = Vec::new();
    for issue in &catalog.issues {
        let notes = &issue.notes;
        add(
            &mut links,
            &paths::issue(&issue.page),
            &notes.body,
            &notes.body_place,
        );
    }
    for page in &catalog.pages {
        add(
            &mut links,
            &paths::prose(&page.name),
            &page.markdown,
            &page.file,
        );
    }
    let site = &catalog.config.site;
    for (key, markdown) in [("notice", &site.notice), ("credit", &site.credit)] {
        add(
            &mut links,
            paths::INDEX,
            markdown.as_deref().unwrap_or_default(),
            site.keys.of(key),
        );
    }
    links
}

/// Adds the relative links in some Markdown that is shown on `page`. `start` is where the Markdown
/// starts in its file.
fn add(links: &mut Vec<WrittenLink>, page: &str, markdown: &str, start: &Place) {
    // Every relative link has its text in brackets.
    if !markdown.contains('[') {
        return;
    }
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if let Some(link) = destination(event)
            && is_relative(&link)
        {
            let lines_before = markdown[..range.start].matches('\n').count();
            let place = start.at_line(start.line.unwrap_or(1) + lines_before);
            links.push(WrittenLink {
                page: page.to_owned(),
                link,
                place,
            });
        }
    }
}

/// The address of the link or the image that an event starts, unless it is an e-mail address.
fn destination(event: Event) -> Option<String> {
    let Event::Start(tag) = event else {
        return None;
    };
    match tag {
        Tag::Link {
            link_type: LinkType::Email,
            ..
        } => None,
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => Some(dest_url.into_string()),
        _ => None,
    }
}
