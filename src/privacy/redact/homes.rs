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
    /// A folder on a scratch disk, which people also name after their work; or the value of a
    /// variable whose name ends in `USER`.
    Weak,
    /// A folder where only accounts have one, such as `/home`.
    Strong,
}

/// What the names in a folder are.
#[derive(Clone, Copy)]
enum Contents {
    /// Accounts, as surely as this.
    Accounts(Evidence),
    /// Any words. Only one with a number, such as `jdoe3`, is taken for an account.
    Anything,
}

/// An account's name in one path.
struct Account {
    name: Range<usize>,
    evidence: Evidence,
}

/// A *shard* is a folder that only spreads the accounts out: `/home/users/NAME`,
/// `/scratch/gpfs/NAME`. Each may have a number after it.
const SHARDS: [&str; 17] = [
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
    let mut searched = 0;
    while let Some(offset) = memchr::memchr(b'/', &text.as_bytes()[searched..]) {
        let slash = searched + offset;
        let path_bytes = text[slash..].bytes().take_while(|&byte| is_path_byte(byte));
        searched = slash + path_bytes.count();
        let from_slash = text[slash..searched].trim_end_matches(is_punctuation);
        let end = slash + from_slash.len();
        if let Some(start) = start_of_path(text, slash..end)
            && let Some(Account { name, evidence }) = account_in(&text[start..end])
        {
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

/// Whether a character at the end of a path belongs to the sentence: a full stop, or a curly quote.
fn is_punctuation(c: char) -> bool {
    c == '.' || (!c.is_ascii() && !c.is_alphanumeric())
}

/// The offset at which the path starts that has `from_slash` as its part from the first slash on.
/// It is `None` if this is no path from the root or from a home.
fn start_of_path(text: &str, from_slash: Range<usize>) -> Option<usize> {
    let first_slash = from_slash.start;
    let path = &text[from_slash];
    match Lead::of(&text[..first_slash]) {
        Lead::Home { length } => Some(first_slash - length),
        Lead::WebScheme => None,
        // `host/device` is no path, but `obj/../home/jdoe` may lead anywhere.
        Lead::Word if !path.contains("/../") => None,
        Lead::Word | Lead::Other => {
            // In the comment `//home/jdoe`, it starts at the second slash.
            let doubled_slashes = path[1..].bytes().take_while(|&byte| byte == b'/');
            Some(first_slash + doubled_slashes.count())
        }
    }
}

/// What stands right before the first slash of a path.
enum Lead {
    /// `~jdoe`, with its length.
    Home { length: usize },
    /// `https:`
    WebScheme,
    /// The first name of a relative path: `obj`.
    Word,
    /// A blank, a quote, a flag such as `-I`, or a variable such as `$ROOT`.
    Other,
}

impl Lead {
    /// Reads the end of a text.
    fn of(text: &str) -> Self {
        let word = last_word(text);
        let before_word = &text[..text.len() - word.len()];
        let after_tilde = word.strip_prefix('~').unwrap_or_default();
        if after_tilde.starts_with(char::is_alphabetic) {
            Self::Home { length: word.len() }
        } else if before_word.ends_with("http:") || before_word.ends_with("https:") {
            Self::WebScheme
        } else if word.starts_with(char::is_alphanumeric) && !before_word.ends_with('$') {
            Self::Word
        } else {
            Self::Other
        }
    }
}

/// The ASCII word that ends a text. In source code and in JSON, the `n` of `\n` is no part of it.
fn last_word(text: &str) -> &str {
    let in_word = |byte: &u8| byte.is_ascii() && is_path_byte(*byte);
    let length = text.bytes().rev().take_while(in_word).count();
    let (before, word) = text.split_at(text.len() - length);
    if before.ends_with('\\') && !word.is_empty() {
        &word[1..]
    } else {
        word
    }
}

/// The account that a path names, if it names one.
fn account_in(path: &str) -> Option<Account> {
    let mut parent = "";
    for part in parts(path, 0) {
        let name = &path[part.clone()];
        if let Some(evidence) = holds_accounts(parent, name) {
            return account_below(path, part.end, Contents::Accounts(evidence));
        }
        parent = name;
    }
    // No folder is known to hold accounts. That leaves `/work/jdoe3` and `~jdoe3`.
    let first = parts(path, 0).next()?;
    match &path[first.clone()] {
        "work" | "lustre" | "gpfs" => account_below(path, first.end, Contents::Anything),
        name if name.strip_prefix('~').is_some_and(is_numbered) => Some(Account {
            name: 1..first.end,
            evidence: Evidence::Weak,
        }),
        _ => None,
    }
}

/// The account below the folder that ends at `folder_end`: the first name there that is no shard.
/// Below the `/scratch` of `/scratch/users/j/jdoe/a.c`, that is `jdoe`.
fn account_below(path: &str, folder_end: usize, of_folder: Contents) -> Option<Account> {
    let mut contents = of_folder;
    for part in parts(path, folder_end) {
        let name = &path[part.clone()];
        if !is_shard(name) {
            let is_a_file = part.end == path.len() && is_file(name);
            return if is_a_file {
                None
            } else {
                contents.account(name, part)
            };
        }
        if has_the_number_of_a_job(name) {
            contents = Contents::Anything;
        }
    }
    None
}

impl Contents {
    /// The account that a `name` among these is, if it is one. It stands at `place` in its path.
    fn account(self, name: &str, place: Range<usize>) -> Option<Account> {
        let evidence = match self {
            Self::Accounts(evidence) => evidence,
            Self::Anything if is_numbered(name) => Evidence::Weak,
            Self::Anything => return None,
        };
        Some(Account {
            name: place,
            evidence,
        })
    }
}

/// Whether a folder is one of the [`SHARDS`], a number, or one letter as in `/homes/j/jdoe`.
fn is_shard(name: &str) -> bool {
    let stem = without_number(name);
    SHARDS.contains(&stem) || stem.is_empty() || name.len() == 1
}

/// Whether a name ends in a number that is too long for a mere shard: `project_465000`, `4471234`.
/// Such a folder holds whatever its job made, and no accounts.
fn has_the_number_of_a_job(name: &str) -> bool {
    const LONGEST_SHARD_NUMBER: usize = 5;
    name.len() - without_number(name).len() > LONGEST_SHARD_NUMBER
}

/// How sure it is that accounts have their directories in the folder `name`, or `None` if nothing
/// says so. `parent` is the folder above it, and is empty at the top of the file system.
fn holds_accounts(parent: &str, name: &str) -> Option<Evidence> {
    const DISKS: [&str; 5] = ["lustre", "vast", "gpfs", "gscratch", "lscratch"];
    let stem = without_number(name);
    match (parent, stem) {
        (_, "home" | "homes" | "nethome" | "users" | "Users")
        | ("usr", "workspace" | "WS")
        | ("global" | "", "u")
        | ("pscratch", "sd")
        | ("g", "g") => Some(Evidence::Strong),
        // `/p/lustre5`
        ("p", _) if DISKS.iter().any(|disk| name.starts_with(disk)) => Some(Evidence::Strong),
        // `/autofs/svm1_home1`
        _ if stem.ends_with("_home") || stem.ends_with("-home") => Some(Evidence::Strong),
        (_, "scratch") => Some(Evidence::Weak),
        // `/work2`, but not `/work`
        ("", "lustre" | "gpfs" | "work") if stem != name => Some(Evidence::Weak),
        _ => None,
    }
}

/// Where each name between the slashes of a path stands, from the offset `from` on.
fn parts(path: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let names = path.as_bytes()[from..].split(|&byte| byte == b'/');
    let mut start = from;
    let ranges = names.map(move |name| {
        let range = start..start + name.len();
        start = range.end + 1;
        range
    });
    ranges.filter(|range| !range.is_empty())
}

fn is_file(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else {
        return false;
    };
    EXTENSIONS
        .iter()
        .any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether a name starts with a letter and ends with a digit, as `jdoe3` does.
fn is_numbered(name: &str) -> bool {
    name.starts_with(char::is_alphabetic) && name.ends_with(|c: char| c.is_ascii_digit())
}

/// A name without the digits at its end: `tern` for `tern12`.
pub fn without_number(name: &str) -> &str {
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
