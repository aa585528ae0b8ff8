//! A script's data about issues: `load_issue`, which sets all that `program.sh` needs to know of
//! `$issue` and `$variant` for `$toolchain` on `$target`.

use super::Probe;
use super::shell::{Case, push_array, push_line, set, set_array};
use crate::catalog::{
    Config, Env, Issue, Lang, Outcome, Recipe, Source, Stage, Variant, placeholders, shell_quote,
};
use crate::keyword::Keyword;
use crate::memo::Memo;
use crate::verdict::{Cell, KnownFailure, Shows};
use crate::view::IssueView;
use itertools::Itertools;

/// How deep the lines of an issue, and those of one of its variants, are indented.
const IN_ISSUE: usize = 3;
const IN_VARIANT: usize = 5;
/// Room for an issue's data besides its sources, in bytes.
const USUAL_SETTINGS_SIZE: usize = 4096;

/// Writes `load_issue`, and remembers the lines that many issues share.
pub(super) struct IssueWriter<'a> {
    config: &'a Config,
    /// By [`Recipe::key`].
    recipe_lines: Memo<String, String>,
}

impl<'a> IssueWriter<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self {
            config,
            recipe_lines: Memo::default(),
        }
    }

    /// Writes `load_issue` around the [arms](Self::arm) of these issues.
    pub fn write(script: &mut String, issues: &[IssueView], arms: &[&str]) {
        script.push_str("\n# ---- Data: the programs ----\n\n");
        push_array(script, "issues", issues.iter().map(|view| &view.issue.id));
        script.push_str("\n\nload_issue() {\n  case $issue in\n");
        script.extend(arms.iter().copied());
        script.push_str("  esac\n}\n");
    }

    /// One issue's part of `load_issue`, which is the same in every script.
    pub fn arm(&self, view: IssueView) -> String {
        let text_size: usize = view.issue.sources().map(|source| source.text().len()).sum();
        let mut arm = String::with_capacity(text_size + USUAL_SETTINGS_SIZE);
        push_line(&mut arm, IN_ISSUE - 1, &(shell_quote(&view.issue.id) + ")"));
        self.write_issue(&mut arm, view);
        push_line(&mut arm, IN_ISSUE, ";;");
        arm
    }

    fn write_issue(&self, script: &mut String, view: IssueView) {
        let issue = view.issue;
        let controls = issue.controls.iter().map(|control| &control.name);
        let sources = published_sources(issue);
        for line in [
            set("title", view.title),
            set_array("controls", controls),
            set_array("own_placeholders", names_left_to_reader(issue)),
        ] {
            push_line(script, IN_ISSUE, &line);
        }
        push_array(
            script,
            "      texts",
            sources.iter().map(|source| source.text()),
        );
        script.push('\n');
        push_line(script, IN_ISSUE, "case $variant in");
        for variant in issue.variants() {
            push_line(script, IN_VARIANT - 1, &(shell_quote(variant.name) + ")"));
            write_files(script, variant, &sources);
            write_steps(script, variant);
            let key = Recipe::key(variant);
            script.push_str(&self.recipe_lines.get(&key, || self.flags_and_run(variant)));
            write_row_names(script, issue, variant);
            self.write_rules(script, view, variant);
            push_line(script, IN_VARIANT, ";;");
        }
        push_line(script, IN_ISSUE, "esac");
    }

    fn flags_and_run(&self, variant: Variant) -> String {
        let mut flags = Case::default();
        for toolchain in &self.config.toolchains {
            let text = Recipe::flags(self.config, toolchain, variant);
            flags.add(&toolchain.id, set("flags", &text));
        }
        let mut runs = Case::default();
        for target in &self.config.targets {
            let line = (!variant.rules.compile_only).then(|| Recipe::run_line(target, variant));
            runs.add(&target.id, set("run", &line.unwrap_or_default()));
        }
        let mut lines = String::new();
        flags.write_or_inline(&mut lines, IN_VARIANT, "$toolchain");
        runs.write_or_inline(&mut lines, IN_VARIANT, "$target");
        lines
    }

    /// What `judge` needs. A control's symptom is never compared with known failures.
    fn write_rules(&self, script: &mut String, view: IssueView, variant: Variant) {
        let mut words = pattern_words(view.issue, variant);
        let mut affected = Vec::new();
        let mut seen_on = Vec::new();
        if variant.control.is_none() {
            for known in &view.verdict.known_failures {
                words.extend(["known".to_owned(), hashes(known)]);
            }
            let toolchains = view
                .issue
                .affected
                .iter()
                .map(|affected| affected.toolchain);
            affected.extend(toolchains.unique().map(|id| &self.config.toolchains[id].id));
            for cell in view.verdict.program.cells_where(is_refused_as_it_stands) {
                if affected.is_empty() || view.issue.is_affected(cell.toolchain) {
                    let (toolchain, target) = self.config.at(cell);
                    seen_on.push(format!("{}/{}", toolchain.id, target.id));
                }
            }
        }
        push_line(script, IN_VARIANT, &set_array("rules", words));
        let places = [
            set_array("affected", affected),
            set_array("seen_on", seen_on),
        ];
        push_line(script, IN_VARIANT, &places.join(" "));
    }
}

