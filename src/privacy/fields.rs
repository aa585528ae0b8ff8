//! Takes each field of the settings and of an issue through redaction.
//!
//! The larger structs are taken apart without `..`, so that a new field in one cannot be published unseen.

use super::Censor;
use super::redact::Scope;
use crate::catalog::{
    Config, Install, Issue, Notes, Pairs, Pattern, Program, Source, Target, Toolchain,
};
use crate::diagnostic::Document;
use std::borrow::Cow;

impl Censor<'_> {
    pub(super) fn config(&self, config: &mut Config, document: &Document) {
        let Config {
            site,
            targets,
            families,
            releases,
            toolchains,
            specs,

            list_order: _,
            log_reader,
        } = config;
        let mut texts = vec![&mut site.title];
        texts.extend(site.notice.iter_mut().chain(&mut site.credit));
        texts.extend(
            specs
                .iter_mut()
                .flat_map(|spec| [&mut spec.title, &mut spec.copyright]),
        );
        texts.extend(releases.iter_mut().map(|release| &mut release.label));
        let mut fixed: Vec<&String> = Vec::new();
        fixed.extend(log_reader.own_patterns());
        for target in targets {
            let Target {
                id,
                gpu,
                siblings: _,
                isa,
                memory,
                short,
                machine: _,
                mode,
                run_env,
                vars,
            } = target;
            texts.extend([gpu, memory, short]);
            fixed.extend(
                [&*id, isa, mode]
                    .into_iter()
                    .chain(pairs(run_env))
                    .chain(pairs(vars)),
            );
        }
        for family in families {
            texts.extend([&mut family.name, &mut family.long_name]);
            fixed.extend(family.version_command.iter().chain([&family.id]));
            texts.extend(
                family
                    .tracker
                    .iter_mut()
                    .flat_map(|t| t.url.iter_mut().chain([&mut t.name])),
            );
        }
        for toolchain in toolchains {
            let Toolchain {
                id,
                version,
                build,
                name,
                pill,
                aliases,
                vars,
                compile,
                installs,
                version_match,
                family: _,
                release: _,
                prerelease: _,
                since: _,
                place: _,
            } = toolchain;
            texts.extend(build.iter_mut().chain(pill).chain([name]));
            fixed.extend(
                version_match
                    .iter()
                    .chain([&*id, version])
                    .chain(&*aliases)
                    .chain(pairs(vars))
                    .chain(compile.values()),
            );
            for Install {
                setup_template,
                vars,
                setup,
                compile,
            } in installs.iter().flatten()
            {
                fixed.extend(
                    pairs(vars)
                        .chain(compile.values())
                        .chain([setup, setup_template]),
                );
            }
        }
        texts
            .into_iter()
            .for_each(|text| self.text(text, &|found| document.locate(found)));
        fixed
            .into_iter()
            .for_each(|text| self.fixed(text, "a recipe or an id", document));
    }

    pub(super) fn issue(&self, issue: &mut Issue, document: &Document) {
        let Issue {
            id,
            notes,
            constructs,
            cases,
            program,
            controls,
            aliases,
            tickets,
            citations,
            source_path,
            keys: _,
            page: _,
            outcome: _,
            affected: _,
            same_as: _,
            head: _,
            legality: _,
        } = issue;
        let Program {
            source: program,
            rules: program_rules,
        } = program;
        // The failure depends on it, so a directory under /tmp stays.
        let all_rules = controls
            .iter_mut()
            .map(|control| &mut control.rules)
            .chain([&mut *program_rules]);
        for dir in all_rules.flat_map(|rules| rules.build_dirs.values_mut()) {
            let by_rules = self
                .diagnostics
                .ok(self.redactor.apply_rules(dir))
                .unwrap_or_default();
            *dir = self.redactor.replace(&by_rules, Scope::Code).into_owned();
        }
        let Notes {
            title,
            driver,
            summary,
            workaround,
            found_in,
            expected,
            legality_why,
            mixed_reason,
            withdrawn,
            condition,
            body,
            body_place: _,
        } = notes;
        let optional = [
            title,
            driver,
            summary,
            workaround,
            found_in,
            expected,
            legality_why,
            mixed_reason,
            withdrawn,
            condition,
        ];
        let mut texts: Vec<&mut String> = optional.into_iter().flatten().chain([body]).collect();
        texts.extend(constructs.iter_mut().map(|construct| &mut construct.name));
        for ticket in tickets {
            texts.extend(
                [
                    &mut ticket.url,
                    &mut ticket.id,
                    &mut ticket.date,
                    &mut ticket.state,
                ]
                .into_iter()
                .flatten(),
            );
        }
        for c in citations {
            texts.extend(
                [&mut c.location, &mut c.quote, &mut c.note, &mut c.url]
                    .into_iter()
                    .flatten(),
            );
            texts.extend([&mut c.spec, &mut c.section]);
        }
        let mut fixed: Vec<&String> = aliases
            .iter()
            .chain(&*cases)
            .chain([&*id, &*source_path, &program.path])
            .collect();
        let mut all_rules = vec![program_rules];
        for control in controls {
            texts.push(&mut control.change);
            fixed.push(&control.name);
            fixed.extend(control.own_source.iter().map(|source| &source.path));
            fixed.extend(
                control
                    .rows
                    .iter()
                    .flat_map(|rows| [&rows.case, &rows.variant]),
            );
            all_rules.push(&mut control.rules);
        }
        for rules in all_rules {
            rules
                .symptoms
                .iter_mut()
                .chain([&mut rules.expect])
                .for_each(|each| self.pattern(each, program, document));
            texts.extend(&mut rules.filename);
            fixed.extend(
                pairs(&rules.flags)
                    .chain(pairs(&rules.run_env))
                    .chain([&rules.opt]),
            );
        }
        texts
            .into_iter()
            .for_each(|text| self.text(text, &|found| document.locate(found)));
        fixed
            .into_iter()
            .for_each(|text| self.fixed(text, "a recipe, a path or an id", document));
    }

    /// `run.sh` publishes the patterns, and matches them against output that it has scrubbed by the built-in rules.
    fn pattern(&self, pattern: &mut Pattern, program: &Source, document: &Document) {
        if let Cow::Owned(public) = self.redactor.replace(&pattern.text, Scope::Code) {
            *pattern =
                Pattern::parse(&public).unwrap_or_else(|_| Pattern::default_expect(Some(&public)));
        }
        let unescaped = pattern.text.replace('\\', "");
        self.fixed(&unescaped, "a pattern", document);
        let wanted = unescaped.split_once(':').map_or("", |(_, wanted)| wanted);
        for (found, rule) in self
            .redactor
            .ruled_out(wanted)
            .filter(|(found, _)| !program.text().contains(found))
        {
            let cause =
                format!("run.sh would publish `{found}` in a pattern, and {rule} redacts it");
            let fix =
                "write an `expect` or a `symptom` that matches it with a wildcard, such as `\\S+`";
            self.diagnostics
                .push(document.locate(&found).error(cause, fix));
        }
    }
}

fn pairs(pairs: &Pairs) -> impl Iterator<Item = &String> {
    pairs.keys().chain(pairs.values())
}
