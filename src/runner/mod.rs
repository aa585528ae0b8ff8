//! `files/<page>/run.sh`: the catalog's recipes and one issue, as quoted data inside `runner.sh`.

use crate::catalog::{
    Config, Env, Issue, Outcome, Pairs, Pattern, Recipe, Toolchain, Variant, expand, placeholders,
    shell_quote,
};
use crate::keyword::Keyword;
use crate::memo::Memo;
use indexmap::IndexSet;
use std::fmt::Write;

const RUNNER: &str = include_str!("runner.sh");
const DATA_MARK: &str = "# @data@\n";

/// The part that all of a catalog's scripts share.
pub struct Scripts<'a> {
    config: &'a Config,
    recipes: String,
    placeholders: IndexSet<&'a str>,
    /// The flags and run lines of a variant, by [`Recipe::key`].
    lines: Memo<String, String>,
    /// The runner, before and after its data.
    frame: (&'static str, &'static str),
}

fn array<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    format!(
        "({})",
        items
            .into_iter()
            .map(|item| shell_quote(item.as_ref()))
            .collect::<Vec<_>>()
            .join(" ")
    )
}

fn flat<'p>(pairs: impl IntoIterator<Item = (&'p String, &'p String)>) -> String {
    array(pairs.into_iter().flat_map(|(name, value)| [name, value]))
}

/// A `case` on a variable. Keys are ids, which hold no quotes; those with one value share an arm.
fn case<V: PartialEq>(
    out: &mut String,
    variable: &str,
    arms: impl IntoIterator<Item = (impl AsRef<str>, V)>,
    action: impl Fn(&V) -> String,
) {
    let mut by_value: Vec<(V, String)> = Vec::new();
    for (key, value) in arms {
        match by_value.iter_mut().find(|(known, _)| *known == value) {
            Some((_, keys)) => keys.extend([" | '", key.as_ref(), "'"]),
            None => by_value.push((value, ["'", key.as_ref(), "'"].concat())),
        }
    }
    if !by_value.is_empty() {
        out.extend(["      case $", variable, " in\n"]);
        by_value.iter().for_each(|(value, keys)| {
            out.extend(["        ", keys, ") ", &action(value), " ;;\n"])
        });
        out.push_str("      esac\n");
    }
}

impl<'a> Scripts<'a> {
    pub fn new(config: &'a Config) -> Self {
        let mut out = format!("toolchains={}\n", array(config.toolchain_ids()));
        out.push_str("\nload_target() {\n  case $target in\n");
        for target in &config.targets {
            let [id, name, machine, mode, isa] = [
                &target.id,
                &target.short,
                &target.machine,
                &target.mode,
                &target.isa,
            ]
            .map(|s| shell_quote(s));
            let _ = writeln!(
                out,
                "    {id}) target_name={name} machine={machine} mode={mode} isa={isa} target_vars={} ;;",
                flat(&target.vars)
            );
        }
        out.push_str("  esac\n}\n\nload_toolchain() {\n  case $toolchain in\n");
        config
            .toolchains
            .iter()
            .for_each(|toolchain| write_toolchain(&mut out, config, toolchain));
        out.push_str("  esac\n}\n");
        let installs = config
            .toolchains
            .iter()
            .flat_map(|toolchain| toolchain.installs.iter().flatten());
        let lines = installs.flat_map(|install| install.compile.values().chain([&install.setup]));
        Self {
            config,
            recipes: out,
            placeholders: lines.flat_map(|line| placeholders(line)).collect(),
            lines: Memo::default(),
            frame: RUNNER.split_once(DATA_MARK).unwrap_or_default(),
        }
    }

    pub fn script(&self, issue: &Issue, title: &str) -> String {
        let (head, tail) = self.frame;
        let sources: usize = issue
            .sources()
            .map(|source| source.text().len() + 2048)
            .sum();
        let mut out = String::with_capacity(RUNNER.len() + self.recipes.len() + sources);
        out.push_str(head);
        let [id, title] = [&issue.id, title].map(shell_quote);
        let _ = writeln!(out, "issue={id}\ntitle={title}");
        let _ = writeln!(
            out,
            "host_is_the_issue={}",
            issue.outcome == Outcome::FellBackToHost
        );
        let _ = writeln!(
            out,
            "controls={}",
            array(issue.controls.iter().map(|control| &control.name))
        );
        let own = issue.variants().flat_map(|v| {
            v.rules
                .flags
                .values()
                .chain(v.rules.run_env.values())
                .chain([&v.rules.opt])
        });
        let own = own
            .chain(
                self.config
                    .targets
                    .iter()
                    .flat_map(|target| target.run_env.values()),
            )
            .flat_map(|text| placeholders(text));
        let _ = writeln!(
            out,
            "placeholders={}",
            array(self.placeholders.iter().copied().chain(own))
        );
        out.push_str(&self.recipes);
        let _ = writeln!(
            out,
            "\nprogram={}\n\nload_variant() {{\n  case $variant in",
            shell_quote(issue.program.source.text())
        );
        issue
            .variants()
            .for_each(|variant| self.write_variant(&mut out, issue, variant));
        out + "  esac\n}\n" + tail
    }

