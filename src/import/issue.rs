//! One finding, as an issue's folder.

use super::block::{self, Field};
use super::cases::{Case, CaseRules, Cases, Patterns};
use super::citations::Citations;
use super::compilers::Compilers;
use super::findings::{Finding, without_extension};
use super::recipes::InstallRoots;
use super::toml_text::{TomlText, inline_table};
use super::{CHECKS, Checkout, FINDINGS, review};
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::limits;
use crate::load::{Entry, names};
use crate::model::{Sha, page_name};
use crate::relative;
use crate::syntax::Dialect;
use indexmap::IndexSet;
use serde_json::Value;

pub(super) struct Converter<'a> {
    pub checkout: Checkout<'a>,
    pub compilers: &'a Compilers,
    pub roots: &'a InstallRoots<'a>,
    pub cases: &'a Cases,
    pub citations: &'a Citations,
}

pub(super) struct Converted {
    pub files: Vec<(String, Entry)>,
    /// The case whose rows it takes.
    pub case: Option<String>,
}

/// A source file of the checkout.
pub(super) struct Program {
    /// As it is stored.
    whole: Document,
    pub published: Document,
    fields: Vec<Field>,
    pub extension: String,
    /// The hashes of the stored text, where those are not the published one's.
    pub other_shas: IndexSet<String>,
}

pub(super) fn stem(path: &str) -> &str {
    without_extension(path.rsplit('/').next().unwrap_or(path))
}

