//! The one boundary that text crosses on its way to the public. Later stages take only a [`Published`].

use crate::diagnostic::{Diagnostics, Document, Place};
use crate::judge::{Group, Verdict};
use crate::model::{Catalog, Config, Issue, Pairs, Rule, Sha, Source, TooCostly};
use crate::redact::{Redactor, Scope, Secrets};
use crate::syntax::{Kind, Lexed};
use rayon::prelude::*;
use std::borrow::Cow;

/// A catalog and its verdicts with all private text gone. Only [`Censor::seal`] makes one.
#[non_exhaustive]
pub struct Published {
    pub catalog: Catalog,
    pub verdicts: Vec<Verdict>,
    pub groups: Vec<Group>,
    pub redactor: Redactor,
}

pub struct Censor<'a> {
    redactor: Redactor,
    forbid: Vec<Rule>,
    diagnostics: &'a Diagnostics,
}

impl<'a> Censor<'a> {
    /// `secrets` come from the rows; the catalog's own files add to them.
    pub fn new(catalog: &Catalog, secrets: Secrets, diagnostics: &'a Diagnostics) -> Self {
        let of_issues =
            catalog.issues.iter().flat_map(|issue| issue.sources().map(|s| &s.document).chain([&issue.document]));
        let documents =
            of_issues.chain(catalog.pages.iter().map(|page| &page.document)).chain([&catalog.config.document]);
        let learn = |mut secrets: Secrets, document: &Document| {
            secrets.learn_from(&document.text);
            secrets
        };
        let written = documents.collect::<Vec<_>>().into_par_iter().fold(Secrets::default, learn);
        let mut secrets = written.reduce(Secrets::default, Secrets::merge).merge(secrets);
        catalog.support.iter().flat_map(|test| &test.cells).for_each(|(.., reason)| secrets.learn_from(reason));
        Self {
            redactor: Redactor::new(&catalog.config, secrets),
            forbid: catalog.config.privacy.forbid.clone(),
            diagnostics,
        }
    }

    /// Redacts the comments of every program. The result is the hash of each text that changed.
    pub fn programs(&self, catalog: &mut Catalog) -> Vec<Sha> {
        let sources = catalog.issues.par_iter_mut().flat_map_iter(|issue| {
            std::iter::once(&mut issue.program).chain(issue.variants.iter_mut().filter_map(|v| v.source.as_mut()))
        });
        sources.filter_map(|source| self.program(source)).collect()
    }

    /// Redacts everything but the programs.
    pub fn seal(self, mut catalog: Catalog, mut verdicts: Vec<Verdict>) -> Published {
        self.config(&mut catalog.config);
        catalog.issues.par_iter_mut().zip(&mut verdicts).for_each(|(issue, verdict)| {
            self.issue(issue);
            let evidence = verdict.matrices.iter_mut().flatten().filter_map(|cell| cell.evidence.as_deref_mut());
            for outputs in evidence.map(|evidence| &mut evidence.outputs) {
                outputs.iter_mut().for_each(|output| self.text(&mut output.obs, &|_| output.place.clone()));
                outputs.dedup_by(|a, b| a.obs == b.obs);
            }
        });
        for page in &mut catalog.pages {
            self.fixed(&page.name, "the file's name", &page.document);
            self.text(&mut page.markdown, &|found| page.document.locate(found));
        }
        for test in &mut catalog.support {
            let reasons = test.cells.iter_mut().map(|(.., reason)| reason);
            let texts = [&mut test.feature, &mut test.id, &mut test.version, &mut test.citation];
            texts.into_iter().chain(reasons).for_each(|text| self.text(text, &|_| test.place.clone()));
        }
        let groups = Group::all(&catalog.issues, &verdicts);
        Published { catalog, verdicts, groups, redactor: self.redactor }
    }

