//! The program or one of its controls, for code that treats them alike.

use super::{Control, Program, Rules, Sha, Source, VariantId};
use std::borrow::Cow;

/// A view of the program or of a control. [`Issue::variant`](super::Issue::variant) gives one.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub id: VariantId,
    /// Its name in a row's `variant`.
    pub name: &'a str,
    /// A control's own file, else the main source.
    pub source: &'a Source,
    pub rules: &'a Rules,
    /// Set for a control.
    pub control: Option<&'a Control>,
    /// The program.
    pub program: &'a Program,
}

/// A file in the directory where a variant is built.
#[derive(Debug)]
pub struct BuildFile<'a> {
    /// Its path there. That never leads out of the directory, and never looks like an option.
    pub name: Cow<'a, str>,
    pub source: &'a Source,
    /// Whether it is a source, and not a header.
    pub is_compiled: bool,
    pub is_main: bool,
}

impl BuildFile<'_> {
    /// Its name without the extension.
    pub fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or(&self.name, |(stem, _)| stem)
    }
}

impl<'a> Variant<'a> {
    /// The source that is saved as `repro.c`, or under the `filename` of its rules.
    pub fn main_source(self) -> &'a Source {
        if self.replaces().is_some() {
            &self.program.source
        } else {
            self.source
        }
    }

    /// The text to compare a control's [`source`](Self::source) with: the one that it was
    /// `made_from`, or else the file that it replaces.
    pub fn changed_from(self) -> &'a Source {
        let made_from = self.control.and_then(|control| control.made_from.as_ref());
        made_from.unwrap_or_else(|| self.program.file_named(self.replaces()))
    }

    /// All its files: the sources in the order that they are compiled, and then the headers.
    pub fn files(self) -> Vec<BuildFile<'a>> {
        let mut files = Vec::new();
        for file in &self.program.other_files {
            let is_replaced = self.replaces() == Some(&file.name);
            let source = if is_replaced {
                self.source
            } else {
                &file.source
            };
            files.push(BuildFile {
                name: Cow::Borrowed(&file.name),
                source,
                is_compiled: file.is_compiled,
                is_main: false,
            });
        }
        files.insert(self.program.main_position, self.main_file());
        files
    }

    fn main_file(self) -> BuildFile<'a> {
        let source = self.main_source();
        let name = match &self.rules.filename {
            Some(name) => Cow::Borrowed(name.as_str()),
            None => Cow::Owned(format!("{}.{}", Program::NAME, source.extension)),
        };
        BuildFile {
            name,
            source,
            is_compiled: true,
            is_main: true,
        }
    }

    /// Whether any of its files uses a device, or might through a macro.
    pub fn offloads(self) -> bool {
        let mut sources = self.files().into_iter().map(|file| file.source);
        sources.any(|source| source.lexed.offloads())
    }

    /// The hash that a new row carries: that of all its files.
    pub fn sha(self) -> Sha {
        self.joint_shas().last().copied().unwrap_or(self.source.sha)
    }

    /// Whether a row with this `sha` ran the present text. A row with no hash is taken to have. For
    /// a program of several files, the hash of the main source alone counts too, as does that of a
    /// control's own file.
    pub fn is_current(self, sha: Option<Sha>) -> bool {
        let Some(sha) = sha else { return true };
        let is_among = |shas: &[Sha]| shas.iter().any(|known| known.agrees_with(sha));
        let is_of = |source: &Source| source.sha.agrees_with(sha) || is_among(&source.other_shas);
        is_of(self.source)
            || is_of(self.main_source())
            || is_among(self.joint_shas())
            || is_among(&self.rules.also_sha)
            || self.rules.any_sha
    }

    /// The hash of its files' present texts, one after another.
    pub(super) fn hash_files(self) -> Sha {
        let texts: String = self.files().iter().map(|file| file.source.text()).collect();
        Sha::of(texts.as_bytes())
    }

    /// The hashes of all its files together, the present one last. It has none for a single file.
    fn joint_shas(self) -> &'a [Sha] {
        match self.control {
            Some(control) => &control.joint_shas,
            None => &self.program.joint_shas,
        }
    }

    /// For a control that stands in for another file than the main source, that file's name.
    fn replaces(self) -> Option<&'a str> {
        self.control?.replaces.as_deref()
    }
}
