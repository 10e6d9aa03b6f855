//! The checks that compare items.

use std::collections::HashSet;

use curate::checks::Checker;
use curate::model::Status;
use curate::progress::Progress;
use curate::review::{Review, Snapshot};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Sandbox, real_data};

fn lines(rows: impl IntoIterator<Item = Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// The first word is the instruction, and the rest its solution.
fn pairs(texts: &[Vec<String>]) -> Sandbox {
    let pair = |words: &Vec<String>| json!({"instruction": words[0], "solution": words[1..].join(" ")});
    Sandbox::with("d.jsonl", lines(texts.iter().map(pair)))
}

fn prose(random: &mut Rng, length: usize) -> Vec<String> {
    (0..length).map(|_| format!("w{}", random.u32(..50_000))).collect()
}

fn reworded(random: &mut Rng, words: &[String], places: impl IntoIterator<Item = usize>) -> Vec<String> {
    let mut words = words.to_vec();
    places.into_iter().for_each(|at| words[at] = format!("x{}", random.u64(..)));
    words
}

fn jaccard(a: &[String], b: &[String]) -> f64 {
    let [a, b]: [HashSet<_>; 2] = [a, b].map(|words| words.windows(3).collect());
    a.intersection(&b).count() as f64 / a.union(&b).count() as f64
}

/// Each flagged row and its twin, from 1.
#[track_caller]
fn twins(sandbox: &Sandbox, arguments: &str, check: &str) -> Vec<(usize, usize)> {
    let pair = |line| {
        let item: Value = serde_json::from_str(line).unwrap();
        let finding = item["findings"].as_array().unwrap().iter().find(|finding| finding["check"] == check).unwrap();
        let twin = &finding[if check == "test-overlap" { "test_twin" } else { "twin" }];
        (item["row"].as_u64().unwrap() as usize, twin.as_u64().unwrap() as usize)
    };
    sandbox.run(&format!("list --json {arguments} --where check:{check}")).stdout.lines().map(pair).collect()
}

#[test]
fn rejecting_the_view_keeps_one_of_each_even_if_the_first_is_gone() {
    let sandbox =
        Sandbox::with("d.csv", "id,source,prompt,response\n1,s,p,r\n2,s,p,r \n3,t,p,r\n4,s,p,r\n5,,,\n6,,,\n");
    assert_eq!(twins(&sandbox, "d.csv", "duplicate"), [(2, 1), (4, 1)]);
    sandbox.run("reject d.csv --where id=1");
    assert_eq!(twins(&sandbox, "d.csv", "duplicate"), [(4, 2)]);
    sandbox.run("reject d.csv --where check:duplicate");
    assert_eq!(sandbox.statuses("d.csv"), "rpprpp");
}

#[test]
fn a_near_duplicate_is_over_the_threshold_with_an_item_that_is_kept() {
    let random = &mut Rng::with_seed(1);
    let first = prose(random, 70);
    let second = reworded(random, &first, [10, 20]);
    let third = reworded(random, &second, [30, 40]);
    let sandbox = pairs(&[first, second.clone(), third, second]);
    assert_eq!(twins(&sandbox, "d.jsonl", "near-duplicate"), [(2, 1), (4, 1)]);
    assert_eq!(twins(&sandbox, "d.jsonl --similarity 0.6", "near-duplicate"), [(2, 1), (3, 1), (4, 1)]);
    assert_eq!(twins(&sandbox, "d.jsonl --similarity 1", "near-duplicate"), []);
    let mut review = sandbox.review("d.jsonl");
    assert_eq!(Checker::default().clusters(&review, &Progress::default()).unwrap(), [[0, 1, 2, 3]]);
    review.decide(&[0], Status::Rejected).unwrap();
    assert_eq!(twins(&sandbox, "d.jsonl", "near-duplicate"), [(3, 2)]);
}

#[test]
fn planted_near_duplicates_are_found_and_every_pair_is_over_the_threshold() {
    let random = &mut Rng::with_seed(2);
    let mut texts: Vec<_> = (0..4000).map(|row| prose(random, 20 + row % 180)).collect();
    for row in 0..4000 {
        let length = texts[row].len();
        let places: Vec<_> = (0..=random.usize(..=length / 20)).map(|_| random.usize(..length)).collect();
        texts.push(reworded(random, &texts[row], places));
    }
    let planted = (0..4000).filter(|&row| jaccard(&texts[row], &texts[row + 4000]) >= 0.8).count();
    let found = twins(&pairs(&texts), "d.jsonl", "near-duplicate");
    println!("found {} of {planted}", found.len());
    assert!(found.iter().all(|(row, twin)| jaccard(&texts[row - 1], &texts[twin - 1]) >= 0.8));
    assert!((2000..3500).contains(&planted) && found.len() * 100 >= planted * 99);
}

#[test]
fn near_duplicates_are_found_among_items_that_share_a_template() {
    let random = &mut Rng::with_seed(3);
    let template = prose(random, 70);
    let mut texts: Vec<_> = (0..2000).map(|_| [template.clone(), prose(random, 30)].concat()).collect();
    for row in 0..500 {
        texts.push(reworded(random, &texts[row], [75, 85, 95]));
    }
    let found = twins(&pairs(&texts), "d.jsonl", "near-duplicate");
    println!("found {} of 500", found.len());
    assert!(found.iter().all(|(row, twin)| *row == twin + 2000) && found.len() >= 495);
}

#[test]
fn copies_take_a_linear_number_of_comparisons() {
    let text = prose(&mut Rng::with_seed(4), 12).join(" ");
    let copy =
        |source: usize, ending: String| json!({"source": source, "prompt": "Why?", "response": text.clone() + &ending});
    let exact: Vec<_> = (0..100_000).map(|_| copy(0, String::new())).collect();
    let near = (0..10_000).map(|row| copy(0, format!(" {row}"))).collect();
    let stock = (0..10_000).map(|row| copy(row, String::new())).collect();
    for (rows, clustered, most) in [(exact, 100_000, 200_000), (near, 10_000, 25_000), (stock, 0, 20_000)] {
        let checker = Checker::default();
        let sandbox = Sandbox::with("d.jsonl", lines(rows));
        let clusters = checker.clusters(&sandbox.review("d.jsonl"), &Progress::default()).unwrap();
        assert_eq!(clusters.first().map_or(0, Vec::len), clustered);
        assert!(checker.comparisons() <= most, "{}", checker.comparisons());
    }
}

#[test]
fn unspaced_scripts_are_compared_by_characters() {
    for text in
        ["扭伤后应当休息并用冰敷患处二十分钟，如果无法站立请尽快去看医生", "ควรพักและประคบเย็นบริเวณที่บาดเจ็บประมาณยี่สิบนาที"]
    {
        let longer = format!("{text}{}", text.chars().next().unwrap());
        let sandbox = Sandbox::with("d.jsonl", lines([json!({"text": text}), json!({"text": longer})]));
        assert_eq!(twins(&sandbox, "d.jsonl", "near-duplicate"), [(2, 1)]);
    }
}

#[test]
fn the_same_text_with_other_answers_is_a_conflict() {
    let classes = Sandbox::with("d.csv", "text,label\nSore,\nSore,ill\nSore,well\nSore,well\nSore,ill\n");
    assert_eq!(twins(&classes, "d.csv", "conflict"), [(3, 2), (4, 2)]);
    assert_eq!(twins(&classes, "d.csv", "duplicate"), [(1, 2), (4, 3), (5, 2)]);

    let row = |spans: Value| json!({"text": "Gout and flu", "spans": spans});
    let (gout, flu) = (json!([0, 4, "ILL"]), json!([9, 12, "ILL"]));
    let spans = Sandbox::with("d.jsonl", lines([json!([gout, flu]), json!([flu, gout]), json!([flu])].map(row)));
    assert_eq!(twins(&spans, "d.jsonl", "conflict"), [(3, 1)]);
    assert_eq!(twins(&spans, "d.jsonl", "duplicate"), [(2, 1)]);
}

#[test]
fn the_answers_in_preference_data_are_compared() {
    let asked = json!([{"role": "user", "content": "Hello"}]);
    let pair = |chosen| json!({"messages": asked, "chosen": chosen, "rejected": "No"});
    let sandbox = Sandbox::with("dpo.jsonl", lines(["Hi", "Good morning", "Hi"].map(pair)));
    assert_eq!(twins(&sandbox, "dpo.jsonl", "duplicate"), [(3, 1)]);
    assert_eq!(twins(&sandbox, "dpo.jsonl", "near-duplicate"), []);

    sandbox.write(
        "kto.jsonl",
        lines([true, false].map(|label| json!({"prompt": "a", "completion": "b", "label": label}))),
    );
    assert_eq!(twins(&sandbox, "kto.jsonl", "conflict"), [(2, 1)]);
    assert_eq!(twins(&sandbox, "kto.jsonl", "duplicate"), []);
}

#[test]
fn features_of_a_note_and_chunks_of_a_document_do_not_repeat_each_other() {
    let (notes, query) =
        (Sandbox::with_samples(), "--where 'check:duplicate or check:near-duplicate or check:conflict'");
    assert_eq!(notes.run(&format!("list notes/train.csv --count {query}")).stdout, "0\n");

    let chunks = Sandbox::with("d.csv", "doc,text\n1,No change\n1,No change\n1,No change.\n2,No change\n");
    chunks.write("chunks.toml", "inherits = 'text'\ngroup = ['doc']");
    assert_eq!(twins(&chunks, "d.csv --preset chunks.toml", "duplicate"), [(4, 1)]);
    assert_eq!(twins(&chunks, "d.csv --preset chunks.toml", "near-duplicate"), []);
}

#[test]
fn overlap_is_the_same_input_or_a_near_duplicate() {
    let random = &mut Rng::with_seed(5);
    let long = prose(random, 40).join(" ");
    let sandbox = Sandbox::with("d.csv", format!("q,a\nWhat is gout?,A joint pain\nFlu?,A virus\nWhy?,{long}\n"));
    sandbox.write("test.csv", format!("q,a\nHow?,{long}\nwhat is GOUT,Arthritis\n"));
    let arguments = "d.csv --prompt q --response a --against test.csv";
    assert_eq!(twins(&sandbox, arguments, "test-overlap"), [(1, 2), (3, 1)]);
    sandbox.run(&format!("reject {arguments} --where check:test-overlap"));
    assert_eq!(sandbox.statuses("d.csv"), "rpr");
    assert_eq!(sandbox.files().iter().filter(|name| name.starts_with("test")).count(), 1);
}

#[test]
fn a_survey_lasts_until_an_item_changes_and_verdicts_do_not_read_the_file() {
    let sandbox = Sandbox::with("d.csv", "prompt,response\na,b.\na,b.\na,b.\nc,d.\n");
    let (mut review, checker, progress) = (sandbox.review("d.csv"), Checker::default(), &Progress::default());
    let item = review.item(2).unwrap();
    let twin = |review: &Review| checker.findings(review, 2, &item).iter().find_map(|finding| finding.twin);
    checker.clone().survey(&review, progress).unwrap();
    review.decide(&[3], Status::Rejected).unwrap();
    review.comment(0, "fine").unwrap();
    assert_eq!((checker.needs_survey(&review), twin(&review)), (false, Some(0)));

    review.rewrite(0, "response", "other.").unwrap();
    assert_eq!((checker.needs_survey(&review), twin(&review)), (true, None));
    checker.survey(&review, progress).unwrap();
    assert_eq!(twin(&review), Some(1));

    review.decide(&[1], Status::Rejected).unwrap();
    assert_eq!((checker.needs_survey(&review), twin(&review)), (true, None));
    sandbox.write("d.csv", "");
    checker.survey(&review, progress).unwrap();
    assert!(!checker.needs_survey(&review));
}

#[test]
fn a_survey_that_follows_edits_equals_a_fresh_one() {
    let random = &mut Rng::with_seed(6);
    let originals: Vec<_> = (0..6).map(|_| prose(random, 60)).collect();
    let mut variant = || {
        let (original, places) = (random.usize(..6), [random.usize(1..60), random.usize(1..60)]);
        let count = random.usize(..3);
        reworded(random, &originals[original], places.into_iter().take(count))
    };
    let (sandbox, test) = (pairs(&Vec::from_iter((0..30).map(|_| variant()))), pairs(&[variant(), variant()]));
    let (mut review, test, progress) = (sandbox.review("d.jsonl"), test.review("d.jsonl"), &Progress::default());
    let fresh = || Checker::new(Some(Snapshot::clone(&test)), Checker::USUAL_THRESHOLD);
    let findings = |checker: &Checker, review: &Review| {
        checker.survey(review, progress).unwrap();
        format!(
            "{:?}",
            Vec::from_iter(review.rows().map(|row| checker.findings(review, row, &review.item(row).unwrap())))
        )
    };
    let following = fresh();
    for step in 0..40 {
        match step % 4 {
            2 => drop(review.decide(&[step * 7 % 30], Status::Rejected).unwrap()),
            3 if step % 8 == 3 => drop((review.undo().unwrap(), review.undo().unwrap())),
            _ => drop(review.rewrite(step * 11 % 30, "solution", &variant()[1..].join(" ")).unwrap()),
        }
        assert_eq!(findings(&following, &review), findings(&fresh(), &review));
    }
}

#[test]
fn a_survey_after_an_edit_reads_no_other_item() {
    let sandbox = Sandbox::with("d.csv", "prompt,response\na,b.\nc,d.\n");
    let (mut review, checker, progress) = (sandbox.review("d.csv"), Checker::default(), &Progress::default());
    checker.survey(&review, progress).unwrap();
    review.rewrite(0, "response", "other.").unwrap();
    sandbox.write("d.csv", "prompt,response\na,b.\nx,y.\n");
    checker.survey(&review, progress).unwrap();
    assert!(Checker::default().survey(&review, progress).is_err());
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_repeats_in_the_alpaca_files_are_found() {
    let sandbox = Sandbox::with_copy_of(real_data("llama-factory"));
    assert_eq!(twins(&sandbox, "alpaca_en_demo.json", "duplicate").len(), 14);
    assert_eq!(twins(&sandbox, "alpaca_zh_demo.json", "duplicate").len(), 8);
}

#[test]
fn a_shared_system_prompt_makes_no_near_duplicates_under_any_of_its_names() {
    let rules = String::from_iter((0..300).map(|n| format!("rule{n} ")));
    for role in ["system", "developer", "System"] {
        let chat = |asked: &str, answer: &str| {
            let turns = [(role, &*rules), ("user", asked), ("assistant", answer)];
            let turns = turns.map(|(role, content)| serde_json::json!({"role": role, "content": content}));
            format!("{}\n", serde_json::json!({"messages": turns}))
        };
        let sandbox = Sandbox::with("a.jsonl", chat("What is gout?", "Arthritis.") + &chat("Is it flu?", "No."));
        assert_eq!(sandbox.run("list a.jsonl --count --where check:near-duplicate").stdout, "0\n", "{role}");
    }
}
