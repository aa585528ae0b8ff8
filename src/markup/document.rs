//! A report or a diff as a list of blocks, written out as Markdown or as 80-column plain text.
//!
//! A catalog's text never becomes markup in either form.

use super::{TextPart, text_parts};
use std::borrow::Cow;
use std::ops::Range;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

/// The width of plain text.
const COLUMNS: usize = 80;

/// One paragraph, list or listing of a document.
pub enum Block<'a> {
    Heading(&'static str),
    /// Plain text, in which back-ticks mark code.
    Text(String),
    /// Each item is like a [`Block::Text`].
    List(Vec<String>),
    /// A list whose items have addresses.
    Items(Vec<Item>),
    Quote(Cow<'a, str>),
    /// A label, and an address.
    Link(&'static str, String),
    /// Shell lines, which plain text may continue with a backslash.
    Commands(String),
    /// A language, and text that must stay exactly as it is.
    Verbatim(&'static str, Cow<'a, str>),
}

/// An item of a list, with the items under it.
#[derive(Default)]
pub struct Item {
    /// Like a [`Block::Text`].
    pub text: String,
    /// An address that is written after the text. It must hold no blank, `<` or `>`.
    pub url: Option<String>,
    pub under: Vec<Item>,
}

impl Item {
    /// An item with no address and nothing under it.
    pub fn plain(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            ..Self::default()
        }
    }
}

/// The blocks as GitHub's Markdown.
pub fn markdown(blocks: &[Block]) -> String {
    let mut out = String::new();
    for block in blocks {
        match block {
            Block::Heading(title) => out.extend(["### ", title, "\n"]),
            Block::Text(text) => out.extend([&markdown_text(text), "\n"]),
            Block::List(items) => {
                for item in items {
                    out.extend(["- ", &markdown_text(item), "\n"]);
                }
            }
            Block::Items(items) => push_markdown_items(&mut out, "", items),
            Block::Quote(text) => out.extend(["> ", &markdown_text(text), "\n"]),
            Block::Link(label, url) => out.extend([label, ": <", url, ">\n"]),
            Block::Commands(lines) => push_fenced(&mut out, "sh", lines),
            Block::Verbatim(language, text) => push_fenced(&mut out, language, text),
        }
        out.push('\n');
    }
    out.pop();
    out
}

fn push_markdown_items(out: &mut String, indent: &str, items: &[Item]) {
    for item in items {
        out.extend([indent, "- ", &markdown_text(&item.text)]);
        if let Some(url) = &item.url {
            out.extend([" <", url, ">"]);
        }
        out.push('\n');
        push_markdown_items(out, &format!("{indent}  "), &item.under);
    }
}

/// Plain text as one line of Markdown, in which nothing but its code spans is markup.
pub fn markdown_text(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for part in text_parts(text.trim()) {
        match part {
            TextPart::Code(code) => line.extend(["`", &code.replace('\n', " "), "`"]),
            TextPart::Plain(plain) => plain.chars().for_each(|next| push_escaped(&mut line, next)),
        }
    }
    line
}

/// Appends one character to a line of Markdown, escaped if it would be markup at that place.
fn push_escaped(line: &mut String, next: char) {
    let is_markup = match next {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '~' | '&' | '$' | '|' => true,
        // At the start of a line, these begin a list or underline a heading.
        '-' | '+' | '=' => line.is_empty(),
        // After a number at the start of a line, these begin a numbered list.
        '.' | ')' => !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_digit()),
        _ => false,
    };
    if is_markup {
        line.push('\\');
    }
    match next {
        '\n' => line.push(' '),
        // A word joiner keeps a tracker from notifying the account of that name.
        '@' => line.push_str("@\u{2060}"),
        _ => line.push(next),
    }
}

/// Appends a code block. Its fence is longer than any run of back-ticks in `text`, so that nothing
/// there can close it.
fn push_fenced(out: &mut String, language: &str, text: &str) {
    let mut fence = String::from("```");
    if text.contains(&fence) {
        let runs = text.split(|character| character != '`');
        fence = "`".repeat(runs.map(str::len).max().unwrap_or(0) + 1);
    }
    out.extend([&fence, language, "\n"]);
    out.extend([text.trim_end_matches('\n'), "\n", &fence, "\n"]);
}

