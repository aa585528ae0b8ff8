//! Equal input gives equal bytes, however the rows are ordered or split.

use crate::support::*;
use serde_json::{Value, json};

fn random_row(random: &mut fastrand::Rng) -> Value {
    let garbage = format!("RUN_OK rc=0\nbad= {} check=fail\n", random.u8(..6));
    let crash = format!(
        "RUN_FAIL rc=134 signal=6\nfault on node-{}x in /home/account{}/k.c\n",
        random.u8(..4),
        random.u8(..4)
    );
    let outputs = [
        PASS,
        SYMPTOM,
        OTHER,
        &garbage,
        &garbage,
        &crash,
        "HARNESS_ERROR\n",
        "RUN_OK\nran_on_host=1\n",
    ];
    let (host, date) = (
        format!("node-{}x", random.u8(..4)),
        format!("2026-07-0{}", random.u8(1..4)),
    );
    let mut pick = |choices: &[&str]| choices[random.usize(..choices.len())].to_owned();
    let base = row(
        &pick(&["x", "y"]),
        &pick(&["a1", "a2", "a4", "b1"]),
        &pick(&["t1", "t2"]),
        &pick(&outputs),
    );
    let (env, sha, date) = (
        pick(&["a", "b", "c", "d"]),
        pick(&["", "", "0123456789ab"]),
        pick(&["", &date]),
    );
    with(
        base,
        json!({ "env": env, "sha": sha, "date": date, "host": host }),
    )
}

#[test]
fn shuffling_and_splitting_rows_changes_no_byte() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut rows: Vec<Value> = (0..30 + 60 * seed)
            .map(|_| random_row(&mut random))
            .collect();
        let catalog = Catalog::with("");
        let first = catalog
            .issue("y", &format!("{WRONG}affected = ['a1']"))
            .rows(rows.clone())
            .build()
            .site();
        for threads in [1, 4] {
            random.shuffle(&mut rows);
            catalog.remove("rows").remove("site");
            for (number, part) in rows.chunks(random.usize(5..40)).enumerate() {
                let text = lines(part.to_vec());
                if random.bool() {
                    catalog.write(&format!("rows/{number}.jsonl"), text);
                } else {
                    catalog.write(&format!("rows/deep/{number}.jsonl.gz"), gzip(text));
                }
            }
            catalog.run(&format!("build -j {threads}")).exits(0);
            assert_same(&first, &catalog.site());
        }
    }
}

#[test]
fn a_rows_file_with_two_names_counts_once() {
    let catalog = Catalog::with("");
    catalog
        .write("rows/october/a.jsonl", lines(grid("x", "a1:S")))
        .link("rows/latest", "october");
    assert_eq!(catalog.build().cell("x", "a1", "t1")["runs"], 1);
}
