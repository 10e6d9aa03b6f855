use std::collections::BTreeSet;

use curate::model::Status;

use super::{accepted, exported, rows, spoken};
use crate::support::Sandbox;

/// Sixty items from thirty sources. The first two sources share a question and its answer.
fn sixty() -> Sandbox {
    let row = |n: u64| {
        let word = if n == 2 { 1 } else { n }.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        format!("{n},source {},ask {word:x},say {word:o}\n", n / 2)
    };
    accepted("a.csv", &format!("id,source,instruction,solution\n{}", String::from_iter((0..60).map(row))))
}

fn sides(sandbox: &Sandbox, seed: u64) -> [BTreeSet<u64>; 3] {
    sandbox.run(&format!("export a.csv -o b.jsonl --split 60/20/20 --seed {seed}")).says("keeping 29 sets whole");
    ["train", "validation", "test"].map(|side| {
        let rows = rows(&sandbox.read(&format!("b.{side}.jsonl")));
        rows.iter().map(|row| row["id"].as_str().unwrap().parse().unwrap()).collect()
    })
}

#[test]
fn a_split_is_seeded_and_keeps_sources_and_duplicates_together() {
    let sandbox = sixty();
    for seed in 0..6 {
        let sides = sides(&sandbox, seed);
        assert_eq!(sides.iter().map(BTreeSet::len).sum::<usize>(), 60);
        for (side, share) in sides.iter().zip([36, 12, 12]) {
            assert!(side.len().abs_diff(share) < 4, "{sides:?}");
            assert!(side.iter().all(|id| side.contains(&(id ^ 1))) && side.contains(&1) == side.contains(&2));
        }
    }
    assert_eq!(sides(&sandbox, 1), sides(&sandbox, 1));
    assert_ne!(sides(&sandbox, 1), sides(&sandbox, 2));
    assert!(!sandbox.path("b.jsonl").exists());
}

#[test]
fn a_split_writes_all_of_its_files_or_none() {
    let sandbox = sixty();
    std::os::unix::fs::symlink("a.csv", sandbox.path("b.test.csv")).unwrap();
    let before = sandbox.files();
    sandbox.try_run("export a.csv -o b.csv --split 80/20 --card").exits(1).says("it is the input");
    sandbox.try_run("export a.csv -o c.csv --split 80/20 --where id=1").exits(1).says("cannot split");
    sandbox.try_run("export a.csv -o c.csv --split 80/10").exits(2).says("add up to 100");
    sandbox.try_run("export a.csv --split 80/20").exits(2).says("-o FILE");
    assert_eq!(sandbox.files(), before);
}

#[test]
fn each_side_of_a_split_has_its_own_joined_files() {
    let sandbox = Sandbox::with_samples();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.run("export notes/train.csv --where is:any -o out/b.csv --split 50/50");
    let mut reopened = [spoken(&sandbox, "out/b.train.csv"), spoken(&sandbox, "out/b.test.csv")].concat();
    let mut all = spoken(&sandbox, "notes/train.csv");
    reopened.sort();
    all.sort();
    assert_eq!(reopened, all);
    for side in ["train", "test"] {
        assert_eq!(sandbox.stats(&format!("out/b.{side}.csv"))["with_problems"], 0);
    }
}

#[test]
fn a_card_tells_how_the_review_was_done_and_replaces_only_itself() {
    let sandbox = Sandbox::with_pairs();
    let mut review = sandbox.review("pairs.csv");
    review.start_audit(&[0, 1], 2, 0).unwrap();
    review.rewrite(0, "solution", "Up to 20 minutes").unwrap();
    review.decide(&[0], Status::Accepted).unwrap();
    review.decide(&[1], Status::Rejected).unwrap();
    drop(review);
    sandbox.run("accept pairs.csv --where is:pending");
    let export = "export pairs.csv -o b.jsonl --format messages --card";
    sandbox.run(export);
    sandbox.run(export);
    let card = sandbox.read("README.md");
    for part in
        ["path: \"b.jsonl\"", "| rejected | 1 | 0 |", "one by one | 1 |", "read | 3 |", "redaction | 1 |", "2 of 2 bad"]
    {
        assert!(card.contains(part), "{part} in {card}");
    }
    assert!(!card.contains("minutes") && !card.contains("tester"));
    for theirs in ["# Mine\n".to_owned(), card.replace("# Dataset card", "# Sprains")] {
        sandbox.write("README.md", &theirs);
        sandbox.try_run(export).exits(1).says("will not replace");
        assert_eq!(sandbox.read("README.md"), theirs);
    }
}

