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

/// The bytes that a link must percent-encode: all but letters, digits and `/-_.~`.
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

/// The way from a page back to the root: `../` for `issues/x.html`, and nothing for `index.html`.
pub fn root_from(path: &str) -> String {
    "../".repeat(path.matches('/').count())
}

/// Whether a link starts with a scheme, as `https://a.org` and `mailto:a` do. A colon after the
/// first `/`, `?` or `#` is only part of a path, a query or an anchor.
pub fn has_scheme(link: &str) -> bool {
    link.bytes().find(|byte| b":/?#".contains(byte)) == Some(b':')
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

/// An address with a query, such as `compare.html?from=a1&to=a2`. The values are encoded here.
pub fn with_query(path: &str, pairs: &[(&str, &str)]) -> String {
    // A guess that leaves room for the names and the encoding.
    let room: usize = pairs.iter().map(|(_, value)| 2 * value.len() + 16).sum();
    let mut url = String::with_capacity(path.len() + room);
    url.extend([path, "?"]);
    let query_start = url.len();
    form_urlencoded::Serializer::for_suffix(url, query_start)
        .extend_pairs(pairs)
        .finish()
}

/// A construct's name in addresses and in support data, such as `directive.target_update`,
/// `clause.map` or `acc.clause.copy`.
pub fn construct_name(model: Model, construct: &Construct) -> String {
    let model = if model == Model::Acc { "acc." } else { "" };
    match construct.kind {
        ConstructKind::Directive => slug(&[model, "directive.", &construct.name].concat()),
        ConstructKind::Clause => slug(&[model, "clause.", &construct.name].concat()),
        ConstructKind::Feature => slug(&construct.name),
    }
}

/// A name made safe for a file: `Target update` becomes `target_update`. Leading dots are dropped,
/// and a long name is cut.
pub fn slug(name: &str) -> String {
    let visible = name.trim_start_matches('.');
    let mut slug = String::with_capacity(visible.len());
    for next in visible.chars().take(crate::limits::NAME) {
        if next.is_ascii_alphanumeric() || next == '.' || next == '-' {
            slug.push(next.to_ascii_lowercase());
        } else {
            slug.push('_');
        }
    }
    slug
}

/// The script that runs every issue that a family has had.
pub fn suite(family: &str) -> String {
    format!("suites/{family}.sh")
}
