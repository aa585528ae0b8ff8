//! Says of each field of an `issue.md` whether it is prose, a label or a fixed text. Patterns and
//! the paths that a failure depends on are none of these, and are rewritten in ways of their own.

use super::FileCensor;
use crate::catalog::{Citation, Control, Issue, Notes, Pattern, Program, Rules, Source, Ticket};
use crate::privacy::redact::Scope;

impl FileCensor<'_> {
    pub(super) fn issue(&self, issue: &mut Issue) {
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
        self.fixed([id, source_path]);
        self.fixed(aliases);
        self.fixed(cases);
        self.notes(notes);
        for construct in constructs {
            self.labels([&mut construct.name]);
        }
        for ticket in tickets {
            self.ticket(ticket);
        }
        for citation in citations {
            self.citation(citation);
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
        self.prose(title);
        self.prose(driver);
        self.prose(summary);
        self.prose(workaround);
        self.prose(found_in);
        self.prose(condition);
        self.prose(legality_why);
        self.prose(mixed_reason);
        self.prose(withdrawn);
        self.prose([body]);
        self.labels(expected);
    }

    fn ticket(&self, ticket: &mut Ticket) {
        let Ticket {
            url,
            id,
            date,
            state,
            fix,
            family: _,
        } = ticket;
        self.prose(url);
        self.prose(fix);
        self.labels(id);
        self.labels(date);
        self.labels(state);
    }

    fn citation(&self, citation: &mut Citation) {
        let Citation {
            spec,
            section,
            location,
            quote,
            note,
            url,
        } = citation;
        self.labels([spec, section]);
        self.labels(location);
        self.labels(quote);
        self.prose(note);
        self.prose(url);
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
        for source in [own_source, made_from].into_iter().flatten() {
            self.fixed([&source.path]);
        }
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
        self.expect(expect, program);
        for symptom in symptoms {
            self.symptom(symptom, program);
        }
        self.fixed([opt]);
        self.fixed(args);
        self.fixed_pairs(flags);
        self.fixed_pairs(run_env);
        for path in filename.iter_mut().chain(build_dirs.values_mut()) {
            self.path_of_same_length(path);
        }
    }

    /// Redacts the pattern of a pass. It is taken as code: a right answer may look like a host or
    /// a path, and must stay what it is.
    fn expect(&self, expect: &mut Pattern, program: &Source) {
        let redactor = self.censor.redactor;
        let public = redactor.replace(&expect.text, Scope::Code);
        if public != expect.text {
            *expect = redacted_pattern(&public);
        }
        self.check_pattern(expect, program);
    }

    /// Redacts a pattern of the failure. `run.sh` matches it against output that it has redacted
    /// by the built-in rules, so the pattern must have the same placeholders.
    fn symptom(&self, symptom: &mut Pattern, program: &Source) {
        let redactor = self.censor.redactor;
        if let Some(public) = redactor.replace_in_symptom(&symptom.text, program.text())
            && public != symptom.text
        {
            *symptom = redacted_pattern(&public);
        }
        self.check_pattern(symptom, program);
    }

    /// Reports what is still private in a redacted pattern, which `run.sh` will publish.
    fn check_pattern(&self, pattern: &Pattern, program: &Source) {
        let censor = self.censor;
        // Backslashes would hide a name from the rules, as in `gate\.lab\.example`.
        let unescaped = pattern.text.replace('\\', "");
        censor.check_fixed(&unescaped, "a pattern", self.file);

        // `run.sh` lacks the catalog's `[[redact]]` rules, so those cannot rewrite a pattern. What
        // they match is an error, unless the program publishes it anyway.
        let after_kind = unescaped.split_once(':').map_or("", |(_, rest)| rest);
        for (found, rule) in censor.redactor.matches_of_own_rules(after_kind) {
            if !program.text().contains(&found) {
                censor.diagnostics.push(self.file.locate(&found).error(
                    format!("run.sh would publish `{found}` in a pattern, and {rule} redacts it"),
                    "write an `expect` or a `symptom` that matches it with a wildcard, such as \
                     `\\S+`",
                ));
            }
        }
    }

    /// Redacts a path whose length the failure may depend on. A private part becomes as many `x`,
    /// and a private start becomes a folder in `/tmp`, where anybody may write. So `/home/jdoe/a`
    /// becomes `/tmp/xxxxx/a`.
    fn path_of_same_length(&self, path: &mut String) {
        let censor = self.censor;
        *path = censor.after_own_rules(path).into_owned();
        for found in censor.redactor.find_in_code(path) {
            let length = found.range.len();
            let is_at_root = found.range.start == 0 && path.starts_with('/');
            let start = if is_at_root { "/tmp/" } else { "" };
            let filler = format!("{start}{}", "x".repeat(length));
            path.replace_range(found.range, &filler[..length]);
        }
        censor.check_final_code(path, &|found| self.file.locate(found));
    }
}

/// Reads a pattern again after redaction has changed its text. If that is no longer a valid
/// pattern, it is taken as a text that a run must print.
fn redacted_pattern(text: &str) -> Pattern {
    Pattern::parse(text).unwrap_or_else(|_| Pattern::default_expect(Some(text)))
}
