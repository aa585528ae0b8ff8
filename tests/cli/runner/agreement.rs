//! The script's judge, which is Perl, gives each row the verdict that the site gives it.

use super::{add_toolchain, row};
use crate::support::*;
use offtarget_site::catalog::{Catalog as Read, CellId, IssueId, Row, VariantId};
use offtarget_site::diagnostic::Diagnostics;
use offtarget_site::input::Input;
use offtarget_site::pipeline::Job;
use offtarget_site::privacy::Published;
use offtarget_site::runner::Scripts;
use offtarget_site::verdict::{Class, Shows, classify, read_output};
use offtarget_site::view::SiteView;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

/// Takes the place of a script's last line, and judges the runs on standard input.
const JUDGE_EACH: &str = r#"
start
read_options
issue=${issues[0]}
while mapfile -t -d '' -n 5 row && ((${#row[@]})); do
  toolchain=${row[0]} install=${row[0]} target=${row[1]} variant=${row[2]}
  load_toolchain && load_target && load_issue
  printf '%s' "${row[4]}" >"$work/log"
  observe "${row[3]}"
  (judge && echo "$verdict") || echo 'no result'
done
finish 0
"#;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    issue: IssueId,
    variant: VariantId,
    cell: CellId,
    obs: String,
}

/// How many runs one start of a script judges.
const BATCH: usize = 40;

/// Reads a catalog, and gives each of its distinct runs with the class that the site gives it.
fn read_and_classify(folder: &Path) -> (Published, Vec<(Run, Class)>) {
    let classes = Mutex::new(BTreeMap::new());
    let watch = |catalog: &Read, row: &Row| {
        let issue = &catalog.issues[row.issue];
        let rules = issue.variant(row.variant).rules;
        let log = read_output(&catalog.config.log_reader, row.obs.stage, row.obs.output());
        let class = classify(issue.outcome, rules, &row.obs, &log);
        let run = Run {
            issue: row.issue,
            variant: row.variant,
            cell: row.cell,
            obs: row.obs.text().to_owned(),
        };
        classes.lock().unwrap().insert(run, class.unwrap());
    };
    let input = Input {
        folder: folder.to_owned(),
        ..Input::default()
    };
    let diagnostics = Diagnostics::default();
    let job = Job {
        input: &input,
        diagnostics: &diagnostics,
        progress: &|_, _| (),
    };
    let published = job.verdicts(&watch).expect("the catalog has no errors");
    (published, Vec::from_iter(classes.into_inner().unwrap()))
}

/// Describes each of these runs, which are of one issue, on which its script and the site disagree.
fn disagreements(site: &SiteView, scripts: &Scripts, runs: &[(Run, Class)]) -> Vec<String> {
    let issue = runs[0].0.issue;
    let answers = script_verdicts(site, &scripts.issue(issue), runs);
    assert_eq!(answers.len(), runs.len());
    let mut faults = Vec::new();
    for ((run, class), answer) in runs.iter().zip(answers) {
        let wanted = site_verdict(site, run, *class);
        if answer != wanted {
            let id = &site.issue(issue).issue.id;
            let cell = site.cell_name(run.cell);
            faults.push(format!("{id}, {cell}: {answer}, not {wanted}\n{}", run.obs));
        }
    }
    faults
}

/// The site's verdict on a run, in the script's words.
fn site_verdict(site: &SiteView, run: &Run, class: Class) -> &'static str {
    let cell = &site.issue(run.issue).verdict.matrix(run.variant)[run.cell];
    match (class, cell.evidence.as_ref().unwrap().symptoms_show) {
        (Class::Pass, _) => "not-reproduced",
        (Class::Symptom, Shows::Issue) => "reproduced",
        (Class::Symptom, Shows::Uncompared) => "nothing-to-compare",
        (Class::Symptom | Class::OtherFailure, _) => "another-way",
        _ => "no result",
    }
}

fn script_verdicts(site: &SiteView, script: &str, runs: &[(Run, Class)]) -> Vec<String> {
    let mut fields = String::new();
    for (run, _) in runs {
        let (toolchain, target) = site.config.at(run.cell);
        let variant = site.issue(run.issue).issue.variant(run.variant).name;
        let (stage_line, output) = run.obs.split_once('\n').unwrap_or((&run.obs, ""));
        for field in [&toolchain.id, &target.id, variant, stage_line, output] {
            fields.extend([field, "\0"]);
        }
    }
    let (functions, _) = script.trim_end().rsplit_once('\n').unwrap();
    let folder = Catalog::empty();
    folder
        .write("judge.sh", [functions, JUDGE_EACH].concat())
        .write("runs", fields);
    let judged = folder.shell("bash judge.sh <runs").exits(0);
    judged.stderr.lacks(".pl line").lacks(".pm line");
    judged.stdout.lines().map(str::to_owned).collect()
}

/// Compares the two on every run of a catalog, and gives the number of runs.
#[track_caller]
fn assert_agreement(folder: &Path) -> usize {
    let (published, mut runs) = read_and_classify(folder);
    // No script makes these stages.
    runs.retain(|(_, class)| !matches!(class, Class::NoResult | Class::NotApplicable));
    let site = SiteView::new(&published);
    let scripts = Scripts::new(&site);
    let by_issue = runs.chunk_by(|(a, _), (b, _)| a.issue == b.issue);
    let batches = Vec::from_iter(by_issue.flat_map(|runs| runs.chunks(BATCH)));
    let faults: Vec<String> = batches
        .par_iter()
        .flat_map_iter(|batch| disagreements(&site, &scripts, batch))
        .collect();
    assert!(
        faults.is_empty(),
        "{}:\n{}",
        folder.display(),
        faults.join("\n")
    );
    runs.len()
}

/// `.ci/runner.sh` names further catalogs in `MORE_CATALOGS`, with colons between them.
#[test]
fn on_every_row_of_the_real_catalogs() {
    let more = std::env::var("MORE_CATALOGS").unwrap_or_default();
    let more = more.split(':').filter(|folder| !folder.is_empty());
    for folder in [".", "examples/llvm-host"].into_iter().chain(more) {
        let runs = assert_agreement(&repository().join(folder));
        println!("{folder}: {runs} runs");
        assert!(runs > 0, "{folder}");
    }
}

/// Each log of the reader's own tests is the row of one toolchain. The affected one has shown
/// three in four of them, so the script must find the key of each, or that the machine failed.
#[test]
fn on_the_logs_of_every_tool() {
    let catalog = super::catalog();
    let symptom = "outcome = 'crash'\nsymptom = ['compile:.', 'crash:']\naffected = ['cc']";
    catalog.issue("x", symptom);
    let mut logs = Vec::new();
    for text in files(&repository().join("tests/logs")).into_values() {
        let file: toml::Table = toml::from_slice(&text).unwrap();
        logs.extend(file["log"].as_array().unwrap().clone());
    }
    for (number, log) in logs.iter().enumerate() {
        let stage = format!(
            "{}_FAIL rc=1\n",
            log["phase"].as_str().unwrap().to_uppercase()
        );
        let obs = stage + log["output"].as_str().unwrap();
        let id = format!("t{number}");
        add_toolchain(&catalog, &id, &format!("0.{number}"));
        catalog.rows([row("x", &id, &obs)]);
        if number % 4 != 0 {
            catalog.rows([row("x", "cc", &obs)]);
        }
    }
    assert!(assert_agreement(&catalog.path("")) > logs.len());
}

/// Here the stage line matters. Each run has the state that the site must give it.
#[test]
fn on_runs_that_the_log_alone_does_not_settle() {
    const ASIDE: &str = "unknown";
    const SAME: &str = "fails-like";
    const OTHER: &str = "fails-differently";
    let known = "RUN_FAIL rc=1\nsum=9\nFortran ERROR STOP: sum wrong\n";
    let runs = [
        ("RUN_FAIL rc=1\nsum=9\nERROR STOP sum wrong\n", SAME),
        ("RUN_FAIL rc=1\nsum=9\nFortran ERROR STOP: no room\n", OTHER),
        (
            "RUN_FAIL rc=1\nmax=9\nFortran ERROR STOP: sum wrong\n",
            OTHER,
        ),
        ("RUN_OK rc=0\nsh: 1: tput: not found\nsum=9\n", OTHER),
        (
            "RUN_OK rc=0\nls: error while loading shared libraries: x\nsum=9\n",
            OTHER,
        ),
        (
            "RUN_OK rc=0\nlibgomp: while loading libgomp-plugin-nvptx.so.1\nsum=9\n",
            ASIDE,
        ),
        ("RUN_FAIL rc=127\nsh: 1: repro: not found\n", ASIDE),
        (
            "RUN_OK rc=0\n\
             libcuda.so.1: cannot open shared object file: No such file or directory\nsum=10\n",
            ASIDE,
        ),
        ("RUN_FAIL rc=137\n", ASIDE),
        ("RUN_FAIL rc=143\nn=100\n", ASIDE),
        ("RUN_FAIL rc=137\nerrors=137\n", OTHER),
        (
            "RUN_FAIL rc=137\nMemory access fault by GPU node-4\n",
            OTHER,
        ),
        ("RUN_FAIL rc=139\n", OTHER),
        (
            "RUN_TIMEOUT\nsrun: job 4 queued and waiting for resources\n\
             srun: forcing job termination\n",
            ASIDE,
        ),
        (
            "RUN_TIMEOUT\nsrun: job 4 queued and waiting for resources\n\
             srun: job 4 has been allocated resources\nsrun: forcing job termination\n",
            OTHER,
        ),
    ];
    let catalog = super::catalog();
    let keys = "outcome = 'crash'\nexpect = 're:sum=10'\nsymptom = 'crash:'\naffected = ['cc']";
    catalog.issue("x", keys).rows([row("x", "cc", known)]);
    for (number, (obs, _)) in runs.iter().enumerate() {
        let id = format!("t{number}");
        add_toolchain(&catalog, &id, &format!("0.{number}"));
        catalog.rows([row("x", &id, obs)]);
    }
    assert_eq!(assert_agreement(&catalog.path("")), runs.len() + 1);
    catalog.build();
    for (number, (obs, state)) in runs.into_iter().enumerate() {
        let cell = catalog.cell("x", &format!("t{number}"), "cpu");
        assert_eq!(cell["state"], state, "{obs}");
    }
}
