//! Redacts the comments of programs, and refuses private names in their code.

use super::censor::{Censor, cannot_rewrite};
use super::redact::Scope;
use crate::catalog::{Catalog, Issue, Sha, Source};
use crate::syntax::{Dialect, Kind, Lexed};
use rayon::prelude::*;

/// So many private names are reported for one file.
const MOST_ERRORS: usize = 10;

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
        let mut shas: Vec<Sha> = issue
            .sources_mut()
            .filter_map(|it| self.program(it))
            .collect();
        if !shas.is_empty() {
            shas.extend(issue.rehash());
        }
        shas
    }

    fn program(&self, source: &mut Source) -> Option<Sha> {
        let code = source.lexed.without_comments(source.text());
        self.check_code(source, &code);
        let public = self.with_redacted_comments(source);
        self.forbidden.check(
            &public,
            &|found| source.document.locate(found),
            self.diagnostics,
        );
        if public == source.text() {
            return None;
        }
        let lexed = Lexed::new(&public, source.dialect);
        if lexed.without_comments(&public) != code {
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

    fn check_code(&self, source: &Source, code: &str) {
        for found in self
            .redactor
            .find_in_code(code)
            .into_iter()
            .take(MOST_ERRORS)
        {
            let line = code[..found.range.start].matches('\n').count() + 1;
            let place = source.document.line(line);
            self.diagnostics
                .push(cannot_rewrite(&place, "the code", &code[found.range]));
        }
    }

    fn with_redacted_comments(&self, source: &Source) -> String {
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
                public += &self.redacted(line.words, Scope::Prose, &locate);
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

/// A line of a comment, in three parts. Only the words may change.
struct CommentLine<'t> {
    opening: &'t str,
    words: &'t str,
    /// With the line end.
    closing: &'t str,
}
