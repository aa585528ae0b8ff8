//! `record`: a row from another harness's exit status and output.

use super::options::{checked, find_issue};
use super::run::column::{ColumnArgs, parse_env};
use super::{Done, terminal};
use crate::campaign::{Observation, RowsFile, Step};
use crate::catalog::{Date, Env, Issue, Variant, VariantId};
use crate::diagnostic::{Checked, Problem};
use crate::input::names;
use crate::limits;
use crate::view::SiteView;
use std::io::{IsTerminal, Read};

/// Add a row, made from an exit status and the output on standard input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ./a.out >log 2>&1; offtarget-site record maps/delete cce22 mi250x --status $? <log
  offtarget-site record maps/delete cce22 mi250x --stage compile --status 1 \\
    --source https://example.org/tickets/1234 <quoted-error.txt")]
pub struct Args {
    /// Its id or its page name
    issue: String,
    #[command(flatten)]
    column: ColumnArgs,
    /// The exit status: 124 is a timeout, and 128+N or -N is signal N
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(i32).range(-64..=255))]
    status: i32,
    /// Whose status and output these are: the compiler's or the program's
    #[arg(long, value_enum, default_value = "run")]
    stage: Step,
    /// A control ran, and not the program
    #[arg(long, value_name = "ID")]
    control: Option<String>,
    /// a first, b another directory, c another node, d a repeat
    #[arg(long, value_name = "a|b|c|d", default_value = "a", value_parser = parse_env)]
    env: Env,
    /// When it ran [default: now]
    #[arg(long, value_parser = |date: &str| checked(names::date(date)))]
    date: Option<Date>,
    /// Where somebody else reports this result, which makes it second-hand
    #[arg(long, value_name = "URL", value_parser = |url: &str| checked(names::url(url)))]
    source: Option<String>,
}

/// Appends the row to `rows/recorded.jsonl`, and prints what it changed.
pub fn run(args: &Args) -> Done {
    let published = args.column.read()?;
    let site = SiteView::new(&published);
    let issue = find_issue(&site, &args.issue)?.issue;
    let observation = Observation {
        issue,
        variant: find_variant(issue, args.control.as_deref())?,
        cell: args.column.find(site.config)?,
        step: args.stage,
        status: args.status,
        output: &read_output()?,
        env: args.env,
        date: args.date.unwrap_or_else(Date::now),
        source: args.source.as_deref(),
    };
    let rows = RowsFile::named(&args.column.catalog, "recorded");
    rows.append(&observation.row(site.config)?)?;
    terminal::note(&format!("Added 1 row to {}.", rows.path().display()));
    args.column.print_changes(&site)
}

fn find_variant<'a>(issue: &'a Issue, control: Option<&str>) -> Checked<Variant<'a>> {
    let Some(name) = control else {
        return Ok(issue.variant(VariantId::Program));
    };
    match issue.controls.position(|control| control.name == name) {
        Some(id) => Ok(issue.variant(VariantId::Control(id))),
        None => {
            let known = issue.controls.iter().map(|control| control.name.as_str());
            Err(names::unknown("control", name, known))
        }
    }
}

/// Reads standard input. It stops at the limit for a row, since so long a row is refused anyway.
fn read_output() -> Checked<String> {
    let stdin = std::io::stdin();
    if stdin.is_terminal() {
        terminal::note("Paste the output, and end it with Ctrl-D.");
    }
    let mut bytes = Vec::new();
    match stdin.take(limits::ROW_LINE as u64).read_to_end(&mut bytes) {
        Ok(_) => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        Err(error) => Err(Problem::new(
            format!("standard input cannot be read: {error}"),
            "give the output as `<FILE` or through a pipe",
        )),
    }
}
