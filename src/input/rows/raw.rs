//! A line of a rows file, as the harness wrote it.

use crate::catalog::{Date, Env, Obs, Program, Sha, Stage};
use crate::diagnostic::{Checked, Problem, suggest};
use crate::input::names;
use crate::keyword::Keyword;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// Text that borrows from the line when it has no escapes. A bare `Option<Cow>` never borrows.
#[derive(Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// The fields that are read, not yet checked. An empty one counts as absent.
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
    host: Option<&'a RawValue>,
    build_dir: Option<Text<'a>>,
    source: Option<&'a RawValue>,
}

/// Enough of a line to tell a run from the harness's other records, whose fields have other types.
#[derive(Deserialize)]
struct AnyRecord<'a> {
    case: Option<IgnoredAny>,
    obs: Option<IgnoredAny>,
    #[serde(borrow)]
    host: Option<&'a RawValue>,
}

/// The fields that every run has.
pub struct RequiredFields<'a> {
    pub case: &'a str,
    pub variant: &'a str,
    pub toolchain: &'a str,
    pub machine: &'a str,
    /// `None` only for an error of the harness, which may come before a mode is chosen.
    pub mode: Option<&'a str>,
    pub obs: Obs<'a>,
}

impl<'a> RawRow<'a> {
    /// Reads one line. A record that is no run may have any fields, and only its `host` is kept.
    pub fn parse(line: &'a str) -> serde_json::Result<Self> {
        let error = match serde_json::from_str(line) {
            Ok(row) => return Ok(row),
            Err(error) => error,
        };
        // A field may have had another type than a run's. That is an error only in a run.
        let record: AnyRecord = serde_json::from_str(line)?;
        let is_run = record.case.is_some() || record.obs.is_some();
        if is_run {
            return Err(error);
        }
        Ok(Self {
            host: record.host,
            ..Self::default()
        })
    }

    /// Checks the fields that every run must have. It is `None` for a record that is not a run: one
    /// with neither `case` nor `obs`.
    pub fn run(&self) -> Checked<Option<RequiredFields<'_>>> {
        if self.case.is_none() && self.obs.is_none() {
            return Ok(None);
        }
        let required = |field, name| text(field).ok_or_else(|| missing(name));
        let run = RequiredFields {
            case: required(&self.case, "case")?,
            variant: text(&self.variant).unwrap_or(Program::NAME),
            toolchain: required(&self.tc, "tc")?,
            machine: required(&self.machine, "machine")?,
            mode: self.mode(),
            obs: Obs::parse(required(&self.obs, "obs")?).map_err(|word| not_a_stage(&word))?,
        };
        if run.mode.is_none() && run.obs.stage != Stage::HarnessError {
            return Err(missing("mode"));
        }
        Ok(Some(run))
    }

    /// The `mode` as text. The JSON values `1`, `"1"` and `1.0`, as a data frame writes it, all
    /// give `1`.
    fn mode(&self) -> Option<&str> {
        let json = self.mode?.get();
        Some(json.strip_suffix(".0").unwrap_or(json).trim_matches('"'))
    }

    /// The environment of the run. A row that names none ran in the first.
    pub fn env(&self) -> Checked<Env> {
        match text(&self.env) {
            None => Ok(Env::First),
            Some(env) => Env::parse(env).ok_or_else(|| names::unknown("env", env, Env::names())),
        }
    }

    pub fn sha(&self) -> Option<Sha> {
        text(&self.sha).map(Sha::read)
    }

    pub fn date(&self) -> Checked<Option<Date>> {
        text(&self.date).map(names::date).transpose()
    }

    /// The URL of a second-hand result. A harness may mean something else by `source`, such as a
    /// file's name, and that is ignored.
    pub fn source(&self) -> Option<Cow<'a, str>> {
        let Text(url) = serde_json::from_str(self.source?.get()).ok()?;
        let is_web = url.starts_with("https://") || url.starts_with("http://");
        (is_web && !url.contains(char::is_whitespace)).then_some(url)
    }

    /// The JSON text of `host`, without the brackets if it is an array: `"n1"`, or `"n1", "n2"`. It
    /// is not decoded, since the names of hosts have no escapes.
    pub fn hosts(&self) -> Option<&str> {
        let json = self.host?.get();
        let items = json
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        Some(items.unwrap_or(json))
    }

    pub fn build_dir(&self) -> Option<&str> {
        text(&self.build_dir)
    }
}

/// The text of a field; `None` if it is absent or empty.
fn text<'a>(field: &'a Option<Text>) -> Option<&'a str> {
    let Text(text) = field.as_ref()?;
    (!text.is_empty()).then_some(text)
}

fn missing(field: &str) -> Problem {
    Problem::new(
        format!("the row has no `{field}`"),
        "a row needs case, tc, machine, mode and obs",
    )
}

fn not_a_stage(word: &str) -> Problem {
    Problem::new(
        format!("`obs` starts with `{word}`, not a stage"),
        suggest(word, Stage::names()),
    )
}