    fn config(&self, config: &mut Config) {
        let Config { site, targets, families, releases, toolchains, specs, document, .. } = config;
        let mut texts = vec![&mut site.title];
        texts.extend(site.notice.iter_mut().chain(&mut site.credit));
        texts.extend(specs.iter_mut().flat_map(|spec| [&mut spec.title, &mut spec.copyright]));
        texts.extend(releases.iter_mut().map(|release| &mut release.label));
        let mut fixed: Vec<&String> = Vec::new();
        for target in targets {
            texts.extend([&mut target.gpu, &mut target.memory, &mut target.short]);
            fixed.extend([&target.id, &target.isa].into_iter().chain(pairs(&target.run_env)));
        }
        for family in families {
            texts.extend([&mut family.name, &mut family.long_name]);
            fixed.extend(family.version_command.iter().chain([&family.id]));
            texts.extend(family.tracker.iter_mut().flat_map(|t| t.url.iter_mut().chain([&mut t.name])));
        }
        for toolchain in toolchains {
            texts.extend(toolchain.build.iter_mut().chain(&mut toolchain.pill).chain([&mut toolchain.name]));
            fixed.extend(toolchain.version_match.iter().chain([&toolchain.id, &toolchain.version]));
            for install in toolchain.installs.iter().flatten() {
                fixed.extend(install.vars.values().chain(install.compile.values()).chain([&install.setup]));
            }
        }
        texts.into_iter().for_each(|text| self.text(text, &|found| document.locate(found)));
        fixed.into_iter().for_each(|text| self.fixed(text, "a recipe or an id", document));
    }

    fn issue(&self, issue: &mut Issue) {
        let Issue {
            id,
            notes,
            constructs,
            cases,
            program,
            variants,
            aliases,
            tickets,
            citations,
            source_path,
            document,
            ..
        } = issue;
        notes.build_dir.iter_mut().for_each(|dir| *dir = self.redactor.replace(dir, Scope::Code).into_owned());
        let crate::model::Notes {
            title,
            driver,
            summary,
            workaround,
            found_in,
            expected,
            legality_why,
            mixed_reason,
            withdrawn,
            filename,
            build_dir: _,
            body,
        } = notes;
        let optional =
            [title, driver, summary, workaround, found_in, expected, legality_why, mixed_reason, withdrawn, filename];
        let mut texts: Vec<&mut String> = optional.into_iter().flatten().chain([body]).collect();
        texts.extend(constructs.iter_mut().map(|construct| &mut construct.name));
        for ticket in tickets {
            texts.extend([&mut ticket.url, &mut ticket.id, &mut ticket.date, &mut ticket.state].into_iter().flatten());
        }
        for c in citations {
            texts.extend([&mut c.location, &mut c.quote, &mut c.note, &mut c.url].into_iter().flatten());
            texts.extend([&mut c.spec, &mut c.section]);
        }
        let mut fixed: Vec<&String> =
            aliases.iter().chain(&*cases).chain([&*id, &*source_path, &program.path]).collect();
        for variant in variants {
            let rules = &mut variant.rules;
            for pattern in rules.symptoms.iter_mut().chain([&mut rules.expect]) {
                // run.sh publishes the patterns, and matches them against output that it has scrubbed.
                if let Cow::Owned(public) = self.redactor.replace(&pattern.text, Scope::Code) {
                    let fallback = || crate::model::Pattern::default_expect(Some(&public));
                    *pattern = crate::model::Pattern::parse(&public).unwrap_or_else(|_| fallback());
                }
                let unescaped = pattern.text.replace('\\', "");
                self.fixed(&unescaped, "a pattern", document);
            }
            texts.push(&mut variant.change);
            fixed.extend(pairs(&rules.flags).chain(pairs(&rules.run_env)).chain([&rules.opt, &variant.id]));
            fixed.extend(variant.source.iter().map(|source| &source.path));
            fixed.extend(variant.rows.iter().flat_map(|(case, name)| [case, name]));
        }
        texts.into_iter().for_each(|text| self.text(text, &|found| document.locate(found)));
        fixed.into_iter().for_each(|text| self.fixed(text, "a recipe, a path or an id", document));
    }

