//! The cells of an issue's matrix, and the panel that each opens.
//!
//! A page has dozens of each. Writing them here, and not in a template, saves 6% of a build.

use super::{Html, escape};
use pulldown_cmark_escape::escape_href;
use std::borrow::Cow;

/// What a cell says. Its anchors are made of ids, and need no escaping.
pub struct Square<'a> {
    /// The id that other pages link to: `cell-cce19-mi250x`. The cell's panel carries it, so that
    /// such a link opens the panel. A cell without a panel carries it itself.
    pub anchor: &'a str,
    /// The id of the cell itself, which its panel links back to. `None` if it has no panel.
    pub way_back: Option<&'a str>,
    /// The class that gives it its colour and its sign.
    pub class: &'static str,
    pub words: &'static str,
    /// In small type under the words.
    pub note: Cow<'static, str>,
}

/// The evidence behind a cell that has rows.
pub struct Panel<'a> {
    pub square: &'a Square<'a>,
    pub name: &'a str,
    /// How many runs there were, in sentences.
    pub runs: Cow<'static, str>,
    /// The addresses that its second-hand results come from.
    pub sources: Vec<&'a str>,
    pub outputs: Vec<Printed<'a>>,
    pub command: Option<&'a Html>,
}

/// One run's output.
pub struct Printed<'a> {
    /// What this run showed, where that is not what the cell as a whole says.
    pub result: Option<&'static str>,
    pub is_reported: bool,
    pub stage: &'a str,
    pub text: &'a str,
}

/// The `<td>` elements of one row.
pub fn squares<'a>(row: impl Iterator<Item = &'a Square<'a>>) -> Html {
    let mut out = String::with_capacity(1 << 10);
    for square in row {
        out.extend(["<td class=", square.class]);
        match square.way_back {
            Some(id) => {
                out.extend(["><a id=", id, " href=\"#", square.anchor, "\">"]);
                square.push_words(&mut out);
                out.push_str("</a>");
            }
            None if square.note.is_empty() => {
                out.extend([" id=\"", square.anchor, "\">", square.words]);
            }
            None => {
                out.extend([" id=\"", square.anchor, "\"><span>"]);
                square.push_words(&mut out);
                out.push_str("</span>");
            }
        }
        out.push_str("</td>");
    }
    Html::new(&out)
}

impl Square<'_> {
    fn push_words(&self, out: &mut String) {
        out.push_str(self.words);
        if !self.note.is_empty() {
            out.push_str(" <small>");
            escape(out, &self.note);
            out.push_str("</small>");
        }
    }
}

/// The panels, of which the stylesheet shows the one that the address points at.
pub fn panels<'a>(panels: impl Iterator<Item = Panel<'a>>) -> Html {
    let mut out = String::with_capacity(32 << 10);
    for panel in panels {
        panel.push_heading(&mut out);
        for output in &panel.outputs {
            output.push(&mut out);
        }
        if let Some(command) = panel.command {
            out.extend([
                "<h4>Command</h4><pre class=command>",
                command.as_str(),
                "</pre>",
            ]);
        }
        out.push_str("</div>");
    }
    Html::new(&out)
}

impl Panel<'_> {
    fn push_heading(&self, out: &mut String) {
        let square = self.square;
        out.extend(["\n<div class=panel id=\"", square.anchor, "\"><h3>"]);
        escape(out, self.name);
        out.extend([
            ": <span class='state ",
            square.class,
            "'>",
            square.words,
            "</span></h3>",
        ]);
        if let Some(id) = square.way_back {
            out.extend(["<a href=#", id, ">Back to its cell</a>"]);
        }
        out.push_str("<p>");
        escape(out, &self.runs);
        out.push_str("</p>");
        for source in &self.sources {
            out.push_str("<p>Reported second-hand, at <a href=\"");
            // Writing to a string cannot fail.
            let _ = escape_href(&mut *out, source);
            out.push_str("\">");
            escape(out, source);
            out.push_str("</a></p>");
        }
    }
}

impl Printed<'_> {
    fn push(&self, out: &mut String) {
        out.push_str(if self.is_reported {
            "<h4>Reported output"
        } else {
            "<h4>Output"
        });
        if let Some(result) = self.result {
            out.extend([", ", result]);
        }
        out.push_str(" <small>");
        escape(out, self.stage);
        out.push_str("</small></h4>");
        if !self.text.is_empty() {
            // A browser drops the line end that follows `<pre>`, and so keeps the text's own.
            out.push_str("<pre>\n");
            escape(out, self.text);
            out.push_str("</pre>");
        }
    }
}
