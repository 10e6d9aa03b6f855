//! Text and a width in, rows of cells out. Drawing, motion, scrolling and the mouse all use this,
//! so they cannot disagree. No cell holds a control character.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::ByteRange;
use super::words::is_ideograph;

const TAB_STOP: usize = 4;

/// One grapheme on screen.
#[derive(Debug)]
pub struct Cell<'t> {
    pub bytes: ByteRange,
    pub column: usize,
    pub width: usize,
    pub glyph: Cow<'t, str>,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    width: usize,
    /// Never empty. A line break lies between two rows and belongs to neither.
    rows: Vec<ByteRange>,
}

impl Layout {
    pub fn new(text: &str, width: usize) -> Self {
        let width = width.max(1);
        let mut rows = Vec::new();
        let mut start = 0;
        loop {
            let (end, next) = fill_row(text, start, width);
            rows.push(start..end);
            match next {
                Some(next) => start = next,
                None => return Self { width, rows },
            }
        }
    }

    pub fn rows(&self) -> &[ByteRange] {
        &self.rows
    }

    pub fn cells<'t>(&self, text: &'t str, row: usize) -> impl Iterator<Item = Cell<'t>> + use<'t> {
        cells(text, self.rows[row].clone(), self.width)
    }

    pub fn row_of(&self, at: usize) -> usize {
        self.rows.partition_point(|row| row.start <= at).saturating_sub(1)
    }

    /// The row and column of a byte offset.
    pub fn position(&self, text: &str, at: usize) -> (usize, usize) {
        let row = self.row_of(at);
        (row, self.cells(text, row).take_while(|cell| cell.bytes.end <= at).map(|cell| cell.width).sum())
    }

    /// The offset under a column, or past the row's text the last one that is still on that row.
    pub fn offset(&self, text: &str, row: usize, column: usize) -> usize {
        let bytes = &self.rows[row];
        let wraps = self.rows.get(row + 1).is_some_and(|next| next.start == bytes.end);
        match self.cells(text, row).find(|cell| column < cell.column + cell.width) {
            Some(cell) => cell.bytes.start,
            None if wraps => super::motion::previous_grapheme(text, bytes.end),
            None => bytes.end,
        }
    }
}

/// The cells of a stretch of text, as if on one row.
pub fn cells(text: &str, bytes: ByteRange, width: usize) -> impl Iterator<Item = Cell<'_>> {
    let mut column = 0;
    let (start, mut rest) = (bytes.start, &text[bytes]);
    let mut at = start;
    std::iter::from_fn(move || {
        let grapheme = match rest.as_bytes() {
            [b' '..=b'~', next, ..] if next.is_ascii() => &rest[..1],
            _ => rest.graphemes(true).next()?,
        };
        let (glyph, cell_width) = glyph(grapheme, column, width);
        let cell = Cell { bytes: at..at + grapheme.len(), column, width: cell_width, glyph };
        (rest, at, column) = (&rest[grapheme.len()..], cell.bytes.end, column + cell_width);
        Some(cell)
    })
}

/// Where the row that begins at `start` ends, and where the next begins.
fn fill_row(text: &str, start: usize, width: usize) -> (usize, Option<usize>) {
    let mut may_break = start;
    let mut after_gap = false;
    for cell in cells(text, start..text.len(), width) {
        let grapheme = &text[cell.bytes.clone()];
        if is_line_break(grapheme) {
            return (cell.bytes.start, Some(cell.bytes.end));
        }
        let stands_alone = grapheme.starts_with(is_ideograph);
        let is_space = matches!(grapheme, " " | "\t");
        if stands_alone || (after_gap && !is_space) {
            may_break = cell.bytes.start;
        }
        if cell.column + cell.width > width {
            let end = if may_break > start { may_break } else { cell.bytes.start };
            return (end, Some(end));
        }
        after_gap = is_space;
    }
    (text.len(), None)
}

fn is_line_break(grapheme: &str) -> bool {
    matches!(grapheme, "\n" | "\r\n" | "\r" | "\u{2028}" | "\u{2029}")
}

