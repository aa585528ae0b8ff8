//! A report or a diff as blocks, written out as Markdown or as 80-column plain text.

use super::code_spans;
use std::borrow::Cow;
use std::ops::Range;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

const COLUMNS: usize = 80;

pub enum Block<'a> {
    Heading(&'static str),
    /// Plain text, in which back-ticks mark code.
    Text(String),
    List(Vec<String>),
    Quote(Cow<'a, str>),
    Link(&'static str, String),
    /// Shell lines, which plain text may continue with a backslash.
    Commands(String),
    /// A language, and text that must stay exactly as it is.
    Verbatim(&'static str, Cow<'a, str>),
}

pub fn markdown(blocks: &[Block]) -> String {
    let mut out = String::with_capacity(8 << 10);
    for block in blocks {
        match block {
            Block::Heading(title) => out.extend(["### ", title, "\n"]),
            Block::Text(text) => markdown_line(&mut out, "", text),
            Block::List(items) => items
                .iter()
                .for_each(|item| markdown_line(&mut out, "- ", item)),
            Block::Quote(text) => markdown_line(&mut out, "> ", text),
            Block::Link(label, url) => out.extend([label, ": <", url, ">\n"]),
            Block::Commands(lines) => fenced(&mut out, "sh", lines),
            Block::Verbatim(language, text) => fenced(&mut out, language, text),
        }
        out.push('\n');
    }
    out.pop();
    out
}

/// One line in which nothing but code spans is markup.
fn markdown_line(out: &mut String, lead: &str, text: &str) {
    out.push_str(lead);
    let start = out.len();
    for (part, is_code) in code_spans(text.trim()) {
        if is_code {
            out.extend(["`", &part.replace('\n', " "), "`"]);
            continue;
        }
        for c in part.chars() {
            let opens_block = matches!(c, '-' | '+' | '=') && out.len() == start
                || matches!(c, '.' | ')')
                    && out.len() > start
                    && out[start..].bytes().all(|byte| byte.is_ascii_digit());
            if opens_block
                || matches!(
                    c,
                    '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '#' | '~' | '&' | '$' | '|'
                )
            {
                out.push('\\');
            }
            out.push(if c == '\n' { ' ' } else { c });
            // A word joiner keeps a tracker from notifying the account of that name.
            out.extend((c == '@').then_some('\u{2060}'));
        }
    }
    out.push('\n');
}

/// The fence is longer than any run of back-ticks inside.
fn fenced(out: &mut String, language: &str, text: &str) {
    let longest = if text.contains('`') {
        text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
    } else {
        0
    };
    let fence = "`".repeat(longest.max(2) + 1);
    out.extend([
        &fence,
        language,
        "\n",
        text.trim_end_matches('\n'),
        "\n",
        &fence,
        "\n",
    ]);
}

pub fn plain(blocks: &[Block]) -> String {
    let mut out = String::with_capacity(8 << 10);
    for block in blocks {
        match block {
            Block::Heading(title) => out.extend([title, "\n", &"-".repeat(title.len()), "\n"]),
            Block::Text(text) => wrapped(&mut out, ["", ""], text),
            Block::List(items) => items
                .iter()
                .for_each(|item| wrapped(&mut out, ["- ", "  "], item)),
            Block::Quote(text) => wrapped(&mut out, ["> ", "> "], text),
            Block::Link(label, url) => out.extend([label, ":\n", url, "\n"]),
            Block::Commands(lines) => lines.lines().for_each(|line| continued(&mut out, line)),
            Block::Verbatim(_, text) => out.extend([
                "8<--------\n",
                text.trim_end_matches('\n'),
                "\n-------->8\n",
            ]),
        }
        out.push('\n');
    }
    out.pop();
    out
}

fn wrapped(out: &mut String, [first, rest]: [&str; 2], text: &str) {
    let text = text.trim().replace('\n', " ");
    let ends = memchr::memchr_iter(b' ', text.as_bytes()).chain([text.len()]);
    let mut words = Vec::with_capacity(text.len() / 4);
    words.extend(ends.scan(0, |start, end| {
        Some(Word(std::mem::replace(start, end + 1)..end))
    }));
    for (index, line) in wrap_first_fit(&words, &[(COLUMNS - rest.len()) as f64])
        .into_iter()
        .enumerate()
    {
        let range = line
            .first()
            .zip(line.last())
            .map_or(0..0, |(first, last)| first.0.start..last.0.end);
        out.extend([
            if index == 0 { first } else { rest },
            text[range].trim_end(),
            "\n",
        ]);
    }
}

/// Measured in bytes, which is quick, and never narrower than it shows.
#[derive(Debug)]
struct Word(Range<usize>);

impl Fragment for Word {
    fn width(&self) -> f64 {
        self.0.len() as f64
    }

    fn whitespace_width(&self) -> f64 {
        1.0
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// A break inside quotes or a comment would change the command, so such a line stays whole.
fn continued(out: &mut String, line: &str) {
    let can_break = !line.contains(['\'', '"', '#', '\\']);
    let mut width = 1;
    out.push(' ');
    for word in line.split(' ') {
        if can_break && width > 4 && width + word.len() + 3 > COLUMNS {
            out.push_str(" \\\n   ");
            width = 3;
        }
        out.extend([" ", word]);
        width += word.len() + 1;
    }
    out.push('\n');
}
