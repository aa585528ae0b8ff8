//! The cases of the harness, which is the checkout's own test runner. A *case* says how one
//! finding and its control were run, and what counted as a pass.

use super::files::{CHECKS, Checkout, json, place_of};
use crate::catalog::Pairs;
use crate::diagnostic::{Diagnostic, Document, Place};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use std::num::NonZeroU32;

/// A value, and the line that it stands on.
#[derive(Clone)]
pub struct Placed<T> {
    pub value: T,
    pub place: Place,
}

/// The value of `symptom`.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a pattern or a list of patterns")]
pub enum Patterns {
    One(String),
    Several(Vec<String>),
}

/// The value of `build_dir`.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a path, or a table of paths by variant and environment"
)]
pub enum BuildDirs {
    Shared(String),
    /// By variant, then by environment: `{"repro": {"a": "/tmp/x", "b": "/tmp/longer"}}`. Beside
    /// the environments there may be a `suffix`.
    ByVariant(IndexMap<String, IndexMap<String, Value>>),
}

/// How a program is built, run and judged. A case has these keys once for its program, as `opt`,
/// and once for its control, as `control_opt`.
#[derive(Clone)]
pub struct CaseRules {
    pub expect: Option<Placed<String>>,
    pub symptom: Option<Placed<Patterns>>,
    pub flags: Option<Placed<IndexMap<String, Value>>>,
    pub opt: Option<Placed<String>>,
    pub run_env: Option<Placed<IndexMap<String, Value>>>,
}

/// One item of `cases.json` or `cases-site.json`.
pub struct Case {
    /// The `case` of its rows.
    pub id: String,
    pub place: Place,
    /// The finding's file, relative to the findings' folder.
    finding: Option<String>,
    pub model: Option<Placed<String>>,
    pub affected: Option<Placed<Vec<String>>>,
    /// The text that ran, relative to the harness's folder.
    pub repro: Option<Placed<String>>,
    /// Whether it ran the finding's own file, whose comments are rewritten after runs.
    pub is_derived: bool,
    pub rules: CaseRules,
    /// The control's text, relative to the harness's folder.
    pub control: Option<Placed<String>>,
    /// What the control changes.
    pub control_what: Option<String>,
    pub control_rules: CaseRules,
    pub filename: Option<Placed<String>>,
    pub build_dir: Option<Placed<BuildDirs>>,
    pub compile_seconds: Option<Placed<NonZeroU32>>,
    pub run_seconds: Option<Placed<NonZeroU32>>,
    /// By a toolchain's id, or `*` for any: `all` if it fails only when every GPU of the node is
    /// visible.
    pub devices: Option<Placed<Pairs>>,
}

/// The keys of one case, to be read one at a time, so that a mistake costs only its own key.
struct CaseKeys<'a> {
    checkout: Checkout<'a>,
    document: &'a Document,
    values: FxHashMap<String, &'a RawValue>,
}

impl CaseKeys<'_> {
    /// The value of a key. It is `None` if the key is absent or `null`.
    fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<Placed<T>>, Diagnostic> {
        let Some(raw) = self.values.get(key) else {
            return Ok(None);
        };
        match json::<Option<T>>(self.document, raw.get()) {
            Ok(None) => Ok(None),
            Ok(Some(value)) => {
                let place = place_of(self.document, raw.get());
                Ok(Some(Placed { value, place }))
            }
            Err(error) => {
                let cause = format!("`{key}`: {}", error.cause);
                Err(error.place.error(cause, error.fix))
            }
        }
    }

    /// A key that verdicts depend on: a mistake in it is an error.
    fn judged<T: DeserializeOwned>(&self, key: &str) -> Option<Placed<T>> {
        self.checkout.diagnostics.ok(self.get(key)).flatten()
    }

    /// A key that no verdict depends on: a mistake in it is a warning.
    fn displayed<T: DeserializeOwned>(&self, key: &str) -> Option<Placed<T>> {
        self.checkout.ok_or_warn(self.get(key)).flatten()
    }

    fn rules(&self, prefix: &str) -> CaseRules {
        CaseRules {
            expect: self.judged(&format!("{prefix}expect")),
            symptom: self.judged(&format!("{prefix}symptom")),
            flags: self.judged(&format!("{prefix}flags")),
            opt: self.judged(&format!("{prefix}opt")),
            run_env: self.judged(&format!("{prefix}run_env")),
        }
    }
}

