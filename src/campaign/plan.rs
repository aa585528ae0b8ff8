//! Which runs a column lacks.

use super::rows_file::WrittenRow;
use crate::catalog::{CellId, Env, Issue, IssueId, Variant, VariantId};
use crate::keyword::Keyword;
use crate::privacy::Published;
use crate::verdict::{Cell, State};

/// What each cell should have when the campaign is finished.
pub struct Goal {
    /// At least this many runs.
    pub runs: u32,
    /// At least one run in each of these.
    pub envs: Vec<Env>,
    /// Set for `--all`: the rows that this campaign has made so far. Then only these count toward
    /// the goal, and not the runs that the cells had before.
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
    /// It has no result, or only one at second hand.
    Missing,
    /// Its results are of an earlier text of the program.
    Stale,
    /// It has a result, and more runs were asked for.
    More,
}

/// The runs of a cell that count toward the goal.
struct RunsSoFar {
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
            let so_far = match &goal.only_rows {
                Some(rows) => RunsSoFar::among(rows, issue, variant),
                None => RunsSoFar::in_cell(cell),
            };
            for env in so_far.still_to_make(goal) {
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
    /// Its name in messages: `heap-race` for the program in the first environment, and at the most
    /// ``heap-race, control `locked`, env b``.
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

impl RunsSoFar {
    fn in_cell(cell: &Cell) -> Self {
        let runs = cell.own_runs();
        let envs = Env::ALL.iter().filter(|&&env| runs.envs.contains(env));
        Self {
            runs: runs.count,
            envs: envs.copied().collect(),
        }
    }

    /// Counts those of these rows that ran the present text of this variant.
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
    fn still_to_make(&self, goal: &Goal) -> Vec<Env> {
        let mut to_make = Vec::new();
        // One run in each environment that was asked for and has none.
        for env in &goal.envs {
            if !self.envs.contains(env) && !to_make.contains(env) {
                to_make.push(*env);
            }
        }
        // Then more, until there are as many runs as were asked for.
        while self.runs + (to_make.len() as u32) < goal.runs {
            let has_first_run = self.envs.contains(&Env::First) || to_make.contains(&Env::First);
            to_make.push(goal.env_of_further_run(has_first_run));
        }
        to_make
    }
}

impl Goal {
    /// The environment of a run that is made only to reach the number of runs.
    fn env_of_further_run(&self, has_first_run: bool) -> Env {
        // With `--env b` or `--env c` alone, all runs are made there.
        if self.envs == [Env::OtherDirectory] || self.envs == [Env::OtherNode] {
            self.envs[0]
        } else if has_first_run {
            Env::Repeat
        } else {
            Env::First
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a cell with the runs `had` lacks for `--repeat runs --env envs`. Each run is written as
    /// the letter of its environment.
    fn lacks(had: &str, runs: u32, envs: &str) -> String {
        let parse = |letters: &str| -> Vec<Env> {
            let letters = letters.chars().map(String::from);
            letters.map(|letter| Env::parse(&letter).unwrap()).collect()
        };
        let so_far = RunsSoFar {
            runs: had.len() as u32,
            envs: parse(had),
        };
        let goal = Goal {
            runs,
            envs: parse(envs),
            only_rows: None,
        };
        let to_make = so_far.still_to_make(&goal);
        to_make.into_iter().map(Env::as_str).collect()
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
