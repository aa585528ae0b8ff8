//! What was first seen, regressed or was fixed: as a page, and as feeds.

mod feed;
mod page;

use super::SiteWriter;
use crate::paths;
use crate::verdict::history;
use crate::wording::titles;
use feed::{Feed, channels};
use page::ChangesPage;
use rayon::prelude::*;

/// Writes `changes.html`, `atom.xml` and `feeds/`.
pub(super) fn write(out: &SiteWriter) {
    let site = out.site;
    let events = history::events(site.history(), site.published.last_credible_date);
    let channels = channels(site.config);
    let page = ChangesPage::new(site, &events, &channels);
    let path = paths::CHANGES;
    out.page("changes.html", path, path, titles::changes(), &page);
    channels.par_iter().for_each(|channel| {
        let feed = Feed::new(site, &events, channel);
        out.template("atom.xml", &channel.path, &tera::context! { feed });
    });
}
