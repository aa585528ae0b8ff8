//! The issue list: its page, the data that its script filters by, and the lines that it exports.

mod data;
mod export;
mod facets;
mod page;
mod versions;

pub(super) use versions::VersionNames;

use super::SiteWriter;
use crate::paths;
use crate::wording::titles;
use data::ListData;
use export::Export;
use page::ListPage;

/// Writes `index.html`, `data/list.js` and `data/export.js`.
pub(super) fn write(out: &SiteWriter) {
    let site = out.site;
    let versions = VersionNames::new(site.config);
    let about = titles::list(site.defects.len());
    let page = ListPage::new(site, &versions);
    out.page("index.html", paths::INDEX, paths::INDEX, about, &page);
    let data = ListData::new(site, &versions);
    out.data_script(paths::LIST_DATA, "offtargetList", &data);
    let export = Export::new(site, &data);
    out.data_script(paths::EXPORT_DATA, "offtargetExport", &export);
}
