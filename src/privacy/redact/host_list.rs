//! Reads the `host` of a row: one name, a list, or a Slurm range such as `nid[001-004,007]`.

/// A range gives at most this many names, so that a huge one cannot use up the memory.
const MOST_NAMES: usize = 4096;
/// No `u64` has more digits.
const MOST_DIGITS: usize = 20;

/// The name of each host in a list: `tern1`, `tern2` and `gull` for `tern[1-2],jdoe@gull:22`.
pub fn expand(list: &str) -> Vec<String> {
    // The output of `hostname` ends in a line end, which is still escaped.
    let list = list.replace("\\n", " ").replace("\\r", " ");
    let mut names = Vec::new();
    for item in items(&list) {
        names.extend(expand_ranges(bare_host(item)));
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Splits a list at its separators, but not at the comma inside `tern[1,7]`.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    list.split(move |c: char| {
        match c {
            '[' => in_brackets = true,
            ']' => in_brackets = false,
            _ => {}
        }
        !in_brackets && (c.is_whitespace() || matches!(c, '"' | ',' | ';' | '+'))
    })
}

/// An item without the account, the port or the count of slots that schedulers add: `tern` for
/// `jdoe@tern:22` and for `tern/0*4`.
fn bare_host(item: &str) -> &str {
    let after_account = item.rsplit_once('@').map_or(item, |(_, host)| host);
    let host = match after_account.split_once([':', '/', '\\', '*']) {
        Some((host, _)) => host,
        None => after_account,
    };
    host.trim_end_matches('.')
}

/// Each name that a host with ranges stands for: `r1n1`, `r1n2`, `r2n1` and `r2n2` for
/// `r[1-2]n[1-2]`.
fn expand_ranges(host: &str) -> Vec<String> {
    // Each pair of brackets adds each of its numbers to each of the names so far.
    let mut names = vec![String::new()];
    let mut rest = host;
    while let Some((before, from_bracket)) = rest.split_once('[')
        && let Some((ranges, after)) = from_bracket.split_once(']')
    {
        let numbers = ranges.split(',').flat_map(numbers_in_range);
        let numbers: Vec<String> = numbers.take(MOST_NAMES).collect();
        names = itertools::iproduct!(&names, &numbers)
            .take(MOST_NAMES)
            .map(|(name, number)| format!("{name}{before}{number}"))
            .collect();
        rest = after;
    }
    names.into_iter().map(|name| name + rest).collect()
}

/// The numbers of `008-011` or of `7`, each padded with zeros to the width of the first.
fn numbers_in_range(range: &str) -> Vec<String> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let width = first.len().min(MOST_DIGITS);
    let (Ok(first), Ok(last)) = (first.parse::<u64>(), last.parse::<u64>()) else {
        return Vec::new();
    };
    (first..=last)
        .take(MOST_NAMES)
        .map(|number| format!("{number:0width$}"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_each_name() {
        assert_eq!(expand(r#""tern\ngull\n", "auk""#), ["tern", "gull", "auk"]);
        assert_eq!(expand("tern.lab.example."), ["tern.lab.example"]);
        assert_eq!(
            expand("tern[08-10,3], gull"),
            ["tern08", "tern09", "tern10", "tern3", "gull"]
        );
        assert_eq!(
            expand("r[1-2]n[1-2]b"),
            ["r1n1b", "r1n2b", "r2n1b", "r2n2b"]
        );
        assert_eq!(
            expand("tern1/0*4+tern2/0*4 jdoe@gull:22"),
            ["tern1", "tern2", "gull"]
        );
    }

    #[test]
    fn a_huge_range_is_cut() {
        assert_eq!(expand("n[0-99999999999][0-99999999999]").len(), MOST_NAMES);
    }
}
