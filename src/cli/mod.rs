//! Each command: options in, a call to the library, words and an exit status out.

mod args;
mod terminal;

use args::{Build, CheckFormat, Cli, Command, DiffFormat, FailOn, IssueIn};
use clap::{CommandFactory, Parser};
use offtarget_site::diagnostic::{Diagnostic, Diagnostics, Place, Severity};
use offtarget_site::diff::{Diff, Kind, Snapshot};
use offtarget_site::explain::Trace;
use offtarget_site::load::names;
use offtarget_site::prose::count;
use offtarget_site::render::Discard;
use offtarget_site::vendor::Report;
use offtarget_site::view::dossier::Dossier;
use offtarget_site::view::{Site, Subject, paths};
use offtarget_site::{Input, Job, import, scaffold, serve};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Instant;

enum Failure {
    /// The reasons have been printed.
    Reported,
    /// A cause and a fix.
    Usage((String, String)),
}

type Outcome = Result<(), Failure>;

pub fn run() -> ExitCode {
    let cli = Cli::parse();
    // More threads than this only get in each other's way, and may exhaust a login node's quota.
    let threads = cli.jobs.map_or_else(default_threads, |jobs| jobs.get().min(256));
    if let Err(error) = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global() {
        terminal::labelled(Severity::Error, &format!("cannot start threads: {error}\n  fix: ask for fewer with -j"));
        return ExitCode::FAILURE;
    }
    match dispatch(cli.command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::FAILURE,
        Err(Failure::Usage((cause, fix))) => {
            terminal::labelled(Severity::Error, &format!("{cause}\n  fix: {fix}"));
            ExitCode::from(2)
        }
    }
}

/// One more than there are cores, since a thread often waits for the disk.
fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get() + 1)
}

