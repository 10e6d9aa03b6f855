//! Whatever is pressed, pasted or clicked, at any size: no panic, and undoing it all restores the start.

use crossterm::event::{Event as Input, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use proptest::prelude::*;

use super::driver::{Driver, sample};
use crate::model::State;
use crate::tui::command;
use crate::tui::key::Key;

const AWKWARD: &str = concat!(
    r#"{"source":"发热\t👩\u200d⚕\ufe0f\r\ncafe\u0301 \u001b[31m\u0000","messages":[{"role":"user","content":""},{"role":"assistant","content":"\u0301x\r\r\n\u202e y"}]}"#,
    "\nnot JSON\n",
    r#"{"messages":[{"role":"user","content":"ab cd"}],"spans":[{"start":3,"end":99,"label":"A"},{"start":0,"end":4,"label":"B","in":"messages[0]"}]}"#,
);

#[derive(Clone, Debug)]
enum Step {
    /// One of the keys that mean something just then.
    Bound(prop::sample::Index),
    Other(Input),
}

fn step() -> impl Strategy<Value = Step> {
    use MouseEventKind::*;
    let kinds = vec![Down(MouseButton::Left), Drag(MouseButton::Left), Up(MouseButton::Left), ScrollUp, ScrollDown];
    let mouse = (prop::sample::select(kinds), 0..130u16, 0..14u16)
        .prop_map(|(kind, column, row)| Input::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    let other = prop_oneof![
        4 => "[a-z 1é发]".prop_map(|name| Input::Key(Key::named(&name).unwrap().code.into())),
        3 => mouse,
        1 => "[a\r\n\t发\u{301}\x1b]{0,5}".prop_map(Input::Paste),
        1 => (0..130u16, 0..40u16).prop_map(|(width, height)| Input::Resize(width, height)),
    ];
    prop_oneof![3 => any::<prop::sample::Index>().prop_map(Step::Bound), 1 => other.prop_map(Step::Other)]
}

fn survive(mut driver: Driver, steps: Vec<Step>) {
    for step in steps {
        let input = match step {
            Step::Other(input) => input,
            Step::Bound(choice) => {
                let commands: Vec<_> = command::available(driver.app.mode.contexts())
                    .filter_map(|(_, command)| command.usual_keys().next())
                    .collect();
                let key = choice.get(&commands);
                Input::Key(KeyEvent::new(key.code, key.modifiers))
            }
        };
        driver.send(vec![input]);
        driver.app.effect = None;
        // A random name would put an export anywhere.
        if matches!(&driver.app.mode, crate::tui::app::Mode::Prompt(prompt) if prompt.label.starts_with("Export")) {
            driver.app.leave_mode();
        }
        let has_control = driver.buffer().content().iter().any(|cell| cell.symbol().contains(char::is_control));
        assert!(!has_control, "{}", driver.screen());
    }
    while driver.app.review.undo().unwrap().is_some() {}
    assert_eq!(*driver.app.review.state, State::default());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4, max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn pairs(steps in prop::collection::vec(step(), 400)) {
        survive(Driver::open(&sample("samples.csv")), steps);
    }

    #[test]
    fn notes(steps in prop::collection::vec(step(), 400)) {
        survive(Driver::open(&sample("notes/train.csv")), steps);
    }

    #[test]
    fn awkward_chats(steps in prop::collection::vec(step(), 400)) {
        survive(Driver::with_file("chats.jsonl", AWKWARD), steps);
    }
}
