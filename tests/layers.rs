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
            sources.insert(name.to_owned(), without_comments_and_tests(&text));
        }
    }
    sources
}

fn without_comments_and_tests(text: &str) -> String {
    let before_tests = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    let is_code = |line: &&str| !line.trim().starts_with("//");
    let code: Vec<&str> = before_tests.lines().filter(is_code).collect();
    code.join("\n")
}

/// The names that follow `crate::` or `super::` in some code, alone or in braces. With the prefix
/// `crate`, `use crate::{limits, site::Theme};` gives `limits` and `site`.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let name_or_list = r"(?<name>\w+)|\{(?<list>[^;]*)\};";
    let path = Regex::new(&format!(r"\b{prefix}::(?:{name_or_list})")).unwrap();
    let mut names = BTreeSet::new();
    for found in path.captures_iter(code) {
        let items = found.name("name").or(found.name("list")).unwrap();
        for item in items.as_str().split(',') {
            let first_name = item.trim().split("::").next().unwrap();
            names.insert(first_name.to_owned());
        }
    }
    names
}

/// The layer of each module. In `lib.rs`, a blank line starts the next layer.
fn layers(lib: &str) -> BTreeMap<&str, usize> {
    let mut layers = BTreeMap::new();
    for (layer, paragraph) in lib.split("\n\n").enumerate() {
        for line in paragraph.lines() {
            if let Some(module) = line.strip_prefix("pub mod ") {
                layers.insert(module.trim_end_matches(';'), layer);
            }
        }
    }
    layers
}

/// Each import that goes to the same layer or a higher one.
fn upward_imports(sources: &BTreeMap<String, String>) -> Vec<String> {
    let layers = layers(&sources["lib.rs"]);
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

/// The files of its own folder that a file imports, as `super::name`.
fn imported_siblings(sources: &BTreeMap<String, String>, file: &str) -> Vec<String> {
    let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut siblings = Vec::new();
    for name in names_after("super", &sources[file]) {
        let sibling = format!("{folder}/{name}.rs");
        if sources.contains_key(&sibling) {
            siblings.push(sibling);
        }
    }
    siblings
}

/// Whether following the imports of siblings from a file leads back to it.
fn reaches_itself(sources: &BTreeMap<String, String>, start: &str) -> bool {
    let mut reached = BTreeSet::new();
    let mut pending = imported_siblings(sources, start);
    while let Some(file) = pending.pop() {
        if reached.insert(file.clone()) {
            pending.extend(imported_siblings(sources, &file));
        }
    }
    reached.contains(start)
}

/// The files that are part of a cycle of imports. The `super` of a `mod.rs` is another folder, so
/// those are passed over.
fn files_in_cycles(sources: &BTreeMap<String, String>) -> Vec<&String> {
    let is_in_cycle = |file: &&String| !file.ends_with("mod.rs") && reaches_itself(sources, file);
    sources.keys().filter(is_in_cycle).collect()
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
