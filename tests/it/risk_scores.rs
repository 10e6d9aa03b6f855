//! A model's probabilities for chunks, judged by admission.

use serde_json::Value;

use crate::support::{Sandbox, real_data};

/// Admission 7 scores 0.7, admission 8 scores 0.8 and admission 9 scores 0.2.
const CHUNKS: &str =
    ",ID,TEXT,Label\n0,7.0,fell at home,1.0\n1,8.0,chest pain,0.0\n2,7.0,sent home,1.0\n3,9.0,a rash,0.0\n";
const LOGITS: &str = ",logits,pred_label,label\n0,0.9,1,1.0\n1,0.8,1,0.0\n2,0.1,0,1.0\n3,0.2,0,0.0\n";
const ONE_TABLE: &str =
    "hadm_id,text,readmitted,prob\n7,fell,True,0.9\n8,pain,False,0.8\n7,home,True,0.1\n9,rash,False,0.2\n";

fn with_logits(name: &str, logits: &str) -> Sandbox {
    let sandbox = Sandbox::with("test.csv", CHUNKS);
    sandbox.write(name, logits);
    sandbox
}

fn score(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("score {arguments} --json")).stdout).unwrap()
}

#[test]
fn scores_are_found_beside_named_or_in_the_table() {
    assert_eq!(score(&with_logits("logits_chunks.csv", LOGITS), "test.csv")["auroc"], 0.5);
    let named = with_logits("run2.csv", LOGITS);
    named.try_run("score test.csv").exits(1).says("--join FILE");
    assert_eq!(score(&named, "test.csv --join run2.csv")["admissions"], 3);
    assert_eq!(score(&named, "test.csv --predictions run2.csv")["auroc"], 0.5);
    assert_eq!(score(&Sandbox::with("t.csv", ONE_TABLE), "t.csv")["auroc"], 0.5);
    let unusual = Sandbox::with("t.csv", ONE_TABLE.replace("hadm_id,text,readmitted,prob", "visit,body,y,p"));
    assert_eq!(score(&unusual, "t.csv --group visit --text body --class y --score p")["auroc"], 0.5);
}

#[test]
fn a_higher_c_gives_the_top_chunk_more_weight() {
    let sandbox = with_logits("logits_chunks.csv", LOGITS);
    assert_eq!(score(&sandbox, "test.csv --c 100")["auroc"], 1.0);
    sandbox.try_run("score test.csv --c 0").exits(2).says("above 0");
}

#[test]
fn scores_that_do_not_fit_are_refused_with_the_first_mismatch() {
    for (logits, mismatch) in [
        (LOGITS.replace("3,0.2,0,0.0\n", ""), "p.csv has 3 rows but test.csv has 4"),
        (LOGITS.replace("0.1,0,1.0", "0.1,0,0.0"), "test.csv, row 3: \"Label\" is 1, but that row of p.csv has 0"),
        (LOGITS.replace("0.8", "2.5"), "p.csv, line 3: \"logits\" is 2.5, which is not a probability"),
        (LOGITS.replace("0.8", "nan"), "is nan, which is not a probability"),
        ("ID,logits\n7,0.1\n7,0.2\n8,0.3\n9,0.4\n".into(), "row 2: \"ID\" is 8, but that row of p.csv has another"),
    ] {
        for flag in ["--predictions", "--join"] {
            with_logits("p.csv", &logits).try_run(&format!("score test.csv {flag} p.csv")).exits(1).says(mismatch);
        }
    }
    for (old, new, mismatch) in [
        ("home,True", "home,False", "row 3: admission 7 has label 0 here and 1 in row 1"),
        ("0.8", "", "row 2: \"prob\" is empty"),
        ("rash,False", "rash,maybe", "row 4: \"readmitted\" is maybe, which is not 0 or 1"),
    ] {
        Sandbox::with("t.csv", ONE_TABLE.replace(old, new)).try_run("list t.csv").exits(1).says(mismatch);
    }
}

#[test]
fn a_file_that_is_merely_beside_is_taken_only_if_it_is_alone_and_fits() {
    let sandbox = with_logits("logits_chunks.csv", &LOGITS.replace("3,0.2,0,0.0\n", ""));
    sandbox.run("list test.csv").says("opened without scores: logits_chunks.csv has 3 rows");
    sandbox.try_run("score test.csv").exits(1).says("the same rows in the same order");
    sandbox.write("predictions.csv", LOGITS);
    sandbox.try_run("score test.csv").exits(1).says("logits_chunks.csv, predictions.csv");
}

