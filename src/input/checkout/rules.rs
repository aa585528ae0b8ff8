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

/// Makes blanks before a negative look-ahead possessive. `n:\s+(?!64)` is meant to find any value
/// but 64. As written it would also find `n:  64`, by giving the second blank back.
fn with_whole_blanks(pattern: &str) -> String {
    if !pattern.starts_with("re:") && !pattern.starts_with("outre:") {
        return pattern.to_owned();
    }
    pattern
        .replace(r"\s+(?!", r"\s++(?!")
        .replace(r"\s*(?!", r"\s*+(?!")
}

/// A twin's flags count for its base, unless the base has its own.
fn flags_by_base(context: Context, flags: &IndexMap<String, Value>) -> Pairs {
    let mut by_base = Pairs::new();
    for (id, value) in flags {
        let base = context
            .compilers
            .toolchain(id)
            .and_then(|toolchain| toolchain.keys.twin_of.as_ref());
        if !base.is_some_and(|base| flags.contains_key(base)) {
            by_base.insert(base.unwrap_or(id).clone(), public_text(context, value));
        }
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
    let checked = names::file_name(name).map_err(|problem| place.report(problem));
    out.at(place)
        .optional("filename", context.checkout.displayed(checked).as_deref());
}

/// Writes the directory that a variant of the case, `repro` or `control`, is built in.
pub fn write_build_dir(context: Context, out: &mut TomlText, case: &Case, variant: &str) {
    let Some(Placed { value: dirs, place }) = &case.build_dir else {
        return;
    };
    let by_env = match dirs {
        BuildDirs::Shared(dir) => return out.at(place).text("build_dir", dir),
        BuildDirs::ByVariant(by_variant) => by_variant.get(variant),
    };
    let mut paths = IndexMap::new();
    for (key, value) in by_env.into_iter().flatten() {
        let is_switched_off = key == "suffix" && matches!(value, Value::Null | Value::Bool(false));
        if !is_switched_off
            && let Some(path) = context.checkout.displayed(path_in_env(key, value, place))
        {
            paths.insert(key, path);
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
