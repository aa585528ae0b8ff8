//! The words of OpenMP and OpenACC that the reader of directives must know.
//!
//! A directive's name is a chain of parts: `target`, then `teams`, then `loop`. Clauses need no
//! list, since a clause is any word after the name.

use crate::syntax::Model;
use serde::Serialize;
use std::collections::BTreeMap;

/// The parts that an OpenMP directive's name can start with.
#[rustfmt::skip]
const OMP_FIRST: &[&str] = &[
    "allocate", "allocators", "assume", "assumes", "atomic", "barrier", "begin assumes",
    "begin declare target", "begin declare variant", "begin metadirective", "cancel",
    "cancellation point", "critical", "declare induction", "declare mapper", "declare reduction",
    "declare simd", "declare target", "declare variant", "depobj", "dispatch", "distribute", "do",
    "error", "flush", "for", "fuse", "groupprivate", "interchange", "interop", "loop", "masked",
    "master", "metadirective", "nothing", "ordered", "parallel", "requires", "reverse", "scan",
    "scope", "section", "sections", "simd", "single", "split", "stripe", "target", "task",
    "task_iteration", "taskgraph", "taskgroup", "taskloop", "taskwait", "taskyield", "teams",
    "threadprivate", "tile", "unroll", "workdistribute", "workshare",
];

/// The parts that an OpenACC directive's name can start with.
#[rustfmt::skip]
const ACC_FIRST: &[&str] = &[
    "atomic", "cache", "data", "declare", "enter data", "exit data", "host_data", "init",
    "kernels", "loop", "parallel", "routine", "serial", "set", "shutdown", "update", "wait",
];

/// Clauses whose argument may start with keywords and a colon.
#[rustfmt::skip]
pub const CLAUSES_WITH_MODIFIERS: &[&str] = &[
    "map", "to", "from", "defaultmap", "copy", "copyin", "copyout", "create", "cache", "depend",
    "reduction", "lastprivate", "order", "device",
];

/// Modifiers that are constructs in their own right.
#[rustfmt::skip]
pub const NOTABLE_MODIFIERS: &[&str] = &[
    "always", "close", "present", "delete", "release", "alloc", "iterator", "mapper", "zero",
    "readonly", "conditional", "inscan", "ancestor",
];

/// Parts and clauses that nearly every OpenMP program has, so that they tell no issue from another.
#[rustfmt::skip]
const OMP_EVERYDAY: &[&str] = &[
    "target", "teams", "distribute", "parallel", "for", "data", "enter data", "exit data", "map",
    "alloc", "private",
];

/// Parts and clauses that nearly every OpenACC program has.
#[rustfmt::skip]
const ACC_EVERYDAY: &[&str] = &[
    "parallel", "kernels", "loop", "data", "enter data", "exit data", "copy", "copyin", "copyout",
    "create", "present", "gang", "vector",
];

/// Parts and clauses that many programs have. In pasted code, these say less about which issue
/// fits than rarer ones do.
#[rustfmt::skip]
const COMMON: &[&str] = &[
    "update", "loop", "simd", "declare target", "declare", "routine", "atomic", "barrier", "single",
    "task", "taskwait", "wait", "serial", "to", "from", "host", "self", "device", "reduction",
    "private", "shared", "firstprivate", "default", "collapse", "schedule", "if", "nowait",
    "async", "num_teams", "num_threads", "num_gangs", "vector_length", "worker", "seq", "release",
];

/// The parts that can follow `part` in a directive's name, in alphabetical order. After `""` come
/// the first parts.
#[rustfmt::skip]
pub fn parts_after(model: Model, part: &str) -> &'static [&'static str] {
    match (model, part) {
        (Model::Acc, "") => ACC_FIRST,
        (Model::Acc, "parallel" | "kernels" | "serial") => &["loop"],
        (Model::Omp, "") => OMP_FIRST,
        (Model::Omp, "target") => &[
            "data", "enter data", "exit data", "loop", "parallel", "simd", "teams", "update",
        ],
        (Model::Omp, "teams") => &["distribute", "loop", "workdistribute"],
        (Model::Omp, "distribute") => &["parallel", "simd"],
        (Model::Omp, "parallel") => &[
            "do", "for", "loop", "masked", "master", "sections", "single", "workshare",
        ],
        (Model::Omp, "for" | "do" | "taskloop") => &["simd"],
        (Model::Omp, "masked" | "master" | "single") => &["taskloop"],
        _ => &[],
    }
}

/// This module's tables as data, for the reader of pasted code in `static/paste-directives.js`.
#[derive(Serialize)]
pub struct Vocabulary {
    /// For each model, [`parts_after`] of every part that something can follow.
    parts: BTreeMap<Model, BTreeMap<&'static str, &'static [&'static str]>>,
    /// Parts that mean the same as another.
    synonyms: BTreeMap<&'static str, &'static str>,
    clauses_with_modifiers: &'static [&'static str],
    notable_modifiers: &'static [&'static str],
    everyday: BTreeMap<Model, &'static [&'static str]>,
    common: &'static [&'static str],
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            parts: BTreeMap::from([
                (Model::Omp, table_of_parts(Model::Omp)),
                (Model::Acc, table_of_parts(Model::Acc)),
            ]),
            clauses_with_modifiers: CLAUSES_WITH_MODIFIERS,
            notable_modifiers: NOTABLE_MODIFIERS,
            synonyms: [("do", "for"), ("begin declare target", "declare target")].into(),
            everyday: [(Model::Omp, OMP_EVERYDAY), (Model::Acc, ACC_EVERYDAY)].into(),
            common: COMMON,
        }
    }
}

/// [`parts_after`] as a table, found by following each name from its first part on.
fn table_of_parts(model: Model) -> BTreeMap<&'static str, &'static [&'static str]> {
    let mut table = BTreeMap::new();
    let mut waiting = vec![""];
    while let Some(part) = waiting.pop() {
        let followers = parts_after(model, part);
        if !followers.is_empty() && !table.contains_key(part) {
            table.insert(part, followers);
            waiting.extend(followers);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_in_alphabetical_order() {
        for parts in Vocabulary::default()
            .parts
            .values()
            .flat_map(BTreeMap::values)
        {
            assert!(parts.is_sorted(), "{parts:?}");
        }
    }
}
