//! What fits on the screen, and where.

use ratatui::style::Modifier;

use super::driver::{Driver, sample};
use crate::tui::theme::{Colours, Theme};

fn at_80_columns(mut driver: Driver) -> Driver {
    driver.resize(80, 24);
    driver
}

fn help_of(file: &str) -> String {
    let mut driver = Driver::open(&sample(file));
    driver.resize(100, 400);
    driver.press("?").screen()
}

#[test]
fn the_help_lists_only_keys_that_are_of_use_on_the_dataset() {
    let (pairs, risks) = (help_of("samples.csv"), help_of("readmission/test.csv"));
    assert!(pairs.contains("next sentence") && !risks.contains("next sentence"));
    assert!(risks.contains("Risk scores") && !pairs.contains("Risk scores"));
    assert!(!pairs.contains("dispute"));
}

#[test]
fn the_help_has_columns_on_a_wide_screen() {
    let mut driver = Driver::open(&sample("samples.csv"));
    driver.resize(160, 45);
    assert!(driver.press("?").screen().lines().any(|line| line.contains("Deciding") && line.contains("Moving")));
}

#[test]
fn the_progress_bar_gives_way_to_the_files_name() {
    let name = "generated_answers_for_the_second_round.csv";
    at_80_columns(Driver::with_file(name, "instruction,solution\nQ,A\n")).assert_shows(&format!("{name} · 1 of 1"));
}

#[test]
fn the_heat_legend_fits_in_80_columns() {
    at_80_columns(Driver::open(&sample("readmission/test.csv"))).assert_shows("│ Text").assert_shows("heat >0.");
}

#[test]
fn a_plain_text_has_its_labels_in_the_margin() {
    let mut driver = at_80_columns(Driver::with_file("a.csv", "text\nAspirin helped a lot.\n"));
    let screen = driver.press("v<enter><esc>").screen();
    let label = &driver.item().spans[0].label;
    assert!(screen.lines().any(|line| line.contains("helped a lot.") && line.ends_with(label)), "{screen}");
}

#[test]
fn a_source_and_a_picker_say_when_there_is_more() {
    let mut driver = at_80_columns(Driver::open(&sample("samples.csv")));
    assert!(driver.screen().lines().any(|line| line.contains("Source") && line.contains("more ↓")));
    driver.press(":").assert_shows(" more ↓ ─╯");
}

#[test]
fn without_colours_a_hint_stands_out_from_the_span_under_it() {
    let mut driver = Driver::with_file("a.csv", "text\nAspirin helped a lot.\n");
    driver.app.settings.theme = Theme::load("default", Colours::None).unwrap();
    let buffer = driver.press("v<enter><esc>s").buffer();
    let (pane, block) = driver.app.page().unwrap().block(0).unwrap();
    let is_reversed = |at| buffer[pane.position(block, at).unwrap()].modifier.contains(Modifier::REVERSED);
    // The hint on the span, the rest of the span, the hint on the next word and the rest of that word.
    assert_eq!([0, 4, 8, 12].map(is_reversed), [false, true, true, false]);
}
