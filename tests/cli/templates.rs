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
