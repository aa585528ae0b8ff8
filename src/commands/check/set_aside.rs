//! Warnings about runs that say nothing, because the machine or the install failed.

use crate::diagnostic::Diagnostic;
use crate::prose::count;
use crate::verdict::{Loss, Why};
use crate::view::SiteView;
use crate::wording::runs;

/// One warning for each reason on each toolchain and target, while it leaves cells without a
/// result. Where all have been run again, nothing is left to mend.
pub fn warnings(site: &SiteView) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for loss in Loss::all(site.listed_issues().map(|view| view.verdict)) {
        let Some(example) = loss.example.filter(|_| loss.empty_cells > 0) else {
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
