//! Writes what a finding says of itself: the fields of its `site:` block, its constructs, the
//! condition of its failure and its tickets.

use super::block::Field;
use super::cases::Case;
use super::compilers::{Compiler, Compilers};
use super::context::Context;
use super::findings::{Finding, without_extension};
use super::programs::Program;
use super::toml_text::TomlText;
use crate::diagnostic::{Diagnostic, Place, suggest};
use crate::input::names;
use crate::prose;
use crate::syntax::Construct;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde_json::Value;

/// The keys of a block that are only displayed.
const PROSE_KEYS: [&str; 4] = ["title", "summary", "workaround", "found_in"];
/// The keys that decide whether an issue is published, and in which group.
const DECIDING_KEYS: [&str; 3] = ["same_as", "hide", "disposition"];
/// The keys that may stand more than once, and are written elsewhere.
const REPEATED_KEYS: [&str; 3] = ["control", "report", "devices"];

/// Writes the fields that have a key of the same name in `issue.md`.
pub fn write_fields(
    context: Context,
    out: &mut TomlText,
    program: &Program,
) -> Result<(), Diagnostic> {
    let mut seen = FxHashSet::default();
    for Field { key, value, place } in &program.fields {
        let key = key.as_str();
        if REPEATED_KEYS.contains(&key) {
            continue;
        }
        if !seen.insert(key) {
            let cause = format!("`{key}` stands twice in the `site:` block");
            let fix = "keep one; a line that starts with `+ ` continues it";
            if DECIDING_KEYS.contains(&key) {
                return Err(place.error(cause, fix));
            }
            context.checkout.diagnostics.push(place.warning(cause, fix));
            continue;
        }
        out.at(place);
        match key {
            "title" => write_title(context.compilers, out, value),
            "same_as" => out.text(key, without_extension(value)),
            "hide" => {
                let is_shown = ["false", "no", "0"].contains(&value.to_lowercase().as_str());
                out.raw(key, if is_shown { "false" } else { "true" });
            }
            "disposition" => {
                let (kind, reason) = value.split_once(' ').unwrap_or((value, ""));
                out.table(
                    key,
                    [
                        ("kind", kind.trim_end_matches(':')),
                        ("reason", reason.trim()),
                    ],
                );
            }
            _ if PROSE_KEYS.contains(&key) => out.text(key, value),
            _ => {
                let known = PROSE_KEYS
                    .into_iter()
                    .chain(DECIDING_KEYS)
                    .chain(REPEATED_KEYS);
                let cause = format!("unknown key `{key}` in the `site:` block");
                context
                    .checkout
                    .diagnostics
                    .push(place.warning(cause, suggest(key, known)));
            }
        }
    }
    Ok(())
}

fn write_title(compilers: &Compilers, out: &mut TomlText, title: &str) {
    match title.split_once(": ") {
        Some((prefix, rest)) if is_command(compilers, prefix) => {
            out.text("title", rest);
            out.text("driver", prefix);
        }
        _ => out.text("title", title),
    }
}

/// Whether a title's prefix is drivers, flags and a memory mode, and nothing else:
/// `nvc/nvfortran -acc`, or `amdflang at HSA_XNACK=1`.
fn is_command(compilers: &Compilers, prefix: &str) -> bool {
    let prefix = prefix.replace(" at HSA_XNACK=", " -");
    let mut words = prefix.split(' ');
    let mut drivers = words.next().unwrap_or_default().split('/');
    drivers.all(|driver| compilers.is_driver(driver)) && words.all(|word| word.starts_with('-'))
}

