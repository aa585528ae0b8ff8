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

/// Numbers joined by dots or underscores, which may be a version: `19`, `21.0.3`, `24_4`.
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
    /// The recipe of the release's first toolchain that has the target, if any has.
    fn of(config: &'a Config, release: ReleaseId, target: TargetId) -> Option<Self> {
        for &id in &config.releases[release].toolchains {
            if let Some(install) = config.install(CellId::new(id, target)) {
                let toolchain = &config.toolchains[id];
                return Some(Self { toolchain, install });
            }
        }
        None
    }

    /// What differs from this recipe to the `new` one: in the variables, in the setup, and in the
    /// compile lines.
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
        for line in self.setup_not_in(new) {
            changes.push(RecipeChange::SetupDrops(line));
        }
        for line in new.setup_not_in(self) {
            changes.push(RecipeChange::SetupAdds(line));
        }
        if self.compiles_unlike(new) {
            changes.push(RecipeChange::CompileLine);
        }
        changes
    }

    /// The setup lines that another recipe lacks. Lines that come from the same template count as
    /// the same, since the variable that makes them differ is a change of its own.
    fn setup_not_in(self, other: Self) -> Vec<&'a str> {
        let mut missing = Vec::new();
        let templates = self.install.setup_template.lines();
        for (template, line) in templates.zip(self.install.setup.lines()) {
            let mut their_templates = other.install.setup_template.lines();
            let mut their_lines = other.install.setup.lines();
            let is_in_other = their_templates.any(|theirs| theirs == template)
                || their_lines.any(|theirs| self.is_alike(line, other, theirs));
            if !is_in_other {
                missing.push(line);
            }
        }
        missing
    }

    /// Whether a compile line that both have differs by more than the compiler and the values of
    /// variables.
    fn compiles_unlike(self, other: Self) -> bool {
        for (kind, ours) in &self.install.compile {
            let Some(theirs) = other.install.compile.get(kind) else {
                continue;
            };
            // A toolchain has the lines as they are written, and an install has them filled in.
            let same_template =
                self.toolchain.compile.get(kind) == other.toolchain.compile.get(kind);
            if !same_template && !self.is_alike(ours, other, theirs) {
                return true;
            }
        }
        false
    }

    /// Whether `ours`, a text of this recipe, and `theirs`, one of the `other` recipe, are the same
    /// but for the names, folders and versions of the two compilers.
    fn is_alike(self, ours: &str, other: Self, theirs: &str) -> bool {
        ours == theirs || self.without_compiler(ours) == other.without_compiler(theirs)
    }

    /// A text of this recipe, with its compiler's drivers, folder and version masked. A driver is
    /// the first word of a compile line.
    fn without_compiler(self, text: &str) -> String {
        let lines = self.install.compile.values();
        let drivers: Vec<&str> = lines.filter_map(|line| line.split(' ').next()).collect();
        without_compiler(text, &drivers, &self.toolchain.version)
    }
}

/// A text with a mark in place of the compiler's drivers, its folder and its version:
/// `clang-19 -L/usr/lib/llvm-19` becomes `<driver> -L/usr/lib/llvm-<version>`.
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
    let mark_version = |numbers: &Captures| {
        if is_short_for(&numbers[0], version) {
            "<version>".to_owned()
        } else {
            numbers[0].to_owned()
        }
    };
    NUMBERS
        .replace_all(&words.join(" "), mark_version)
        .into_owned()
}

/// Whether a version starts with these whole numbers. `24` and `24_4` are short for 24.4.0, and
/// `2` is not.
fn is_short_for(numbers: &str, version: &str) -> bool {
    let Some(rest) = version.strip_prefix(&numbers.replace('_', ".")) else {
        return false;
    };
    !rest.starts_with(|c: char| c.is_ascii_digit())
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
