//! A text being typed. This is the only file that knows ratatui-textarea.
//!
//! The crate keeps the buffer, the selection and the undo history. Motion and drawing go through
//! `text`, because the crate steps by code point and wraps differently from the panes.

use ratatui_textarea::{CursorMove, DataCursor, TextArea};

use crate::text::ByteRange;
use crate::text::line_ends::{restore_line_ends, with_plain_line_ends};

const HISTORY: usize = 100_000;

#[derive(Clone, Debug)]
pub struct Editor {
    area: Box<TextArea<'static>>,
    original: String,
    /// The buffer, with `\n` between its lines.
    text: String,
    is_one_line: bool,
}

impl Editor {
    /// With the cursor at the end.
    pub fn new(original: &str) -> Self {
        let text = with_plain_line_ends(original);
        let mut area = Box::new(TextArea::new(text.split('\n').map(str::to_owned).collect()));
        area.set_max_histories(HISTORY);
        area.move_cursor(CursorMove::Bottom);
        area.move_cursor(CursorMove::End);
        Self { area, original: original.to_owned(), text, is_one_line: false }
    }

    pub fn one_line(original: &str) -> Self {
        Self { is_one_line: true, ..Self::new(original) }
    }

    /// With a suggestion that typing replaces.
    pub fn suggesting(original: &str) -> Self {
        let mut editor = Self::one_line(original);
        editor.area.select_all();
        editor
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with its line ends as the original had them.
    pub fn finished(&self) -> String {
        restore_line_ends(&self.original, &self.text)
    }

    pub fn original(&self) -> &str {
        &self.original
    }

    pub fn is_modified(&self) -> bool {
        self.text != with_plain_line_ends(&self.original)
    }

    fn offset(&self, (row, column): (usize, usize)) -> usize {
        let lines = self.area.lines();
        let before: usize = lines[..row].iter().map(|line| line.len() + 1).sum();
        before + lines[row].char_indices().nth(column).map_or(lines[row].len(), |(at, _)| at)
    }

    pub fn cursor(&self) -> usize {
        let DataCursor(row, column) = self.area.cursor();
        self.offset((row, column))
    }

    pub fn selection(&self) -> Option<ByteRange> {
        self.area
            .selection_range()
            .map(|(start, end)| self.offset(start)..self.offset(end))
            .filter(|range| !range.is_empty())
    }

    pub fn move_to(&mut self, at: usize, selecting: bool) {
        match selecting {
            true if !self.area.is_selecting() => self.area.start_selection(),
            true => {}
            false => self.area.cancel_selection(),
        }
        let line_start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let (row, column) = (self.text[..line_start].matches('\n').count(), self.text[line_start..at].chars().count());
        // A jump reaches only 65,535 rows and columns; the rest of the way is walked.
        let DataCursor(from_row, from_column) = self.area.cursor();
        let near = |to: usize| u16::try_from(to).unwrap_or(u16::MAX);
        if row != from_row || column.abs_diff(from_column) >= column - usize::from(near(column)) {
            self.area.move_cursor(CursorMove::Jump(near(row), near(column)));
        }
        (self.area.cursor().0..row).for_each(|_| self.area.move_cursor(CursorMove::Down));
        if at == self.text.len() || self.text[at..].starts_with('\n') {
            self.area.move_cursor(CursorMove::End);
        }
        let reached = self.area.cursor().1;
        let step = if reached < column { CursorMove::Forward } else { CursorMove::Back };
        (0..reached.abs_diff(column)).for_each(|_| self.area.move_cursor(step));
    }

    fn change(&mut self, edit: impl FnOnce(&mut TextArea) -> bool) {
        edit(&mut self.area);
        self.text = self.area.lines().join("\n");
    }

    /// Types or pastes, in place of the selection.
    pub fn insert(&mut self, text: &str) {
        let text = with_plain_line_ends(text);
        let text = if self.is_one_line { text.trim_end_matches('\n').replace('\n', " ") } else { text };
        self.change(|area| area.insert_str(text));
    }

    /// Deletes the selection or, with none, from the cursor to `at`.
    pub fn delete_to(&mut self, at: usize) {
        if self.selection().is_none() {
            self.area.cancel_selection();
            self.move_to(at, true);
        }
        self.change(|area| area.cut());
    }

    pub fn replace_all(&mut self, text: &str) {
        self.area.select_all();
        self.insert(text);
    }

    pub fn select_all(&mut self) {
        self.area.select_all();
    }

    pub fn undo(&mut self) {
        self.change(|area| area.undo());
    }

    pub fn redo(&mut self) {
        self.change(|area| area.redo());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::motion::previous_grapheme;
    use proptest::prelude::*;

    #[test]
    fn line_ends_and_a_final_newline_survive() {
        let mut editor = Editor::new("No cough.\r\nHas fever.\r\n");
        editor.insert("Tired.\n");
        assert_eq!(editor.finished(), "No cough.\r\nHas fever.\r\nTired.\r\n");
    }

    #[test]
    fn deleting_backwards_takes_a_whole_grapheme() {
        let mut editor = Editor::new("cafe\u{301}👩\u{200d}⚕\u{fe0f}");
        for expected in ["cafe\u{301}", "caf"] {
            editor.delete_to(previous_grapheme(editor.text(), editor.cursor()));
            assert_eq!(editor.text(), expected);
        }
    }

    #[test]
    fn the_cursor_reaches_past_column_65535() {
        let mut editor = Editor::new(&"x".repeat(66_000));
        editor.move_to(65_990, false);
        assert_eq!(editor.cursor(), 65_990);
    }

    proptest! {
        #[test]
        fn edits_land_where_the_cursor_is(text in "[a \t\n发\u{301}\x1b]{0,12}", edits in prop::collection::vec((0usize..20, 0usize..20, "[b\n发]{0,2}"), 0..6)) {
            let (mut editor, mut expected) = (Editor::new(&text), text.clone());
            for (from, to, typed) in edits {
                let [from, to] = [from, to].map(|at| expected.floor_char_boundary(at));
                editor.move_to(from, false);
                editor.delete_to(to);
                editor.insert(&typed);
                expected.replace_range(from.min(to)..from.max(to), &typed);
                prop_assert_eq!(editor.text(), &expected);
            }
        }
    }
}
