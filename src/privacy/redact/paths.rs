//! The shapes of private paths and domains.

use super::is_generic;
use crate::syntax::Dialect;
use std::ops::Range;

pub fn is_path_byte(byte: u8) -> bool {
    static IN_PATH: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte < 0x80 {
            table[byte as usize] = byte.is_ascii_alphanumeric()
                || matches!(byte, b'/' | b'.' | b'_' | b'-' | b'+' | b'@' | b'~' | b'%');
            byte += 1;
        }
        table
    };
    IN_PATH[usize::from(byte)]
}

/// Each path from its first slash or its `~` on: after a flag (`-I/x`), a variable or `..` too, but not in
/// a web address or in words such as `host/device`.
pub fn absolute_paths(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut from) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let slash = from + memchr::memchr(b'/', &bytes[from..])?;
            let lead = bytes[from..slash]
                .iter()
                .rev()
                .take_while(|&&byte| is_path_byte(byte) && byte < 0x80)
                .count();
            from = slash
                + bytes[slash..]
                    .iter()
                    .take_while(|&&byte| is_path_byte(byte))
                    .count();
            let path = text[slash..from]
                .trim_end_matches(|c: char| c == '.' || !c.is_ascii() && !c.is_alphanumeric());
            // In source code and in JSON, `\n` is no part of the word after it.
            let escape = usize::from(lead > 0 && bytes[..slash - lead].ends_with(b"\\"));
            let (before, word) = bytes[..slash].split_at(slash - lead + escape);
            if matches!(word, [b'~', first, ..] if first.is_ascii_alphabetic()) {
                return Some(before.len()..slash + path.len());
            }
            let is_web = before.ends_with(b"http:") || before.ends_with(b"https:");
            let is_prose = word.first().is_some_and(u8::is_ascii_alphanumeric)
                && !before.ends_with(b"$")
                && !path.contains("/../");
            let extra_slashes = path.len() - path.trim_start_matches('/').len() - 1;
            if !is_web && !is_prose && path.len() > extra_slashes + 1 {
                return Some(slash + extra_slashes..slash + path.len());
            }
        }
    })
}

/// Whether accounts have their directories in the folder `name` inside `parent`, on laptops and at HPC centres.
/// `parent` is empty at the top of the file system.
fn holds_accounts(parent: &str, name: &str) -> bool {
    let stem = stem(name);
    match (parent, stem) {
        (_, "home" | "homes" | "nethome" | "users" | "Users" | "scratch") => true,
        ("usr", "workspace" | "WS") | ("global" | "", "u") | ("pscratch", "sd") | ("g", "g") => {
            true
        }
        ("p", _) => ["lustre", "vast", "gpfs", "gscratch", "lscratch"]
            .iter()
            .any(|system| name.starts_with(system)),
        ("", "lustre" | "gpfs" | "work") => stem != name,
        _ => stem.ends_with("_home") || stem.ends_with("-home"),
    }
}

/// A folder that only spreads the accounts out: `/home/users/NAME`, `/global/homes/a/NAME`, `/scratch/gpfs/NAME`.
fn is_shard(name: &str) -> bool {
    const SHARDS: [&str; 16] = [
        "", "users", "home", "scratch", "hcoda", "hice", "wsa", "wsb", "gpfs", "lustre", "local",
        "project_", "staff", "students", "faculty", "global",
    ];
    name.len() == 1 || SHARDS.contains(&stem(name))
}

/// A batch job's or a project's number: what lies below may be an account, or anything else.
fn is_job(name: &str) -> bool {
    name.len() - stem(name).len() > 5
}

fn names_file(name: &str) -> bool {
    const BUILT: [&str; 14] = [
        "h", "hpp", "inc", "mod", "o", "a", "so", "ll", "bc", "out", "log", "txt", "dat", "exe",
    ];
    Dialect::of_file(name).is_some()
        || name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| BUILT.contains(&extension))
}

/// A name without the digits at its end.
fn stem(name: &str) -> &str {
    &name[..name.len() - name.bytes().rev().take_while(u8::is_ascii_digit).count()]
}

/// The last part of a per-user directory, within a path.
pub struct UserDir {
    pub name: Range<usize>,
    /// Whether the name is surely an account's. Under `/work`, or under a job's number, it may be any word.
    pub is_account: bool,
}

pub fn user_dir(path: &str) -> Option<UserDir> {
    let parts = || {
        let mut start = 0;
        let parts = path
            .as_bytes()
            .split(|&byte| byte == b'/')
            .map(move |part| {
                start += part.len() + 1;
                start - part.len() - 1..start - 1
            });
        parts.filter(|part| !part.is_empty())
    };
    let found = |name: Range<usize>, is_sure: bool| {
        let word = &path[name.clone()];
        let is_numbered =
            word.starts_with(char::is_alphabetic) && stem(word) != word && !is_shard(word);
        UserDir {
            name,
            is_account: is_sure || is_numbered,
        }
    };
    let below = |parts: &mut dyn Iterator<Item = Range<usize>>, mut is_sure: bool| {
        let mut last = None;
        for part in parts.filter(|part| part.end < path.len() || !names_file(&path[part.clone()])) {
            let name = &path[part.clone()];
            if !is_shard(name) {
                return Some(found(part, is_sure));
            }
            is_sure &= !is_job(name);
            last = Some(UserDir {
                name: part,
                is_account: false,
            });
        }
        last
    };
    let (mut rest, mut parent) = (parts(), "");
    if rest.any(|part| {
        holds_accounts(
            std::mem::replace(&mut parent, &path[part.clone()]),
            &path[part],
        )
    }) {
        return below(&mut rest, true);
    }
    if path.starts_with('~') {
        return parts().next().map(|part| found(1..part.end, false));
    }
    let is_shared = ["/work/", "/lustre/", "/gpfs/"]
        .iter()
        .any(|root| path.starts_with(root));
    is_shared
        .then(|| below(&mut parts().skip(1), false))?
        .filter(|dir| !is_generic(&path[dir.name.clone()]))
}

pub fn is_tmp(path: &str) -> bool {
    path.starts_with("/tmp/") || path.starts_with("/var/tmp/")
}

/// The length of a path's directory, when that is one under `/tmp`.
pub fn tmp_dir(path: &str) -> Option<usize> {
    let inside = path.find("/tmp/").filter(|_| is_tmp(path))? + "/tmp/".len();
    let last = path.rfind('/')?;
    // A last part without an extension is taken for a file only where a directory precedes it.
    if last >= inside {
        Some(last)
    } else {
        (path.len() > inside && !path[inside..].contains('.')).then_some(path.len())
    }
}

/// The length of the domain that starts this text: `.llnl.gov` and `.local`, but not `.log` or `.4471.out`.
pub fn domain_length(text: &str) -> usize {
    const ENDINGS: &str = "gov edu org com net mil int io local localdomain lan internal cluster hpc cloud \
        uk de fr ch it es nl se fi no dk at be cz pl eu jp cn kr tw in sg au nz ca us br";
    let Some(rest) = text.strip_prefix('.') else {
        return 0;
    };
    let run = rest
        .bytes()
        .take(255)
        .take_while(|&byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
        .count();
    let (mut end, mut domain) = (0, 0);
    for label in rest[..run].split('.').take_while(|label| !label.is_empty()) {
        end += label.len() + 1;
        if ENDINGS
            .split_whitespace()
            .any(|ending| ending.eq_ignore_ascii_case(label))
        {
            domain = end;
        }
    }
    domain
}