fn dispatch(command: Command) -> Outcome {
    match command {
        Command::Build(options) => build(&options),
        Command::Check { source, strict, format } => check(&source.input(), strict, format),
        Command::Serve { source, port, interface, open } => {
            serve(source.input(), SocketAddr::new(interface, port), open)
        }
        Command::Diff { old, new, format, fail_on, settings } => {
            diff([&old, &new].map(|folder| settings.for_folder(folder)), format, fail_on)
        }
        Command::Explain { subject, toolchain, target } => explain(&subject, toolchain.as_deref(), target.as_deref()),
        Command::Report { subject, family } => report(&subject, &family),
        Command::Import { checkout, catalog, settings } => {
            let files = reported(&settings.for_folder(&checkout), |job| import::write_catalog(job, &catalog))?;
            terminal::note(&format!("Wrote {} to {}.", count(files, "file"), catalog.display()));
            Ok(())
        }
        Command::Init { dir } => scaffolded(scaffold::init(&dir)),
        Command::New { id, program, outcome, catalog } => {
            scaffolded(scaffold::new_issue(&catalog, &id, &program, outcome))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "offtarget-site", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
    }
}

fn print(text: &str) -> Outcome {
    succeed_if(terminal::result(text))
}

fn succeed_if(condition: bool) -> Outcome {
    condition.then_some(()).ok_or(Failure::Reported)
}

fn work<T>(input: &Input, task: impl FnOnce(Job) -> Option<T>) -> (Option<T>, Vec<Diagnostic>) {
    let (diagnostics, meter) = (Diagnostics::default(), terminal::Meter::new());
    let result = task(Job { input, diagnostics: &diagnostics, progress: &|doing, steps| meter.step(doing, steps) });
    (result, diagnostics.into_sorted())
}

fn reported<T>(input: &Input, task: impl FnOnce(Job) -> Option<T>) -> Result<T, Failure> {
    let (result, diagnostics) = work(input, task);
    terminal::diagnostics(&input.folder, &diagnostics);
    result.ok_or(Failure::Reported)
}

fn scaffolded(result: Result<String, Diagnostic>) -> Outcome {
    result.map(|next| terminal::note(&next)).map_err(|error| {
        terminal::labelled(Severity::Error, &error.to_string());
        Failure::Reported
    })
}

fn build(options: &Build) -> Outcome {
    let (start, input) = (Instant::now(), options.source.input());
    if options.output.is_none() && import::is_checkout(&input.folder) {
        let cause = "this is an OffTarget checkout, and its site/ folder holds sources".to_owned();
        return Err(Failure::Usage((cause, "say where the site goes with -o DIR".to_owned())));
    }
    let folder = options.output.clone().unwrap_or_else(|| input.folder.join("site"));
    let built = reported(&input, |job| job.build(&folder, options.force, options.strict))?;
    let (catalog, written) = (&built.published.catalog, built.written);
    if catalog.config.site.base_url.is_none() {
        terminal::note("There is no base_url, so no sitemap or feed was made.");
    }
    terminal::note(&format!(
        "Built {} into {} in {} ms: {} written, {} unchanged, {} removed.\n{}.",
        count(catalog.issues.len(), "issue"),
        folder.strip_prefix(".").unwrap_or(&folder).display(),
        start.elapsed().as_millis(),
        count(written.changed, "file"),
        written.unchanged,
        written.removed,
        built.census,
    ));
    built
        .changes
        .iter()
        .for_each(|changes| terminal::note(&format!("Against the site it replaced: {}", changes.summary(10))));
    // The process is about to end, and freeing a large catalog piece by piece takes a while.
    std::mem::forget(built);
    Ok(())
}

fn check(input: &Input, strict: bool, format: CheckFormat) -> Outcome {
    let (checked, diagnostics) = work(input, |job| job.render(&Discard, true));
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    if format == CheckFormat::Json {
        print(&format!(
            "{:#}\n",
            serde_json::json!({ "errors": errors, "warnings": diagnostics.len() - errors, "diagnostics": diagnostics })
        ))?;
    } else {
        terminal::diagnostics(&input.folder, &diagnostics);
        checked.iter().for_each(|(published, census)| {
            terminal::note(&format!("Checked {}. {census}.", count(published.catalog.issues.len(), "issue")))
        });
    }
    std::mem::forget(checked);
    succeed_if(errors == 0 && (!strict || diagnostics.is_empty()))
}

fn serve(input: Input, address: SocketAddr, open: bool) -> Outcome {
    let folder = input.folder.clone();
    let tell = |event: serve::Event| match event {
        serve::Event::Listening(url) => {
            terminal::note(&format!("Serving {url} (Ctrl-C stops it)"));
            if open && let Err(error) = open::that_detached(url) {
                terminal::labelled(Severity::Warning, &format!("cannot open a browser: {error}"));
            }
        }
        serve::Event::Built { diagnostics, took, good } => {
            terminal::diagnostics(&folder, diagnostics);
            terminal::note(&if good {
                format!("Built in {} ms.", took.as_millis())
            } else {
                "Not built: the last good site stays.".to_owned()
            });
        }
    };
    serve::serve(&input, address, &tell).map_err(|error| {
        terminal::labelled(Severity::Error, &error.to_string());
        Failure::Reported
    })
}

/// A built site has its snapshot on disk; a catalog is judged.
fn snapshot(input: &Input) -> Result<Snapshot, Failure> {
    let file = input.folder.join(paths::SNAPSHOT);
    let is_site = file.exists() || input.folder.join(paths::ISSUES_JSON).exists();
    reported(input, |job| {
        if !is_site {
            return job.verdicts(&|_, _| ()).map(|published| Snapshot::of(&Site::new(&published)));
        }
        let read = std::fs::read(&file).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        let fix = "build that site again with offtarget-site, or name its catalog instead";
        job.diagnostics
            .ok(read.map_err(|error| Place::file(paths::SNAPSHOT).error(format!("it cannot be read: {error}"), fix)))
    })
}

fn diff([old, new]: [Input; 2], format: DiffFormat, fail_on: Option<FailOn>) -> Outcome {
    let (old, new) = (snapshot(&old), snapshot(&new));
    let diff = Diff::between(&old?, &new?);
    print(&match format {
        DiffFormat::Text => diff.text(),
        DiffFormat::Markdown => diff.markdown(),
        DiffFormat::Json => format!("{:#}\n", serde_json::json!(diff)),
    })?;
    succeed_if(match fail_on {
        None => true,
        Some(FailOn::Regression) => !diff.has(Kind::Regression),
        Some(FailOn::Change) => diff.changes.is_empty(),
    })
}

fn find<'a>(site: &'a Site, name: &str) -> Result<Subject<'a>, Failure> {
    let issues = &site.published.catalog.issues;
    let unknown =
        || Failure::Usage(names::unknown("published issue", name, issues.iter().map(|issue| issue.id.as_str())));
    issues.iter().position(|issue| issue.answers_to(name)).map(|index| site.subject(index)).ok_or_else(unknown)
}

fn explain(subject: &IssueIn, toolchain: Option<&str>, target: Option<&str>) -> Outcome {
    let trace = Trace::new(&subject.issue);
    let published = reported(&subject.input(), |job| job.verdicts(&|catalog, row| trace.record(catalog, row)))?;
    let site = Site::new(&published);
    let toolchain = toolchain.map(|name| names::toolchain(site.config, name)).transpose().map_err(Failure::Usage)?;
    let target = target.map(|id| names::target(site.config, id)).transpose().map_err(Failure::Usage)?;
    print(&trace.explain(&site, find(&site, &subject.issue)?, toolchain, target))
}

fn report(subject: &IssueIn, family: &str) -> Outcome {
    let published = reported(&subject.input(), |job| job.verdicts(&|_, _| ()))?;
    let site = Site::new(&published);
    let found = find(&site, &subject.issue)?;
    names::family(site.config, family).map_err(Failure::Usage)?;
    let reports = Report::all(&Dossier::new(&site, found.index));
    let Some(report) = reports.iter().find(|report| report.family == family) else {
        let why =
            if found.issue.is_withdrawn() { "it is withdrawn" } else { "no run with that family shows the issue" };
        let others: Vec<&str> = reports.iter().map(|report| report.family).collect();
        let fix = if others.is_empty() {
            "`explain` shows its rows".to_owned()
        } else {
            format!("there are reports for {}", others.join(", "))
        };
        return Err(Failure::Usage((format!("`{}` has no report for `{family}`: {why}", found.issue.id), fix)));
    };
    print(&report.text)
}
