//! A compiler's or a program's message: what varies in it, and the lines that it points at.

use super::{Html, escape};
use std::ops::Range;

/// The words with a digit in them, each with its sign: values, addresses, line numbers.
pub fn varying_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut from) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let digit = from + bytes[from..].iter().position(u8::is_ascii_digit)?;
        let mut start = digit
            - bytes[from..digit]
                .iter()
                .rev()
                .take_while(|byte| byte.is_ascii_alphabetic())
                .count();
        if start > from
            && bytes[start - 1] == b'-'
            && !bytes[..start - 1]
                .last()
                .is_some_and(u8::is_ascii_alphanumeric)
        {
            start -= 1;
        }
        from = digit
            + bytes[digit..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count();
        Some(start..from)
    })
}

/// What is left of a message without its [`varying_parts`] and its spaces.
pub fn without_numbers(text: &str) -> Vec<u8> {
    let (mut shape, mut copied) = (Vec::with_capacity(text.len()), 0);
    for part in varying_parts(text).chain(std::iter::once(text.len()..text.len())) {
        shape.extend(
            text.as_bytes()[copied..part.start]
                .iter()
                .filter(|&&byte| byte != b' '),
        );
        shape.push(0);
        copied = part.end;
    }
    shape
}

/// Each `:76:40` whose quoted source line shows that it means line 76 of this program.
pub fn cited_lines(text: &str, program: &[&str]) -> Vec<(Range<usize>, usize)> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (mut cited, mut offset) = (Vec::new(), 0);
    for (index, line) in lines.iter().enumerate() {
        if let Some((range, number)) = position(line) {
            let source = program
                .get(number.wrapping_sub(1))
                .map_or("", |source| source.trim());
            let following = lines[index + 1..]
                .iter()
                .take(3)
                .take_while(|next| position(next).is_none());
            let numbered = format!("{number} |");
            let mut quoted = following
                .map(|next| next.trim())
                .map(|next| next.strip_prefix(&numbered).unwrap_or(next).trim());
            if !source.is_empty()
                && quoted.any(|quote| quote.split_whitespace().eq(source.split_whitespace()))
            {
                cited.push((offset + range.start..offset + range.end, number));
            }
        }
        offset += line.len();
    }
    cited
}

/// The `76:40` after a source file's name.
fn position(line: &str) -> Option<(Range<usize>, usize)> {
    let before_digit = |&colon: &usize| {
        line.as_bytes()
            .get(colon + 1)
            .is_some_and(u8::is_ascii_digit)
    };
    memchr::memchr_iter(b':', line.as_bytes())
        .take(8)
        .filter(before_digit)
        .find_map(|colon| {
            crate::syntax::Dialect::of_file(line[..colon].trim_end_matches('"'))?;
            let rest = &line[colon + 1..];
            let numbers = rest[..rest
                .find(|c: char| !c.is_ascii_digit() && c != ':')
                .unwrap_or(rest.len())]
                .trim_end_matches(':');
            Some((
                colon + 1..colon + 1 + numbers.len(),
                numbers.split(':').next()?.parse().ok()?,
            ))
        })
}

/// The message, with links to the `cited` lines and the `varying` parts marked.
pub fn message(text: &str, cited: &[(Range<usize>, usize)], varying: &[Range<usize>]) -> Html {
    let links = cited.iter().map(|(range, line)| (range, Some(line)));
    let mut parts: Vec<_> = links
        .chain(varying.iter().map(|range| (range, None)))
        .collect();
    parts.sort_by_key(|(range, line)| (range.start, line.is_none()));
    let (mut out, mut copied) = (String::with_capacity(text.len() + 64), 0);
    for (range, line) in parts {
        if range.start >= copied {
            escape(&mut out, &text[copied..range.start]);
            let (opening, closing) = line.map_or(("<mark>".to_owned(), "</mark>"), |n| {
                (format!("<a href=\"#L{n}\">"), "</a>")
            });
            out.extend([&opening, &text[range.clone()], closing]);
            copied = range.end;
        }
    }
    escape(&mut out, &text[copied..]);
    Html::new(&out)
}
