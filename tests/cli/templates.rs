//! A catalog's own templates, and the link check.

use crate::support::*;

fn with_own_page(body: &str) -> Catalog {
    let catalog = Catalog::with("a1:S");
    let page =
        format!("{{% extends \"base.html\" %}}\n{{% block main %}}\n{body}\n{{% endblock main %}}");
    catalog.write("templates/changes.html", page);
    catalog
}

#[test]
fn links_and_anchors_are_read_however_they_are_quoted() {
    let sound = "<a id='x' href='#y'></a><p ID=y><a href=#x></a><a href='index.html?a=1&amp;b=2'></a>\
        <script>'<a href=\"gone.html\">'</script><!-- <a href='gone.html'> --> href=\"gone.html\"";
    with_own_page(sound).run("build --strict").exits(0);
    for dead in [
        "<a href='gone.html'>",
        "<a HREF = gone.html>",
        "<img\nsrc=\"gone.html\">",
    ] {
        let said = with_own_page(dead).run("build --strict").exits(1).stderr;
        said.holds("the link `gone.html` on changes.html is dead");
    }
}

#[test]
fn a_warning_cites_the_line_of_its_key_though_the_title_holds_that_word() {
    let catalog = Catalog::with("a1:P");
    catalog.issue(
        "x",
        &format!("title = 'the affected array'\n{WRONG}affected = ['a1']"),
    );
    let said = catalog.run("check").exits(0).stderr;
    said.holds("issue.md:4: no affected compiler shows");
}

#[test]
fn a_link_in_the_notes_is_checked_with_its_anchor_at_its_own_line() {
    let with_notes = |notes: &str| {
        let catalog = Catalog::with("a1:S");
        catalog.issue("y", WRONG).append("issues/x/issue.md", notes);
        catalog.run("build --strict")
    };
    let sound = "[a](y.html#L2) [b](#reproduce) [c](../) [d](../compilers/#main) `[e](gone.html)`";
    with_notes(sound).exits(0);
    let said = with_notes("\ny.html#L99 in words\n\n[a](y.html#L99)\n![b](gone.png)")
        .exits(1)
        .stderr;
    said.holds(
        "issue.md:8: the link `y.html#L99` on issues/x.html is dead: there is no such anchor",
    )
    .holds("issue.md:9: the link `gone.png` on issues/x.html is dead: there is no such file");
}

/// With a template of its own, every link of a catalog's site is checked.
#[test]
fn the_built_in_templates_have_no_dead_link() {
    let catalog = Catalog::copy_of("tests/fixtures/varied");
    let robots = include_str!("../../templates/robots.txt");
    catalog
        .write("catalog.toml", CONFIG)
        .write("templates/robots.txt", robots);
    catalog.run("build").exits(0).stderr.lacks("is dead");
}

#[test]
fn a_read_by_position_is_an_error_even_where_tera_would_be_silent() {
    for read in [
        "{{ site.targets[0] }}",
        "{% for t in site.targets %}{% if t[1] %}x{% endif %}{% endfor %}",
    ] {
        let errors = with_own_page(read).errors();
        errors
            .holds("templates/changes.html:3")
            .holds("reads by position")
            .holds("name the field");
    }
}

#[test]
fn brackets_outside_an_expression_are_no_read() {
    let body =
        "a[0] {# b[1] #} {{ \"c[2]\" }} {% raw %}{{ d[3] }}{% endraw %} {{ site[\"title\"] }}";
    with_own_page(body).run("build --strict").exits(0);
}
