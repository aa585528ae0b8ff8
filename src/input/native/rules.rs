//! Reads how a program or a control is built, run and judged.

use super::reader::Reader;
use crate::catalog::{Env, Model, Outcome, Pairs, Pattern, Rules, Sha};
use crate::diagnostic::{Checked, Problem};
use crate::input::{Fields, names};
use crate::keyword::Keyword;
use std::collections::BTreeMap;

/// The rules of an issue that gives none. `outcome` is absent only after an error.
pub fn defaults(model: Model, outcome: Option<Outcome>, expected: Option<&str>) -> Rules {
    Rules {
        model,
        also_sha: Vec::new(),
        any_sha: false,
        expect: Pattern::default_expect(expected),
        symptoms: outcome.map(Pattern::default_symptoms).unwrap_or_default(),
        flags: Pairs::new(),
        opt: "-O2".to_owned(),
        run_env: Pairs::new(),
        args: Vec::new(),
        compile_only: false,
        filename: None,
        build_dirs: BTreeMap::new(),
        compile_seconds: 300,
        run_seconds: 120,
        is_host_only: false,
        cannot_fail: false,
        needs_check: false,
    }
}

/// The `inherited` rules, with those that a table gives in their place.
pub fn read(reader: &Reader, fields: &mut Fields, inherited: Rules) -> Rules {
    let pattern = |text: &str| reader.patterns.get(text, || Pattern::parse(text));
    let mut rules = inherited;
    replace(&mut rules.expect, fields.one("expect", pattern));
    replace(&mut rules.symptoms, fields.list_of("symptom", pattern));
    replace(
        &mut rules.flags,
        fields.pairs("flags", |key| check_flags_key(reader, key)),
    );
    replace(&mut rules.opt, fields.text("opt"));
    replace(&mut rules.run_env, fields.pairs("run_env", names::variable));
    replace(&mut rules.args, arguments(fields));
    replace(&mut rules.compile_only, fields.flag("compile_only"));
    replace(&mut rules.build_dirs, build_dirs(fields));
    replace(
        &mut rules.compile_seconds,
        fields.one("compile_seconds", names::seconds),
    );
    replace(
        &mut rules.run_seconds,
        fields.one("run_seconds", names::seconds),
    );
    rules.filename = filename(fields).or(rules.filename);
    for sha in fields.list_of("also_sha", names::sha).unwrap_or_default() {
        match Sha::parse(&sha) {
            Some(sha) => rules.also_sha.push(sha),
            // It is `*`.
            None => rules.any_sha = true,
        }
    }
    // What never runs prints nothing, so compiling is its pass.
    if rules.compile_only && !fields.has("expect") {
        rules.expect = Pattern::default_expect(None);
    }
    rules
}

fn replace<T>(rule: &mut T, given: Option<T>) {
    if let Some(given) = given {
        *rule = given;
    }
}

fn check_flags_key(reader: &Reader, key: &str) -> Checked<()> {
    let Some(config) = reader.config else {
        return Ok(());
    };
    let known = || {
        config
            .family_ids()
            .chain(config.toolchain_ids())
            .chain(["all"])
    };
    if known().any(|id| id == key) {
        Ok(())
    } else {
        Err(names::unknown("family or toolchain", key, known()))
    }
}

/// `args` is a list, or one text that is split at its blanks.
fn arguments(fields: &mut Fields) -> Option<Vec<String>> {
    if fields.is_list("args") {
        return fields.list_of("args", one_line);
    }
    let text = fields.one("args", one_line)?;
    if text.contains(['"', '\'']) {
        let fix = "write them as a list: `args = [\"two words\", \"3\"]`";
        fields.error(
            "args",
            "quotes in `args` would reach the program as they are",
            fix,
        );
    }
    Some(text.split_whitespace().map(str::to_owned).collect())
}

fn filename(fields: &mut Fields) -> Option<String> {
    let name = fields.filled("filename")?;
    let checked = names::file_name(&name);
    checked
        .map_err(|problem| fields.report("filename", problem))
        .ok()
}

/// `build_dir` is one directory, or a table of them by environment.
fn build_dirs(fields: &mut Fields) -> Option<BTreeMap<Env, String>> {
    if !fields.is_table("build_dir") {
        let dir = directory(fields, "build_dir")?;
        return Some(BTreeMap::from([(Env::First, dir)]));
    }
    let mut table = fields.table("build_dir")?;
    let mut dirs = BTreeMap::new();
    for &env in Env::ALL {
        if let Some(dir) = directory(&mut table, env.as_str()) {
            dirs.insert(env, dir);
        }
    }
    Some(dirs)
}

fn directory(fields: &mut Fields, key: &'static str) -> Option<String> {
    let dir = fields
        .one(key, one_line)
        .filter(|dir| !dir.trim().is_empty())?;
    // A command would take it for an option.
    Some(if dir.starts_with('-') {
        format!("./{dir}")
    } else {
        dir
    })
}

/// Text that can stand in a command on one line.
fn one_line(text: &str) -> Checked<String> {
    if text.contains(char::is_control) {
        let cause = format!("`{}` holds a control character", text.escape_debug());
        return Err(Problem::new(cause, "write it on one line, without tabs"));
    }
    Ok(text.to_owned())
}
