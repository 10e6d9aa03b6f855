//! The figures in `docs/evidence.md`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use regex::Regex;

use super::tests::findings;
use super::*;
use crate::model::Role;
use crate::progress::Progress;
use crate::review::{Options, Review};

fn real_data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CURATE_REAL_DATA").expect("set CURATE_REAL_DATA to the data folder")).join(path)
}

fn items(path: &str) -> Vec<Item> {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { input: real_data(path), review: Some(folder.path().join("review")), ..Options::default() };
    let mut review = Review::open(options).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    review.rows().map(|row| review.item(row).unwrap()).collect()
}

fn column(path: &str, name: &str) -> Vec<String> {
    let rows = csv::Reader::from_path(real_data(path)).unwrap().into_deserialize::<HashMap<String, String>>();
    rows.map(|row| row.unwrap()[name].clone()).collect()
}

/// The samples that OpenGPT asked for in these languages.
fn opengpt(languages: &[&str]) -> Vec<Item> {
    let [raw, prepared] =
        ["raw", "prepared"].map(|kind| format!("opengpt/{kind}_generated_data_for_example_project.csv"));
    let language: HashMap<_, _> = std::iter::zip(column(&raw, "id"), column(&raw, "language")).collect();
    let samples = std::iter::zip(items(&prepared), column(&prepared, "raw_data_id"));
    samples.filter(|(_, id)| languages.contains(&language[id].as_str())).map(|(item, _)| item).collect()
}

fn is_flagged(item: &Item, check: Check) -> bool {
    !findings(item, check).is_empty()
}

fn share(what: &str, outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let outcomes: Vec<bool> = outcomes.into_iter().collect();
    let count = outcomes.iter().filter(|outcome| **outcome).count();
    let share = count as f64 / outcomes.len() as f64;
    println!("{what}: {count} of {} ({:.1}%)", outcomes.len(), share * 100.0);
    share
}

/// The item with one figure of a response replaced by another of as many digits, whatever the source holds.
fn with_changed_number(item: &Item, figure: &Regex, random: &mut fastrand::Rng) -> Option<Item> {
    let responses = item.texts.iter().enumerate().filter(|(_, text)| text.role == Role::Response);
    let figures = responses.flat_map(|(index, text)| {
        figure.captures_iter(&text.text).filter_map(move |found| Some((index, found.get(1)?.range())))
    });
    let (index, bytes) = random.choice(figures.collect::<Vec<_>>())?;
    let mut changed = item.clone();
    let text = &mut changed.texts[index].text;
    let lowest = 10u64.pow(bytes.len() as u32 - 1);
    let mut others = std::iter::repeat_with(|| random.u64(lowest..lowest * 10).to_string());
    let other = others.find(|other| *other != text[bytes.clone()])?;
    text.replace_range(bytes, &other);
    Some(changed)
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn opengpt_numbers_are_flagged_once_changed() {
    let samples = opengpt(&["English", "French"]);
    assert_eq!(samples.len(), 306);
    let flagged = |item: &Item| is_flagged(item, Check::UnsupportedNumber);
    let as_they_are = share("unsupported-number, as they are", samples.iter().map(flagged));

    // The first three alternatives step over links, list numbers and names such as CD4.
    let figure = Regex::new(r"https?://\S+|(?m:^|: )\d+[.)] |\p{L}-?\d+|(\d+)").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let clean = samples.iter().filter(|item| !flagged(item)).flat_map(|item| [item; 20]);
    let changed: Vec<Item> = clean.filter_map(|item| with_changed_number(item, &figure, &mut random)).collect();
    println!("samples with a figure to change: {}", changed.len() / 20);
    let once_changed = share("unsupported-number, one number changed", changed.iter().map(flagged));
    assert!(as_they_are <= 0.04 && once_changed >= 0.95);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn opengpt_support_is_weak_once_the_page_is_swapped() {
    let is_weak = |item: &Item| is_flagged(item, Check::WeakSupport);
    let (pairs, chats): (Vec<Item>, Vec<Item>) =
        opengpt(&["English"]).into_iter().partition(|item| item.with_role(Role::Response).count() == 1);
    let pages: BTreeSet<&str> = pairs.iter().chain(&chats).flat_map(sources).map(|page| page.text.as_str()).collect();
    let swapped = |item: &Item| {
        let own = item.texts.iter().position(|text| text.role == Role::Source).unwrap();
        let others = pages.iter().filter(|page| **page != item.texts[own].text);
        let with_page = |page: &&str| {
            let mut item = item.clone();
            item.texts[own].text = (*page).into();
            is_weak(&item)
        };
        others.map(with_page).collect::<Vec<_>>()
    };
    let french = opengpt(&["French"]);
    let as_they_are = share("weak-support, English pairs", pairs.iter().map(is_weak));
    let once_swapped = share("weak-support, English pairs with each other page", pairs.iter().flat_map(swapped));
    share("weak-support, English chats", chats.iter().map(is_weak));
    share("weak-support, English chats with each other page", chats.iter().flat_map(swapped));
    let in_french = share("weak-support, French", french.iter().map(is_weak));
    share("another language, French", french.iter().map(|item| evidence(item).is_other_language));
    share("another language, English", pairs.iter().chain(&chats).map(|item| evidence(item).is_other_language));
    assert!(as_they_are <= 0.05 && once_swapped >= 0.9 && in_french <= 0.05);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn mts_dialog_flags_are_compared_with_human_scores() {
    let summaries = items("mts-dialog/MTS-Dialog-Automatic-Summaries-ValidationSet.csv");
    let rates = column("mts-dialog/MTS-Dialog-Manual-Scores4CorrelationStudy.csv", "HallucinationRate");
    let is_bad: Vec<bool> = rates.iter().map(|rate| rate.trim().parse::<f64>().unwrap() > 0.0).collect();
    assert_eq!((summaries.len(), is_bad.len(), is_bad.iter().filter(|bad| **bad).count()), (400, 400, 33));

    let precision = |what: &str, flags: &dyn Fn(&Item) -> bool| {
        let both = || summaries.iter().map(flags).zip(is_bad.iter().copied());
        share(&format!("{what}, recall"), both().filter(|(_, bad)| *bad).map(|(flagged, _)| flagged));
        share(&format!("{what}, precision"), both().filter(|(flagged, _)| *flagged).map(|(_, bad)| bad))
    };
    let of_numbers = precision("unsupported-number", &|item| is_flagged(item, Check::UnsupportedNumber));
    precision("weak-support", &|item| is_flagged(item, Check::WeakSupport));
    precision("an unsupported sentence", &|item| evidence(item).sentences.iter().any(|found| found.is_unsupported));
    assert!(of_numbers > 33.0 / 400.0, "no better than flagging at random");
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn task_inputs_and_written_notes_are_seldom_flagged() {
    for (path, most) in [
        ("llama-factory/alpaca_en_demo.json", 0.02),
        ("llama-factory/alpaca_zh_demo.json", 0.02),
        ("mts-dialog/MTS-Dialog-ValidationSet.csv", 0.15),
    ] {
        let sourced: Vec<Item> = items(path).into_iter().filter(|item| sources(item).next().is_some()).collect();
        for check in [Check::UnsupportedNumber, Check::WeakSupport] {
            let flags = sourced.iter().map(|item| is_flagged(item, check));
            assert!(share(&format!("{path}, {}", check.name()), flags) <= most);
        }
    }
}