/// The blocks as plain text. Sentences and commands are wrapped; programs and output never are.
pub fn plain(blocks: &[Block]) -> String {
    let mut out = String::new();
    for block in blocks {
        match block {
            Block::Heading(title) => out.extend([title, "\n", &"-".repeat(title.len()), "\n"]),
            Block::Text(text) => push_wrapped(&mut out, "", "", text),
            Block::List(items) => {
                for item in items {
                    push_wrapped(&mut out, "- ", "  ", item);
                }
            }
            Block::Items(items) => push_plain_items(&mut out, "", items),
            Block::Quote(text) => push_wrapped(&mut out, "> ", "> ", text),
            Block::Link(label, url) => out.extend([label, ":\n", url, "\n"]),
            Block::Commands(lines) => lines.lines().for_each(|line| push_command(&mut out, line)),
            Block::Verbatim(_, text) => {
                out.extend([
                    "8<--------\n",
                    text.trim_end_matches('\n'),
                    "\n-------->8\n",
                ]);
            }
        }
        out.push('\n');
    }
    out.pop();
    out
}

fn push_plain_items(out: &mut String, indent: &str, items: &[Item]) {
    let deeper = format!("{indent}  ");
    for item in items {
        push_wrapped(out, &format!("{indent}- "), &deeper, &item.text);
        if let Some(url) = &item.url {
            out.extend([&deeper, url, "\n"]);
        }
        push_plain_items(out, &deeper, &item.under);
    }
}

/// Appends a paragraph, wrapped at [`COLUMNS`]. Its first line starts with `first_indent`, and the
/// others with `indent`. The two must be equally wide.
fn push_wrapped(out: &mut String, first_indent: &str, indent: &str, text: &str) {
    let text = text.trim().replace('\n', " ");
    if indent.len() + text.len() <= COLUMNS {
        out.extend([first_indent, &text, "\n"]);
        return;
    }
    let mut words = Vec::new();
    let mut start = 0;
    for word in text.split(' ') {
        words.push(Word {
            range: start..start + word.len(),
        });
        start += word.len() + 1;
    }
    let width = COLUMNS.saturating_sub(indent.len()) as f64;
    for (index, line) in wrap_first_fit(&words, &[width]).into_iter().enumerate() {
        out.push_str(if index == 0 { first_indent } else { indent });
        if let (Some(first), Some(last)) = (line.first(), line.last()) {
            out.push_str(text[first.range.start..last.range.end].trim_end());
        }
        out.push('\n');
    }
}

/// A word to wrap. Its width is its length in bytes, which is never less than it shows.
#[derive(Debug)]
struct Word {
    range: Range<usize>,
}

impl Fragment for Word {
    fn width(&self) -> f64 {
        self.range.len() as f64
    }

    fn whitespace_width(&self) -> f64 {
        1.0
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// An indented shell line, continued with backslashes where it is too long.
fn push_command(out: &mut String, line: &str) {
    const INDENT: &str = "  ";
    const LINE_BREAK: &str = " \\";
    const CONTINUED_INDENT: &str = "    ";
    // A break inside quotes or a comment would change the command, so such a line stays whole.
    let can_break = !line.contains(['\'', '"', '#', '\\']);
    let mut words = line.split(' ');
    let first_word = words.next().unwrap_or_default();
    out.extend([INDENT, first_word]);
    let mut width = INDENT.len() + first_word.len();
    for word in words {
        let width_with_word = width + " ".len() + word.len();
        if can_break && width_with_word + LINE_BREAK.len() > COLUMNS {
            out.extend([LINE_BREAK, "\n", CONTINUED_INDENT, word]);
            width = CONTINUED_INDENT.len() + word.len();
        } else {
            out.extend([" ", word]);
            width = width_with_word;
        }
    }
    out.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_keeps_code_spans_and_escapes_the_rest() {
        assert_eq!(markdown_text("1. `a*b` is *x*"), r"1\. `a*b` is \*x\*");
        assert_eq!(markdown_text("-O2 or -O3, in 1.2"), r"\-O2 or -O3, in 1.2");
    }

    #[test]
    fn a_paragraph_fills_its_lines_and_breaks_no_word() {
        let fills_a_line = format!("{} b", "a".repeat(76));
        let long_word = "é".repeat(90);
        let item = format!("{fills_a_line} c {long_word} d");
        let wanted = format!("- {fills_a_line}\n  c\n  {long_word}\n  d\n");
        assert_eq!(plain(&[Block::List(vec![item])]), wanted);
    }

    #[test]
    fn a_long_command_is_continued_unless_it_has_quotes() {
        let long = format!("cc{}", " -flag".repeat(20));
        let continued = plain(&[Block::Commands(long.clone())]);
        assert!(continued.lines().all(|line| line.len() <= COLUMNS));
        assert_eq!(continued.replace(" \\\n   ", ""), format!("  {long}\n"));

        let quoted = format!("{long} 'a b'");
        assert_eq!(plain(&[Block::Commands(quoted)]).lines().count(), 1);
    }
}
