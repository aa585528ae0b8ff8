//! Reads an issue's program and its controls, each with the rules that judge its runs.

use super::issue::{Folder, Reader};
use crate::catalog::{
    Control, ControlId, Env, Model, Notes, Outcome, Pattern, Program, RowName, Rules, Sha, Source,
};
use crate::diagnostic::Checked;
use crate::input::{Fields, names, relative};
use crate::keyword::Keyword;
use crate::limits;
use crate::syntax::{Dialect, Lexed};
use index_vec::IndexVec;
use std::collections::BTreeMap;

impl Reader<'_> {
    pub(super) fn program(&self, folder: &Folder, fields: &mut Fields) -> Option<Source> {
        let sources: Vec<&str> = folder
            .files
            .iter()
            .copied()
            .filter(|name| Dialect::of_file(name).is_some())
            .collect();
        let (cause, fix) = match (fields.text("program"), sources.as_slice()) {
            (Some(named), _) => return self.source(folder, &named, fields, "program", None),
            (None, [only]) => return self.source(folder, only, fields, "program", None),
            (None, []) => (
                "there is no program beside it".to_owned(),
                "add repro.c, repro.cpp, repro.f90 or repro.f",
            ),
            (None, many) => (
                format!("several programs stand beside it: {}", many.join(", ")),
                "name one with `program = \"...\"`, or move the others to controls/",
            ),
        };
        fields.error("program", cause, fix);
        None
    }

    /// `program` is given for a control.
    fn source(
        &self,
        folder: &Folder,
        relative: &str,
        fields: &Fields,
        key: &str,
        program: Option<&Source>,
    ) -> Option<Source> {
        let refuse = |cause: &str, fix: &str| {
            fields
                .place(key)
                .error(format!("`{relative}`: {cause}"), fix)
        };
        let read = || {
            let path = relative::join_written(&folder.path, relative).ok_or_else(|| {
                refuse(
                    "it leads out of the catalog",
                    "put a copy of the file in the issue's folder",
                )
            })?;
            let dialect = Dialect::of_file(relative).ok_or_else(|| {
                refuse(
                    "its extension names no language",
                    "use .c, .cpp, .f90 or .f",
                )
            })?;
            let bytes = self
                .tree
                .bytes(&path, limits::SOURCE)
                .map_err(|error| refuse(&error.cause, &error.fix))?;
            let stored = bytes.clone();
            let document = self.tree.decode(&path, bytes)?;
            if document.text.trim().is_empty() {
                return Err(refuse("the file is empty", "copy the program again"));
            }
            let other_shas = if stored == document.text.as_bytes() {
                Vec::new()
            } else {
                Sha::of_stored(&stored).into()
            };
            Ok(Source {
                path: relative.to_owned(),
                extension: relative.rsplit('.').next().unwrap_or_default().to_owned(),
                dialect,
                lexed: match program.filter(|program| program.dialect == dialect) {
                    Some(program) => {
                        program
                            .lexed
                            .of_variant(program.text(), &document.text, dialect)
                    }
                    None => Lexed::new(&document.text, dialect),
                },
                sha: Sha::of(document.text.as_bytes()),
                other_shas,
                document,
            })
        };
        self.diagnostics.ok(read())
    }

    pub(super) fn variants(
        &self,
        folder: &Folder,
        fields: &mut Fields,
        outcome: Option<Outcome>,
        notes: &Notes,
        program: Option<&Source>,
    ) -> (Rules, IndexVec<ControlId, Control>) {
        let written_in = program.and_then(|program| program.lexed.model);
        let defaults = Rules {
            model: fields.keyword("model").or(written_in).unwrap_or(Model::Omp),
            is_host_only: false,
            cannot_fail: false,
            also_sha: Vec::new(),
            any_sha: false,
            expect: Pattern::default_expect(notes.expected.as_deref()),
            symptoms: outcome.map(Pattern::default_symptoms).unwrap_or_default(),
            flags: Default::default(),
            opt: "-O2".to_owned(),
            run_env: Default::default(),
            filename: None,
            build_dirs: BTreeMap::new(),
            compile_seconds: 300,
            run_seconds: 120,
        };
        let mut program_rules = self.rules(fields, defaults);
        let cannot_fail = |rules: &Rules, source: Option<&Source>| {
            outcome == Some(Outcome::WrongAnswer)
                && rules.expect.accepts_any_answer()
                && source.is_some_and(|source| !source.lexed.can_report_failure(source.text()))
        };
        program_rules.cannot_fail = cannot_fail(&program_rules, program);
        let mut controls = IndexVec::<ControlId, Control>::new();
        for mut fields in fields.tables("controls") {
            let file = fields.text("file");
            let source = file
                .as_ref()
                .and_then(|file| self.source(folder, file, &fields, "file", program));
            let stem = file
                .as_deref()
                .map(|file| file.rsplit(['/', '\\']).next().unwrap_or(file));
            let stem = stem.map(|name| {
                name.rsplit_once('.')
                    .map_or(name, |(stem, _)| stem)
                    .to_owned()
            });
            let id = stem
                .filter(|_| !fields.has("id"))
                .unwrap_or_else(|| fields.required("id"));
            if let Some(problem) = names::check_id(&id.replace('/', "\\"))
                .err()
                .filter(|_| !id.is_empty())
            {
                fields.report("id", problem);
            } else if id.eq_ignore_ascii_case(Program::NAME)
                || controls
                    .iter()
                    .any(|other| other.name.eq_ignore_ascii_case(&id))
            {
                fields.error(
                    "file",
                    format!("the id `{id}` is taken"),
                    "give this control an `id` of its own",
                );
            }
            let mut inherited = program_rules.clone();
            if file.is_some() {
                (inherited.also_sha, inherited.any_sha) = (Vec::new(), false);
            }
            let own_model = source
                .as_ref()
                .and_then(|source| source.lexed.model)
                .filter(|&own| Some(own) != written_in);
            let rows = fields.table("rows").map(|mut rows| RowName {
                case: rows.required("case"),
                variant: rows.required("variant"),
            });
            let mut rules = self.rules(&mut fields, inherited);
            let text = source.as_ref().or(program);
            rules.model = own_model.unwrap_or(rules.model);
            rules.is_host_only = text.is_some_and(|text| !text.lexed.offloads());
            rules.cannot_fail = cannot_fail(&rules, text);
            let made_from = fields.text("made_from");
            controls.push(Control {
                name: id,
                change: fields.required("change"),
                own_source: source,
                made_from: made_from
                    .and_then(|file| self.source(folder, &file, &fields, "made_from", program)),
                rows,
                rules,
                keys: fields.key_places(),
            });
        }
        (program_rules, controls)
    }

    fn rules(&self, fields: &mut Fields, mut rules: Rules) -> Rules {
        for sha in fields.list_of("also_sha", names::sha).unwrap_or_default() {
            rules.any_sha |= sha == "*";
            rules.also_sha.push(Sha::read(&sha));
        }
        let known_key = |key: &str| match self.config {
            Some(config)
                if key != "all"
                    && !config
                        .family_ids()
                        .chain(config.toolchain_ids())
                        .any(|id| id == key) =>
            {
                let known = config
                    .family_ids()
                    .chain(config.toolchain_ids())
                    .chain(["all"]);
                Err(names::unknown("family or toolchain", key, known))
            }
            _ => Ok(()),
        };
        Rules {
            expect: fields
                .one("expect", |text| self.pattern(text))
                .unwrap_or(rules.expect),
            symptoms: fields
                .list_of("symptom", |text| self.pattern(text))
                .unwrap_or(rules.symptoms),
            flags: fields.pairs("flags", known_key).unwrap_or(rules.flags),
            opt: fields.text("opt").unwrap_or(rules.opt),
            run_env: fields
                .pairs("run_env", names::variable)
                .unwrap_or(rules.run_env),
            filename: fields.filled("filename").or(rules.filename),
            build_dirs: build_dirs(fields).unwrap_or(rules.build_dirs),
            compile_seconds: fields
                .one("compile_seconds", names::seconds)
                .unwrap_or(rules.compile_seconds),
            run_seconds: fields
                .one("run_seconds", names::seconds)
                .unwrap_or(rules.run_seconds),
            ..rules
        }
    }

    fn pattern(&self, text: &str) -> Checked<Pattern> {
        self.patterns.get(text, || Pattern::parse(text))
    }
}

/// `build_dir` is one directory, or a table of them by environment.
fn build_dirs(fields: &mut Fields) -> Option<BTreeMap<Env, String>> {
    if !fields.is_table("build_dir") {
        return Some(BTreeMap::from([(Env::First, fields.filled("build_dir")?)]));
    }
    let mut table = fields.table("build_dir")?;
    Some(
        Env::ALL
            .iter()
            .filter_map(|&env| Some((env, table.filled(env.as_str())?)))
            .collect(),
    )
}
