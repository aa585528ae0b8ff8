//! The order of releases.

use std::cmp::Ordering;

/// Number by number, so 25.9 comes before 25.11. A pre-release (`22.0.0-rc1`) precedes its release.
pub fn compare_versions(a: &str, b: &str) -> Ordering {
    key(a).cmp(&key(b)).then_with(|| a.cmp(b))
}

fn key(version: &str) -> (Vec<u128>, bool, Vec<u128>) {
    let lower = version.to_ascii_lowercase();
    let mark = ["alpha", "beta", "rc", "pre", "dev", "git"]
        .iter()
        .filter_map(|mark| lower.find(mark))
        .min();
    let (release, preview) = lower.split_at(mark.unwrap_or(lower.len()));
    (numbers(release), preview.is_empty(), numbers(preview))
}

fn numbers(text: &str) -> Vec<u128> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_sort_by_number() {
        let sorted = [
            "9.1",
            "22.0.0-rc1",
            "22.0.0-rc2",
            "22.0.0",
            "22.0.0-1",
            "25.9",
            "25.11",
            "25.11.1",
        ];
        let mut versions = sorted;
        versions.reverse();
        versions.sort_by(|a, b| compare_versions(a, b));
        assert_eq!(versions, sorted);
    }
}
