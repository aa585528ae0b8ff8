//! `serve`, over plain HTTP. `tests/browser/serve.test.js` covers the reload and the error overlay.

use crate::support::*;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

struct Server {
    process: Child,
    said: Receiver<String>,
    address: String,
}

impl Server {
    fn start(catalog: &Catalog) -> Self {
        let mut process = catalog
            .command("serve --port 0")
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let ((sender, said), lines) = (
            mpsc::channel(),
            BufReader::new(process.stderr.take().unwrap()).lines(),
        );
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let mut server = Self {
            process,
            said,
            address: String::new(),
        };
        server.address = server
            .until("Serving")
            .split('/')
            .nth(2)
            .unwrap()
            .holds("127.0.0.1:")
            .to_owned();
        server
    }

    /// The next line that starts so.
    fn until(&self, start: &str) -> String {
        std::iter::repeat_with(|| self.said.recv_timeout(Duration::from_secs(60)).unwrap())
            .find(|line| line.starts_with(start))
            .unwrap()
    }

    fn get(&self, path: &str) -> String {
        self.get_as(&self.address, path)
    }

    fn get_as(&self, host: &str, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(
            stream,
            "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n"
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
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
