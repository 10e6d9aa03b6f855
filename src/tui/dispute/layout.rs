//! The dispute's columns and lines. The columns' heads stay put, and everything under them scrolls as one.

use std::ops::Range;

use ratatui::layout::Rect;

use super::{Dispute, Version};
use crate::text::layout::Layout;
use crate::tui::pane::Ink;
use crate::tui::screen::wrapped;

/// With its border and margins. Five fit in 80 cells; more take turns.
const NARROWEST_COLUMN: u16 = 16;
const WIDEST_TEXT: u16 = 110;
/// Lines shown above a difference.
const CONTEXT: usize = 2;

pub enum Line {
    /// Of a section.
    Title(usize),
    /// A section, and the row of each of its versions that stands here.
    Text(usize, Vec<Option<usize>>),
    /// The title of the remarks, and one line of each side's. They are here if the heads cannot hold them.
    RemarksTitle,
    Remarks(usize),
}

#[derive(Default)]
pub struct Sheet {
    pub area: Rect,
    /// The sides on screen.
    pub shown: Range<usize>,
    pub column_width: u16,
    /// Each side's summary and remarks, wrapped.
    pub summaries: Vec<Vec<String>>,
    pub remarks: Vec<Vec<String>>,
    pub summary_lines: usize,
    /// How many lines of remarks the heads hold.
    pub remark_lines: usize,
    /// The part that scrolls.
    pub body: Rect,
    pub lines: Vec<Line>,
    /// The first line of each stretch in which the versions differ.
    pub differences: Vec<usize>,
}

impl Dispute {
    pub fn lay_out(&mut self, area: Rect) {
        let count = self.sides.len().min((area.width / NARROWEST_COLUMN).into()).max(1);
        let first = self.sheet.shown.start.clamp((self.selected + 1).saturating_sub(count), self.selected);
        let first = first.min(self.sides.len().saturating_sub(count));
        self.sheet.shown = first..(first + count).min(self.sides.len());
        if area == self.sheet.area {
            return;
        }
        let column_width = area.width / count as u16;
        let inner = column_width.saturating_sub(3).max(1);
        let summaries =
            Vec::from_iter(self.sides.iter().map(|side| wrapped(&side.summary, inner.saturating_sub(2).max(1))));
        let wrap_all = |remarks: &[String]| Vec::from_iter(remarks.iter().flat_map(|remark| wrapped(remark, inner)));
        let remarks = Vec::from_iter(self.sides.iter().map(|side| wrap_all(&side.remarks)));
        let [summary_lines, all_remarks] =
            [&summaries, &remarks].map(|all| all.iter().map(Vec::len).max().unwrap_or(0));
        let summary_lines = summary_lines.min(3);
        let remark_lines = all_remarks.min(usize::from(area.height / 5));
        // The heading, a rule and the names come first.
        let head = (3 + summary_lines + remark_lines).min(area.height.into()) as u16;
        let (mut lines, mut differing) = (Vec::new(), Vec::new());
        for (position, section) in self.sections.iter_mut().enumerate() {
            let is_split = section.versions.len() > 1;
            let width = if is_split { inner } else { area.width.saturating_sub(3).clamp(1, WIDEST_TEXT) };
            for Version { block, .. } in &mut section.versions {
                block.layout = Layout::new(&block.content, width.into());
            }
            lines.push(Line::Title(position));
            for rows in aligned(&section.versions) {
                let differs =
                    section.versions.iter().zip(&rows).any(|(one, row)| row.is_some_and(|row| one.stands_out(row)));
                differing.extend((is_split && differs).then_some(lines.len()));
                lines.push(Line::Text(position, rows));
            }
        }
        if remark_lines < all_remarks {
            lines.extend([Line::RemarksTitle].into_iter().chain((0..all_remarks).map(Line::Remarks)));
        }
        self.sheet = Sheet {
            area,
            shown: self.sheet.shown.clone(),
            column_width,
            summaries,
            remarks,
            summary_lines,
            remark_lines,
            body: Rect { y: area.y + head, height: area.height - head, ..area },
            lines,
            differences: differing.chunk_by(|a, b| a + 1 == *b).map(|stretch| stretch[0]).collect(),
        };
        self.scroll_by(0);
    }

    pub fn height(&self) -> usize {
        usize::from(self.sheet.body.height).max(1)
    }

    pub fn scroll_by(&mut self, lines: isize) {
        self.scroll =
            self.scroll.saturating_add_signed(lines).min(self.sheet.lines.len().saturating_sub(self.height()));
    }

    /// Puts a line near the top, unless it is in the upper half of the first screen.
    pub fn scroll_to(&mut self, line: usize) {
        self.scroll = if line < self.height() / 2 { 0 } else { line.saturating_sub(CONTEXT.min(self.height() - 1)) };
        self.scroll_by(0);
    }

    /// Those under the screen.
    pub fn differences_below(&self) -> &[usize] {
        let differences = &self.sheet.differences;
        &differences[differences.partition_point(|&line| line < self.scroll + self.height())..]
    }
}

impl Version {
    fn stands_out(&self, row: usize) -> bool {
        let bytes = &self.block.layout.rows()[row];
        let mut marks = self.block.marks.iter();
        marks.any(|(range, ink)| {
            *ink != Ink::OtherSpan && range.start < bytes.end.max(bytes.start + 1) && bytes.start < range.end
        })
    }

    /// The rows of each of the file's lines.
    fn paragraphs(&self) -> Vec<Range<usize>> {
        let layout = &self.block.layout;
        let starts = [0].into_iter().chain(self.line_starts.iter().map(|&at| layout.row_of(at)));
        let edges = Vec::from_iter(starts.chain([layout.rows().len()]));
        edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }
}

/// Pads the shorter versions of each paragraph, so that the next starts level.
fn aligned(versions: &[Version]) -> Vec<Vec<Option<usize>>> {
    let paragraphs = Vec::from_iter(versions.iter().map(Version::paragraphs));
    let mut lines = Vec::new();
    for position in 0..paragraphs.iter().map(Vec::len).max().unwrap_or(0) {
        let mut rows = Vec::from_iter(paragraphs.iter().map(|all| all.get(position).cloned().unwrap_or_default()));
        while rows.iter().any(|rows| !rows.is_empty()) {
            lines.push(rows.iter_mut().map(Iterator::next).collect());
        }
    }
    lines
}
