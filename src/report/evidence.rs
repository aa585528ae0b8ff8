//! The evidence in a report: what should be printed and what is, and what the controls do.

use super::draft::{Draft, cut};
use crate::catalog::ControlId;
use crate::markup::document::Block;
use crate::verdict::{Output, Staleness};
use crate::wording::issue::{
    Placeholder, control_settings, correct_behaviour, observed_within, redactions_in,
};
use crate::wording::{labels, summary};

/// "Expected and observed". A second-hand run is "reported" instead.
pub fn outputs<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let output = draft.run.output;
    let (heading, seen) = match output.source {
        Some(_) => ("Expected and reported", "Reported"),
        None => ("Expected and observed", "Observed"),
    };
    let mut blocks = vec![Block::Heading(heading)];
    blocks.extend(expected(draft));

    blocks.extend(observed(draft, seen));
    if let Some(source) = &output.source {
        blocks.push(Block::Link("Source of this result", source.clone()));
    }
    if let Some(workaround) = &draft.issue.notes.workaround {
        blocks.push(draft.paragraph(&format!("Workaround: {workaround}")));
    }
    blocks
}

fn expected<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let Some(expected) = draft.details.expected() else {
        return vec![draft.paragraph(&format!("Expected: {}", correct_behaviour(draft.issue)))];
    };
    let lead = match expected.printed_by {
        Some(cell) => format!(
            "Expected (the output of a correct run: {}):",
            draft.details.site.cell_name(cell)
        ),
        None => "Expected (a correct run prints this):".to_owned(),
    };
    let text = cut(expected.text, draft.budget.other_part);
    vec![Block::Text(lead), Block::Verbatim("text", text)]
}

/// How the failing run ended, what it printed, and what any placeholders in that stand for. `seen`
/// is the first word: "Observed" or "Reported".
fn observed<'a>(draft: &Draft<'a>, seen: &str) -> Vec<Block<'a>> {
    let output = draft.run.output;
    let ending = ending(output);
    if output.text().trim().is_empty() {
        return vec![Block::Text(format!(
            "{seen}: {ending}. Nothing is printed."
        ))];
    }
    let text = observed_within(draft.config, output, draft.budget.other_part);
    let mut explanations = Vec::new();
    for Placeholder { name, meaning } in redactions_in([text.as_ref()]) {
        explanations.push(format!("`{name}` stands for {meaning}."));
    }
    let mut blocks = vec![
        Block::Text(format!("{seen} ({ending}):")),
        Block::Verbatim("text", text),
    ];
    if !explanations.is_empty() {
        blocks.push(Block::Text(explanations.join(" ")));
    }
    blocks
}

/// How a run ended, for someone who does not know the harness. `RUN_FAIL rc=134 signal=6` becomes
/// `the run fails, exit status 134, signal 6`.
fn ending(output: &Output) -> String {
    let mut text = labels::ending(output.stage).to_owned();
    for word in output.stage_line().split(' ') {
        match word.split_once('=') {
            Some(("rc", status)) if status != "0" => text.extend([", exit status ", status]),
            Some(("signal", signal)) => text.extend([", signal ", signal]),
            _ => {}
        }
    }
    text
}

/// Each control's change, its results with this family, and its difference from the program.
pub fn controls<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    if draft.issue.controls.is_empty() {
        return Vec::new();
    }
    let downloads = &draft.details.downloads;
    let mut blocks = vec![Block::Heading("Same compiler, one change")];
    for (id, control) in draft.issue.controls.iter_enumerated() {
        let comparison = draft.details.comparisons[id].as_ref();
        let mut lead = "Change".to_owned();
        if comparison.is_some() && downloads.program.len() > 1 {
            lead += &format!(" in `{}`", downloads.controls[id].name);
        }
        let mut change = vec![control.change.trim_end_matches('.').to_owned()];
        change.extend(control_settings(draft.issue, control));
        let text = format!(
            "{lead}: {}. Result: {}.",
            change.join("; "),
            results(draft, id)
        );
        blocks.push(draft.paragraph(&text));
        if let Some(comparison) = comparison {
            let difference = cut(&comparison.text(), draft.budget.other_part).into_owned();
            blocks.push(Block::Verbatim("diff", difference.into()));
        }
    }
    blocks
}

/// What a control does with this family, as words that can follow "Result:".
fn results(draft: &Draft, control: ControlId) -> String {
    let cells = &draft.verdict.controls[control];
    let toolchains = &draft.family.toolchains;
    let lines = summary::results(draft.config, draft.issue.outcome, cells, toolchains);
    if lines.is_empty() {
        return format!("not run with {}", draft.family.name);
    }
    let mut parts = Vec::new();
    for line in lines {
        parts.push(format!("{} with {}", line.words, line.places));
    }
    if Staleness::of(cells.rows(toolchains)) == Staleness::All {
        parts.push("from an earlier text of the control".to_owned());
    }
    parts.join("; ")
}
