//! The pages about releases: each one's own, the overview of all, and the comparison of two.

mod compare;
mod compare_data;
mod links;
mod overview;
mod release;

use super::SiteWriter;
use super::list::VersionNames;
use crate::catalog::{FamilyId, ToolchainId};
use crate::paths;
use crate::verdict::history::{ReleaseRecord, UpgradeTable};
use crate::wording::titles;
use compare::ComparePage;
use compare_data::CompareData;
use index_vec::IndexVec;
use overview::CompilersPage;
use rayon::prelude::*;
use release::{ReleaseJson, ReleasePage};

/// Writes `compilers/` with its JSON, `suites/`, and `compare.html` with its data.
pub(super) fn write(out: &SiteWriter) {
    rayon::join(|| write_compilers(out), || write_comparison(out));
}

fn write_compilers(out: &SiteWriter) {
    let site = out.site;
    let suites = write_suites(out);
    let versions = VersionNames::new(site.config);
    let write_release = |id: ToolchainId| {
        let toolchain = &site.config.toolchains[id];
        let record = ReleaseRecord::new(site.history(), id);
        let suite = suites[toolchain.family].as_deref();
        let page = ReleasePage::new(site, &record, versions.value(id), suite);
        let about = titles::release(&toolchain.name, record.failing.len());
        let path = paths::compiler(&toolchain.id);
        out.page("release.html", &path, paths::COMPILERS, about, &page);
        let json = ReleaseJson::new(site, &record);
        out.json(&paths::compiler_json(&toolchain.id), &json);
        record
    };
    let toolchains = (0..site.config.toolchains.len()).into_par_iter();
    let records = toolchains.map(ToolchainId::new).map(write_release);
    let records = IndexVec::from_vec(records.collect());

    let page = CompilersPage::new(site, &records, &suites);
    let path = paths::COMPILERS;
    out.page("compilers.html", path, path, titles::compilers(), &page);
}

/// Writes each family's suite, and gives their addresses. A family that has had no issue has none.
fn write_suites(out: &SiteWriter) -> IndexVec<FamilyId, Option<String>> {
    let write_suite = |id: FamilyId| {
        let script = out.scripts().suite(id)?;
        let path = paths::suite(&out.site.config.families[id].id);
        out.file(&path, script.as_bytes());
        Some(paths::href(&path))
    };
    let families = (0..out.site.config.families.len()).into_par_iter();
    IndexVec::from_vec(families.map(FamilyId::new).map(write_suite).collect())
}

fn write_comparison(out: &SiteWriter) {
    let upgrades = UpgradeTable::new(out.site.history());
    let page = ComparePage::new(out.site.config, &upgrades);
    let path = paths::COMPARE;
    out.page("compare.html", path, path, titles::compare(), &page);
    let data = CompareData::new(out.site, &upgrades);
    out.data_script(paths::COMPARE_DATA, "offtargetCompare", &data);
}
