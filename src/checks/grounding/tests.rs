use proptest::prelude::*;

use super::*;
use crate::model::{Role, Text, Turn};

const PAGE: &str = "Sprains\nA sprain is a torn or twisted ligament. Most people feel better after 2 weeks.\n\
    To ease the swelling:\nrest the joint\napply an ice pack\nwrap a bandage around the injury\n\
    A pharmacist can suggest tablets or a cream. Avoid running for up to 8 weeks, as there is a risk of more damage.";

fn item(texts: &[(&str, Role, &str)]) -> Item {
    let texts = texts.iter().map(|&(name, role, text)| Text::new(name.into(), role, text.into())).collect();
    Item { texts, ..Item::default() }
}

fn pair(source: &str, response: &str) -> Item {
    item(&[("source", Role::Source, source), ("response", Role::Response, response)])
}

pub fn findings(item: &Item, check: Check) -> Vec<Finding> {
    find(item, &Schema::default(), &|wanted| wanted == check)
}

fn marked(item: &Item, check: Check) -> Vec<String> {
    let marks = findings(item, check).into_iter().flat_map(|finding| finding.marks);
    marks.map(|(name, bytes)| item.text(&name).unwrap().text[bytes].to_owned()).collect()
}

/// Each sentence's passage, and whether it is unsupported.
fn passages<'a>(source: &'a str, response: &str) -> Vec<(&'a str, bool)> {
    let passage = |sentence: &super::super::Sentence| sentence.passage.clone().map_or("", |(_, bytes)| &source[bytes]);
    evidence(&pair(source, response)).sentences.iter().map(|found| (passage(found), found.is_unsupported)).collect()
}

#[test]
fn each_sentence_gets_its_passage() {
    let response =
        "Sprains are twisted ligaments. Rest it, apply ice and wrap it in a bandage. Surgeons graft donor tendons.";
    let expected = [
        ("A sprain is a torn or twisted ligament.", false),
        ("rest the joint\napply an ice pack\nwrap a bandage around the injury", false),
        ("", true),
    ];
    assert_eq!(passages(PAGE, response), expected);
}

#[test]
fn greetings_questions_references_and_code_claim_nothing() {
    let response = "Hello, I'm sorry to hear about your awful weekend. Did anybody witness yesterday's football accident?\n\
        ```\nprint(total_price, width, height, 77)\n```\nReferences:\n\n- Smith, Orthopaedic Surgery Handbook, 2019";
    assert!(passages(PAGE, response).iter().all(|(_, is_unsupported)| !is_unsupported));
    assert_eq!(find(&pair(PAGE, response), &Schema::default(), &|_| true), []);
}

#[test]
fn chinese_is_matched_by_pairs_of_characters() {
    let source = "感冒通常由病毒引起。患者应该多喝水，注意休息。抗生素对病毒无效。";
    let found = passages(source, "建议多喝水并注意休息。股票市场今天大幅上涨。");
    assert_eq!(found, [("患者应该多喝水，注意休息。", false), ("", true)]);
}

#[test]
fn another_language_is_anchored_and_never_unsupported() {
    let french = "Il faut éviter de courir pendant 8 semaines. Le repos est la meilleure chose pour votre cheville.";
    let found = passages(PAGE, french);
    assert!(found[0].0.starts_with("Avoid running") && !found[1].1);
    for response in
        [french, "扭伤以后应该休息，并且用冰袋冷敷受伤的关节。", "Приложите лёд и отдохните несколько дней дома."]
    {
        let evidence = evidence(&pair(PAGE, response));
        assert!(evidence.is_other_language && evidence.support().is_none(), "{response}");
        assert!(evidence.sentences.iter().all(|sentence| !sentence.is_unsupported));
    }
}

