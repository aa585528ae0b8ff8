//! Reads how a program or a control is built, run and judged.

use super::reader::Reader;
use crate::catalog::{Env, Model, Outcome, Pairs, Pattern, Rules, Sha};
use crate::diagnostic::{Checked, Problem};
use crate::input::{Fields, names};
use crate::keyword::Keyword;
use std::collections::BTreeMap;

/// The rules of an issue that gives none. `outcome` is absent only after an error.
pub fn defaults(outcome: Option<Outcome>, expected: Option<&str>) -> Rules {
    Rules {
        model: Model::Omp,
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

/// Reads the rules that the table of an issue or a control gives. For each key that it lacks, the
/// `inherited` rule stays.
pub fn read(reader: &Reader, fields: &mut Fields, inherited: Rules) -> Rules {
    let pattern = |text: &str| reader.patterns.get(text, || Pattern::parse(text));
    let expect = fields.one("expect", pattern);
    let symptoms = fields.list_of("symptom", pattern);
    let flags = fields.pairs("flags", |key| check_flags_key(reader, key));
    let opt = fields.text("opt");
    let run_env = fields.pairs("run_env", names::variable);
    let args = arguments(fields);
    let compile_only = fields.flag("compile_only");
    let build_dirs = build_dirs(fields);
    let compile_seconds = fields.one("compile_seconds", names::seconds);
    let run_seconds = fields.one("run_seconds", names::seconds);
    let mut rules = Rules {
        expect: expect.unwrap_or(inherited.expect),
        symptoms: symptoms.unwrap_or(inherited.symptoms),
        flags: flags.unwrap_or(inherited.flags),
        opt: opt.unwrap_or(inherited.opt),
        run_env: run_env.unwrap_or(inherited.run_env),
        args: args.unwrap_or(inherited.args),
        compile_only: compile_only.unwrap_or(inherited.compile_only),
        build_dirs: build_dirs.unwrap_or(inherited.build_dirs),
        compile_seconds: compile_seconds.unwrap_or(inherited.compile_seconds),
        run_seconds: run_seconds.unwrap_or(inherited.run_seconds),
        filename: filename(fields).or(inherited.filename),
        ..inherited
    };
    add_hashes(fields, &mut rules);
    // What never runs prints nothing, so compiling is its pass.
    if rules.compile_only && !fields.has("expect") {
        rules.expect = Pattern::default_expect(None);
    }
    rules
}

/// Reads `also_sha`. Unlike the other keys, it adds to what is inherited.
fn add_hashes(fields: &mut Fields, rules: &mut Rules) {
    for text in fields.list_of("also_sha", names::sha).unwrap_or_default() {
        if text == "*" {
            rules.any_sha = true;
        } else {
            rules.also_sha.extend(Sha::parse(&text));
        }
    }
}

/// A key of `flags` is `all`, or the id of a family or of a toolchain.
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
    if let Err(problem) = names::file_name(&name) {
        fields.report("filename", problem);
        return None;
    }
    Some(name)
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

/// Reads the name of a directory. A blank one counts as absent.
fn directory(fields: &mut Fields, key: &'static str) -> Option<String> {
    let dir = fields.one(key, one_line)?;
    if dir.trim().is_empty() {
        None
    } else if dir.starts_with('-') {
        // Without the `./`, a command would take it for an option.
        Some(format!("./{dir}"))
    } else {
        Some(dir)
    }
}

/// Text that can stand in a command on one line.
fn one_line(text: &str) -> Checked<String> {
    if text.contains(char::is_control) {
        let cause = format!("`{}` holds a control character", text.escape_debug());
        return Err(Problem::new(cause, "write it on one line, without tabs"));
    }
    Ok(text.to_owned())
}
