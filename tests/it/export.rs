//! What an export holds, what it says, and where it may not go.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use insta::assert_snapshot;

use crate::support::{PAIRS, Sandbox};

#[test]
fn the_format_follows_the_flag_then_the_extension_then_the_input() {
    let sandbox = Sandbox::with("a.csv", "prompt,response\r\n\"Why?\",\"=1+1, \"\"so\"\"\"\r\n");
    sandbox.run("accept a.csv --where is:any");
    let exported = |name: &str, flags: &str| {
        sandbox.run(&format!("export a.csv -o {name} {flags}"));
        sandbox.read(name)
    };
    assert_eq!(exported("out.txt", ""), sandbox.read("a.csv"));
    assert_eq!(exported("out.jsonl", ""), "{\"prompt\":\"Why?\",\"response\":\"=1+1, \\\"so\\\"\"}\n");
    assert_eq!(exported("out.csv", "--format jsonl"), sandbox.read("out.jsonl"));
    assert_snapshot!(exported("out.json", ""), @r#"
    [
    {"prompt":"Why?","response":"=1+1, \"so\""}
    ]
    "#);
    assert_snapshot!(exported("out.tsv", ""), @r#"
    prompt	response
    Why?	"=1+1, ""so"""
    "#);
}

#[test]
fn the_report_counts_what_was_written_and_left_out() {
    let sandbox = Sandbox::with_pairs();
    assert_snapshot!(sandbox.run("export pairs.csv").stderr, @r"
    wrote 0 items as csv
    left out 5 pending
    only accepted items are exported, and none is accepted yet
    ");
    sandbox.open("pairs.csv").press("e!<c-s>arfv<enter>").quit();
    assert_snapshot!(sandbox.run("export pairs.csv -o kept.csv").stderr, @r"
    wrote 1 item to kept.csv as csv (1 edited)
    left out 2 pending (1 with edits or spans), 1 rejected, 1 flagged
    ");
}

#[test]
fn only_a_status_named_positively_widens_an_export() {
    let sandbox = Sandbox::with_pairs();
    sandbox.open("pairs.csv").press("arfa").quit();
    for (query, ids) in [("how", "1"), ("-is:flagged", "14"), ("is:rejected", "2"), ("is:any", "12345")] {
        let exported = sandbox.run(&format!("export pairs.csv --where {query}")).stdout;
        assert_eq!(exported.lines().skip(1).map(|line| &line[..1]).collect::<String>(), ids, "{query}");
    }
}

#[test]
fn the_input_a_joined_file_and_the_review_are_never_replaced() {
    let sandbox = Sandbox::with_samples();
    sandbox.run("accept notes/train.csv --where is:any");
    symlink("notes", sandbox.path("linked")).unwrap();
    for (name, what) in
        [("train.csv", "the input"), ("patient_notes.csv", "a joined file"), ("train.csv.curate", "the review")]
    {
        let path = sandbox.path("notes").join(name);
        let before = fs::read(&path).unwrap();
        symlink(&path, sandbox.path(format!("soft-{name}"))).unwrap();
        fs::hard_link(&path, sandbox.path(format!("hard-{name}"))).unwrap();
        for prefix in ["notes/", "./notes/../notes/", "linked/", "soft-", "hard-"] {
            sandbox.try_run(&format!("export notes/train.csv -o {prefix}{name}")).exits(1).says(what);
        }
        let appended = File::options().append(true).open(&path).unwrap();
        let output = sandbox.command("export notes/train.csv").stdout(appended).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn a_failed_export_leaves_the_old_file_whole() {
    let sandbox = Sandbox::with("a.csv", b"text\ncaf\xe9\n");
    sandbox.write("out.csv", PAIRS);
    sandbox.open("a.csv --encoding windows-1252").press("e 发热<c-s>a").quit();
    sandbox.try_run("export a.csv -o out.csv").exits(1).says("cannot hold");
    assert_eq!(sandbox.read("out.csv"), PAIRS);
    assert_eq!(sandbox.files(), ["a.csv", "a.csv.curate", "out.csv"]);
}

#[test]
fn an_edited_note_ships_with_the_export() {
    let sandbox = Sandbox::with_samples();
    let notes = sandbox.read("notes/patient_notes.csv");
    sandbox.open("notes/train.csv").press("e<c-home>Seen today. <c-s>").quit();
    sandbox.run("accept notes/train.csv --where is:any");
    sandbox.try_run("export notes/train.csv").exits(2).says("more than one file");

    let reviewed = sandbox.contents("notes/train.csv --where is:accepted");
    for out in ["notes/kept.csv", "elsewhere.csv", "flat.jsonl"] {
        sandbox.run(&format!("export notes/train.csv -o {out}"));
        assert_eq!(sandbox.contents(out), reviewed, "{out}");
        assert_eq!(sandbox.list(out)[1].spans[0].ranges, [(17, 22)]);
    }
    assert_eq!(sandbox.read("notes/patient_notes.csv"), notes);
}

#[test]
fn an_edit_leaves_the_rest_of_its_row_as_it_was() {
    let object =
        r#"{"z": 9007199254740993, "a": 1.10, "n": null, "text": "old", "id": "00016", "at": "2024-03-01T09:00:00"}"#;
    for (name, input) in [
        ("a.csv", "z,a,id,n,m,at,text\n9007199254740993,1.10,00016,null,NA,2024-03-01T09:00:00,old\n".to_owned()),
        ("a.jsonl", format!("{object}\n{{\"text\": \"other\", \"extra\": [1.0]}}\n")),
        ("a.json", format!("[\n  {object}\n]\n")),
    ] {
        let sandbox = Sandbox::with(name, &input);
        sandbox.review(name).rewrite(0, "text", "new").unwrap();
        assert_eq!(sandbox.run(&format!("export {name} --where is:any")).stdout, input.replace("old", "new"));
    }
}

#[test]
fn spans_get_a_column_and_their_labels_are_not_escaped() {
    let sandbox = Sandbox::with("a.csv", "text\nHas fever\n");
    sandbox.open("a.csv --labels 发热").press("vw<enter>a").quit();
    assert_snapshot!(sandbox.run("export a.csv").stdout, @r#"
    text,spans
    Has fever,"[{""start"":4,""end"":9,""label"":""发热"",""text"":""fever""}]"
    "#);
    assert_snapshot!(sandbox.run("export a.csv --format jsonl").stdout, @r#"{"text":"Has fever","spans":[{"start":4,"end":9,"label":"发热","text":"fever"}]}"#);
}
