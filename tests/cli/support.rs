//! A catalog in a temporary folder, rows in shorthand, and the binary's results.
//!
//! ```text
//! let catalog = Catalog::with("a1:SS a2:PP");
//! assert_eq!(catalog.build().data("x")["status"], "fixed");
//! ```
//!
//! [`grid`] explains the shorthand. The toolchains, such as `a1`, and the targets `t1` to `t3` are
//! those of `tests/fixtures/catalog.toml`. Methods that change a catalog return it, to be chained.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_offtarget-site");
pub const CONFIG: &str = include_str!("../fixtures/catalog.toml");
/// The program that [`Catalog::issue`] gives every issue.
pub const PROGRAM: &str = r#"#include <stdio.h>
int main(void) {
  int bad = 1;
#pragma omp target map(tofrom: bad)
  bad = 0;
  printf("bad= %d check=%s\n", bad, bad ? "fail" : "pass");
}
"#;
/// The front matter of a wrong-answer issue.
pub const WRONG: &str = "outcome = 'wrong_answer'\n";

/// The `obs` of a run of [`PROGRAM`] that passes.
pub const PASS: &str = "RUN_OK rc=0\nbad= 0 check=pass\n";
/// The `obs` of a run that gives the wrong answer.
pub const SYMPTOM: &str = "RUN_OK rc=0\nbad= 1 check=fail\n";
/// The `obs` of a run that fails in another way.
pub const OTHER: &str = "COMPILE_FAIL rc=1\nrepro.c:4:20: error: this clause is not known here\n";

/// The content of each file in a folder, by its path there.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A temporary folder, which is deleted when this is dropped. All paths are relative to it.
pub struct Catalog(TempDir);

impl Catalog {
    /// A folder with no file in it.
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("catalog").unwrap())
    }

    /// A catalog that has its `catalog.toml`, but no issues and no rows.
    pub fn new() -> Self {
        let catalog = Self::empty();
        catalog.write("catalog.toml", CONFIG);
        catalog
    }

    /// One wrong-answer issue, `x`, with these results: see [`grid`].
    pub fn with(results: &str) -> Self {
        let catalog = Self::new();
        catalog.issue("x", WRONG).rows(grid("x", results));
        catalog
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let catalog = Self::empty();
        for (path, bytes) in files(&repository().join(folder)) {
            catalog.write(&path, bytes);
        }
        catalog
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    /// Writes a file, and makes the folders that it needs.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
        self
    }

    /// Adds text to the end of a file, which need not exist yet.
    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(
            path,
            std::fs::read_to_string(self.path(path)).unwrap_or_default() + text,
        )
    }

    /// Replaces the first `from` in a file with `to`. The test fails if there is none.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        self.write(path, self.read(path).holds(from).replacen(from, to, 1))
    }

    /// Removes a file, or a folder with all that is in it.
    pub fn remove(&self, path: &str) -> &Self {
        std::fs::remove_dir_all(self.path(path))
            .or_else(|_| std::fs::remove_file(self.path(path)))
            .unwrap();
        self
    }

    /// Makes a symbolic link at `path`.
    pub fn link(&self, path: &str, to: impl AsRef<Path>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(to, self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Writes an issue with this front matter, and [`PROGRAM`] as its `repro.c`.
    pub fn issue(&self, id: &str, front_matter: &str) -> &Self {
        self.write(
            &format!("issues/{id}/issue.md"),
            format!("+++\n{front_matter}\n+++\n"),
        );
        self.write(&format!("issues/{id}/repro.c"), PROGRAM)
    }

    /// Adds rows to the end of `rows/all.jsonl`.
    pub fn rows(&self, rows: impl IntoIterator<Item = Value>) -> &Self {
        self.append("rows/all.jsonl", &lines(rows))
    }

    /// The binary, in this folder. The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split(' '));
        command
    }

    /// Any program, to be run in this folder, without the variables that change what the binary
    /// does.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.0.path());
        for variable in ["OFFLOAD_PRIVATE_NAMES", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(variable);
        }
        command
    }

    /// Runs the binary to its end. The arguments are split at spaces.
    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs a line of bash, in which `$0` is the binary.
    pub fn shell(&self, line: &str) -> Run {
        self.program("bash")
            .args(["-c", line, BINARY])
            .output()
            .unwrap()
            .into()
    }

    /// Builds the site into `site/`. The test fails if the build does.
    #[track_caller]
    pub fn build(&self) -> &Self {
        self.run("build").exits(0);
        self
    }

    /// What a build that must fail says.
    #[track_caller]
    pub fn errors(&self) -> String {
        self.run("build").exits(1).stderr
    }

    /// All files of the built site.
    pub fn site(&self) -> Files {
        files(&self.path("site"))
    }

    /// The names and the text of all files of the site.
    pub fn site_text(&self) -> String {
        self.site()
            .iter()
            .map(|(path, bytes)| format!("{path}\n{}\n", String::from_utf8_lossy(bytes)))
            .collect()
    }

    #[track_caller]
    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    /// The JSON of an issue, from the built site.
    #[track_caller]
    pub fn data(&self, page: &str) -> Value {
        self.json(&format!("site/data/issues/{page}.json"))
    }

    /// The HTML of an issue's page, from the built site.
    #[track_caller]
    pub fn page(&self, page: &str) -> String {
        self.read(&format!("site/issues/{page}.html"))
    }

    /// One cell of an issue's program, from its JSON.
    #[track_caller]
    pub fn cell(&self, page: &str, tc: &str, target: &str) -> Value {
        cell_in(&self.data(page), tc, target)
    }
}

