//! The search index, `data/search.js`. The scripts that `static/search.js` loads do the matching.
//!
//! [`Searchable`] is what one issue can be found by. It is made beside the issue's page, in
//! parallel, and [`write()`] then gathers all of them. `types/search.d.ts` has the same shapes.

mod cause;
mod index;
mod searchable;

pub use searchable::Searchable;

use super::SiteWriter;
use crate::catalog::IssueId;
use crate::paths;
use index::SearchIndex;
use index_vec::IndexVec;

/// Writes `data/search.js`.
pub(super) fn write(out: &SiteWriter, issues: &IndexVec<IssueId, &Searchable>) {
    let index = SearchIndex::new(out.site, issues);
    out.data_script(paths::SEARCH_DATA, "offtargetSearch", &index);
}
