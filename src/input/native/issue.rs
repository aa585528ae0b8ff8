//! Reads one `issue.md`.

use crate::catalog::{
    Affected, Citation, Config, FamilyId, Issue, IssueId, Legality, Notes, Outcome, Pattern,
    Program, Ticket, page_name,
};
use crate::diagnostic::{Checked, Diagnostic, Diagnostics, Document, Place, Problem};
use crate::input::{Fields, Tree, names, relative};
use crate::keyword::keywords;
use crate::limits;
use crate::memo::Memo;
use crate::syntax::Construct;
use std::ops::Range;

keywords! { Disposition { Mixed = "mixed", NotACompilerIssue = "not-a-compiler-issue", OutOfScope = "out-of-scope" } }

/// What the issues of one catalog share while they are read.
pub struct Reader<'a> {
    pub tree: &'a Tree,
    /// Absent when `catalog.toml` could not be parsed: names then go unchecked.
    pub config: Option<&'a Config>,
    pub diagnostics: &'a Diagnostics,
    /// Most issues use the same few patterns, and compiling one is slow.
    pub patterns: Memo<String, Checked<Pattern>>,
}

pub enum Loaded {
    /// The issue, and its `issue.md`.
    Page(Box<Issue>, Document),
    /// Hidden, or set aside by its disposition. It holds the issue's cases.
    Unpublished(Vec<String>),
    Broken(Vec<String>),
}

/// One issue's folder.
pub(super) struct Folder<'a> {
    id: &'a str,
    pub path: String,
    /// The names of the files beside `issue.md`.
    pub files: &'a [&'a str],
}

impl Reader<'_> {
    pub fn read(&self, id: &str, files: &[&str]) -> Loaded {
        let folder = Folder {
            id,
            path: format!("issues/{id}"),
            files,
        };
        let parsed = self
            .tree
            .document(&format!("{}/issue.md", folder.path), limits::METADATA)
            .and_then(|document| {
                names::check_id(id).map_err(|problem| document.line(1).report(problem))?;
                Ok((front_matter(&document)?, document))
            });
        let loaded = self
            .diagnostics
            .ok(parsed)
            .and_then(|((front, body), document)| {
                let mut loaded = Fields::parse(&document, front, self.diagnostics, |fields| {
                    self.issue(&folder, fields)
                })?;
                if let Loaded::Page(issue, file) = &mut loaded {
                    issue.notes.body = document.text[body..]
                        .trim_start_matches('\n')
                        .trim_end()
                        .to_owned();
                    let blank_lines = document.text[body..]
                        .bytes()
                        .take_while(|&byte| byte == b'\n')
                        .count();
                    issue.notes.body_place = document.place(body + blank_lines);
                    issue.keys.start = document.line(1);
                    *file = document;
                }
                Some(loaded)
            });
        loaded.unwrap_or_else(|| Loaded::Broken(default_cases(id)))
    }

    fn issue(&self, folder: &Folder, mut fields: Fields) -> Loaded {
        let outcome = fields.require("outcome").keyword::<Outcome>("outcome");
        let cases = fields
            .list("case")
            .unwrap_or_else(|| default_cases(folder.id));
        let (notes, legality, published) = notes(&mut fields);
        let program = self.program(folder, &mut fields);
        let (rules, controls) =
            self.variants(folder, &mut fields, outcome, &notes, program.as_ref());
        let constructs = fields.list_of("constructs", |text| {
            let fix = "write `dir:target update`, `clause:delete` or `feature:NAME`";
            Construct::parse(text)
                .ok_or_else(|| Problem::new(format!("`{text}` is not a construct"), fix.to_owned()))
        });
        let affected = fields
            .list_of("affected", |name| self.affected(name))
            .unwrap_or_default();
        let (same_as, source_path) = (fields.filled("same_as"), fields.filled("source_path"));
        let aliases = fields
            .list_of("aliases", names::check_id)
            .unwrap_or_default();
        let tickets = fields
            .tables("reports")
            .into_iter()
            .filter_map(|fields| self.ticket(fields))
            .collect();
        let citations = fields
            .tables("citations")
            .into_iter()
            .map(citation)
            .collect();
        let (Some(outcome), Some(program)) = (outcome, program) else {
            return Loaded::Broken(cases);
        };
        if !published {
            return Loaded::Unpublished(cases);
        }
        if outcome == Outcome::WrongAnswer
            && !(fields.has("expect") || notes.expected.is_some())
            && !program.lexed.checks_itself(program.text())
        {
            let fix =
                "set `expected` or `expect`, or make the program print check=pass or check=fail";
            fields.error(
                "outcome",
                "this wrong_answer issue could never fail: nothing says what is right",
                fix,
            );
        }
        Loaded::Page(
            Box::new(Issue {
                id: folder.id.to_owned(),
                page: page_name(folder.id),
                outcome,
                notes,
                constructs: constructs.unwrap_or_else(|| program.lexed.constructs.clone()),
                cases,
                affected: affected.into_iter().flatten().collect(),
                source_path: source_path
                    .or_else(|| relative::join_written(&folder.path, &program.path))
                    .unwrap_or_default(),
                program: Program {
                    source: program,
                    rules,
                },
                controls,
                same_as,
                head: IssueId::new(0),
                legality,
                aliases,
                tickets,
                citations,
                keys: fields.key_places(),
            }),
            Document::default(),
        )
    }

    fn affected(&self, name: &str) -> Checked<Option<Affected>> {
        let Some(config) = self.config else {
            return Ok(None);
        };
        let (toolchain, target) = name
            .split_once('@')
            .map_or((name, None), |(tc, target)| (tc, Some(target)));
        let toolchain = names::toolchain(config, toolchain)?;
        Ok(Some(Affected {
            toolchain,
            target: target.map(|id| names::target(config, id)).transpose()?,
        }))
    }

    fn ticket(&self, mut fields: Fields) -> Option<Ticket> {
        let family = fields.require("family").one("family", |id| {
            self.config
                .map_or(Ok(FamilyId::new(0)), |c| names::family(c, id))
        });
        let (url, id) = (fields.one("url", names::url), fields.filled("id"));
        if !fields.has("url") && id.is_none() {
            fields.error(
                "url",
                "a report needs a `url` or an `id`",
                "add the ticket's address, or its number as `id`",
            );
        }
        let (date, state) = (fields.filled("date"), fields.filled("state"));
        Some(Ticket {
            family: family?,
            url,
            id,
            date,
            state,
        })
    }
}

