//! A program that prints FAIL or FAILED has not passed, unless it is counting no failures.

use super::whole_text::with_any_blanks;
use fancy_regex::Regex;
use itertools::Itertools;
use std::sync::{Arc, OnceLock};

const WORD: &str = r"\bFAIL(?:ED)?\b";

/// The word beside a count of 0.
const NO_FAILURES: [&str; 3] = [
    // `FAILED: 0`, `FAIL count = 0`; but not `FAIL: 0.5` or `FAIL: 0 != 36`.
    concat!(
        r"FAIL(?:ED)?(?: (?i:count|tests|cases|checks))?[ \t]*[:=(][ \t]*0",
        // The 0 starts no longer number, and no comparison.
        r"(?!\w|\.\d|[ \t]*(?:!=|/=|[=<>]|vs))",
    ),
    // `FAILED 0`, `FAILED 0 of 9`, `FAILED 0 SKIPPED 2`; but not `3 FAILED 0 PASSED`.
    concat!(
        r"FAIL(?:ED)?[ \t]+0",
        // The statement ends here, or a total follows, or the next label with its own number.
        r"(?=[ \t]*(?:[,;|)\n]|\.?$|\.\s|/\d|(?:out )?of |tests)|[ \t]+[A-Za-z]+[ \t:=]+\d)",
    ),
    // `0 FAILED`, `0 of 9 tests FAILED`; but not `test 0 FAILED` or `PASSED: 0 FAILED: 3`.
    concat!(
        // The 0 ends no longer number, and is not the number of a test or the like.
        r"(?<![\w.#/-])(?<![Tt]est )(?<![Cc]ase )(?<![Rr]ank )(?<![Tt]hread )(?<![Dd]evice )",
        r"0(?:(?:/| of )\d+)?[ \t]+(?:[a-z]+s )?FAIL(?:ED)?\b",
        // The word has no count of its own after it.
        r"(?![ \t]*[:=][ \t]*[1-9]|[ \t]+[1-9]\d*[ \t]*(?:[,\n]|$))",
    ),
];

/// Finds the word FAIL or FAILED where nothing excuses it. A count of 0 excuses it, and so does
/// standing in the issue's expected output.
#[derive(Clone, Debug, Default)]
pub(super) struct FailWord {
    /// An expression for each line of the expected output that has the word.
    expected: Vec<String>,
    /// Made for the first output that has the word, and shared by an issue's controls.
    regex: Arc<OnceLock<Regex>>,
}

impl FailWord {
    /// Excuses the word where a line of `expected` has it.
    pub fn excuse(&mut self, expected: &str) {
        for line in expected.lines().filter(|line| line.contains("FAIL")) {
            self.expected.push(with_any_blanks(line.trim()));
            // Any expression that was compiled before lacks this line.
            self.regex = Arc::default();
        }
    }

    /// Whether any line of the output has the word with no excuse.
    pub fn is_in(&self, output: &str) -> bool {
        if !output.contains("FAIL") {
            return false;
        }
        let compile = || Regex::new(&format!("^{}", self.as_regex())).expect("a valid expression");
        let regex = self.regex.get_or_init(compile);
        // A line too long to search has the word all the same.
        let mut lines = output.lines().filter(|line| line.contains("FAIL"));
        lines.any(|line| regex.is_match(line).unwrap_or(true))
    }

    /// An expression that matches a line from its start up to the word, if nothing excuses that.
    /// It means the same in Perl.
    pub fn as_regex(&self) -> String {
        let expected = self.expected.iter().map(String::as_str);
        let excused = expected.chain(NO_FAILURES).join("|");
        let other_character = format!(r"(?!{WORD})[^\n]");
        // `(?>...)` never gives back what it has passed over, so an excused word stays excused.
        format!("(?>(?:{excused}|{other_character})*){WORD}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_word_fails_a_run() {
        for line in [
            " FAIL: 3 wrong elements",
            "Test FAILED",
            "10 FAILED",
            "FAILED: 01",
            "FAIL: 0 != 36",
            "FAIL: 0.5",
            "test 0 FAILED",
            "PASSED: 0 FAILED: 3",
            "PASSED 0 FAILED 3",
            "3 FAILED 0 PASSED",
            "3 FAILED, 0 skipped",
            "FAIL at 0",
            "0 FAILED, then FAIL",
        ] {
            assert!(
                FailWord::default().is_in(&format!("start\n{line}\n")),
                "{line}"
            );
        }
    }

    #[test]
    fn a_count_of_none_and_other_words_do_not() {
        for line in [
            "FAILED: 0",
            "FAIL=0",
            " FAILED           0",
            "0 FAILED",
            "5 PASSED 0 FAILED",
            "PASSED 5 FAILED 0",
            "0 tests FAILED",
            "0/9 FAILED",
            "FAILED 0 of 9",
            "FAILED (0)",
            "0 FAILED 5 PASSED",
            "no FAILURE",
            "XFAIL",
            "failed",
            "N_FAIL_MAX=3",
        ] {
            assert!(!FailWord::default().is_in(&format!("{line}\n")), "{line}");
        }
    }

    #[test]
    fn expected_output_excuses_only_its_own_words() {
        let mut word = FailWord::default();
        word.excuse("mode: FAIL fast");
        assert!(!word.is_in("mode:   FAIL fast\n"));
        assert!(word.is_in("mode: FAIL fast\nFAILED\n"));
    }
}
