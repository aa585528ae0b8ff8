//! Plain text in which back-ticks mark code, as in a title or a summary. Nothing else is markup.

use super::{Html, escape};

/// A stretch of such a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextPart<'a> {
    Plain(&'a str),
    /// What stood between two back-ticks.
    Code(&'a str),
}

/// Splits a text at its pairs of back-ticks. One without a partner is plain text.
pub fn text_parts(text: &str) -> Vec<TextPart<'_>> {
    let mut parts = Vec::new();
    let mut rest = text;
    while let Some(opening) = opening_tick(rest) {
        let Some((code, after)) = rest[opening + 1..].split_once('`') else {
            break;
        };
        parts.push(TextPart::Plain(&rest[..opening]));
        parts.push(TextPart::Code(code));
        rest = after;
    }
    parts.push(TextPart::Plain(rest));
    parts
}

/// Where the first back-tick stands that can open code. Of several in a row, that is the last.
fn opening_tick(text: &str) -> Option<usize> {
    let first = text.find('`')?;
    let in_a_row = text[first..].bytes().take_while(|&byte| byte == b'`');
    Some(first + in_a_row.count() - 1)
}

/// The text as HTML, with a `<code>` element for each pair of back-ticks.
pub fn inline(text: &str) -> Html {
    let mut out = String::new();
    for part in text_parts(text) {
        match part {
            TextPart::Plain(plain) => escape(&mut out, plain),
            TextPart::Code(code) => {
                out.push_str("<code>");
                escape(&mut out, code);
                out.push_str("</code>");
            }
        }
    }
    Html::new(&out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pair_of_back_ticks_is_markup() {
        assert_eq!(
            inline("`a<b` *and* ``c` or `d").as_str(),
            "<code>a&lt;b</code> *and* `<code>c</code> or `d"
        );
    }
}
