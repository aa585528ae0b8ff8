//! Writes the `catalog.toml` of a checkout.

use super::Checkout;
use super::compilers::{Compilers, Entry, TOOLCHAINS, Target};
use super::recipes::{self, Recipes};
use super::settings::Settings;
use super::toml_text::{TomlText, inline_table, key};
use crate::diagnostic::{Document, Place};
use crate::load::UrlOverrides;
use crate::model::Pairs;
use std::collections::BTreeSet;

pub(super) fn write(
    checkout: Checkout,
    compilers: &Compilers,
    settings: &Settings,
    urls: &UrlOverrides,
    private: &BTreeSet<String>,
    ignored: &[String],
) -> Document {
    let mut out = TomlText::new(&Place::file(TOOLCHAINS).at_line(1));
    out.raw("format", "1").header("[site]");
    let given = [("base_url", &urls.base_url), ("repo_url", &urls.repo_url), ("source_branch", &urls.source_branch)];
    let mut site: Pairs =
        [("title", "OffTarget"), ("source_branch", "master")].map(|(key, value)| (key.into(), value.into())).into();
    site.retain(|key, _| !settings.has("site", key));
    site.extend(given.iter().filter_map(|(key, value)| Some(((*key).to_owned(), (*value).clone()?))));
    site.iter().for_each(|(key, value)| _ = out.text(key, value));
    settings.copy("site", &mut out, |key| !site.contains_key(key));

    compilers.targets.iter().for_each(|target| write_target(&mut out, target));
    for family in &compilers.families {
        write_family(&mut out, compilers, family);
        settings.copy(&format!("families.{}", family.id), &mut out, |_| true);
    }
    for base in compilers.bases() {
        write_toolchain(&mut out, compilers, base, settings);
    }
    settings.check_names(checkout, compilers);
    write_install_roots(&mut out, compilers);
    settings.copy_rules(&mut out);
    if !private.is_empty() || !settings.private.is_empty() || settings.has("privacy", "public") {
        out.header("[privacy]").list("private", private.iter().chain(&settings.private));
        settings.copy("privacy", &mut out, |_| true);
    }
    if !ignored.is_empty() {
        out.header("[rows]").line("# Cases and controls that no issue uses.").list("ignore", ignored);
    }
    out.finish()
}

fn write_target(out: &mut TomlText, target: &Target) {
    let mode = &target.mode;
    // `MI300A (gfx942), unified memory (XNACK 1)`
    let name = mode.target_name.as_deref().unwrap_or(&target.id);
    let (device, memory) = name.split_once(", ").unwrap_or((name, "default memory mode"));
    let gpu = device.split_once(" (").map_or(device, |(gpu, _)| gpu);
    out.at(&target.place)
        .header("[[targets]]")
        .text("id", &target.id)
        .text("gpu", gpu)
        .text("isa", &target.arch)
        .text("memory", memory);
    out.text("short", mode.target_short.as_deref().unwrap_or(gpu)).text("machine", &target.machine);
    match mode.row_key.as_deref() {
        Some(number) if number.parse::<u32>().is_ok_and(|parsed| parsed.to_string() == number) => {
            out.raw("mode", number)
        }
        other => out.optional("mode", other),
    };
    if let Some(env) = mode.env.as_ref().filter(|env| !env.is_empty()) {
        out.raw("run_env", &inline_table(env));
    }
}

/// The setup and the compile lines of a base toolchain.
fn recipe(compilers: &Compilers, entry: &Entry) -> (Vec<String>, Pairs) {
    let recipes = Recipes { compilers, entry };
    let has_mode_flags = compilers.targets_of(entry).iter().any(|target| !recipes.mode_flags(target).is_empty());
    (recipes.setup(), recipes.compile(has_mode_flags))
}

