//! A message, over the foot of the panes if it needs more than a line.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::pen::{self, Pen, width};
use crate::tui::screen::wrapped;
use crate::tui::theme::Theme;

const MOST_LINES: usize = 8;

/// Ends on `last`.
pub fn draw(message: &str, style: Style, theme: &Theme, last: Rect, buffer: &mut Buffer) {
    let lines = lines(message, last.width);
    let mut rows = (0..=last.y).rev().map(|y| Rect { x: 0, y, width: last.width + 2, height: last.height });
    for (line, row) in lines.iter().rev().zip(&mut rows) {
        pen::clear(buffer, row, theme.base);
        Pen::new(buffer, Rect { y: row.y, ..last }).put(line, style);
    }
    // Without a rule it would read as part of the item.
    if let Some(row) = rows.next().filter(|row| lines.len() > 1 && row.y > 0) {
        pen::clear(buffer, row, theme.base);
        Pen::new(buffer, row).fill("─", theme.border);
    }
}

/// Breaks between clauses, and within one only if it is longer than a line.
fn lines(message: &str, room: u16) -> Vec<String> {
    let mut packed: Vec<String> = Vec::new();
    for clause in message.split_inclusive("; ").flat_map(|part| part.split_inclusive(" · ")) {
        match packed.last_mut() {
            Some(line) if width(line).saturating_add(width(bare(clause))) <= room => line.push_str(clause),
            _ => packed.push(clause.into()),
        }
    }
    let mut lines = Vec::from_iter(packed.iter().flat_map(|line| wrapped(bare(line), room)));
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES - 2..lines.len() - 1, ["…".to_owned()]);
    }
    lines
}

/// The end of a line does the work of a dot between clauses.
fn bare(clause: &str) -> &str {
    clause.trim_end_matches(" · ").trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_breaks_between_its_clauses() {
        assert_eq!(
            lines("you are cy · 9 disputes · to go on, reopen", 30),
            ["you are cy · 9 disputes", "to go on, reopen"]
        );
        assert_eq!(lines("wrote 2 items; left out 52 pending", 24), ["wrote 2 items;", "left out 52 pending"]);
        assert_eq!(lines("wrote 2 items; left out 5", 25), ["wrote 2 items; left out 5"]);
    }

    #[test]
    fn a_message_that_is_cut_says_so_and_keeps_its_question() {
        let lines = lines(&format!("{}go on? y/n", "one clause; ".repeat(20)), 12);
        assert_eq!(lines[MOST_LINES - 2..], ["…", "go on? y/n"]);
    }
}
