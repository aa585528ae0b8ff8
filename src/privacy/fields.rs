//! Takes each field of the settings and of an issue through redaction.
//!
//! A field is one of three kinds. *Prose* is rewritten by every rule. A *label* is rewritten only
//! where it holds a private name, since a section such as 10.1.2.3 is no IP address. A *fixed* text
//! would mean something else if it were rewritten, so a private name in it is an error.
//!
//! Each struct is taken apart without `..`, so that a new field cannot be published unseen.

use super::Censor;
use super::redact::Scope;
use crate::catalog::{
    Citation, Config, Control, Family, Install, Issue, Notes, Pairs, Pattern, Program, Rules,
    SiteSettings, Source, Spec, Target, Ticket, Toolchain, Tracker,
};
use crate::diagnostic::Document;

impl Censor<'_> {
    /// Redacts the settings, which were read from `file`.
    pub(super) fn config(&self, config: &mut Config, file: &Document) {
        FileCensor {
            censor: self,
            file,
            what_is_fixed: "a recipe or an id",
        }
        .config(config);
    }

    /// Redacts an issue that was read from `file`, but not the texts of its programs.
    pub(super) fn issue(&self, issue: &mut Issue, file: &Document) {
        FileCensor {
            censor: self,
            file,
            what_is_fixed: "a recipe, a path or an id",
        }
        .issue(issue);
    }
}

/// Redacts the fields of one file, and reports at its lines.
struct FileCensor<'a> {
    censor: &'a Censor<'a>,
    file: &'a Document,
    /// What messages call a fixed text of this file.
    what_is_fixed: &'static str,
}

