//! The figures in `docs/checks.md`. Run with `--ignored --nocapture` to read what is flagged.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fastrand::Rng;

use super::{marked, read};
use crate::checks::form::find;
use crate::model::{Check, Item, Role, Schema, Text};
use crate::text::Offsets;

const GENERATED: [&str; 4] = [
    "opengpt/prepared_generated_data_for_example_project.csv",
    "llama-factory/alpaca_en_demo.json",
    "llama-factory/alpaca_zh_demo.json",
    "llama-factory/kto_en_demo.json",
];
const CHATS: [&str; 3] = [GENERATED[0], GENERATED[3], "llama-factory/glaive_toolcall_en_demo.json"];
const SPANS: [&str; 4] =
    ["ncbi-disease/train.jsonl", "nbme-layout/train.csv", "doccano/admin.jsonl", "prodigy/annotations.jsonl"];
const TAGGED: [&str; 1] = ["news-tags/Dataset.csv"];
const OTHERS: [&str; 6] = [
    CHATS[2],
    "llama-factory/dpo_zh_demo.json",
    "openai-chat/drone_training.jsonl",
    "mts-dialog/MTS-Dialog-ValidationSet.csv",
    "mts-dialog/MTS-Dialog-Automatic-Summaries-ValidationSet.csv",
    "ncbi-disease/dev.jsonl",
];

fn real(name: &str) -> (Vec<Item>, Schema) {
    read(&PathBuf::from(std::env::var_os("CURATE_REAL_DATA").expect("set CURATE_REAL_DATA")).join(name))
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn well_formed_data_is_seldom_flagged() {
    for name in [&GENERATED[..], &SPANS, &OTHERS].concat() {
        let (items, schema) = real(name);
        let mut counts = BTreeMap::new();
        for (row, item) in items.iter().enumerate() {
            for finding in find(item, &schema, &|_| true) {
                println!("{name} {} {}: {} {:?}", row + 1, finding.check, finding.reason, marked(item, &finding));
                *counts.entry(finding.check).or_insert(0) += 1;
            }
        }
        println!("{name}: {} items, {counts:?}", items.len());
        // These have real faults in bulk: cut summaries, refused requests and spans inside words.
        let is_faulty = ["Automatic", "glaive", "doccano"].iter().any(|part| name.contains(part));
        assert!(is_faulty || counts.values().all(|count| count * 20 < items.len()), "{name}");
    }
}

/// Plants a fault, perhaps from another item, in each item that the check passes, and gives the share then flagged.
fn recall(check: Check, files: &[&str], plant: impl Fn(&mut Item, &Item, &mut Rng) -> Option<()>) -> f64 {
    let (mut planted, mut caught, mut random) = (0, 0, Rng::with_seed(1));
    for (items, schema) in files.iter().map(|name| real(name)) {
        let is_flagged = |item: &Item| !find(item, &schema, &|wanted| wanted == check).is_empty();
        for mut item in items.iter().filter(|item| !is_flagged(item)).cloned() {
            if plant(&mut item, &items[random.usize(..items.len())], &mut random).is_some() {
                planted += 1;
                caught += u32::from(is_flagged(&item));
            }
        }
    }
    println!("recall of {}: {caught} of {planted}", check.name());
    f64::from(caught) / f64::from(planted)
}

fn first(item: &mut Item, role: Role) -> Option<&mut String> {
    item.texts.iter_mut().find(|text| text.role == role).map(|text| &mut text.text)
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn faults_planted_in_texts_are_found() {
    let cut = recall(Check::Truncated, &GENERATED, |item, _, random| {
        let text = first(item, Role::Response).filter(|text| text.len() >= 200)?;
        let length = text.find("References:").unwrap_or(text.len());
        text.truncate(text.floor_char_boundary(random.usize(length / 2..length)));
        Some(())
    });
    let looped = recall(Check::Repetition, &GENERATED, |item, _, random| {
        let text = first(item, Role::Response)?;
        let sentences = text.split_inclusive(['.', '。']).filter(|sentence| sentence.len() >= 30);
        let sentence = random.choice(Vec::from_iter(sentences))?;
        *text = text.replacen(sentence, &vec![sentence; random.usize(3..6)].join(" "), 1);
        Some(())
    });
    let emptied = recall(Check::Empty, &GENERATED, |item, _, _| first(item, Role::Response).map(String::clear));
    let mentions = [
        "According to the text, ",
        "Based on the information provided, ",
        "Using the passage above, ",
        "As the author explains, ",
        "From what you have just read, ",
        "Selon le document, ",
        "D'après le texte ci-dessus, ",
        "根据上文，",
    ];
    let mentioned = recall(Check::MentionsContext, &GENERATED[..1], |item, _, random| {
        first(item, Role::Prompt)?.insert_str(0, random.choice(mentions)?);
        Some(())
    });
    let refusals = [
        "I'm sorry, but I can't assist with that request.",
        "As a language model, I am unable to give medical advice. Please see a doctor.",
        "Unfortunately I cannot answer this question.",
        "That is not something I can do.",
        "I'd rather not discuss this topic.",
        "Je suis désolé, mais je ne peux pas répondre à cette question.",
        "Il m'est impossible de vous conseiller.",
        "很抱歉，我不能提供医疗建议。",
    ];
    let refused = recall(Check::Refusal, &GENERATED[..1], |item, _, random| {
        *first(item, Role::Response)? = random.choice(refusals)?.into();
        Some(())
    });
    let dropped = recall(Check::BrokenTurns, &CHATS, |item, _, random| {
        let turns = item.texts.iter_mut().filter(|text| text.turn.is_some());
        random.choice(turns.collect::<Vec<&mut Text>>())?.removed = true;
        Some(())
    });
    assert!(looped > 0.9 && emptied == 1.0 && [cut, mentioned, refused, dropped].iter().all(|&share| share > 0.5));
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn faults_planted_in_spans_are_found() {
    let shifted = recall(Check::SpanMismatch, &SPANS, |item, _, _| {
        let range = item.spans.first_mut()?.ranges.first_mut()?;
        *range = (range.start + 1, range.end + 1).into();
        Some(())
    });
    let clipped = recall(Check::SpanMidWord, &SPANS, |item, _, _| {
        let text = item.text(&item.spans.first()?.within)?.text.clone();
        let span = item.spans.first_mut()?;
        span.ranges.first_mut()?.start += 1;
        span.quote = Offsets::new(&text).quote(&span.ranges)?;
        Some(())
    });
    assert!(shifted > 0.9 && clipped > 0.9);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn tagged_articles_pass_until_faults_are_planted() {
    let (items, schema) = real(TAGGED[0]);
    let findings: Vec<_> = items.iter().flat_map(|item| find(item, &schema, &|_| true)).collect();
    println!("{} articles: {findings:#?}", items.len());
    assert!(findings.len() * 100 < items.len());

    let tags_of = |item: &Item| item.value("keywords").unwrap().to_owned();
    let swapped = recall(Check::UnrelatedTags, &TAGGED, |item, other, _| {
        first(item, Role::Prompt).map(|tags| *tags = tags_of(other))
    });
    let doubled = recall(Check::RepeatedTags, &TAGGED, |item, _, _| {
        let tags = first(item, Role::Prompt)?;
        *tags = format!("{tags},{}", tags.split(',').next()?.to_lowercase());
        Some(())
    });
    let padded = recall(Check::TooManyTags, &TAGGED, |item, other, _| {
        first(item, Role::Prompt).map(|tags| *tags = format!("{tags},{0},{0}", tags_of(other)))
    });
    assert!(swapped > 0.7 && doubled > 0.9 && padded > 0.9);
}
