//! The templates and static files: built in, and replaced one by one by a catalog's own.

use super::positional::refuse_reads_by_position;
use crate::diagnostic::{Diagnostic, Diagnostics, Document, Place, suggest};
use crate::input::ThemeFiles;
use crate::markup::Html;
use include_dir::{Dir, include_dir};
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
    /// `None` when a template cannot be compiled.
    pub fn new(own_files: ThemeFiles, diagnostics: &Diagnostics) -> Option<Self> {
        let built_in = |dir: &'static Dir| {
            dir.files()
                .filter_map(|file| Some((file.path().to_str()?, file)))
        };
        let mut files: BTreeMap<_, _> = built_in(&STATIC)
            .map(|(name, file)| (format!("static/{name}"), file.contents().into()))
            .collect();
        files.extend(
            own_files
                .static_files
                .into_iter()
                .map(|(path, bytes)| (path, bytes.into())),
        );
        let own = own_files.templates;
        let mut sources: BTreeMap<&str, &str> = built_in(&TEMPLATES)
            .filter_map(|(name, file)| Some((name, file.contents_utf8()?)))
            .collect();
        for (name, document) in &own {
            refuse_reads_by_position(document, diagnostics);
            let is_used = sources.insert(name, &document.text).is_some()
                || own.values().any(|other| other.text.contains(name));
            if !is_used && !document.text.contains("component") {
                let fix = suggest(name, built_in(&TEMPLATES).map(|(name, _)| name));
                diagnostics.push(document.line(1).warning(
                    "this replaces no built-in template, and none includes it",
                    fix,
                ));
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

    /// For a page that must hold its own style.
    pub(super) fn stylesheet(&self) -> Html {
        Html::style(&String::from_utf8_lossy(
            self.files.get("static/site.css").map_or(&[], AsRef::as_ref),
        ))
    }

    /// The catalog's own template that holds a text; else the file of the site that it was found in.
    pub(super) fn locate(&self, text: &str, found_in: &str) -> Place {
        let template = self
            .own
            .values()
            .find(|document| document.text.contains(text));
        template.map_or_else(|| Place::file(found_in), |document| document.locate(text))
    }

    fn diagnose(&self, error: &tera::Error, template: &str) -> Diagnostic {
        let fix = "mend the template, or delete it to use the built-in one";
        if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
            let place = Place::file(&format!("templates/{}", report.filename()))
                .at_line(report.span().start_line);
            return place.error(report.message(), fix);
        }
        // Some errors come only as text, with a line `--> name:line:column`.
        let text = error.to_string();
        let located = text.lines().find_map(|line| {
            let mut parts = line.trim().strip_prefix("--> ")?.split(':');
            Some(
                self.own
                    .get(parts.next()?)?
                    .line(parts.next()?.parse().ok()?),
            )
        });
        let named = || {
            self.own
                .iter()
                .find(|(name, _)| text.contains(*name))
                .map(|(_, document)| document.line(1))
        };
        let place = located
            .or_else(named)
            .unwrap_or_else(|| Place::file(&format!("templates/{template}")));
        place.error(
            text.lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: "),
            fix,
        )
    }
}
