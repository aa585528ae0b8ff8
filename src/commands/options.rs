//! The options that several commands share.

use super::Failure;
use crate::diagnostic::Checked;
use crate::input::{Input, UrlOverrides, names};
use crate::view::{IssueView, SiteView};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct CatalogArgs {
    /// A catalog, or an OffTarget checkout
    #[arg(default_value = ".")]
    catalog: PathBuf,
    #[command(flatten)]
    settings: SiteOptions,
}

#[derive(Args)]
pub struct IssueArgs {
    /// Its id or its page name
    pub issue: String,
    /// A catalog, or an OffTarget checkout
    #[arg(long, default_value = ".", value_name = "DIR")]
    catalog: PathBuf,
    #[command(flatten)]
    settings: SiteOptions,
}

#[derive(Args)]
pub struct SiteOptions {
    /// The site's public address, for canonical links, the sitemap, feeds and reports
    #[arg(long, value_name = "URL", value_parser = |url: &str| checked(names::url(url)))]
    base_url: Option<String>,
    /// The catalog's repository, for the source and feedback links
    #[arg(long, value_name = "URL", value_parser = |url: &str| checked(names::url(url)))]
    repo_url: Option<String>,
    /// The branch that source links point at
    #[arg(long, value_name = "B")]
    source_branch: Option<String>,
    /// Settings for a checkout [default: its offtarget-site.toml]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
}

/// Turns the result of checking an option's value into what clap's `value_parser` wants.
pub fn checked<T>(result: Checked<T>) -> Result<T, String> {
    result.map_err(|problem| format!("{}; {}", problem.cause, problem.fix))
}

impl SiteOptions {
    /// The catalog or checkout in this folder, with these options applied to it.
    pub fn for_folder(&self, folder: &std::path::Path) -> Input {
        Input {
            folder: folder.to_owned(),
            urls: UrlOverrides {
                base_url: self.base_url.clone(),
                repo_url: self.repo_url.clone(),
                source_branch: self.source_branch.clone(),
            },
            settings: self.settings.clone(),
        }
    }
}

impl CatalogArgs {
    /// The catalog, with the options that apply to it.
    pub fn input(&self) -> Input {
        self.settings.for_folder(&self.catalog)
    }
}

impl IssueArgs {
    /// The catalog, with the options that apply to it.
    pub fn input(&self) -> Input {
        self.settings.for_folder(&self.catalog)
    }
}

/// The issue that a name on the command line means.
pub fn find_issue<'a>(site: &'a SiteView, name: &str) -> Result<IssueView<'a>, Failure> {
    let issues = &site.published.catalog.issues;
    match issues.position(|issue| issue.answers_to(name)) {
        Some(id) => Ok(site.issue(id)),
        None => {
            let known = issues.iter().map(|issue| issue.id.as_str());
            Err(names::unknown("published issue", name, known).into())
        }
    }
}
