//! A script's data about toolchains and targets: the `load_*` functions that `recipe.sh` calls.

use super::shell::{Case, cell_key, push_line, recipe_kind, set, set_array, set_pairs};
use crate::catalog::{
    Config, Install, Model, Pairs, Recipe, Target, Toolchain, ToolchainId, expand, placeholders,
    shell_quote,
};
use itertools::Itertools;

/// Between two lines of one arm of a function's `case`.
const NEXT_LINE: &str = "\n      ";

/// The data of these toolchains, and of every target.
pub(super) fn of(config: &Config, toolchains: &[ToolchainId]) -> String {
    let toolchains = toolchains.iter().map(|&id| &config.toolchains[id]);
    let mut script = String::from("\n# ---- Data: toolchains and targets ----\n\n");
    let ids = toolchains.clone().map(|toolchain| &toolchain.id);
    push_line(&mut script, 0, &set_array("toolchains", ids));
    let names = names_left_to_reader(config, toolchains.clone());
    push_line(&mut script, 0, &set_array("placeholders", names));

    let mut facts = Case::default();
    let mut compilers = Case::default();
    let mut installs = Case::default();
    for toolchain in toolchains {
        facts.add(&toolchain.id, toolchain_facts(config, toolchain));
        compilers.add(&toolchain.id, compile_lines(toolchain));
        add_installs(&mut installs, config, toolchain);
    }
    let mut targets = Case::default();
    for target in &config.targets {
        targets.add(&target.id, target_facts(config, target));
    }
    facts.write_function(&mut script, "load_toolchain", "$toolchain");
    compilers.write_function(&mut script, "load_compiler", "$toolchain");
    installs.write_function(&mut script, "load_install", "$toolchain/$target");
    targets.write_function(&mut script, "load_target", "$target");
    script
}

/// The shell variables that the recipes use and a reader must set, such as the `AFAR` of
/// `$AFAR/bin`.
fn names_left_to_reader<'a>(
    config: &'a Config,
    toolchains: impl Iterator<Item = &'a Toolchain>,
) -> Vec<&'a str> {
    let mut texts = Vec::new();
    for install in toolchains.flat_map(|toolchain| toolchain.installs.iter().flatten()) {
        texts.push(&install.setup);
        texts.extend(install.compile.values());
    }
    for target in &config.targets {
        texts.extend(target.run_env.values());
    }
    let names = texts
        .into_iter()
        .unique()
        .flat_map(|text| placeholders(text));
    names.unique().collect()
}

/// Each target that a toolchain runs on, with its install there.
fn installs_of<'a>(
    config: &'a Config,
    toolchain: &'a Toolchain,
) -> impl Iterator<Item = (&'a Target, &'a Install)> {
    let each = config.targets.iter().zip(&toolchain.installs);
    each.filter_map(|(target, install)| Some((target, install.as_ref()?)))
}

/// A text with each `{{ name }}` written as `{{name}}`, the only form that the script knows. It
/// fills them in itself, so that a reader can try a release that is not listed.
fn template(toolchain: &Toolchain, text: &str) -> String {
    let installs = toolchain.installs.iter().flatten();
    let names = installs.flat_map(|install| install.vars.keys()).unique();
    // Each variable is "expanded" to its own name in braces.
    let without_blanks: Pairs = names
        .map(|name| (name.clone(), ["{{", name, "}}"].concat()))
        .collect();
    let rewritten = expand(text, &without_blanks).unwrap_or_else(|_| text.to_owned());
    rewritten.trim().to_owned()
}

/// A toolchain's commands in `load_toolchain`.
fn toolchain_facts(config: &Config, toolchain: &Toolchain) -> String {
    let family = &config.families[toolchain.family];
    let optional = |text: &Option<String>| template(toolchain, text.as_deref().unwrap_or_default());
    let targets = installs_of(config, toolchain).map(|(target, _)| &target.id);
    let names = [
        set("family", &family.id),
        set("family_name", &family.name),
        set("version", &toolchain.version),
        set(
            "listed_build",
            toolchain.build.as_deref().unwrap_or_default(),
        ),
    ];
    let version_check = [
        set("version_match", &optional(&toolchain.version_match)),
        set("version_command", &optional(&family.version_command)),
    ];
    [
        names.join(" "),
        version_check.join(" "),
        set_array("targets", targets),
        set_pairs("toolchain_vars", &toolchain.vars),
    ]
    .join(NEXT_LINE)
}

