//! `offtarget-site.toml`: what a checkout's own files cannot say. Its values are laid over the
//! converted `catalog.toml` as they were typed, and are checked there.

use super::compilers::Compilers;
use super::files::Checkout;
use super::toml_text::TomlText;
use crate::diagnostic::{Diagnostic, Document, Place};
use crate::input::{self, Fields, names};
use crate::limits;
use indexmap::IndexMap;
use std::path::Path;

/// A checkout's own settings for this generator.
pub const SETTINGS: &str = "offtarget-site.toml";

const SITE_KEYS: &[&str] = &[
    "title",
    "base_url",
    "repo_url",
    "source_branch",
    "notice",
    "credit",
    "family_order",
];
const PRIVACY_KEYS: &[&str] = &["public", "public_paths"];
const FAMILY_KEYS: &[&str] = &["tracker", "version_command"];
const TOOLCHAIN_KEYS: &[&str] = &["version_match", "since", "prerelease"];
const LOGS_KEYS: &[&str] = &["error", "machine", "ignore", "launcher"];
/// The arrays of tables that are copied whole, each with its keys.
const ARRAYS: [(&str, &[&str]); 3] = [
    ("redact", &["pattern", "replace"]),
    ("forbid", &["pattern"]),
    ("specs", &["name", "title", "copyright"]),
];

/// One `key = value` of the file.
struct VerbatimLine {
    key: &'static str,
    /// The TOML text of the value, with its quotes or brackets.
    value: String,
    place: Place,
}

/// The lines of one table, kept as they were written, to be copied into `catalog.toml`.
#[derive(Default)]
pub struct VerbatimTable {
    place: Place,
    lines: Vec<VerbatimLine>,
}

impl VerbatimTable {
    /// Takes those of the `keys` that the table has. `fields` reports any other key as unknown.
    fn read(fields: &mut Fields, keys: &[&'static str]) -> Self {
        let mut lines = Vec::new();
        for &key in keys {
            if let Some(value) = fields.verbatim(key) {
                lines.push(VerbatimLine {
                    key,
                    value: value.to_owned(),
                    place: fields.place(key),
                });
            }
        }
        Self {
            place: fields.start(),
            lines,
        }
    }

    /// Whether the table sets a key.
    pub fn has(&self, key: &str) -> bool {
        self.lines.iter().any(|line| line.key == key)
    }

    /// Whether the table sets no key.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Drops a key, whose value comes from elsewhere.
    pub fn remove(&mut self, key: &str) {
        self.lines.retain(|line| line.key != key);
    }

    /// Adds its lines to the table that is being written.
    pub fn write(&self, out: &mut TomlText) {
        for line in &self.lines {
            out.at(&line.place).raw(line.key, &line.value);
        }
    }
}

/// The whole file. Without one, every table is empty.
#[derive(Default)]
pub struct Overlay {
    pub site: VerbatimTable,
    /// `[privacy] private`, which joins the authors' names.
    pub private_names: Vec<String>,
    /// The rest of `[privacy]`.
    pub privacy: VerbatimTable,
    pub logs: VerbatimTable,
    /// The `[families.ID]` tables, by id.
    pub families: IndexMap<String, VerbatimTable>,
    /// The `[toolchains.ID]` tables, by id.
    pub toolchains: IndexMap<String, VerbatimTable>,
    /// The tables of each of the [`ARRAYS`], by its name.
    arrays: IndexMap<&'static str, Vec<VerbatimTable>>,
}

impl Overlay {
    /// Reads the file that the command line names, else the checkout's own.
    pub fn read(checkout: Checkout, named: Option<&Path>) -> Self {
        let document = match named {
            Some(path) => checkout.diagnostics.ok(read_named(path)),
            None => checkout.optional(SETTINGS),
        };
        let Some(document) = document else {
            return Self::default();
        };
        Fields::parse(
            &document,
            0..document.text.len(),
            checkout.diagnostics,
            Self::from_fields,
        )
        .unwrap_or_default()
    }

    fn from_fields(mut top: Fields) -> Self {
        let mut overlay = Self {
            families: tables_by_id(&mut top, "families", FAMILY_KEYS),
            toolchains: tables_by_id(&mut top, "toolchains", TOOLCHAIN_KEYS),
            ..Self::default()
        };
        if let Some(mut site) = top.table("site") {
            overlay.site = VerbatimTable::read(&mut site, SITE_KEYS);
        }
        if let Some(mut privacy) = top.table("privacy") {
            overlay.private_names = privacy.list("private").unwrap_or_default();
            overlay.privacy = VerbatimTable::read(&mut privacy, PRIVACY_KEYS);
        }
        if let Some(mut logs) = top.table("logs") {
            overlay.logs = VerbatimTable::read(&mut logs, LOGS_KEYS);
        }
        for (name, keys) in ARRAYS {
            let mut tables = Vec::new();
            for mut table in top.tables(name) {
                tables.push(VerbatimTable::read(&mut table, keys));
            }
            overlay.arrays.insert(name, tables);
        }
        overlay
    }

    /// Writes its `[[redact]]`, `[[forbid]]` and other such tables.
    pub fn write_arrays(&self, out: &mut TomlText) {
        for (name, tables) in &self.arrays {
            for table in tables {
                out.at(&table.place).header(&format!("[[{name}]]"));
                table.write(out);
            }
        }
    }

    /// Reports each family and toolchain that the checkout does not have.
    pub fn check_ids(&self, checkout: Checkout, compilers: &Compilers) {
        let check = |what: &str, tables: &IndexMap<String, VerbatimTable>, known: Vec<&str>| {
            for (id, table) in tables {
                if !known.contains(&id.as_str()) {
                    let problem = names::unknown(what, id, known.iter().copied());
                    checkout.diagnostics.push(table.place.report(problem));
                }
            }
        };
        check("family", &self.families, compilers.family_ids());
        check("toolchain", &self.toolchains, compilers.base_ids());
    }
}

/// Reads the file that `--settings` names, which need not be in the checkout.
fn read_named(path: &Path) -> Result<Document, Diagnostic> {
    let bytes = input::read_file(path, limits::METADATA)?;
    input::decode(Place::absolute(path), bytes)
}

/// Reads tables such as `[families.gcc]`.
fn tables_by_id(
    top: &mut Fields,
    name: &'static str,
    keys: &[&'static str],
) -> IndexMap<String, VerbatimTable> {
    let mut tables = IndexMap::new();
    let Some(mut all) = top.table(name) else {
        return tables;
    };
    for id in all.keys() {
        if let Some(mut table) = all.table(id) {
            tables.insert(id.to_owned(), VerbatimTable::read(&mut table, keys));
        }
    }
    tables
}
