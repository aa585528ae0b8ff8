//! The harness's cases: how each finding was run, and what counted as a pass.

use super::issue::Converted;
use super::{CHECKS, Checkout, offset_in};
use crate::diagnostic::Place;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a pattern or a list of patterns")]
pub enum Patterns {
    One(String),
    Several(Vec<String>),
}

#[derive(Deserialize)]
pub struct Case {
    pub id: String,
    finding: Option<String>,
    pub model: Option<String>,
    pub affected: Option<Vec<String>>,
    pub repro: Option<String>,
    pub derived: Option<bool>,
    pub filename: Option<String>,
    pub build_dir: Option<String>,
    pub control: Option<String>,
    pub control_what: Option<String>,
    expect: Option<String>,
    symptom: Option<Patterns>,
    flags: Option<IndexMap<String, Value>>,
    opt: Option<String>,
    run_env: Option<IndexMap<String, Value>>,
    control_expect: Option<String>,
    control_symptom: Option<Patterns>,
    control_flags: Option<IndexMap<String, Value>>,
    control_opt: Option<String>,
    control_run_env: Option<IndexMap<String, Value>>,
    /// Its first line, and its text.
    #[serde(skip)]
    written: (Place, String),
}

/// The keys that a case has once for its program and once for its control.
pub struct CaseRules<'a> {
    pub prefix: &'static str,
    pub expect: Option<&'a str>,
    pub symptom: Option<&'a Patterns>,
    pub flags: Option<&'a IndexMap<String, Value>>,
    pub opt: Option<&'a str>,
    pub run_env: Option<&'a IndexMap<String, Value>>,
}

impl Case {
    /// The line of a key, else of the case.
    pub fn place(&self, key: &str) -> Place {
        let (first, text) = &self.written;
        let lines_before = text.find(&format!("\"{key}\"")).map_or(0, |at| text[..at].matches('\n').count());
        first.at_line(first.line.unwrap_or(1) + lines_before)
    }

    pub fn rules(&self) -> CaseRules<'_> {
        CaseRules {
            prefix: "",
            expect: self.expect.as_deref(),
            symptom: self.symptom.as_ref(),
            flags: self.flags.as_ref(),
            opt: self.opt.as_deref(),
            run_env: self.run_env.as_ref(),
        }
    }

    pub fn control_rules(&self) -> CaseRules<'_> {
        CaseRules {
            prefix: "control_",
            expect: self.control_expect.as_deref(),
            symptom: self.control_symptom.as_ref(),
            flags: self.control_flags.as_ref(),
            opt: self.control_opt.as_deref(),
            run_env: self.control_run_env.as_ref(),
        }
    }

    /// A control may be the same program, built or run another way.
    pub fn has_control(&self) -> bool {
        self.control.is_some()
            || self.control_flags.is_some()
            || self.control_opt.is_some()
            || self.control_run_env.is_some()
    }

    /// Its control's path in the checkout.
    pub fn control_path(&self) -> Option<String> {
        crate::relative::join_written(CHECKS, self.control.as_ref()?)
    }
}

pub struct Cases {
    all: Vec<Case>,
    by_finding: FxHashMap<String, Vec<usize>>,
    by_control: FxHashMap<String, Vec<usize>>,
}

impl Cases {
    pub(super) fn read(checkout: Checkout) -> Self {
        let mut cases = Self { all: Vec::new(), by_finding: FxHashMap::default(), by_control: FxHashMap::default() };
        for document in
            ["cases.json", "cases-site.json"].iter().filter_map(|name| checkout.optional(&format!("{CHECKS}/{name}")))
        {
            for raw in checkout.json::<Vec<&RawValue>>(&document, &document.text).unwrap_or_default() {
                let Some(mut case) = checkout.json::<Case>(&document, raw.get()) else { continue };
                case.written = (document.place(offset_in(&document, raw.get())), raw.get().to_owned());
                for (index, key) in
                    [(&mut cases.by_finding, case.finding.clone()), (&mut cases.by_control, case.control_path())]
                {
                    key.into_iter().for_each(|key| index.entry(key).or_default().push(cases.all.len()));
                }
                cases.all.push(case);
            }
        }
        cases
    }

    /// Of several, the one named after the file, else the first.
    pub fn of_finding(&self, file: &str, stem: &str) -> Option<&Case> {
        self.by_finding.get(file)?.iter().map(|&index| &self.all[index]).min_by_key(|case| case.id != stem)
    }

    /// A case whose control is this file; one of this finding's, if there is one.
    pub fn with_control(&self, path: &str, finding: &str) -> Option<&Case> {
        self.by_control
            .get(path)?
            .iter()
            .map(|&index| &self.all[index])
            .min_by_key(|case| case.finding.as_deref() != Some(finding))
    }

    /// The cases, and `case:control`, whose rows no issue takes.
    pub(super) fn unused(&self, issues: &[Converted]) -> Vec<String> {
        let used: FxHashSet<&str> = issues.iter().filter_map(|issue| issue.case.as_deref()).collect();
        let unused = |case: &Case| match used.contains(case.id.as_str()) {
            true => (!case.has_control()).then(|| format!("{}:control", case.id)),
            false => Some(case.id.clone()),
        };
        self.all.iter().filter_map(unused).collect::<IndexSet<_>>().into_iter().collect()
    }
}
