//! `offtarget-site.toml`: what a checkout's own files cannot say. Its values are copied into the
//! converted `catalog.toml` as they were typed, and checked there.

use super::compilers::Compilers;
use super::toml_text::TomlText;
use super::{Checkout, SETTINGS};
use crate::diagnostic::Place;
use crate::limits;
use crate::load::{self, Fields, names};
use std::path::Path;

/// A key, its value as TOML, and where it stands.
type Line = (&'static str, String, Place);

#[derive(Default)]
pub struct Settings {
    /// `site`, `privacy`, `families.ID` and `toolchains.ID`.
    tables: Vec<(String, Place, Vec<Line>)>,
    /// `[[redact]]`, `[[forbid]]` and `[[specs]]`.
    rules: Vec<(&'static str, Place, Vec<Line>)>,
    pub private: Vec<String>,
}

fn lines(fields: &mut Fields, keys: &[&'static str]) -> Vec<Line> {
    keys.iter().filter_map(|&key| Some((key, fields.verbatim(key)?.to_owned(), fields.place(key)))).collect()
}

impl Settings {
    pub(super) fn read(checkout: Checkout, file: Option<&Path>) -> Self {
        let named = |file: &Path| {
            let place = Place::absolute(file);
            checkout
                .diagnostics
                .ok(load::read_file(file, limits::METADATA).and_then(|bytes| load::decode(place, bytes)))
        };
        let Some(document) = file.map_or_else(|| checkout.optional(SETTINGS), named) else { return Self::default() };
        Fields::parse(&document, 0..document.text.len(), checkout.diagnostics, Self::from_fields).unwrap_or_default()
    }

    fn from_fields(mut top: Fields) -> Self {
        let mut settings = Self::default();
        if let Some(mut site) = top.table("site") {
            let keys = ["title", "base_url", "repo_url", "source_branch", "notice", "credit"];
            settings.tables.push(("site".to_owned(), site.place(""), lines(&mut site, &keys)));
        }
        if let Some(mut privacy) = top.table("privacy") {
            settings.private = privacy.list("private").unwrap_or_default();
            settings.tables.push(("privacy".to_owned(), privacy.place(""), lines(&mut privacy, &["public"])));
        }
        for (name, keys) in [("families", ["tracker", "version_command"]), ("toolchains", ["version_match", "since"])] {
            let Some(mut all) = top.table(name) else { continue };
            for id in all.keys() {
                settings.tables.extend(
                    all.table(id).map(|mut one| (format!("{name}.{id}"), one.place(""), lines(&mut one, &keys))),
                );
            }
        }
        let arrays: [(_, &[&str]); 3] =
            [("redact", &["pattern", "replace"]), ("forbid", &["pattern"]), ("specs", &["name", "title", "copyright"])];
        for (name, keys) in arrays {
            settings
                .rules
                .extend(top.tables(name).into_iter().map(|mut rule| (name, rule.place(""), lines(&mut rule, keys))));
        }
        settings
    }

    fn lines(&self, table: &str) -> impl Iterator<Item = &Line> {
        self.tables.iter().filter(move |(name, ..)| name == table).flat_map(|(.., lines)| lines)
    }

    pub fn has(&self, table: &str, key: &str) -> bool {
        self.lines(table).any(|(name, ..)| *name == key)
    }

    pub fn copy(&self, table: &str, out: &mut TomlText, wanted: impl Fn(&str) -> bool) {
        self.lines(table)
            .filter(|(key, ..)| wanted(key))
            .for_each(|(key, value, place)| _ = out.at(place).raw(key, value));
    }

    pub fn copy_rules(&self, out: &mut TomlText) {
        for (name, place, lines) in &self.rules {
            out.at(place).header(&format!("[[{name}]]"));
            lines.iter().for_each(|(key, value, place)| _ = out.at(place).raw(key, value));
        }
    }

    pub(super) fn check_names(&self, checkout: Checkout, compilers: &Compilers) {
        for (table, place, _) in &self.tables {
            let (what, id, known): (_, _, Vec<&str>) = match table.split_once('.') {
                Some(("families", id)) => {
                    ("family", id, compilers.families.iter().map(|family| family.id.as_str()).collect())
                }
                Some((_, id)) => ("toolchain", id, compilers.bases().map(|base| base.id.as_str()).collect()),
                None => continue,
            };
            if !known.contains(&id) {
                let (cause, fix) = names::unknown(what, id, known);
                checkout.diagnostics.push(place.error(cause, fix));
            }
        }
    }
}
