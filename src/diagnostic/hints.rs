//! "Did you mean": the known name that a wrong one is close to.

use crate::limits;

/// A longer list of choices is more noise than help.
const MOST_CHOICES: usize = 10;

/// The known name that a wrong one is most likely a slip for, if it is close to any.
pub fn nearest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = wrong[..wrong.floor_char_boundary(limits::NAME)].to_lowercase();
    let close = known
        .into_iter()
        .filter_map(|name| Some((slips(&wrong, name)?, name)));
    close.min().map(|(_, name)| name)
}

/// The edits from a wrong name to a known one, if they are few for its length, or if one name
/// starts the other, as `control` does `controls`.
fn slips(wrong: &str, known: &str) -> Option<usize> {
    let known = known.to_lowercase();
    let edits = strsim::osa_distance(wrong, &known);
    let shorter = wrong.len().min(known.len());
    let longer = wrong.len().max(known.len());
    let is_start = known.starts_with(wrong) || wrong.starts_with(&known);
    let is_shortened = is_start && (shorter >= 4 || (shorter > 0 && edits == 1));
    let is_misspelt = edits <= (longer / 3).max(1) && edits < shorter;
    (is_misspelt || is_shortened).then_some(edits)
}

/// A fix that names the known name that a wrong one is close to, and all of them when they are few.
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
