//! Reads the anchors and the links of one page.
//!
//! quick-xml does the reading, in its lenient mode for HTML attributes. A full HTML5 tokenizer
//! takes three times as long.

use crate::paths;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use xxhash_rust::xxh3::xxh3_64;

/// The anchors of a page, and its links that stay inside the site.
#[derive(Default)]
pub struct Page {
    /// The hash of each `id`, sorted.
    anchors: Vec<u64>,
    pub links: Vec<String>,
}

impl Page {
    /// Finds the anchors and the links in some HTML, up to the first markup that cannot be read.
    pub fn read(mut html: &str) -> Self {
        let mut page = Self::default();
        while let Some(rest) = page.read_up_to_raw_text(html) {
            html = rest;
        }
        page.anchors.sort_unstable();
        page
    }

    /// Whether an element has this `id`.
    pub fn has_anchor(&self, anchor: &str) -> bool {
        self.anchors
            .binary_search(&xxh3_64(anchor.as_bytes()))
            .is_ok()
    }

    /// Reads tags up to the first `<script>` or `<style>`, whose text is not markup and would
    /// confuse the reader. The result is the rest of the page from that element's closing tag, or
    /// `None` at the page's end.
    fn read_up_to_raw_text<'a>(&mut self, html: &'a str) -> Option<&'a str> {
        let mut reader = Reader::from_str(html);
        let config = reader.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        loop {
            let tag = match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => tag,
                Ok(Event::Eof) | Err(_) => return None,
                Ok(_) => continue,
            };
            self.read_attributes(&tag);
            let name = tag.name().into_inner();
            if name.eq_ignore_ascii_case("script") || name.eq_ignore_ascii_case("style") {
                let rest = &html[reader.buffer_position() as usize..];
                let closing_tag = rest.find(&format!("</{name}"))?;
                return Some(&rest[closing_tag..]);
            }
        }
    }

    fn read_attributes(&mut self, tag: &BytesStart) {
        for attribute in tag.html_attributes().with_checks(false).flatten() {
            let is = |name: &str| attribute.key.into_inner().eq_ignore_ascii_case(name);
            if is("id") {
                self.anchors.push(xxh3_64(attribute.value.as_bytes()));
            } else if (is("href") || is("src")) && is_relative(&attribute.value) {
                let written = attribute.value;
                // HTML lets a bare `&` stand.
                let link = quick_xml::escape::unescape(&written).unwrap_or(written.clone());
                self.links.push(link.into_owned());
            }
        }
    }
}

/// Whether a link leads to a file or an anchor by a way that starts at its own page.
pub fn is_relative(link: &str) -> bool {
    !link.is_empty() && !link.starts_with(['/', '?']) && !paths::has_scheme(link)
}
