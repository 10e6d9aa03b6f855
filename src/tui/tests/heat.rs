use ratatui::style::{Modifier, Style};

use super::driver::Driver;
use crate::model::Mapping;
use crate::tui::{Colours, Theme};

const ROWS: &str = r#"{"text":"so no rash but fever","attention":[0,0,0.2,0,1]}
{"text":"calm night","attention":[1,2,3]}
"#;

/// The look of the first letter of the last such word on screen.
fn look(driver: &Driver, word: &str) -> Style {
    let screen = driver.screen();
    let (y, line) =
        screen.lines().enumerate().find(|(_, line)| line.split('│').skip(1).any(|pane| pane.contains(word))).unwrap();
    driver.buffer()[(line[..line.rfind(word).unwrap()].chars().count() as u16, y as u16)].style()
}

fn level(driver: &Driver, word: &str) -> Option<usize> {
    let look = look(driver, word);
    driver
        .app
        .settings
        .theme
        .heat()
        .iter()
        .position(|heat| (heat.fg, heat.add_modifier) == (look.fg, look.add_modifier))
}

#[test]
fn weights_show_as_heat_until_it_is_turned_off() {
    let mut driver = Driver::with_file("a.jsonl", ROWS);
    driver.assert_shows("attention >0.10 >0.30 >0.60");
    assert_eq!(["but", "rash", "fever"].map(|word| level(&driver, word)), [None, Some(0), Some(2)]);
    assert!(!driver.screen().contains("0.2,"));
    driver.press("Hjk").assert_shows("[0,0,0.2,0,1]");
    assert_eq!(level(&driver, "fever"), None);
}

#[test]
fn heat_follows_an_edit_and_leaves_new_words_cold() {
    let mut driver = Driver::with_file("a.jsonl", ROWS);
    let page = driver.app.page().unwrap();
    let (row, name) = (page.row, page.focused().name.clone());
    driver.app.review.rewrite(row, &name, "é so no itch but fever").unwrap();
    driver.press("jk");
    assert_eq!(["itch", "but", "fever"].map(|word| level(&driver, word)), [None, None, Some(2)]);
}

#[test]
fn a_span_keeps_its_colour_and_slants_where_it_is_hot() {
    let driver = Driver::with_file("a.jsonl", &ROWS.replacen('{', r#"{"spans":[[11,20,"X"]],"#, 1));
    let (cold, hot) = (look(&driver, "but"), look(&driver, "fever"));
    assert_eq!((hot.bg, hot.add_modifier - cold.add_modifier), (cold.bg, Modifier::ITALIC));
}

#[test]
fn weights_that_do_not_fit_are_a_problem_on_the_item() {
    Driver::with_file("a.jsonl", ROWS).press("j").assert_shows("has 3 values, but the text has 2 words");
}

#[test]
fn class_probabilities_are_not_weights_and_any_column_can_be_named() {
    let rows = r#"{"text":"rash and fever","probs":[0.2,0.8],"mine":[0,0,1]}"#;
    assert_eq!(Driver::with_file("a.jsonl", rows).app.review.schema().weights, None);
    let mapping = Mapping { weights: Some("mine".into()), ..Mapping::default() };
    assert_eq!(level(&Driver::with_mapping("a.jsonl", rows, mapping), "fever"), Some(2));
}

#[test]
fn without_colour_the_levels_differ_from_each_other_and_from_a_span() {
    let theme = Theme::load("default", Colours::None).unwrap();
    let looks: std::collections::HashSet<Style> =
        theme.heat().into_iter().chain([theme.label(0), Style::new()]).collect();
    assert_eq!(looks.len(), 5);
}
