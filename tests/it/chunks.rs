//! `--format chunks`

use crate::support::Sandbox;

const NOTES: &str = "ROW_ID,SUBJECT_ID,HADM_ID,CHARTDATE,CHARTTIME,CATEGORY,TEXT
1,7,100.0,2150-01-03,,Discharge summary,\"went home,\r\nwell\"
2,8,200,2150-02-01,2150-02-01 09:00:00,Nursing,other stay
3,7,100,2150-01-02,2150-01-02 08:00:00,Nursing,second note
4,7,100,2150-01-01,,ECG,first
5,7,,2150-01-01,,ECG,outpatient
6,7,100,,,Nursing,undated
7,8,200,2150-02-03,2150-02-03 08:00:00,Nursing,late
8,9,300,2150-03-01,,ECG,unlisted
";
const ADMISSIONS: &str =
    "ROW_ID,SUBJECT_ID,HADM_ID,ADMITTIME\n1,8,200,2150-02-01 08:00:00\n2,7,100,2150-01-01 12:00:00\n";

fn accepted(notes: &str) -> Sandbox {
    let sandbox = Sandbox::with("notes.csv", notes);
    sandbox.run("accept notes.csv --where is:any");
    sandbox
}

#[test]
fn an_admissions_notes_are_joined_in_time_order_and_cut() {
    let outcome = accepted(NOTES).run("export notes.csv --format chunks --chunk-words 3");
    let outcome = outcome.says("cut 3 admissions into 5 chunks").says("1 item with no admission id");
    let expected = ",ID,TEXT,Label\n0,100.0,first second note,\n1,100.0,\"went home, well\",\n2,100.0,undated,\n\
        3,200,other stay late,\n4,300,unlisted,\n";
    assert_eq!(outcome.stdout, expected);
}

#[test]
fn the_first_hours_keep_only_notes_that_are_certainly_early() {
    let sandbox = accepted(NOTES);
    sandbox.try_run("export notes.csv --format chunks --first-hours 48").exits(2).says("no ADMITTIME column");
    sandbox.write("admissions.csv", ADMISSIONS);
    let mut outcome = sandbox.run("export notes.csv --format chunks --first-hours 48 --join admissions.csv");
    for reason in ["with only a date", "with no chart time", "written after", "with no admission time"] {
        outcome = outcome.says(&format!("1 item {reason}"));
    }
    assert_eq!(outcome.stdout, ",ID,TEXT,Label\n0,200,other stay,\n1,100,first second note,\n");
}

#[test]
fn a_split_keeps_each_admission_on_one_side_with_its_label() {
    let rows: String = (0..40).map(|row| format!("{},w{row},{}\n", row % 10, row % 2)).collect();
    let sandbox = accepted(&format!("encounter_id,text,label\n{rows}"));
    sandbox.run("export notes.csv --format chunks --split 70/30 -o out.csv");
    let sides = ["out.train.csv", "out.test.csv"].map(|name| sandbox.read(name));
    assert_eq!(sides.each_ref().map(|side| side.lines().count() - 1), [7, 3]);
    assert!(sides.concat().contains(",3,w3 w13 w23 w33,1\n"));
}

#[test]
fn an_admission_with_two_labels_is_refused() {
    let sandbox = accepted("hadm_id,text,label\n1,a,1\n1,b,1.0\n2,c,0\n2,d,1\n");
    sandbox.try_run("export notes.csv --format chunks").exits(1).says("different labels (first in item 3)");
    assert_eq!(sandbox.run("export notes.csv --format chunks --unfit skip").stdout, ",ID,TEXT,Label\n0,1,a b,1\n");
}

#[test]
fn a_mimic_table_opens_grouped_by_admission() {
    let review = Sandbox::with("notes.csv", NOTES).review("notes.csv");
    assert_eq!((review.group_members(0), &review.schema().class), (vec![0, 2, 3, 5], &None));
}
