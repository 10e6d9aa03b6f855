//! Inputs that are not one table: notes expanded by their features, and folders of texts.

use curate::model::{Span, Status};
use curate::review::Review;
use curate::text::Offsets;

use crate::support::{Sandbox, real_data};

const HEADER: &str = "id,case_num,pn_num,feature_num,annotation,location\n";
const FEVER: &str = "00016_000,0,00016,000,['fever'],['4 9']\n";

pub fn mark(review: &mut Review, row: u32, name: &str, label: &str, range: (usize, usize)) {
    let item = review.item(row).unwrap();
    let text = Offsets::new(&item.text(name).unwrap().text);
    review.replace_span(row, None, Some(Span::marked(name.into(), &text, label.into(), vec![range.into()]))).unwrap();
}

fn notes() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("patient_notes.csv", "pn_num,case_num,pn_history\n16,0,Has fever\n17,0,\"Dry\r\ncough\"\n20,1,Rash\n");
    sandbox.write("features.csv", "feature_num,case_num,feature_text\n0,0,Fever\n1,0,Cough\n100,1,Rash\n");
    sandbox
}

fn ids(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.list(arguments).into_iter().map(|item| item.id.unwrap_or_default()).collect::<Vec<_>>().join(" ")
}

#[test]
fn notes_expand_by_their_case_and_export_as_train_csv() {
    let sandbox = notes();
    sandbox.write("train.csv", format!("{HEADER}{FEVER}"));
    assert_eq!(ids(&sandbox, "patient_notes.csv"), "00016_000 00016_001 00017_000 00017_001 00020_100");
    sandbox.run("accept patient_notes.csv --where is:any").says("skipped 4 not yet annotated");
    let mut review = sandbox.review("patient_notes.csv");
    assert_eq!(review.group_members(2), [2, 3]);
    mark(&mut review, 3, "pn_history", "Cough", (5, 10));
    review.decide(&[2, 3], Status::Accepted).unwrap();
    let expected = format!("{HEADER}{FEVER}00017_000,0,17,0,[],[]\n00017_001,0,17,1,['cough'],['5 10']\n");
    assert_eq!(sandbox.run("export patient_notes.csv").stdout, expected);

    review.rewrite(3, "pn_history", "A dry\r\ncough").unwrap();
    sandbox.write("elsewhere/readme", "");
    let content = |arguments: &str| sandbox.list(arguments).iter().map(|item| item.content()).collect::<Vec<_>>();
    for out in ["done.csv", "elsewhere/train.csv", "done.jsonl"] {
        sandbox.run(&format!("export patient_notes.csv -o {out}"));
        assert_eq!(content(out), content("patient_notes.csv --where is:accepted"), "{out}");
    }
    for source in ["patient_notes.csv", "features.csv", "train.csv"] {
        sandbox.try_run(&format!("export patient_notes.csv -o {source}")).exits(1).says("will not export over");
    }
}

#[test]
fn decisions_survive_train_csv_appearing_and_growing() {
    let sandbox = notes();
    let mut review = sandbox.review("patient_notes.csv");
    mark(&mut review, 3, "pn_history", "Cough", (5, 10));
    review.decide(&[2, 3], Status::Accepted).unwrap();
    let respelled =
        format!(",ID,Case_Num,PN_NUM,feature_num,annotation,location,rater\n0,{}", FEVER.replace('\n', ",a\n"));
    for train in [format!("{HEADER}{FEVER}"), format!("{HEADER}00020_100,1,20,100,[],[]\n{FEVER}"), respelled] {
        sandbox.write("train.csv", train);
        assert_eq!(sandbox.statuses("patient_notes.csv"), "ppaap");
        assert_eq!(ids(&sandbox, "patient_notes.csv --where has:span"), "00016_000 00017_001");
    }
    let review = sandbox.review("patient_notes.csv");
    assert!(!review.dataset.table.input.has_changed());
    sandbox.write("train.csv", HEADER);
    assert!(review.dataset.table.input.has_changed());
}

#[test]
fn no_row_of_any_file_vanishes_in_the_expansion() {
    let sandbox = notes();
    sandbox.write("patient_notes.csv", "pn_num,case_num,pn_history\n16,0,Has fever\n30,7,No case\n");
    let (no_note, no_feature) = ("00099_000,0,99,0,['hot'],['0 3']\n", "00016_055,0,16,55,['Has'],['0 3']\n");
    sandbox.write("train.csv", format!("{HEADER}{no_note}{no_feature}{FEVER}{FEVER}"));
    assert_eq!(ids(&sandbox, "patient_notes.csv"), "00016_000 00016_000 00016_001 00016_055 00030_000 00099_000");
    assert_eq!(ids(&sandbox, "patient_notes.csv --where has:problem"), "00016_055 00030_000 00099_000");
    let exported = sandbox.run("export patient_notes.csv --where is:any").stdout;
    assert!(exported.contains(no_note) && exported.contains(no_feature), "{exported}");

    sandbox.write("train.csv", format!("{HEADER}{FEVER}1,2,3,4,5,6,7\n"));
    sandbox.try_run("list patient_notes.csv").exits(1).says("error: train.csv, line 3: the row has 7 cells");
}

