//! An OffTarget checkout, built as it stands and after `import`.

use crate::support::*;
use serde_json::json;

const FINDING: &str = "data/findings/maps/delete.c";
const CASES: &str = "data/vendor/checks/cases.json";

fn checkout() -> Catalog {
    let checkout = Catalog::copy_of("tests/fixtures/checkout");
    let atom = json!({
        "atom": "clause.map.delete", "id": "omp-1", "version": "5.2", "lang": "c", "citation": "5.8.3",
        "A1_x1": "wrong", "A1_x0": "", "B1_two": "excluded", "note_B1_two": "not offered",
    });
    checkout.write("site/inputs/atoms.json.gz", gzip(json!([atom]).to_string()));
    checkout
}

/// Builds into the `site/` of another folder.
fn built(checkout: &Catalog, options: &str) -> Catalog {
    let output = Catalog::empty();
    checkout.run(format!("build --strict -o {} {options}", output.path("site").display()).trim()).exits(0);
    output
}

#[test]
fn a_checkout_needs_an_output_and_is_left_as_it_is() {
    let checkout = checkout();
    let before = files(&checkout.path(""));
    checkout.run("build").exits(2).stderr.holds("-o DIR");
    checkout.run("build -o site/out").exits(1);
    built(&checkout, "");
    for command in ["check", "diff . .", "explain maps/delete", "report maps--delete --family a"] {
        checkout.run(command).exits(0);
    }
    assert_same(&before, &files(&checkout.path("")));
}

#[test]
fn findings_cases_reviews_and_recipes_carry_over() {
    let site = built(&checkout(), "--repo-url https://example.org/o/r");
    let data = site.data("maps--delete");
    let wanted = json!({
        "title": "acc -O2: an array stays mapped after it is deleted",
        "versions_failing": ["a1", "a2"],
        "legality": "confirmed",
        "source_url": "https://example.org/o/r/blob/master/data/findings/maps/delete.c",
    });
    assert_has(&data, wanted);
    assert_has(&data["citations"][0], json!({ "section": "5.8.3", "quote": "An invented quotation." }));
    assert_has(&cell_in(&data, "a1", "t1"), json!({ "state": "fails-like", "runs": 1, "stale": false }));
    assert_eq!(cell_in(&data, "b1", "t1")["message"], "$BCC/bin/ld: no room for wkovacs");
    assert_eq!(cell_in(&data["controls"][0], "a1", "t1")["state"], "correct");
    assert_has(&data["controls"][1], json!({ "id": "release", "results": [] }));
    let command = |index: usize| data["commands"][index]["text"].as_str().unwrap();
    command(1).holds("module load acc/1.10 rocm/7.2\nacc -fopenmp --arch=gfx942 -std=52 -O2 repro.c").lacks("profile");
    command(2).holds("export LD_LIBRARY_PATH=$BCC/lib\n$BCC/bin/bcc -mp=nvptx -O2 repro.c");
    site.page("maps--delete").holds("https://example.org/acc/issues/12");

    let fuzz = site.data("fuzz--f1");
    assert_has(&fuzz, json!({ "symptom": "crash", "status": "open", "legality": "unconfirmed" }));
    fuzz["legality_why"].as_str().unwrap().holds("lapsed");
    assert_eq!(site.json("site/data/issues.json")["counts"]["findings"], 2);
    site.site_text().lacks("driver fault").lacks("aside.c").lacks("end site").lacks("/opt/vendor");

    let test = &site.json("site/data/canuse/c.json")["clause.map.delete"][0];
    let cells = json!({
        "a1|t1": { "state": "incorrect" },
        "a1|t2": { "state": "unknown" },
        "b1|t3": { "state": "unsupported", "reason": "not offered" },
    });
    assert_eq!((&test["cells"], &test["issues"][0]["page"]), (&cells, &json!("maps--delete")));
}

#[test]
fn a_title_loses_its_driver_when_two_families_have_the_issue() {
    let checkout = checkout();
    checkout.edit(
        "data/vendor/checks/results-compact/granite.jsonl",
        "0, \"obs\": \"RUN_OK rc=0\\nleft= 0",
        "0, \"obs\": \"RUN_OK\\nleft= 1",
    );
    assert_eq!(built(&checkout, "").data("maps--delete")["title"], "an array stays mapped after it is deleted");
}

#[test]
fn an_imported_catalog_gives_the_same_site() {
    let (checkout, imported) = (checkout(), Catalog::empty());
    let import = format!("import . {}", imported.path("").display());
    checkout.run(&import).exits(0);
    assert_same(&built(&checkout, "").site(), &imported.build().site());
    checkout.run(&import).exits(1).stderr.holds("not an empty folder");
}