/// Each file that any variant is built from, once.
fn published_sources(issue: &Issue) -> Vec<&Source> {
    let files = issue.variants().flat_map(Variant::files);
    let sources = files.map(|file| file.source);
    sources
        .unique_by(|&source| std::ptr::from_ref(source))
        .collect()
}

fn names_left_to_reader(issue: &Issue) -> impl Iterator<Item = &str> {
    let texts = issue.variants().flat_map(|Variant { rules, .. }| {
        let tables = rules.flags.values().chain(rules.run_env.values());
        tables.chain([&rules.opt])
    });
    texts.flat_map(|text| placeholders(text)).unique()
}

/// The name of a recipe: `omp.c`.
fn kind(variant: Variant, lang: Lang) -> String {
    format!("{}.{}", variant.rules.model.as_str(), lang.as_str())
}

/// `$files` has each name with its text, and `$sources` each compiled one after its recipe.
fn write_files(script: &mut String, variant: Variant, texts: &[&Source]) {
    let mut files = Vec::new();
    let mut sources = Vec::new();
    for file in variant.files() {
        let index = texts
            .iter()
            .position(|&text| std::ptr::eq(text, file.source));
        let index = index.expect("the texts are those of every variant");
        files.push(format!(
            "{} \"${{texts[{index}]}}\"",
            shell_quote(&file.name)
        ));
        if file.is_compiled {
            sources.extend([kind(variant, file.source.lang()), file.name.into_owned()]);
        }
    }
    let line = format!(
        "files=({}) {}",
        files.join(" "),
        set_array("sources", sources)
    );
    push_line(script, IN_VARIANT, &line);
}

/// `$steps` has the arguments of each compiler command, after its recipe.
fn write_steps(script: &mut String, variant: Variant) {
    let rules = variant.rules;
    let steps = Recipe::steps(variant).into_iter();
    let steps = steps.flat_map(|step| [kind(variant, step.lang), step.arguments]);
    let probes = Probe::all_of(variant);
    let line = format!(
        "{} {} compile_seconds={} run_seconds={}",
        set_array("steps", steps),
        set_array("probes", probes.iter().map(Probe::to_string)),
        rules.compile_seconds,
        rules.run_seconds
    );
    push_line(script, IN_VARIANT, &line);

    let mut folders = Case::default();
    for &env in Env::ALL {
        folders.add(
            env.as_str(),
            set("build_dir", rules.build_dir(env).unwrap_or_default()),
        );
    }
    folders.write_or_inline(script, IN_VARIANT, "$environment");
}

fn write_row_names(script: &mut String, issue: &Issue, variant: Variant) {
    let row = issue.row_name(variant);
    let names = [
        set("row_case", &row.case),
        set("row_variant", &row.variant),
        set("sha", &variant.sha().to_string()),
    ];
    push_line(script, IN_VARIANT, &names.join(" "));
}

/// What counts as a pass and as the symptom, in the words of `judge.pl`.
fn pattern_words(issue: &Issue, variant: Variant) -> Vec<String> {
    let rules = variant.rules;
    let mut words = vec!["expect".to_owned()];
    if rules.compile_only && rules.expect.accepts_any_answer() {
        words.extend(["^(?!COMPILE_FAIL|COMPILE_TIMEOUT)", "obs", "^"].map(String::from));
    } else {
        words.extend(rules.expect.for_perl());
    }
    for symptom in &rules.symptoms {
        words.push("symptom".to_owned());
        words.extend(symptom.for_perl());
    }
    if rules.needs_check {
        words.extend(["needs", "check=pass"].map(String::from));
    }
    let mut symptoms = rules.symptoms.iter();
    if symptoms.any(|symptom| ["compile:", "compile:."].contains(&symptom.text.as_str())) {
        let must_crash = issue.outcome == Outcome::Ice && variant.control.is_none();
        words.extend(["broad", if must_crash { "ice" } else { "error" }].map(String::from));
    }
    let pass_on_host = if rules.may_run_on_host() {
        "not-reproduced"
    } else if issue.outcome == Outcome::FellBackToHost {
        "symptom"
    } else {
        "on-host"
    };
    words.extend(["on-host", pass_on_host].map(String::from));
    words
}

/// A known failure as `Signature.pm` reads it.
fn hashes(known: &KnownFailure) -> String {
    let numbers = known.numbers.iter().copied();
    let hashes = [Some(known.shape), known.also].into_iter().chain(numbers);
    let mut words = hashes.map(|hash| hash.map_or("-".to_owned(), |hash| format!("{hash:08x}")));
    words.join(" ")
}

/// Whether the present text of the program failed to compile here, and that was the issue.
fn is_refused_as_it_stands(cell: &Cell) -> bool {
    let mut outputs = cell.outputs().iter();
    !cell.is_stale()
        && outputs.any(|output| output.shows == Shows::Issue && output.stage == Stage::CompileFail)
}
