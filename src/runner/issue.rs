//! A script's data about issues: `load_issue`, which sets all that `program.sh` needs to know of
//! `$issue` and `$variant` for `$toolchain` on `$target`.

use super::Probe;
use super::rules;
use super::shell::{Case, push_array, push_indent, push_line, recipe_kind, set, set_array};
use crate::catalog::{Config, Env, Issue, Recipe, Source, Variant, placeholders, shell_quote};
use crate::keyword::Keyword;
use crate::memo::Memo;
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
    /// What [`Self::flags_and_run`] gave, by [`Recipe::key`].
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
        // The sources are long, so they go straight into the script, without `push_line`.
        push_indent(script, IN_ISSUE);
        push_array(script, "texts", sources.iter().map(|source| source.text()));
        script.push('\n');
        push_line(script, IN_ISSUE, "case $variant in");
        for variant in issue.variants() {
            push_line(script, IN_VARIANT - 1, &(shell_quote(variant.name) + ")"));
            write_files(script, variant, &sources);
            write_steps(script, variant);
            write_build_dir(script, variant);
            let key = Recipe::key(variant);
            script.push_str(&self.recipe_lines.get(&key, || self.flags_and_run(variant)));
            write_row_names(script, issue, variant);
            self.write_rules(script, view, variant);
            push_line(script, IN_VARIANT, ";;");
        }
        push_line(script, IN_ISSUE, "esac");
    }

    /// The lines that set `$flags` for each toolchain, and `$run` for each target.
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

    /// Sets what a run is judged by: `$rules`, `$affected` and `$seen_on`. The last two say when a
    /// symptom must also be a known failure. That is never asked of a control, so it has neither.
    fn write_rules(&self, script: &mut String, view: IssueView, variant: Variant) {
        let words = rules::words(view, variant);
        push_line(script, IN_VARIANT, &set_array("rules", words));

        let mut affected = Vec::new();
        let mut seen_on = Vec::new();
        if variant.control.is_none() {
            affected = rules::affected_toolchains(self.config, view.issue);
            seen_on = rules::cells_with_compile_error(self.config, view);
        }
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

/// The shell variables that the issue's own flags and environment use, and that a reader must set.
fn names_left_to_reader(issue: &Issue) -> impl Iterator<Item = &str> {
    let texts = issue.variants().flat_map(|variant| {
        let rules = variant.rules;
        let flags_and_environment = rules.flags.values().chain(rules.run_env.values());
        flags_and_environment.chain([&rules.opt])
    });
    texts.flat_map(|text| placeholders(text)).unique()
}

/// Sets `$files` to each file's name and text, and `$sources` to the kind and name of each file
/// that is compiled. A text is given by its index in `$texts`, which holds `texts`:
///
/// `files=('repro.c' "${texts[0]}") sources=('omp.c' 'repro.c')`
fn write_files(script: &mut String, variant: Variant, texts: &[&Source]) {
    let mut files = Vec::new();
    let mut sources = Vec::new();
    for file in variant.files() {
        let index = texts
            .iter()
            .position(|&text| std::ptr::eq(text, file.source));
        let index = index.expect("the texts are those of every variant");
        let name = shell_quote(&file.name);
        files.push(format!(r#"{name} "${{texts[{index}]}}""#));
        if file.is_compiled {
            sources.push(recipe_kind(variant.rules.model, file.source.lang()));
            sources.push(file.name.into_owned());
        }
    }
    let sources = set_array("sources", sources);
    let line = format!("files=({}) {sources}", files.join(" "));
    push_line(script, IN_VARIANT, &line);
}

/// Sets `$steps` to the kind and the arguments of each compiler command. It also sets the probes
/// that must work first, and the time limits.
fn write_steps(script: &mut String, variant: Variant) {
    let rules = variant.rules;
    let steps = Recipe::steps(variant).into_iter();
    let steps = steps.flat_map(|step| [recipe_kind(rules.model, step.lang), step.arguments]);
    let probes = Probe::all_of(variant);
    let line = format!(
        "{} {} compile_seconds={} run_seconds={}",
        set_array("steps", steps),
        set_array("probes", probes.iter().map(Probe::to_string)),
        rules.compile_seconds,
        rules.run_seconds
    );
    push_line(script, IN_VARIANT, &line);
}

/// Sets `$build_dir` for each environment. It is empty if any directory will do.
fn write_build_dir(script: &mut String, variant: Variant) {
    let rules = variant.rules;
    let mut folders = Case::default();
    for &env in Env::ALL {
        folders.add(
            env.as_str(),
            set("build_dir", rules.build_dir(env).unwrap_or_default()),
        );
    }
    folders.write_or_inline(script, IN_VARIANT, "$environment");
}

/// Sets the `case`, the `variant` and the `sha` of the row that a run gives.
fn write_row_names(script: &mut String, issue: &Issue, variant: Variant) {
    let row = issue.row_name(variant);
    let names = [
        set("row_case", &row.case),
        set("row_variant", &row.variant),
        set("sha", &variant.sha().to_string()),
    ];
    push_line(script, IN_VARIANT, &names.join(" "));
}
