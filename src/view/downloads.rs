//! Where each file of an issue is published, under `files/<page>/`.

use super::Link;
use crate::catalog::{ControlId, Issue, Source, Variant, VariantId};
use crate::paths;
use index_vec::IndexVec;

/// A source as a reader gets it.
pub struct Download<'a> {
    /// The name that the commands need it to be saved under.
    pub name: String,
    /// Its path in the site.
    pub path: String,
    pub source: &'a Source,
    /// It is the main source, or takes its place.
    pub is_main: bool,
}

/// The downloads of one issue. No two share a path, whatever the letter case.
pub struct Downloads<'a> {
    /// The program's sources in the order of compiling, and then its headers.
    pub program: Vec<Download<'a>>,
    /// The file that each control changes, at `<id>.<ext>`.
    pub controls: IndexVec<ControlId, Download<'a>>,
    /// The main source at `repro.<ext>`, when it is also published under its `filename`.
    usual_address: Option<Download<'a>>,
}

impl<'a> Downloads<'a> {
    pub(super) fn new(issue: &'a Issue) -> Self {
        let program = issue.variant(VariantId::Program);
        let controls = issue.controls.indices().map(VariantId::Control);
        let mut downloads = Self {
            program: Vec::new(),
            controls: controls
                .map(|id| Download::of(issue, issue.variant(id)))
                .collect(),
            usual_address: None,
        };
        for file in program.files() {
            let at_own_name = Download {
                name: file.name.to_string(),
                path: format!("files/{}/{}", issue.page, file.name),
                source: file.source,
                is_main: file.is_main,
            };
            if file.is_main {
                downloads.add_main(at_own_name, Download::of(issue, program));
            } else {
                downloads.program.push(at_own_name);
            }
        }
        downloads
    }

    /// The main source is always published at its `usual` address, `repro.<ext>`. If the issue
    /// gives it a `filename`, it is published under that too, and the page links there, unless a
    /// control has that address.
    fn add_main(&mut self, at_own_name: Download<'a>, usual: Download<'a>) {
        let has_that_address =
            |other: &Download| other.path.eq_ignore_ascii_case(&at_own_name.path);
        if has_that_address(&usual) || self.controls.iter().any(has_that_address) {
            self.program.push(usual);
        } else {
            self.program.push(at_own_name);
            self.usual_address = Some(usual);
        }
    }

    /// Every file to publish.
    pub fn all(&self) -> impl Iterator<Item = &Download<'a>> {
        self.program
            .iter()
            .chain(&self.controls)
            .chain(&self.usual_address)
    }
}

impl<'a> Download<'a> {
    /// The main source, or the file that a control changes, at the address of that variant.
    fn of(issue: &Issue, variant: Variant<'a>) -> Self {
        let mut files = variant.files().into_iter();
        let file = files.find(|file| std::ptr::eq(file.source, variant.source));
        let file = file.expect("a variant's source is one of its files");
        Self {
            name: file.name.into_owned(),
            path: paths::source(issue, variant),
            source: file.source,
            is_main: file.is_main,
        }
    }

    /// A link to it, which reads as the name to save it under.
    pub fn link(&self) -> Link {
        Link {
            text: self.name.clone(),
            href: paths::href(&self.path),
        }
    }
}
