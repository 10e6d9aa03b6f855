use serde_json::Value;

use crate::support::{Sandbox, real_data};

fn agreement(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("agreement {arguments} --json")).stdout).unwrap()
}

#[track_caller]
fn assert_near(figure: &Value, expected: f64, tolerance: f64) {
    assert!((figure.as_f64().unwrap() - expected).abs() < tolerance, "{figure} is not {expected}");
}

/// Model-written tables: a reviewer a string, a class a letter, and a dot where the answer is missing.
/// The figures are the mean of scikit-learn's `cohen_kappa_score` and the `krippendorff` package's nominal alpha.
#[test]
fn kappa_and_alpha_equal_those_of_the_python_packages() {
    let cases: [(&[&str], f64, f64); 4] = [
        (&["aabbabab", "aabbbbaa"], 0.5000000000, 0.5312500000),
        (&["abcabc.a.b", "abcbbcca..", ".bcaaacab.", "a.c.b.c..c"], 0.6234848485, 0.5846153846),
        (&["abab", "baba"], -1.0000000000, -0.7500000000),
        (&["aaab", "aaaa", "aa.b"], 0.3333333333, 0.4444444444),
    ];
    for (table, kappa, alpha) in cases {
        let texts: String = (0..table[0].len()).map(|row| format!("note {row}\n")).collect();
        let sandbox = Sandbox::with("a.csv", format!("text\n{texts}"));
        for (reviewer, classes) in table.iter().enumerate() {
            let row = |(row, class): (usize, char)| format!("note {row},{class}\n").replace('.', "");
            let rows: String = classes.chars().enumerate().map(row).collect();
            sandbox.write(format!("r{reviewer}.csv"), format!("text,label\n{rows}"));
            sandbox.run(&format!("merge a.csv r{reviewer}.csv"));
        }
        let figures = agreement(&sandbox, "a.csv");
        assert_near(&figures["cohen_kappa"], kappa, 1e-9);
        assert_near(&figures["krippendorff_alpha"], alpha, 1e-9);
    }
}

#[test]
fn verdicts_are_compared_where_there_are_no_classes_and_a_missing_figure_has_a_reason() {
    let sandbox = Sandbox::with("a.csv", "id,instruction,solution\n1,Q1,A1\n2,Q2,A2\n3,Q3,A3\n4,Q4,A4\n");
    for (name, last_accepted) in [("ana", 2), ("ben", 3)] {
        sandbox.try_run("agreement a.csv").exits(1).says("needs two reviewers");
        sandbox.run(&format!("accept a.csv --where id<={last_accepted} --reviewer {name}"));
        sandbox.run(&format!("reject a.csv --where id>{last_accepted} --reviewer {name}"));
    }
    assert_near(&agreement(&sandbox, "a.csv")["cohen_kappa"], 0.5, 1e-9);
    let alike = agreement(&sandbox, "a.csv --where id<3");
    assert!(alike["cohen_kappa"].is_null() && alike["span_f1"].is_null());
    assert!(alike["undefined"]["cohen_kappa"].as_str().unwrap().contains("one answer throughout"));
    let stats = sandbox.stats("a.csv");
    assert_eq!((&stats["disputed"], &stats["reviewers"][1]["answered"]), (&1.into(), &4.into()));
}

#[test]
fn an_edit_does_not_shift_spans_against_the_others() {
    let row = |text: &str, start: usize, end: usize| {
        format!(r#"{{"id":1,"text":"{text}","spans":[{{"start":{start},"end":{end},"label":"SX"}}]}}"#)
    };
    let sandbox = Sandbox::with("ana.jsonl", row("has a dry cough", 6, 15));
    sandbox.write("ben.jsonl", row("She has a dry cough", 14, 19));
    sandbox.run("merge ana.jsonl ben.jsonl");
    let figures = agreement(&sandbox, "ana.jsonl");
    assert_near(&figures["span_f1"], 0.0, 1e-9);
    assert_near(&figures["span_char_f1"], 10.0 / 14.0, 1e-9);
}

#[test]
#[ignore = "needs real data"]
fn four_annotators_agree_as_bratiaa_reports() {
    for arguments in ["Lisa Maria Max Peter", "Max Peter Max Maria Lisa", "texts Lisa Maria Max Peter"] {
        let sandbox = Sandbox::with_copy_of(real_data("four-annotators"));
        for entry in std::fs::read_dir(sandbox.path("Lisa")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name.ends_with(".txt") {
                sandbox.write(format!("texts/{name}"), sandbox.read(&format!("Lisa/{name}")));
            }
        }
        sandbox.run(&format!("merge {arguments}"));
        let figures = agreement(&sandbox, arguments.split(' ').next().unwrap());
        assert_eq!(figures["reviewers"], serde_json::json!(["Lisa", "Maria", "Max", "Peter"]));
        assert_near(&figures["span_f1"], 0.890, 0.0005);
        assert_near(&figures["span_f1_sd"], 0.053, 0.0005);
    }
}

#[test]
fn settling_a_dispute_does_not_raise_agreement() {
    let sandbox = Sandbox::with("a.csv", "id,instruction,solution\n1,Q1,A1\n2,Q2,A2\n");
    let me = sandbox.review("a.csv").reviewer().to_owned();
    for (verb, query, name) in [("accept", "is:any", "ben"), ("accept", "id=1", &me), ("reject", "id=2", &me)] {
        sandbox.run(&format!("{verb} a.csv --where {query} --reviewer {name}"));
    }
    let mut review = sandbox.review("a.csv");
    let seen = Vec::from_iter(review.answers_to(1).into_iter().map(|(_, answer)| answer));
    let bens = review.others().next().unwrap().1.answer_to(review.id(1));
    review.settle_dispute(1, "ben", &bens, &seen).unwrap();
    assert_eq!(sandbox.statuses("a.csv"), "aa");
    assert_eq!(agreement(&sandbox, "a.csv")["verdicts"]["pairs"][0]["agreed"], 1);
}
