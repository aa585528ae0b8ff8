//! Reads one `issue.md`: TOML between two `+++` lines, and then notes in Markdown.

use super::reader::{Folder, Reader};
use super::{controls, program};
use crate::catalog::{
    Affected, Citation, Config, FamilyId, Issue, IssueId, Legality, Notes, Ticket, page_name,
};
use crate::diagnostic::{Checked, Diagnostic, Document, Problem};
use crate::input::{Fields, names, relative};
use crate::keyword::keywords;
use crate::limits;
use crate::syntax::Construct;
use std::ops::Range;

keywords! {
    /// The `kind` of a `disposition`.
    Disposition {
        Mixed = "mixed",
        NotACompilerIssue = "not-a-compiler-issue",
        OutOfScope = "out-of-scope",
    }
}

/// What became of an issue's folder.
pub enum Loaded {
    /// It gets a page. `file` is its `issue.md`.
    Page { issue: Box<Issue>, file: Document },
    /// It is hidden, or set aside by its disposition.
    Unpublished { cases: Vec<String> },
    /// It has an error, which has been reported.
    Broken { cases: Vec<String> },
}

/// Reads an issue's `issue.md`, and the files of its program.
pub fn read(reader: &Reader, folder: &Folder) -> Loaded {
    try_read(reader, folder).unwrap_or_else(|| Loaded::Broken {
        cases: default_cases(folder.id),
    })
}

/// `None` after an error that keeps the keys from being read.
fn try_read(reader: &Reader, folder: &Folder) -> Option<Loaded> {
    let diagnostics = reader.diagnostics;
    let path = format!("{}/issue.md", folder.path);
    let file = diagnostics.ok(reader.tree.document(&path, limits::METADATA))?;
    if let Err(problem) = names::check_id(folder.id) {
        diagnostics.push(file.line(1).report(problem));
        return None;
    }
    let parts = diagnostics.ok(Parts::of(&file))?;
    Fields::parse(&file, parts.toml, diagnostics, |mut fields| {
        from_fields(reader, folder, &mut fields, &file, parts.body_start)
    })
}

/// Every key is read before any error ends the reading, so that one run reports them all.
fn from_fields(
    reader: &Reader,
    folder: &Folder,
    fields: &mut Fields,
    file: &Document,
    body_start: usize,
) -> Loaded {
    let outcome = fields.require("outcome").keyword("outcome");
    let cases = fields
        .list("case")
        .unwrap_or_else(|| default_cases(folder.id));
    let mut notes = notes(fields, file, body_start);
    let legality = legality(fields, &mut notes);
    let is_published = is_published(fields, &mut notes);
    let constructs = fields.list_of("constructs", construct);
    let affected = fields
        .list_of("affected", |name| affected(reader.config, name))
        .unwrap_or_default();
    let same_as = fields.filled("same_as");
    let source_path = fields.filled("source_path");
    let aliases = fields
        .list_of("aliases", names::check_id)
        .unwrap_or_default();
    let reports = fields.tables("reports").into_iter();
    let tickets = reports
        .filter_map(|fields| ticket(reader.config, fields))
        .collect();
    let citations = fields
        .tables("citations")
        .into_iter()
        .map(citation)
        .collect();
    let program = program::read(reader, folder, fields, outcome, notes.expected.as_deref());
    let Some(mut program) = program else {
        // A control is a change to the program, so without one it cannot be checked.
        fields.skip("controls");
        return Loaded::Broken { cases };
    };
    let controls = controls::read(reader, folder, fields, &mut program);
    let Some(outcome) = outcome else {
        return Loaded::Broken { cases };
    };
    if !is_published {
        return Loaded::Unpublished { cases };
    }

    let own_path = || relative::join_written(&folder.path, &program.source.path);
    let mut issue = Box::new(Issue {
        id: folder.id.to_owned(),
        page: page_name(folder.id),
        outcome,
        notes,
        constructs: constructs.unwrap_or_else(|| program::constructs(&program)),
        cases,
        affected: affected.into_iter().flatten().collect(),
        source_path: source_path.or_else(own_path).unwrap_or_default(),
        program,
        controls,
        same_as,
        // It is set once all issues are known.
        head: IssueId::new(0),
        legality,
        aliases,
        tickets,
        citations,
        keys: fields.key_places(),
    });
    issue.keys.start = file.line(1);
    program::complete(&mut issue);
    program::check(&issue, reader.diagnostics);
    Loaded::Page {
        issue,
        file: file.clone(),
    }
}

