//! The command line.

use clap::{Args, Parser, Subcommand, ValueEnum};
use offtarget_site::Input;
use offtarget_site::load::{UrlOverrides, names};
use offtarget_site::model::{Keyword, Outcome};
use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Builds a site from a catalog of programs that GPU compilers get wrong.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:
  offtarget-site init my-catalog && cd my-catalog
  offtarget-site serve --open
  offtarget-site diff site .          # what new rows change, before building
  offtarget-site build

Exit status: 0 done; 1 errors in the catalog, or --strict or --fail-on matched; 2 wrong usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to use [default: one more than there are cores]
    #[arg(short, long, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the site
    #[command(after_help = "Examples:
  offtarget-site build
  offtarget-site build ../offtarget -o _site --repo-url https://github.com/OWNER/offtarget")]
    Build(Build),
    /// Do all of `build` but the writing, and warn of what undermines a report
    #[command(after_help = "Example:\n  offtarget-site check --strict --format json")]
    Check {
        #[command(flatten)]
        source: Source,
        /// Exit with 1 on a warning too
        #[arg(long)]
        strict: bool,
        #[arg(long, value_enum, default_value = "text")]
        format: CheckFormat,
    },
    /// Serve the site from memory, and reload it on every edit
    #[command(after_help = "Example:\n  offtarget-site serve --open")]
    Serve {
        #[command(flatten)]
        source: Source,
        /// 0 takes any free port
        #[arg(long, default_value_t = 8000, value_name = "N")]
        port: u16,
        /// The address to listen on
        #[arg(long, default_value = "127.0.0.1", value_name = "IP")]
        interface: IpAddr,
        /// Open the site in a browser
        #[arg(long)]
        open: bool,
    },
    /// Say what changed between two built sites, catalogs or checkouts
    #[command(after_help = "Examples:
  offtarget-site diff site .
  offtarget-site diff ../main . --format markdown --fail-on regression")]
    Diff {
        old: PathBuf,
        new: PathBuf,
        #[arg(long, value_enum, default_value = "text")]
        format: DiffFormat,
        /// Exit with 1 when there is one
        #[arg(long, value_enum)]
        fail_on: Option<FailOn>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Say why a cell is what it is
    #[command(after_help = "Example:\n  offtarget-site explain map-delete-refcount cce21 mi250x")]
    Explain {
        #[command(flatten)]
        subject: IssueIn,
        toolchain: Option<String>,
        target: Option<String>,
    },
    /// Print the bug report for one compiler's vendor
    #[command(after_help = "Example:\n  offtarget-site report map-delete-refcount --family cce")]
    Report {
        #[command(flatten)]
        subject: IssueIn,
        /// The id of a family that has the issue
        #[arg(long, value_name = "ID")]
        family: String,
    },
    /// Write an OffTarget checkout as a catalog
    #[command(after_help = "Example:\n  offtarget-site import ../offtarget my-catalog")]
    Import {
        checkout: PathBuf,
        /// A folder that is new or empty
        catalog: PathBuf,
        #[command(flatten)]
        settings: Settings,
    },
    /// Start a catalog, with one issue and a GitHub Pages workflow
    #[command(after_help = "Example:\n  offtarget-site init my-catalog")]
    Init { dir: PathBuf },
    /// Make an issue's folder from a program
    #[command(after_help = "Example:\n  offtarget-site new fuzz/map-close close.f90 --outcome crash")]
    New {
        #[arg(value_parser = |id: &str| checked(names::check_id(id)))]
        id: String,
        program: PathBuf,
        /// How it fails [default: wrong_answer if the program prints check=, else crash]
        #[arg(long, value_parser = outcome)]
        outcome: Option<Outcome>,
        #[arg(long, default_value = ".", value_name = "DIR")]
        catalog: PathBuf,
    },
    /// Print a completion script
    #[command(after_help = "Example:\n  source <(offtarget-site completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Build {
    #[command(flatten)]
    pub source: Source,
    /// Where the site goes [default: CATALOG/site]
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Write nothing, and exit with 1, on a warning too
    #[arg(long)]
    pub strict: bool,
    /// Overwrite files that no earlier build wrote
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct Source {
    /// A catalog, or an OffTarget checkout
    #[arg(default_value = ".")]
    catalog: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
pub struct IssueIn {
    /// Its id or its page name
    pub issue: String,
    /// A catalog, or an OffTarget checkout
    #[arg(long, default_value = ".", value_name = "DIR")]
    catalog: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Args)]
pub struct Settings {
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DiffFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Regression,
    Change,
}

fn checked<T>(result: names::Checked<T>) -> Result<T, String> {
    result.map_err(|(cause, fix)| format!("{cause}; {fix}"))
}

fn outcome(word: &str) -> Result<Outcome, String> {
    checked(Outcome::parse(word).ok_or_else(|| names::unknown("outcome", word, Outcome::names())))
}

impl Settings {
    pub fn for_folder(&self, folder: &std::path::Path) -> Input {
        let [base_url, repo_url, source_branch] =
            [&self.base_url, &self.repo_url, &self.source_branch].map(Clone::clone);
        Input {
            folder: folder.to_owned(),
            urls: UrlOverrides { base_url, repo_url, source_branch },
            settings: self.settings.clone(),
        }
    }
}

impl Source {
    pub fn input(&self) -> Input {
        self.settings.for_folder(&self.catalog)
    }
}

impl IssueIn {
    pub fn input(&self) -> Input {
        self.settings.for_folder(&self.catalog)
    }
}
