//! What an issue's page shows.

use crate::support::*;

#[test]
fn one_sentence_tells_where_it_fails_and_what_was_not_run() {
    let page = Catalog::with("a1:P. a2:S. a3:P. b1:P..").build().page("x");
    let story = visible(
        page.split("<div class=\"callout\">")
            .nth(1)
            .unwrap()
            .split("</p>")
            .next()
            .unwrap(),
    );
    story
        .holds("Wrong answer with Acc 1.11")
        .holds("fixed in Acc 2.0")
        .holds("not run with Acc on One copy");
    visible(&page)
        .holds("Bcc 7.1 (first) on One unified")
        .holds("$BCC is the install directory")
        .holds("output of a correct run");
    page.holds("id=\"cell-a2-t2\"")
        .holds("<link rel=\"canonical\" href=\"https://example.org/catalog/issues/x.html\">");
}

#[test]
fn an_intermittent_cell_shows_its_count() {
    visible(&Catalog::with("a1:I").build().page("x"))
        .holds("1 of 2 runs")
        .holds("Intermittent");
}

#[test]
fn staleness_is_said_once_when_it_holds_for_every_cell() {
    let stale = grid("x", "a1:SS a2:SS")
        .into_iter()
        .map(|row| with(row, serde_json::json!({ "sha": "0123456789ab" })));
    let page = Catalog::with("").rows(stale).build().page("x");
    assert_eq!(
        page.split("id=\"report\"")
            .next()
            .unwrap()
            .to_lowercase()
            .matches("stale")
            .count(),
        1
    );
}

#[test]
fn a_long_leading_comment_is_folded_and_a_conditional_line_is_not() {
    let program = format!("{}!$ use omp_lib\nend\n", "! words\n".repeat(20));
    let catalog = Catalog::new();
    catalog
        .issue("x", "outcome = 'crash'")
        .remove("issues/x/repro.c")
        .write("issues/x/repro.f90", program);
    let page = catalog
        .build()
        .page("x")
        .holds("Leading comment, lines 1 to 20");
    let (_, from_fold) = page.split_once("Leading comment").unwrap();
    let (folded, shown) = from_fold.split_once("</details>").unwrap();
    folded.holds("id=\"L20\"").lacks("omp_lib");
    shown.holds("id=\"L21\"").holds("omp_lib");
}

#[test]
fn a_diagnostic_links_to_a_line_only_when_it_quotes_that_line() {
    for (number, links) in [(4, true), (5, false)] {
        let obs = format!(
            "COMPILE_FAIL rc=1\nx.c:{number}:20: error: no\n  {number} | #pragma omp target \
             map(tofrom: bad)\n"
        );
        let catalog = Catalog::new();
        let page = catalog
            .issue("x", "outcome = 'rejected'")
            .rows([row("x", "a1", "t1", &obs)])
            .build()
            .page("x");
        assert_eq!(page.contains("class=cited"), links);
    }
}

#[test]
fn messages_that_differ_only_in_numbers_share_a_row() {
    let garbage = |(tc, value)| {
        row(
            "x",
            tc,
            "t1",
            &format!("RUN_OK rc=0\nbad= {value} check=fail\n"),
        )
    };
    let page = Catalog::with("")
        .rows([("a1", 731), ("a2", -52), ("a3", 9)].map(garbage))
        .build()
        .page("x");
    let table = page
        .split("<table class=\"messages\">")
        .nth(1)
        .unwrap()
        .split("</table>")
        .next()
        .unwrap();
    assert_eq!(table.matches("<tr><td>").count(), 1);
    table.holds("731").holds("-52");
}

#[test]
fn a_control_is_a_diff_without_its_comments() {
    let catalog = Catalog::with("a1:S");
    catalog.issue(
        "x",
        &format!("{WRONG}[[controls]]\nfile = 'controls/to.c'\nchange = 'only in'"),
    );
    catalog.write(
        "issues/x/controls/to.c",
        format!("// a remark\n{}", PROGRAM.replace("tofrom", "to")),
    );
    let page = catalog.build().page("x");
    let diff = page
        .split("<pre class=\"diff\" tabindex=\"0\">")
        .nth(1)
        .unwrap()
        .split("</pre>")
        .next()
        .unwrap();
    diff.holds("<mark>tofrom</mark>")
        .holds("<mark>to</mark>")
        .lacks("a remark");
    catalog.read("site/files/x/to.c").holds("// a remark");
}

