//! Markdown from a catalog. Raw HTML stays text, and nothing is loaded from another host.

use super::{Html, code, escape};
use crate::paths;
use crate::syntax::{Dialect, Lexed};
use itertools::Itertools;
use pulldown_cmark::{
    CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd,
};
use rustc_hash::FxHashMap;

/// Where a piece of Markdown stands in its page.
#[derive(Clone, Copy, Default)]
pub struct Markdown<'a> {
    /// The level of the heading above it.
    pub under_heading: usize,
    /// Put before each relative link.
    pub link_base: &'a str,
    /// Anchors that the page uses itself.
    pub taken_ids: &'a [&'a str],
}

/// The text as HTML, with its headings and links fitted to their `place`.
pub fn markdown(text: &str, place: Markdown) -> Html {
    let taken = place.taken_ids.iter().map(|&id| (id.to_owned(), 1));
    let mut filter = Filter {
        parser: Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH),
        out: Vec::new(),
        place,
        id_uses: taken.collect(),
        open_headings: Vec::new(),
        open_links: Vec::new(),
    };
    while let Some(event) = filter.parser.next() {
        filter.push(event);
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, filter.out.into_iter());
    Html::new(&html)
}

/// Copies the parser's events, and changes those that are not safe or do not fit the page.
struct Filter<'t, 'p> {
    parser: Parser<'t>,
    out: Vec<Event<'t>>,
    place: Markdown<'p>,
    /// How often each anchor has been used.
    id_uses: FxHashMap<String, usize>,
    /// The headings that this point stands under, the outermost first, each with the level that its
    /// author gave it.
    open_headings: Vec<HeadingLevel>,
    /// The closing tag of each link or image that is open here. It is `None` for one that was
    /// dropped, and of which only the text is kept.
    open_links: Vec<Option<TagEnd>>,
}

impl<'t> Filter<'t, '_> {
    fn push(&mut self, event: Event<'t>) {
        match event {
            Event::Html(raw) | Event::InlineHtml(raw) => self.out.push(Event::Text(raw)),
            Event::Start(Tag::HtmlBlock) => self.out.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => self.out.push(Event::End(TagEnd::Paragraph)),
            Event::Start(Tag::CodeBlock(kind)) => self.code_block(&kind),
            Event::Start(Tag::Table(_)) => {
                self.out
                    .push(Event::Html("<div class=scroll tabindex=0>".into()));
                self.out.push(event);
            }
            Event::End(TagEnd::Table) => self.out.extend([event, Event::Html("</div>".into())]),
            Event::Start(Tag::Heading { level, .. }) => self.heading(level),
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. })) => {
                let safe = self.safe_link(tag);
                self.open_links.push(safe.as_ref().map(Tag::to_end));
                self.out.extend(safe.map(Event::Start));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                let closing = self.open_links.pop().flatten();
                self.out.extend(closing.map(Event::End));
            }
            _ => self.out.push(event),
        }
    }

    /// The opening tag of a link or an image, made safe for the page. `None` means that the tag
    /// must be dropped, which leaves only its text.
    fn safe_link(&self, mut tag: Tag<'t>) -> Option<Tag<'t>> {
        // An image on another host becomes a link to it, and links cannot nest.
        if matches!(&tag, Tag::Image { dest_url, .. } if !is_local(dest_url)) {
            if !self.open_links.is_empty() {
                return None;
            }
            tag = image_as_link(tag);
        }
        match &mut tag {
            Tag::Link { link_type, .. } if *link_type == LinkType::Email => {}
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                *dest_url = self.address(dest_url.clone())?;
            }
            _ => {}
        }
        Some(tag)
    }

    /// The address as the page must have it: a relative one gets `link_base` in front. It is `None`
    /// for a scheme that could run code, such as `javascript:`.
    fn address(&self, url: CowStr<'t>) -> Option<CowStr<'t>> {
        if !is_local(&url) {
            let lower = url.to_ascii_lowercase();
            let schemes = ["http://", "https://", "mailto:", "//"];
            let is_safe = schemes.iter().any(|scheme| lower.starts_with(scheme));
            return is_safe.then_some(url);
        }
        if url.starts_with(['#', '/']) {
            return Some(url);
        }
        Some(format!("{}{url}", self.place.link_base).into())
    }

    /// Reads a heading to its end, and gives it an anchor and its level in the page.
    fn heading(&mut self, written: HeadingLevel) {
        let is_inside = |event: &Event| !matches!(event, Event::End(TagEnd::Heading(_)));
        let inner: Vec<Event> = self.parser.by_ref().take_while(is_inside).collect();
        let mut title = String::new();
        for event in &inner {
            if let Event::Text(text) | Event::Code(text) = event {
                title.push_str(text);
            }
        }
        let id = self.unused_id(&title);

        // The level comes from how deep the heading is nested, so that the page skips none: a
        // `###` right under a `#` is one level deeper, and not two.
        self.open_headings.retain(|open| *open < written);
        self.open_headings.push(written);
        let depth = self.place.under_heading + self.open_headings.len();
        let level = HeadingLevel::try_from(depth).unwrap_or(HeadingLevel::H6);

        self.out.push(Event::Start(Tag::Heading {
            level,
            id: Some(id.into()),
            classes: Vec::new(),
            attrs: Vec::new(),
        }));
        for event in inner {
            self.push(event);
        }
        self.out.push(Event::End(TagEnd::Heading(level)));
    }

    /// An anchor for a heading that the page does not have yet: `how-it-fails`, or `how-it-fails_2`
    /// the second time.
    fn unused_id(&mut self, title: &str) -> String {
        let title = title.to_lowercase();
        let words = title.split(|c: char| !c.is_alphanumeric());
        let id = words.filter(|word| !word.is_empty()).join("-");
        let uses = self.id_uses.entry(id.clone()).or_insert(0);
        *uses += 1;
        if *uses > 1 || id.is_empty() {
            format!("{id}_{uses}")
        } else {
            id
        }
    }

    /// Reads a code block to its end, and highlights it if its language is known.
    fn code_block(&mut self, kind: &CodeBlockKind) {
        let mut text = String::new();
        while let Some(Event::Text(line)) = self.parser.next() {
            text.push_str(&line);
        }
        let mut html = String::from("<pre tabindex=0>");
        match dialect_of(kind) {
            Some(dialect) => {
                html.push_str(&code::painted(&text, &Lexed::new(&text, dialect), dialect));
            }
            None => escape(&mut html, &text),
        }
        html.push_str("</pre>\n");
        self.out.push(Event::Html(html.into()));
    }
}

fn image_as_link(tag: Tag) -> Tag {
    match tag {
        Tag::Image {
            link_type,
            dest_url,
            title,
            id,
        } => Tag::Link {
            link_type,
            dest_url,
            title,
            id,
        },
        other => other,
    }
}

/// Whether an address stays on the page's own host.
fn is_local(url: &str) -> bool {
    !paths::has_scheme(url) && !url.starts_with("//")
}

/// The language named after a code block's opening fence.
fn dialect_of(kind: &CodeBlockKind) -> Option<Dialect> {
    let CodeBlockKind::Fenced(info) = kind else {
        return None;
    };
    let language = info.split([' ', ',']).next()?.to_ascii_lowercase();
    match language.as_str() {
        "fortran" => Some(Dialect::Fortran),
        "sh" | "bash" | "shell" | "console" => Some(Dialect::Shell),
        extension => Dialect::of_extension(extension),
    }
}
