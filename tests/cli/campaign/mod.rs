//! `run` and `record`. The programs have no directive, so `cc` builds them and they need no GPU.
//! `.ci/example.sh` and `.ci/slurm.sh` add an offloading compiler and a real scheduler.

mod launchers;
mod record;
mod resume;
mod run;

use crate::support::{Catalog, WRONG};
use serde_json::Value;

const ROWS: &str = "rows/new-cpu.jsonl";

/// Each compile is noted in the file `compiles`. There is no Fortran compiler.
const CONFIG: &str = r#"
format = 1
site.title = "Campaigns"

[[targets]]
id = "cpu"
gpu = "CPU"
isa = "x86_64"
memory = "host"
short = "CPU"
machine = "granite"
mode = 0

[[targets]]
id = "unused"
gpu = "Other"
isa = "x86_64"
memory = "host"
short = "Other"
machine = "granite"
mode = 1

[[families]]
id = "cc"
name = "CC"
version_command = "echo {{ version }}"
compile.omp.c = "sh $CATALOG/noting-cc"
compile.omp.f90 = "no-such-fortran"

[[toolchains]]
id = "old"
family = "cc"
version = "1.0"
targets = ["cpu"]

[[toolchains]]
id = "new"
family = "cc"
version = "2.0"
targets = ["cpu"]
"#;

/// A program that runs these statements, and then says whether it passed.
fn program(statements: &str, check: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n\
         int main(void) {{\n  {statements}\n  puts(\"check={check}\");\n}}\n"
    )
}

/// Two issues: `bad` fails and has a control that passes, and `good` passes.
fn catalog() -> Catalog {
    let catalog = Catalog::empty();
    let control = "[[controls]]\nfile = 'controls/mended.c'\nchange = 'mended'";
    catalog
        .write("catalog.toml", CONFIG)
        .write(
            "noting-cc",
            "echo \"$*\" >>\"$CATALOG/compiles\"\nexec cc \"$@\"\n",
        )
        .issue("bad", &format!("{WRONG}{control}"))
        .write("issues/bad/repro.c", program("", "fail"))
        .write("issues/bad/controls/mended.c", program("", "pass"))
        .issue("good", WRONG)
        .write("issues/good/repro.c", program("", "pass"));
    catalog
}

/// `run new cpu`, with more options.
fn campaign(catalog: &Catalog, options: &[&str]) -> std::process::Command {
    let mut command = catalog.command("run new cpu");
    command.args(options).env("CATALOG", catalog.path(""));
    command
}

fn run_campaign(catalog: &Catalog, options: &[&str]) -> crate::support::Run {
    campaign(catalog, options).output().unwrap().into()
}

fn rows_of(catalog: &Catalog, file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(catalog.path(file)).unwrap_or_default();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// `case/variant/env` of each row that campaigns have written, sorted.
fn runs_made(catalog: &Catalog) -> Vec<String> {
    let name = |row: &Value| {
        let fields = ["case", "variant", "env"];
        fields.map(|field| row[field].as_str().unwrap()).join("/")
    };
    let mut names: Vec<String> = rows_of(catalog, ROWS).iter().map(name).collect();
    names.sort();
    names
}

/// What [`runs_made`] gives after one campaign on [`catalog`].
const EACH_ONCE: [&str; 3] = ["bad/mended/a", "bad/repro/a", "good/repro/a"];
