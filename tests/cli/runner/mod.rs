//! The published scripts, with the C compiler that Rust links with. They need bash and perl too.

mod agreement;
mod files;
mod probe;
mod script;
mod stopping;
mod suite;

use crate::support::*;
use serde_json::{Value, json};

/// A catalog with one real toolchain, `cc`, on the target `cpu`.
fn catalog() -> Catalog {
    let catalog = Catalog::empty();
    let version = catalog.shell("cc -dumpversion").exits(0).stdout;
    let config = format!(
        "format = 1\nsite.title = 'Real'\n\
         [[targets]]\nid = 'cpu'\ngpu = 'CPU'\nisa = 'host'\nmemory = 'shared'\nshort = 'CPU'\n\
         machine = 'here'\nmode = 0\n\
         [[families]]\nid = 'sys'\nname = 'System'\nversion_command = 'cc -dumpversion'\n\
         compile.omp.c = 'cc'\n\
         [[toolchains]]\nid = 'cc'\nfamily = 'sys'\ntargets = ['cpu']\nversion = '{}'\n",
        version.trim()
    );
    catalog
        .write("catalog.toml", config)
        .write("rows/.keep", "");
    catalog
}

/// Lists another release of the family of `cc`.
fn add_toolchain(catalog: &Catalog, id: &str, version: &str) {
    let keys = format!("id = '{id}'\nfamily = 'sys'\ntargets = ['cpu']\nversion = '{version}'");
    catalog.append("catalog.toml", &format!("[[toolchains]]\n{keys}\n"));
}

/// A row of a run on the target `cpu`.
fn row(issue: &str, toolchain: &str, obs: &str) -> Value {
    json!({ "case": issue, "tc": toolchain, "machine": "here", "mode": 0, "obs": obs })
}

/// Writes an issue whose program has this body in its `main`.
fn issue<'a>(catalog: &'a Catalog, id: &str, front_matter: &str, body: &str) -> &'a Catalog {
    let headers = ["signal", "stdio", "stdlib", "unistd"].map(|h| format!("#include <{h}.h>\n"));
    let main = format!("int main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n");
    let path = format!("issues/{id}/repro.c");
    catalog
        .issue(id, front_matter)
        .write(&path, headers.concat() + &main)
}

/// Runs an issue's script, which appends to `rows/new.jsonl`.
fn run(catalog: &Catalog, page: &str, options: &str) -> Run {
    let mut bash = catalog.program("bash");
    bash.arg(format!("site/files/{page}/run.sh"));
    bash.args(["cc", "cpu", "--row", "rows/new.jsonl"]);
    bash.args(options.split_whitespace())
        .output()
        .unwrap()
        .into()
}

/// Writes a shell script as `bin/NAME`.
fn tool(catalog: &Catalog, name: &str, script: &str) {
    catalog.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    catalog.shell(&format!("chmod +x bin/{name}")).exits(0);
}
