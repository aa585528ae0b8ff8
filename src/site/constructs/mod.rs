//! "Can I use": the index of directives and clauses, the page of each, and their JSON.

mod canuse;
mod page;
mod usage;

use super::SiteWriter;
use crate::paths;
use crate::wording::titles;
use canuse::CanUsePage;
use page::ConstructPage;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// Writes `canuse.html`, `constructs/` and `data/canuse/`.
pub(super) fn write(out: &SiteWriter) {
    let usages = usage::all(out.site);
    let shared = page::Shared::new(out.site);
    usages.par_iter().for_each(|usage| {
        let page = ConstructPage::new(out.site, &shared, usage);
        let about = titles::construct(&usage.title, &page.what);
        out.page(
            "construct.html",
            &paths::construct(&usage.name),
            paths::CAN_USE,
            about,
            &page,
        );
    });
    let index = CanUsePage::new(out.site, &usages);
    out.page(
        "canuse.html",
        paths::CAN_USE,
        paths::CAN_USE,
        titles::can_use(),
        &index,
    );

    let by_letter = canuse::support_json(out.site, &usages);
    for (letter, features) in &by_letter {
        out.json(&paths::can_use_json(letter), features);
    }
    let names: BTreeSet<_> = by_letter
        .values()
        .flat_map(|features| features.keys())
        .collect();
    out.json(&paths::can_use_json("index"), &names);
}
