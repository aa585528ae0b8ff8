//! The built-in rules on `corpus.txt`, as the site applies them and as `run.sh` does.

use offtarget_site::privacy::redact::{Redactor, Scope};
use offtarget_site::privacy::script;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use std::process::Command;

struct Case {
    raw: String,
    public: String,
}

fn corpus() -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for line in include_str!("corpus.txt").lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (mark, text) = line.split_at(2);
        let text = text.replace('⏎', "\n");
        match mark {
            "- " | "= " => cases.push(Case {
                raw: text.clone(),
                public: text,
            }),
            "+ " => cases.last_mut().unwrap().public = text,
            _ => panic!("no mark: {line}"),
        }
    }
    assert!(cases.len() > 100);
    cases
}

fn by_the_site(texts: &[&str]) -> Vec<String> {
    let redactor = Redactor::default();
    texts
        .iter()
        .map(|text| redactor.replace(text, Scope::Output).into_owned())
        .collect()
}

/// Each text as `run.sh` redacts it. `own` is a Perl hash of what the script knows of its machine
/// and its program, such as `{ user => 'jdoe' }`.
fn by_the_script(texts: &[&str], own: &str) -> Vec<String> {
    let main = format!(
        "my $rules = redaction_rules(); \
         print join qq(\\0), map {{ redact($_, $rules, {own}) }} @ARGV;"
    );
    let program = [script::PERL, script::perl_rules(), &main].concat();
    let output = Command::new("perl")
        .args(["-e", &program, "--"])
        .args(texts)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    String::from_utf8(output.stdout)
        .unwrap()
        .split('\0')
        .map(str::to_owned)
        .collect()
}

#[track_caller]
fn assert_each_equal(inputs: &[&str], actual: &[String], wanted: &[impl AsRef<str>]) {
    assert_eq!(actual.len(), wanted.len());
    let mut faults = String::new();
    for (input, actual, wanted) in itertools::izip!(inputs, actual, wanted) {
        let wanted = wanted.as_ref();
        if actual != wanted {
            faults += &format!("\n input: {input}\nwanted: {wanted}\n   got: {actual}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_site_and_the_script_give_the_public_form_of_each_line() {
    let corpus = corpus();
    let raw: Vec<&str> = corpus.iter().map(|case| case.raw.as_str()).collect();
    let public: Vec<&str> = corpus.iter().map(|case| case.public.as_str()).collect();
    assert_each_equal(&raw, &by_the_site(&raw), &public);
    assert_each_equal(&raw, &by_the_script(&raw, "{}"), &public);
}

/// A row from `run.sh` is redacted again by the site.
#[test]
fn a_public_form_stays_as_it_is() {
    let corpus = corpus();
    let public: Vec<&str> = corpus.iter().map(|case| case.public.as_str()).collect();
    assert_each_equal(&public, &by_the_site(&public), &public);
}

/// The site tries a rule only on a text that has one of its hints, and the script tries every rule.
/// A whole line may have a hint by chance, so only short texts would show that one is missing.
#[test]
fn the_site_and_the_script_agree_on_any_few_words() {
    let corpus = corpus();
    let words = corpus.iter().flat_map(|case| case.raw.split(' '));
    let words: Vec<String> = words.map(str::to_owned).collect();
    let mut texts: Vec<String> = Vec::new();
    for length in 1..=3 {
        texts.extend(words.windows(length).map(|window| window.join(" ")));
    }
    // Each of these has two to four words from anywhere, each with a sign after it.
    let word = prop::sample::select(words);
    let mixture = prop::collection::vec((word, "[ \n:=/,(\"‘]"), 2..5);
    let mut runner = TestRunner::deterministic();
    for _ in 0..1000 {
        let pairs = mixture.new_tree(&mut runner).unwrap().current();
        texts.push(pairs.into_iter().map(|(word, sign)| word + &sign).collect());
    }
    let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
    assert_each_equal(&texts, &by_the_site(&texts), &by_the_script(&texts, "{}"));
}

#[test]
fn the_script_removes_the_names_of_its_machine_but_no_ordinary_word() {
    let own = "{ dirs => ['/opt/rocm/w', '/'], user => 'jdoe', hosts => ['tern.site', 'total'], \
               keep => 'int total;' }";
    let text = "/opt/rocm/w/a/k.c: JDoe on tern, tern.site: total=3 jdoes pattern a/b";
    let public = "<dir>/k.c: <user> on <host>, <host>: total=3 jdoes pattern a/b";
    assert_eq!(by_the_script(&[text], own), [public]);
    assert_eq!(
        by_the_script(&["test failed"], "{ user => 'test' }"),
        ["test failed"]
    );
}

#[test]
fn the_script_leaves_what_the_program_or_its_right_answer_has() {
    let own = r"{ keep => 'int node10; out:sum=10\.1\.2\.3' }";
    let text = "node10 node11 sum=10.1.2.3 10.1.2.4";
    assert_eq!(
        by_the_script(&[text], own),
        ["node10 <host> sum=10.1.2.3 <address>"]
    );
}
