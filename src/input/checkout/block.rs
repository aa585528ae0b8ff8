//! The `site:` block of a finding: comment lines that describe it, and that are left out of the
//! published program.
//!
//! ```text
//! // site:
//! // title: an array stays mapped
//! // + after it is deleted
//! // end site
//! ```

use crate::diagnostic::{Diagnostic, Document, Place};

/// One `key: value` of the block, with its continuation lines joined.
#[derive(Debug)]
pub struct Field {
    pub key: String,
    pub value: String,
    pub place: Place,
}

impl Field {
    /// Reads `key: value`. A sentence with a colon is no field: a key is one word.
    fn parse(words: &str, place: &Place) -> Option<Self> {
        let (key, value) = words.split_once(':')?;
        if key.trim().contains(' ') {
            return None;
        }
        Some(Self {
            key: key.trim().to_owned(),
            value: value.trim().to_owned(),
            place: place.clone(),
        })
    }

    fn append(&mut self, continuation: &str) {
        if !self.value.is_empty() {
            self.value.push(' ');
        }
        self.value.push_str(continuation.trim());
    }
}

/// The program without its block, and the block's fields.
pub fn split(file: &Document) -> Result<(Document, Vec<Field>), Diagnostic> {
    let mut program = String::with_capacity(file.text.len());
    let mut origins = Vec::new();
    let mut fields = None;
    let mut lines = (1..)
        .map(|number| file.line(number))
        .zip(file.text.split_inclusive('\n'));
    while let Some((place, line)) = lines.next() {
        match comment(line) {
            Some("site:") if fields.is_some() => {
                return Err(place.error("this is a second `site:` block", "join the two"));
            }
            Some("site:") => fields = Some(read_fields(&place, &mut lines)?),
            Some("end site") => {
                return Err(place.error(
                    "this `end site` closes no block",
                    "open it with a comment line `site:`",
                ));
            }
            _ => {
                program.push_str(line);
                origins.push(place);
            }
        }
    }
    Ok((
        Document::new(file.file().clone(), program, origins),
        fields.unwrap_or_default(),
    ))
}

/// Reads the fields of the block that starts at `opening`. It takes `lines` up to the `end site`,
/// and leaves the rest.
fn read_fields<'a>(
    opening: &Place,
    lines: impl Iterator<Item = (Place, &'a str)>,
) -> Result<Vec<Field>, Diagnostic> {
    let mut fields: Vec<Field> = Vec::new();
    for (place, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let Some(words) = comment(line) else { break };
        if words == "end site" {
            return Ok(fields);
        }
        if let Some(continuation) = words.strip_prefix("+ ")
            && let Some(field) = fields.last_mut()
        {
            field.append(continuation);
        } else if let Some(field) = Field::parse(words, &place) {
            fields.push(field);
        } else if !words.is_empty() {
            // It may be a mistyped `hide`, so the build cannot go on without it.
            return Err(place.error(
                "this line of the `site:` block is not `key: value`",
                "start a continuation with `+ `, under a key",
            ));
        }
    }
    Err(opening.error(
        "this `site:` block never ends",
        "close it with a comment line `end site`",
    ))
}

/// The words of a whole-line comment.
fn comment(line: &str) -> Option<&str> {
    let line = line.trim();
    let words = line.strip_prefix("//").or_else(|| line.strip_prefix('!'))?;
    Some(words.trim_start())
}
