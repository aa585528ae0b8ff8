//! Redacts the comments of programs, and refuses private names in their code.

use super::redact::Scope;
use super::{Censor, private};
use crate::catalog::{Catalog, Sha, Source};
use crate::syntax::{Dialect, Kind, Lexed};
use rayon::prelude::*;

impl Censor<'_> {
    /// Redacts the comments of every program. The result is the hash of each text that changed.
    pub fn programs(&self, catalog: &mut Catalog) -> Vec<Sha> {
        let sources = catalog
            .issues
            .raw
            .par_iter_mut()
            .flat_map_iter(|issue| issue.sources_mut());
        sources.filter_map(|source| self.program(source)).collect()
    }

    fn program(&self, source: &mut Source) -> Option<Sha> {
        let text = source.text();
        let suspect = self.redactor.rules_may_match(text)
            || !self.redactor.find(text, Scope::Message).is_empty();
        let public = suspect
            .then(|| self.redact_comments(source))
            .filter(|public| public != text);
        if let Some(public) = &public {
            let lexed = Lexed::new(public, source.dialect);
            if lexed.without_comments(public) != source.lexed.without_comments(text) {
                let fix =
                    "keep line ends and comment marks out of the `replace` of each [[redact]]";
                self.diagnostics.push(
                    source
                        .document
                        .line(1)
                        .error("redacting its comments would change its code", fix),
                );
            }
            source.other_shas.push(source.sha);
            (source.sha, source.lexed) = (Sha::of(public.as_bytes()), lexed);
            source.document = source.document.with_text(public.clone());
        }
        self.check_forbidden(source.text(), &|found| source.document.locate(found));
        public.map(|_| source.sha)
    }

    fn redact_comments(&self, source: &Source) -> String {
        let (text, mut public) = (source.text(), String::new());
        for (range, kind) in source.lexed.spans() {
            let part = &text[range];
            if kind != Kind::Comment {
                public.push_str(part);
                continue;
            }
            for line in part.split_inclusive('\n') {
                let (opening, words, closing) = comment_marks(line, source.dialect);
                // In `//home/name`, the second slash starts the path too.
                let shares_slash = opening == "//"
                    && self
                        .redactor
                        .find(&line[1..], Scope::Message)
                        .iter()
                        .any(|found| found.range.start == 0);
                let words = if shares_slash {
                    &line[1..opening.len() + words.len()]
                } else {
                    words
                };
                let redacted = self
                    .diagnostics
                    .ok(self.redactor.redact(words))
                    .unwrap_or_default();
                public.extend([opening, &redacted, closing]);
            }
        }
        let code = source.lexed.without_comments(text);
        for found in self.redactor.find(&code, Scope::Code).into_iter().take(10) {
            let line = code[..found.range.start].matches('\n').count() + 1;
            self.diagnostics.push(private(
                &source.document.line(line),
                "the code",
                &code[found.range],
            ));
        }
        public
    }
}

/// Splits a line of a comment into its opening mark, its words, and its closing mark with the line end.
fn comment_marks(line: &str, dialect: Dialect) -> (&str, &str, &str) {
    let opening = match dialect.is_fortran() {
        true => line
            .chars()
            .next()
            .filter(|&mark| mark != '\n')
            .map_or(0, char::len_utf8),
        false if line.starts_with("//") || line.starts_with("/*") => 2,
        false => 0,
    };
    let (opening, rest) = line.split_at(opening);
    let words = rest.trim_end_matches('\n');
    let (words, closing) = rest.split_at(words.strip_suffix("*/").unwrap_or(words).len());
    (opening, words, closing)
}
