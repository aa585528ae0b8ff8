//! The boxes of the list's filter panel.

use super::versions::VersionNames;
use crate::catalog::{Config, Legality};
use crate::keyword::Keyword;
use crate::prose;
use crate::wording::labels;
use serde::Serialize;

/// The boxes of one parameter of the address.
#[derive(Serialize)]
pub(super) struct Facet {
    parameter: &'static str,
    title: &'static str,
    choices: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    value: String,
    words: String,
    /// The words where no title stands over them: on the button that removes the filter.
    alone: String,
}

impl Choice {
    fn new(value: &str, words: &str) -> Self {
        Self {
            value: value.to_owned(),
            words: words.to_owned(),
            alone: words.to_owned(),
        }
    }

    /// One for each keyword of a set.
    fn each<K: Keyword>(words: impl Fn(K) -> &'static str) -> Vec<Self> {
        let choice = |&key: &K| Self::new(key.as_str(), &prose::capitalise(words(key)));
        K::ALL.iter().map(choice).collect()
    }
}

/// The facets, the most asked for first.
pub(super) fn facets(config: &Config, versions: &VersionNames) -> Vec<Facet> {
    let mut families = Vec::new();
    let mut releases = Vec::new();
    for &id in &config.list_order {
        let family = &config.families[id];
        families.push(Choice::new(&family.id, &family.name));
        for &toolchain in &family.toolchains {
            let name = &config.toolchains[toolchain].name;
            releases.push(Choice::new(versions.value(toolchain), name));
        }
    }
    let targets = config.targets.iter();
    let targets = targets.map(|target| Choice::new(&target.id, &target.short));
    let mut statuses = Choice::each(labels::status_name);
    statuses.push(Choice::new("all", "Any status"));
    let mut legality = Choice::each::<Legality>(Keyword::as_str);
    for choice in &mut legality {
        choice.alone = format!("Legality {}", choice.value);
    }

    let facet = |parameter, title, choices| Facet {
        parameter,
        title,
        choices,
    };
    let single_box = |words| vec![Choice::new("1", words)];
    vec![
        facet("langs", "Language", Choice::each(labels::lang)),
        facet("fam", "Compiler", families),
        facet("vers", "Release", releases),
        facet("tg", "GPU and memory mode", targets.collect()),
        facet("st", "Status", statuses),
        facet("reg", "History", single_box("Regressions only")),
        facet(
            "unreported",
            "Vendor tickets",
            single_box("Not yet reported"),
        ),
        facet("models", "Model", Choice::each(labels::model)),
        facet("kinds", "Kind", Choice::each(labels::kind_words)),
        facet("stages", "Stage", Choice::each(labels::step)),
        facet("legal", "Legality", legality),
    ]
}
