//! Checks the names and small values that people write: ids, file names, URLs, hashes and dates.
//! Each check gives the value, or a problem that says how to mend it.

use super::Fields;
use crate::catalog::{Config, Date, FamilyId, Program, Sha, TargetId, ToolchainId};
use crate::diagnostic::{Checked, Problem, suggest};
use crate::limits;

/// Whether a name is safe as a file name, an anchor and a shell word.
pub fn is_simple(name: &str) -> bool {
    name.len() <= limits::NAME
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-.+".contains(&byte))
}

/// Reads the `id` of a table, and reports one that is missing or not [simple](is_simple).
pub fn simple_id(fields: &mut Fields) -> String {
    let id = fields.required("id");
    if !id.trim().is_empty() && !is_simple(&id) {
        let fix = "start with a letter or a digit, and use only those, `_`, `-`, `.` and `+`";
        fields.error("id", format!("`{id}` cannot be an id"), fix);
    }
    id
}

/// Checks the id of an issue or a control. It may be any path that is valid on every file system.
pub fn check_id(id: &str) -> Checked<String> {
    let is_bad_part = |part: &str| part.is_empty() || part.starts_with('.');
    if id.split('/').any(is_bad_part) || id.contains(|c: char| c.is_control() || c == '\\') {
        return Err(Problem::new(
            format!("`{}` cannot be an id", id.escape_debug()),
            "use a path such as `fuzz/map-close`, with no empty part and none that starts with \
             a dot",
        ));
    }
    if crate::catalog::page_name(id).len() > limits::NAME {
        let cause = format!("the id is longer than {} bytes", limits::NAME);
        return Err(Problem::new(cause, "shorten it"));
    }
    Ok(id.to_owned())
}

/// A name under which a file can be saved beside a program, and be given to a compiler.
pub fn file_name(name: &str) -> Checked<String> {
    // A compiler takes `-x` for an option, and `@x` for a file of options.
    let is_unsafe = name.starts_with(['.', '-', '@'])
        || name.contains(|c: char| c.is_control() || "/\\:".contains(c));
    let is_taken = [Program::NAME, "run.sh"].contains(&name);
    if is_unsafe || is_taken || name.is_empty() || name.len() > limits::NAME {
        return Err(Problem::new(
            format!(
                "`{}` cannot be the name of a source file",
                name.escape_debug()
            ),
            "use a name such as `kernel.f90`; a folder goes in `build_dir`",
        ));
    }
    Ok(name.to_owned())
}

/// A web address that is safe in a link.
pub fn url(text: &str) -> Checked<String> {
    let rest = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"));
    let is_unsafe = |c: char| c.is_whitespace() || c.is_control() || "<>\"`".contains(c);
    if rest.is_none_or(|rest| rest.is_empty() || rest.contains(is_unsafe)) {
        let cause = format!("`{text}` is not a web address");
        return Err(Problem::new(cause, "write it in full, from `https://` on"));
    }
    Ok(text.to_owned())
}

/// The name of a variable, in a recipe or in the environment.
pub fn variable(name: &str) -> Checked<()> {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_word || name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) {
        let cause = format!("`{name}` cannot be the name of a variable");
        return Err(Problem::new(cause, "use letters, digits and `_`"));
    }
    Ok(())
}

/// A program's hash, or `*` for any.
pub fn sha(text: &str) -> Checked<String> {
    let is_hash =
        text.len() >= Sha::FEWEST_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_hash && text != "*" {
        let fix = "write the first 12 hex digits of the program's SHA-256, or `*`";
        return Err(Problem::new(format!("`{text}` is not a hash"), fix));
    }
    Ok(text.to_owned())
}

/// A time limit.
pub fn seconds(text: &str) -> Checked<u32> {
    let fix = "write a whole number of seconds above 0";
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0);
    seconds.ok_or_else(|| Problem::new(format!("`{text}` is not a time limit"), fix))
}

/// A day or an instant.
pub fn date(text: &str) -> Checked<Date> {
    let fix = "write it as 2026-10-22 or 2026-10-22T09:14:03Z";
    Date::parse(text).ok_or_else(|| Problem::new(format!("`{text}` is not an ISO 8601 date"), fix))
}

/// A toolchain of the catalog, by its id or an alias.
pub fn toolchain(config: &Config, name: &str) -> Checked<ToolchainId> {
    config
        .toolchain(name)
        .ok_or_else(|| unknown("toolchain", name, config.toolchain_ids()))
}

/// A target of the catalog.
pub fn target(config: &Config, id: &str) -> Checked<TargetId> {
    config
        .target(id)
        .ok_or_else(|| unknown("target", id, config.target_ids()))
}

/// A family of the catalog.
pub fn family(config: &Config, id: &str) -> Checked<FamilyId> {
    config
        .family(id)
        .ok_or_else(|| unknown("family", id, config.family_ids()))
}

/// The problem "there is no toolchain `cce12`", where `what` is `toolchain`. Its fix suggests the
/// nearest of the `known` names.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
    Problem::new(format!("there is no {what} `{name}`"), suggest(name, known))
}