impl Case {
    fn read(checkout: Checkout, document: &Document, text: &str) -> Result<Self, Diagnostic> {
        let keys = CaseKeys {
            checkout,
            document,
            values: json(document, text)?,
        };
        let Some(id) = keys.get::<String>("id")? else {
            return Err(place_of(document, text)
                .error("this case has no `id`", "add the `case` of its rows"));
        };
        Ok(Self {
            id: id.value,
            place: id.place,
            finding: keys.judged("finding").map(|finding| finding.value),
            model: keys.judged("model"),
            affected: keys.judged("affected"),
            repro: keys.judged("repro"),
            is_derived: keys.judged("derived").is_some_and(|derived| derived.value),
            rules: keys.rules(""),
            control: keys.judged("control"),
            control_what: keys.displayed("control_what").map(|what| what.value),
            control_rules: keys.rules("control_"),
            filename: keys.displayed("filename"),
            build_dir: keys.displayed("build_dir"),
            compile_seconds: keys.displayed("compile_s"),
            run_seconds: keys.displayed("run_s"),
            devices: keys.displayed("devices"),
        })
    }

    /// Whether the case has a control. That needs no file: it may be the same program, built or run
    /// another way.
    pub fn has_control(&self) -> bool {
        let own = &self.control_rules;
        self.control.is_some() || own.flags.is_some() || own.opt.is_some() || own.run_env.is_some()
    }

    /// The rules that its control ran by, with their gaps filled from its program's rules and then
    /// from the harness's defaults.
    ///
    /// This is for a control that is shown under another case's issue. In a catalog, a control
    /// takes each missing key from its issue, and that keys are not those that it ran by.
    pub fn whole_control_rules(&self) -> CaseRules {
        let control = self.control_rules.clone();
        let program = self.rules.clone();
        let empty_table = Some(Placed {
            value: IndexMap::new(),
            place: self.place.clone(),
        });
        let default_opt = Some(Placed {
            value: "-O2".to_owned(),
            place: self.place.clone(),
        });
        CaseRules {
            expect: control.expect.or(program.expect),
            symptom: control.symptom.or(program.symptom),
            flags: control.flags.or(program.flags).or(empty_table.clone()),
            opt: control.opt.or(program.opt).or(default_opt),
            run_env: control.run_env.or(program.run_env).or(empty_table),
        }
    }

    /// Its control's path in the checkout.
    fn control_path(&self) -> Option<String> {
        crate::input::relative::join_written(CHECKS, &self.control.as_ref()?.value)
    }
}

/// All cases, in the order of their files.
#[derive(Default)]
pub struct Cases {
    all: Vec<Case>,
    /// Positions in `all`, by the finding's file.
    by_finding: FxHashMap<String, Vec<usize>>,
    /// Positions in `all`, by the control's path in the checkout.
    by_control: FxHashMap<String, Vec<usize>>,
}

impl Cases {
    /// Reads both files of cases. A checkout may lack either.
    pub fn read(checkout: Checkout) -> Self {
        let mut cases = Self::default();
        for name in ["cases.json", "cases-site.json"] {
            let Some(document) = checkout.optional(&format!("{CHECKS}/{name}")) else {
                continue;
            };
            let items: Option<Vec<&RawValue>> =
                checkout.diagnostics.ok(json(&document, &document.text));
            for item in items.unwrap_or_default() {
                match Case::read(checkout, &document, item.get()) {
                    Ok(case) => cases.add(case),
                    Err(error) => checkout.diagnostics.push(error),
                }
            }
        }
        cases
    }

    fn add(&mut self, case: Case) {
        let position = self.all.len();
        if let Some(finding) = case.finding.clone() {
            self.by_finding.entry(finding).or_default().push(position);
        }
        if let Some(path) = case.control_path() {
            self.by_control.entry(path).or_default().push(position);
        }
        self.all.push(case);
    }

    /// The case whose rows a finding takes. Of several, that is the one whose id is the file's
    /// stem, else the first.
    pub fn of_finding(&self, file: &str, stem: &str) -> Option<&Case> {
        self.first_preferring(self.by_finding.get(file)?, |case| case.id == stem)
    }

    /// The case whose control is the file at `path`. Of several, that is one which runs the file
    /// `finding`, else the first.
    pub fn with_control(&self, path: &str, finding: &str) -> Option<&Case> {
        self.first_preferring(self.by_control.get(path)?, |case| {
            case.finding.as_deref() == Some(finding)
        })
    }

    /// Among the cases at these positions, the first that is preferred, else the first of all.
    fn first_preferring(
        &self,
        positions: &[usize],
        is_preferred: impl Fn(&Case) -> bool,
    ) -> Option<&Case> {
        for &position in positions {
            if is_preferred(&self.all[position]) {
                return Some(&self.all[position]);
            }
        }
        positions.first().map(|&first| &self.all[first])
    }

    /// What goes under `[rows] ignore`: each case that is not among the `used`, and `case:control`
    /// for a used one that has no control any more.
    pub fn unused(&self, used: &FxHashSet<&str>) -> IndexSet<String> {
        let mut unused = IndexSet::new();
        for case in &self.all {
            if !used.contains(case.id.as_str()) {
                unused.insert(case.id.clone());
            } else if !case.has_control() {
                unused.insert(format!("{}:control", case.id));
            }
        }
        unused
    }
}
