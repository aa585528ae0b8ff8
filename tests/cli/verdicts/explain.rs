//! Why a cell is what it is.

use crate::support::*;
use serde_json::json;

#[test]
fn each_row_is_named_with_its_class_and_then_the_rule() {
    let catalog = Catalog::with("a1:SP b1:S");
    catalog.issue("x", &format!("{WRONG}affected = ['a1']"));
    let more = |more| with(row("x", "b1", "t1", PASS), more);
    catalog.rows([
        more(json!({ "env": "b", "date": "2026-07-01" })),
        more(json!({ "sha": "0123456789ab" })),
    ]);
    let wanted = "
  Bcc 7.1 (first), One unified [b1 t1]: unknown
    rows/all.jsonl:3  env a RUN_OK: symptom
      signature: wrong, \"bad= 1 check=fail\"
    rows/all.jsonl:4  env b 2026-07-01 RUN_OK: pass: `expect` matches
    rows/all.jsonl:5  env a RUN_OK: pass: `expect` matches; not counted: an earlier text of the program ran
    rule: the runs disagree (varies between environments): 1 of 2 counted runs show this issue; outside `affected`, \
a symptom run has the signature of an affected toolchain's
";
    catalog
        .run("explain x b1 t1")
        .exits(0)
        .stdout
        .holds(wanted)
        .lacks("[a1 t1]");
    catalog
        .run("explain x")
        .exits(0)
        .stdout
        .holds("[a1 t1]: behaves incorrectly\n")
        .holds("[a1 t2]: correct\n");
    catalog
        .run("explain x a1 t3")
        .exits(0)
        .stdout
        .holds("the toolchain lacks this target");
}

#[test]
fn an_unknown_name_is_wrong_usage_with_a_suggestion() {
    let catalog = Catalog::with("a1:S");
    for (arguments, meant) in [("xx", "x"), ("x bb1", "b1"), ("x a1 tt3", "t3")] {
        catalog
            .run(&format!("explain {arguments}"))
            .exits(2)
            .stderr
            .holds(&format!("did you mean `{meant}`?"));
    }
}
