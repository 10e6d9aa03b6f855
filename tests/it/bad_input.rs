//! Each mistake gets one message, with its place and a hint.

use insta::assert_snapshot;

use crate::support::Sandbox;

fn failure(name: &str, contents: impl AsRef<[u8]>) -> String {
    Sandbox::with(name, contents).try_run(&format!("stats {name}")).exits(1).stderr
}

fn misuse(arguments: &str) -> String {
    Sandbox::with_pairs().try_run(arguments).exits(2).stderr
}

#[test]
fn a_missing_or_empty_file() {
    assert_snapshot!(Sandbox::with_pairs().try_run("stats pair.csv").exits(1).stderr, @r"
    error: cannot read pair.csv: no such file or folder
      hint: check the path and its spelling
    ");
    assert_snapshot!(failure("a.csv", ""), @r"
    error: a.csv is empty
      hint: check that whatever wrote it has finished
    ");
}

#[test]
fn a_quote_that_never_closes() {
    let rows = |count| "Why?,Because\n".repeat(count);
    assert_snapshot!(failure("a.csv", format!("prompt,response\n{}Why?,\"Because\n{}", rows(1000), rows(999))), @r#"
    error: a.csv, line 1002: a quote opens in column "response" and never closes
      hint: close it, or double it ("") if it is part of the text
    "#);
}

#[test]
fn a_json_array_that_is_cut_short() {
    assert_snapshot!(failure("a.json", "[\n{\"text\": \"fever\"},\n{\"text\": \"cou"), @r"
    error: a.json, line 3: this value never closes
      hint: the file may be cut short; else look for a missing quote or bracket
    ");
}

#[test]
fn bytes_in_another_encoding() {
    let bytes = b"text\nfever\ncaf\xe9\n";
    assert_snapshot!(failure("a.csv", bytes), @r"
    error: a.csv, line 3: the text is not UTF-8
      hint: name its encoding, such as --encoding windows-1252, or save it as UTF-8
    ");
    assert_eq!(Sandbox::with("a.csv", bytes).list("a.csv --encoding windows-1252")[1].text("text"), "café");
}

#[test]
fn one_bad_row_is_named_and_the_others_work() {
    for bad in [r#"{"text":"ok \ud83d"}"#, r#"{"text":"ok","score":NaN}"#, r#"{"text":"cut"#] {
        let sandbox = Sandbox::with("a.jsonl", format!("{{\"text\":\"fever\"}}\n{bad}\n{{\"text\":\"cough\"}}\n"));
        sandbox.try_run("accept a.jsonl --where is:any").exits(1).says("accepted 2 items").says("a.jsonl, line 2");
        let export = sandbox.try_run("export a.jsonl").exits(1).says("1 of them unreadable");
        assert_eq!(export.stdout, "{\"text\":\"fever\"}\n{\"text\":\"cough\"}\n");
        sandbox.run("reject a.jsonl --where is:unreadable");
        assert_eq!(sandbox.stats("a.jsonl")["unreadable"], 1);
    }
}

#[test]
fn columns_that_are_not_recognised() {
    let sandbox = Sandbox::with("a.csv", "frage,antwort\nWie lange?,Eine Woche\n");
    assert_snapshot!(sandbox.try_run("stats a.csv").exits(1).stderr, @r"
    error: a.csv: cannot tell which columns to review among frage, antwort
      hint: name them with --prompt COL --response COL, or --text COL; or open the file in the reviewer and pick them
    ");
}

#[test]
fn an_unknown_column_or_preset() {
    assert_snapshot!(misuse("stats pairs.csv --response soluton"), @r#"
    error: pairs.csv has no column "soluton"
      hint: did you mean "solution"?
    "#);
    assert_snapshot!(misuse("stats pairs.csv --preset pair"), @r#"
    error: unknown preset "pair"
      hint: did you mean "pairs"?
    "#);
}

#[test]
fn a_bad_query() {
    assert_snapshot!(misuse("reject pairs.csv --where 'fever is:pendng'"), @r#"
    error: in the query: unknown state "pendng"
        fever is:pendng
                 ^^^^^^
      hint: did you mean "pending"?
    "#);
    assert_snapshot!(misuse("reject pairs.csv --where soluton:fever"), @r#"
    error: in the query: unknown column "soluton"
        soluton:fever
        ^^^^^^^
      hint: did you mean "solution"?
    "#);
    assert_snapshot!(misuse("reject pairs.csv --where '(fever or cold'"), @r"
    error: in the query: this bracket never closes
        (fever or cold
        ^
      hint: end it with )
    ");
    assert_snapshot!(misuse("reject pairs.csv --where /[a/"), @r"
    error: in the query: bad regex: unclosed character class
        /[a/
        ^^^^
      hint: put a backslash before a sign that you mean literally
    ");
}

#[test]
fn a_missing_joined_file() {
    let sandbox = Sandbox::with_samples();
    std::fs::remove_file(sandbox.path("notes/features.csv")).unwrap();
    assert_snapshot!(sandbox.try_run("stats notes/train.csv").exits(1).stderr, @r"
    error: features.csv, which holds the feature_text of train.csv, is not beside it
      hint: put it there, or name it with --join FILE
    ");
}

#[test]
fn a_folder_that_cannot_be_written_to() {
    let sandbox = Sandbox::with_pairs();
    assert_snapshot!(sandbox.try_run("accept pairs.csv --where is:any --review gone/mine").exits(1).stderr, @r"
    error: cannot save the review to gone/mine: no such file or folder
      hint: keep the review in a folder you can write to, with --review PATH
    ");
    assert_snapshot!(sandbox.try_run("export pairs.csv -o gone/kept.csv").exits(1).stderr, @r"
    error: cannot write gone/kept.csv: its folder does not exist
      hint: make that folder first
    ");
    let mut terminal = sandbox.open("pairs.csv --review gone/mine");
    terminal.press("a").wait_for("cannot save the review").wait_for("1 of 5").wait_for("5 left").quit();
}

#[test]
fn a_comment_above_one_object_is_named() {
    let sandbox = Sandbox::with("a.json", "// saved today\n{\"text\": \"Well\"}\n");
    sandbox.try_run("stats a.json").exits(1).says("a comment stands before the data");
}