/// The free text, but for what the tables `legality` and `disposition` hold.
fn notes(fields: &mut Fields, file: &Document, body_start: usize) -> Notes {
    let body = file.text[body_start..].trim_start_matches('\n');
    let withdrawn = if fields.has("withdrawn") {
        Some(fields.required("withdrawn"))
    } else {
        fields.skip("withdrawn");
        None
    };
    Notes {
        title: fields.filled("title"),
        driver: fields.filled("driver"),
        summary: fields.filled("summary"),
        workaround: fields.filled("workaround"),
        found_in: fields.filled("found_in"),
        expected: fields.filled("expected"),
        condition: fields.filled("condition"),
        withdrawn,
        body: body.trim_end().to_owned(),
        body_place: file.place(file.text.len() - body.len()),
        legality_why: None,
        mixed_reason: None,
    }
}

/// The verdict of `legality`. Its reason goes into the `notes`.
fn legality(fields: &mut Fields, notes: &mut Notes) -> Legality {
    let Some(mut table) = fields.table("legality") else {
        return Legality::Unconfirmed;
    };
    notes.legality_why = table.filled("why");
    table
        .require("verdict")
        .keyword("verdict")
        .unwrap_or(Legality::Unconfirmed)
}

/// Reads `hide` and `disposition`. The reason for mixed evidence goes into the `notes`.
fn is_published(fields: &mut Fields, notes: &mut Notes) -> bool {
    let is_hidden = fields.flag("hide") == Some(true);
    let Some(mut table) = fields.table("disposition") else {
        return !is_hidden;
    };
    let reason = table.text("reason").unwrap_or_default();
    match table.require("kind").keyword("kind") {
        Some(Disposition::NotACompilerIssue | Disposition::OutOfScope) => return false,
        Some(Disposition::Mixed) => notes.mixed_reason = Some(reason),
        None => {}
    }
    !is_hidden
}

fn construct(text: &str) -> Checked<Construct> {
    let fix = "write `dir:target update`, `clause:delete` or `feature:NAME`";
    Construct::parse(text).ok_or_else(|| Problem::new(format!("`{text}` is not a construct"), fix))
}

/// Reads `toolchain` or `toolchain@target`. Without the settings there is nothing to look up.
fn affected(config: Option<&Config>, name: &str) -> Checked<Option<Affected>> {
    let Some(config) = config else {
        return Ok(None);
    };
    let affected = match name.split_once('@') {
        Some((toolchain, target)) => Affected {
            toolchain: names::toolchain(config, toolchain)?,
            target: Some(names::target(config, target)?),
        },
        None => Affected {
            toolchain: names::toolchain(config, name)?,
            target: None,
        },
    };
    Ok(Some(affected))
}

fn ticket(config: Option<&Config>, mut fields: Fields) -> Option<Ticket> {
    let family = fields.require("family").one("family", |id| match config {
        Some(config) => names::family(config, id),
        None => Ok(FamilyId::new(0)),
    });
    let url = fields.one("url", names::url);
    let id = fields.filled("id");
    if !fields.has("url") && id.is_none() {
        let fix = "add the ticket's address, or its number as `id`";
        fields.error("url", "a report needs a `url` or an `id`", fix);
    }
    let date = fields.filled("date");
    let state = fields.filled("state");
    let fix = fields.filled("fix");
    Some(Ticket {
        family: family?,
        url,
        id,
        date,
        state,
        fix,
    })
}

fn citation(mut fields: Fields) -> Citation {
    Citation {
        spec: fields.required("spec"),
        section: fields
            .require("section")
            .text("section")
            .unwrap_or_default(),
        location: fields.filled("where"),
        quote: fields.filled("quote"),
        note: fields.filled("note"),
        url: fields.one("url", names::url),
    }
}

/// The id, and the page name where that differs.
fn default_cases(id: &str) -> Vec<String> {
    let mut cases = vec![id.to_owned(), page_name(id)];
    cases.dedup();
    cases
}

/// Where the parts of an `issue.md` are, as offsets in its text.
struct Parts {
    toml: Range<usize>,
    body_start: usize,
}

impl Parts {
    fn of(file: &Document) -> Result<Self, Diagnostic> {
        let mut opening: Option<Range<usize>> = None;
        let mut end = 0;
        for line in file.text.split_inclusive('\n') {
            let start = end;
            end += line.len();
            match (&opening, line.trim()) {
                (None, "") => {}
                (None, "+++") => opening = Some(start..end),
                (None, _) => break,
                (Some(opening), "+++") => {
                    return Ok(Self {
                        toml: opening.end..start,
                        body_start: end,
                    });
                }
                (Some(_), _) => {}
            }
        }
        Err(match opening {
            Some(opening) => file
                .place(opening.start)
                .error("the front matter never ends", "close it with a line `+++`"),
            None => file.line(1).error(
                "there is no front matter",
                "start the file with a line `+++`, then TOML (not YAML), then another line `+++`",
            ),
        })
    }
}
