//! Redacts the comments of programs, and refuses private names in their code.

use super::censor::{Censor, Locate, cannot_rewrite};
use super::redact::{GivenAway, Scope, with_placeholders};
use crate::catalog::{Catalog, Issue, Sha, Source};
use crate::syntax::{Dialect, Kind, Lexed};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// At most this many private names are reported for one file.
const MOST_ERRORS: usize = 10;

/// What an issue's earlier files had. A control repeats nearly all of its program, and that need
/// not be searched again.
#[derive(Default)]
struct Seen {
    /// The last file, without its comments.
    code: String,
    /// The hashes of the lines of comments that stay as they are.
    harmless_comments: FxHashSet<u64>,
    /// The names that were taken out of comments.
    given_away: GivenAway,
}

impl Censor<'_> {
    /// Redacts the comments of every issue's sources. The result is the hashes that this has made
    /// new: that of each changed file, and that of each changed program of several files.
    pub fn programs(&self, catalog: &mut Catalog) -> Vec<Sha> {
        let issues = catalog.issues.raw.par_iter_mut();
        issues
            .flat_map_iter(|issue| self.programs_of(issue))
            .collect()
    }

    /// Redacts the comments of one issue's sources, and gives the hashes that this has made new.
    pub fn programs_of(&self, issue: &mut Issue) -> Vec<Sha> {
        let mut seen = Seen::default();
        let mut new_shas = Vec::new();
        for source in issue.sources_mut() {
            self.check_code(source, &mut seen);
            let mut public = self.with_redacted_comments(source, &mut seen);
            if !seen.given_away.is_empty() {
                public = self.without_given_away_names(&public, source.dialect, &seen.given_away);
            }
            let locate = |found: &str| source.document.locate(found);
            self.forbidden.check(&public, &locate, self.diagnostics);
            if public != source.text() {
                self.replace_text(source, public);
                new_shas.push(source.sha);
            }
        }
        if !new_shas.is_empty() {
            new_shas.extend(issue.rehash());
        }
        new_shas
    }

    /// Reports the private names in a source's code, which cannot be rewritten. The lines that the
    /// file before it had too are passed over.
    fn check_code(&self, source: &Source, seen: &mut Seen) {
        let code = &source.lexed.code;
        let changed = changed_lines(code, &seen.code);
        let new_code = &code[changed.clone()];
        let names = self.redactor.find_in_code(new_code);
        for found in names.into_iter().take(MOST_ERRORS) {
            let code_before = &code[..changed.start + found.range.start];
            let place = source.document.line(code_before.matches('\n').count() + 1);
            let name = &new_code[found.range];
            self.diagnostics
                .push(cannot_rewrite(&place, "the code", name));
        }
        seen.code.clone_from(code);
    }

    /// Gives a source its redacted text. Rows that carry the earlier hash stay current.
    fn replace_text(&self, source: &mut Source, public: String) {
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
    }

    /// The text of a source with its comments redacted. Its strings stay as they are, and only go
    /// into the review.
    fn with_redacted_comments(&self, source: &Source, seen: &mut Seen) -> String {
        let text = source.text();
        let mut public = String::with_capacity(text.len());
        for (span, kind) in source.lexed.spans() {
            let part = &text[span.clone()];
            let locate = |found: &str| {
                let offset_in_span = text[span.start..].find(found).unwrap_or(0);
                source.document.place(span.start + offset_in_span)
            };
            match kind {
                Kind::Comment => {
                    for line in part.split_inclusive('\n') {
                        let line = self.split_comment_line(line, source.dialect);
                        public += line.opening;
                        public += &self.redacted_comment(line.words, seen, &locate);
                        public += line.closing;
                    }
                }
                Kind::String => {
                    self.review_suspects(part, Scope::Code, &locate);
                    public += part;
                }
                _ => public += part,
            }
        }
        public
    }

    /// Redacts the words of one line of a comment, unless the same words were found harmless.
    fn redacted_comment<'t>(
        &self,
        words: &'t str,
        seen: &mut Seen,
        locate: Locate,
    ) -> Cow<'t, str> {
        let hash = xxh3_64(words.as_bytes());
        if seen.harmless_comments.contains(&hash) {
            return Cow::Borrowed(words);
        }
        let mut note = |kind, removed: &str| seen.given_away.note(kind, removed);
        let public = self.redacted_and_tell(words, Scope::Prose, locate, &mut note);
        if public == words {
            seen.harmless_comments.insert(hash);
        }
        public
    }

    /// Comments are redacted a line at a time. This takes out of all of them the names that any
    /// line gave away, as the lines of a pasted log may.
    fn without_given_away_names(&self, text: &str, dialect: Dialect, names: &GivenAway) -> String {
        let mut finds = self.redactor.find_given_away(text, names);
        let lexed = Lexed::new(text, dialect);
        finds.retain(|found| lexed.kind_at(found.range.start) == Some(Kind::Comment));
        with_placeholders(text, finds)
    }

    /// Tells the words of a comment's line from its marks, which redaction must not touch.
    fn split_comment_line<'t>(&self, line: &'t str, dialect: Dialect) -> CommentLine<'t> {
        let opening = opening_mark(line, dialect);
        let without_line_end = line[opening.len()..].trim_end_matches('\n');
        let words = without_line_end
            .strip_suffix("*/")
            .unwrap_or(without_line_end);
        let end = opening.len() + words.len();
        // In `//home/jdoe`, the second slash belongs both to the mark and to the path.
        let shares_a_slash = opening == "//"
            && words.starts_with(char::is_alphabetic)
            && self.starts_with_private_text(&line[1..]);
        let start = if shares_a_slash { 1 } else { opening.len() };
        CommentLine {
            opening,
            words: &line[start..end],
            closing: &line[end..],
        }
    }

    fn starts_with_private_text(&self, text: &str) -> bool {
        let found = self.redactor.find_in_code(text);
        found.first().is_some_and(|first| first.range.start == 0)
    }
}

/// A line of a comment, in three parts. Only the words may change.
struct CommentLine<'t> {
    /// The mark that opens the comment, if this line has it.
    opening: &'t str,
    words: &'t str,
    /// The `*/` and the line end, where it has them.
    closing: &'t str,
}

/// The mark that a comment's line starts with. In Fortran that is its first character: `!`, `C` or
/// `*`. In C it is `//` or `/*`, and the later lines of a block comment have none.
fn opening_mark(line: &str, dialect: Dialect) -> &str {
    match line.chars().next() {
        Some(mark) if dialect.is_fortran() && mark != '\n' => &line[..mark.len_utf8()],
        _ if line.starts_with("//") || line.starts_with("/*") => &line[..2],
        _ => "",
    }
}

/// The bytes of a text that are left without the first and the last lines that it shares with an
/// `earlier` one.
fn changed_lines(text: &str, earlier: &str) -> Range<usize> {
    let shared_start = shared_length(text.split_inclusive('\n'), earlier.split_inclusive('\n'));
    let shared_end = shared_length(
        text[shared_start..].split_inclusive('\n').rev(),
        earlier[shared_start..].split_inclusive('\n').rev(),
    );
    shared_start..text.len() - shared_end
}

/// The length in bytes of the lines that two series share before they first differ.
fn shared_length<'t>(a: impl Iterator<Item = &'t str>, b: impl Iterator<Item = &'t str>) -> usize {
    a.zip(b)
        .take_while(|(a, b)| a == b)
        .map(|(line, _)| line.len())
        .sum()
}
