//! Whatever is pressed, pasted or clicked, at any size: no panic, and undoing it all restores the start.
//!
//! `CURATE_RANDOM_STEPS` sets how many steps each kind of dataset gets, and `CURATE_RANDOM_SEED` the first seed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crossterm::event::{Event as Input, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use fastrand::Rng;

use super::driver::{Driver, sample};
use crate::model::{Origin, Prediction, Span, Status};
use crate::progress::Progress;
use crate::review::{Options, Review};
use crate::text::Offsets;
use crate::tui::app::Mode;
use crate::tui::command;
use crate::tui::key::Key;

/// Each run of this many steps starts afresh with the next seed, so that a failure is quick to repeat.
const STEPS_PER_SEED: u64 = 500;

/// Answers that get past a prompt.
const ANSWERS: [&str; 12] =
    ["a", "2", "e", "is:any", "is:pending", "is:disputed", "has:span", "check:any", r"\w+", "DRUG", "0.5", "--card"];

const AWKWARD: &str = concat!(
    r#"{"source":"发热\t👩\u200d⚕\ufe0f\r\ncafe\u0301 \u001b[31m\u0000","messages":[{"role":"user","content":""},{"role":"assistant","content":"\u0301x\r\r\n\u202e y"}]}"#,
    "\nnot JSON\n",
    r#"{"messages":[{"role":"user","content":"ab cd"}],"spans":[{"start":3,"end":99,"label":"A"},{"start":0,"end":4,"label":"B","in":"messages[0]"}]}"#,
);

const ENTITIES: &str = r#"{"text":"Took warfarin, then aspirin for chest pain","spans":[[5,13,"DRUG"],[32,42,"SIGN"]]}
{"text":"Stopped warfarin in May.\r\nNo chest pain; call 555-867-5309","spans":[]}
{"text":"发热 after aspirin and warfarin","spans":[[0,2,"SIGN"]]}
{"text":"Well today","spans":[]}
"#;

const PREFERENCES: &str = r#"{"prompt":"How long?","chosen":"Ice for 20 minutes.","rejected":"An hour."}
{"prompt":"Why?","chosen":"Rest.\nDrink water.","rejected":""}
{"prompt":"Why?","chosen":"Same","rejected":"Same"}
"#;

fn pick<T>(rng: &mut Rng, choices: impl IntoIterator<Item = T>) -> T {
    let mut choices = Vec::from_iter(choices);
    choices.swap_remove(rng.usize(..choices.len()))
}

fn pressed(key: Key) -> Input {
    Input::Key(KeyEvent::new(key.code, key.modifiers))
}

fn named(name: &str) -> Input {
    pressed(Key::named(name).unwrap())
}

fn step(rng: &mut Rng, driver: &mut Driver) -> Vec<Input> {
    use MouseEventKind::*;
    let app = &mut driver.app;
    let commands = command::available(app.mode.contexts()).map(|(_, command)| command);
    let has_editor = app.mode.editor().is_some();
    match (&mut app.mode, rng.u8(..100)) {
        // A random name would put an export anywhere.
        (Mode::Prompt(prompt), _) if prompt.label == "Export to" => {
            let name = format!("out.{}", pick(rng, ["csv", "jsonl", "parquet", "xlsx"]));
            prompt.editor.replace_all(&driver.folder.path().join(name).to_string_lossy());
            vec![named("enter")]
        }
        (Mode::Browse, 0..10) => vec![named(":"), Input::Paste(pick(rng, commands).name.into()), named("enter")],
        (_, 0..15) if has_editor => vec![Input::Paste(pick(rng, ANSWERS).into()), named("enter")],
        (_, 0..70) => {
            let command = pick(rng, commands.filter(|command| command.usual_keys().next().is_some()));
            vec![pressed(pick(rng, command.usual_keys()))]
        }
        (_, 70..82) => vec![named(&pick(rng, ('a'..='z').chain(" 12é发".chars())).to_string())],
        (_, 82..94) => {
            let left = MouseButton::Left;
            let kind = pick(rng, [Down(left), Drag(left), Up(left), ScrollUp, ScrollDown]);
            let (column, row) = (rng.u16(..app.size.width + 2), rng.u16(..app.size.height + 2));
            vec![Input::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })]
        }
        (_, 94..97) => {
            vec![Input::Paste((0..rng.u8(..6)).map(|_| pick(rng, "a\r\n\t发\u{301}\x1b".chars())).collect())]
        }
        _ => {
            let (width, height) = pick(rng, [(1, 1), (4, 4), (40, 12), (170, 45), (170, 45), (170, 45)]);
            vec![Input::Resize(rng.u16(..=width).max(1), rng.u16(..=height).max(1))]
        }
    }
}

