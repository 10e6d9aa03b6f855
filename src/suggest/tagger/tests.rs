use super::*;
use crate::error::ErrorKind;

/// `a [fever|Sign] today` as an accepted example.
fn example(marked: &str) -> Example {
    let mut example = Example { is_complete: true, ..Example::default() };
    for piece in marked.split(['[', ']']) {
        let start = example.text.chars().count();
        let (words, label) = piece.split_once('|').unzip();
        example.text += words.unwrap_or(piece);
        let ranges = vec![(start, example.text.chars().count()).into()];
        example.marks.extend(label.map(|label| Mark { label: label.into(), ranges }));
    }
    example
}

fn learn(examples: &[Example]) -> Tagger {
    Tagger::learn(examples, &Progress::default()).expect("not cancelled")
}

#[track_caller]
fn assert_suggests(tagger: &Tagger, own_label: Option<&str>, marked: &str) {
    let expected = example(marked);
    assert_eq!(tagger.suggest(&expected.text, own_label), expected.marks);
}

fn prescriptions() -> Vec<Example> {
    let drugs = ["aspirin", "heparin", "codeine", "insulin", "digoxin", "lithium", "senna", "morphine"];
    let towns = ["Leeds", "Paris", "Oslo", "Lima", "Cairo", "Perth", "Quito", "Delhi"];
    let line = |drug, town| example(&format!("She was given [{drug}|Drug] daily and lives in [{town}|Town] now."));
    std::iter::zip(drugs, towns).map(|(drug, town)| line(drug, town)).collect()
}

#[test]
fn one_mark_is_enough_for_its_phrase_as_whole_words_in_any_case() {
    let tagger = learn(&[example("Café: [chest pain|Sign] today")]);
    assert_suggests(&tagger, None, "É, [Chest\r\npain|Sign], no chest painting");
    assert_suggests(&tagger, None, "");
    assert_suggests(&Tagger::default(), None, "chest pain");
}

#[test]
fn new_words_are_found_and_labelled_by_their_context() {
    let tagger = learn(&prescriptions());
    assert_suggests(&tagger, None, "She was given [ramipril|Drug] daily and lives in [Accra|Town] now.");
    assert_suggests(&tagger, Some("Town"), "She was given ramipril daily and lives in [Accra|Town] now.");
}

#[test]
fn a_phrase_just_marked_with_a_new_label_is_suggested_beside_a_trained_crf() {
    let mut examples: Vec<Example> = std::iter::repeat_n(prescriptions(), 3).flatten().collect();
    examples.push(Example { is_complete: false, ..example("He has [gout|Illness] and more") });
    assert_suggests(&learn(&examples), None, "Now [gout|Illness] is back");
}

#[test]
fn text_without_spaces_is_learnt() {
    let signs = ["发热", "咳嗽", "头痛", "腹泻", "胸闷", "呕吐", "乏力", "心悸", "水肿", "失眠", "耳鸣", "便秘"];
    let tagger = learn(&signs.map(|sign| example(&format!("患者出现[{sign}|症状]三天。"))));
    assert_suggests(&tagger, None, "患者出现[眩晕|症状]三天。");
}

#[test]
fn unmarked_words_count_against_a_phrase_only_in_complete_examples() {
    let marked = example("a [cold|Illness]");
    let unmarked = |is_complete| Example { is_complete, ..example("cold hands and [flu|Illness]") };
    assert_suggests(&learn(&[marked.clone(), unmarked(false)]), None, "[cold|Illness], [flu|Illness]");
    assert_suggests(&learn(&[marked, unmarked(true)]), None, "cold, [flu|Illness]");
}

#[test]
fn a_wording_serves_before_anything_is_marked() {
    let tagger = Tagger::default();
    assert_suggests(&tagger, Some("17-year"), "A [17 year|17-year] old, not 117 years");
    let label = "Fever-OR-Night-sweats";
    assert_suggests(&tagger, Some(label), &format!("[FEVER|{label}] or [night sweats|{label}] at night"));
}

