//! The pages that look across issues.

use super::Renderer;
use crate::diff::Snapshot;
use crate::prose::count;
use crate::view::canuse::{self, CanUsePage};
use crate::view::changes::{self, ChangesPage, Feed};
use crate::view::compare::{CompareData, ComparePage};
use crate::view::compilers::{CompilersPage, Record};
use crate::view::constructs::{self, ConstructPage};
use crate::view::frame::{self, Prose};
use crate::view::list::ListPage;
use crate::view::list_data::ListData;
use crate::view::method::MethodPage;
use crate::view::{paths, topics};
use rayon::prelude::*;

impl Renderer<'_> {
    pub(super) fn overviews(&self) -> Snapshot {
        let jobs: [fn(&Self); 6] =
            [Self::list, Self::constructs, Self::compilers, Self::compare, Self::changes, Self::prose];
        jobs.par_iter().with_max_len(1).for_each(|job| job(self));
        let snapshot = Snapshot::of(self.site);
        self.json(paths::SNAPSHOT, &snapshot);
        snapshot
    }

    fn list(&self) {
        let description = format!(
            "{} in OpenMP and OpenACC compilers, each with a small program that shows it.",
            count(self.site.defects.len(), "issue")
        );
        self.page(
            "index.html",
            paths::INDEX,
            paths::INDEX,
            ["Observed issues", &description],
            &ListPage::new(self.site),
        );
        self.data_script(paths::LIST_DATA, "offtargetList", &ListData::new(self.site));
    }

    fn compilers(&self) {
        let config = self.site.config;
        let record = |(index, toolchain): (usize, &crate::model::Toolchain)| {
            let record = Record::new(self.site, index);
            let page = record.page();
            let description = format!(
                "{} known in {}, with what it broke and what it fixed.",
                count(page.failing, "issue"),
                page.name
            );
            self.page(
                "release.html",
                &paths::compiler(&toolchain.id),
                paths::COMPILERS,
                [page.name, &description],
                &page,
            );
            self.json(&paths::compiler_json(&toolchain.id), &record.json());
            record
        };
        let records: Vec<Record> = config.toolchains.par_iter().enumerate().map(record).collect();
        let about = ["Compilers", "Known issues, regressions and fixes in each release of each compiler."];
        self.page("compilers.html", paths::COMPILERS, paths::COMPILERS, about, &CompilersPage::new(config, &records));
    }

    fn compare(&self) {
        let about = ["Compare two releases", "What an upgrade breaks, what it fixes, and what nobody can tell yet."];
        self.page("compare.html", paths::COMPARE, paths::COMPARE, about, &ComparePage::new(self.site));
        self.data_script(paths::COMPARE_DATA, "offtargetCompare", &CompareData::new(self.site));
    }

    fn constructs(&self) {
        let (topics, shared) = (topics::all(self.site), constructs::Shared::new(self.site));
        topics.par_iter().for_each(|topic| {
            let page = ConstructPage::new(self.site, &shared, topic);
            let (title, description) = (
                format!("{} ({})", topic.title, page.what),
                format!("Known issues with {}, by release and GPU.", topic.title),
            );
            self.page("construct.html", &paths::construct(&topic.name), paths::CAN_USE, [&title, &description], &page);
        });
        let about = ["Can I use", "Known issues for each directive and clause, by compiler."];
        self.page("canuse.html", paths::CAN_USE, paths::CAN_USE, about, &CanUsePage::new(self.site, &topics));
        let letters = canuse::support_json(self.site, &topics);
        letters.iter().for_each(|(letter, features)| self.json(&paths::can_use_json(letter), features));
        let names: std::collections::BTreeSet<_> = letters.values().flat_map(|features| features.keys()).collect();
        self.json(&paths::can_use_json("index"), &names);
    }

    fn changes(&self) {
        let events = changes::events(self.site);
        let about = ["Changes", "Issues first seen, regressed and fixed, by the dates of their runs."];
        self.page("changes.html", paths::CHANGES, paths::CHANGES, about, &ChangesPage::new(self.site, &events));
        changes::feed_paths(self.site).par_iter().for_each(|(family, path)| {
            self.template("atom.xml", path, &tera::context! { feed => &Feed::new(self.site, &events, *family, path) });
        });
    }

    fn prose(&self) {
        let about = ["Method", "How the verdicts are reached, what the terms mean, and what ran where."];
        self.page("method.html", paths::METHOD, paths::METHOD, about, &MethodPage::new(self.site));
        for source in frame::prose_pages(self.site) {
            let page = Prose::new(source);
            self.page("prose.html", &paths::prose(&source.name), "", [&page.title, &page.title], &page);
        }
    }
}
