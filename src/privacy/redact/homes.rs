//! Knows where laptops and computing centres keep the directories of accounts.
//!
//! Output needs none of this, for there every unknown path is private. It serves to learn the
//! names of accounts, and to tell which paths a recipe or a program may not hold.

use std::ops::Range;

/// An account's directory in a text.
pub struct Home {
    /// From the start of the path to the end of the name.
    pub directory: Range<usize>,
    pub name: Range<usize>,
    pub evidence: Evidence,
}

/// How well a path shows that a word is the name of an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A folder on a scratch disk, which people also name after their work.
    Weak,
    /// A folder where only accounts have one, such as `/home`.
    Strong,
}

/// Folders that only spread the accounts out: `/home/users/NAME`, `/scratch/gpfs/NAME`.
const SHARDS: [&str; 18] = [
    "",
    "users",
    "jusers",
    "userexternal",
    "home",
    "scratch",
    "hcoda",
    "hice",
    "wsa",
    "wsb",
    "gpfs",
    "lustre",
    "local",
    "project_",
    "staff",
    "students",
    "faculty",
    "global",
];

/// The last part of a path is a file, and no account, if it has one of these extensions.
const EXTENSIONS: [&str; 24] = [
    "c", "cc", "cpp", "cxx", "f", "for", "f90", "f95", "f03", "f08", "h", "hpp", "inc", "mod", "o",
    "a", "so", "ll", "bc", "out", "log", "txt", "dat", "exe",
];

/// Each account's directory in the text.
pub fn find(text: &str) -> Vec<Home> {
    let mut homes = Vec::new();
    let mut from = 0;
    while let Some(offset) = memchr::memchr(b'/', &text.as_bytes()[from..]) {
        let slash = from + offset;
        from = slash
            + text[slash..]
                .bytes()
                .take_while(|&byte| is_path_byte(byte))
                .count();
        let path = text[slash..from].trim_end_matches(is_punctuation);
        let Some(start) = start_of_path(&text[..slash], path) else {
            continue;
        };
        if let Some((name, evidence)) = account_in(&text[start..slash + path.len()]) {
            homes.push(Home {
                directory: start..start + name.end,
                name: start + name.start..start + name.end,
                evidence,
            });
        }
    }
    homes
}

/// Whether a text is an absolute path with no blank or other odd character.
pub fn is_plain_path(text: &str) -> bool {
    text.starts_with('/') && text.bytes().all(is_path_byte)
}

fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
        || matches!(
            byte,
            b'/' | b'.' | b'_' | b'-' | b'+' | b'@' | b'~' | b'%' | 0x80..
        )
}

fn is_punctuation(c: char) -> bool {
    c == '.' || !c.is_ascii() && !c.is_alphanumeric()
}

/// Where a path starts, given the text `before` its first slash and the `rest` from there. It may
/// follow a flag (`-I/x`), a variable or `..`. A web address and `host/device` are no paths.
fn start_of_path(before: &str, rest: &str) -> Option<usize> {
    let word = last_word(before);
    let before_word = &before[..before.len() - word.len()];
    if word
        .strip_prefix('~')
        .is_some_and(|name| name.starts_with(char::is_alphabetic))
    {
        return Some(before_word.len());
    }
    let is_web = before_word.ends_with("http:") || before_word.ends_with("https:");
    let is_relative = word.starts_with(char::is_alphanumeric) && !before_word.ends_with('$');
    if is_web || is_relative && !rest.contains("/../") {
        return None;
    }
    // Of `//home`, the last slash starts the path.
    let slashes = rest.len() - rest.trim_start_matches('/').len();
    Some(before.len() + slashes - 1)
}

/// The ASCII word that ends a text. In source code and in JSON, `\n` is no part of it.
fn last_word(text: &str) -> &str {
    let in_word = |byte: &u8| byte.is_ascii() && is_path_byte(*byte);
    let start = text.len() - text.bytes().rev().take_while(in_word).count();
    let follows_a_backslash = start < text.len() && text[..start].ends_with('\\');
    &text[start + usize::from(follows_a_backslash)..]
}

