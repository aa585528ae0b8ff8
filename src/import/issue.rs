//! One finding, as an issue's folder.

use super::block::{self, Field};
use super::cases::{Case, CaseRules, Cases, Patterns};
use super::compilers::Compilers;
use super::findings::{Finding, without_extension};
use super::toml_text::{TomlText, inline_table};
use super::{CHECKS, Checkout, FINDINGS, review};
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::limits;
use crate::load::{Entry, names, normalise_path};
use crate::model::{Sha, page_name};
use crate::syntax::Dialect;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Citation {
    text: Option<String>,
    version: Option<String>,
    section: Option<String>,
    quote: Option<String>,
}

/// By finding file.
#[derive(Default)]
pub struct Citations(FxHashMap<String, Vec<Citation>>);

impl Citations {
    const FILE: &str = "site/inputs/citations.json";

    pub(super) fn read(checkout: Checkout) -> Self {
        Self(
            checkout
                .optional(Self::FILE)
                .and_then(|document| checkout.json(&document, &document.text))
                .unwrap_or_default(),
        )
    }
}

pub(super) struct Converter<'a> {
    pub checkout: Checkout<'a>,
    pub compilers: &'a Compilers,
    pub cases: &'a Cases,
    pub citations: &'a Citations,
}

pub(super) struct Converted {
    pub files: Vec<(String, Entry)>,
    /// The case whose rows it takes.
    pub case: Option<String>,
}

/// A source file of the checkout.
struct Program {
    /// As it is stored.
    whole: Document,
    published: Document,
    fields: Vec<Field>,
    extension: String,
    /// The hashes of the stored text, where those are not the published one's.
    other_shas: IndexSet<String>,
}

/// A control as the checkout names it.
struct Control<'a> {
    /// In the checkout; `None` for the same program.
    path: Option<String>,
    change: Option<&'a str>,
    case: Option<&'a Case>,
    place: Place,
}

fn stem(path: &str) -> &str {
    without_extension(path.rsplit('/').next().unwrap_or(path))
}

impl Converter<'_> {
    /// A finding with an error gives no files.
    pub fn convert(&self, finding: &Finding) -> Converted {
        let case = self.cases.of_finding(&finding.file, stem(&finding.file));
        let files = self.checkout.diagnostics.ok(self.files(finding, case));
        Converted { case: files.as_ref().and(case).map(|case| case.id.clone()), files: files.unwrap_or_default() }
    }

    fn path(&self, folder: &str, relative: &str, named_at: &Place) -> Result<String, Diagnostic> {
        let outside = || {
            named_at.error(
                format!("`{relative}` leads out of the checkout"),
                "put a copy of the file inside, and name that",
            )
        };
        normalise_path(folder, relative).ok_or_else(outside)
    }

    fn bytes(&self, path: &str, named_at: &Place) -> Result<Vec<u8>, Diagnostic> {
        self.checkout
            .tree
            .bytes(path, limits::SOURCE)
            .map_err(|error| named_at.error(format!("`{path}`: {}", error.cause), error.fix))
    }

    fn program(&self, path: &str, named_at: &Place) -> Result<Program, Diagnostic> {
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
        self.cite(&mut out, &finding.file);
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
        if case.is_none_or(|case| case.rules().expect.is_none()) {
            out.at(&finding.place).text(
                "expect",
                &finding.expected.as_ref().map_or("ok".to_owned(), |expected| format!("out:{expected}")),
            );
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
                    shas.extend(
                        [Sha::of(&bytes), Sha::of(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").as_bytes())]
                            .map(|sha| sha.to_string()),
                    );
                }
            }
        }
        if !shas.is_empty() {
            out.list("also_sha", &*shas);
        }
        Ok(affected)
    }

    fn rules(&self, out: &mut TomlText, case: &Case, rules: &CaseRules) {
        let place = |key| case.place(&format!("{}{key}", rules.prefix));
        let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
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

    fn cite(&self, out: &mut TomlText, file: &str) {
        out.at(&Place::file(Citations::FILE));
        for citation in self.citations.0.get(file).into_iter().flatten() {
            let [text, spec, section] =
                [&citation.text, &citation.version, &citation.section].map(|text| text.as_deref().unwrap_or_default());
            // `5.2 §5.8.3 p.155 l.12`
            let location = text.split_once(&format!("§{section}")).map_or(text, |(_, rest)| rest).trim();
            out.header("[[citations]]")
                .text("spec", if spec.is_empty() { "Specification" } else { spec })
                .text("section", section);
            out.optional("where", Some(location).filter(|text| !text.is_empty()))
                .optional("quote", citation.quote.as_deref());
        }
    }

    /// The chosen case's control first, then those of the block.
    fn named_controls<'a>(
        &'a self,
        finding: &Finding,
        case: Option<&'a Case>,
        fields: &'a [Field],
    ) -> Result<Vec<Control<'a>>, Diagnostic> {
        let mut controls = Vec::new();
        if let Some(case) = case.filter(|case| case.has_control()) {
            let place = case.place("control");
            let path = case.control.as_ref().map(|control| self.path(CHECKS, control, &place)).transpose()?;
            controls.push(Control { path, change: case.control_what.as_deref(), case: Some(case), place });
        }
        for field in fields.iter().filter(|field| field.key == "control") {
            let (relative, change) = field
                .value
                .split_once(' ')
                .map_or((field.value.as_str(), None), |(path, text)| (path, Some(text.trim())));
            let path = self.path(FINDINGS, relative, &field.place)?;
            match controls.iter_mut().find(|known| known.path.as_ref() == Some(&path)) {
                Some(known) => known.change = change.or(known.change),
                None => {
                    let case = self.cases.with_control(&path, &finding.file);
                    let change = change.or(case.and_then(|case| case.control_what.as_deref()));
                    controls.push(Control { path: Some(path), change, case, place: field.place.clone() });
                }
            }
        }
        Ok(controls)
    }

    /// Writes the tables of the controls. The result is their files.
    fn controls(
        &self,
        out: &mut TomlText,
        finding: &Finding,
        chosen: Option<&Case>,
        fields: &[Field],
    ) -> Result<Vec<(String, Document)>, Diagnostic> {
        // Rows with the variant `control` belong to the case's control alone, so no other may take that id.
        let (mut files, mut ids) = (Vec::new(), IndexSet::from(["repro".to_owned(), "control".to_owned()]));
        for Control { path, change, case, place } in self.named_controls(finding, chosen, fields)? {
            let is_chosen = case.zip(chosen).is_some_and(|(case, chosen)| std::ptr::eq(case, chosen));
            let name = path.as_deref().map_or("control", stem);
            let mut free = (1..)
                .map(|n| if n == 1 { name.to_owned() } else { format!("{name}-{n}") })
                .filter(|id| ids.insert(id.to_lowercase()));
            let id = if is_chosen { None } else { free.next() }.unwrap_or_else(|| "control".to_owned());
            out.at(&place).header("[[controls]]");
            if let Some(path) = &path {
                let control = self.program(path, &place)?;
                let file = format!("controls/{id}.{}", control.extension);
                out.text("file", &file);
                if !control.other_shas.is_empty() {
                    out.list("also_sha", &control.other_shas);
                }
                files.push((file, control.published));
            } else {
                out.text("id", &id);
            }
            out.text("change", change.filter(|text| !text.is_empty()).unwrap_or("one change from the program"));
            if let Some(case) = case {
                if !is_chosen {
                    out.raw("rows", &inline_table([("case", case.id.as_str()), ("variant", "control")]));
                }
                self.rules(out, case, &case.control_rules());
            }
        }
        Ok(files)
    }
}