#[test]
fn a_response_about_something_else_is_weak() {
    let other = "Volcanoes erupt when molten rock rises through the crust and gases expand.";
    assert_eq!(marked(&pair(PAGE, other), Check::WeakSupport), [other]);
    assert_eq!(evidence(&pair(PAGE, other)).support(), Some(0.0));
    assert_eq!(evidence(&pair(PAGE, "Apply an ice pack.")).support(), Some(1.0));
    assert_eq!(findings(&pair(PAGE, "Yes, certainly."), Check::WeakSupport), []);
    assert_eq!(evidence(&pair(" ", other)).support(), None);
}

#[test]
fn a_short_input_is_worked_on_and_not_kept_to() {
    let response = "Multiplying both whole numbers together gives the final product 391.";
    let found = |column| {
        let item = item(&[(column, Role::Source, "17, 23"), ("output", Role::Response, response)]);
        find(&item, &Schema::default(), &|_| true).len()
    };
    assert_eq!((found("input"), found("context")), (0, 1));
}

#[test]
fn a_number_may_be_written_another_way() {
    for (source, response) in [
        ("I'm twenty six.", "A 26-year-old."),
        ("in nineteen eighty four and two thousand and two", "In 1984 and 2002."),
        ("on January tenth two thousand nine", "Seen 01/10/09."),
        ("one forty over ninety", "140/90 mmHg"),
        ("zero point two five milligrams", "0.25 mg or 250 mcg"),
        ("Take 1,000 mg of it at a time.", "Take 1 g, or 1000mg."),
        ("It is 1.5 litres for the 10,000 of them.", "Il faut 1,5 litre pour les 10 000 personnes."),
        ("97 days", "quatre-vingt-dix-sept jours"),
        ("3 to 4 weeks", "3-4 weeks, so at least three weeks or 21 days"),
        ("half a tablet", "1/2 tablet, ½ or 0.5"),
        ("1 in 4 adults, and a third of children", "25% and 33%"),
        ("one and a half hours", "90 minutes"),
        ("within a day", "within 24 hours"),
        ("1,234,567 people", "1.2 million people, or about 1,200,000"),
        ("38°C", "100.4°F"),
        ("每天三百五十毫克，共两周，百分之二十，7000万人", "350毫克，14天，20%，七千万人"),
        ("二〇二〇年", "２０２０年"),
        ("Rest.", "1. Rest\n2) Ice\nStep 3: see https://example.org/a/45 [7] on vitamin B12 and COVID-19."),
        ("Rest.", "Do two things: 1. Rest 2. Ice it one day."),
        ("Adults take 10 mg daily. For children it is 5 mg.", "Children take 5 mg daily."),
        ("Age?\nTwenty six.\nThe back pain began eight years ago.", "A 26-year-old with back pain."),
        ("5 mg BID", "5 mg twice a day, that is 2 times a day"),
        ("Give 15 mg for each kilogram.", "15 mg/kg"),
        ("每公斤15毫克", "15 mg per kg"),
        ("400 units, or 20 mmol", "400 IU, or 20 mEq"),
        ("The usual dose is to take 1 or 2 500mg tablets.", "The usual dose is to take one or two 500 mg tablets."),
        ("38.5C for 90 minutes", "38°5 pendant 1h30"),
        ("at 15:30", "at 3:30 pm"),
        ("6 boxes of 7", "6 × 7 = 42"),
    ] {
        assert_eq!(marked(&pair(source, response), Check::UnsupportedNumber), [""; 0], "{source}");
    }
}