fn survive(mut driver: Driver, mut rng: Rng) {
    let items = |review: &Review| Vec::from_iter(review.rows().map(|row| format!("{:?}", review.item(row))));
    let options = driver.app.review.options().clone();
    let (state, start) = (driver.app.review.state.clone(), items(&driver.app.review));
    for _ in 0..STEPS_PER_SEED {
        let inputs = step(&mut rng, &mut driver);
        driver.send(inputs);
        while driver.app.effect.take().is_some() {
            driver.send(Vec::new());
        }
        let has_control = driver.buffer().content().iter().any(|cell| cell.symbol().contains(char::is_control));
        assert!(!has_control, "{}", driver.screen());
    }
    let review = &mut driver.app.review;
    assert_eq!(opened(review.options().clone()).state, review.state, "the file differs from what was shown");
    while review.undo().unwrap().is_some() {}
    assert_eq!(review.state, state);
    // The choice of columns is a setting, which undo leaves.
    if review.options().mapping == options.mapping {
        assert_eq!(items(review), start);
    }
}

fn opened(options: Options) -> Review {
    let mut review = Review::open(options).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    review
}

fn survive_all(open: impl Fn() -> Driver) {
    let setting = |name, usual| std::env::var(name).map_or(usual, |value| value.parse::<u64>().unwrap());
    let seeds =
        (setting("CURATE_RANDOM_SEED", 0)..).take(setting("CURATE_RANDOM_STEPS", 1000).div_ceil(STEPS_PER_SEED) as _);
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| survive(open(), Rng::with_seed(seed)))).is_err();
    let failed = Vec::from_iter(seeds.filter(fails));
    assert!(failed.is_empty(), "failed with the seeds {failed:?}");
}

impl Driver {
    /// Work done before the start, under another name so that undo leaves it.
    fn after(mut self, reviewer: &str, work: impl FnOnce(&mut Review)) -> Self {
        let options = self.app.review.options().clone();
        work(&mut opened(Options { reviewer: reviewer.into(), ..options.clone() }));
        self.app.reopen(options).unwrap();
        self.resize(120, 40);
        self
    }
}

#[test]
fn pairs() {
    survive_all(|| Driver::open(&sample("samples.csv")));
}

#[test]
fn awkward_chats() {
    survive_all(|| Driver::with_file("chats.jsonl", AWKWARD));
}

#[test]
fn notes() {
    survive_all(|| Driver::open(&sample("notes/train.csv")));
}

#[test]
fn expanded_notes() {
    survive_all(|| Driver::open(&sample("notes/patient_notes.csv")));
}

#[test]
fn entities_with_suggestions() {
    let predict = |review: &mut Review| {
        let offsets = Offsets::new("Stopped warfarin");
        let span = Span::marked("text".into(), &offsets, "DRUG".into(), vec![(8, 16).into()]);
        let (origin, is_fragments) = (Origin::Predictions, false);
        let prediction = Prediction { origin, spans: vec![Span { origin, ..span }], is_fragments };
        review.set_predictions("suggested", &[(1, Some(prediction.into()))]).unwrap();
    };
    survive_all(|| Driver::with_file("a.jsonl", ENTITIES).after("model", predict));
}

#[test]
fn classes() {
    survive_all(|| Driver::with_file("a.csv", "id,text,label\n1,fine,good\n2,awful pain,bad\n3,unsure,\n"));
}

#[test]
fn preferences() {
    survive_all(|| Driver::with_file("a.jsonl", PREFERENCES));
}

#[test]
fn tagged_articles() {
    survive_all(|| Driver::open(&sample("articles.csv")));
}

#[test]
fn readmission_with_heat() {
    survive_all(|| Driver::open(&sample("readmission/test.csv")));
}

#[test]
fn a_team_with_disputes() {
    let answer = |status, text: &'static str| {
        move |review: &mut Review| {
            review.rewrite(1, "text", text).unwrap();
            review.rewrite(2, "text", "发热 after aspirin").unwrap();
            review.decide(&[0, 3], status).unwrap();
            review.decide(&[1, 2], Status::Accepted).unwrap();
        }
    };
    survive_all(|| {
        let driver = Driver::with_file("a.jsonl", ENTITIES)
            .after("first", answer(Status::Accepted, "Stopped warfarin"))
            .after("second", answer(Status::Rejected, "Started warfarin in May"));
        assert_eq!(driver.app.review.disputed_rows(), [0, 1, 3]);
        driver
    });
}