#[test]
fn notes_are_plain_texts_without_features_or_when_asked() {
    let sandbox = notes();
    assert_eq!(sandbox.list("patient_notes.csv --text pn_history --labels SX").len(), 3);
    std::fs::rename(sandbox.path("features.csv"), sandbox.path("rubric.csv")).unwrap();
    assert_eq!(sandbox.stats("patient_notes.csv")["preset"], "text");
    assert_eq!(sandbox.list("patient_notes.csv --join rubric.csv").len(), 5);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn expanded_notes_hold_every_span_of_train_csv() {
    let sandbox = Sandbox::with_copy_of(real_data("nbme-layout"));
    let stats = sandbox.stats("patient_notes.csv");
    assert_eq!((stats["items"].as_u64(), stats["spans"].as_u64()), (Some(400), Some(635)));
    sandbox.run("accept patient_notes.csv --where is:any").says("skipped 80");
    let exported = sandbox.run("export patient_notes.csv").stdout;
    assert!(exported.lines().eq(sandbox.read("train.csv").lines()));
}

fn folder() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("notes/n10.txt", "\u{feff}Rash \n");
    sandbox.write("notes/n2.txt", "No cough.\r\nHas fever.");
    sandbox.write("notes/ward/a.TXT", "");
    sandbox.write("notes/._n2.txt", b"\0\x05\xff");
    sandbox
}

#[test]
fn a_folder_is_a_span_job_that_exports_as_span_jsonl() {
    let sandbox = folder();
    assert_eq!(ids(&sandbox, "notes/"), "n2.txt n10.txt ward/a.TXT");
    sandbox.run("accept notes --where is:any").says("skipped 3 not yet annotated");
    let mut review = sandbox.review("notes");
    mark(&mut review, 0, "text", "SX", (15, 20));
    review.decide(&[0, 1], Status::Accepted).unwrap();
    assert_eq!(sandbox.files(), ["notes", "notes.curate"]);
    sandbox.run("export notes -o out.jsonl");
    let expected = [
        r#"{"id":"n2.txt","text":"No cough.\r\nHas fever.","spans":[{"start":15,"end":20,"label":"SX","text":"fever"}]}"#,
        r#"{"id":"n10.txt","text":"Rash \n","spans":[]}"#,
    ];
    assert_eq!(sandbox.read("out.jsonl").lines().collect::<Vec<_>>(), expected);
    sandbox.try_run("export notes -o notes/ward/a.TXT").exits(1).says("will not export over");

    sandbox.write("notes/n1.txt", "New");
    assert_eq!(sandbox.statuses("notes"), "paap");
    for (inside, name) in [("notes", "."), ("notes/ward", "..")] {
        let mut command = sandbox.command(&format!("list {name} --where is:accepted --count"));
        assert_eq!(command.current_dir(sandbox.path(inside)).output().unwrap().stdout, b"2\n");
    }
}

#[test]
fn a_bad_file_is_an_item_that_names_it() {
    let sandbox = folder();
    sandbox.write("notes/n1.txt", b"caf\xe9");
    sandbox.write("notes/n1.pdf", "");
    let outcome = sandbox.try_run("export notes --where is:any").exits(1);
    let outcome = outcome.says("error: n1.txt: the text is not UTF-8").says("left out 1 file not named .txt");
    assert_eq!(outcome.stdout.lines().count(), 3);
    assert_eq!(sandbox.list("notes --encoding windows-1252")[0].text("text"), "café");
    sandbox.write("tables/a.csv", "text\na\n");
    sandbox.try_run("list tables").exits(1).says("has no .txt files");
}

#[test]
fn a_folders_export_is_as_private_as_its_most_private_file() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = folder();
    std::fs::set_permissions(sandbox.path("notes/n10.txt"), PermissionsExt::from_mode(0o600)).unwrap();
    sandbox.run("export notes --where is:any -o out.jsonl");
    assert_eq!(sandbox.path("out.jsonl").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_text_column_and_labels_make_any_table_a_span_job() {
    for table in ["body,category\nHas fever,a\n", "instruction,body,output\nq,Has fever,a\n"] {
        let sandbox = Sandbox::with("t.csv", table);
        sandbox.run("accept t.csv --text body --labels SX,DRUG --where is:any").says("skipped 1 not yet annotated");
        let mut review = sandbox.review("t.csv");
        assert_eq!((review.labels().join(","), review.classes().len()), ("SX,DRUG".into(), 0));
        mark(&mut review, 0, "body", "SX", (4, 9));
        sandbox.run("export t.csv --where is:any -o out.csv");
        assert_eq!(sandbox.list("out.csv --text body")[0].spans[0].text, "fever");
    }
}