/// One cell from the JSON of an issue or of a control.
pub fn cell_in(holder: &Value, tc: &str, target: &str) -> Value {
    let cells = holder["cells"].as_array().unwrap();
    cells
        .iter()
        .find(|cell| cell["tc"] == tc && cell["target"] == target)
        .unwrap()
        .clone()
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }
}

impl Run {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Assertions on text, which chain.
pub trait Text: AsRef<str> + Sized {
    /// Asserts that the text has this part.
    #[track_caller]
    fn holds(self, part: &str) -> Self {
        assert!(
            self.as_ref().contains(part),
            "{part:?} is not in:\n{:.6000}",
            self.as_ref()
        );
        self
    }

    /// Asserts that no line of the text has this part.
    #[track_caller]
    fn lacks(self, part: &str) -> Self {
        let found = self.as_ref().lines().find(|line| line.contains(part));
        assert!(
            found.is_none(),
            "{part:?} is in:\n{:.2000}",
            found.unwrap_or_default()
        );
        self
    }
}

impl<T: AsRef<str>> Text for T {}

/// Asserts the keys that `wanted` has, and ignores the others.
#[track_caller]
pub fn assert_has(actual: &Value, wanted: Value) {
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(&actual[key], value, "the key `{key}`");
    }
}

/// Names the files that differ, where `assert_eq!` would print all their bytes.
#[track_caller]
pub fn assert_same(a: &Files, b: &Files) {
    let differing: Vec<&String> = a
        .keys()
        .chain(b.keys())
        .filter(|path| a.get(*path) != b.get(*path))
        .collect();
    assert!(differing.is_empty(), "{differing:?}");
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file in a folder, however deep. Links are left out.
pub fn files(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap().to_string_lossy();
            files.insert(name.into_owned(), std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// The row of one run, with the `machine` and the `mode` of the target `t1`, `t2` or `t3`.
pub fn row(case: &str, tc: &str, target: &str, obs: &str) -> Value {
    let (machine, mode) = match target {
        "t1" => ("granite", 1),
        "t2" => ("granite", 0),
        "t3" => ("basalt", 0),
        _ => panic!("there is no target `{target}`"),
    };
    json!({ "case": case, "tc": tc, "machine": machine, "mode": mode, "obs": obs })
}

/// A row with more fields.
pub fn with(mut row: Value, more: Value) -> Value {
    row.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    row
}

/// The rows of a case, from a shorthand such as `a1:SP a2:.O`. Each word has a toolchain, and then
/// a letter for each of the targets `t1`, `t2` and `t3`.
///
/// `S` is a run with the symptom, `P` a pass, and `O` another failure. `I` is intermittent: one
/// symptom and one pass. A dot is no run.
pub fn grid(case: &str, results: &str) -> Vec<Value> {
    let mut rows = Vec::new();
    for word in results.split_whitespace() {
        let (tc, letters) = word.split_once(':').unwrap();
        for (letter, target) in letters.chars().zip(["t1", "t2", "t3"]) {
            let runs: &[&str] = match letter {
                'S' => &[SYMPTOM],
                'P' => &[PASS],
                'O' => &[OTHER],
                'I' => &[SYMPTOM, PASS],
                '.' => &[],
                _ => panic!("`{letter}` is no letter of the shorthand"),
            };
            rows.extend(runs.iter().map(|obs| row(case, tc, target, obs)));
        }
    }
    rows
}

/// The text of a file with these rows.
pub fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// The `sha` that a row has if it ran a program with this text.
pub fn sha(text: &str) -> String {
    offtarget_site::catalog::sha256_hex(text.as_bytes())[..12].to_owned()
}

/// What a reader sees of some HTML.
pub fn visible(html: &str) -> String {
    let mut text = String::new();
    for piece in html.split('<') {
        // Each piece but the first starts with the rest of a tag.
        match piece.split_once('>') {
            Some((_tag, after_tag)) => text.push_str(after_tag),
            None => text.push_str(piece),
        }
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ];
    for (entity, plain) in entities {
        text = text.replace(entity, plain);
    }
    text
}
