//! Spans that do not fit their text, and rows that lack their note or feature, are kept as they are.

use curate::model::Status;

use crate::sources::mark;
use crate::support::Sandbox;

const BAD: [&str; 3] = [
    r#"{"start":40,"end":50,"label":"X"}"#,
    r#"{"start":9,"end":4,"label":"X"}"#,
    r#"{"start":4,"end":9,"label":"X","text":"cough"}"#,
];

fn problems(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let listed = sandbox.run(&format!("list --json {file} --where has:problem")).stdout;
    let of_line = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["problems"].take();
    listed.lines().flat_map(|line| serde_json::from_value::<Vec<String>>(of_line(line)).unwrap()).collect()
}

fn ranges(sandbox: &Sandbox, file: &str) -> Vec<Vec<(usize, usize)>> {
    let sorted = |item: &crate::support::Listed| item.content().1.into_iter().flat_map(|span| span.ranges).collect();
    sandbox.list(file).iter().map(sorted).collect()
}

#[test]
fn bad_spans_stay_put_through_edits_marks_and_exports() {
    let sandbox = Sandbox::with("s.jsonl", format!("{{\"text\":\"Has fever\",\"spans\":[{}]}}\n", BAD.join(",")));
    let expected = [
        "span 40–50 ends past the text's 9 characters",
        "span 9–4 is reversed",
        "span 4–9 covers \"fever\" but quotes \"cough\"",
    ];
    assert_eq!(problems(&sandbox, "s.jsonl"), expected);
    assert_eq!(sandbox.stats("s.jsonl")["with_problems"], 1);
    let mut review = sandbox.review("s.jsonl");
    mark(&mut review, 0, "text", "X", (0, 3));
    review.rewrite(0, "text", "Pt: Has fever").unwrap();
    review.decide(&[0], Status::Accepted).unwrap();
    for out in ["out.jsonl", "out.json", "out.csv", "out.tsv"] {
        sandbox.run(&format!("export s.jsonl -o {out}"));
        assert_eq!(ranges(&sandbox, out), [[(4, 7), (4, 9), (9, 4), (40, 50)]], "{out}");
        assert_eq!(problems(&sandbox, out).len(), 3, "{out}");
    }
    assert!(BAD.iter().all(|span| sandbox.read("out.jsonl").contains(span)));
}

#[test]
fn a_span_cell_that_cannot_be_read_is_never_written_over() {
    let cell = r#""spans":[{"start":-1,"end":3,"label":"X"}]"#;
    let row = format!("{{\"text\":\"Has fever\",{cell}}}\n");
    let sandbox = Sandbox::with("s.jsonl", row.repeat(2) + "{\"text\":\"a\",\"spans\":[{\"start\":0,\"end\":1}]}\n");
    let mut review = sandbox.review("s.jsonl");
    mark(&mut review, 1, "text", "SX", (4, 9));
    review.decide(&[0, 1, 2], Status::Accepted).unwrap();
    sandbox.run("export s.jsonl -o out.jsonl");
    assert!(sandbox.read("out.jsonl").starts_with(&row));
    assert_eq!(sandbox.read("out.jsonl").matches(cell).count(), 2);
    assert_eq!(ranges(&sandbox, "out.jsonl"), [vec![], vec![(4, 9)], vec![(0, 1)]]);
    assert_eq!(problems(&sandbox, "out.jsonl").len(), 2);
}

#[test]
fn rows_without_their_note_or_feature_keep_their_spans() {
    let sandbox = Sandbox::with("patient_notes.csv", "pn_num,case_num,pn_history\n16,0,Has fever\n");
    sandbox.write("features.csv", "feature_num,case_num,feature_text\n0,0,Fever\n1,0,Cough\n");
    let rows = [
        "id,case_num,pn_num,feature_num,annotation,location",
        "a,0,16,0,\"['cough', 'x']\",\"['4 9', '9 4']\"",
        "b,0,16,1,['x'],['-1 3']",
        "c,0,16,55,['x'],['70 80']",
        "d,0,99,0,['hot'],['0 3']\n",
    ];
    sandbox.write("train.csv", rows.join("\n"));
    for file in ["train.csv", "patient_notes.csv"] {
        let all = problems(&sandbox, file).join("\n");
        assert!(all.contains("no row with feature_num 55") && all.contains("no row with pn_num 99"), "{all}");
        let mut review = sandbox.review(file);
        mark(&mut review, 0, "pn_history", "Fever", (0, 3));
        review.rewrite(0, "pn_history", "Pt: Has fever").unwrap();
        assert!(review.rewrite(3, "pn_history", "hot").unwrap_err().message.contains("no row with pn_num 99"));
        review.decide(&[0, 1, 2, 3], Status::Accepted).unwrap();
        for out in ["out.csv", "out.jsonl"] {
            sandbox.run(&format!("export {file} -o {out}"));
            assert_eq!(ranges(&sandbox, out), [vec![(4, 7), (4, 9), (9, 4)], vec![], vec![(70, 80)], vec![(0, 3)]]);
            assert_eq!(sandbox.stats(out)["with_problems"], 4);
        }
        assert!(sandbox.read("out.csv").ends_with(&rows[2..].join("\n")));
    }
}

#[test]
fn every_table_says_that_it_took_a_bad_span_along() {
    let sandbox = Sandbox::with("a.jsonl", r#"{"text":"A rash","label":[[2,60,"SX"]]}"#);
    for extension in ["csv", "parquet", "xlsx"] {
        sandbox.run(&format!("export a.jsonl --where is:any -o b.{extension}")).says("1 item with a problem");
    }
}

#[test]
fn a_span_out_of_range_is_no_disagreement_with_a_model() {
    let line =
        |text: &str, end: usize| format!("{{\"id\":\"{text}\",\"text\":\"{text}\",\"label\":[[0,{end},\"SX\"]]}}\n");
    let sandbox = Sandbox::with("a.jsonl", line("rash", 9000) + &line("gout", 4));
    sandbox.write("model.jsonl", line("rash", 2) + &line("gout", 2));
    sandbox.run("suggest a.jsonl --predictions model.jsonl");
    assert_eq!(sandbox.list("a.jsonl --sort worst")[0].text("text"), "gout");
}

#[test]
fn changed_line_ends_are_named_as_the_cause() {
    let sandbox = Sandbox::with(
        "a.jsonl",
        r#"{"text":"Well.\nNo rash.","spans":[{"start":10,"end":14,"label":"X","text":"rash"}]}"#,
    );
    assert!(sandbox.run("list a.jsonl --json").stdout.contains("count CRLF line ends, but the text was saved with LF"));
}
