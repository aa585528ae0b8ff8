//! The pages about releases: each one's own, the overview of all, and the comparison of two.

mod compare;
mod release;

use super::SiteWriter;
use crate::catalog::ToolchainId;
use crate::paths;
use crate::wording::titles;
use compare::{CompareData, ComparePage};
use index_vec::IndexVec;
use rayon::prelude::*;
use release::{CompilersPage, Record};

/// Writes `compilers/`, its JSON, and `compare.html` with its data.
pub(super) fn write(out: &SiteWriter) {
    let site = out.site;
    let toolchains = (0..site.config.toolchains.len())
        .into_par_iter()
        .map(ToolchainId::new);
    let records = IndexVec::from_vec(
        toolchains
            .map(|toolchain| write_release(out, toolchain))
            .collect(),
    );
    let overview = CompilersPage::new(site.config, &records);
    out.page(
        "compilers.html",
        paths::COMPILERS,
        paths::COMPILERS,
        titles::compilers(),
        &overview,
    );
    out.page(
        "compare.html",
        paths::COMPARE,
        paths::COMPARE,
        titles::compare(),
        &ComparePage::new(site),
    );
    out.data_script(
        paths::COMPARE_DATA,
        "offtargetCompare",
        &CompareData::new(site),
    );
}

fn write_release<'a>(out: &SiteWriter<'a>, toolchain: ToolchainId) -> Record<'a> {
    let id = &out.site.config.toolchains[toolchain].id;
    let record = Record::new(out.site, toolchain);
    let page = record.page();
    let about = titles::release(page.name, page.failing);
    out.page(
        "release.html",
        &paths::compiler(id),
        paths::COMPILERS,
        about,
        &page,
    );
    out.json(&paths::compiler_json(id), &record.json());
    record
}
