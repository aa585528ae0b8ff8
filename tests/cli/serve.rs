//! `serve`, over plain HTTP. `tests/browser/serve.test.js` covers the reload and the error overlay.

use crate::support::*;
use offtarget_site::input::Input;
use offtarget_site::pipeline::Job;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

struct Server {
    process: Child,
    /// The lines of its standard error.
    said: Receiver<String>,
    address: String,
    said_at_start: String,
}

impl Server {
    fn start(catalog: &Catalog) -> Self {
        let mut process = catalog
            .command("serve --port 0")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, said) = mpsc::channel();
        let lines = BufReader::new(process.stderr.take().unwrap()).lines();
        std::thread::spawn(move || {
            for line in lines.map_while(Result::ok) {
                // Nobody listens once the test is over.
                let _ = sender.send(line);
            }
        });
        // This is made first, so that the process is killed if the wait below fails.
        let mut server = Self {
            process,
            said,
            address: String::new(),
            said_at_start: String::new(),
        };
        loop {
            let line = server.said.recv_timeout(PATIENCE).unwrap();
            if let Some(rest) = line.strip_prefix("Serving http://127.0.0.1:") {
                let (port, _) = rest.split_once('/').unwrap();
                server.address = format!("127.0.0.1:{port}");
                return server;
            }
            server.said_at_start += &line;
        }
    }

    /// A file as `build` would write it: without the headers and the reloading script.
    fn body(&self, path: &str) -> String {
        let answer = self.get(&format!("/{path}"));
        let (_, body) = answer.split_once("\r\n\r\n").unwrap();
        body.split("<script src=\"/.offtarget/")
            .next()
            .unwrap()
            .to_owned()
    }

    /// Asks for a file until it has this text.
    #[track_caller]
    fn shows(&self, path: &str, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.body(path).contains(text) {
            assert!(Instant::now() < deadline, "{path} never has {text:?}");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Waits until the server prints a line with this start.
    fn until(&self, start: &str) -> String {
        std::iter::repeat_with(|| self.said.recv_timeout(PATIENCE).unwrap())
            .find(|line| line.starts_with(start))
            .unwrap()
    }

    fn get(&self, path: &str) -> String {
        self.get_as(&self.address, path)
    }

    fn get_as(&self, host: &str, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        std::io::read_to_string(stream).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process
            .kill()
            .and_then(|()| self.process.wait())
            .unwrap();
    }
}

#[test]
fn it_serves_the_site_and_nothing_else_and_writes_nothing() {
    let catalog = Catalog::with("a1:S");
    let server = Server::start(&catalog);
    server.get("/").holds("200 OK").holds("Observed issues");
    server
        .get("/files/x/repro.c")
        .holds("text/plain")
        .holds(PROGRAM);
    let absolute = format!("/{}", catalog.path("catalog.toml").display());
    for path in [
        "/catalog.toml",
        "/../catalog.toml",
        "/%2e%2e/rows/all.jsonl",
        "/static/..%2f..%2fcatalog.toml",
        &absolute,
    ] {
        server
            .get(path)
            .holds("404 Not Found")
            .holds("Page not found");
    }
    server
        .get_as("elsewhere.example.org", "/")
        .holds("403 Forbidden");
    assert!(!catalog.path("site").exists());
    let port = server.address.rsplit(':').next().unwrap();
    catalog
        .run(&format!("serve --port {port}"))
        .exits(1)
        .stderr
        .holds("choose another --port");
}

#[test]
fn one_save_is_one_rebuild_and_an_error_keeps_the_last_good_site() {
    let catalog = Catalog::with("a1:S");
    let server = Server::start(&catalog);
    // As an editor saves: a hidden file, then a rename.
    catalog.write(
        "issues/x/.new",
        format!("+++\n{WRONG}title = 'Edited'\n+++\n"),
    );
    std::fs::rename(
        catalog.path("issues/x/.new"),
        catalog.path("issues/x/issue.md"),
    )
    .unwrap();
    server.until("Built");
    server.get("/issues/x.html").holds("<h1>Edited</h1>");
    assert_eq!(
        server.said.recv_timeout(Duration::from_millis(600)).ok(),
        None
    );

    catalog.append("rows/all.jsonl", "broken\n");
    server.until("Not built");
    server.get("/issues/x.html").holds("<h1>Edited</h1>");
    catalog.write("rows/all.jsonl", lines(grid("x", "a1:S a2:P")));
    server.until("Built");
    server.get("/issues/x.html").holds("Fixed in Acc 1.11");
}

#[test]
fn a_broken_first_start_claims_no_good_site() {
    let catalog = Catalog::with("a1:S");
    catalog.issue("x", "outcome = 'crush'");
    let server = Server::start(&catalog);
    (&server.said_at_start)
        .holds("there is no site to show")
        .lacks("last good");
    catalog.issue("x", WRONG);
    server.shows("issues/x.html", "Affected variants");
}

#[test]
fn rows_behind_a_link_are_followed() {
    let elsewhere = Catalog::empty();
    elsewhere.write("a.jsonl", lines(grid("x", "a1:S")));
    let catalog = Catalog::with("");
    let server = Server::start(catalog.link("rows/latest.jsonl", elsewhere.path("a.jsonl")));
    elsewhere.append("a.jsonl", &lines(grid("x", "a2:P")));
    server.shows("issues/x.html", "Fixed in Acc 1.11");
}

#[test]
fn a_file_that_never_stops_growing_is_kept_up_with() {
    let catalog = Catalog::with("a1:S");
    let server = Server::start(&catalog);
    let mut file = std::fs::File::create(catalog.path("rows/campaign.jsonl")).unwrap();
    let is_done = AtomicBool::new(false);
    let deadline = Instant::now() + PATIENCE;
    std::thread::scope(|threads| {
        threads.spawn(|| {
            while !is_done.load(Ordering::Relaxed) && Instant::now() < deadline {
                file.write_all(lines(grid("x", "a2:P")).as_bytes()).unwrap();
                std::thread::sleep(Duration::from_millis(20));
            }
        });
        server.shows("issues/x.html", "Fixed in Acc 1.11");
        assert!(
            Instant::now() < deadline,
            "it waited for the end of the campaign"
        );
        is_done.store(true, Ordering::Relaxed);
    });
}

/// Makes one edit of a random kind, and then gives the issue a title that no other edit has.
fn edit_at_random(catalog: &Catalog, random: &mut fastrand::Rng, id: &str, title: &str) {
    let keys = [
        "",
        "affected = ['a2']",
        "expect = 'out:bad= 1'",
        "same_as = 'x'",
        "aliases = ['former']",
        "summary = 'Seen in /home/lmoreau3/run'",
        "workaround = 'Ask lmoreau3'",
        "[[controls]]\nid = 'c'\nchange = 'at -O0'\nopt = '-O0'",
    ];
    let keys = keys[random.usize(..keys.len())];
    // No issue may be the same as itself, and only one may have the alias.
    let is_error =
        (keys.contains("same_as") && id == "x") || (keys.contains("aliases") && id != "y");
    let keys = if is_error { "" } else { keys };
    match random.u8(..5) {
        0 => catalog.append(&format!("issues/{id}/repro.c"), "// a comment\n"),
        1 => catalog.write("static/site.css", format!("/* {title} */")),
        2 => {
            let base = include_str!("../../templates/base.html");
            catalog.write(
                "templates/base.html",
                base.replace("<body>", &format!("<body>{title}")),
            )
        }
        _ => catalog,
    };
    let front_matter = format!("+++\n{WRONG}title = '{title}'\n{keys}\n+++\n");
    catalog.write(&format!("issues/{id}/issue.md"), front_matter);
}

#[test]
fn after_any_series_of_edits_every_served_file_is_that_of_a_clean_build() {
    let catalog = Catalog::new();
    for (id, results) in [
        ("x", "a1:SS a2:SP"),
        ("y", "a1:P a2:SI b1:OOS"),
        ("z", "a3:S"),
    ] {
        let ran_now = |row| with(row, serde_json::json!({ "sha": sha(PROGRAM) }));
        catalog
            .issue(id, WRONG)
            .rows(grid(id, results).into_iter().map(ran_now));
    }
    let server = Server::start(&catalog);
    let mut random = fastrand::Rng::with_seed(17);
    for round in 0..10 {
        let mut page = String::new();
        // Some edits come while the build of the one before is under way.
        for edit in 0..random.usize(1..4) {
            let id = ["x", "y", "z"][random.usize(..3)];
            let title = format!("Edit {round}.{edit}");
            edit_at_random(&catalog, &mut random, id, &title);
            page = format!("issues/{id}.html");
            server.shows(&page, &format!("<h1>{title}</h1>"));
        }
        let served_at_once = server.body(&page);
        // A file that only a whole build makes: its answer waits for that build.
        server.body("data/issues.json");
        let mut clean = catalog.build().site();
        assert_eq!(
            served_at_once.as_bytes(),
            clean[&page],
            "{page} in round {round}"
        );
        // The 404 page is made to lead back to the server.
        clean.retain(|path, _| path != "404.html" && path != ".offtarget-manifest");
        let served = clean
            .keys()
            .map(|path| (path.clone(), server.body(path).into_bytes()));
        assert_same(&served.collect(), &clean);
    }
}

/// Whether `serve` would draft this edit of a catalog with two issues, or wait for a whole build.
fn is_patched(file: &str, text: &str) -> bool {
    let catalog = Catalog::with("a1:S");
    catalog.issue("y", WRONG);
    let input = Input {
        folder: catalog.path(""),
        ..Input::default()
    };
    let job = Job {
        input: &input,
        diagnostics: &Default::default(),
        progress: &|_, _| (),
    };
    let mut kept = job.prepare_to_keep(&job.open().unwrap());
    catalog.write(file, text);
    job.revise(&mut kept, &[file.into()].into())
}

#[test]
fn an_edit_is_patched_in_unless_it_reaches_beyond_its_issue() {
    let with_keys = |keys| is_patched("issues/x/issue.md", &format!("+++\n{WRONG}{keys}\n+++\n"));
    for keys in [
        "title = 'New'",
        "expect = 'out:bad= 1'",
        "affected = ['a2']",
    ] {
        assert!(with_keys(keys), "{keys}");
    }
    assert!(is_patched(
        "issues/x/repro.c",
        &format!("{PROGRAM}// more\n")
    ));
    assert!(is_patched("templates/robots.txt", "Disallow: /\n"));

    for keys in [
        "same_as = 'y'",
        "case = 'other'",
        "hide = true",
        "titel = ''",
        "summary = 'In /home/lmoreau3/a'",
    ] {
        assert!(!with_keys(keys), "{keys}");
    }
    assert!(!is_patched("issues/x/inner/issue.md", "+++\n+++\n"));
    assert!(!is_patched("templates/robots.txt", "{% if %}"));
    assert!(!is_patched("catalog.toml", CONFIG));
}
