//! What differs between the recipes of two releases, besides the compiler itself.
//!
//! An upgrade that also changes ROCm or a flag may fail or pass because of that. That `clang-16`
//! becomes `clang-19`, or `$AFAR/lib` becomes `$AFAR_24_4/lib`, is no news.

use crate::catalog::{CellId, Config, Install, ReleaseId, TargetId, Toolchain};
use indexmap::IndexMap;
use regex::{Captures, Regex};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// The variables that say which compiler is meant, and where it is.
const OWN_VARIABLES: [&str; 2] = ["version", "root"];

/// `19`, `21.0.3`, `24_4`
static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("[0-9]+(?:[._][0-9]+)*").expect("a valid expression"));

/// One difference between two recipes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RecipeChange<'a> {
    Variable {
        name: &'a str,
        before: &'a str,
        after: &'a str,
    },
    SetupDrops(&'a str),
    SetupAdds(&'a str),
    CompileLine,
}

/// Each change from one release of a family to another, with the targets on which it happens.
pub fn recipe_changes(
    config: &Config,
    from: ReleaseId,
    to: ReleaseId,
) -> IndexMap<RecipeChange<'_>, BTreeSet<TargetId>> {
    let mut changes = IndexMap::<_, BTreeSet<TargetId>>::new();
    for target in config.targets.indices() {
        let before = TargetRecipe::of(config, from, target);
        let after = TargetRecipe::of(config, to, target);
        if let (Some(before), Some(after)) = (before, after) {
            for change in before.changes_to(after) {
                changes.entry(change).or_default().insert(target);
            }
        }
    }
    changes
}

/// A release's recipe on one target.
#[derive(Clone, Copy)]
struct TargetRecipe<'a> {
    toolchain: &'a Toolchain,
    install: &'a Install,
}

impl<'a> TargetRecipe<'a> {
    /// That of the first build that has the target.
    fn of(config: &'a Config, release: ReleaseId, target: TargetId) -> Option<Self> {
        config.releases[release].toolchains.iter().find_map(|&id| {
            Some(Self {
                toolchain: &config.toolchains[id],
                install: config.install(CellId::new(id, target))?,
            })
        })
    }

    fn changes_to(self, new: Self) -> Vec<RecipeChange<'a>> {
        let mut changes = Vec::new();
        for (name, after) in &new.install.vars {
            let Some(before) = self.install.vars.get(name) else {
                continue;
            };
            if !OWN_VARIABLES.contains(&name.as_str()) && !self.is_alike(before, new, after) {
                changes.push(RecipeChange::Variable {
                    name,
                    before: before.trim(),
                    after: after.trim(),
                });
            }
        }
        changes.extend(self.setup_not_in(new).map(RecipeChange::SetupDrops));
        changes.extend(new.setup_not_in(self).map(RecipeChange::SetupAdds));
        if self.compiles_unlike(new) {
            changes.push(RecipeChange::CompileLine);
        }
        changes
    }

    /// The setup lines that another recipe lacks. A line that differs only by the value of a
    /// variable is not one, since that variable is named.
    fn setup_not_in(self, other: Self) -> impl Iterator<Item = &'a str> {
        let templates = self.install.setup_template.lines();
        let lines = templates.zip(self.install.setup.lines());
        lines.filter_map(move |(template, line)| {
            let same_template = |theirs| theirs == template;
            let same_line = |theirs| self.is_alike(line, other, theirs);
            let is_in_other = other.install.setup_template.lines().any(same_template)
                || other.install.setup.lines().any(same_line);
            (!is_in_other).then_some(line)
        })
    }

    /// Whether a compile line that both have differs by more than the values of variables.
    fn compiles_unlike(self, other: Self) -> bool {
        self.install.compile.iter().any(|(key, line)| {
            let same_template = self.toolchain.compile.get(key) == other.toolchain.compile.get(key);
            let theirs = other.install.compile.get(key);
            !same_template && theirs.is_some_and(|theirs| !self.is_alike(line, other, theirs))
        })
    }

    /// Whether a text of this recipe and one of another differ by the compiler at most.
    fn is_alike(self, ours: &str, other: Self, theirs: &str) -> bool {
        ours == theirs || self.without_compiler(ours) == other.without_compiler(theirs)
    }

    fn without_compiler(self, text: &str) -> String {
        let lines = self.install.compile.values();
        let drivers: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
        without_compiler(text, &drivers, &self.toolchain.version)
    }
}

/// A text with a mark in place of the compiler's drivers, its folder and its version.
fn without_compiler(text: &str, drivers: &[&str], version: &str) -> String {
    let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
    for word in &mut words {
        if drivers.contains(&word.as_str()) {
            *word = "<driver>".to_owned();
        }
        for folder in drivers.iter().filter_map(|driver| install_folder(driver)) {
            *word = word.replace(folder, "<folder>");
        }
    }
    // `24` and `24_4` are both the version 24.4.0, and `2` is not.
    let mark_if_own = |found: &Captures| {
        let rest = version.strip_prefix(&found[0].replace('_', "."));
        let is_own = rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
        let replacement = if is_own { "<version>" } else { &found[0] };
        replacement.to_owned()
    };
    NUMBERS
        .replace_all(&words.join(" "), mark_if_own)
        .into_owned()
}

/// `$AFAR`, of `$AFAR/bin/amdclang`.
fn install_folder(driver: &str) -> Option<&str> {
    let (folder, _name) = driver.rsplit_once('/')?;
    let folder = folder.strip_suffix("/bin").unwrap_or(folder);
    (!folder.is_empty()).then_some(folder)
}

#[cfg(test)]
mod tests {
    use super::without_compiler;

    #[test]
    fn the_compilers_own_name_folder_and_version_are_marked() {
        let marked = |text| without_compiler(text, &["$AFAR_B/bin/cc", "flang-new"], "24.4.0");
        assert_eq!(marked("flang-new -fopenmp"), "<driver> -fopenmp");
        assert_eq!(marked("PATH=$AFAR_B/lib"), "PATH=<folder>/lib");
        assert_eq!(marked("/usr/lib/llvm-24"), "/usr/lib/llvm-<version>");
        assert_eq!(marked("$SDK_24_4 cc/24.4.0"), "$SDK_<version> cc/<version>");
    }

    #[test]
    fn other_numbers_and_names_stay() {
        for text in ["cuda/12.4", "-O1", "rocm/120", "-lgcc"] {
            assert_eq!(without_compiler(text, &["gcc"], "12.2.0"), text);
        }
    }
}
