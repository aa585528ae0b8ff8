//! The order of releases, and which of them are pre-releases.

use super::{Date, FamilyId};
use regex::{Captures, Regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// What may be a commit's hash, with the sign before it, in a lower-case version:
/// `22.0.0git-9f3a1c`, `22.0.0git.9f3a1c`, `6.4.0+g1a2b3c4`, `main@9f3a1c77`.
static HASH: LazyLock<Regex> = LazyLock::new(|| {
    let after_git = r"(?<git>git)\.?";
    let after_sign = r"[-+_ (@~]g?";
    let after_dot = r"\.g";
    let digits = r"(?<digits>[0-9a-f]{6,40})(?-u:\b)";
    Regex::new(&format!("(?:{after_git}|{after_sign}|{after_dot}){digits}"))
        .expect("a valid expression")
});

/// How far a version has come, the earliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Maturity {
    Development,
    Alpha,
    Beta,
    Preview,
    Candidate,
    Released,
}

/// A version's place among those of its family, as their makers order them: number by number, so
/// that 25.9 comes before 25.11; dev, alpha, beta and rc before the release; `trunk` and `main`
/// last. Versions that differ only by a hash are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VersionOrder {
    /// It names a branch, with no release number before it.
    is_branch: bool,
    /// Without trailing zeros, so that `22` is `22.0.0`.
    release: Vec<u128>,
    maturity: Maturity,
    /// The numbers after the word for its maturity, as the 2 of `rc2`.
    step: Vec<u128>,
}

impl VersionOrder {
    /// Reads any text. Words that it does not know are passed over.
    pub fn of(version: &str) -> Self {
        let version = without_hash(&version.to_ascii_lowercase());
        // `7.0.0-rc2` is the release 7.0.0, the word `rc`, and the step 2.
        let tokens = tokens(&version);
        let (position_of_word, maturity) = find_maturity(&tokens);
        let mut release = numbers(&tokens[..position_of_word]);
        let step = numbers(&tokens[position_of_word..]);
        let is_branch = release.is_empty();
        while release.last() == Some(&0) {
            release.pop();
        }
        Self {
            is_branch,
            release,
            maturity,
            step,
        }
    }
}

/// The date of the first run of a release, by its family and its version. It orders the builds
/// that differ only by a hash, which [`VersionOrder`] finds equal.
pub type FirstRuns = BTreeMap<(FamilyId, String), Date>;

/// Whether a version says that it is a development build, an alpha, a beta or a candidate.
pub fn is_prerelease(version: &str) -> bool {
    VersionOrder::of(version).maturity != Maturity::Released
}

/// Whether a toolchain's `build` names a commit, as `3f9c2ab` does, and not a kind of install.
pub fn is_commit(build: &str) -> bool {
    let digits = build.strip_prefix('g').unwrap_or(build);
    let is_hex = digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hex && (7..=40).contains(&digits.len()) && !is_date(build)
}

/// The position of the first token that marks a pre-release, and what it says. Without one, the
/// position is the end, and the version is released.
fn find_maturity(tokens: &[String]) -> (usize, Maturity) {
    for (position, token) in tokens.iter().enumerate() {
        let follows_number = tokens[..position].iter().any(|token| is_number(token));
        let precedes_number = tokens.get(position + 1).is_some_and(|next| is_number(next));
        let maturity = maturity_of_word(token, follows_number && precedes_number);
        if maturity != Maturity::Released {
            return (position, maturity);
        }
    }
    (tokens.len(), Maturity::Released)
}

/// What one word of a version says. `a` and `b` count only `between_numbers`, as in `7.0a1`:
/// `2023b` is a release.
fn maturity_of_word(word: &str, between_numbers: bool) -> Maturity {
    match word {
        "dev" | "devel" | "develop" | "git" | "svn" | "nightly" | "snapshot" | "experimental"
        | "trunk" | "main" | "master" | "mainline" | "head" | "latest" | "tip" | "tot"
        | "staging" | "init" => Maturity::Development,
        "alpha" => Maturity::Alpha,
        "a" if between_numbers => Maturity::Alpha,
        "beta" => Maturity::Beta,
        "b" if between_numbers => Maturity::Beta,
        "pre" | "preview" | "prerelease" => Maturity::Preview,
        "rc" => Maturity::Candidate,
        _ => Maturity::Released,
    }
}

