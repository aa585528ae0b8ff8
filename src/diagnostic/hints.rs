//! "Did you mean": the known name that a wrong one is close to.

use crate::limits;

/// A longer list of choices is more noise than help.
const MOST_CHOICES: usize = 10;

/// The known name that a wrong one is most likely a slip for, if it is close to any.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // A very long text would be slow to compare, and no name is that long.
    let wrong = wrong[..wrong.floor_char_boundary(limits::NAME)].to_lowercase();
    let mut close = Vec::new();
    for name in known {
        if let Some(edits) = edits_if_close(&wrong, name) {
            close.push((edits, name));
        }
    }
    let (_fewest_edits, name) = close.into_iter().min()?;
    Some(name)
}

/// How many edits turn a wrong name into a known one, or `None` if the two are not close.
fn edits_if_close(wrong: &str, known: &str) -> Option<usize> {
    let known = known.to_lowercase();
    let edits = strsim::osa_distance(wrong, &known);
    let shorter = wrong.len().min(known.len());
    let longer = wrong.len().max(known.len());

    // `titel` for `title`: one edit for every three letters, as long as some letter is left.
    let is_misspelt = edits <= (longer / 3).max(1) && edits < shorter;
    // `expected_output` for `expected`. A very short start counts only if it lacks one letter.
    let one_starts_the_other = known.starts_with(wrong) || wrong.starts_with(&known);
    let start_is_telling = shorter >= 4 || (shorter > 0 && edits == 1);
    (is_misspelt || (one_starts_the_other && start_is_telling)).then_some(edits)
}

/// The fix for a wrong name: "did you mean" the nearest known name, and the list of choices if it
/// is short or no name is near.
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let choices = known.join(", ");
    match (nearest(wrong, known.iter().copied()), known.len()) {
        (Some(name), 2..=MOST_CHOICES) => {
            format!("did you mean `{name}`? The choices are {choices}")
        }
        (Some(name), _) => format!("did you mean `{name}`?"),
        (None, 0) => "remove it: none is defined".to_owned(),
        (None, 1) => format!("the only one is `{choices}`"),
        (None, 2..=MOST_CHOICES) => format!("the choices are {choices}"),
        (None, count) => {
            let first = known[..MOST_CHOICES].join(", ");
            format!("the choices are {first} and {} more", count - MOST_CHOICES)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: [&str; 7] = [
        "id", "url", "title", "controls", "expect", "expected", "also_sha",
    ];

    #[test]
    fn a_slip_gets_a_hint() {
        let slips = [
            ("titel", "title"),
            ("Title", "title"),
            ("ID", "id"),
            ("uri", "url"),
            ("control", "controls"),
            ("expeced", "expected"),
            ("expected_output", "expected"),
            ("also-sha", "also_sha"),
        ];
        for (wrong, meant) in slips {
            assert_eq!(nearest(wrong, KEYS), Some(meant), "{wrong}");
        }
    }

    #[test]
    fn another_word_gets_none() {
        for word in ["fix", "x", "", "link", "owner", "date", "identifier"] {
            assert_eq!(nearest(word, KEYS), None, "{word}");
        }
    }
}