fn glyph(grapheme: &str, column: usize, row_width: usize) -> (Cow<'_, str>, usize) {
    match grapheme.as_bytes() {
        [b' '..=b'~'] => (grapheme.into(), 1),
        b"\t" => {
            let width = (TAB_STOP - column % TAB_STOP).min(row_width);
            (" ".repeat(width).into(), width)
        }
        _ if is_line_break(grapheme) => (" ".into(), 1),
        _ => match (grapheme.chars().find_map(stand_in), grapheme.width()) {
            (Some(picture), _) => (picture.to_string().into(), 1),
            (None, 0) => ("·".into(), 1),
            (None, width) if width > row_width => ("…".into(), 1),
            (None, width) => (grapheme.into(), width),
        },
    }
}

/// What is shown for a character that would command the terminal or reorder the line.
fn stand_in(c: char) -> Option<char> {
    match c as u32 {
        code @ 0..0x20 => char::from_u32(0x2400 + code),
        0x7F => Some('␡'),
        0x80..0xA0 | 0x202A..=0x202E | 0x2066..=0x2069 => Some('\u{FFFD}'),
        _ => None,
    }
}

/// Text that is safe to print on a terminal. Line feeds and tabs stay.
pub fn inert(text: &str) -> String {
    let shown = |c| if matches!(c, '\n' | '\t') { c } else { stand_in(c).unwrap_or(c) };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

/// The start of a text on one line, at most `width` cells wide, with `…` where it is cut.
pub fn excerpt(text: &str, width: usize) -> String {
    let text = text.trim_start();
    let mut line = String::new();
    let (mut used, mut cut) = (0, 0);
    for cell in cells(text, 0..text.len(), width.max(1)) {
        let is_space = cell.glyph.starts_with(' ');
        if is_space && line.ends_with(' ') {
            continue;
        }
        used += if is_space { 1 } else { cell.width };
        if used > width {
            line.truncate(cut);
            line.extend((width > 0).then_some('…'));
            break;
        }
        line += if is_space { " " } else { &cell.glyph };
        if used < width {
            cut = line.len();
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn drawn(text: &str, width: usize) -> Vec<String> {
        let layout = Layout::new(text, width);
        (0..layout.rows().len()).map(|row| layout.cells(text, row).map(|cell| cell.glyph).collect()).collect()
    }

    #[test]
    fn wraps_between_words_and_between_ideographs() {
        assert_eq!(drawn("no chest pain\r\nok", 9), ["no chest ", "pain", "ok"]);
        assert_eq!(drawn("患者发热三天", 5), ["患者", "发热", "三天"]);
    }

    #[test]
    fn a_tab_is_spacing_and_other_controls_are_visible() {
        assert_eq!(drawn("BP\t120\x1b[31m\0", 40), ["BP  120␛[31m␀"]);
    }

    #[test]
    fn an_excerpt_says_that_it_is_cut() {
        assert_eq!(excerpt("one\r\n  two three", 8), "one two…");
        assert_eq!(excerpt("one two", 7), "one two");
    }

    proptest! {
        #[test]
        fn never_overflows_or_loses_text(text in "(\\PC|[ \t\r\n\x00-\x1f发👩\u{200d}\u{301}]){0,80}", width in 1usize..30) {
            let layout = Layout::new(&text, width);
            let mut covered = 0;
            for (row, bytes) in layout.rows().iter().enumerate() {
                let skipped = &text[covered..bytes.start];
                prop_assert!(skipped.is_empty() || is_line_break(skipped));
                covered = bytes.end;
                for cell in layout.cells(&text, row) {
                    prop_assert!(cell.column + cell.width <= width);
                    prop_assert_eq!(cell.glyph.width(), cell.width);
                    prop_assert!(!cell.glyph.contains(char::is_control));
                    prop_assert_eq!(layout.position(&text, cell.bytes.start), (row, cell.column));
                    prop_assert_eq!(layout.offset(&text, row, cell.column), cell.bytes.start);
                }
            }
            prop_assert_eq!(covered, text.len());
        }
    }
}
