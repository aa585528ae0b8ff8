//! The order of releases, and which of them are pre-releases.

use super::{Date, FamilyId};
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A commit's hash, in a lower-case version: `22.0.0git-9f3a1c`, `6.4.0+g1a2b3c4`.
static HASH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:(git)\.?|[-+_ (@~]g?|\.g)([0-9a-f]{6,40})(?-u:\b)").expect("a valid expression")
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
        let tokens = tokens(&version);
        let mut order = Self {
            is_branch: false,
            release: Vec::new(),
            maturity: Maturity::Released,
            step: Vec::new(),
        };
        for (position, token) in tokens.iter().enumerate() {
            let is_past_maturity = order.maturity != Maturity::Released;
            if is_past_maturity {
                order.step.extend(token.parse::<u128>().ok());
            } else if let Ok(number) = token.parse() {
                order.release.push(number);
            } else {
                let follows_number = !order.release.is_empty();
                let precedes_number = tokens.get(position + 1).is_some_and(|next| is_number(next));
                order.maturity = maturity(token, follows_number && precedes_number);
                order.is_branch = order.maturity == Maturity::Development && !follows_number;
            }
        }
        // A name with no number at all is most likely a branch too.
        order.is_branch |= order.release.is_empty();
        while order.release.last() == Some(&0) {
            order.release.pop();
        }
        order
    }
}

/// When some versions of each family first ran. It orders those that [`VersionOrder`] finds equal.
pub type FirstRuns = BTreeMap<(FamilyId, String), Date>;

/// Whether a version says that it is a development build, an alpha, a beta or a candidate.
pub fn is_prerelease(version: &str) -> bool {
    VersionOrder::of(version).maturity != Maturity::Released
}

/// Whether a toolchain's `build` names a commit, as `3f9c2ab` does, and not a kind of install.
pub fn is_commit(build: &str) -> bool {
    let digits = build.strip_prefix('g').unwrap_or(build);
    (7..=40).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `a` and `b` count only `between_numbers`, as in `7.0a1`: `2023b` is a release.
fn maturity(word: &str, between_numbers: bool) -> Maturity {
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

/// Drops each hash, but not the word `git` before it. A date or a build number can look like a
/// hash, and stays.
fn without_hash(version: &str) -> String {
    let keep_or_drop = |found: &regex::Captures| {
        let digits = &found[2];
        let date = digits.trim_start_matches(['a', 'b']);
        let is_date = date.len() >= 8 && date.starts_with("20") && is_number(date);
        let is_build_number =
            is_number(digits) && !version.contains("git") && !found[0].contains('g');
        if is_date || is_build_number {
            found[0].to_owned()
        } else {
            found.get(1).map_or("", |git| git.as_str()).to_owned()
        }
    };
    HASH.replace_all(version, keep_or_drop).into_owned()
}

/// The runs of digits and the runs of letters.
fn tokens(version: &str) -> Vec<String> {
    let alike = |a: &u8, b: &u8| a.is_ascii_digit() == b.is_ascii_digit();
    let words = version.split(|c: char| !c.is_ascii_alphanumeric());
    let runs = words.flat_map(|word| word.as_bytes().chunk_by(alike));
    runs.map(|run| String::from_utf8_lossy(run).into_owned())
        .collect()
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