    fn write_variant(&self, out: &mut String, issue: &Issue, variant: Variant) {
        let (source, rules) = (variant.source, variant.rules);
        let (row_case, row_variant) = variant
            .control
            .and_then(|control| control.rows.as_ref())
            .map_or(
                (issue.cases.first().unwrap_or(&issue.id), variant.name),
                |rows| (&rows.case, &rows.variant),
            );
        let [id, row_case, row_variant, extension] =
            [variant.name, row_case, row_variant, &source.extension].map(shell_quote);
        let (model, lang) = (rules.model.as_str(), source.lang().as_str());
        let _ = writeln!(
            out,
            "    {id})\n      row_case={row_case} row_variant={row_variant} sha='{}' extension={extension} kind='{model}.{lang}'",
            source.sha
        );
        let _ = writeln!(
            out,
            "      expect={} expect_names_host={}",
            array(rules.expect.for_perl()),
            rules.may_run_on_host()
        );
        let _ = writeln!(
            out,
            "      filename={} build_dir={} compile_limit={} run_limit={} cannot_fail={}",
            shell_quote(rules.filename.as_deref().unwrap_or_default()),
            shell_quote(rules.build_dir(Env::First).unwrap_or_default()),
            rules.compile_seconds,
            rules.run_seconds,
            rules.cannot_fail
        );
        let _ = writeln!(
            out,
            "      symptoms={}",
            array(rules.symptoms.iter().flat_map(Pattern::for_perl))
        );
        out.push_str(&self.lines.get(&Recipe::key(variant), || {
            flags_and_runs(self.config, variant)
        }));
        if let Some(own) = variant
            .control
            .and_then(|control| control.own_source.as_ref())
        {
            let _ = writeln!(out, "      program={}", shell_quote(own.text()));
        }
        out.push_str("      ;;\n");
    }
}

fn flags_and_runs(config: &Config, variant: Variant) -> String {
    let mut out = String::new();
    let flags = config
        .toolchains
        .iter()
        .map(|toolchain| (&toolchain.id, Recipe::flags(config, toolchain, variant)));
    case(&mut out, "toolchain", flags, |flags| {
        format!("flags={}", shell_quote(flags))
    });
    let runs = config
        .targets
        .iter()
        .map(|target| (&target.id, Recipe::run_line(target, variant)));
    case(&mut out, "target", runs, |run| {
        format!("run={}", shell_quote(run))
    });
    out
}

fn write_toolchain(out: &mut String, config: &Config, toolchain: &Toolchain) {
    let family = &config.families[toolchain.family];
    let installs = || {
        config
            .targets
            .iter()
            .zip(&toolchain.installs)
            .filter_map(|(target, install)| Some((target, install.as_ref()?)))
    };
    // The script fills `{{name}}` itself, so that a reader can try a release that is not listed.
    let tight: Pairs = installs()
        .flat_map(|(_, install)| install.vars.keys())
        .map(|name| (name.clone(), format!("{{{{{name}}}}}")))
        .collect();
    let template = |text: &str| shell_quote(expand(text, &tight).unwrap_or_default().trim());
    let [id, family_id, name, version] =
        [&toolchain.id, &family.id, &family.name, &toolchain.version].map(|text| shell_quote(text));
    let [pattern, command] = [&toolchain.version_match, &family.version_command]
        .map(|text| template(text.as_deref().unwrap_or_default()));
    let _ = writeln!(
        out,
        "    {id})\n      family={family_id} family_name={name} version={version} version_match={pattern} version_command={command}"
    );
    let _ = writeln!(
        out,
        "      targets={} own_vars={}",
        array(installs().map(|(target, _)| &target.id)),
        flat(&toolchain.vars)
    );
    let line =
        |((model, lang), text): (&(crate::catalog::Model, crate::catalog::Lang), &String)| {
            (
                format!("{}.{}", model.as_str(), lang.as_str()),
                format!("compile={}", template(text)),
            )
        };
    case(
        out,
        "kind",
        toolchain.compile.iter().map(line),
        String::clone,
    );
    let on_target = installs().map(|(target, install)| {
        let general = |name: &String| toolchain.vars.get(name).or(target.vars.get(name));
        let built_in = |name: &String, value: &String| {
            name == "version" && *value == toolchain.version
                || name == "isa" && *value == target.isa
        };
        let special = install
            .vars
            .iter()
            .filter(|(name, value)| general(name) != Some(value) && !built_in(name, value));
        (
            &target.id,
            format!(
                "setup={} cell_vars={}",
                template(&install.setup_template),
                flat(special)
            ),
        )
    });
    case(out, "target", on_target, String::clone);
    out.push_str("      ;;\n");
}
