//! Warnings about runs that say nothing, because the machine or the install failed.

use crate::diagnostic::Diagnostic;
use crate::prose::count;
use crate::verdict::{Loss, Why};
use crate::view::SiteView;
use crate::wording::runs;

/// One warning for each reason for which runs of a toolchain on a target were set aside.
pub fn warnings(site: &SiteView) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for loss in Loss::all(site.listed_issues().map(|view| view.verdict)) {
        if loss.empty_cells == 0 {
            // Each cell has a result from another run, so nothing is left to mend.
            continue;
        }
        let Some(example) = loss.example else {
            continue;
        };
        let cells = count(loss.empty_cells, "cell");
        let cause = format!(
            "{cells} left without a result: {}",
            runs::loss(site.config, &loss)
        );
        let fix = match loss.why {
            Why::BrokenInstall => {
                "mend the install or its recipe, and run the controls again first"
            }
            Why::Machine(_) => "run them again; if this is the defect, name its line in `symptom`",
        };
        warnings.push(example.place.warning(cause, fix));
    }
    warnings
}
