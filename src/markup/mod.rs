//! The only maker of trusted HTML. Everything else that reaches a template is escaped there.

mod code;
mod comparison;
pub mod document;
mod markdown;
pub mod matrix;
mod message;

pub use code::{Listing, highlight, highlight_source, listing};
pub use comparison::Comparison;
pub use markdown::{Markdown, markdown};
pub use message::{cited_lines, message, varying_parts, without_numbers};

use serde::Serialize;

/// HTML that a template prints as it is. Cloning shares the text.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Html(tera::Value);

impl Html {
    fn new(html: &str) -> Self {
        Self(tera::Value::safe_string(html))
    }

    fn as_str(&self) -> &str {
        self.0.as_str().unwrap_or_default()
    }

    /// A stylesheet, for a `<style>` element.
    pub fn style(css: &str) -> Self {
        Self::new(&css.replace("</", r"<\/"))
    }
}

/// A part of a view, converted for templates once and shared by the pages that show it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Prepared(tera::Value);

impl Prepared {
    pub fn new(part: &impl Serialize) -> Self {
        Self(tera::Value::from_serializable(part))
    }
}

fn escape(out: &mut String, text: &str) {
    if text.len() < 16 && !text.bytes().any(|byte| matches!(byte, b'<' | b'>' | b'&')) {
        return out.push_str(text);
    }
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html_body_text(out, text);
}

/// Plain text in parts: `true` marks one that stood between back-ticks.
pub fn code_spans(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let (mut rest, mut code) = (text, None);
    std::iter::from_fn(move || {
        if let Some(code) = code.take() {
            return Some((code, true));
        }
        let opening = rest
            .match_indices('`')
            .map(|(at, _)| at)
            .find(|&at| !rest[at + 1..].starts_with('`'));
        let span = opening.and_then(|at| Some((&rest[..at], rest[at + 1..].split_once('`')?)));
        let (plain, (inner, tail)) = match span {
            Some(span) => span,
            None if rest.is_empty() => return None,
            None => return Some((std::mem::take(&mut rest), false)),
        };
        (rest, code) = (tail, Some(inner));
        Some((plain, false))
    })
}

/// Plain text in which back-ticks mark code.
pub fn inline(text: &str) -> Html {
    let mut out = String::with_capacity(text.len() + 16);
    for (part, is_code) in code_spans(text) {
        out.push_str(if is_code { "<code>" } else { "" });
        escape(&mut out, part);
        out.push_str(if is_code { "</code>" } else { "" });
    }
    Html::new(&out)
}
