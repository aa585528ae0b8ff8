//! "Steps to reproduce": every file of the program, and the commands.

use super::draft::{Draft, cut};
use crate::catalog::{Lang, placeholders};
use crate::markup::LongComment;
use crate::markup::document::Block;
use crate::paths;
use crate::view::Download;
use crate::wording::issue::{conditions, newer_build_call, script_call, variable};

const NEWER_BUILD: &str = "To try a newer build, name its version, and send us `result.jsonl` and \
                           the lines that the script prints for it:";

/// All that someone without the site needs to see the failure.
pub fn steps<'a>(draft: &Draft<'a>) -> Vec<Block<'a>> {
    let mut blocks = vec![Block::Heading("Steps to reproduce")];
    let files = &draft.details.downloads.program;
    for file in files {
        blocks.extend(save(file, draft.budget.program / files.len()));
    }
    let conditions = conditions(draft.issue);
    if !conditions.is_empty() {
        blocks.push(draft.paragraph(&conditions.join(" ")));
    }
    let Some(recipe) = &draft.recipe else {
        return blocks;
    };

    let commands = recipe.text();
    let mut lead = if draft.issue.is_compile_only() {
        "Then compile it.".to_owned()
    } else {
        "Then build and run it.".to_owned()
    };
    for name in placeholders(&commands) {
        let placeholder = variable(draft.config, &[draft.run.cell], name);
        lead += &format!(" `{}` is {}.", placeholder.name, placeholder.meaning);
    }
    blocks.extend([Block::Text(lead), Block::Commands(commands)]);

    if let Some(url) = draft.details.site.url(&paths::script(&draft.issue.page)) {
        blocks.extend([
            Block::Link("A script that holds the program and gives a verdict", url),
            Block::Commands(script_call(draft.config, draft.run.cell)),
            Block::Text(NEWER_BUILD.to_owned()),
            Block::Commands(newer_build_call(draft.config, draft.run.cell)),
        ]);
    }
    blocks
}

/// Two blocks for one file: the name to save it under, and its text, cut to about `bytes`.
fn save<'a>(file: &Download<'a>, bytes: usize) -> [Block<'a>; 2] {
    let comment = LongComment::of(file.source);
    let mut lead = format!("Save this as `{}`.", file.name);
    if comment.lines > 0 {
        lead += &format!(
            " Its leading comment of {} lines is left out, so line numbers have moved from those \
             in the messages.",
            comment.lines
        );
    }
    let language = match file.source.lang() {
        Lang::C => "c",
        Lang::Cpp => "cpp",
        Lang::Fortran => "fortran",
    };
    let text = cut(&file.source.text()[comment.bytes..], bytes);
    [Block::Text(lead), Block::Verbatim(language, text)]
}
