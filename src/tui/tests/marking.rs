use crossterm::event::{Event as Input, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use serde_json::json;

use super::driver::Driver;
use crate::text::CharRange;

pub fn with_text(text: &str) -> Driver {
    Driver::with_file("note.jsonl", &json!({"text": text, "spans": []}).to_string())
}

/// The first text, with each fragment of each span in brackets.
pub fn marked(driver: &Driver) -> String {
    let ranges: Vec<CharRange> = driver.item().spans.iter().flat_map(|span| span.ranges.clone()).collect();
    let mut shown = String::new();
    for (at, c) in driver.item().texts[0].text.chars().enumerate() {
        shown.extend(ranges.iter().filter(|range| range.start == at).map(|_| '['));
        shown.push(c);
        shown.extend(ranges.iter().filter(|range| range.end == at + 1).map(|_| ']'));
    }
    shown
}

/// `before` has a `|` where the cursor starts.
#[track_caller]
fn assert_marking(before: &str, keys: &str, after: &str) {
    let mut driver = with_text(&before.replace('|', ""));
    driver.app.page_mut().unwrap().caret = before.find('|').map(|at| (0, at));
    assert_eq!(marked(driver.press("v").press(keys)), after);
}

fn ranges(driver: &Driver) -> Vec<(usize, usize)> {
    driver.item().spans.iter().flat_map(|span| &span.ranges).map(|&range| range.into()).collect()
}

#[test]
fn extending_by_word_crosses_a_windows_line_end() {
    assert_marking("no |chest\r\npain today", "vee<enter>", "no [chest\r\npain] today");
}

#[test]
fn with_no_selection_the_word_is_marked() {
    assert_marking("no ch|est pain", "<enter>", "no [chest] pain");
}

#[test]
fn a_selection_can_run_backwards_and_swap_its_ends() {
    assert_marking("no chest |pain today", "vboe<enter>", "no [chest pain] today");
}

#[test]
fn spaces_at_the_ends_are_left_out() {
    assert_marking("no| chest pain", "vwwh<enter>", "no [chest] pain");
}

#[test]
fn find_and_row_motions() {
    assert_marking("|a, b, c\nsecond line", "vf,;<enter>", "[a, b,] c\nsecond line");
    assert_marking("a |b c\nsecond line", "v$<enter>", "a [b c]\nsecond line");
    assert_marking("a b\nsecond |line", "0vG<enter>", "a b\n[second line]");
}

#[test]
fn down_keeps_its_column_across_wide_characters_and_short_rows() {
    assert_marking("abcd|ef\nx\n发热咳嗽", "jj<enter>", "abcdef\nx\n发热[咳]嗽");
}

#[test]
fn offsets_count_code_points() {
    for (text, keys, expected) in [
        ("🤒 has fever", "vww<enter>", vec![(6, 11)]),
        ("👩\u{200d}⚕\u{fe0f} saw rash", "vllllllve<enter>", vec![(9, 13)]),
        ("No cough.\r\nHas fever.", "vwww<enter>", vec![(15, 20)]),
        ("cafe\u{301} rash", "vve<enter>vw<enter>", vec![(0, 5), (6, 10)]),
    ] {
        assert_eq!(ranges(with_text(text).press(keys)), expected, "{text}");
    }
}

#[test]
fn a_span_follows_an_edit_and_the_text_keeps_its_line_ends() {
    let mut driver = with_text("Ptt has\r\nrash");
    driver.press("vG<enter>e<ctrl-home><right><delete><ctrl-s>");
    assert_eq!(marked(&driver), "Pt has\r\n[rash]");
    assert_eq!(marked(driver.press("u")), "Ptt has\r\n[rash]");
}

#[test]
fn a_span_whose_text_is_edited_waits_for_a_second_look() {
    let mut driver = with_text("has rash");
    driver.press("vw<enter>ees<ctrl-s>").assert_shows("An edit changed a span's text");
    assert_eq!(marked(&driver), "has [rashes]");
    assert!(!driver.press("<enter>").item().spans[0].recheck);
}

#[test]
fn marking_an_imported_span_again_leaves_one() {
    let mut driver = Driver::with_file("a.jsonl", r#"{"text":"has rash","spans":[{"start":4,"end":8,"label":"SX"}]}"#);
    driver.press("vw<enter>").assert_shows("already marked");
    assert_eq!(marked(&driver), "has [rash]");
    assert_eq!(marked(driver.press("<backspace>")), "has rash");
}

#[test]
fn dragging_marks_a_span() {
    let mut driver = with_text("no chest pain");
    let area = driver.app.page().unwrap().panes[0].text_area;
    let steps = [(MouseEventKind::Down as fn(_) -> _, 3), (MouseEventKind::Drag, 12), (MouseEventKind::Up, 12)];
    let mouse = |(kind, column): (fn(_) -> _, u16)| {
        Input::Mouse(MouseEvent {
            kind: kind(MouseButton::Left),
            column: area.x + column,
            row: area.y,
            modifiers: KeyModifiers::NONE,
        })
    };
    driver.send(steps.map(mouse).into());
    assert_eq!(marked(&driver), "no [chest pain]");
}

#[test]
fn marking_moves_no_text() {
    let mut driver = Driver::open(&super::driver::sample("samples.csv"));
    let upper_half = |driver: &Driver| driver.screen().lines().skip(4).take(20).collect::<String>();
    let before = upper_half(&driver);
    assert_eq!(driver.press("vwvee<enter>").item().spans.len(), 1);
    assert_eq!(upper_half(&driver), before);
}
