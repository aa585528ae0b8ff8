//! Which runs a column lacks.

use super::rows_file::WrittenRow;
use crate::catalog::{CellId, Env, Issue, IssueId, Variant, VariantId};
use crate::keyword::Keyword;
use crate::privacy::Published;
use crate::verdict::{Cell, State};

/// What each cell should have when the campaign is through.
pub struct Goal {
    /// At least this many runs.
    pub runs: u32,
    /// At least one run in each of these.
    pub envs: Vec<Env>,
    /// With `--all`, the rows that this campaign has made so far. No others count then.
    pub only_rows: Option<Vec<WrittenRow>>,
}

/// One run to make.
pub struct PlannedRun<'a> {
    pub issue_id: IssueId,
    pub issue: &'a Issue,
    pub variant: Variant<'a>,
    pub env: Env,
    pub need: Need,
}

/// Why a cell is run.
#[derive(Clone, Copy)]
pub enum Need {
    /// It has no result of the catalog's own.
    Missing,
    /// Its results are of an earlier text of the program.
    Stale,
    /// It has a result, and more runs were asked for.
    More,
}

/// The runs of a cell that count toward the goal.
struct Had {
    runs: u32,
    envs: Vec<Env>,
}

/// The runs that these issues lack in one column, each program before its controls.
pub fn plan<'a>(
    published: &'a Published,
    column: CellId,
    issues: &[IssueId],
    goal: &Goal,
) -> Vec<PlannedRun<'a>> {
    let mut runs = Vec::new();
    for &issue_id in issues {
        let issue = &published.catalog.issues[issue_id];
        for variant in issue.variants() {
            let cell = &published.verdicts[issue_id].matrix(variant.id)[column];
            if cell.state == State::NotApplicable {
                continue;
            }
            let had = match &goal.only_rows {
                Some(rows) => Had::among(rows, issue, variant),
                None => Had::in_cell(cell),
            };
            for env in had.lacks(goal) {
                runs.push(PlannedRun {
                    issue_id,
                    issue,
                    variant,
                    env,
                    need: Need::of(cell),
                });
            }
        }
    }
    runs
}

impl PlannedRun<'_> {
    /// Its issue, and its control and environment unless those are the usual ones.
    pub fn label(&self) -> String {
        let mut label = self.issue.id.clone();
        if self.variant.id != VariantId::Program {
            label += &format!(", control `{}`", self.variant.name);
        }
        if self.env != Env::First {
            label += &format!(", env {}", self.env.as_str());
        }
        label
    }
}

impl Need {
    fn of(cell: &Cell) -> Self {
        if cell.is_stale() {
            Self::Stale
        } else if cell.own_runs().count == 0 {
            Self::Missing
        } else {
            Self::More
        }
    }
}

impl Had {
    fn in_cell(cell: &Cell) -> Self {
        let runs = cell.own_runs();
        let envs = Env::ALL.iter().filter(|&&env| runs.envs.contains(env));
        Self {
            runs: runs.count,
            envs: envs.copied().collect(),
        }
    }

    fn among(rows: &[WrittenRow], issue: &Issue, variant: Variant) -> Self {
        let name = issue.row_name(variant);
        let sha = variant.sha().to_string();
        let envs: Vec<Env> = rows
            .iter()
            .filter(|row| row.case == name.case && row.variant == name.variant && row.sha == sha)
            .map(|row| row.env)
            .collect();
        Self {
            runs: envs.len() as u32,
            envs,
        }
    }

    /// The environment of each run that is still to make.
    fn lacks(&self, goal: &Goal) -> Vec<Env> {
        let mut lacking = Vec::new();
        for env in &goal.envs {
            if !self.envs.contains(env) && !lacking.contains(env) {
                lacking.push(*env);
            }
        }
        while self.runs + (lacking.len() as u32) < goal.runs {
            let has_first = self.envs.contains(&Env::First) || lacking.contains(&Env::First);
            lacking.push(match goal.envs[..] {
                // Where one such environment was asked for, the further runs are made there too.
                [env @ (Env::OtherDirectory | Env::OtherNode)] => env,
                _ if has_first => Env::Repeat,
                _ => Env::First,
            });
        }
        lacking
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Environments are written as their letters.
    fn lacks(had: &str, runs: u32, envs: &str) -> String {
        let parse = |letters: &str| -> Vec<Env> {
            let letters = letters.chars().map(String::from);
            letters.map(|letter| Env::parse(&letter).unwrap()).collect()
        };
        let had = Had {
            runs: had.len() as u32,
            envs: parse(had),
        };
        let goal = Goal {
            runs,
            envs: parse(envs),
            only_rows: None,
        };
        had.lacks(&goal).into_iter().map(Env::as_str).collect()
    }

    #[test]
    fn any_run_is_enough_by_default() {
        assert_eq!(lacks("", 1, ""), "a");
        assert_eq!(lacks("a", 1, ""), "");
        assert_eq!(lacks("c", 1, ""), "");
    }

    #[test]
    fn repeats_fill_up_to_the_count() {
        assert_eq!(lacks("", 3, ""), "add");
        assert_eq!(lacks("d", 3, ""), "ad");
        assert_eq!(lacks("abc", 3, ""), "");
        assert_eq!(lacks("a", 3, "c"), "cc");
    }

    #[test]
    fn each_environment_is_run_once() {
        assert_eq!(lacks("", 1, "abb"), "ab");
        assert_eq!(lacks("addd", 1, "ab"), "b");
        assert_eq!(lacks("b", 3, "ab"), "ad");
    }
}
