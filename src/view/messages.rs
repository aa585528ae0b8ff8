//! What the failing runs printed, with alike messages side by side.

use super::{Site, Subject, places, words};
use crate::judge::{Output, Shows, State};
use crate::markup::{self, Html};
use crate::model::Stage;
use crate::prose;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

const LINES: usize = 8;
const MOST_VARIANTS: usize = 12;

/// The first eight non-blank lines of an output.
pub fn message(output: &str) -> Cow<'_, str> {
    let end = memchr::memchr_iter(b'\n', output.as_bytes()).nth(LINES - 1).map_or(output.len(), |at| at + 1);
    let is_blank = |line: &str| line.trim_start().is_empty();
    match prose::lines(&output[..end]).any(is_blank) {
        false => output[..end].trim_end_matches('\n').into(),
        true => prose::lines(output).filter(|line| !is_blank(line)).take(LINES).collect::<Vec<_>>().join("\n").into(),
    }
}

/// One exact message, and the cells that have it.
pub struct Message<'a> {
    pub text: Cow<'a, str>,
    pub output: &'a Output,
    pub cells: Vec<usize>,
}

/// Messages that differ in their numbers alone. The issue's own come first.
pub struct Messages<'a>(pub Vec<Vec<Message<'a>>>);

impl<'a> Messages<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let mut exact = IndexMap::<(Shows, Stage, Cow<str>), (&Output, Vec<usize>), FxBuildHasher>::default();
        for (index, cell) in subject.verdict.cells().iter().enumerate() {
            for output in cell.outputs().iter().filter(|output| output.is_failure()) {
                let (_, cells) =
                    exact.entry((output.shows, output.stage, message(output.text()))).or_insert((output, Vec::new()));
                if cells.last() != Some(&index) {
                    cells.push(index);
                }
            }
        }
        let mut alike = IndexMap::<_, Vec<Message>, FxBuildHasher>::default();
        for ((shows, stage, text), (output, cells)) in exact {
            alike.entry((shows, stage, markup::without_numbers(&text))).or_default().push(Message {
                text,
                output,
                cells,
            });
        }
        alike.sort_by(|a, _, b, _| a.0.cmp(&b.0));
        Self(alike.into_values().collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &Message<'a>> {
        self.0.iter().flatten()
    }

    /// The first output that shows the issue.
    pub fn observed(&self) -> Option<&'a Output> {
        self.all().map(|message| message.output).find(|output| output.shows == Shows::Issue)
    }

    /// The table of the page, and the lines of the program that it links to.
    pub fn rows(&self, site: &Site, subject: Subject) -> (Vec<MessageRow<'a>>, BTreeSet<usize>) {
        let program: Vec<&str> = prose::lines(subject.issue.program.text()).collect();
        let mut marked = BTreeSet::new();
        let row = |alike: &Vec<Message<'a>>| {
            let citing = alike.iter().map(|message| (message, markup::cited_lines(&message.text, &program)));
            let (shown, cited) =
                citing.take(MOST_VARIANTS).find(|(_, cited)| !cited.is_empty()).unwrap_or((&alike[0], Vec::new()));
            marked.extend(cited.iter().map(|(_, line)| line));
            let (varying, variants) = variants(site, shown, alike);
            MessageRow {
                state: words::state_of(shown.output.shows),
                words: words::shows(subject.issue.outcome, shown.output.shows),
                places: places::phrases(site.config, alike.iter().flat_map(|message| &message.cells).copied()),
                ending: words::ending(shown.output.stage),
                message: (!shown.text.is_empty()).then(|| markup::message(&shown.text, &cited, &varying)),
                more_variants: alike.len().saturating_sub(MOST_VARIANTS),
                variants,
            }
        };
        (self.0.iter().map(row).collect(), marked)
    }
}

#[derive(Serialize)]
pub struct MessageRow<'a> {
    state: State,
    words: &'a str,
    places: Vec<String>,
    ending: &'static str,
    message: Option<Html>,
    variants: Vec<Variant>,
    more_variants: usize,
}

/// The values that one of several alike messages has.
#[derive(Serialize)]
struct Variant {
    values: String,
    places: String,
}

/// The parts of `shown` that differ among the alike messages, and what each has there.
fn variants(site: &Site, shown: &Message, alike: &[Message]) -> (Vec<Range<usize>>, Vec<Variant>) {
    if alike.len() == 1 {
        return Default::default();
    }
    let values: Vec<Vec<&str>> =
        alike.iter().map(|m| markup::varying_parts(&m.text).map(|part| &m.text[part]).collect()).collect();
    let differs = |at: &usize| values.iter().any(|other| other.get(*at) != values[0].get(*at));
    let (positions, ranges): (Vec<usize>, Vec<_>) =
        markup::varying_parts(&shown.text).enumerate().filter(|(at, _)| differs(at)).unzip();
    let variant = |(message, values): (&Message, &Vec<&str>)| {
        let mut own: Vec<&str> = positions.iter().filter_map(|&at| values.get(at).copied()).collect();
        own.dedup();
        Variant {
            values: prose::clip(&own.join(", "), 60),
            places: places::cells(site.config, message.cells.iter().copied()),
        }
    };
    let variants =
        alike.iter().zip(&values).take(MOST_VARIANTS).filter(|_| !positions.is_empty()).map(variant).collect();
    (ranges, variants)
}
