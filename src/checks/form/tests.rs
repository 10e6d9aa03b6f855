//! What each check flags, and the look-alikes that it leaves alone.

use std::path::Path;

use serde_json::{Value, json};

use crate::model::{Finding, Item, Schema};
use crate::progress::Progress;
use crate::review::{Options, Review};

mod measured;

fn read(input: &Path) -> (Vec<Item>, Schema) {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { input: input.into(), review: Some(folder.path().join("review")), ..Options::default() };
    let mut review = Review::open(options).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    let snapshot = review.snapshot();
    (snapshot.rows().map(|row| snapshot.item(row).unwrap()).collect(), snapshot.schema().clone())
}

fn marked<'i>(item: &'i Item, finding: &Finding) -> Vec<&'i str> {
    finding.marks.iter().map(|(name, bytes)| &item.text(name).unwrap().text[bytes.clone()]).collect()
}

/// Each finding in a row, as `check: marked text`.
fn found(row: Value) -> Vec<String> {
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
    std::fs::write(&file, row.to_string()).unwrap();
    let (items, schema) = read(file.path());
    assert!(!schema.fields.is_empty() && items[0].unreadable.is_none(), "{row}");
    let findings = super::find(&items[0], &schema, &|_| true);
    findings.iter().map(|finding| format!("{}: {}", finding.check, marked(&items[0], finding).join("|"))).collect()
}

fn in_response(text: &str) -> Vec<String> {
    found(json!({"instruction": "Go on.", "output": text}))
}

fn in_prompt(text: &str) -> Vec<String> {
    found(json!({"source": "Rest helps.", "instruction": text, "output": "Rest."}))
}

fn in_chat(turns: &[(&str, &str)]) -> Vec<String> {
    found(json!({"messages": Vec::from_iter(turns.iter().map(|(role, text)| json!({"role": role, "content": text})))}))
}

const NONE: [&str; 0] = [];

#[test]
fn the_samples_have_their_planted_faults_and_no_others() {
    let (items, schema) = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-data/samples.csv"));
    let named = |item: &Item| {
        let findings = super::find(item, &schema, &|_| true);
        Vec::from_iter(findings.iter().map(|finding| format!("{} {}", item.id.as_ref().unwrap(), finding.check)))
    };
    let found: Vec<String> = items.iter().flat_map(named).collect();
    assert_eq!(found, ["11 mentions-context", "14 truncated", "26 refusal", "30 repetition"]);
    assert!(items.iter().all(|item| super::find(item, &schema, &|_| false).is_empty()));
}

#[test]
fn a_prompt_may_not_point_at_a_text_that_it_lacks() {
    assert_eq!(in_prompt("What helps, according to the passage?"), ["mentions-context: according to the passage"]);
    assert_eq!(in_prompt("D’après le texte, que faire ?"), ["mentions-context: D’après le texte"]);
    assert_eq!(in_prompt("根据上文，什么有帮助？"), ["mentions-context: 根据上文，"]);
    for prompt in [
        "Summarise the following text: Rest helps.",
        "Gout is a kind of arthritis that comes on suddenly. Based on the text above, what is gout?",
        "Does the context of a fall matter?",
        "Write a function that counts the words in the given text.",
        "Summarize the article \"Living with gout\".",
    ] {
        assert_eq!(in_prompt(prompt), NONE, "{prompt}");
    }
}

#[test]
fn a_source_that_ships_with_the_prompt_may_be_mentioned() {
    let count = |source: &str, text: &str, response: &str| {
        found(json!({"instruction": "Shorten the given text.", source: text, response: "Rest."})).len()
    };
    assert_eq!([count("input", "Rest helps.", "output"), count("context", "Rest helps.", "response")], [0, 0]);
    assert_eq!([count("input", "", "output"), count("context", "Rest helps.", "solution")], [1, 1]);
}

#[test]
fn a_needed_text_may_not_be_empty() {
    for text in ["", " \u{200b}\n", "<nooutput>", "References:\n- https://example.org/gout"] {
        assert_eq!(in_response(text), [format!("empty: {text}")]);
    }
    assert_eq!(in_chat(&[("system", ""), ("user", "Hi"), ("assistant", "")]), ["empty: "]);
}

#[test]
fn a_cut_response_is_marked_at_its_end() {
    for (text, end) in [
        ("Rest the joint. Keep it raised. Then put ice on the swol", "on the swol"),
        ("Rest the joint and\nReferences:\n- https://example.org/gout", "the joint and"),
        ("Reposez-vous et mettez de la glace dans", "la glace dans"),
        ("请多休息。抬高患肢。然后用冰敷在", "冰敷在"),
        ("1. Rest the joint.\n2. Keep it raised.\n3. Put some ice on", "some ice on"),
        ("Try this:\n```python\nprint(dose", "print(dose"),
    ] {
        assert_eq!(in_response(text), [format!("truncated: {end}")]);
    }
}

