//! The rows of the list at the left: the view's items or, for a note, its features.

use foldhash::HashMap;
use ratatui::layout::Rect;

use super::page::Page;
use super::view::View;
use crate::dataset::Row;
use crate::error::Result;
use crate::review::{Admission, Snapshot};
use crate::text::layout::excerpt;

const LONGEST_TITLE: usize = 60;

#[derive(Default)]
pub struct List {
    top: usize,
    pub rows: Vec<Row>,
    pub titles: HashMap<Row, String>,
    /// Those of the listed rows and the current one, each with its name.
    pub admissions: Vec<(String, Admission)>,
}

impl List {
    pub fn arrange(
        &mut self,
        area: Rect,
        review: &Snapshot,
        view: &View,
        position: Option<usize>,
        page: Option<&Page>,
    ) -> Result<()> {
        let height = usize::from(area.height.saturating_sub(1));
        if let Some(page) = page.filter(|page| !page.features.is_empty()) {
            self.scroll_to(page.feature_position(), page.features.len(), height);
            self.rows = page.features.iter().skip(self.top).take(height).map(|(row, _)| *row).collect();
            return Ok(());
        }
        self.scroll_to(position.unwrap_or(0), view.len(), height);
        self.rows = view.between(self.top, self.top + height).collect();
        let shown: Vec<Row> = self.rows.iter().copied().chain(page.map(|page| page.row)).collect();
        let named = |admission: Admission| Ok((review.admission_name(admission.rows[0])?, admission));
        self.admissions = review.admissions(&shown).into_iter().map(named).collect::<Result<_>>()?;
        self.titles.retain(|row, _| self.rows.contains(row));
        self.titles.extend(page.map(|page| (page.row, excerpt(page.item.title(), LONGEST_TITLE))));
        let unknown: Vec<Row> = self.rows.iter().copied().filter(|row| !self.titles.contains_key(row)).collect();
        review.read_rows(&unknown, |raw| {
            self.titles.insert(raw.row, excerpt(review.item_from(raw.row, raw.bytes)?.title(), LONGEST_TITLE));
            Ok(())
        })
    }

    /// Keeps a few rows in sight on either side.
    fn scroll_to(&mut self, position: usize, length: usize, height: usize) {
        let margin = (height / 3).min(4);
        self.top = self.top.min(position.saturating_sub(margin)).max((position + margin + 1).saturating_sub(height));
        self.top = self.top.min(length.saturating_sub(height));
    }
}