#[test]
fn a_changed_figure_or_unit_is_marked() {
    for (source, response, expected) in [
        ("Ice it for 20 minutes.", "Up to 45 minutes", "45 minutes"),
        ("Take 5 mg.", "Take 5 g.", "5 g"),
        ("Take 15 mg.", "Take 15 mg/kg.", "15 mg"),
        ("Take 400 IU.", "Take 400 mg.", "400 mg"),
        ("Over 38C.", "Over 38°F.", "38°F"),
        ("Take 2 tablets a day.", "Take ten tablets a day.", "ten"),
        ("Take it once a day.", "Take it twice a day.", "twice"),
        ("每日3次", "每日四次", "四"),
        ("It lasts 2 weeks.", "It lasts one month.", "one month"),
        ("Take 1,500 mg of it in the day.", "Take 1.5 mg.", "1.5 mg"),
        ("Take 0.5 mg.", "Take 5 mg.", "5 mg"),
        ("Take 5 mg.", "Take .5 mg.", ".5 mg"),
        ("3 types last 2 weeks", "It lasts three weeks.", "three weeks"),
        ("2 to 4 weeks", "3 to 4 weeks", "3"),
        ("12 months", "13 months", "13 months"),
        ("140/90mmHg", "140/95mmHg", "95mmHg"),
        ("I'm twenty six.", "She is twenty seven.", "twenty seven"),
        ("每天三百毫克", "每天五百毫克", "五百毫克"),
        ("Call 999.", "Appelez le 15 si vous avez de la fièvre.", "15"),
    ] {
        assert_eq!(marked(&pair(source, response), Check::UnsupportedNumber), [expected], "{source}");
    }
    let reason = &findings(&pair("Take 5 mg.", "Take 5 g."), Check::UnsupportedNumber)[0].reason;
    assert_eq!(reason, "5 g is not in the source, which has 5 mg");
}

#[test]
fn a_number_from_elsewhere_in_the_source_is_no_support() {
    let found = findings(&pair(PAGE, "Avoid running for up to 2 weeks."), Check::UnsupportedNumber);
    assert_eq!(found[0].reason, "2 weeks stands where the source has 8 weeks");
    assert_eq!(
        findings(&pair(PAGE, "You feel better in 2 weeks, but avoid running for 8 weeks."), Check::UnsupportedNumber),
        []
    );
}

#[test]
fn only_earlier_turns_support_a_number() {
    let mut chat = item(&[
        ("source", Role::Source, PAGE),
        ("chat[0]", Role::Prompt, "I am 61."),
        ("chat[1]", Role::Response, "At 61, wait 5 weeks."),
        ("chat[2]", Role::Prompt, "Really 5 weeks?"),
    ]);
    for (index, text) in chat.texts[1..].iter_mut().enumerate() {
        text.turn = Some(Turn { index, speaker: String::new() });
    }
    assert_eq!(marked(&chat, Check::UnsupportedNumber), ["5 weeks"]);
    chat.texts[2].removed = true;
    assert_eq!(marked(&chat, Check::UnsupportedNumber), [""; 0]);
}

#[test]
fn the_last_of_many_alike_sentences_is_found() {
    let line = |n| format!("Crate {n} of the shipment holds {} kg of rice.\n", n + 20_000);
    let source: String = (1000..6000).map(line).collect();
    let response: String = (5000..6000).map(line).collect();
    assert_eq!(passages(&source, &response).last(), Some(&(line(5999).trim(), false)));
    assert_eq!(find(&pair(&source, &response), &Schema::default(), &|_| true), []);
}

proptest! {
    #[test]
    fn every_mark_and_passage_lies_within_its_text(
        texts in prop::array::uniform2("([0-9 .,/:\n?%°é½３٣十三万点半。\u{301}\u{A0}-]|百分之|mg|one|half|a|about|point|May|```|www\\.){0,40}"),
    ) {
        let item = pair(&texts[0], &texts[1]);
        let mut marks: Vec<_> = find(&item, &Schema::default(), &|_| true).into_iter().flat_map(|found| found.marks).collect();
        let evidence = evidence(&item);
        prop_assert!(evidence.support().is_none_or(|support| (0.0..=1.0).contains(&support)));
        for sentence in evidence.sentences {
            marks.extend(sentence.passage.into_iter().chain([(sentence.text, sentence.bytes)]));
        }
        for (name, bytes) in marks {
            prop_assert!(item.text(&name).unwrap().text.get(bytes).is_some_and(|marked| !marked.is_empty()));
        }
    }
}
