//! The `site:` block of a finding: comment lines that describe it, and are left out of the published program.

use crate::diagnostic::{Diagnostic, Document, Place};

#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub value: String,
    pub place: Place,
}

/// The words of a whole-line comment.
fn comment(line: &str) -> Option<&str> {
    let line = line.trim();
    line.strip_prefix("//").or_else(|| line.strip_prefix('!')).map(str::trim_start)
}

/// The program without its block, and the block's fields.
pub fn split(file: &Document) -> Result<(Document, Vec<Field>), Diagnostic> {
    if !file.text.contains("site") {
        return Ok((file.clone(), Vec::new()));
    }
    let (mut program, mut origins, mut fields) =
        (String::with_capacity(file.text.len()), Vec::new(), Vec::<Field>::new());
    let (mut opened, mut is_inside) = (None, false);
    for (number, line) in (1..).zip(file.text.split_inclusive('\n')) {
        let refuse = |cause: &str, fix: &str| Err(file.file().at_line(number).error(cause, fix));
        match (is_inside, comment(line)) {
            (false, Some("site:")) if opened.is_some() => {
                return refuse("this is a second `site:` block", "join the two");
            }
            (false, Some("site:")) => (opened, is_inside) = (Some(number), true),
            (false, Some("end site")) => {
                return refuse("this `end site` closes no block", "open it with a comment line `site:`");
            }
            (false, _) => {
                program.push_str(line);
                origins.push(file.file().at_line(number));
            }
            (true, Some("end site")) => is_inside = false,
            (true, Some("")) => {}
            (true, None) if line.trim().is_empty() => {}
            (true, None) => break,
            (true, Some(words)) => match (words.strip_prefix("+ "), fields.last_mut(), words.split_once(':')) {
                (Some(more), Some(field), _) => {
                    field.value = format!("{} {}", field.value, more.trim()).trim().to_owned()
                }
                (None, _, Some((key, value))) if !key.trim().contains(' ') => {
                    fields.push(Field {
                        key: key.trim().to_owned(),
                        value: value.trim().to_owned(),
                        place: file.file().at_line(number),
                    });
                }
                _ => {
                    return refuse(
                        "this line of the `site:` block is not `key: value`",
                        "start a continuation with `+ `, under a key",
                    );
                }
            },
        }
    }
    match opened.filter(|_| is_inside) {
        Some(number) => {
            Err(file.line(number).error("this `site:` block never ends", "close it with a comment line `end site`"))
        }
        None => Ok((Document::new(file.file().clone(), program, origins), fields)),
    }
}
