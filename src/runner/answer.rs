//! How a program talks to a script of [`Scripts::for_campaign`](super::Scripts::for_campaign).
//!
//! The answer is one line on standard output, so it comes back through any launcher, and the
//! script shares no file with its caller. `bash/answer.sh` is the other end.

use super::{Probe, Reach};
use crate::catalog::Env;
use crate::keyword::{Keyword, keywords};

const START_MARK: &str = "offtarget-answer ";
const END_MARK: &str = " offtarget-end";

/// What one start of the script is to do.
#[derive(Clone, Copy, Debug)]
pub enum Request<'a> {
    /// Check the machine and the compiler, and try a probe that one of the script's issues needs.
    Probe(Probe),
    /// Build, run and judge one program.
    Run {
        /// The issue's id.
        issue: &'a str,
        /// A control's name, or `None` for the program.
        control: Option<&'a str>,
        /// The row's `env`.
        env: Env,
        /// How far its [`Probe`] got earlier. With `None` the script probes again.
        probed: Option<Reach>,
    },
}

impl Request<'_> {
    /// The script's arguments. Options of `run.sh`, such as `--timeout`, may follow them.
    pub fn arguments(&self, toolchain: &str, target: &str) -> Vec<String> {
        let mut arguments = vec![toolchain.to_owned(), target.to_owned()];
        match *self {
            Self::Probe(probe) => arguments.push(format!("--probe={probe}")),
            Self::Run {
                issue,
                control,
                env,
                probed,
            } => {
                arguments.push(format!("--only={issue}"));
                arguments.push(format!("--env={}", env.as_str()));
                arguments.extend(control.map(|name| format!("--control={name}")));
                arguments.extend(probed.map(|reach| format!("--probed={}", reach.as_str())));
            }
        }
        arguments
    }
}

keywords! {
    /// What the site would make of a run that has a result.
    RunVerdict {
        Reproduced = "reproduced",
        NotReproduced = "not-reproduced",
        FailsAnotherWay = "another-way",
        NothingToCompare = "nothing-to-compare",
    }
}

/// What the script found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// How far a probe got.
    Probed {
        /// `Nothing` also when the setup fails, or the version or the GPU is another.
        reach: Reach,
        /// Why it got no further. Empty when it ran.
        reason: String,
    },
    /// A run with a result.
    Result {
        /// By the rows that the catalog had when the script was made.
        verdict: RunVerdict,
        /// A redacted row: one JSON object, with no line end.
        row: String,
    },
    /// A run that says nothing about the issue, and has no row.
    CouldNotTell {
        /// One line, for a person.
        reason: String,
    },
}

impl Answer {
    /// The answer in a script's output. `None` if the job was refused, cancelled or killed.
    pub fn find(stdout: &str) -> Option<Self> {
        stdout.lines().rev().find_map(Self::of_line)
    }

    /// Reads a line such as `offtarget-answer probed link it did not run offtarget-end`. A launcher
    /// may put a label before it.
    fn of_line(line: &str) -> Option<Self> {
        let (_label, marked) = line.split_once(START_MARK)?;
        let (kind, rest) = marked.trim_end().strip_suffix(END_MARK)?.split_once(' ')?;
        match kind {
            "could-not-tell" => Some(Self::CouldNotTell {
                reason: rest.to_owned(),
            }),
            "probed" => {
                let (reach, reason) = rest.split_once(' ')?;
                Some(Self::Probed {
                    reach: Reach::parse(reach)?,
                    reason: reason.to_owned(),
                })
            }
            "result" => {
                let (verdict, row) = rest.split_once(' ')?;
                // A row that is not whole JSON is no answer.
                serde_json::from_str::<serde::de::IgnoredAny>(row).ok()?;
                Some(Self::Result {
                    verdict: RunVerdict::parse(verdict)?,
                    row: row.to_owned(),
                })
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_behind_a_label_and_never_in_a_line_that_is_cut_short() {
        let output = "$ cc\n0: offtarget-answer result reproduced {\"obs\": \"x\"} offtarget-end";
        let row = "{\"obs\": \"x\"}".to_owned();
        let verdict = RunVerdict::Reproduced;
        assert_eq!(Answer::find(output), Some(Answer::Result { verdict, row }));
        for end in 0..output.len() {
            assert_eq!(Answer::find(&output[..end]), None);
        }
    }

    #[test]
    fn a_probe_that_ran_has_no_reason() {
        let answer = Answer::find("offtarget-answer probed run  offtarget-end\n");
        assert_eq!(
            answer,
            Some(Answer::Probed {
                reach: Reach::Run,
                reason: String::new()
            })
        );
    }
}
