//! Redacts the comments of programs, and refuses private names in their code.

use super::censor::{Censor, cannot_rewrite};
use super::redact::Scope;
use crate::catalog::{Catalog, Issue, Sha, Source};
use crate::syntax::{Dialect, Kind, Lexed};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// So many private names are reported for one file.
const MOST_ERRORS: usize = 10;

/// What an issue's earlier files had. A control repeats nearly all of its program, and that need
/// not be searched again.
#[derive(Default)]
struct Seen {
    /// The last file, without its comments.
    code: String,
    /// The hashes of the lines of comments that stay as they are.
    harmless_comments: FxHashSet<u64>,
}

impl Censor<'_> {
    /// Redacts the comments of every program. The result has the new hash of each text, and of
    /// each program of several files, that changed.
    pub fn programs(&self, catalog: &mut Catalog) -> Vec<Sha> {
        let issues = catalog.issues.raw.par_iter_mut();
        issues
            .flat_map_iter(|issue| self.programs_of(issue))
            .collect()
    }

    /// The same for one issue.
    pub fn programs_of(&self, issue: &mut Issue) -> Vec<Sha> {
        let mut seen = Seen::default();
        let sources = issue.sources_mut();
        let mut shas: Vec<Sha> = sources
            .filter_map(|it| self.program(it, &mut seen))
            .collect();
        if !shas.is_empty() {
            shas.extend(issue.rehash());
        }
        shas
    }

    fn program(&self, source: &mut Source, seen: &mut Seen) -> Option<Sha> {
        self.check_code(source, new_lines(&source.lexed.code, &seen.code));
        seen.code.clone_from(&source.lexed.code);
        let public = self.with_redacted_comments(source, seen);
        self.forbidden.check(
            &public,
            &|found| source.document.locate(found),
            self.diagnostics,
        );
        if public == source.text() {
            return None;
        }
        let lexed = Lexed::new(&public, source.dialect);
        if lexed.code != source.lexed.code {
            self.diagnostics.push(source.document.line(1).error(
                "redacting its comments would change its code",
                "keep line ends and comment marks out of the `replace` of each [[redact]]",
            ));
        }
        source.other_shas.push(source.sha);
        source.sha = Sha::of(public.as_bytes());
        source.lexed = lexed;
        source.document = source.document.with_text(public);
        Some(source.sha)
    }

    /// Refuses private names in these `lines`, which are bytes of a source's code.
    fn check_code(&self, source: &Source, lines: Range<usize>) {
        let code = &source.lexed.code;
        let part = &code[lines.clone()];
        for found in self
            .redactor
            .find_in_code(part)
            .into_iter()
            .take(MOST_ERRORS)
        {
            let line = code[..lines.start + found.range.start]
                .matches('\n')
                .count()
                + 1;
            let place = source.document.line(line);
            self.diagnostics
                .push(cannot_rewrite(&place, "the code", &part[found.range]));
        }
    }

    fn with_redacted_comments(&self, source: &Source, seen: &mut Seen) -> String {
        let text = source.text();
        let mut public = String::with_capacity(text.len());
        for (range, kind) in source.lexed.spans() {
            let start = range.start;
            let locate = |found: &str| {
                source
                    .document
                    .place(start + text[start..].find(found).unwrap_or(0))
            };
            let part = &text[range];
            if kind != Kind::Comment {
                if kind == Kind::String {
                    self.review_what_stays(part, &locate);
                }
                public += part;
                continue;
            }
            for line in part.split_inclusive('\n') {
                let line = self.comment_line(line, source.dialect);
                public += line.opening;
                let hash = xxh3_64(line.words.as_bytes());
                if seen.harmless_comments.contains(&hash) {
                    public += line.words;
                } else {
                    let words = self.redacted(line.words, Scope::Prose, &locate);
                    if words == line.words {
                        seen.harmless_comments.insert(hash);
                    }
                    public += &words;
                }
                public += line.closing;
            }
        }
        public
    }

    fn comment_line<'t>(&self, line: &'t str, dialect: Dialect) -> CommentLine<'t> {
        let opening = match line.chars().next() {
            Some(mark) if dialect.is_fortran() && mark != '\n' => &line[..mark.len_utf8()],
            _ if line.starts_with("//") || line.starts_with("/*") => &line[..2],
            _ => "",
        };
        let mut start = opening.len();
        let words = line[start..].trim_end_matches('\n');
        let end = start + words.strip_suffix("*/").unwrap_or(words).len();
        // In `//home/name`, the second slash starts the path too.
        if opening == "//" && words.starts_with(char::is_alphabetic) {
            let found = self.redactor.find_in_code(&line[1..]);
            if found.first().is_some_and(|first| first.range.start == 0) {
                start = 1;
            }
        }
        CommentLine {
            opening,
            words: &line[start..end],
            closing: &line[end..],
        }
    }
}

/// The lines of a text between the start and the end that it shares with an `earlier` one.
fn new_lines(text: &str, earlier: &str) -> Range<usize> {
    let start = equal_length(text.split_inclusive('\n'), earlier.split_inclusive('\n'));
    let shared_end = equal_length(
        text[start..].split_inclusive('\n').rev(),
        earlier[start..].split_inclusive('\n').rev(),
    );
    start..text.len() - shared_end
}

/// The bytes of the lines before the first that differ.
fn equal_length<'t>(a: impl Iterator<Item = &'t str>, b: impl Iterator<Item = &'t str>) -> usize {
    a.zip(b)
        .take_while(|(a, b)| a == b)
        .map(|(line, _)| line.len())
        .sum()
}

/// A line of a comment, in three parts. Only the words may change.
struct CommentLine<'t> {
    opening: &'t str,
    words: &'t str,
    /// With the line end.
    closing: &'t str,
}
