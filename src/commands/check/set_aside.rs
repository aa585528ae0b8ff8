//! Warnings about runs that say nothing, because the machine or the install failed.

use crate::catalog::CellId;
use crate::diagnostic::Diagnostic;
use crate::prose::{clip, count};
use crate::verdict::{Output, Why};
use crate::view::SiteView;
use crate::wording::runs;
use std::collections::BTreeMap;

/// The runs that were set aside for one reason on one toolchain and target.
#[derive(Default)]
struct Loss<'a> {
    runs: u32,
    /// The cells that they left without a result.
    cells: usize,
    example: Option<&'a Output>,
}

/// One warning for each reason on each toolchain and target, while it leaves cells without a
/// result. Where all have been run again, nothing is left to mend.
pub fn warnings(site: &SiteView) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for ((cell, why), loss) in losses(site) {
        let Some(example) = loss.example else {
            continue;
        };
        let log = example.log(&site.config.log_reader);
        let line = log.telling_lines().first().map(|&line| log.line(line));
        let cause = format!(
            "{} of {} set aside, because {}; {} left without a result. This one says: {}",
            count(loss.runs, "run"),
            site.cell_name(cell),
            runs::why(why),
            count(loss.cells, "cell"),
            clip(line.unwrap_or(example.stage_line()), 160),
        );
        let fix = match why {
            Why::BrokenInstall => {
                "mend the install or its recipe, and run the controls again first"
            }
            Why::Machine(_) => "run them again; if this is the defect, name its line in `symptom`",
        };
        warnings.push(example.place.warning(cause, fix));
    }
    warnings
}

fn losses<'a>(site: &'a SiteView) -> BTreeMap<(CellId, Why), Loss<'a>> {
    let mut losses = BTreeMap::<_, Loss>::new();
    for view in site.listed_issues() {
        let matrices = std::iter::once(&view.verdict.program).chain(&view.verdict.controls);
        for (id, cell) in matrices.flat_map(|matrix| matrix.iter()) {
            for set_aside in cell.set_aside() {
                let loss = losses.entry((id, set_aside.why)).or_default();
                loss.runs += set_aside.runs;
                loss.cells += usize::from(cell.runs() == 0);
                let is_example = |output: &&Output| output.set_aside == Some(set_aside.why);
                loss.example = loss.example.or(cell.outputs().iter().find(is_example));
            }
        }
    }
    losses
}