/// Writes the constructs that the index names. Without any, they are read from the directives.
pub fn write_constructs(context: Context, out: &mut TomlText, finding: &Finding) {
    let items = match &finding.constructs {
        None => return,
        Some(Value::Array(items)) => items.as_slice(),
        Some(one) => std::slice::from_ref(one),
    };
    let mut constructs = Vec::new();
    for item in items {
        let construct = item
            .as_str()
            .filter(|text| Construct::parse(text).is_some())
            .ok_or_else(|| {
                let fix = "write `dir:target update`, `clause:delete` or `feature:NAME`";
                finding
                    .place
                    .error(format!("{item} is not a construct"), fix)
            });
        constructs.extend(context.checkout.displayed(construct));
    }
    if items.is_empty() || !constructs.is_empty() {
        out.at(&finding.place).list("constructs", constructs);
    }
}

/// Writes the `condition` of a failure that needs all GPUs to be visible. The case names the
/// toolchains for which it does, or else the block's `devices: all ID...`.
pub fn write_condition(
    context: Context,
    out: &mut TomlText,
    case: Option<&Case>,
    program: &Program,
) {
    if let Some(devices) = case.and_then(|case| case.devices.as_ref()) {
        let ids: Vec<&str> = devices
            .value
            .iter()
            .filter(|(_, how)| *how == "all")
            .map(|(id, _)| id.as_str())
            .collect();
        if !ids.is_empty() {
            out.at(&devices.place).text(
                "condition",
                &all_gpus_visible(context, &ids, &devices.place),
            );
        }
    } else if let Some(field) = program.fields_named("devices").next()
        && let ["all", ids @ ..] = field.value.split_whitespace().collect_vec().as_slice()
    {
        out.at(&field.place)
            .text("condition", &all_gpus_visible(context, ids, &field.place));
    }
}

/// The condition in words. No id, or `*`, stands for every toolchain.
fn all_gpus_visible(context: Context, ids: &[&str], place: &Place) -> String {
    let mut labels = Vec::new();
    for id in ids.iter().filter(|_| !ids.contains(&"*")) {
        let toolchain = context
            .compilers
            .named(id)
            .map_err(|problem| place.report(problem));
        labels.extend(
            context
                .checkout
                .displayed(toolchain)
                .map(|toolchain| label(context.compilers, toolchain)),
        );
    }
    let subject = if labels.is_empty() {
        "It".to_owned()
    } else {
        format!("With {}, it", prose::and(labels))
    };
    format!(
        "{subject} fails only when every GPU of the node is visible: leave \
         `ROCR_VISIBLE_DEVICES` and `CUDA_VISIBLE_DEVICES` unset."
    )
}

/// `GCC 16.2.0 on MI250X`
fn label(compilers: &Compilers, toolchain: &Compiler) -> String {
    let base = compilers.base_of(toolchain);
    let family = compilers
        .labels
        .family_name(base.keys.family.as_deref().unwrap_or(&base.id));
    let release = format!(
        "{family} {}",
        base.keys.version.as_deref().unwrap_or_default()
    );
    match compilers.own_targets(toolchain).next() {
        Some(target) => format!("{release} on {}", target.label.gpu),
        None => release,
    }
}

/// Writes each `report` that is a URL as a ticket. It goes to one of the `affected` families: the
/// one that the URL names, else the first.
pub fn write_tickets(
    compilers: &Compilers,
    out: &mut TomlText,
    program: &Program,
    affected: &[String],
) {
    let toolchains = affected
        .iter()
        .filter_map(|name| compilers.toolchain(name.split('@').next()?));
    let families: Vec<&Compiler> = toolchains
        .filter_map(|toolchain| compilers.family_of(toolchain))
        .collect();
    for report in program
        .fields_named("report")
        .filter(|field| names::url(&field.value).is_ok())
    {
        let url = report.value.to_lowercase();
        let named = families.iter().find(|family| {
            url.contains(&family.id)
                || family
                    .keys
                    .vendor
                    .as_ref()
                    .is_some_and(|vendor| url.contains(vendor))
        });
        if let Some(family) = named.or(families.first()) {
            out.at(&report.place).header("[[reports]]");
            out.text("family", &family.id);
            out.text("url", &report.value);
        }
    }
}
