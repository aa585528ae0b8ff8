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

/// Makes an issue of its keys. All keys are read before an error ends the reading, so that one run
/// reports every mistake.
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
    let is_published = read_disposition(fields, &mut notes);
    let constructs = fields.list_of("constructs", construct);
    let affected = all_affected(reader.config, fields);
    let same_as = fields.filled("same_as");
    let source_path = fields.filled("source_path");
    let aliases = fields
        .list_of("aliases", names::check_id)
        .unwrap_or_default();
    let tickets = tickets(reader.config, fields);
    let citations = citations(fields);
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
        affected,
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
    // A message about the whole issue points to the top of the file, and not to its first key.
    issue.keys.start = file.line(1);
    program::complete(&mut issue);
    program::check(&issue, reader.diagnostics);
    Loaded::Page {
        issue,
        file: file.clone(),
    }
}

/// Reads the free text of an issue. The reasons in its tables `legality` and `disposition` are
/// filled in when those are read.
fn notes(fields: &mut Fields, file: &Document, body_start: usize) -> Notes {
    let body = file.text[body_start..].trim_start_matches('\n');
    // The key may be absent, but not blank. An absent one is skipped so that it is still suggested
    // for a misspelling.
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

/// Reads `hide` and `disposition`, which say whether the issue gets a page. The reason for mixed
/// evidence goes into the `notes`.
fn read_disposition(fields: &mut Fields, notes: &mut Notes) -> bool {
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

/// Reads `affected`. Without the settings its names cannot be looked up, and the result is empty.
fn all_affected(config: Option<&Config>, fields: &mut Fields) -> Vec<Affected> {
    let Some(config) = config else {
        // Its items must be texts all the same.
        fields.list("affected");
        return Vec::new();
    };
    let all = fields.list_of("affected", |name| affected(config, name));
    all.unwrap_or_default()
}

/// Reads `toolchain` or `toolchain@target`.
fn affected(config: &Config, name: &str) -> Checked<Affected> {
    Ok(match name.split_once('@') {
        Some((toolchain, target)) => Affected {
            toolchain: names::toolchain(config, toolchain)?,
            target: Some(names::target(config, target)?),
        },
        None => Affected {
            toolchain: names::toolchain(config, name)?,
            target: None,
        },
    })
}

/// Reads each `[[reports]]`. One without a known family is reported and left out.
fn tickets(config: Option<&Config>, fields: &mut Fields) -> Vec<Ticket> {
    let tables = fields.tables("reports").into_iter();
    tables.filter_map(|table| ticket(config, table)).collect()
}

fn ticket(config: Option<&Config>, mut fields: Fields) -> Option<Ticket> {
    let family = fields.require("family").one("family", |id| match config {
        Some(config) => names::family(config, id),
        // Without the settings no site is built, so any family will do.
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

fn citations(fields: &mut Fields) -> Vec<Citation> {
    let tables = fields.tables("citations").into_iter();
    tables.map(citation).collect()
}

fn citation(mut fields: Fields) -> Citation {
    let spec = fields.required("spec");
    // It must be there, but may be blank.
    let section = fields.require("section").text("section");
    Citation {
        spec,
        section: section.unwrap_or_default(),
        location: fields.filled("where"),
        quote: fields.filled("quote"),
        note: fields.filled("note"),
        url: fields.one("url", names::url),
    }
}

/// The values of `case` whose rows an issue takes when it names none: its id, and its page name
/// where that differs.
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
    /// Finds the two `+++` lines. Only blank lines may come before the first.
    fn of(file: &Document) -> Result<Self, Diagnostic> {
        let content = |line: &Range<usize>| file.text[line.clone()].trim();
        let mut lines = line_ranges(&file.text);
        let first = lines.find(|line| !content(line).is_empty());
        let Some(opening) = first.filter(|line| content(line) == "+++") else {
            return Err(file.line(1).error(
                "there is no front matter",
                "start the file with a line `+++`, then TOML (not YAML), then another line `+++`",
            ));
        };
        let Some(closing) = lines.find(|line| content(line) == "+++") else {
            let place = file.place(opening.start);
            return Err(place.error("the front matter never ends", "close it with a line `+++`"));
        };
        Ok(Self {
            toml: opening.end..closing.start,
            body_start: closing.end,
        })
    }
}

/// The bytes of each line of a text, with its line end.
fn line_ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split_inclusive('\n').map(move |line| {
        let range = start..start + line.len();
        start = range.end;
        range
    })
}