#[test]
fn a_release_added_to_the_checkout_gets_its_row_of_the_matrix() {
    let checkout = checkout();
    let entry = "  a3: {family: a, version: 2.0.1, machine: granite, arch: gfx942, modules: {cce: 2.0.1, rocm: '8'}}\n";
    checkout.append("catalog/toolchains.yaml", entry);
    checkout.write(
        "data/vendor/checks/results-site/new.jsonl.gz",
        gzip(lines([row("delete", "a3", "t1", "RUN_OK\nleft= 0")])),
    );
    assert_has(&built(&checkout, "").data("maps--delete"), json!({ "status": "fixed", "status_version": "2.0.1" }));
}

#[test]
fn settings_and_git_authors_teach_redaction() {
    let checkout = checkout();
    checkout.write("offtarget-site.toml", "[[redact]]\npattern = 'Entered twice'\nreplace = 'Mapped twice'\n");
    checkout
        .shell("git init -q && git -c user.name=W -c user.email=wkovacs@example.org commit -qm x --allow-empty")
        .exits(0);
    built(&checkout, "").site_text().holds("// Mapped twice").holds("no room for <user>").lacks("wkovacs");
}

#[test]
fn a_mistake_is_reported_at_the_checkouts_own_file_and_line() {
    let cases = [
        (FINDING, "// + after", "// after", "maps/delete.c:3: this line of the `site:` block"),
        (
            FINDING,
            "// end site\n// Entered twice, deleted once.\n",
            "",
            "maps/delete.c:1: this `site:` block never ends",
        ),
        (FINDING, "// report", "// same_as: nothing\n// report", "maps/delete.c:5: there is no issue `nothing`"),
        ("data/findings/index.yaml", "outcome: crash", "outcome: boom", "index.yaml:6: `boom` is not a known"),
        ("data/findings/index.yaml", "[a1]", "[a1", "index.yaml:"),
        (CASES, "\"wrong\"", "\"wrong:(\"", "cases.json:7: `(` is not a regular expression"),
        (CASES, "a1@1", "a9", "cases.json:6: there is no toolchain `a9`"),
        (FINDING, "maps/controls/release.c", "../../../outside.c", "maps/delete.c:4: `../../../outside.c` leads out"),
        (CASES, "src/once.c", "/etc/once.c", "cases.json:11: `/etc/once.c` leads out"),
    ];
    for (file, from, to, message) in cases {
        checkout().edit(file, from, to).run("check").exits(1).stderr.holds(message);
    }
}

#[test]
fn a_link_cannot_pull_in_a_file_from_outside() {
    let outside = checkout();
    for path in
        ["data/vendor/checks/src/once.c", FINDING, "site/inputs/citations.json", "data/vendor/checks/results-site"]
    {
        checkout().remove(path).link(path, outside.path(path)).run("check").exits(1).stderr.holds("leads out");
    }
}

#[test]
fn a_shallow_clone_is_refused_unless_the_private_names_are_given() {
    let checkout = checkout();
    let commit = "git -c user.name=W -c user.email=wkovacs@example.org commit -qm x --allow-empty";
    checkout
        .shell(&format!(
            "git init -q && git add . && {commit} && {commit} && git clone -q --depth 1 \"file://$PWD\" copy"
        ))
        .exits(0);
    checkout.run("check copy").exits(1).stderr.holds("shallow clone").holds("fetch-depth: 0");
    checkout.shell("OFFLOAD_PRIVATE_NAMES=wkovacs \"$0\" check copy").exits(0);
}

#[test]
fn a_case_without_expect_wants_the_whole_of_the_expected_text() {
    let checkout = checkout();
    let longer = row("delete", "a1", "t2", "RUN_OK\nleft= 07");
    checkout.edit(CASES, "\"expect\": \"out:left= 0\",", "");
    checkout.write("data/vendor/checks/results-site/new.jsonl.gz", gzip(lines([longer])));
    assert_eq!(built(&checkout, "").cell("maps--delete", "a1", "t2")["state"], "fails-like");
}

#[test]
fn an_install_root_in_a_cases_flags_gets_its_public_name() {
    let checkout = checkout();
    checkout.edit(CASES, "-std=52", "-L/opt/vendor/bcc-7/lib");
    built(&checkout, "").site_text().holds("-L$BCC/lib").lacks("/opt/vendor");
}
