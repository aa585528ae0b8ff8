//! An OffTarget checkout, built as it stands and after `import`.

use crate::support::*;
use serde_json::json;

const FINDING: &str = "data/findings/maps/delete.c";
const CASES: &str = "data/vendor/checks/cases.json";

fn checkout() -> Catalog {
    let checkout = Catalog::copy_of("tests/fixtures/checkout");
    let atom = json!({
        "atom": "clause.map.delete", "id": "omp-1", "version": "5.2", "lang": "c",
        "citation": "5.8.3",
        "A1_x1": "wrong", "A1_x0": "", "B1_two": "excluded", "note_B1_two": "not offered",
    });
    checkout.write("site/inputs/atoms.json.gz", gzip(json!([atom]).to_string()));
    checkout
}

/// Builds into the `site/` of another folder. The only warning is that the fixture has no history.
fn built(checkout: &Catalog, options: &str) -> Catalog {
    let output = Catalog::empty();
    let run = checkout
        .run(format!("build -o {} {options}", output.path("site").display()).trim())
        .exits(0);
    let warnings = run
        .stderr
        .lines()
        .filter(|line| line.contains("warning:") && !line.contains("no git history"));
    assert_eq!(warnings.count(), 0, "{}", run.stderr);
    output
}

#[test]
fn a_checkout_needs_an_output_and_is_left_as_it_is() {
    let checkout = checkout();
    let before = files(&checkout.path(""));
    checkout.run("build").exits(2).stderr.holds("-o DIR");
    checkout.run("build -o site/out").exits(1);
    built(&checkout, "");
    for command in [
        "check",
        "diff . .",
        "explain maps/delete",
        "report maps--delete --family a",
    ] {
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
    assert_has(
        &data["citations"][0],
        json!({ "section": "5.8.3", "quote": "An invented quotation." }),
    );
    assert_has(
        &cell_in(&data, "a1", "t1"),
        json!({ "state": "fails-like", "runs": 1, "stale": false }),
    );
    assert_eq!(
        cell_in(&data, "b1", "t1")["message"],
        "$BCC/bin/ld: no room for wkovacs"
    );
    assert_eq!(
        cell_in(&data["controls"][0], "a1", "t1")["state"],
        "correct"
    );
    assert_has(
        &data["controls"][1],
        json!({ "id": "release", "results": [] }),
    );
    let command = |index: usize| data["commands"][index]["text"].as_str().unwrap();
    command(1)
        .holds("module load acc/1.10 rocm/7.2\nacc -fopenmp --arch=gfx942 -std=52 -O2 repro.c")
        .lacks("profile");
    command(2).holds("export LD_LIBRARY_PATH=$BCC/lib\n$BCC/bin/bcc -mp=nvptx -O2 repro.c");
    site.page("maps--delete")
        .holds("https://example.org/acc/issues/12");

    let fuzz = site.data("fuzz--f1");
    assert_has(
        &fuzz,
        json!({ "symptom": "crash", "status": "open", "legality": "unconfirmed" }),
    );
    fuzz["legality_why"].as_str().unwrap().holds("lapsed");
    assert_eq!(site.json("site/data/issues.json")["counts"]["findings"], 4);
    site.site_text()
        .lacks("driver fault")
        .lacks("aside.c")
        .lacks("end site")
        .lacks("/opt/vendor");

    let test = &site.json("site/data/canuse/c.json")["clause.map.delete"][0];
    let cells = json!({
        "a1|t1": { "state": "incorrect" },
        "a1|t2": { "state": "unknown" },
        "b1|t3": { "state": "unsupported", "reason": "not offered" },
    });
    assert_eq!(
        (&test["cells"], &test["issues"][0]["page"]),
        (&cells, &json!("maps--delete"))
    );
}

#[test]
fn a_title_loses_its_driver_when_two_families_have_the_issue() {
    let checkout = checkout();
    checkout.edit(
        "data/vendor/checks/results-compact/granite.jsonl",
        "0, \"obs\": \"RUN_OK rc=0\\nleft= 0",
        "0, \"obs\": \"RUN_OK\\nleft= 1",
    );
    assert_eq!(
        built(&checkout, "").data("maps--delete")["title"],
        "An array stays mapped after it is deleted"
    );
}

#[test]
fn an_imported_catalog_gives_the_same_site() {
    let checkout = checkout();
    let imported = Catalog::empty();
    let import = format!("import . {}", imported.path("").display());
    checkout.run(&import).exits(0);
    assert_same(&built(&checkout, "").site(), &imported.build().site());
    checkout
        .run(&import)
        .exits(1)
        .stderr
        .holds("not an empty folder");
}

#[test]
fn a_release_added_to_the_checkout_gets_its_row_of_the_matrix() {
    let checkout = checkout();
    let entry = "  a3: {family: a, version: 2.0.1, machine: granite, arch: gfx942, \
                 modules: {cce: 2.0.1, rocm: '8'}}\n";
    checkout.append("catalog/toolchains.yaml", entry);
    checkout.write(
        "data/vendor/checks/results-site/new.jsonl.gz",
        gzip(lines([row("delete", "a3", "t1", "RUN_OK\nleft= 0")])),
    );
    assert_has(
        &built(&checkout, "").data("maps--delete"),
        json!({ "status": "fixed", "status_version": "2.0.1" }),
    );
}

#[test]
fn settings_and_git_authors_teach_redaction() {
    let checkout = checkout();
    checkout.write(
        "offtarget-site.toml",
        "[[redact]]\npattern = 'Entered twice'\nreplace = 'Mapped twice'\n",
    );
    checkout
        .shell(
            "git init -q && \
             git -c user.name=W -c user.email=wkovacs@lab.test commit -qm x --allow-empty",
        )
        .exits(0);
    built(&checkout, "")
        .site_text()
        .holds("// Mapped twice")
        .holds("no room for <user>")
        .lacks("wkovacs");
}

#[test]
fn a_mistake_is_reported_at_the_checkouts_own_file_and_line() {
    let cases = [
        (
            FINDING,
            "// + after",
            "// after",
            "maps/delete.c:3: this line of the `site:` block",
        ),
        (
            FINDING,
            "// end site\n// Entered twice, deleted once.\n",
            "",
            "maps/delete.c:1: this `site:` block never ends",
        ),
        (
            FINDING,
            "// report",
            "// same_as: nothing\n// report",
            "maps/delete.c:5: there is no issue `nothing`",
        ),
        (
            "data/findings/index.yaml",
            "outcome: crash",
            "outcome: boom",
            "index.yaml:6: `boom` is not a known",
        ),
        ("data/findings/index.yaml", "[a1]", "[a1", "index.yaml:"),
        (
            CASES,
            "\"wrong\"",
            "\"wrong:(\"",
            "cases.json:7: `(` is not a regular expression",
        ),
        (
            CASES,
            "a1@1",
            "a9",
            "cases.json:6: there is no toolchain `a9`",
        ),
        (
            FINDING,
            "maps/controls/release.c",
            "../../../outside.c",
            "maps/delete.c:4: `../../../outside.c` leads out",
        ),
        (
            CASES,
            "src/once.c",
            "/etc/once.c",
            "cases.json:11: `/etc/once.c` leads out",
        ),
    ];
    for (file, from, to, message) in cases {
        checkout()
            .edit(file, from, to)
            .run("check")
            .exits(1)
            .stderr
            .holds(message);
    }
}

#[test]
fn a_link_cannot_pull_in_a_file_from_outside() {
    let outside = checkout();
    for path in [
        "data/vendor/checks/src/once.c",
        FINDING,
        "site/inputs/citations.json",
        "data/vendor/checks/results-site",
    ] {
        checkout()
            .remove(path)
            .link(path, outside.path(path))
            .run("check")
            .exits(1)
            .stderr
            .holds("leads out");
    }
}

#[test]
fn a_shallow_clone_is_refused_unless_the_private_names_are_given() {
    let checkout = checkout();
    let commit = "git -c user.name=W -c user.email=wkovacs@lab.test commit -qm x --allow-empty";
    checkout
        .shell(&format!(
            "git init -q && git add . && {commit} && {commit} && \
             git clone -q --depth 1 \"file://$PWD\" copy"
        ))
        .exits(0);
    checkout
        .run("check copy")
        .exits(1)
        .stderr
        .holds("shallow clone")
        .holds("fetch-depth: 0");
    checkout
        .shell("OFFLOAD_PRIVATE_NAMES=wkovacs \"$0\" check copy")
        .exits(0);
}

#[test]
fn a_case_without_expect_wants_the_whole_of_the_expected_text() {
    let checkout = checkout();
    let longer = row("delete", "a1", "t2", "RUN_OK\nleft= 07");
    checkout.edit(CASES, "\"expect\": \"out:left= 0\",", "");
    checkout.write(
        "data/vendor/checks/results-site/new.jsonl.gz",
        gzip(lines([longer])),
    );
    assert_eq!(
        built(&checkout, "").cell("maps--delete", "a1", "t2")["state"],
        "fails-like"
    );
}

#[test]
fn an_install_root_in_a_cases_flags_gets_its_public_name() {
    let checkout = checkout();
    checkout.edit(CASES, "-std=52", "-L/opt/vendor/bcc-7/lib");
    built(&checkout, "")
        .site_text()
        .holds("-L$BCC/lib")
        .lacks("/opt/vendor");
}

/// The text of a file of the catalog that `import` writes.
fn imported(checkout: &Catalog, path: &str) -> String {
    let catalog = Catalog::empty();
    checkout
        .run(&format!("import . {}", catalog.path("").display()))
        .exits(0);
    catalog.read(path)
}

#[test]
fn directories_limits_and_devices_become_keys_of_the_issue() {
    let text = imported(&checkout(), "issues/paths/long/issue.md");
    let (issue, controls) = text.split_once("[[controls]]").unwrap();
    issue
        .holds(r#"filename = "deep.c""#)
        .holds(r#"build_dir = { a = "/tmp/long/aa-1", b = "/tmp/long/BB-1" }"#)
        .holds("compile_seconds = 900\nrun_seconds = 300")
        .holds("With Bcc 7.1.0 on GPU Two, it fails only when every GPU of the node is visible");
    controls.holds(r#"build_dir = { a = "/tmp/long/aa-2" }"#);
    imported(&checkout(), "issues/fuzz/f2/issue.md").holds("It fails only when every GPU");
}

#[test]
fn a_second_cases_control_goes_by_that_cases_rules_and_text() {
    let checkout = checkout();
    let site = built(&checkout, "");
    let control = &site.data("paths--long")["controls"][1];
    assert_eq!(control["id"], "part-control");
    assert_eq!(cell_in(control, "a1", "t1")["state"], "correct");
    let text = imported(&checkout, "issues/paths/long/issue.md");
    let second = text.rsplit("[[controls]]").next().unwrap();
    second
        .holds(r#"expect = "out:part= 0""#)
        .holds(r#"opt = "-O2""#)
        .holds("flags = {}");
    imported(&checkout, "issues/paths/long/controls/base/part-control.c")
        .holds("part= %d")
        .holds("map(to: part)");
}

#[test]
fn a_title_may_start_with_several_drivers_or_a_mode() {
    let prefixes = [
        ("acc/afc -fopenmp", true),
        ("afc at HSA_XNACK=1", true),
        ("clang", true),
        ("acc/linker", false),
        ("The runtime at HSA_XNACK=1", false),
        ("afc -h acc", false),
    ];
    for (prefix, is_driver) in prefixes {
        let checkout = checkout();
        checkout.edit(FINDING, "acc -O2:", &format!("{prefix}:"));
        let text = imported(&checkout, "issues/maps/delete/issue.md");
        assert_eq!(
            text.contains(&format!("driver = \"{prefix}\"")),
            is_driver,
            "{text}"
        );
    }
}

#[test]
fn a_citation_is_shown_once_and_its_page_has_no_leading_comma() {
    let text = imported(&checkout(), "issues/paths/long/issue.md");
    let places: Vec<&str> = text
        .lines()
        .filter_map(|line| line.strip_prefix("where = "))
        .collect();
    assert_eq!(
        places,
        [r#""p.299""#, r#""p.1 l.2, p.3""#, r#""p.182 l.19-22""#]
    );
}

#[test]
fn the_family_order_and_a_version_in_the_install_folder_carry_over() {
    let checkout = checkout();
    imported(&checkout, "catalog.toml")
        .holds(r#"family_order = ["b", "a"]"#)
        .lacks("version_match");

    checkout.edit(
        "catalog/toolchains.yaml",
        "/opt/vendor/bcc-7",
        "/opt/vendor/drop-7.1.0-x",
    );
    let config: toml::Table = imported(&checkout, "catalog.toml").parse().unwrap();
    let version_match = config["toolchains"][2]["version_match"].as_str().unwrap();
    let pattern = fancy_regex::Regex::new(version_match).unwrap();
    let answers = [
        (
            "bcc version 7.0.0git\nInstalledDir: /sw/drop-7.1.0-x/bin",
            true,
        ),
        (
            "bcc drop #7.1.0 version 7.0.0git\nInstalledDir: /sw/current/bin",
            true,
        ),
        (
            "bcc version 7.0.0git\nInstalledDir: /sw/drop-7.2.0-x/bin",
            false,
        ),
        (
            "bcc version 7.0.0git\nInstalledDir: /sw/drop-17.1.0-x/bin",
            false,
        ),
    ];
    for (answer, is_accepted) in answers {
        assert_eq!(pattern.is_match(answer).unwrap(), is_accepted, "{answer}");
    }

    checkout.write(
        "offtarget-site.toml",
        "[toolchains.b1]\nversion_match = 'mine'\n",
    );
    imported(&checkout, "catalog.toml")
        .holds("version_match = 'mine'")
        .lacks("InstalledDir");
}

#[test]
fn a_scratch_author_teaches_no_name_and_a_lack_of_history_is_said() {
    let checkout = checkout();
    checkout
        .run("check")
        .exits(0)
        .stderr
        .holds("its authors' account names are unknown");
    checkout
        .shell("OFFLOAD_PRIVATE_NAMES=wkovacs \"$0\" check")
        .exits(0)
        .stderr
        .lacks("are unknown");
    checkout
        .shell(
            "git init -q && \
             git -c user.name=S -c user.email=alloc@localhost commit -qm x --allow-empty",
        )
        .exits(0);
    checkout.run("check").exits(0).stderr.lacks("are unknown");
    built(&checkout, "").site_text().holds("map(alloc: a)");
}

#[test]
fn an_empty_or_missing_index_leaves_the_site_as_it_is() {
    const INDEX: &str = "data/findings/index.yaml";
    let checkout = checkout();
    let output = built(&checkout, "");
    let before = output.site();
    let build = format!("build -o {}", output.path("site").display());
    for index in [
        "",
        "# nothing\n",
        "findings:\n",
        "findings: []\n",
        "other: 1\n",
    ] {
        checkout
            .write(INDEX, index)
            .run(&build)
            .exits(1)
            .stderr
            .holds("index.yaml:1: the index lists no findings");
    }
    checkout
        .remove(INDEX)
        .run(&build)
        .exits(1)
        .stderr
        .holds("index.yaml: it cannot be read");
    assert_same(&before, &output.site());
}

#[test]
fn a_mistake_in_what_is_only_displayed_is_a_warning() {
    const SITE_CASES: &str = "data/vendor/checks/cases-site.json";
    const CITATIONS: &str = "site/inputs/citations.json";
    const REVIEW: &str = "data/findings/reviews/maps--delete.json";
    const TOOLCHAINS: &str = "catalog/toolchains.yaml";
    let mistakes = [
        (
            CASES,
            "\"entered once\"",
            "[1]",
            "cases.json:12: `control_what`",
        ),
        (SITE_CASES, "900", "\"long\"", "`compile_s`"),
        (SITE_CASES, "300", "0", "`run_s`"),
        (SITE_CASES, "{\"b1_two\": \"all\"}", "true", "`devices`"),
        (
            SITE_CASES,
            "\"b1_two\": \"all\"",
            "\"b9\": \"all\"",
            "there is no toolchain `b9`",
        ),
        (
            SITE_CASES,
            "\"deep.c\"",
            "\"../deep.c\"",
            "cannot be the name of a source file",
        ),
        (
            SITE_CASES,
            "\"b\": \"/tmp/long/BB-1\"",
            "\"suffix\": true",
            "no `suffix`",
        ),
        (
            SITE_CASES,
            "{\"a\": \"/tmp/long/aa-2\"}",
            "7",
            "`build_dir`",
        ),
        (SITE_CASES, "src/part.c", "src/gone.c", "src/gone.c"),
        (
            CITATIONS,
            "\"section\": \"5.8.3\"",
            "\"section\": 5.8",
            "citations.json:2",
        ),
        (CITATIONS, "{", "[", "citations.json:"),
        (
            REVIEW,
            "confirmed",
            "splendid",
            "`splendid` is not a known `verdict`",
        ),
        (REVIEW, "{", "", "maps--delete.json:1"),
        (
            FINDING,
            "// report",
            "// title: again\n// report",
            "`title` stands twice",
        ),
        (
            FINDING,
            "// report",
            "// sumary: x\n// report",
            "did you mean `summary`?",
        ),
        (
            FINDING,
            "controls/release.c",
            "controls/gone.c",
            "controls/gone.c",
        ),
        (
            "data/findings/index.yaml",
            "[\"dir:target\"]",
            "[target, 3]",
            "\"target\" is not a construct",
        ),
        (TOOLCHAINS, "name: Acc", "name: [Acc]", "toolchains.yaml:7"),
        (TOOLCHAINS, "[b, a]", "[b, z]", "there is no family `z`"),
        (
            "catalog/machines.yaml",
            "One unified",
            "{a: 1}",
            "machines.yaml:10",
        ),
    ];
    for (file, from, to, message) in mistakes {
        checkout()
            .edit(file, from, to)
            .run("check")
            .exits(0)
            .stderr
            .holds(message);
    }
    for atoms in ["{", r#"[{"id": "x"}]"#] {
        let checkout = checkout();
        checkout.write("site/inputs/atoms.json.gz", gzip(atoms));
        checkout.run("check").exits(0).stderr.holds("atoms.json.gz");
    }
}

#[test]
fn the_maintainers_prose_and_credit_reach_the_site() {
    let checkout = checkout();
    checkout.write(
        "site/pages/method.md",
        "## Our benchmarks\n\nHalf of them are held back.\n",
    );
    checkout.write(
        "offtarget-site.toml",
        "[site]\ncredit = 'By [the lab](https://example.org/wkovacs).'\n",
    );
    let site = built(&checkout, "");
    site.read("site/method.html")
        .holds("Half of them are held back.")
        .holds("https://example.org/wkovacs");
}

#[test]
fn the_credit_may_link_to_the_owner_of_the_repository() {
    let checkout = checkout();
    checkout.write(
        "offtarget-site.toml",
        "[site]\ncredit = 'By [wkovacs](https://example.org/wkovacs).'\n\
         [privacy]\nprivate = ['wkovacs']\n",
    );
    built(&checkout, "--repo-url https://example.org/wkovacs/r")
        .read("site/method.html")
        .holds("href=\"https://example.org/wkovacs\"");
}

#[test]
fn settings_carry_log_lines_and_prereleases_into_the_catalog() {
    let checkout = checkout();
    checkout.write(
        "offtarget-site.toml",
        "[logs]\nmachine = ['node is draining']\n[toolchains.b1]\nprerelease = true\n",
    );
    imported(&checkout, "catalog.toml")
        .holds("[logs]\nmachine = ['node is draining']\n")
        .holds("prerelease = true");
}

#[test]
fn a_look_ahead_sees_the_value_however_it_is_padded() {
    let checkout = checkout();
    checkout.edit(
        CASES,
        "out:left= 0",
        r"re:^RUN_OK(?![\\s\\S]*left=\\s+(?!0\\b))",
    );
    let rows = [
        row("delete", "a1", "t2", "RUN_OK\nleft=     0"),
        row("delete", "a2", "t2", "RUN_OK\nleft=     1"),
    ];
    checkout.write(
        "data/vendor/checks/results-site/new.jsonl.gz",
        gzip(lines(rows)),
    );
    let site = built(&checkout, "");
    assert_eq!(site.cell("maps--delete", "a1", "t2")["state"], "correct");
    assert_eq!(site.cell("maps--delete", "a2", "t2")["state"], "fails-like");
}