#[test]
fn review_columns_go_beside_the_inputs_own() {
    let sandbox = accepted("a.csv", "question,answer,status\nQ,A,final\n");
    let mut review = sandbox.review("a.csv");
    review.toggle_tag(&[0], "vague").unwrap();
    review.comment(0, "Hm, \"no\"").unwrap();
    drop(review);
    let (header, cells) = ("review_status,tags,comment,reviewer\n", "accepted,vague,\"Hm, \"\"no\"\"\",tester\n");
    let table = sandbox.run("export a.csv --with-review").stdout;
    assert_eq!(table, format!("question,answer,status,{header}Q,A,final,{cells}"));
    let opengpt = sandbox.run("export a.csv --with-review --format opengpt").stdout;
    assert_eq!(opengpt, format!("text,raw_data_id,{header}<|user|> Q <|eos|> <|ai|> A <|eos|> <|eod|>,,{cells}"));
    for format in ["jsonl", "messages", "spans"] {
        assert_eq!(exported(&sandbox, &format!("a.csv --with-review --format {format}"))[0]["tags"], "vague");
    }
}

#[test]
fn the_reviewer_exports_with_flags() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.wait_for("Up to 45 minutes");
    terminal.press("ara:export-with<enter>").wait_for("--split 80/10/10 --card");
    terminal.press("<enter>").wait_for("Export as");
    terminal.press("kto<enter>").wait_for("pairs.kto.jsonl");
    terminal.press("<enter>").wait_for("wrote 3 items");
    assert_eq!(rows(&sandbox.read("pairs.kto.test.jsonl")).len(), 1);
}

#[test]
fn a_split_does_not_replace_the_test_set_that_it_was_checked_against() {
    let sandbox = sixty();
    let test_set = "instruction,solution\nWhat is a cold?,A virus.\n";
    sandbox.write("b.test.csv", test_set);
    let export = "export a.csv --against b.test.csv --where -check:test-overlap -o b.csv --split 80/20";
    sandbox.try_run(export).exits(1).says("it is the test set");
    assert_eq!(sandbox.read("b.test.csv"), test_set);
}

/// An item for each start, whose answer is the hundred numbered words from there.
fn overlapping(starts: &[usize]) -> Sandbox {
    let row = |start: &usize| format!("Count,{}\n", String::from_iter((*start..start + 100).map(|n| format!("w{n} "))));
    accepted("a.csv", &format!("instruction,solution\n{}", String::from_iter(starts.iter().map(row))))
}

#[test]
fn a_split_keeps_a_rejected_item_with_its_near_duplicate() {
    let sandbox = overlapping(&[0, 1, 500]);
    sandbox.review("a.csv").decide(&[0], Status::Rejected).unwrap();
    sandbox.run("export a.csv --format kto -o b.jsonl --split 50/50").says("keeping 2 sets whole");
}

#[test]
fn a_split_keeps_a_chain_of_near_duplicates_together() {
    // The first and the third are each like the second, and not like each other.
    overlapping(&[0, 7, 14, 500]).run("export a.csv -o b.csv --split 50/50").says("keeping 2 sets whole");
}

#[test]
fn each_side_of_a_brat_split_is_a_folder() {
    let sandbox = accepted("a.jsonl", "{\"text\":\"A rash\",\"spans\":[]}\n{\"text\":\"Gout\",\"spans\":[]}\n");
    sandbox.write("b.test/mine.txt", "mine");
    let export = "export a.jsonl --format brat -o b --split 50/50 --card";
    sandbox.try_run(export).exits(1).says("not an empty folder");
    assert!(!sandbox.path("b.train").exists());
    std::fs::remove_file(sandbox.path("b.test/mine.txt")).unwrap();
    sandbox.run(export);
    let mut texts = ["b.train", "b.test"].map(|side| sandbox.list(side)[0].text("text").to_owned());
    texts.sort();
    assert_eq!(texts, ["A rash", "Gout"]);
    assert!(sandbox.read("README.md").starts_with("# Dataset card"));
}
