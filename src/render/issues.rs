//! The files of each issue, and those that gather all issues.

use super::Renderer;
use crate::diagnostic::lock;
use crate::model::page_name;
use crate::vendor::{Report, Scripts};
use crate::view::dossier::Dossier;
use crate::view::entry::{AllEntries, CSV_HEADER, Entry};
use crate::view::issue::IssuePage;
use crate::view::json::IssueJson;
use crate::view::paths;
use crate::view::search::{SearchIndex, Searchable};
use rayon::prelude::*;

/// What the site-wide files need of one issue.
struct Digest<'a> {
    entry: Entry<'a>,
    csv: String,
    searchable: Searchable,
}

impl<'a> Renderer<'a> {
    pub(super) fn issues(&self, page_done: &(dyn Fn(usize) + Sync)) {
        let (site, scripts) = (self.site, Scripts::new(self.site.config));
        let total = site.published.catalog.issues.len();
        let digest = |index| {
            let digest = self.issue(&Dossier::new(site, index), &scripts);
            page_done(total);
            digest
        };
        let digests: Vec<Digest> = (0..total).into_par_iter().with_max_len(4).map(digest).collect();
        let listed = || site.findings().map(|subject| &digests[subject.index]);
        let search = || {
            let issues: Vec<_> = digests.iter().map(|digest| (&digest.searchable, digest.csv.as_str())).collect();
            self.data_script(paths::SEARCH_DATA, "offtargetSearch", &SearchIndex::new(site, &issues));
        };
        rayon::join(search, || {
            self.json(paths::ISSUES_JSON, &AllEntries::new(site, listed().map(|digest| &digest.entry).collect()));
            let csv: String = std::iter::once(CSV_HEADER).chain(listed().map(|digest| digest.csv.as_str())).collect();
            self.file(paths::ISSUES_CSV, csv.as_bytes());
        });
        digests.into_par_iter().for_each(drop);
    }

    fn issue(&self, dossier: &Dossier<'a>, scripts: &Scripts) -> Digest<'a> {
        let (issue, title) = (dossier.subject.issue, dossier.subject.title);
        let (path, page) = (paths::issue(&issue.page), IssuePage::new(dossier));
        let description = match &issue.notes.withdrawn {
            Some(reason) => format!("Withdrawn. {reason}"),
            None => [page.story, " ", issue.notes.summary.as_deref().unwrap_or_default()].concat(),
        };
        let mut context = self.framed(&path, &self.meta(&path, paths::INDEX, title, description.trim()), &page);
        context.insert("reports", &Report::all(dossier));
        self.template("issue.html", &path, &context);
        lock(&self.indexed).extend((!issue.is_withdrawn()).then(|| path.clone()));
        issue.aliases.iter().for_each(|alias| self.forward(&paths::issue(&page_name(alias)), &path));

        for variant in &issue.variants {
            self.file(&paths::source(issue, variant), issue.source(variant).text().as_bytes());
        }
        self.file(&paths::script(&issue.page), scripts.script(issue, title).as_bytes());

        let searchable = Searchable::new(dossier);
        let entry = Entry::new(dossier, searchable.text());
        self.json(&paths::issue_json(&issue.page), &IssueJson::new(dossier, &entry));
        Digest { csv: entry.csv_line(), entry, searchable }
    }
}
