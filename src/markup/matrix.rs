//! The cells of an issue's matrix, and the panel that each opens.
//!
//! A page has some seventy of these, so they are written here: in a template they cost more than all the rest of it.

use super::Html;
use pulldown_cmark_escape::escape_html;
use std::borrow::Cow;

/// A cell that applies.
pub struct Square<'a> {
    pub anchor: &'a str,
    pub class: &'static str,
    pub words: &'static str,
    pub note: Cow<'static, str>,
}

pub struct Panel<'a> {
    pub square: &'a Square<'a>,
    pub name: &'a str,
    pub runs: Cow<'static, str>,
    pub outputs: Vec<Printed<'a>>,
    pub command: Option<&'a Html>,
}

pub struct Printed<'a> {
    /// Set when the cell's runs disagree.
    pub result: Option<&'static str>,
    pub stage: &'a str,
    pub text: &'a str,
}

/// Appends markup, and then text.
fn push(out: &mut String, markup: &'static str, text: &str) {
    out.push_str(markup);
    // Writing to a string cannot fail.
    let _ = escape_html(out, text);
}

/// The `<td>` elements of one row.
pub fn squares<'a>(row: impl Iterator<Item = Option<&'a Square<'a>>>) -> Html {
    let mut out = String::with_capacity(1 << 10);
    for square in row {
        let Some(Square {
            anchor,
            class,
            words,
            note,
        }) = square
        else {
            out.push_str("<td class=na>n/a</td>");
            continue;
        };
        out.extend(["<td class=", class]);
        push(&mut out, "><a href=\"#", anchor);
        out.extend(["\">", words]);
        if !note.is_empty() {
            push(&mut out, " <small>", note);
            out.push_str("</small>");
        }
        out.push_str("</a></td>");
    }
    Html::new(&out)
}

pub fn panels<'a>(panels: impl Iterator<Item = Panel<'a>>) -> Html {
    let mut out = String::with_capacity(64 << 10);
    for Panel {
        square,
        name,
        runs,
        outputs,
        command,
    } in panels
    {
        push(&mut out, "\n<div class=panel id=\"", square.anchor);
        push(&mut out, "\" tabindex=-1><h3>", name);
        out.extend([": <span class='state ", square.class, "'>", square.words]);
        push(&mut out, "</span></h3><p>", &runs);
        out.push_str("</p>");
        for Printed {
            result,
            stage,
            text,
        } in outputs
        {
            out.push_str("<h4>Output");
            result
                .into_iter()
                .for_each(|result| out.extend([", ", result]));
            push(&mut out, " <small>", stage);
            out.push_str("</small></h4>");
            if !text.is_empty() {
                push(&mut out, "<pre tabindex=0>\n", text);
                out.push_str("</pre>");
            }
        }
        if let Some(command) = command {
            out.extend([
                "<h4>Command</h4><pre class=command tabindex=0>",
                command.as_str(),
                "</pre>",
            ]);
        }
        out.push_str("</div>");
    }
    Html::new(&out)
}