#[test]
fn a_refused_suggestion_is_not_made_again() {
    let Example { text, marks, .. } = example("no [fever|Fever]");
    let refusal = Example { text, refused: marks, own_label: Some("Fever".into()), ..Example::default() };
    assert_suggests(&learn(&[refusal]), Some("Fever"), "fever");
}

#[test]
fn a_note_read_for_one_label_says_nothing_against_another() {
    let read_for = |label: &str, marked| Example { own_label: Some(label.into()), ..example(marked) };
    let tagger =
        learn(&[read_for("Male", "a [man|Male] with pyrexia"), read_for("Fever", "a man with [pyrexia|Fever]")]);
    assert_suggests(&tagger, Some("Fever"), "this man has [pyrexia|Fever]");
    assert_suggests(&tagger, None, "this [man|Male] has [pyrexia|Fever]");
}

#[test]
fn odd_marks_teach_no_fragments() {
    let mut odd = example("[left arm pain|Sign] and yoM, neck was sore");
    let marks = [vec![(5, 8)], vec![(20, 21)], vec![(23, 27), (32, 36)], vec![(90, usize::MAX)], vec![(7, 2)], vec![]];
    odd.marks.extend(
        marks.map(|ranges| Mark { label: "Part".into(), ranges: ranges.into_iter().map(Into::into).collect() }),
    );
    assert_suggests(&learn(&[odd]), None, "[left arm pain|Sign], [arm|Part], yoM, neck, sore");
}

#[test]
fn an_abbreviation_is_traced_to_its_long_form() {
    let tokens = tokens::tokens("In ataxia-telangiectasia (A-T), unlike flu (see below), A-T cells");
    let found: Vec<_> =
        abbreviations::abbreviations(&tokens).into_iter().map(|found| (found.long, found.uses)).collect();
    assert_eq!(found, [(1..4, vec![5..8, 17..20])]);
}

#[test]
fn learning_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert!(Tagger::learn(&prescriptions(), &progress).is_err_and(|error| matches!(error.kind, ErrorKind::Cancelled)));
}

fn ncbi(name: &str) -> Vec<Example> {
    let folder = std::path::PathBuf::from(std::env::var_os("CURATE_REAL_DATA").expect("set CURATE_REAL_DATA"));
    let lines = std::fs::read_to_string(folder.join("ncbi-disease").join(name)).expect("the corpus");
    let read = |line| {
        let row: serde_json::Value = serde_json::from_str(line).ok()?;
        let mark = |span: &serde_json::Value| {
            let range = (span["start"].as_u64()? as usize, span["end"].as_u64()? as usize);
            Some(Mark { label: span["label"].as_str()?.into(), ranges: vec![range.into()] })
        };
        let marks = row["spans"].as_array()?.iter().map(mark).collect::<Option<_>>()?;
        Some(Example { text: row["text"].as_str()?.into(), marks, is_complete: true, ..Example::default() })
    };
    lines.lines().map(|line| read(line).expect("a row with spans")).collect()
}

/// Precision and F1 by character.
fn score(tagger: &Tagger, gold: &[Example]) -> (f64, f64) {
    let chars = |marks: &[Mark]| -> std::collections::HashSet<usize> {
        marks.iter().flat_map(|mark| &mark.ranges).flat_map(|range| range.start..range.end).collect()
    };
    let (mut shared, mut guessed, mut wanted) = (0.0, 0.0, 0.0);
    for example in gold {
        let (guess, gold) = (chars(&tagger.suggest(&example.text, None)), chars(&example.marks));
        shared += guess.intersection(&gold).count() as f64;
        guessed += guess.len() as f64;
        wanted += gold.len() as f64;
    }
    (shared / guessed, 2.0 * shared / (guessed + wanted))
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn ncbi_diseases_are_found_well_from_all_texts_and_from_fifty() {
    let (train, dev) = (ncbi("train.jsonl"), ncbi("dev.jsonl"));
    let (_, f1) = score(&learn(&train), &dev);
    let early = score(&learn(&train[..50]), &dev);
    assert!(f1 >= 0.90, "F1 {f1}");
    assert!(early.0 >= 0.88 && early.1 >= 0.76, "precision and F1 from 50 texts: {early:?}");
    assert_eq!(score(&learn(&train[..50]), &dev), early, "learning is repeatable");
}