impl FileCensor<'_> {
    fn prose<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        for text in texts {
            self.censor.text(text, &|found| self.file.locate(found));
        }
    }

    fn labels<'t>(&self, texts: impl IntoIterator<Item = &'t mut String>) {
        for text in texts {
            self.censor.label(text, &|found| self.file.locate(found));
        }
    }

    fn fixed(&self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            self.censor
                .fixed(text.as_ref(), self.what_is_fixed, self.file);
        }
    }

    fn fixed_pairs(&self, pairs: &Pairs) {
        self.fixed(pairs.keys().chain(pairs.values()));
    }

    fn config(&self, config: &mut Config) {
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
        self.site(site);
        self.fixed(log_reader.own_patterns());
        for target in targets {
            self.target(target);
        }
        for family in families {
            self.family(family);
        }
        self.labels(releases.iter_mut().map(|release| &mut release.label));
        for toolchain in toolchains {
            self.toolchain(toolchain);
        }
        for Spec {
            name: _,
            title,
            copyright,
        } in specs
        {
            self.labels([title, copyright]);
        }
    }

    fn site(&self, site: &mut SiteSettings) {
        let SiteSettings {
            title,
            notice,
            credit,
            repo_url: _,
            base_url: _,
            source_branch: _,
            keys: _,
        } = site;
        self.labels([title].into_iter().chain(notice).chain(credit));
    }

    fn target(&self, target: &mut Target) {
        let Target {
            id,
            gpu,
            isa,
            memory,
            short,
            mode,
            run_env,
            vars,
            machine: _,
            siblings: _,
        } = target;
        self.labels([gpu, memory, short]);
        self.fixed([id, isa, mode]);
        self.fixed_pairs(run_env);
        self.fixed_pairs(vars);
    }

    fn family(&self, family: &mut Family) {
        let Family {
            id,
            name,
            long_name,
            tracker,
            version_command,
            releases: _,
            toolchains: _,
        } = family;
        self.labels([name, long_name]);
        self.fixed([id]);
        self.fixed(version_command);
        if let Some(Tracker {
            name,
            url,
            style: _,
        }) = tracker
        {
            self.labels([name]);
            self.labels(url);
        }
    }

    fn toolchain(&self, toolchain: &mut Toolchain) {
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
        self.labels([name].into_iter().chain(build).chain(pill));
        self.fixed(
            [id, version]
                .into_iter()
                .chain(version_match)
                .chain(aliases),
        );
        self.fixed(compile.values());
        self.fixed_pairs(vars);
        for Install {
            setup_template,
            vars,
            setup,
            compile,
        } in installs.iter().flatten()
        {
            self.fixed([setup, setup_template].into_iter().chain(compile.values()));
            self.fixed_pairs(vars);
        }
    }

    fn issue(&self, issue: &mut Issue) {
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
        self.fixed([id, source_path].into_iter().chain(aliases).chain(cases));
        self.notes(notes);
        self.labels(constructs.iter_mut().map(|construct| &mut construct.name));
        for Ticket {
            url,
            id,
            date,
            state,
            fix,
            family: _,
        } in tickets
        {
            self.prose([url, fix].into_iter().flatten());
            self.labels([id, date, state].into_iter().flatten());
        }
        for Citation {
            spec,
            section,
            location,
            quote,
            note,
            url,
        } in citations
        {
            self.labels([spec, section].into_iter().chain(location).chain(quote));
            self.prose([note, url].into_iter().flatten());
        }
        self.program(program);
        for control in controls {
            self.control(control, &program.source);
        }
    }

    fn notes(&self, notes: &mut Notes) {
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
        self.prose(
            [title, driver, summary, workaround, found_in, condition]
                .into_iter()
                .flatten(),
        );
        self.prose(
            [legality_why, mixed_reason, withdrawn]
                .into_iter()
                .flatten(),
        );
        self.prose([body]);
        self.labels(expected);
    }

    fn program(&self, program: &mut Program) {
        let Program {
            source,
            other_files,
            rules,
            main_position: _,
            stated_model: _,
            joint_shas: _,
        } = program;
        self.fixed([&source.path]);
        for file in other_files {
            self.fixed([&file.name, &file.source.path]);
        }
        self.rules(rules, source);
    }

    fn control(&self, control: &mut Control, program: &Source) {
        let Control {
            name,
            change,
            own_source,
            made_from,
            rows,
            rules,
            replaces: _,
            joint_shas: _,
            keys: _,
        } = control;
        self.prose([change]);
        self.fixed([name]);
        self.fixed(
            own_source
                .iter()
                .chain(&*made_from)
                .map(|source| &source.path),
        );
        if let Some(rows) = rows {
            self.fixed([&rows.case, &rows.variant]);
        }
        self.rules(rules, program);
    }

    fn rules(&self, rules: &mut Rules, program: &Source) {
        let Rules {
            expect,
            symptoms,
            flags,
            opt,
            run_env,
            args,
            filename,
            build_dirs,
            model: _,
            also_sha: _,
            any_sha: _,
            compile_only: _,
            compile_seconds: _,
            run_seconds: _,
            is_host_only: _,
            cannot_fail: _,
            needs_check: _,
        } = rules;
        let redactor = self.censor.redactor;
        // A right answer may look like a host or a path, and must stay what it is.
        let public = redactor.replace(&expect.text, Scope::Code).into_owned();
        self.pattern(expect, Some(public), program);
        for symptom in symptoms {
            let public = redactor.replace_in_symptom(&symptom.text, program.text());
            self.pattern(symptom, public, program);
        }
        self.fixed([opt].into_iter().chain(args));
        self.fixed_pairs(flags);
        self.fixed_pairs(run_env);
        for path in filename.iter_mut().chain(build_dirs.values_mut()) {
            self.path_of_same_length(path);
        }
    }

    /// A failure may depend on the length of a path, so a private part becomes as many `x`. A
    /// private start becomes a folder in `/tmp`, where anybody may write.
    fn path_of_same_length(&self, path: &mut String) {
        let redactor = self.censor.redactor;
        let by_rules = self.censor.diagnostics.ok(redactor.apply_rules(path));
        *path = by_rules.unwrap_or_default().into_owned();
        for found in redactor.find_in_code(path) {
            let is_root = found.range.start == 0 && path.starts_with('/');
            let start = if is_root { "/tmp/" } else { "" };
            let filler: String = start
                .chars()
                .chain(std::iter::repeat('x'))
                .take(found.range.len())
                .collect();
            path.replace_range(found.range, &filler);
        }
        let locate = |found: &str| self.file.locate(found);
        self.censor.review_what_stays(path, &locate);
        let diagnostics = self.censor.diagnostics;
        self.censor.forbidden.check(path, &locate, diagnostics);
    }

    /// `run.sh` publishes the patterns, and matches them against output that it has scrubbed by
    /// the built-in rules.
    fn pattern(&self, pattern: &mut Pattern, public: Option<String>, program: &Source) {
        let redactor = self.censor.redactor;
        if let Some(public) = public.filter(|public| *public != pattern.text) {
            let as_text = |_| Pattern::default_expect(Some(&public));
            *pattern = Pattern::parse(&public).unwrap_or_else(as_text);
        }
        let unescaped = pattern.text.replace('\\', "");
        self.censor.fixed(&unescaped, "a pattern", self.file);
        let wanted = unescaped.split_once(':').map_or("", |(_, wanted)| wanted);
        for (found, rule) in redactor.ruled_out(wanted) {
            if !program.text().contains(&found) {
                self.censor.diagnostics.push(self.file.locate(&found).error(
                    format!("run.sh would publish `{found}` in a pattern, and {rule} redacts it"),
                    "write an `expect` or a `symptom` that matches it with a wildcard, such as \
                     `\\S+`",
                ));
            }
        }
    }
}
