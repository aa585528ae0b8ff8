//! A line of a rows file, as the harness wrote it.

use crate::catalog::plain_text;
use crate::diagnostic::{Checked, Problem};
use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::LazyLock;

/// Is shown what each row reveals of private names. Redaction implements this.
pub trait Learner: Default + Send {
    /// A row's `host`.
    fn add_host(&mut self, host: &str);
    /// A row's `build_dir`.
    fn add_build_dir(&mut self, dir: &str);
    /// Any text of a row, which may hold paths.
    fn learn_from(&mut self, text: &str);
    /// Joins what two threads have learnt.
    fn merge(self, other: Self) -> Self;
}

/// Text that borrows from the line when it has no escapes. A bare `Option<Cow>` never borrows.
#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default, Deserialize)]
pub struct RawRow<'a> {
    #[serde(borrow)]
    case: Option<Text<'a>>,
    variant: Option<Text<'a>>,
    tc: Option<Text<'a>>,
    machine: Option<Text<'a>>,
    mode: Option<&'a RawValue>,
    env: Option<Text<'a>>,
    sha: Option<Text<'a>>,
    date: Option<Text<'a>>,
    obs: Option<Text<'a>>,
    host: Option<Text<'a>>,
    build_dir: Option<Text<'a>>,
}

/// Enough of a line to tell a run from the harness's other records, whose fields have other types.
#[derive(Deserialize)]
struct Probe<'a> {
    case: Option<IgnoredAny>,
    obs: Option<IgnoredAny>,
    #[serde(borrow)]
    host: Option<&'a RawValue>,
}

fn text<'a>(field: &'a Option<Text>) -> Option<&'a str> {
    field
        .as_ref()
        .map(|text| text.0.as_ref())
        .filter(|text| !text.is_empty())
}

pub fn missing(field: &str) -> Problem {
    Problem::new(
        format!("the row has no `{field}`"),
        "a row needs case, tc, machine, mode and obs".to_owned(),
    )
}

impl<'a> RawRow<'a> {
    pub fn parse(line: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(line).or_else(|error| match serde_json::from_str(line)? {
            Probe {
                case: None,
                obs: None,
                host,
            } => Ok(Self {
                host: host.and_then(|host| serde_json::from_str(host.get()).ok()),
                ..Self::default()
            }),
            _ => Err(error),
        })
    }

    /// `case`, `tc`, `machine` and `obs`; `None` for a line that is not a run.
    pub fn required(&self) -> Checked<Option<[&str; 4]>> {
        if self.case.is_none() && self.obs.is_none() {
            return Ok(None);
        }
        let get = |field, name| text(field).ok_or_else(|| missing(name));
        Ok(Some([
            get(&self.case, "case")?,
            get(&self.tc, "tc")?,
            get(&self.machine, "machine")?,
            get(&self.obs, "obs")?,
        ]))
    }

    /// `1`, `"1"` and the `1.0` of a data frame are one mode.
    pub fn mode(&self) -> Option<&str> {
        self.mode
            .map(RawValue::get)
            .map(|mode| mode.strip_suffix(".0").unwrap_or(mode).trim_matches('"'))
    }

    pub fn variant(&self) -> &str {
        text(&self.variant).unwrap_or("repro")
    }

    pub fn env(&self) -> Option<&str> {
        text(&self.env)
    }

    pub fn sha(&self) -> Option<&str> {
        text(&self.sha)
    }

    pub fn date(&self) -> Option<&str> {
        text(&self.date)
    }

    /// Any field of the `line` may hold a path, those that are not read too.
    pub fn teach(&self, line: &str, secrets: &mut impl Learner) {
        static ESCAPES: LazyLock<[Finder; 2]> = LazyLock::new(|| [r"\/", r"\u"].map(Finder::new));
        text(&self.host)
            .into_iter()
            .for_each(|host| secrets.add_host(host));
        text(&self.build_dir)
            .into_iter()
            .for_each(|dir| secrets.add_build_dir(dir));
        let hides_paths = ESCAPES
            .iter()
            .any(|escape| escape.find(line.as_bytes()).is_some());
        match hides_paths
            .then(|| serde_json::from_str(line).ok())
            .flatten()
        {
            Some(value) => teach_strings(&value, secrets),
            None => secrets.learn_from(line),
        }
    }
}

fn teach_strings(value: &Value, secrets: &mut impl Learner) {
    match value {
        Value::String(text) => secrets.learn_from(&plain_text(text)),
        Value::Array(items) => items.iter().for_each(|item| teach_strings(item, secrets)),
        Value::Object(fields) => fields
            .values()
            .for_each(|field| teach_strings(field, secrets)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