#[test]
fn ordinary_classes_stay_as_they_are() {
    for table in ["id,text,label\n1,a,0\n2,b,1\n", "id,text,label,score\n1,a,0,4\n2,b,1,5\n"] {
        assert_eq!(Sandbox::with("t.csv", table).stats("t.csv")["preset"], "classification");
    }
}

#[test]
fn a_correction_is_one_step_and_its_export_opens_again() {
    let sandbox = with_logits("logits_chunks.csv", LOGITS);
    sandbox.review("test.csv").label_admissions(&[2], false).unwrap();
    let all = score(&sandbox, "test.csv");
    assert_eq!((&all["auroc"], &all["before_corrections"]["auroc"]), (&Value::Null, &0.5.into()));
    assert!(sandbox.run("score test.csv").stdout.contains("undefined, one class only"));
    assert_eq!(sandbox.run("export test.csv --where is:any").stdout, CHUNKS.replace(",1.0\n", ",0.0\n"));
    sandbox.run("export test.csv --where is:any -o out.csv");
    let again = score(&sandbox, "out.csv");
    assert_eq!((&again["positives"], &again["corrected"]), (&0.into(), &0.into()));
    sandbox.run("export test.csv --where is:any -o out2.jsonl");
    assert_eq!(score(&sandbox, "out2.jsonl")["positives"], 0);
    sandbox.run("undo test.csv");
    assert_eq!(sandbox.run("export test.csv --where is:any").stdout, CHUNKS);
}

#[test]
fn corrections_outlive_new_scores() {
    let joined = with_logits("logits_chunks.csv", LOGITS);
    let (in_table, new_logits) = (Sandbox::with("test.csv", ONE_TABLE), LOGITS.replace("0.8,1", "0.1,0"));
    for (sandbox, file, retrained) in
        [(joined, "logits_chunks.csv", new_logits), (in_table, "test.csv", ONE_TABLE.replace("0.8", "0.1"))]
    {
        sandbox.review("test.csv").label_admissions(&[1], true).unwrap();
        assert_eq!(score(&sandbox, "test.csv")["auroc"], 1.0);
        sandbox.write(file, retrained);
        let all = score(&sandbox, "test.csv");
        assert_eq!((&all["auroc"], &all["corrected"]), (&0.5.into(), &1.into()));
    }
}

#[test]
fn the_most_confidently_wrong_admission_comes_first_with_its_chunks_together() {
    let listed = Sandbox::with("t.csv", ONE_TABLE).run("list t.csv --sort wrong").stdout;
    assert_eq!(listed.lines().map(|line| &line[..1]).collect::<String>(), "2134");
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_readmission_layout_scores_as_scikit_learn_does() {
    let all = score(&Sandbox::with_copy_of(real_data("readmission-layout")), "test.csv");
    let figures =
        ["auroc", "auprc", "average_precision", "rp80"].map(|name| format!("{:.6}", all[name].as_f64().unwrap()));
    assert_eq!(figures, ["0.744929", "0.757585", "0.761712", "0.442623"]);
    assert_eq!((&all["chunks"], &all["admissions"]), (&361.into(), &120.into()));
}

#[test]
fn several_unreadable_labels_are_named_as_the_reason_for_having_no_score() {
    let sandbox = Sandbox::with("t.csv", "ID,TEXT,Label\n1,Well.,0\n2,Ill.,1\n3,Back.,unsure\n4,Home.,tbc\n");
    sandbox.write("model.csv", "logits\n0.1\n0.9\n0.8\n0.2\n");
    sandbox.try_run("score t.csv --join model.csv").exits(1).says("\"Label\" has others, such as \"unsure\"");
}

#[test]
fn a_confidence_in_the_chosen_class_is_not_taken_for_a_risk() {
    let sandbox = Sandbox::with("t.csv", "ID,TEXT,Label\n1,Well.,0\n2,Ill.,1\n");
    sandbox.write("model.csv", "pred_label,score\n0,0.9\n1,0.8\n");
    sandbox.try_run("score t.csv --predictions model.csv").exits(1).says("give the probability of 1");
}

#[test]
fn scores_whose_row_ids_are_in_another_order_are_refused() {
    let sandbox = Sandbox::with("t.csv", "chunk_id,ID,TEXT,Label\na,1,Well.,0\nb,2,Ill.,1\n");
    sandbox.write("model.csv", "chunk_id,score\nb,0.9\na,0.2\n");
    sandbox.try_run("score t.csv --predictions model.csv").exits(1).says("row 1: \"chunk_id\" differs");
}
