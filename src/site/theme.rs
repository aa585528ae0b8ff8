//! The templates and static files: built in, and replaced one by one by a catalog's own.

use super::positional::refuse_reads_by_position;
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place, suggest};
use crate::input::ThemeFiles;
use crate::markup::Html;
use include_dir::{Dir, File, include_dir};
use std::borrow::Cow;
use std::collections::BTreeMap;
use tera::{ErrorKind, Tera};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");
static STATIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/static");

/// The compiled templates, and the static files.
pub struct Theme {
    tera: Tera,
    /// The catalog's own templates, by name.
    own: BTreeMap<String, Document>,
    /// By path in the site.
    files: BTreeMap<String, Cow<'static, [u8]>>,
}

impl Theme {
    /// The built-in theme, with the catalog's `own_files` in place of those that have their names.
    /// It is `None` when a template cannot be compiled.
    pub fn new(own_files: ThemeFiles, diagnostics: &Diagnostics) -> Option<Self> {
        let mut files = BTreeMap::new();
        for (name, file) in built_in(&STATIC) {
            files.insert(format!("static/{name}"), Cow::Borrowed(file.contents()));
        }
        for (path, bytes) in own_files.static_files {
            files.insert(path, Cow::Owned(bytes));
        }

        let own = own_files.templates;
        let mut sources: BTreeMap<&str, &str> = built_in(&TEMPLATES)
            .filter_map(|(name, file)| Some((name, file.contents_utf8()?)))
            .collect();
        for (name, document) in &own {
            refuse_reads_by_position(document, diagnostics);
            let replaces_built_in = sources.insert(name, &document.text).is_some();
            if !replaces_built_in {
                warn_if_unused(name, &own, diagnostics);
            }
        }
        let mut tera = Tera::new();
        let compiled = tera.add_raw_templates(sources);
        let theme = Self { tera, own, files };
        diagnostics.ok(compiled.map_err(|error| theme.diagnose(&error, "")))?;
        Some(theme)
    }

    /// Appends a rendered template to `out`.
    pub(super) fn render(
        &self,
        template: &str,
        context: &tera::Context,
        out: &mut Vec<u8>,
    ) -> Result<(), Diagnostic> {
        self.tera
            .render_to(template, context, out)
            .map_err(|error| self.diagnose(&error, template))
    }

    /// Whether the catalog replaces any template, or adds one.
    pub(super) fn has_own_templates(&self) -> bool {
        !self.own.is_empty()
    }

    /// Each static file, by its path in the site.
    pub(super) fn static_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(path, bytes)| (path.as_str(), bytes.as_ref()))
    }

    /// The site's stylesheet, for a page that must hold its own style.
    pub(super) fn stylesheet(&self) -> Html {
        Html::style(&String::from_utf8_lossy(
            self.files.get("static/site.css").map_or(&[], AsRef::as_ref),
        ))
    }

    /// Where to report a `text` that was found in the site's file `found_in`: in the catalog's own
    /// template that has it, or else in that file.
    pub(super) fn locate(&self, text: &str, found_in: &str) -> Place {
        let template = self
            .own
            .values()
            .find(|document| document.text.contains(text));
        template.map_or_else(|| Place::file(found_in), |document| document.locate(text))
    }

    /// An error of Tera's as a diagnostic. `template` is the one that was being rendered, if any.
    fn diagnose(&self, error: &tera::Error, template: &str) -> Diagnostic {
        let fix = "mend the template, or delete it to use the built-in one";
        if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
            let place = Place::file(&format!("templates/{}", report.filename()))
                .at_line(report.span().start_line);
            return place.error(report.message(), fix);
        }
        let text = error.to_string();
        let cause = text.lines().next().unwrap_or_default();
        self.place_of_error(&text, template)
            .error(cause.trim_start_matches("error: "), fix)
    }

    /// For an error that comes only as text: the line that it points at, else the first of the
    /// catalog's templates that it names, else the `template` that was being rendered.
    fn place_of_error(&self, text: &str, template: &str) -> Place {
        if let Some(place) = text.lines().find_map(|line| self.pointed_at(line)) {
            return place;
        }
        match self.own.iter().find(|(name, _)| text.contains(*name)) {
            Some((_, document)) => document.line(1),
            None => Place::file(&format!("templates/{template}")),
        }
    }

    /// Reads `--> name:line:column`, if the name is that of a template of the catalog.
    fn pointed_at(&self, line: &str) -> Option<Place> {
        let mut parts = line.trim().strip_prefix("--> ")?.split(':');
        let document = self.own.get(parts.next()?)?;
        let number = parts.next()?.parse().ok()?;
        Some(document.line(number))
    }
}

/// Warns of a template with a new name that none of the catalog's `own` templates uses. Most often
/// it was meant to replace one, and its name is misspelt.
fn warn_if_unused(name: &str, own: &BTreeMap<String, Document>, diagnostics: &Diagnostics) {
    let document = &own[name];
    let is_included = own.values().any(|other| other.text.contains(name));
    // A component is called by its own name, and not by that of its file.
    let may_define_component = document.text.contains("component");
    if !is_included && !may_define_component {
        let cause = "this replaces no built-in template, and none includes it";
        let fix = suggest(name, built_in(&TEMPLATES).map(|(name, _)| name));
        diagnostics.push(document.line(1).warning(cause, fix));
    }
}

/// The files of a folder that is built into the binary, each with its name.
fn built_in(dir: &'static Dir) -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
    dir.files()
        .filter_map(|file| Some((file.path().to_str()?, file)))
}
