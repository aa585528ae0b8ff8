//! One issue: its program, its controls and what its author says of them.

use super::{
    Control, ControlId, FamilyId, IssueId, Legality, Model, Outcome, Program, RowName, Sha, Source,
    TargetId, ToolchainId, Variant, VariantId,
};
use crate::diagnostic::{KeyPlaces, Place};
use crate::syntax::Construct;
use index_vec::IndexVec;

/// One folder of `issues/`.
#[derive(Debug)]
pub struct Issue {
    pub id: String,
    /// The id with `/` turned into `--`.
    pub page: String,
    pub outcome: Outcome,
    pub notes: Notes,
    pub constructs: Vec<Construct>,
    /// The `case` of its rows.
    pub cases: Vec<String>,
    pub affected: Vec<Affected>,
    pub program: Program,
    pub controls: IndexVec<ControlId, Control>,
    pub same_as: Option<String>,
    /// The issue at the end of its `same_as` chain: itself, when it has none.
    pub head: IssueId,
    pub legality: Legality,
    /// Its former ids.
    pub aliases: Vec<String>,
    pub tickets: Vec<Ticket>,
    pub citations: Vec<Citation>,
    /// The program's path in the repository, for the source link.
    pub source_path: String,
    /// Where the keys of its `issue.md` stand.
    pub keys: KeyPlaces,
}

/// The free text of an issue.
#[derive(Debug, Default)]
pub struct Notes {
    pub title: Option<String>,
    /// A command such as `ftn`. It is put before the title while only one family has the issue.
    pub driver: Option<String>,
    pub summary: Option<String>,
    pub workaround: Option<String>,
    pub found_in: Option<String>,
    pub expected: Option<String>,
    pub legality_why: Option<String>,
    /// Why the evidence is mixed, if its `disposition` says that it is.
    pub mixed_reason: Option<String>,
    /// Why it was withdrawn, if it was.
    pub withdrawn: Option<String>,
    /// What else the failure needs, in words.
    pub condition: Option<String>,
    /// All that follows the TOML in `issue.md`, in Markdown.
    pub body: String,
    /// Where the body starts.
    pub body_place: Place,
}

/// A toolchain that the symptom was written for, and perhaps where it was seen.
#[derive(Clone, Copy, Debug)]
pub struct Affected {
    pub toolchain: ToolchainId,
    pub target: Option<TargetId>,
}

/// A report in a vendor's tracker.
#[derive(Debug)]
pub struct Ticket {
    pub family: FamilyId,
    pub url: Option<String>,
    pub id: Option<String>,
    pub date: Option<String>,
    pub state: Option<String>,
    /// What fixes it, whether or not that has shipped: an address, a commit or a release.
    pub fix: Option<String>,
}

/// A passage of a specification that the program relies on.
#[derive(Debug)]
pub struct Citation {
    pub spec: String,
    pub section: String,
    /// Page and lines.
    pub location: Option<String>,
    pub quote: Option<String>,
    pub note: Option<String>,
    pub url: Option<String>,
}

/// The name of an issue's page and files: its id with `--` for each `/`.
pub fn page_name(id: &str) -> String {
    id.replace('/', "--")
}

/// The [`page_name`] in lower case. Two ids for which this is equal cannot both have a page, since
/// some file systems ignore letter case.
pub fn folded_page_name(id: &str) -> String {
    page_name(id).to_lowercase()
}

impl Issue {
    /// The model whose recipe builds its program. For a label, see [`Program::stated_model`].
    pub fn model(&self) -> Model {
        self.program.rules.model
    }

    /// Whether its program is only compiled, and neither linked nor run.
    pub fn is_compile_only(&self) -> bool {
        self.program.rules.compile_only
    }

    /// The program or one control.
    pub fn variant(&self, id: VariantId) -> Variant<'_> {
        let program = &self.program;
        match id {
            VariantId::Program => Variant {
                id,
                name: Program::NAME,
                source: &program.source,
                rules: &program.rules,
                control: None,
                program,
            },
            VariantId::Control(control) => {
                let control = &self.controls[control];
                Variant {
                    id,
                    name: &control.name,
                    source: control.own_source.as_ref().unwrap_or(&program.source),
                    rules: &control.rules,
                    control: Some(control),
                    program,
                }
            }
        }
    }

    /// The `case` and `variant` that a new row of one of its variants carries.
    pub fn row_name(&self, variant: Variant) -> RowName {
        if let Some(control) = variant.control
            && let Some(own_name) = &control.rows
        {
            return own_name.clone();
        }
        RowName {
            case: self.cases.first().unwrap_or(&self.id).clone(),
            variant: variant.name.to_owned(),
        }
    }

    /// The program, and then each control.
    pub fn variants(&self) -> impl Iterator<Item = Variant<'_>> + Clone {
        let controls = self.controls.indices().map(VariantId::Control);
        std::iter::once(VariantId::Program)
            .chain(controls)
            .map(|id| self.variant(id))
    }

    /// Whether a name typed on the command line means this issue: its id, its page name, a former
    /// id or its folder.
    pub fn answers_to(&self, name: &str) -> bool {
        let is_own = |name: &str| {
            self.id == name || self.page == name || self.aliases.iter().any(|id| id == name)
        };
        let name = name.trim_end_matches('/');
        is_own(name) || is_own(name.trim_start_matches("issues/"))
    }

    /// Whether `affected` names this toolchain, on any target.
    pub fn is_affected(&self, toolchain: ToolchainId) -> bool {
        self.affected
            .iter()
            .any(|affected| affected.toolchain == toolchain)
    }

    /// Whether it keeps its page, but is in no list.
    pub fn is_withdrawn(&self) -> bool {
        self.notes.withdrawn.is_some()
    }

    /// Every source text that the site shows for it.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let of_controls = self.controls.iter().flat_map(Control::sources);
        self.program.sources().chain(of_controls)
    }

    /// Every source text that the site shows for it, so that they can be redacted.
    pub fn sources_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        let of_controls = self.controls.iter_mut().flat_map(Control::sources_mut);
        self.program.sources_mut().chain(of_controls)
    }

    /// For a program of several files, hashes all the files of each variant together. Call it
    /// whenever a text has changed. The result is the hashes that are new. The earlier ones are
    /// kept, so that rows which carry them stay current.
    pub fn rehash(&mut self) -> Vec<Sha> {
        let mut new_shas = Vec::new();
        if self.program.other_files.is_empty() {
            return new_shas;
        }
        let ids: Vec<VariantId> = self.variants().map(|variant| variant.id).collect();
        for id in ids {
            let sha = self.variant(id).hash_files();
            let known = match id {
                VariantId::Program => &mut self.program.joint_shas,
                VariantId::Control(control) => &mut self.controls[control].joint_shas,
            };
            if known.last() != Some(&sha) {
                known.push(sha);
                new_shas.push(sha);
            }
        }
        new_shas
    }
}