#[test]
fn a_catalogs_text_stays_text_in_every_file() {
    let text = "=<script>alert(1)</script> a*b*c __x__ \"&";
    let keys = ["title", "summary", "workaround", "found_in", "expected"]
        .map(|key| format!("{key} = '{text}'\n"));
    let catalog = Catalog::new();
    catalog
        .issue("x", &format!("outcome = 'crash'\n{}", keys.concat()))
        .append("issues/x/repro.c", &format!("// {text}"));
    catalog.append(
        "issues/x/issue.md",
        "<script>alert(1)</script>\n\n[a](javascript:alert(1)) ![b](https://example.com/b.png)",
    );
    catalog.rows([with(
        row("x", "a1", "t1", &format!("RUN_FAIL rc=1\n{text}\x07")),
        serde_json::json!({ "date": "2026-07-01" }),
    )]);
    for (path, bytes) in catalog
        .build()
        .site()
        .iter()
        .filter(|(path, _)| path.ends_with("ml"))
    {
        let file = format!("{path}: {}", String::from_utf8_lossy(bytes));
        file.lacks("<script>alert")
            .lacks("href=\"javascript")
            .lacks("src=\"https:")
            .lacks("\x07");
    }
    assert!(visible(&catalog.page("x")).matches(text).count() >= 6);
    catalog.read("site/data/issues.csv").holds("x,\"'=<script>");
}

#[test]
fn a_catalog_replaces_templates_and_static_files_one_by_one() {
    let catalog = Catalog::with("a1:S");
    catalog
        .write(
            "templates/issue-evidence.html",
            "<p>Evidence of {{ page.id }}</p>",
        )
        .write("static/site.css", "p{}");
    catalog
        .rows(grid("x", "b1:P"))
        .build()
        .page("x")
        .holds("<p>Evidence of x</p>")
        .holds("Affected variants");
    assert_eq!(catalog.read("site/static/site.css"), "p{}");
    catalog.write("templates/issue-evidence.html", "\n{{ page.nothing }}");
    catalog
        .run("check")
        .exits(1)
        .stderr
        .holds("templates/issue-evidence.html:2: ");
}

#[test]
fn a_withdrawn_issue_keeps_its_page_and_leaves_every_list() {
    let catalog = Catalog::with("a1:P a2:S");
    catalog
        .issue(
            "x",
            &format!("{WRONG}title = 'Mistaken claim'\nwithdrawn = 'The program has a race.'"),
        )
        .build();
    catalog
        .page("x")
        .holds("The program has a race.")
        .lacks("Report to the vendor");
    let names_it = |bytes: &[u8]| {
        ["Mistaken claim", "issues/x."]
            .iter()
            .any(|name| String::from_utf8_lossy(bytes).contains(name))
    };
    let holders: Vec<String> = catalog
        .site()
        .into_iter()
        .filter(|(_, bytes)| names_it(bytes))
        .map(|(path, _)| path)
        .collect();
    assert_eq!(
        holders,
        [
            ".offtarget-manifest",
            "data/issues/x.json",
            "files/x/run.sh",
            "issues/x.html"
        ]
    );
}

#[test]
fn the_repositorys_catalogs_build_without_a_warning() {
    for folder in ["", "examples/llvm-host"] {
        let output = Catalog::empty();
        let mut build = output.command("build --strict -o site");
        Run::from(build.arg(repository().join(folder)).output().unwrap()).exits(0);
        assert!(output.json("site/data/issues.json")["counts"]["findings"].as_u64() >= Some(5));
    }
}

#[test]
fn a_cell_that_never_ran_has_its_anchor_and_no_panel() {
    let page = Catalog::with("a1:S").build().page("x");
    assert_eq!(page.matches("class=panel").count(), 1);
    page.holds("<td class=unknown id=\"cell-a2-t1\">")
        .holds("<td class=na id=\"cell-a2-t3\">");
}

#[test]
fn the_footer_gives_the_day_of_the_newest_credible_row() {
    let dated = |date| {
        with(
            row("x", "a1", "t1", SYMPTOM),
            serde_json::json!({ "date": date }),
        )
    };
    let catalog = Catalog::with("");
    catalog
        .build()
        .page("x")
        .holds(env!("CARGO_PKG_VERSION"))
        .lacks("newest result");
    catalog.rows(["2026-07-01", "2026-09-30", "2026-08-15", "2062-09-30"].map(dated));
    catalog
        .build()
        .page("x")
        .holds("The newest result is from <time>2026-09-30</time>");
}

#[test]
fn the_summary_of_an_issue_that_nothing_shows_says_what_the_affected_compilers_do() {
    let catalog = Catalog::with("a1:PO");
    catalog.issue("x", &format!("{WRONG}affected = ['a1']"));
    catalog.build().page("x").holds(
        "<p>No run is known to show this issue. Correct with Acc 1.9 on One unified; \
         fails another way with Acc 1.9 on One copy.</p>",
    );
}
