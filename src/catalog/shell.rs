//! Text as the shell reads it, and the placeholders in a recipe.

use super::Pairs;
use std::borrow::Cow;

/// Variables that every shell has, or that may be unset.
const AMBIENT_VARIABLES: [&str; 7] = [
    "HOME",
    "PWD",
    "USER",
    "TMPDIR",
    "PATH",
    "LD_LIBRARY_PATH",
    "LIBRARY_PATH",
];

/// Text in single quotes: one shell word that expands to itself.
pub fn shell_quote(text: &str) -> String {
    // Whole programs pass through here: with `str::replace` it was 2% of a build's instructions.
    let mut quoted = String::with_capacity(text.len() + text.len() / 8 + 2);
    let mut copied = 0;
    quoted.push('\'');
    for quote in memchr::memchr_iter(b'\'', text.as_bytes()) {
        quoted.extend([&text[copied..quote], r"'\''"]);
        copied = quote + 1;
    }
    quoted + &text[copied..] + "'"
}

/// One shell word that expands to the text, quoted only where it must be.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    if !text.is_empty() && is_made_of(text, "_-+=.,:/%@") {
        text.into()
    } else {
        shell_quote(text).into()
    }
}

/// A value of `run_env`, for the shell. A plain one such as `$ROCM/lib` stays as it is, so that its
/// variables are expanded. One with any other special sign is quoted whole.
pub(super) fn env_value(value: &str) -> Cow<'_, str> {
    if is_made_of(value, "_-+=.,:/%${}") {
        value.into()
    } else {
        shell_quote(value).into()
    }
}

/// Whether a text has only ASCII letters, digits and these signs.
fn is_made_of(text: &str, signs: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

/// Fills each `{{ name }}`. The error is a name that has no value.
pub fn expand(template: &str, vars: &Pairs) -> Result<String, String> {
    let mut filled = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once("{{") {
        let Some((name, tail)) = after.split_once("}}") else {
            return Err(after.trim().to_owned());
        };
        let name = name.trim();
        filled += before;
        filled += vars.get(name).ok_or_else(|| name.to_owned())?;
        rest = tail;
    }
    Ok(filled + rest)
}

/// The variables that the reader must set: those that a recipe reads, and neither sets itself nor
/// finds in every shell.
pub fn placeholders(recipe: &str) -> Vec<&str> {
    let is_set = |name: &str| {
        let mut assignments = recipe
            .split_whitespace()
            .filter_map(|word| word.split_once('='));
        AMBIENT_VARIABLES.contains(&name) || assignments.any(|(assigned, _)| assigned == name)
    };
    let mut names = Vec::new();
    for after_dollar in recipe.split('$').skip(1) {
        if let Some(name) = needed_variable(after_dollar)
            && !names.contains(&name)
            && !is_set(name)
        {
            names.push(name);
        }
    }
    names
}

/// The variable that follows a `$`, unless it has a default as in `${OPT:-2}`.
fn needed_variable(after_dollar: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = match after_dollar.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?.0,
        None => after_dollar.split(|c| !is_in_name(c)).next()?,
    };
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_in_name);
    is_name.then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_are_the_variables_left_to_the_reader() {
        let recipe = "export PATH=$CUDA/bin:$PATH\nX=1\n${AFAR}/cc $X ${OPT:-2} $1 $(date) $CUDA";
        assert_eq!(placeholders(recipe), ["CUDA", "AFAR"]);
    }

    #[test]
    fn a_word_is_quoted_only_where_the_shell_would_read_it() {
        let words = ["-n=3", "", "a b", "$HOME", "it's", "*", "~"].map(shell_word);
        assert_eq!(
            words,
            ["-n=3", "''", "'a b'", "'$HOME'", r"'it'\''s'", "'*'", "'~'"]
        );
    }
}