/// What all of a family's toolchains have in common stands in the family's table.
fn shared_recipe(compilers: &Compilers, family: &Entry) -> (Vec<String>, Pairs) {
    let members = compilers.bases().filter(|base| base.settings.family.as_ref() == Some(&family.id));
    let common = |(setup, mut compile): (Vec<String>, Pairs), (other_setup, other): (Vec<String>, Pairs)| {
        compile.retain(|kind, line| other.get(kind) == Some(line));
        (if setup == other_setup { setup } else { Vec::new() }, compile)
    };
    members.map(|base| recipe(compilers, base)).reduce(common).unwrap_or_default()
}

fn write_family(out: &mut TomlText, compilers: &Compilers, family: &Entry) {
    let (setup, compile) = shared_recipe(compilers, family);
    out.at(&family.place)
        .header("[[families]]")
        .text("id", &family.id)
        .text("name", family.settings.name.as_ref().unwrap_or(&family.id));
    out.optional("long_name", family.settings.long_name.as_deref());
    if !setup.is_empty() {
        out.list("setup", setup);
    }
    compile.iter().for_each(|(kind, line)| _ = out.text(&format!("compile.{kind}"), line));
}

fn write_toolchain(out: &mut TomlText, compilers: &Compilers, base: &Entry, overlay: &Settings) {
    let (settings, targets, (setup, compile)) = (&base.settings, compilers.targets_of(base), recipe(compilers, base));
    let (family_setup, family_compile) =
        compilers.family_of(base).map(|family| shared_recipe(compilers, family)).unwrap_or_default();
    out.at(&base.place).header("[[toolchains]]").text("id", &base.id);
    out.optional("family", settings.family.as_deref()).optional("version", settings.version.as_deref());
    out.optional("build", settings.site_pill.as_ref().and_then(|pill| pill.rsplit_once(' ')).map(|(_, build)| build));
    out.optional("pill", settings.site_pill.as_deref().or(settings.site_version.as_deref()));
    let twins: Vec<&String> = compilers.twins(base).map(|twin| &twin.id).collect();
    if !twins.is_empty() {
        out.list("aliases", twins);
    }
    match &settings.site_targets {
        Some(listed) => out.list("targets", listed),
        None => out.list("targets", targets.iter().map(|target| &target.id)),
    };
    if setup != family_setup {
        out.list("setup", &setup);
    }
    compile
        .iter()
        .filter(|(kind, _)| !family_compile.contains_key(*kind))
        .for_each(|(kind, line)| _ = out.text(&format!("compile.{kind}"), line));
    let on_target = |target: &&'_ Target| {
        let recipes = Recipes { compilers, entry: base }.on(target);
        let setup = recipes.setup();
        (recipes.vars(target, &setup.iter().chain(compile.values()).cloned().collect::<String>()), setup)
    };
    let installs: Vec<(Pairs, Vec<String>)> = targets.iter().map(on_target).collect();
    let general = installs.first().map(|(vars, _)| vars.clone()).unwrap_or_default();
    if !general.is_empty() {
        out.raw("vars", &inline_table(&general));
    }
    for (target, (mut vars, setup_here)) in targets.iter().zip(installs) {
        vars.retain(|name, value| general.get(name) != Some(value));
        out.at(&Recipes { compilers, entry: base }.on(target).entry.place);
        if !vars.is_empty() {
            out.raw(&format!("on.{}.vars", key(&target.id)), &inline_table(&vars));
        }
        if setup_here != setup {
            out.list(&format!("on.{}.setup", key(&target.id)), setup_here);
        }
    }
    overlay.copy(&format!("toolchains.{}", base.id), out, |_| true);
}

/// Messages get the same public names as recipes.
fn write_install_roots(out: &mut TomlText, compilers: &Compilers) {
    let roots = recipes::install_roots(compilers);
    for (private, (public, place)) in &roots {
        // A rule that a shorter one implies would only be clutter.
        let is_implied = roots.iter().any(|(stem, (name, _))| {
            stem != private && private.strip_prefix(stem).is_some_and(|tail| [name, tail].concat() == *public)
        });
        if !is_implied {
            out.at(place)
                .header("[[redact]]")
                .text("pattern", &regex::escape(private).replace(r"\-", "-"))
                .text("replace", public);
        }
    }
}
