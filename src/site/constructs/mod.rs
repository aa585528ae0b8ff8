//! "Can I use": the index of directives and clauses, the page of each, and their JSON.

mod canuse;
mod counts;
mod json;
mod page;
mod usage;

use super::SiteWriter;
use crate::paths;
use crate::syntax::Vocabulary;
use crate::wording::titles;
use canuse::{CanUsePage, ConstructRow};
use page::{ConstructPage, Shared};
use rayon::prelude::*;
use usage::Usage;

/// Writes `canuse.html`, `constructs/`, `data/canuse/` and the words that pasted code is read by.
pub(super) fn write(out: &SiteWriter) {
    let usages = usage::all(out.site);
    let shared = Shared::new(out.site);
    let rows = usages
        .par_iter()
        .map(|usage| write_construct(out, &shared, usage));
    let index = CanUsePage::new(out.site, rows.collect());
    let path = paths::CAN_USE;
    out.page("canuse.html", path, path, titles::can_use(), &index);
    json::write(out, &usages);
    out.data_script(
        paths::VOCABULARY_DATA,
        "offtargetVocabulary",
        &Vocabulary::default(),
    );
}

/// Writes the page of one construct, and gives its row of the index.
fn write_construct<'a>(out: &SiteWriter, shared: &Shared, usage: &'a Usage) -> ConstructRow<'a> {
    let counts = counts::of(out.site, usage);
    let page = ConstructPage::new(out.site, shared, usage, &counts);
    let about = titles::construct(&usage.title, &page.what);
    let path = paths::construct(&usage.name);
    out.page("construct.html", &path, paths::CAN_USE, about, &page);
    ConstructRow::new(out.site, usage, &counts)
}