/// The name of the account in a path.
fn account_in(path: &str) -> Option<(Range<usize>, Evidence)> {
    let mut parent = "";
    for part in parts(path, 0) {
        let name = &path[part.clone()];
        if let Some(evidence) = holds_accounts(parent, name) {
            return account_below(path, part.end, Some(evidence));
        }
        parent = name;
    }
    let first = parts(path, 0).next()?;
    match &path[first.clone()] {
        "work" | "lustre" | "gpfs" => account_below(path, first.end, None),
        name if name.starts_with('~') && is_numbered(&name[1..]) => {
            Some((1..first.end, Evidence::Weak))
        }
        _ => None,
    }
}

/// The first name after `from` that is no shard. Where the layout gives no evidence, any word may
/// stand, and only a name such as `jdoe3` is taken.
fn account_below(
    path: &str,
    from: usize,
    mut evidence: Option<Evidence>,
) -> Option<(Range<usize>, Evidence)> {
    const LONGEST_SHARD_NUMBER: usize = 5;
    for part in parts(path, from) {
        let name = &path[part.clone()];
        if name.len() == 1 || SHARDS.contains(&stem(name)) {
            // A job's or a project's number
            if name.len() - stem(name).len() > LONGEST_SHARD_NUMBER {
                evidence = None;
            }
        } else if part.end == path.len() && is_file(name) {
            return None;
        } else {
            let evidence = evidence.or(is_numbered(name).then_some(Evidence::Weak))?;
            return Some((part, evidence));
        }
    }
    None
}

/// Whether accounts have their directories in the folder `name` inside `parent`, which is empty
/// at the top of the file system.
fn holds_accounts(parent: &str, name: &str) -> Option<Evidence> {
    const DISKS: [&str; 5] = ["lustre", "vast", "gpfs", "gscratch", "lscratch"];
    match (parent, stem(name)) {
        (_, "home" | "homes" | "nethome" | "users" | "Users")
        | ("usr", "workspace" | "WS")
        | ("global" | "", "u")
        | ("pscratch", "sd")
        | ("g", "g") => Some(Evidence::Strong),
        ("p", _) if DISKS.iter().any(|disk| name.starts_with(disk)) => Some(Evidence::Strong),
        (_, stem) if stem.ends_with("_home") || stem.ends_with("-home") => Some(Evidence::Strong),
        (_, "scratch") => Some(Evidence::Weak),
        ("", stem @ ("lustre" | "gpfs" | "work")) if stem != name => Some(Evidence::Weak),
        _ => None,
    }
}

/// Where each name in a path stands, from an offset on.
fn parts(path: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = from;
    let parts = path.as_bytes()[from..]
        .split(|&byte| byte == b'/')
        .map(move |part| {
            let range = start..start + part.len();
            start = range.end + 1;
            range
        });
    parts.filter(|part| !part.is_empty())
}

fn is_file(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        EXTENSIONS
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
    })
}

fn is_numbered(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && stem(name) != name
}

/// A name without the digits at its end.
fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accounts(text: &str) -> Vec<(&str, Evidence)> {
        find(text)
            .into_iter()
            .map(|home| (&text[home.name], home.evidence))
            .collect()
    }

    #[test]
    fn a_home_is_strong_evidence() {
        for path in [
            "-I/home/jdoe/inc",
            "/global/homes/j/jdoe.",
            "‘/g/g12/jdoe’",
            "a\\n/p/lustre5/jdoe/x.c",
            "obj/../../autofs/svm1_home1/jdoe/x.c",
            "//p/home/jusers/jdoe",
        ] {
            assert_eq!(accounts(path), [("jdoe", Evidence::Strong)], "{path}");
        }
    }

    #[test]
    fn a_scratch_disk_is_weak_evidence() {
        for path in [
            "/scratch/gpfs/jdoe3/x",
            "/scratch/project_465000/jdoe3",
            "/work/jdoe3",
            "~jdoe3/x",
        ] {
            assert_eq!(accounts(path), [("jdoe3", Evidence::Weak)], "{path}");
        }
    }

    #[test]
    fn other_paths_name_nobody() {
        let text = "/scratch/4471234/offload/k.c /work/tools /home/k.c see/users/table / // \
                    https://github.com/users/jdoe /usr/lib/libc.so ~mask/2";
        assert_eq!(accounts(text), []);
    }
}
