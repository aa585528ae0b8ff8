//! The one owner of every path in the site. All are relative to its root.

use crate::catalog::{Issue, Model, Variant};
use crate::syntax::{Construct, ConstructKind};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub const INDEX: &str = "index.html";
pub const OLD_INDEX: &str = "issues.html";
pub const METHOD: &str = "method.html";
pub const CAN_USE: &str = "canuse.html";
pub const COMPARE: &str = "compare.html";
pub const CHANGES: &str = "changes.html";
pub const COMPILERS: &str = "compilers/index.html";
pub const NOT_FOUND: &str = "404.html";
pub const SITEMAP: &str = "sitemap.xml";
pub const ROBOTS: &str = "robots.txt";
pub const FEED: &str = "atom.xml";
pub const NO_JEKYLL: &str = ".nojekyll";
pub const ISSUES_JSON: &str = "data/issues.json";
pub const ISSUES_CSV: &str = "data/issues.csv";
pub const SNAPSHOT: &str = "data/verdicts.json";
pub const LIST_DATA: &str = "data/list.js";
pub const SEARCH_DATA: &str = "data/search.js";
pub const COMPARE_DATA: &str = "data/compare.js";
pub const EXPORT_DATA: &str = "data/export.js";
pub const VOCABULARY_DATA: &str = "data/vocabulary.js";

const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'~');

/// A path as it stands in a link.
pub fn href(path: &str) -> String {
    std::borrow::Cow::from(utf8_percent_encode(path, UNSAFE)).into_owned()
}

/// The way from a page back to the root.
pub fn root_from(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

pub fn issue(page: &str) -> String {
    format!("issues/{page}.html")
}

pub fn issue_json(page: &str) -> String {
    format!("data/issues/{page}.json")
}

pub fn source(issue: &Issue, variant: Variant) -> String {
    format!(
        "files/{}/{}.{}",
        issue.page, variant.name, variant.source.extension
    )
}

pub fn script(page: &str) -> String {
    format!("files/{page}/run.sh")
}

pub fn compiler(toolchain: &str) -> String {
    format!("compilers/{toolchain}.html")
}

pub fn compiler_json(toolchain: &str) -> String {
    format!("data/compilers/{toolchain}.json")
}

pub fn construct(name: &str) -> String {
    format!("constructs/{name}.html")
}

pub fn can_use_json(name: &str) -> String {
    format!("data/canuse/{name}.json")
}

pub fn family_feed(family: &str) -> String {
    format!("feeds/{family}.xml")
}

pub fn prose(name: &str) -> String {
    format!("{name}.html")
}

/// A page with a query.
pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    let mut url = String::with_capacity(
        path.len()
            + pairs
                .iter()
                .map(|(_, value)| 2 * value.len() + 16)
                .sum::<usize>(),
    );
    url.extend([path, "?"]);
    form_urlencoded::Serializer::for_suffix(url, path.len() + 1)
        .extend_pairs(pairs)
        .finish()
}

/// `directive.target_update`, `clause.map`, `acc.clause.copy`: its name in addresses and in support
/// data.
pub fn construct_name(model: Model, construct: &Construct) -> String {
    let model = if model == Model::Acc { "acc." } else { "" };
    match construct.kind {
        ConstructKind::Directive => slug(&[model, "directive.", &construct.name].concat()),
        ConstructKind::Clause => slug(&[model, "clause.", &construct.name].concat()),
        ConstructKind::Feature => slug(&construct.name),
    }
}

/// A name made safe for a file.
pub fn slug(name: &str) -> String {
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || c == '.' || c == '-' {
            c.to_ascii_lowercase()
        } else {
            '_'
        }
    };
    let mut slug = String::with_capacity(name.len());
    slug.extend(
        name.trim_start_matches('.')
            .chars()
            .take(crate::limits::NAME)
            .map(safe),
    );
    slug
}

/// The script that runs every issue that a family has had.
pub fn suite(family: &str) -> String {
    format!("suites/{family}.sh")
}
