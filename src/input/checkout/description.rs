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
use itertools::chain;
use rustc_hash::FxHashSet;
use serde_json::Value;

/// The keys of a block that are only displayed.
const PROSE_KEYS: [&str; 4] = ["title", "summary", "workaround", "found_in"];
/// The keys that decide whether an issue is published, and in which group.
const DECIDING_KEYS: [&str; 3] = ["same_as", "hide", "disposition"];
/// The keys that may stand more than once, and are written elsewhere.
const REPEATED_KEYS: [&str; 3] = ["control", "report", "devices"];

/// Writes the fields of the `site:` block that have a key of the same name in `issue.md`.
pub fn write_fields(
    context: Context,
    out: &mut TomlText,
    program: &Program,
) -> Result<(), Diagnostic> {
    let mut seen = FxHashSet::default();
    for field in &program.fields {
        let key = field.key.as_str();
        if REPEATED_KEYS.contains(&key) {
            continue;
        }
        if seen.insert(key) {
            write_field(context, out, field);
            continue;
        }
        let cause = format!("`{key}` stands twice in the `site:` block");
        let fix = "keep one; a line that starts with `+ ` continues it";
        if DECIDING_KEYS.contains(&key) {
            return Err(field.place.error(cause, fix));
        }
        let warning = field.place.warning(cause, fix);
        context.checkout.diagnostics.push(warning);
    }
    Ok(())
}

fn write_field(context: Context, out: &mut TomlText, field: &Field) {
    let key = field.key.as_str();
    let value = field.value.as_str();
    out.at(&field.place);
    match key {
        "title" => write_title(context.compilers, out, value),
        "same_as" => out.text(key, without_extension(value)),
        "hide" => {
            let is_shown = ["false", "no", "0"].contains(&value.to_lowercase().as_str());
            out.raw(key, if is_shown { "false" } else { "true" });
        }
        "disposition" => {
            // The first word is the kind, and the rest is the reason.
            let (kind, reason) = value.split_once(' ').unwrap_or((value, ""));
            let kind = kind.trim_end_matches(':');
            out.table(key, [("kind", kind), ("reason", reason.trim())]);
        }
        _ if PROSE_KEYS.contains(&key) => out.text(key, value),
        _ => context.checkout.diagnostics.push(unknown_key(field)),
    }
}

fn unknown_key(Field { key, place, .. }: &Field) -> Diagnostic {
    let known = chain!(PROSE_KEYS, DECIDING_KEYS, REPEATED_KEYS);
    let cause = format!("unknown key `{key}` in the `site:` block");
    place.warning(cause, suggest(key, known))
}

/// Writes the title. A command before it, as in `nvc -acc: a sum is wrong`, becomes `driver`.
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
    // The memory mode is turned into `-1`, so that it passes for one more flag.
    let prefix = prefix.replace(" at HSA_XNACK=", " -");
    let mut words = prefix.split(' ');
    let mut drivers = words.next().unwrap_or_default().split('/');
    drivers.all(|driver| compilers.is_driver(driver)) && words.all(|word| word.starts_with('-'))
}

/// Writes the constructs that the index names. Where this writes no key, the catalog reads the
/// constructs from the program's directives.
pub fn write_constructs(context: Context, out: &mut TomlText, finding: &Finding) {
    let items = match &finding.constructs {
        None => return,
        Some(Value::Array(items)) => items.as_slice(),
        Some(one) => std::slice::from_ref(one),
    };
    let mut constructs = Vec::new();
    for item in items {
        if let Some(text) = item.as_str()
            && Construct::parse(text).is_some()
        {
            constructs.push(text);
        } else {
            let fix = "write `dir:target update`, `clause:delete` or `feature:NAME`";
            let mistake = finding
                .place
                .error(format!("{item} is not a construct"), fix);
            context.checkout.warn_of_omission(mistake);
        }
    }
    let all_are_mistaken = constructs.is_empty() && !items.is_empty();
    if !all_are_mistaken {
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
        let mut ids = Vec::new();
        for (id, visible_gpus) in &devices.value {
            if visible_gpus == "all" {
                ids.push(id.as_str());
            }
        }
        if !ids.is_empty() {
            write_all_gpus_visible(context, out, &ids, &devices.place);
        }
    } else if let Some(field) = program.fields_named("devices").next() {
        let words: Vec<&str> = field.value.split_whitespace().collect();
        if let ["all", ids @ ..] = words.as_slice() {
            write_all_gpus_visible(context, out, ids, &field.place);
        }
    }
}

/// Writes the condition for the toolchains with these ids. No id, or `*`, stands for all of them.
fn write_all_gpus_visible(context: Context, out: &mut TomlText, ids: &[&str], place: &Place) {
    let mut labels = Vec::new();
    if !ids.contains(&"*") {
        for id in ids {
            match context.compilers.named(id) {
                Ok(toolchain) => labels.push(label(context.compilers, toolchain)),
                Err(problem) => context.checkout.warn_of_omission(place.report(problem)),
            }
        }
    }
    let subject = if labels.is_empty() {
        "It".to_owned()
    } else {
        format!("With {}, it", prose::and(labels))
    };
    let condition = format!(
        "{subject} fails only when every GPU of the node is visible: leave \
         `ROCR_VISIBLE_DEVICES` and `CUDA_VISIBLE_DEVICES` unset."
    );
    out.at(place).text("condition", &condition);
}

/// A base or a twin in words: `GCC 16.2.0 on MI250X`.
fn label(compilers: &Compilers, toolchain: &Compiler) -> String {
    let base = compilers.base_of(toolchain);
    let family_id = base.keys.family.as_deref().unwrap_or(&base.id);
    let family = compilers.labels.family_name(family_id);
    let version = base.keys.version.as_deref().unwrap_or_default();
    match compilers.own_targets(toolchain).next() {
        Some(target) => format!("{family} {version} on {}", target.label.gpu),
        None => format!("{family} {version}"),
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
    let mut families = Vec::new();
    for name in affected {
        let (id, _target) = name.split_once('@').unwrap_or((name, ""));
        if let Some(toolchain) = compilers.toolchain(id) {
            families.extend(compilers.family_of(toolchain));
        }
    }
    for report in program.fields_named("report") {
        let url = &report.value;
        if names::url(url).is_err() {
            continue;
        }
        let named = families.iter().find(|family| is_named_in(family, url));
        if let Some(family) = named.or(families.first()) {
            out.at(&report.place).header("[[reports]]");
            out.text("family", &family.id);
            out.text("url", url);
        }
    }
}

/// Whether a URL holds the id of a family, or the name of its vendor.
fn is_named_in(family: &Compiler, url: &str) -> bool {
    let url = url.to_lowercase();
    let vendor = family.keys.vendor.as_ref();
    url.contains(&family.id) || vendor.is_some_and(|vendor| url.contains(vendor))
}
