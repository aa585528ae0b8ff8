//! Says how many runs a cell rests on, where they ran and when.

use crate::catalog::Env;
use crate::keyword::Keyword;
use crate::prose::{self, count};
use crate::verdict::{Cell, Reason};
use std::borrow::Cow;

/// How many runs agree, in which environments and when.
pub fn describe(cell: &Cell) -> Cow<'static, str> {
    let Some(evidence) = &cell.evidence else {
        return "Not run yet.".into();
    };
    let total = evidence.runs.count;
    let counted = match (cell.reason, total) {
        (Reason::NotApplicable, _) => return "The harness found this cell not applicable.".into(),
        (Reason::RanOnHost, _) => {
            return "It passed, but reported running on the host, which says nothing about the GPU.".into();
        }
        (Reason::Unchecked, _) => {
            return "It ran to its end, but nothing says what the right answer is, so a wrong one would too.".into();
        }
        (Reason::NoResult | Reason::NotRun, _) => return "The harness gave no result.".into(),
        (Reason::NothingToCompare, _) => {
            format!(
                "{} failed, with nothing to compare with: no affected compiler has shown the symptom",
                count(total, "run")
            )
        }
        (Reason::None, 1) => "1 run".to_owned(),
        (Reason::None, _) => ["All ", &count(total, "run"), " agree"].concat(),
        (Reason::VariesBetweenRuns | Reason::VariesBetweenEnvironments, _) => {
            let (issue, pass) = (evidence.issue.count, evidence.pass.count);
            let parts = [
                (issue, "with this issue"),
                (total - issue - pass, "failing otherwise"),
                (pass, "correct"),
            ];
            let parts = parts
                .iter()
                .filter(|(runs, _)| *runs > 0)
                .map(|(runs, what)| format!("{runs} {what}"));
            format!(
                "The result {}: of {total} runs, {}",
                cell.reason.as_str(),
                prose::and(parts)
            )
        }
    };
    let mut text = String::with_capacity(counted.len() + 128) + &counted;
    let environments = Env::ALL
        .iter()
        .filter(|&&env| evidence.runs.envs & 1 << env as u8 != 0)
        .map(|&env| environment(env));
    environments
        .enumerate()
        .for_each(|(at, name)| text.extend([if at == 0 { " (" } else { ", " }, name]));
    text.push(')');
    if let Some((first, last)) = evidence
        .runs
        .first
        .zip(evidence.runs.last)
        .map(|(first, last)| (first.day(), last.day()))
    {
        text.extend(if first == last {
            [", on ", &first, "", ""]
        } else {
            [", from ", &first, " to ", &last]
        });
    }
    (text + ".").into()
}

pub fn environment(env: Env) -> &'static str {
    match env {
        Env::First => "first run",
        Env::OtherDirectory => "another build directory",
        Env::OtherNode => "another node",
        Env::Repeat => "a repeat",
    }
}
