//! Reads the `host` of a row: one name, a list, or a Slurm range such as `nid[001-004,007]`.

/// More names than any job of ours has nodes. A range is cut here.
const MOST_NAMES: usize = 4096;

/// The names of the hosts, without the accounts, ports and slot counts that schedulers add.
pub fn expand(list: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut in_brackets = false;
    let ends_an_item = |c: char| {
        in_brackets = c == '[' || in_brackets && c != ']';
        !in_brackets && (c.is_whitespace() || "\",;+".contains(c))
    };
    // The output of `hostname` ends in a line end, which is still escaped.
    let list = list.replace("\\n", " ").replace("\\r", " ");
    for item in list.split(ends_an_item) {
        let host = item.rsplit('@').next().unwrap_or(item);
        let host = host.split([':', '/', '\\', '*']).next().unwrap_or(host);
        names.extend(expand_ranges(host.trim_end_matches('.')));
    }
    names.retain(|name| !name.is_empty());
    names
}

fn expand_ranges(mut pattern: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    while let Some((before, rest)) = pattern.split_once('[')
        && let Some((ranges, after)) = rest.split_once(']')
    {
        let numbers: Vec<String> = ranges
            .split(',')
            .flat_map(numbers)
            .take(MOST_NAMES)
            .collect();
        let longer = itertools::iproduct!(&names, &numbers).take(MOST_NAMES);
        names = longer
            .map(|(name, number)| format!("{name}{before}{number}"))
            .collect();
        pattern = after;
    }
    names.into_iter().map(|name| name + pattern).collect()
}

/// The numbers of `008-011` or `7`, as wide as the first is written.
fn numbers(range: &str) -> Vec<String> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let width = first.len().min(20);
    match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) => (first..=last)
            .take(MOST_NAMES)
            .map(|number| format!("{number:0width$}"))
            .collect(),
        _ => Vec::new(),
    }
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
