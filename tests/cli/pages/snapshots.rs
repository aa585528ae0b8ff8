//! A few whole pages and reports of `tests/fixtures/varied`, so that any change to one is seen.
//!
//! After a change that is meant, run the tests with `INSTA_UPDATE=always` and read the difference.

use crate::support::*;

fn varied() -> Catalog {
    let catalog = Catalog::copy_of("tests/fixtures/varied");
    catalog.write("catalog.toml", CONFIG);
    catalog
}

#[test]
fn pages() {
    let catalog = varied();
    catalog.build();
    let generator = concat!("offtarget-site ", env!("CARGO_PKG_VERSION"));
    for (name, path) in [
        ("issue", "site/issues/race.html"),
        ("member_of_a_group", "site/issues/twin.html"),
        ("release", "site/compilers/a2.html"),
        ("prose", "site/about.html"),
    ] {
        let page = catalog
            .read(path)
            .replace(generator, "offtarget-site VERSION");
        insta::assert_snapshot!(name, page);
    }
}

#[test]
fn reports() {
    let catalog = varied();
    catalog.rows(grid("mended", "b1:O"));
    for (name, command) in [
        ("report_in_markdown", "report race --family a"),
        ("report_for_bugzilla", "report mended --family b"),
        ("digest", "report --toolchain a2"),
    ] {
        let text = catalog.run(command).exits(0).stdout;
        insta::assert_snapshot!(name, text);
    }
}