    fn program(&self, source: &mut Source) -> Option<Sha> {
        let text = source.text();
        let suspect = self.redactor.has_rules() || !self.redactor.find(text, Scope::Message).is_empty();
        let public = suspect.then(|| self.redact_comments(source)).filter(|public| public != text);
        if let Some(public) = &public {
            let lexed = Lexed::new(public, source.dialect);
            if lexed.without_comments(public) != source.lexed.without_comments(text) {
                let fix = "keep line ends and comment marks out of the `replace` of each [[redact]]";
                self.diagnostics
                    .push(source.document.line(1).error("redacting its comments would change its code", fix));
            }
            source.other_shas.push(source.sha);
            (source.sha, source.lexed) = (Sha::of(public.as_bytes()), lexed);
            source.document = source.document.with_text(public.clone());
        }
        self.check_forbidden(source.text(), &|found| source.document.locate(found));
        public.map(|_| source.sha)
    }

    fn redact_comments(&self, source: &Source) -> String {
        let (text, mut public) = (source.text(), String::new());
        for (range, kind) in source.lexed.spans() {
            let part = &text[range];
            if kind != Kind::Comment {
                public.push_str(part);
                continue;
            }
            for line in part.split_inclusive('\n') {
                let (opening, words, closing) = comment_marks(line, source.dialect);
                public.extend([
                    opening,
                    &self.diagnostics.ok(self.redactor.redact(words)).unwrap_or_default(),
                    closing,
                ]);
            }
        }
        let code = source.lexed.without_comments(text);
        for found in self.redactor.find(&code, Scope::Code).into_iter().take(10) {
            let line = code[..found.range.start].matches('\n').count() + 1;
            self.diagnostics.push(private(&source.document.line(line), "the code", &code[found.range]));
        }
        public
    }

    /// Text that may be rewritten.
    fn text(&self, text: &mut String, place: &dyn Fn(&str) -> Place) {
        if let Some(Cow::Owned(public)) = self.diagnostics.ok(self.redactor.redact(text)) {
            *text = public;
        }
        self.check_forbidden(text, place);
    }

    /// Text that would mean something else if it were rewritten.
    fn fixed(&self, text: &str, what: &str, document: &Document) {
        for found in self.redactor.find(text, Scope::Code) {
            let name = &text[found.range];
            self.diagnostics.push(private(&document.locate(name), what, name));
        }
        self.check_forbidden(text, &|found| document.locate(found));
    }

    fn check_forbidden(&self, text: &str, place: &dyn Fn(&str) -> Place) {
        check_forbidden(&self.forbid, text, place, self.diagnostics);
    }
}

/// Reports the first match of each `[[forbid]]` rule.
pub fn check_forbidden(rules: &[Rule], text: &str, place: &dyn Fn(&str) -> Place, diagnostics: &Diagnostics) {
    for rule in rules {
        match rule.pattern.find(text) {
            Ok(None) => {}
            Ok(Some(found)) => {
                let cause =
                    format!("`{}` would be published, and {} forbids it", crate::prose::clip(&found, 80), rule.place);
                diagnostics.push(place(&found).error(cause, "remove the text, or add a [[redact]] rule for it"));
            }
            Err(TooCostly) => {
                diagnostics.push(rule.place.error(format!("this pattern {}", TooCostly::CAUSE), TooCostly::FIX))
            }
        }
    }
}

fn private(place: &Place, what: &str, name: &str) -> crate::diagnostic::Diagnostic {
    let fix =
        "take it out (a recipe can use a variable such as $ROOT), or list a harmless word under `[privacy] public`";
    place.error(format!("{what} holds the private name `{name}`, and cannot be rewritten"), fix)
}

fn pairs(pairs: &Pairs) -> impl Iterator<Item = &String> {
    pairs.keys().chain(pairs.values())
}

/// Splits a line of a comment into its opening mark, its words, and its closing mark with the line end.
fn comment_marks(line: &str, dialect: crate::syntax::Dialect) -> (&str, &str, &str) {
    let opening = match dialect.is_fortran() {
        true => line.chars().next().filter(|&mark| mark != '\n').map_or(0, char::len_utf8),
        false if line.starts_with("//") || line.starts_with("/*") => 2,
        false => 0,
    };
    let (opening, rest) = line.split_at(opening);
    let words = rest.trim_end_matches('\n');
    let (words, closing) = rest.split_at(words.strip_suffix("*/").unwrap_or(words).len());
    (opening, words, closing)
}