/// The free text, the legality verdict, and whether the issue is published.
fn notes(fields: &mut Fields) -> (Notes, Legality, bool) {
    let mut legality = fields.table("legality");
    let verdict = legality
        .as_mut()
        .and_then(|table| table.require("verdict").keyword("verdict"));
    let mut disposition = fields.table("disposition");
    let kind = disposition
        .as_mut()
        .and_then(|table| table.require("kind").keyword::<Disposition>("kind"));
    let reason = disposition
        .as_mut()
        .and_then(|table| table.text("reason"))
        .unwrap_or_default();
    let notes = Notes {
        title: fields.filled("title"),
        driver: fields.filled("driver"),
        summary: fields.filled("summary"),
        workaround: fields.filled("workaround"),
        found_in: fields.filled("found_in"),
        expected: fields.filled("expected"),
        legality_why: legality.as_mut().and_then(|table| table.filled("why")),
        mixed_reason: (kind == Some(Disposition::Mixed)).then_some(reason),
        withdrawn: fields
            .has("withdrawn")
            .then(|| fields.required("withdrawn"))
            .or_else(|| fields.text("withdrawn")),
        condition: fields.filled("condition"),
        body: String::new(),
        body_place: Place::default(),
    };
    let published =
        fields.flag("hide") != Some(true) && kind.is_none_or(|kind| kind == Disposition::Mixed);
    (notes, verdict.unwrap_or(Legality::Unconfirmed), published)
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

fn default_cases(id: &str) -> Vec<String> {
    let mut cases = vec![id.to_owned(), page_name(id)];
    cases.dedup();
    cases
}

/// Where the TOML stands, and where the body starts.
fn front_matter(document: &Document) -> Result<(Range<usize>, usize), Diagnostic> {
    let text = document.text.as_str();
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line.trim()))
    });
    let Some((opening, "+++")) = lines.find(|(_, line)| !line.is_empty()) else {
        let fix = "start the file with a line `+++`, then TOML (not YAML), then another line `+++`";
        return Err(document.line(1).error("there is no front matter", fix));
    };
    let unclosed = || {
        document
            .place(opening.start)
            .error("the front matter never ends", "close it with a line `+++`")
    };
    let (closing, _) = lines
        .find(|(_, line)| *line == "+++")
        .ok_or_else(unclosed)?;
    Ok((opening.end..closing.start, closing.end))
}