/// Drops each hash, but not the word `git` before it, which marks a development build.
fn without_hash(version: &str) -> String {
    let what_stays = |found: &Captures| {
        if !is_really_a_hash(found, version) {
            found[0].to_owned()
        } else if found.name("git").is_some() {
            "git".to_owned()
        } else {
            String::new()
        }
    };
    HASH.replace_all(version, what_stays).into_owned()
}

/// Whether a match of [`HASH`] in a version is neither a date nor a build number.
fn is_really_a_hash(found: &Captures, version: &str) -> bool {
    let digits = &found["digits"];
    // In `7.0.0-a20261001`, the `a` is for alpha and the rest is a date.
    if is_date(digits.trim_start_matches(['a', 'b'])) {
        return false;
    }
    // With no letter among the digits, only a mark of git tells: `6.4.0-1234567` has a build
    // number, but `6.4.0-g1234567` and `22git-1234567` have a hash.
    let has_g_before_digits = found[0].contains('g');
    !is_number(digits) || has_g_before_digits || version.contains("git")
}

/// The runs of digits and the runs of letters: `7`, `0`, `rc` and `2` for `7.0-rc2`.
fn tokens(version: &str) -> Vec<String> {
    let are_of_one_kind = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    let mut tokens = Vec::new();
    for word in version.split(|c: char| !c.is_ascii_alphanumeric()) {
        for run in word.as_bytes().chunk_by(are_of_one_kind) {
            tokens.push(String::from_utf8_lossy(run).into_owned());
        }
    }
    tokens
}

/// The values of those tokens that are numbers.
fn numbers(tokens: &[String]) -> Vec<u128> {
    tokens
        .iter()
        .filter_map(|token| token.parse().ok())
        .collect()
}

/// `20261001`, perhaps with a time after it.
fn is_date(text: &str) -> bool {
    text.len() >= 8 && text.starts_with("20") && is_number(text)
}

fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_ordered_as_their_makers_order_them() {
        let in_order = [
            "6.4.1",
            "7.0.0.dev3",
            "7.0.0a20261001",
            "7.0.0-beta2",
            "7.0.0b10",
            "7.0.0-RC1",
            "7.0.0-rc2",
            "7",
            "7.0.0-1",
            "9.1",
            "22.0.0git",
            "22.0.0git-20261001",
            "22.0.0git-20261102",
            "22.1.0-rc1",
            "25.9",
            "25.11",
            "AFAR 25.11.1",
            "2023b",
            "trunk",
            "trunk-20261001",
        ];
        for pair in in_order.windows(2) {
            assert!(
                VersionOrder::of(pair[0]) < VersionOrder::of(pair[1]),
                "{pair:?}"
            );
        }
    }

    #[test]
    fn a_name_without_a_number_is_never_the_earlier_release() {
        for name in ["amd-staging", "tip", "ToT", "custom"] {
            assert!(
                VersionOrder::of("19.1.7") < VersionOrder::of(name),
                "{name}"
            );
        }
    }

    #[test]
    fn a_date_is_no_commit() {
        assert!(is_commit("3f9c2ab") && is_commit("g20261001"));
        assert!(!is_commit("20261001") && !is_commit("debug"));
    }

    #[test]
    fn a_hash_has_no_order() {
        for [a, b] in [
            ["22.0.0git-9f3a1c", "22.0.0git-2ab44e"],
            ["22.0.0git-1234567", "22.0.0git (b123456)"],
            ["6.4.0+g1a2b3c4", "6.4.0+gffe0012"],
            ["6.4.0+g1234567", "6.4.0+gffe0012"],
            ["main@9f3a1c77", "main@2ab44e01"],
        ] {
            assert_eq!(VersionOrder::of(a), VersionOrder::of(b), "{a}");
        }
    }

    #[test]
    fn a_prerelease_is_told_by_a_whole_word() {
        for version in [
            "23.0.0git",
            "7.0.0-rc1",
            "7.0a1",
            "main",
            "amd-staging",
            "llvmorg-22-init-1234-gabcdef12",
            "16.0.0 (experimental)",
        ] {
            assert!(is_prerelease(version), "{version}");
        }
        for version in [
            "24.3.0",
            "2023b",
            "12.2-arch1",
            "11-devtoolset",
            "6.2.0-b12c4f9",
        ] {
            assert!(!is_prerelease(version), "{version}");
        }
    }
}
