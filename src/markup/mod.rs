//! The only maker of trusted HTML. Everything else that reaches a template is escaped there.

mod cited;
mod code;
mod comparison;
pub mod document;
mod inline;
mod listing;
mod markdown;
pub mod matrix;
mod message;
mod varying;

pub use cited::{CitedLine, cited_lines};
pub use code::{highlight, highlight_source};
pub use comparison::Comparison;
pub use inline::{TextPart, inline, text_parts};
pub use listing::{Listing, LongComment};
pub use markdown::{Markdown, markdown};
pub use message::{message, printed};
pub use varying::{varying_parts, without_numbers};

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

    /// A stylesheet, for a `<style>` element. Nothing in it can close that element.
    pub fn style(css: &str) -> Self {
        Self::new(&css.replace("</", r"<\/"))
    }
}

/// A part of a page's data, converted for templates once and shared by the pages that show it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Prepared(tera::Value);

impl Prepared {
    /// Converts `part` now. Later copies cost only a reference count.
    pub fn new(part: &impl Serialize) -> Self {
        Self(tera::Value::from_serializable(part))
    }
}

/// Appends `text` as the content of an element. Quotes stay, so it is not for attributes.
fn escape(out: &mut String, text: &str) {
    // Writing to a string cannot fail.
    let _ = pulldown_cmark_escape::escape_html_body_text(out, text);
}
