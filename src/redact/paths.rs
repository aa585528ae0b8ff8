//! The shapes of private paths and domains.

use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// What stands before the account name in a per-user directory, on laptops and at HPC centres.
static USER_ROOT: LazyLock<Regex> = LazyLock::new(|| {
    let roots = [
        r"/(?:home|homes|home[0-9]+|nethome|[uU]sers|scratch[0-9]*|pscratch/sd|global/u[0-9]|ccs/home|usr/workspace|usr/WS[0-9])",
        r"/p/(?:lustre|vast|gpfs|gscratch|lscratch)[a-z0-9]*|/g/g[0-9]+|^/u|^/(?:lustre|gpfs|work)[0-9]+",
    ];
    let shards = r"(?:/+(?:users?|home|scratch|hcoda[0-9]|hice[0-9]|ws[ab]|[a-z]|[0-9]+))*";
    Regex::new(&format!("(?:{}){shards}/+", roots.join("|"))).expect("a valid expression")
});

pub fn is_path_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'_' | b'-' | b'+' | b'@' | b'~' | b'%' | 0x80..)
}

/// Each path from its first slash on: after a flag (`-I/x`), a variable or `..` too, but not in
/// a web address or in words such as `host/device`.
pub fn absolute_paths(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut from) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let slash = from + memchr::memchr(b'/', &bytes[from..])?;
            let lead = bytes[from..slash].iter().rev().take_while(|&&byte| is_path_byte(byte) && byte < 0x80).count();
            from = slash + bytes[slash..].iter().take_while(|&&byte| is_path_byte(byte)).count();
            let (before, word) = bytes[..slash].split_at(slash - lead);
            let is_web = before.ends_with(b"http:") || before.ends_with(b"https:");
            let is_prose = word.first().is_some_and(u8::is_ascii_alphanumeric) && !matches!(before, [.., b'$' | b'\\']);
            let path = text[slash..from].trim_end_matches(|c: char| c == '.' || !c.is_ascii() && !c.is_alphanumeric());
            let extra_slashes = path.len() - path.trim_start_matches('/').len() - 1;
            if !is_web && !is_prose && path.len() > extra_slashes + 1 {
                return Some(slash + extra_slashes..slash + path.len());
            }
        }
    })
}

/// Where the account name stands in a path through a per-user directory.
pub fn user_dir(path: &str) -> Option<Range<usize>> {
    let start = USER_ROOT.find(path)?.end();
    let end = path[start..].find('/').map_or(path.len(), |length| start + length);
    (end > start).then_some(start..end)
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
    let Some(rest) = text.strip_prefix('.') else { return 0 };
    let run = rest.bytes().take(255).take_while(|&byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte)).count();
    let (mut end, mut domain) = (0, 0);
    for label in rest[..run].split('.').take_while(|label| !label.is_empty()) {
        end += label.len() + 1;
        if ENDINGS.split_whitespace().any(|ending| ending.eq_ignore_ascii_case(label)) {
            domain = end;
        }
    }
    domain
}
