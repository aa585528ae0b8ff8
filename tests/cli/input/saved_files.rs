//! Files as people, Windows and editors save them give the same site, or a refusal that names the
//! cause.

use crate::support::*;

const INPUTS: [&str; 4] = [
    "catalog.toml",
    "issues/x/issue.md",
    "issues/x/repro.c",
    "rows/all.jsonl",
];

fn sample() -> Catalog {
    let catalog = Catalog::with("a1:SS a2:PO");
    catalog
        .issue("x", &format!("{WRONG}summary = '''two\nlines, café'''"))
        .append("issues/x/issue.md", "A\n\n    b\n");
    catalog
}

#[test]
fn byte_order_marks_and_line_ends_change_nothing() {
    let clean = sample().build().site();
    let forms: [fn(String) -> String; 3] = [
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ];
    for form in forms {
        let catalog = sample();
        for path in INPUTS {
            catalog.write(path, form(catalog.read(path)));
        }
        assert_same(&clean, &catalog.build().site());
    }
}

#[test]
fn untidy_rows_and_editors_leftovers_change_nothing() {
    let clean = sample().build().site();
    let catalog = sample();
    let text = catalog.read("rows/all.jsonl");
    let rows: Vec<&str> = text.lines().collect();
    // Two gzip files that were joined with `cat`
    let members = [
        gzip(format!("{}\n", rows[0])),
        gzip(format!("\u{feff}{}\n", rows[1])),
    ]
    .concat();
    catalog.remove("rows").write("rows/A/B.JSONL.GZ", members);
    catalog.write("rows/c.jsonl", format!("\n  {} \n\n{}", rows[2], rows[3]));
    catalog
        .write("rows/._c.jsonl", b"\0\x05")
        .write("issues/x/.issue.md.swp", b"\0")
        .write("issues/.DS_Store", b"\0");
    catalog
        .write("issues/x/issue.md~", "old")
        .edit("issues/x/issue.md", "+++\n", "\n+++ \n");
    catalog.run("build --strict").exits(0);
    assert_same(&clean, &catalog.site());
}

#[test]
fn another_encoding_is_refused_by_name() {
    for path in INPUTS {
        let text = sample().read(path);
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        let latin1 = [b"\xe9\n", text.as_bytes()].concat();
        for bytes in [utf16, latin1] {
            sample()
                .write(path, bytes)
                .errors()
                .holds(&format!("{path}:1: the text is not UTF-8"));
        }
    }
}

#[test]
fn yaml_front_matter_and_curly_quotes_are_refused_by_name() {
    sample()
        .write("issues/x/issue.md", "---\noutcome: crash\n---\n")
        .errors()
        .holds("TOML (not YAML)");
    sample()
        .write("issues/x/issue.md", "+++\noutcome = “crash”\n+++\n")
        .errors()
        .holds("issue.md:2:")
        .holds("straight quotes");
}
