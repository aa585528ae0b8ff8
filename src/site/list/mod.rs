//! The issue list, and the data that its script filters by.

mod data;
mod page;

pub(super) use page::version_parameter;

use super::SiteWriter;
use crate::paths;
use crate::wording::titles;

/// Writes `index.html` and `data/list.js`.
pub(super) fn write(out: &SiteWriter) {
    let about = titles::list(out.site.defects.len());
    out.page(
        "index.html",
        paths::INDEX,
        paths::INDEX,
        about,
        &page::ListPage::new(out.site),
    );
    out.data_script(
        paths::LIST_DATA,
        "offtargetList",
        &data::ListData::new(out.site),
    );
}
