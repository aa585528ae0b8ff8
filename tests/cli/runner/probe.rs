//! No verdict goes further than the probe got, and no row names another GPU than the one that ran.
//!
//! `cc` ignores the directives, so a header of our own says whether there is a "device".
//! `.ci/runner.sh` tries compilers that really offload.

use super::{catalog, issue, run, tool};
use crate::support::*;

const OFFLOADS: &str = "#pragma omp target\n;\n";

/// The device is there unless a file `hidden` is. All issues but `plain` offload.
fn with_device() -> Catalog {
    let catalog = catalog();
    let header = "#include <stdlib.h>\n#define omp_is_initial_device() !!getenv(\"HIDDEN\")\n";
    let recipe = "setup = ['CPATH=$PWD/include PATH=$PWD/bin:$PATH',
                  '[ ! -e hidden ] || HIDDEN=1']\n\
                  compile.omp.c = 'cc'";
    catalog
        .write("include/omp.h", header)
        .edit("catalog.toml", "compile.omp.c = 'cc'", recipe);
    issue(
        &catalog,
        "crash",
        "outcome = 'crash'",
        &format!("{OFFLOADS}abort();"),
    );
    issue(
        &catalog,
        "refused",
        "outcome = 'rejected'",
        &format!("{OFFLOADS}#error no"),
    );
    let call = format!("{OFFLOADS}int absent(void); absent();");
    issue(&catalog, "unlinked", "outcome = 'rejected'", &call);
    issue(&catalog, "plain", "outcome = 'crash'", "abort();");
    catalog
}

#[track_caller]
fn assert_no_verdict(catalog: &Catalog, page: &str, reason: &str) {
    catalog.write("rows/new.jsonl", "");
    run(catalog, page, "").exits(125).stderr.holds(reason);
    assert_eq!(catalog.read("rows/new.jsonl"), "");
}

#[test]
fn without_a_device_only_what_needs_none_is_judged() {
    let catalog = with_device();
    run(catalog.build(), "crash", "").exits(1);
    assert_no_verdict(catalog.write("hidden", ""), "crash", "ran on the host");
    run(&catalog, "crash", "--assume-gpu").exits(125);
    for page in ["refused", "unlinked", "plain"] {
        run(&catalog, page, "").exits(1);
    }
}

#[test]
fn a_recipe_that_compiles_nothing_gives_no_verdict() {
    let catalog = with_device();
    catalog
        .edit("catalog.toml", "c = 'cc'", "c = 'cc --no-such-flag'")
        .build();
    for page in ["crash", "refused", "unlinked", "plain"] {
        assert_no_verdict(&catalog, page, "--no-such-flag");
    }
}

#[test]
fn a_recipe_that_links_nothing_gives_only_verdicts_from_before_the_link() {
    let catalog = with_device();
    catalog
        .edit("catalog.toml", "c = 'cc'", "c = 'cc -lno_such_runtime'")
        .build();
    run(&catalog, "refused", "").exits(1);
    for page in ["crash", "unlinked", "plain"] {
        assert_no_verdict(&catalog, page, "cannot link a tiny correct program");
    }
}

#[test]
fn the_probe_is_built_without_the_issues_flags() {
    let catalog = with_device();
    issue(
        &catalog,
        "x",
        "outcome = 'rejected'\nflags.all = '-Dmain=7'",
        OFFLOADS,
    )
    .build();
    run(&catalog, "x", "").exits(1);
}

fn with_two_gpus_of_one_isa() -> Catalog {
    let catalog = with_device();
    catalog.edit(
        "catalog.toml",
        "gpu = 'CPU'\nisa = 'host'",
        "gpu = 'MI300A'\nisa = 'gfx942'",
    );
    let other = "[[targets]]\nid = 'x'\ngpu = 'MI300X'\nisa = 'gfx942'\nmemory = 'copy'\n\
                 short = 'X'\nmachine = 'there'\nmode = 0\n";
    catalog.append("catalog.toml", other).build();
    tool(&catalog, "nvidia-smi", "exit 9");
    catalog
}

fn list_gpu(catalog: &Catalog, isa: &str, name: &str) {
    let cpu = "  Name: AMD EPYC\n  Marketing Name: AMD Instinct MI300A";
    tool(
        catalog,
        "rocminfo",
        &format!("echo '{cpu}\n  Name: {isa}\n  Marketing Name: {name}  '"),
    );
}

#[test]
fn a_row_is_not_written_from_another_gpu() {
    let catalog = with_two_gpus_of_one_isa();
    list_gpu(&catalog, "gfx942", "AMD Instinct MI300A Accelerator");
    run(&catalog, "crash", "")
        .exits(1)
        .stdout
        .holds("GPU:      gfx942 AMD Instinct MI300A");

    list_gpu(&catalog, "gfx942", "AMD Instinct MI300X");
    assert_no_verdict(&catalog, "crash", "is no MI300A");
    run(&catalog, "crash", "--assume-gpu").exits(125);
    let without_row = "bash site/files/crash/run.sh cc cpu";
    catalog
        .shell(without_row)
        .exits(1)
        .stdout
        .holds("note: this GPU is no MI300A");

    list_gpu(&catalog, "gfx90a", "AMD Instinct MI250X");
    assert_no_verdict(&catalog, "crash", "has no gfx942");
    catalog.shell(without_row).exits(125);
    catalog
        .shell(&format!("{without_row} --set isa=gfx90a"))
        .exits(1);
}

#[test]
fn a_gpu_without_a_name_needs_the_users_word_only_where_two_share_its_isa() {
    let catalog = with_two_gpus_of_one_isa();
    list_gpu(&catalog, "gfx942", "AMD Radeon Graphics");
    assert_no_verdict(&catalog, "crash", "--assume-gpu");
    run(&catalog, "crash", "--assume-gpu").exits(1);

    tool(&catalog, "rocminfo", "exit 1");
    assert_no_verdict(&catalog, "crash", "--assume-gpu");
    catalog.edit(
        "catalog.toml",
        "'MI300X'\nisa = 'gfx942'",
        "'MI350X'\nisa = 'gfx950'",
    );
    run(catalog.build(), "crash", "").exits(1);
}

#[test]
fn a_macro_or_a_routine_may_need_the_device_too() {
    let catalog = with_device();
    let programs = [
        ("operator", "#define P(x) _Pragma(#x)\nP(omp target)\n;"),
        ("word", "#define OFFLOAD target\n#pragma omp OFFLOAD\n;"),
        ("routine", "int omp_target_is_present = 0;"),
    ];
    for (id, body) in programs {
        issue(&catalog, id, "outcome = 'crash'", body);
    }
    issue(
        &catalog,
        "comment",
        "outcome = 'crash'",
        "/* omp_target_alloc */",
    );
    catalog.write("hidden", "").build();
    for (id, _) in programs {
        assert_no_verdict(&catalog, id, "ran on the host");
    }
    run(&catalog, "comment", "").exits(0);
}
