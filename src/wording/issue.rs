//! Words for the parts of an issue, which its page and its reports share.

use crate::catalog::{CellId, Citation, Config, Control, Env, Issue, Ticket, shell_quote};
use crate::verdict::Output;

/// What a failing run showed: its output, or how it ended when it printed nothing.
pub fn observed_text(output: &Output) -> &str {
    Some(output.text().trim_end())
        .filter(|text| !text.is_empty())
        .unwrap_or(output.stage_line())
}

/// `OpenMP 5.2 §5.8.3`
pub fn cited_section(citation: &Citation) -> String {
    match citation.section.as_str() {
        "" => citation.spec.clone(),
        section => format!("{} §{section}", citation.spec),
    }
}

/// `OpenMP 5.2 §5.8.3 p.154`
pub fn citation_label(citation: &Citation) -> String {
    let location = citation
        .location
        .as_ref()
        .map(|location| format!(" {location}"))
        .unwrap_or_default();
    cited_section(citation) + &location
}

/// `#1234`, or the end of its address.
pub fn ticket_label(ticket: &Ticket) -> String {
    let from_url = || {
        let url = ticket
            .url
            .as_deref()
            .unwrap_or_default()
            .split('#')
            .next()
            .unwrap_or_default();
        let last = url
            .trim_end_matches('/')
            .rsplit(['/', '='])
            .next()
            .unwrap_or_default();
        if last.bytes().all(|byte| byte.is_ascii_digit()) {
            format!("#{last}")
        } else {
            last.to_owned()
        }
    };
    ticket.id.clone().unwrap_or_else(from_url)
}

/// How run.sh is called for one cell.
pub fn script_call(config: &Config, cell: CellId) -> String {
    let (toolchain, target) = config.at(cell);
    format!("bash run.sh {} {}", toolchain.id, target.id)
}

/// What `$AFAR` stands for.
pub fn placeholder_meaning(config: &Config, cell: CellId, name: &str) -> String {
    let label = config.label(config.at(cell).0);
    let as_path = [format!("${name}/"), format!("${{{name}}}/")];
    let mut lines = config
        .install(cell)
        .into_iter()
        .flat_map(|install| install.compile.values().chain([&install.setup]));
    match lines.any(|line| as_path.iter().any(|path| line.contains(path))) {
        true => format!("the install directory that goes with {label} on your machine"),
        false => format!("a setting of your own for {label}"),
    }
}

/// How a control is built or run, where that is not as the program is.
pub fn control_settings(issue: &Issue, control: &Control) -> Vec<String> {
    let (ours, theirs) = (&control.rules, &issue.program.rules);
    let listed = |pairs: &crate::catalog::Pairs, gap| {
        let parts: Vec<String> = pairs
            .iter()
            .map(|(key, value)| format!("{key}{gap}{}", shell_quote(value)))
            .collect();
        if parts.is_empty() {
            "none".to_owned()
        } else {
            parts.join(", ")
        }
    };
    let settings = [
        (ours.opt != theirs.opt).then(|| format!("{} instead of {}", ours.opt, theirs.opt)),
        (ours.flags != theirs.flags).then(|| format!("extra flags: {}", listed(&ours.flags, " "))),
        (ours.run_env != theirs.run_env)
            .then(|| format!("environment: {}", listed(&ours.run_env, "="))),
        ours.build_dir(Env::First)
            .filter(|_| ours.build_dirs != theirs.build_dirs)
            .map(|dir| format!("the build directory {dir}")),
    ];
    settings.into_iter().flatten().collect()
}
