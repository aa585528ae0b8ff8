//! A catalog in a temporary folder, rows in shorthand, and the binary's results.

use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_offtarget-site");
pub const CONFIG: &str = include_str!("../fixtures/catalog.toml");
pub const PROGRAM: &str = "#include <stdio.h>\nint main(void) {\n  int bad = 1;\n#pragma omp target map(tofrom: bad)\n  \
    bad = 0;\n  printf(\"bad= %d check=%s\\n\", bad, bad ? \"fail\" : \"pass\");\n}\n";
pub const WRONG: &str = "outcome = 'wrong_answer'\n";

pub const PASS: &str = "RUN_OK rc=0\nbad= 0 check=pass\n";
pub const SYMPTOM: &str = "RUN_OK rc=0\nbad= 1 check=fail\n";
pub const OTHER: &str = "COMPILE_FAIL rc=1\nrepro.c:4:20: error: this clause is not known here\n";

pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Catalog(TempDir);

impl Catalog {
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("catalog").unwrap())
    }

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
        files(&repository().join(folder))
            .iter()
            .for_each(|(path, bytes)| _ = catalog.write(path, bytes));
        catalog
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(
            path,
            std::fs::read_to_string(self.path(path)).unwrap_or_default() + text,
        )
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        self.write(path, self.read(path).holds(from).replacen(from, to, 1))
    }

    pub fn remove(&self, path: &str) -> &Self {
        std::fs::remove_dir_all(self.path(path))
            .or_else(|_| std::fs::remove_file(self.path(path)))
            .unwrap();
        self
    }

    pub fn link(&self, path: &str, to: impl AsRef<Path>) -> &Self {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(to, self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn issue(&self, id: &str, front_matter: &str) -> &Self {
        self.write(
            &format!("issues/{id}/issue.md"),
            format!("+++\n{front_matter}\n+++\n"),
        );
        self.write(&format!("issues/{id}/repro.c"), PROGRAM)
    }

    pub fn rows(&self, rows: impl IntoIterator<Item = Value>) -> &Self {
        self.append("rows/all.jsonl", &lines(rows))
    }

    /// The binary, in this folder. The arguments are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments.split(' '));
        command
    }

    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.0.path());
        ["OFFLOAD_PRIVATE_NAMES", "CLICOLOR_FORCE", "NO_COLOR"]
            .iter()
            .for_each(|name| _ = command.env_remove(name));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// A shell line in which `$0` is the binary.
    pub fn shell(&self, line: &str) -> Run {
        self.program("bash")
            .args(["-c", line, BINARY])
            .output()
            .unwrap()
            .into()
    }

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

    #[track_caller]
    pub fn data(&self, page: &str) -> Value {
        self.json(&format!("site/data/issues/{page}.json"))
    }

    #[track_caller]
    pub fn page(&self, page: &str) -> String {
        self.read(&format!("site/issues/{page}.html"))
    }

    #[track_caller]
    pub fn cell(&self, page: &str, tc: &str, target: &str) -> Value {
        cell_in(&self.data(page), tc, target)
    }
}

pub fn cell_in(holder: &Value, tc: &str, target: &str) -> Value {
    let cells = holder["cells"].as_array().unwrap();
    cells
        .iter()
        .find(|cell| cell["tc"] == tc && cell["target"] == target)
        .unwrap()
        .clone()
}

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
    #[track_caller]
    fn holds(self, part: &str) -> Self {
        assert!(
            self.as_ref().contains(part),
            "{part:?} is not in:\n{:.6000}",
            self.as_ref()
        );
        self
    }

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

pub fn files(folder: &Path) -> Files {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|e| e.file_type().is_file());
    let name = |path: &Path| {
        path.strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .into_owned()
    };
    entries
        .map(|entry| (name(entry.path()), std::fs::read(entry.path()).unwrap()))
        .collect()
}

pub fn row(case: &str, tc: &str, target: &str, obs: &str) -> Value {
    let (machine, mode) = if target == "t3" {
        ("basalt", 0)
    } else {
        ("granite", i32::from(target == "t1"))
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

/// Rows for `a1:SP a2:.O`: a toolchain, then a letter for each target. `S` is the symptom, `P` a pass,
/// `O` another failure, `I` one symptom and one pass, and `.` no run.
pub fn grid(case: &str, results: &str) -> Vec<Value> {
    let mut rows = Vec::new();
    for (tc, letters) in results
        .split_whitespace()
        .map(|word| word.split_once(':').unwrap())
    {
        for (letter, target) in letters.chars().zip(["t1", "t2", "t3"]) {
            let runs: &[&str] = match letter {
                'S' => &[SYMPTOM],
                'P' => &[PASS],
                'O' => &[OTHER],
                'I' => &[SYMPTOM, PASS],
                _ => &[],
            };
            rows.extend(runs.iter().map(|obs| row(case, tc, target, obs)));
        }
    }
    rows
}

pub fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn sha(text: &str) -> String {
    offtarget_site::catalog::sha256_hex(text.as_bytes())[..12].to_owned()
}

/// What a reader sees of some HTML.
pub fn visible(html: &str) -> String {
    let text: String = html
        .split('<')
        .map(|part| part.split_once('>').map_or(part, |(_, text)| text))
        .collect();
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#x27;", "'"),
        ("&amp;", "&"),
    ];
    entities
        .iter()
        .fold(text, |text, (entity, plain)| text.replace(entity, plain))
}
