//! `offtarget-site.toml`: what a checkout's own files cannot say. Its values are laid over the
//! converted `catalog.toml` as they were typed, and are checked there.

use super::compilers::Compilers;
use super::files::Checkout;
use super::toml_text::TomlText;
use crate::diagnostic::{Document, Place};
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

/// One `key = value`.
struct TypedLine {
    key: &'static str,
    /// As TOML.
    value: String,
    place: Place,
}

/// The lines of one table.
#[derive(Default)]
pub struct TypedTable {
    place: Place,
    lines: Vec<TypedLine>,
}

impl TypedTable {
    fn read(fields: &mut Fields, keys: &[&'static str]) -> Self {
        let mut lines = Vec::new();
        for &key in keys {
            if let Some(value) = fields.verbatim(key) {
                lines.push(TypedLine {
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
    pub site: TypedTable,
    /// `[privacy] private`, which joins the authors' names.
    pub private_names: Vec<String>,
    /// The rest of `[privacy]`.
    pub privacy: TypedTable,
    pub logs: TypedTable,
    /// By id.
    pub families: IndexMap<String, TypedTable>,
    /// By id.
    pub toolchains: IndexMap<String, TypedTable>,
    /// By the name of the array.
    arrays: IndexMap<&'static str, Vec<TypedTable>>,
}

impl Overlay {
    /// Reads the file that the command line names, else the checkout's own.
    pub fn read(checkout: Checkout, named: Option<&Path>) -> Self {
        let document = match named {
            Some(path) => read_named(checkout, path),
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
            overlay.site = TypedTable::read(&mut site, SITE_KEYS);
        }
        if let Some(mut privacy) = top.table("privacy") {
            overlay.private_names = privacy.list("private").unwrap_or_default();
            overlay.privacy = TypedTable::read(&mut privacy, PRIVACY_KEYS);
        }
        if let Some(mut logs) = top.table("logs") {
            overlay.logs = TypedTable::read(&mut logs, LOGS_KEYS);
        }
        for (name, keys) in ARRAYS {
            let tables = top
                .tables(name)
                .into_iter()
                .map(|mut table| TypedTable::read(&mut table, keys));
            overlay.arrays.insert(name, tables.collect());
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
        let check = |what: &str, tables: &IndexMap<String, TypedTable>, known: Vec<&str>| {
            for (id, table) in tables {
                if !known.contains(&id.as_str()) {
                    let problem = names::unknown(what, id, known.iter().copied());
                    checkout.diagnostics.push(table.place.report(problem));
                }
            }
        };
        check(
            "family",
            &self.families,
            compilers
                .families
                .iter()
                .map(|family| family.id.as_str())
                .collect(),
        );
        check(
            "toolchain",
            &self.toolchains,
            compilers.bases().map(|base| base.id.as_str()).collect(),
        );
    }
}

fn read_named(checkout: Checkout, path: &Path) -> Option<Document> {
    let bytes = checkout
        .diagnostics
        .ok(input::read_file(path, limits::METADATA))?;
    checkout
        .diagnostics
        .ok(input::decode(Place::absolute(path), bytes))
}

/// Reads tables such as `[families.gcc]`.
fn tables_by_id(
    top: &mut Fields,
    name: &'static str,
    keys: &[&'static str],
) -> IndexMap<String, TypedTable> {
    let mut tables = IndexMap::new();
    let Some(mut all) = top.table(name) else {
        return tables;
    };
    for id in all.keys() {
        if let Some(mut table) = all.table(id) {
            tables.insert(id.to_owned(), TypedTable::read(&mut table, keys));
        }
    }
    tables
}
