//! Converts one finding to the files of an issue's folder.

use super::cases::Case;
use super::context::Context;
use super::files::{CHECKS, FINDINGS, path_inside};
use super::findings::{Finding, stem};
use super::programs::{self, Program};
use super::toml_text::TomlText;
use super::{controls, description, review, rules};
use crate::catalog::{Sha, page_name};
use crate::diagnostic::{Diagnostic, Document};
use indexmap::{IndexMap, IndexSet};

/// A finding as an issue.
pub struct ConvertedIssue<'a> {
    pub id: &'a str,
    /// By their paths in the issue's folder.
    pub files: IndexMap<String, Document>,
    /// The case whose rows it takes.
    pub case: Option<&'a Case>,
}

/// Converts a finding. The error is its first mistake.
pub fn convert<'a>(
    context: Context<'a>,
    finding: &'a Finding,
) -> Result<ConvertedIssue<'a>, Diagnostic> {
    let case = context.cases.of_finding(&finding.file, stem(&finding.file));
    let path = format!("{FINDINGS}/{}", finding.file);
    let program = Program::read(context.checkout, &path, &finding.place)?;

    let mut out = TomlText::new(&finding.place);
    out.line("+++");
    description::write_fields(context, &mut out, &program)?;
    out.at(&finding.place)
        .optional("outcome", finding.outcome.as_deref());
    out.optional("expected", finding.expected.as_deref());
    out.text("source_path", &path);
    description::write_constructs(context, &mut out, finding);
    description::write_condition(context, &mut out, case, &program);
    let affected = write_affected(context, &mut out, finding, case)?;
    match case {
        Some(case) => write_case(context, &mut out, finding, case),
        None => write_default_case(&mut out, finding),
    }
    let other_shas = other_shas(context, case, &program)?;
    if !other_shas.is_empty() {
        out.list("also_sha", other_shas);
    }
    review::write(context.checkout, &mut out, finding.id(), &program);

    // TOML wants the arrays of tables after all plain keys.
    description::write_tickets(context.compilers, &mut out, &program, &affected);
    context.citations.write(&mut out, &finding.file);
    let mut files = controls::write(context, &mut out, finding, case, &program)?;
    out.at(&finding.place).line("+++");

    files.insert("issue.md".to_owned(), out.finish());
    files.insert(format!("repro.{}", program.extension), program.published);
    Ok(ConvertedIssue {
        id: finding.id(),
        files,
        case,
    })
}

/// Writes the toolchains that the case names, else those of the index, and returns them.
fn write_affected(
    context: Context,
    out: &mut TomlText,
    finding: &Finding,
    case: Option<&Case>,
) -> Result<Vec<String>, Diagnostic> {
    let (names, place) = match case.and_then(|case| case.affected.as_ref()) {
        Some(affected) => (affected.value.as_slice(), &affected.place),
        None => (
            finding.toolchains.as_deref().unwrap_or_default(),
            &finding.place,
        ),
    };
    let affected = context
        .compilers
        .affected(names)
        .map_err(|problem| place.report(problem))?;
    out.at(place).list("affected", &affected);
    Ok(affected)
}

/// The output that the index says a correct run prints, if it says any.
fn expected(finding: &Finding) -> Option<&str> {
    finding
        .expected
        .as_deref()
        .filter(|expected| !expected.is_empty())
}

/// Writes which rows the issue takes, and how its program is built, run and judged.
fn write_case(context: Context, out: &mut TomlText, finding: &Finding, case: &Case) {
    // A case without `expect` passes when the program ends well. But if the index gives the
    // expected output, no `expect` is written, so that the catalog looks for that output.
    if case.rules.expect.is_none() && expected(finding).is_none() {
        out.at(&finding.place).text("expect", "ok");
    }
    out.at(&case.place).text("case", &case.id);
    if let Some(model) = &case.model {
        out.at(&model.place).text("model", &model.value);
    }
    rules::write(context, out, &case.rules);
    rules::write_limits(out, case);
    rules::write_filename(context, out, case);
    rules::write_build_dir(context, out, case, "repro");
}

/// Writes the case that the harness makes up for a finding that has none.
fn write_default_case(out: &mut TomlText, finding: &Finding) {
    out.at(&finding.place)
        .text("case", &format!("site-{}", page_name(finding.id())));
    match expected(finding) {
        Some(expected) => out.text("expect", &format!("out:{expected}")),
        None => out.text("expect", "ok"),
    }
}

/// The `also_sha` of the issue: the hashes of the texts that the harness ran in place of the
/// published program. Rows with one of them are not stale.
fn other_shas(
    context: Context,
    case: Option<&Case>,
    program: &Program,
) -> Result<IndexSet<String>, Diagnostic> {
    let mut shas = program.other_shas.clone();
    let Some(case) = case else { return Ok(shas) };
    if case.is_derived {
        // The text that ran has been rewritten since, so any hash must do.
        return Ok(IndexSet::from(["*".to_owned()]));
    }
    if let Some(repro) = &case.repro {
        let path = path_inside(CHECKS, &repro.value, &repro.place)?;
        let bytes = programs::bytes(context.checkout, &path, &repro.place)?;
        shas.extend(Sha::of_stored(&bytes).iter().map(Sha::to_string));
    }
    Ok(shas)
}