impl Converter<'_> {
    /// A finding with an error gives no files.
    pub fn convert(&self, finding: &Finding) -> Converted {
        let case = self.cases.of_finding(&finding.file, stem(&finding.file));
        let files = self.checkout.diagnostics.ok(self.files(finding, case));
        Converted { case: files.as_ref().and(case).map(|case| case.id.clone()), files: files.unwrap_or_default() }
    }

    pub(super) fn path(&self, folder: &str, relative: &str, named_at: &Place) -> Result<String, Diagnostic> {
        let outside = || {
            named_at.error(
                format!("`{relative}` leads out of the checkout"),
                "put a copy of the file inside, and name that",
            )
        };
        relative::join_written(folder, relative).ok_or_else(outside)
    }

    fn bytes(&self, path: &str, named_at: &Place) -> Result<Vec<u8>, Diagnostic> {
        self.checkout
            .tree
            .bytes(path, limits::SOURCE)
            .map_err(|error| named_at.error(format!("`{path}`: {}", error.cause), error.fix))
    }

    pub(super) fn program(&self, path: &str, named_at: &Place) -> Result<Program, Diagnostic> {
        let no_language =
            || named_at.error(format!("`{path}`: its extension names no language"), "use .c, .cpp, .f90 or .f");
        Dialect::of_file(path).ok_or_else(no_language)?;
        let bytes = self.bytes(path, named_at)?;
        let stored = Sha::of(&bytes);
        let whole = self.checkout.tree.decode(path, bytes)?;
        let (published, fields) = block::split(&whole)?;
        let own = Sha::of(published.text.as_bytes());
        let other_shas =
            [stored, Sha::of(whole.text.as_bytes())].iter().filter(|&&sha| sha != own).map(Sha::to_string).collect();
        Ok(Program {
            whole,
            published,
            fields,
            extension: path.rsplit('.').next().unwrap_or_default().to_owned(),
            other_shas,
        })
    }

    fn files(&self, finding: &Finding, case: Option<&Case>) -> Result<Vec<(String, Entry)>, Diagnostic> {
        let (id, path, here) = (finding.id(), format!("{FINDINGS}/{}", finding.file), &finding.place);
        let mut program = self.program(&path, here)?;
        let mut out = TomlText::new(here);
        out.line("+++");
        self.describe(&mut out, &program.fields)?;
        out.at(here).optional("outcome", finding.outcome.as_deref()).optional("expected", finding.expected.as_deref());
        if let Some(constructs) = &finding.constructs {
            out.list("constructs", constructs);
        }
        out.text("source_path", &path);
        let affected = self.runs(&mut out, finding, case, &mut program.other_shas)?;
        let is_fortran = Dialect::of_file(&path).is_some_and(Dialect::is_fortran);
        if let Some(review) = review::read(self.checkout, id, &program.whole.text, is_fortran) {
            out.at(&review.place).raw("legality", &inline_table([("verdict", review.verdict), ("why", review.why)]));
        }
        self.tickets(&mut out, &program.fields, &affected);
        self.citations.write(&mut out, &finding.file);
        let mut files = self.controls(&mut out, finding, case, &program.fields)?;
        out.at(here).line("+++");
        files.extend([
            ("issue.md".to_owned(), out.finish()),
            (format!("repro.{}", program.extension), program.published),
        ]);
        Ok(files.into_iter().map(|(name, document)| (format!("issues/{id}/{name}"), Entry::Made(document))).collect())
    }

    /// The keys of the `site:` block that a catalog has too.
    fn describe(&self, out: &mut TomlText, fields: &[Field]) -> Result<(), Diagnostic> {
        let mut seen = IndexSet::new();
        for Field { key, value, place } in fields {
            out.at(place);
            match key.as_str() {
                "title" => match self.split_driver(value) {
                    Some((driver, title)) => out.text("title", title).text("driver", driver),
                    None => out.text("title", value),
                },
                "summary" | "workaround" | "found_in" => out.text(key, value),
                "same_as" => out.text(key, without_extension(value)),
                "hide" => out.raw(
                    key,
                    if ["false", "no", "0"].contains(&value.to_lowercase().as_str()) { "false" } else { "true" },
                ),
                "disposition" => {
                    let (kind, reason) = value.split_once(' ').unwrap_or((value, ""));
                    out.raw(key, &inline_table([("kind", kind.trim_end_matches(':')), ("reason", reason.trim())]))
                }
                _ => continue,
            };
            if !seen.insert(key) {
                return Err(place.error(
                    format!("`{key}` stands twice in the `site:` block"),
                    "keep one; a line that starts with `+ ` continues it",
                ));
            }
        }
        Ok(())
    }

    /// `amdflang -fopenmp-version=60: the rest`
    fn split_driver<'t>(&self, title: &'t str) -> Option<(&'t str, &'t str)> {
        let (driver, rest) = title.split_once(": ")?;
        let mut words = driver.split(' ');
        (self.compilers.is_driver(words.next()?) && words.all(|word| word.starts_with('-'))).then_some((driver, rest))
    }

    /// Which rows are the finding's, and how they are judged. The result is its `affected`.
    fn runs(
        &self,
        out: &mut TomlText,
        finding: &Finding,
        case: Option<&Case>,
        shas: &mut IndexSet<String>,
    ) -> Result<IndexSet<String>, Diagnostic> {
        let from_case = case.and_then(|case| Some((case.affected.as_deref()?, case.place("affected"))));
        let (named, place) =
            from_case.unwrap_or_else(|| (finding.toolchains.as_deref().unwrap_or_default(), finding.place.clone()));
        let affected = self.compilers.affected(named).map_err(|(cause, fix)| place.error(cause, fix))?;
        out.at(&place).list("affected", &affected);
        // A case without `expect` takes the catalog's default, which is stricter than `out:`.
        match (case, finding.expected.as_ref().filter(|expected| !expected.is_empty())) {
            (None, Some(expected)) => _ = out.at(&finding.place).text("expect", &format!("out:{expected}")),
            (_, None) if case.is_none_or(|case| case.rules().expect.is_none()) => {
                _ = out.at(&finding.place).text("expect", "ok")
            }
            _ => {}
        }
        match case {
            None => _ = out.text("case", &format!("site-{}", page_name(finding.id()))),
            Some(case) => {
                out.at(&case.place("id"))
                    .text("case", &case.id)
                    .at(&case.place("model"))
                    .optional("model", case.model.as_deref());
                out.optional("filename", case.filename.as_deref()).optional("build_dir", case.build_dir.as_deref());
                self.rules(out, case, &case.rules());
                if case.derived == Some(true) {
                    *shas = IndexSet::from(["*".to_owned()]);
                } else if let Some(repro) = &case.repro {
                    let named_at = case.place("repro");
                    let bytes = self.bytes(&self.path(CHECKS, repro, &named_at)?, &named_at)?;
                    shas.extend(Sha::of_stored(&bytes).map(|sha| sha.to_string()));
                }
            }
        }
        if !shas.is_empty() {
            out.list("also_sha", &*shas);
        }
        Ok(affected)
    }

    pub(super) fn rules(&self, out: &mut TomlText, case: &Case, rules: &CaseRules) {
        let place = |key| case.place(&format!("{}{key}", rules.prefix));
        let plain = |value: &Value| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            self.roots.iter().fold(text, |text, (private, (public, _))| text.replace(private, public))
        };
        out.at(&place("expect")).optional("expect", rules.expect).optional("opt", rules.opt);
        match rules.symptom {
            Some(Patterns::One(pattern)) => _ = out.at(&place("symptom")).text("symptom", pattern),
            Some(Patterns::Several(patterns)) => _ = out.at(&place("symptom")).list("symptom", patterns),
            None => {}
        }
        if let Some(flags) = rules.flags {
            // A twin's flags count for its base, unless the base has its own.
            let base = |key: &'_ String| self.compilers.entry(key).and_then(|entry| entry.settings.twin_of.clone());
            let mut by_id: crate::model::Pairs =
                flags.iter().filter_map(|(key, value)| Some((base(key)?, plain(value)))).collect();
            by_id.extend(
                flags.iter().filter(|(key, _)| base(key).is_none()).map(|(key, value)| (key.clone(), plain(value))),
            );
            out.at(&place("flags")).raw("flags", &inline_table(by_id));
        }
        if let Some(env) = rules.run_env {
            out.at(&place("run_env"))
                .raw("run_env", &inline_table(env.iter().map(|(name, value)| (name, plain(value)))));
        }
    }

    /// A `report` is published only when it is a URL. It goes to an affected family: the one that it names, else the first.
    fn tickets(&self, out: &mut TomlText, fields: &[Field], affected: &IndexSet<String>) {
        let toolchains = affected.iter().filter_map(|name| self.compilers.entry(name.split('@').next()?));
        let families: Vec<_> = toolchains.filter_map(|entry| self.compilers.family_of(entry)).collect();
        for report in fields.iter().filter(|field| field.key == "report" && names::url(&field.value).is_ok()) {
            let url = report.value.to_lowercase();
            let is_named = |family: &&&super::compilers::Entry| {
                std::iter::once(&family.id).chain(&family.settings.vendor).any(|name| url.contains(name))
            };
            if let Some(family) = families.iter().find(is_named).or(families.first()) {
                out.at(&report.place).header("[[reports]]").text("family", &family.id).text("url", &report.value);
            }
        }
    }
}
