//! Markdown from a catalog. Raw HTML stays text, and nothing is loaded from another host.

use super::{Html, code, escape};
use crate::syntax::{Dialect, Lexed};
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

pub fn markdown(text: &str, place: Markdown) -> Html {
    let mut filter = Filter {
        place,
        ids: place
            .taken_ids
            .iter()
            .map(|id| ((*id).to_owned(), 1))
            .collect(),
        levels: Vec::new(),
        open: Vec::new(),
    };
    let mut parser = Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut events = Vec::new();
    while let Some(event) = parser.next() {
        filter.push(event, &mut parser, &mut events);
    }
    let mut html = String::with_capacity(text.len() * 2);
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    Html::new(&html)
}

struct Filter<'a> {
    place: Markdown<'a>,
    /// How often each anchor has been used.
    ids: FxHashMap<String, usize>,
    /// The written levels of the headings that are open, so that the page skips none.
    levels: Vec<HeadingLevel>,
    /// What closes each open link or image; nothing, where only its text is kept.
    open: Vec<Option<TagEnd>>,
}

impl Filter<'_> {
    fn push<'t>(&mut self, event: Event<'t>, parser: &mut Parser<'t>, out: &mut Vec<Event<'t>>) {
        match event {
            Event::Html(raw) | Event::InlineHtml(raw) => out.push(Event::Text(raw)),
            Event::Start(Tag::HtmlBlock) => out.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => out.push(Event::End(TagEnd::Paragraph)),
            Event::Start(Tag::CodeBlock(kind)) => out.push(code_block(&kind, parser)),
            Event::Start(Tag::Table(_)) => {
                out.extend([Event::Html("<div class=scroll tabindex=0>".into()), event])
            }
            Event::End(TagEnd::Table) => out.extend([event, Event::Html("</div>".into())]),
            Event::Start(Tag::Heading { level, .. }) => self.heading(level, parser, out),
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                title,
                id,
            }) => {
                let address = if link_type == LinkType::Email {
                    Some(dest_url)
                } else {
                    self.address(dest_url)
                };
                self.start(
                    address.map(|dest_url| Tag::Link {
                        link_type,
                        dest_url,
                        title,
                        id,
                    }),
                    out,
                );
            }
            Event::Start(Tag::Image {
                link_type,
                dest_url,
                title,
                id,
            }) => {
                let is_local = is_relative(&dest_url);
                let tag = self.address(dest_url).map(|dest_url| match is_local {
                    true => Tag::Image {
                        link_type,
                        dest_url,
                        title,
                        id,
                    },
                    false => Tag::Link {
                        link_type,
                        dest_url,
                        title,
                        id,
                    },
                });
                let inside_link = !self.open.is_empty();
                self.start(tag.filter(|_| is_local || !inside_link), out);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                out.extend(self.open.pop().flatten().map(Event::End))
            }
            _ => out.push(event),
        }
    }

    fn start<'t>(&mut self, tag: Option<Tag<'t>>, out: &mut Vec<Event<'t>>) {
        self.open.push(tag.as_ref().map(Tag::to_end));
        out.extend(tag.map(Event::Start));
    }

    /// `None` for a scheme that could run code.
    fn address<'t>(&self, url: CowStr<'t>) -> Option<CowStr<'t>> {
        if is_relative(&url) {
            return Some(if url.starts_with(['#', '/']) {
                url
            } else {
                format!("{}{url}", self.place.link_base).into()
            });
        }
        let lower = url.to_ascii_lowercase();
        ["http://", "https://", "mailto:", "//"]
            .iter()
            .any(|scheme| lower.starts_with(scheme))
            .then_some(url)
    }

    fn heading<'t>(
        &mut self,
        written: HeadingLevel,
        parser: &mut Parser<'t>,
        out: &mut Vec<Event<'t>>,
    ) {
        let inner: Vec<Event> = parser
            .by_ref()
            .take_while(|e| !matches!(e, Event::End(TagEnd::Heading(_))))
            .collect();
        let words = inner.iter().filter_map(|e| {
            if let Event::Text(text) | Event::Code(text) = e {
                Some(&**text)
            } else {
                None
            }
        });
        let title = words.collect::<String>().to_lowercase();
        let mut id = title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        let uses = self
            .ids
            .entry(id.clone())
            .and_modify(|uses| *uses += 1)
            .or_insert(1);
        if *uses > 1 || id.is_empty() {
            id = format!("{id}_{uses}");
        }
        self.levels.retain(|open| *open < written);
        self.levels.push(written);
        let level = HeadingLevel::try_from(self.place.under_heading + self.levels.len())
            .unwrap_or(HeadingLevel::H6);
        out.push(Event::Start(Tag::Heading {
            level,
            id: Some(id.into()),
            classes: Vec::new(),
            attrs: Vec::new(),
        }));
        inner
            .into_iter()
            .for_each(|event| self.push(event, parser, out));
        out.push(Event::End(TagEnd::Heading(level)));
    }
}

fn is_relative(url: &str) -> bool {
    let first_part = url.split(['/', '?', '#']).next().unwrap_or_default();
    !first_part.contains(':') && !url.starts_with("//")
}

fn code_block<'t>(kind: &CodeBlockKind, parser: &mut Parser<'t>) -> Event<'t> {
    let text: String = parser
        .map_while(|event| {
            if let Event::Text(text) = event {
                Some(text.into_string())
            } else {
                None
            }
        })
        .collect();
    let language = if let CodeBlockKind::Fenced(info) = kind {
        info.split([' ', ',']).next()
    } else {
        None
    };
    let dialect = language.and_then(|language| match language.to_ascii_lowercase().as_str() {
        "fortran" => Some(Dialect::Fortran),
        "sh" | "bash" | "shell" | "console" => Some(Dialect::Shell),
        other => Dialect::of_extension(other),
    });
    let mut html = String::from("<pre tabindex=0>");
    match dialect {
        Some(dialect) => html.push_str(&code::painted(&text, &Lexed::new(&text, dialect), dialect)),
        None => escape(&mut html, &text),
    }
    Event::Html((html + "</pre>\n").into())
}
