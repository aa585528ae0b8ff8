//! Writes how a case's program or control is built, run and judged, in the keys of `issue.md`.

use super::cases::{BuildDirs, Case, CaseRules, Patterns, Placed};
use super::context::Context;
use super::recipes::with_public_roots;
use super::toml_text::TomlText;
use crate::catalog::Pairs;
use crate::diagnostic::{Diagnostic, Place};
use crate::input::names;
use indexmap::IndexMap;
use serde_json::Value;

/// Writes the patterns, the flags and the environment.
pub fn write(context: Context, out: &mut TomlText, rules: &CaseRules) {
    if let Some(expect) = &rules.expect {
        out.at(&expect.place)
            .text("expect", &with_whole_blanks(&expect.value));
    }
    if let Some(opt) = &rules.opt {
        out.at(&opt.place).text("opt", &opt.value);
    }
    if let Some(symptom) = &rules.symptom {
        match &symptom.value {
            Patterns::One(pattern) => out.at(&symptom.place).text("symptom", pattern),
            Patterns::Several(patterns) => out.at(&symptom.place).list("symptom", patterns),
        }
    }
    if let Some(flags) = &rules.flags {
        out.at(&flags.place)
            .table("flags", flags_by_base(context, &flags.value));
    }
    if let Some(env) = &rules.run_env {
        let pairs = env
            .value
            .iter()
            .map(|(name, value)| (name, public_text(context, value)));
        out.at(&env.place).table("run_env", pairs);
    }
}

/// Makes `\s+` and `\s*` take all the blanks before a negative look-ahead, by turning them into
/// the possessive `\s++` and `\s*+`.
///
/// `n:\s+(?!64)` is meant to find any value but 64. As written it also finds `n:  64`: `\s+` takes
/// one blank, and what follows is ` 64`, not `64`.
fn with_whole_blanks(pattern: &str) -> String {
    if !pattern.starts_with("re:") && !pattern.starts_with("outre:") {
        return pattern.to_owned();
    }
    pattern
        .replace(r"\s+(?!", r"\s++(?!")
        .replace(r"\s*(?!", r"\s*+(?!")
}

/// A case's `flags`, with a twin's id replaced by its base's. Where the base has flags of its own,
/// the twin's are dropped.
fn flags_by_base(context: Context, flags: &IndexMap<String, Value>) -> Pairs {
    let mut by_base = Pairs::new();
    for (id, value) in flags {
        let toolchain = context.compilers.toolchain(id);
        let key = match toolchain.and_then(|toolchain| toolchain.keys.twin_of.as_ref()) {
            Some(base) if flags.contains_key(base) => continue,
            Some(base) => base,
            None => id,
        };
        by_base.insert(key.clone(), public_text(context, value));
    }
    by_base
}

/// A string or a number as text, with install roots under their public names.
fn public_text(context: Context, value: &Value) -> String {
    match value {
        Value::String(text) => with_public_roots(text, context.roots),
        other => other.to_string(),
    }
}

/// Writes the time limits, which hold for a case's program and for its control.
pub fn write_limits(out: &mut TomlText, case: &Case) {
    for (key, limit) in [
        ("compile_seconds", &case.compile_seconds),
        ("run_seconds", &case.run_seconds),
    ] {
        if let Some(limit) = limit {
            out.at(&limit.place).raw(key, &limit.value.to_string());
        }
    }
}

/// Writes the name that the case's source is compiled under.
pub fn write_filename(context: Context, out: &mut TomlText, case: &Case) {
    let Some(Placed { value: name, place }) = &case.filename else {
        return;
    };
    out.at(place);
    match names::file_name(name) {
        Ok(name) => out.text("filename", &name),
        Err(problem) => context.checkout.warn_of_omission(place.report(problem)),
    }
}

/// Writes the directory that a variant of the case, `repro` or `control`, is built in.
pub fn write_build_dir(context: Context, out: &mut TomlText, case: &Case, variant: &str) {
    let Some(Placed { value: dirs, place }) = &case.build_dir else {
        return;
    };
    match dirs {
        BuildDirs::Shared(dir) => out.at(place).text("build_dir", dir),
        BuildDirs::ByVariant(by_variant) => {
            if let Some(by_env) = by_variant.get(variant) {
                write_build_dir_by_env(context, out, by_env, place);
            }
        }
    }
}

/// Writes a directory for each environment. An item that is no such pair gets a warning.
fn write_build_dir_by_env(
    context: Context,
    out: &mut TomlText,
    by_env: &IndexMap<String, Value>,
    place: &Place,
) {
    let mut paths = Vec::new();
    for (key, value) in by_env {
        let is_unused_suffix = key == "suffix" && matches!(value, Value::Null | Value::Bool(false));
        if is_unused_suffix {
            continue;
        }
        match path_in_env(key, value, place) {
            Ok(path) => paths.push((key, path)),
            Err(mistake) => context.checkout.warn_of_omission(mistake),
        }
    }
    if !paths.is_empty() {
        out.at(place).table("build_dir", paths);
    }
}

fn path_in_env<'a>(env: &str, value: &'a Value, place: &Place) -> Result<&'a str, Diagnostic> {
    match (env, value.as_str()) {
        ("a" | "b" | "c" | "d", Some(path)) if !path.trim().is_empty() => Ok(path),
        ("suffix", _) => Err(place.error(
            "a catalog's `build_dir` has no `suffix` for each toolchain and mode",
            "if the failure depends on the path's length, write the whole path",
        )),
        _ => Err(place.error(
            format!("`{env}` in `build_dir` is not an environment with a path"),
            "give a path for `a`, `b`, `c` or `d`",
        )),
    }
}
