//! Imports run one way: a module uses only the layers that `src/lib.rs` lists before its own, and
//! no two files of a folder import each other.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;

/// Each Rust file by its path under `src/`, without its comments and its unit tests.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        if name.ends_with(".rs") && !name.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests")
                .next()
                .unwrap()
                .lines();
            let code: Vec<_> = code.filter(|line| !line.trim().starts_with("//")).collect();
            sources.insert(name.to_owned(), code.join("\n"));
        }
    }
    sources
}

/// The names that follow `crate::` or `super::` in some code, alone or in braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let path = Regex::new(&format!(r"\b{prefix}::(?:(\w+)|\{{([^;]*)\}};)")).unwrap();
    let mut names = BTreeSet::new();
    for found in path.captures_iter(code) {
        let list = found.get(1).or(found.get(2)).unwrap().as_str();
        let first_names = list
            .split(',')
            .filter_map(|item| item.trim().split("::").next());
        names.extend(first_names.map(str::to_owned));
    }
    names
}

/// Each import that goes to the same layer or a higher one.
fn upward_imports(sources: &BTreeMap<String, String>) -> Vec<String> {
    let mut layers = BTreeMap::new();
    for (layer, group) in sources["lib.rs"].split("\n\n").enumerate() {
        for module in group
            .lines()
            .filter_map(|line| line.strip_prefix("pub mod "))
        {
            layers.insert(module.trim_end_matches(';'), layer);
        }
    }
    let mut faults = Vec::new();
    for (file, code) in sources {
        let module = file.split(['/', '.']).next().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        for used in names_after("crate", code) {
            let is_upward = layers
                .get(used.as_str())
                .is_some_and(|&layer| layer >= layers[module]);
            if used != module && is_upward {
                faults.push(format!("{file} imports {used}"));
            }
        }
    }
    faults
}

/// Each file that reaches itself through the siblings that it imports by name.
fn files_in_cycles(sources: &BTreeMap<String, String>) -> Vec<&String> {
    let siblings = |file: &str| {
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        let names = names_after("super", &sources[file]).into_iter();
        let files = names.map(|name| format!("{folder}/{name}.rs"));
        files
            .filter(|file| sources.contains_key(file))
            .collect::<Vec<_>>()
    };
    let reaches_itself = |start: &&String| {
        let mut reached = BTreeSet::new();
        let mut pending = siblings(start);
        while let Some(file) = pending.pop() {
            if reached.insert(file.clone()) {
                pending.extend(siblings(&file));
            }
        }
        reached.contains(*start)
    };
    sources
        .keys()
        .filter(|file| !file.ends_with("mod.rs"))
        .filter(reaches_itself)
        .collect()
}

#[test]
fn a_module_imports_only_lower_layers() {
    let mut sources = sources();
    assert_eq!(upward_imports(&sources), [""; 0]);
    sources.insert(
        "catalog/x.rs".into(),
        "use crate::{limits, site::Theme};".into(),
    );
    assert_eq!(upward_imports(&sources), ["catalog/x.rs imports site"]);
}

#[test]
fn no_files_of_a_folder_import_each_other() {
    let mut sources = sources();
    assert_eq!(files_in_cycles(&sources), [""; 0]);
    sources.insert("x/a.rs".into(), "use super::b::B;".into());
    sources.insert("x/b.rs".into(), "use super::{C, a};".into());
    assert_eq!(files_in_cycles(&sources), ["x/a.rs", "x/b.rs"]);
}
