//! Merging annotated copies of the data.

use crate::support::Sandbox;

const PAIRS: &str = "id,instruction,solution\n1,Q1,A1\n2,Q2,A2\n3,Q3,A3\n";

fn reviewers(sandbox: &Sandbox, file: &str) -> String {
    let line = |one: &serde_json::Value| format!("{} {}", one["name"].as_str().unwrap(), one["answered"]);
    Vec::from_iter(sandbox.stats(file)["reviewers"].as_array().unwrap().iter().map(line)).join(", ")
}

fn with_notes() -> Sandbox {
    let sandbox = Sandbox::with("notes/1.txt", "No fever, dry cough.\n");
    sandbox.write("notes/2.txt", "Takes aspirin.\n");
    sandbox
}

#[test]
fn copies_in_other_formats_agree_whatever_their_order_and_spacing() {
    let sandbox = with_notes();
    sandbox.write("ana/x.txt", "Takes aspirin.\r\n");
    sandbox.write("ana/y.txt", "No fever, dry cough.");
    sandbox.write("ana/y.ann", "T1\tSX 10 19\tdry cough\n");
    sandbox.write("ben.conll", "No\tO\nfever\tO\n,\tO\ndry\tB-SX\ncough\tI-SX\n.\tO\n\nOther\tO\n");
    sandbox.write("export.jsonl", r#"{"id":7,"text":"No fever, dry cough.","label":[[10,19,"SX"]]}"#);
    let merged = sandbox.run("merge notes ana ben.conll cy=export.jsonl");
    merged.says("ana: left out 1 item with no answer").says("ben.conll: left out 1 item with no match");
    assert_eq!((reviewers(&sandbox, "notes"), sandbox.statuses("notes")), ("ana 1, ben 1, cy 1".into(), "ap".into()));
    assert!(sandbox.run("list notes --json").stdout.contains(r#""ranges":[[10,19]],"text":"dry cough""#));
    assert_eq!(sandbox.review("notes").labels(), ["SX"]);
}

#[test]
fn merging_again_changes_nothing_and_a_changed_copy_replaces_its_answers() {
    let sandbox = Sandbox::with("first/a.csv", "text,label\nx,yes\ny,no\nx,no\n");
    sandbox.write("ben/a.csv", "text,label\ny,no\nx,yes\nx,maybe\n");
    sandbox.run("merge first/a.csv ben/a.csv").says("count as first's").says("1 item disputed");
    sandbox.run("merge first/a.csv ben/a.csv").says("nothing new");
    sandbox.write("ben/a.csv", "text,label\ny,no\nx,yes\nx,no\n");
    sandbox.run("merge first/a.csv ben/a.csv");
    assert_eq!(
        (reviewers(&sandbox, "first/a.csv"), sandbox.statuses("first/a.csv")),
        ("ben 3, first 3".into(), "aaa".into())
    );
    sandbox.run("undo first/a.csv");
    assert_eq!(sandbox.statuses("first/a.csv"), "aap");
}

#[test]
fn a_copy_brings_its_edits_and_verdicts_from_its_review_or_its_review_columns() {
    for copy in ["ana.csv", "ana-export.jsonl"] {
        let sandbox = Sandbox::with("a.csv", PAIRS);
        sandbox.write("ana.csv", PAIRS);
        sandbox.run("replace ana.csv A1 Better --where id=1");
        sandbox.run("accept ana.csv --where id=1");
        sandbox.run("reject ana.csv --where id=2");
        sandbox.run("export ana.csv --where is:any --with-review -o ana-export.jsonl");
        sandbox.run(&format!("merge a.csv {copy}"));
        assert_eq!(sandbox.statuses("a.csv"), "arp");
        assert_eq!(sandbox.run("export a.csv").stdout, "id,instruction,solution\n1,Q1,Better\n");
    }
}

#[test]
fn another_dataset_is_refused_even_if_its_ids_are_the_same() {
    let sandbox = Sandbox::with("a.csv", PAIRS);
    sandbox.write("ana.csv", PAIRS);
    sandbox.write("other.csv", "id,instruction,solution\n1,Why,Because\n2,When,Now\n");
    sandbox.try_run("merge a.csv ana.csv other.csv").exits(1).says("other.csv is another dataset");
    assert!(!sandbox.path("a.csv.curate").exists());
}

#[test]
fn redacting_finds_what_stands_only_in_anothers_edit_or_comment() {
    for query in ["is:any", "example.org"] {
        let sandbox = Sandbox::with("a.csv", PAIRS);
        sandbox.write(
            "ana.csv",
            "id,instruction,solution,status,comment\n1,Q1,Ask jo@example.org,accepted,from al@example.org\n",
        );
        sandbox.run("merge a.csv ana.csv");
        let addresses = || sandbox.run("export a.csv --with-review").stdout.matches("@example.org").count();
        assert_eq!(addresses(), 2);
        sandbox.run(&format!("redact a.csv --where {query}")).says("2 identifiers");
        assert_eq!(addresses(), 0);
    }
}

#[test]
fn a_copy_that_came_with_its_own_notes_is_read_against_them() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("replace train.csv Mother 'His mother' --where is:any --review ana.curate");
    sandbox.write("ana/.keep", "");
    sandbox.run("export train.csv --where is:any --review ana.curate -o ana/train.csv");
    sandbox.run("merge train.csv ana/train.csv --only-copies");
    let listed = sandbox.run("list train.csv --json --where id=00017_001").stdout;
    assert!(listed.contains("His mother had") && listed.contains(r#""ranges":[[17,21]],"text":"clot""#), "{listed}");
}

#[test]
fn a_copys_empty_list_and_its_faults_are_not_lost() {
    let sandbox = Sandbox::with("a.jsonl", "{\"text\":\"Took aspirin\"}\n{\"text\":\"Well\"}\n");
    let wrong = r#"{"text":"Took aspirin","spans":[{"start":0,"end":4,"label":"DRUG","text":"aspirin"}]}"#;
    sandbox.write("ana.jsonl", format!("{wrong}\n{{\"text\":\"Well\",\"spans\":[]}}\n"));
    sandbox.run("merge a.jsonl ana.jsonl").says("as written in 1 item with a problem");
    assert!(sandbox.run("export a.jsonl").stdout.ends_with("{\"text\":\"Well\",\"spans\":[]}\n"));
}

#[test]
fn the_notes_point_to_a_review_of_their_answers_which_merges_in() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("reject train.csv --where id=00017_001");
    sandbox.run("stats patient_notes.csv").says("train.csv has a review of its own");
    sandbox.run("merge patient_notes.csv train.csv.curate");
    assert_eq!(sandbox.statuses("patient_notes.csv"), "pppr");
}