/// A toolchain's commands in `load_compiler`: a `case` that sets `$compiler` for the kind in `$1`.
fn compile_lines(toolchain: &Toolchain) -> String {
    let mut by_kind = Case::default();
    for ((model, lang), text) in &toolchain.compile {
        let kind = recipe_kind(*model, *lang);
        by_kind.add(&kind, set("compiler", &template(toolchain, text)));
    }
    let mut lines = String::from("\n");
    by_kind.write(&mut lines, 3, "$1");
    lines.trim_end().to_owned()
}

/// Adds a toolchain to the `case` of `load_install`: as `'cce19'/*` if its installs are alike on
/// all its targets, and else once for each target.
fn add_installs(case: &mut Case, config: &Config, toolchain: &Toolchain) {
    let on_targets = installs_of(config, toolchain)
        .map(|(target, install)| (target, install_facts(toolchain, target, install)))
        .collect_vec();
    if let Ok(facts) = on_targets.iter().map(|(_, facts)| facts).all_equal_value() {
        case.add_pattern(shell_quote(&toolchain.id) + "/*", facts.clone());
        return;
    }
    for (target, facts) in on_targets {
        case.add(&cell_key(toolchain, target), facts);
    }
}

/// An install's commands in `load_install`: its setup, and the variables that the script cannot
/// take from its toolchain or its target.
fn install_facts(toolchain: &Toolchain, target: &Target, install: &Install) -> String {
    let mut own_vars = install.vars.clone();
    own_vars.retain(|name, value| inherited_value(toolchain, target, name) != Some(value));
    let setup = set("setup", &template(toolchain, &install.setup_template));
    [setup, set_pairs("install_vars", &own_vars)].join(NEXT_LINE)
}

/// The value that the script gives a variable which the install does not set.
fn inherited_value<'a>(
    toolchain: &'a Toolchain,
    target: &'a Target,
    name: &str,
) -> Option<&'a String> {
    if let Some(value) = toolchain.vars.get(name).or(target.vars.get(name)) {
        return Some(value);
    }
    match name {
        "version" => Some(&toolchain.version),
        "isa" => Some(&target.isa),
        _ => None,
    }
}

/// A target's commands in `load_target`.
fn target_facts(config: &Config, target: &Target) -> String {
    let model = gpu_model(&target.gpu);
    // If two models have one instruction set, that alone does not tell the script which it is on.
    let mut others = config.targets.iter();
    let isa_is_shared =
        others.any(|other| other.isa == target.isa && gpu_model(&other.gpu) != model);
    let names = [
        set("target_name", &target.short),
        set("machine", &target.machine),
        set("mode", &target.mode),
    ];
    let gpu = [
        set("isa", &target.isa),
        set("gpu_model", model),
        format!("isa_is_shared={isa_is_shared}"),
        set_pairs("target_vars", &target.vars),
    ];
    let plain_runs = [
        set("omp_run", &Recipe::plain_run_line(target, Model::Omp)),
        set("acc_run", &Recipe::plain_run_line(target, Model::Acc)),
    ];
    [names.join(" "), gpu.join(" "), plain_runs.join(" ")].join(NEXT_LINE)
}

/// The model in a GPU's name: `MI300A` in `AMD Instinct MI300A`. It is the first word that starts
/// with a letter and has a digit, and is empty if there is none.
fn gpu_model(name: &str) -> &str {
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let model = words.find(|word| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.contains(|c: char| c.is_ascii_digit())
    });
    model.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpus_model_is_its_first_word_with_letters_and_then_digits() {
        assert_eq!(gpu_model("AMD Instinct MI300A"), "MI300A");
        assert_eq!(gpu_model("80GB A100-SXM4"), "A100");
        assert_eq!(gpu_model("Max 1550"), "");
    }
}
