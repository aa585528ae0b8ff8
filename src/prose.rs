//! Small pieces of English shared by pages, reports and messages.

use std::borrow::Borrow;

/// `1 run`, `2 runs`.
pub fn count(n: impl TryInto<u64>, noun: &str) -> String {
    let n = n.try_into().unwrap_or(u64::MAX);
    [
        itoa::Buffer::new().format(n),
        " ",
        noun,
        if n == 1 { "" } else { "s" },
    ]
    .concat()
}

/// `a`, `a and b`, `a, b and c`.
pub fn and<S: Borrow<str>>(items: impl IntoIterator<Item = S>) -> String {
    let (mut items, mut out, mut first) = (
        items.into_iter().peekable(),
        String::with_capacity(64),
        true,
    );
    while let Some(item) = items.next() {
        let gap = if items.peek().is_some() {
            ", "
        } else {
            " and "
        };
        out.extend([
            if std::mem::take(&mut first) { "" } else { gap },
            item.borrow(),
        ]);
    }
    out
}

pub fn capitalise(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    [&first.to_uppercase(), rest].concat()
}

/// Text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// At most about `bytes` of the text, with an ellipsis where it was cut.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    format!("{}…", text[..text.floor_char_boundary(bytes)].trim_end())
}

/// As [`str::lines`] for text with LF line ends, by a vector search.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended);
    ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end + 1)..end])
    })
}