#[test]
fn code_lists_verse_and_short_answers_are_whole_and_do_not_repeat() {
    for text in [
        "Paracetamol",
        "None",
        "Vitamin A",
        "```\nRun it as an administrator.",
        "Un enfant de plus de 1 an",
        "The usual dose is 500 mg",
        "Pack well. Bring these things:\n- your medicines\n- a list of the doses that you take each day",
        "The night is long,\nthe ward is still,\nand I have miles to go tonight\nand I have miles to go tonight",
        "Get well soon. We miss you.\n\nBest wishes,\nThe ward team",
        "Wash your hands. Stay at home. #flu",
        "Rest first. Then read https://example.org/gout",
        "```\nprint the next row\nprint the next row\nprint the next row\n```",
        "0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0",
        "Doctor: Any pain?\nPatient: No, no, no.\nDoctor: Any fever?\nPatient: No.",
        "I'm sorry to hear that. I can't help but notice that you are tired.",
        "As an AI, I cannot diagnose you. However, gout often starts in the big toe.",
        "She said: \"I can't help you.\"",
    ] {
        assert_eq!(in_response(text), NONE, "{text}");
    }
}

#[test]
fn refusals_and_loops_are_found_in_three_languages() {
    assert_eq!(in_response("I can’t help with that."), ["refusal: I can’t help with"]);
    assert_eq!(in_response("Désolé, je ne peux pas vous aider."), ["refusal: je ne peux pas vous aider"]);
    assert_eq!(in_response("抱歉，我无法回答这个问题。"), ["refusal: 抱歉，我无法"]);
    assert_eq!(
        in_response("Buvez de l'eau très souvent. Buvez de l'eau très souvent."),
        ["repetition: Buvez de l'eau très souvent"]
    );
    for text in ["请多喝水并且注意休息。".repeat(3), format!("She has {}gout.", "pain, fever, ".repeat(7))] {
        assert!(in_response(&text)[0].starts_with("repetition: "), "{text}");
    }
}

#[test]
fn turns_alternate_around_system_and_tool_turns() {
    let [user, answer] = [("user", "Dose?"), ("assistant", "5 mg.")];
    let call = ("assistant", r#"dose({"drug": "x"})"#);
    assert_eq!(in_chat(&[("system", "Be kind."), user, answer, call, ("tool", ""), ("tool", "5"), answer]), NONE);
    assert_eq!(in_chat(&[user, ("user", "Well?"), answer]), ["broken-turns: Well?"]);
    assert_eq!(in_chat(&[answer, user]), ["broken-turns: 5 mg.", "broken-turns: Dose?"]);
    assert_eq!(in_chat(&[user, ("assistant", "Not `<|eos|>`.<|im_end|>")]), ["broken-turns: <|im_end|>"]);
    assert_eq!(found(json!({"text": "<|user|> Hi <|eos|> <|ai|> Hi <|eos|> stray <|eod|>"})), ["broken-turns: stray"]);
    assert_eq!(found(json!({"messages": [{"role": "user", "content": "Dose?"}], "chosen": "5 mg."})), NONE);
}

#[test]
fn spans_fit_their_text_and_its_words() {
    let span = |start: usize, end: usize, quote: &str| {
        found(
            json!({"text": "é fever 20mg 发热", "spans": [{"start": start, "end": end, "label": "X", "text": quote}]}),
        )
    };
    assert_eq!(span(3, 7, "ever"), ["span-mid-word: ever"]);
    assert_eq!(span(3, 8, "fever"), ["span-mismatch: ever "]);
    assert_eq!(span(3, 80, "fever"), ["span-mismatch: "]);
    assert_eq!([span(2, 7, "fever"), span(8, 10, "20"), span(13, 14, "发")].concat(), NONE);
}

#[test]
fn tags_are_few_distinct_and_about_the_article() {
    let article = "Hospitals across the region report more cases of flu this winter, and doctors urge older people \
                   to get their vaccines before the holidays begin.";
    let tags = |tags: &str| found(json!({"Keywords": tags, "Articles": article}));
    assert_eq!(tags("Flu, Vaccination, Hospital, Public Health"), NONE);
    assert_eq!(tags("Flu, Winter, flu ,"), ["repeated-tags: flu"]);
    assert_eq!(tags("Flu, Bank of the West, Football, Oil"), ["unrelated-tags: Bank of the West|Football|Oil"]);
    let many = "flu, winter, doctors, cases, region, people, vaccines, holidays, hospitals, older, report";
    assert_eq!(tags(many), ["too-many-tags: report"]);
}
