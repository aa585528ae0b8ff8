//! The tiny programs that prove that a compiler works, and that its code runs on a device.

use super::shell::{Case, set};
use crate::catalog::{Lang, Model, Recipe, Variant};
use crate::keyword::{Keyword, keywords};
use crate::view::IssueView;
use itertools::Itertools;
use std::fmt;

keywords! {
    /// How far a probe got. `Run` is on a device, if the probe needs one.
    Reach { Nothing = "nothing", Object = "object", Link = "link", Run = "run" }
}

/// The probe for one recipe. It is shown as `omp.c`, or as `omp.c.host` if it needs no device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Probe {
    model: Model,
    lang: Lang,
    needs_device: bool,
}

impl Probe {
    /// The probe for the main source of a program or a control.
    pub fn of(variant: Variant) -> Self {
        Self {
            model: variant.rules.model,
            lang: variant.main_source().lang(),
            needs_device: variant.offloads(),
        }
    }

    /// [`Self::of`], and then one for each other language of the sources.
    pub(super) fn all_of(variant: Variant) -> Vec<Self> {
        let main = Self::of(variant);
        let steps = Recipe::steps(variant).into_iter();
        let others = steps.map(|step| Self {
            lang: step.lang,
            ..main
        });
        [main].into_iter().chain(others).unique().collect()
    }

    fn text(self) -> &'static str {
        // A probe for the host has no directives, so its model does not matter.
        let device_model = self.needs_device.then_some(self.model);
        match (device_model, self.lang) {
            (None, Lang::C | Lang::Cpp) => include_str!("probes/host.c"),
            (None, Lang::Fortran) => include_str!("probes/host.f90"),
            (Some(Model::Omp), Lang::C | Lang::Cpp) => include_str!("probes/omp.c"),
            (Some(Model::Omp), Lang::Fortran) => include_str!("probes/omp.f90"),
            (Some(Model::Acc), Lang::C | Lang::Cpp) => include_str!("probes/acc.c"),
            (Some(Model::Acc), Lang::Fortran) => include_str!("probes/acc.f90"),
        }
    }
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.needs_device { "" } else { ".host" };
        write!(f, "{}.{}{place}", self.model.as_str(), self.lang.as_str())
    }
}

/// Writes `load_probe`, with the probes that these issues need.
pub(super) fn write_programs(script: &mut String, issues: &[IssueView]) {
    let mut probes = Vec::new();
    for IssueView { issue, .. } in issues {
        for variant in issue.variants() {
            probes.extend(Probe::all_of(variant));
        }
    }
    let mut case = Case::default();
    for probe in probes.into_iter().unique() {
        let file = set("probe_file", &format!("probe.{}", probe.lang.as_str()));
        let text = set("probe_text", probe.text());
        // `load_target` sets `$omp_run` and `$acc_run`.
        let model = probe.model.as_str();
        let commands = format!("{file} probe_run=${model}_run {text}");
        case.add(&probe.to_string(), commands);
    }
    case.write_function(script, "load_probe", "$1");
}
