//! Starting and ending a sitting: reading the file, resuming, and leaving nothing behind.

use crate::dataset::{Index, Row};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::review::{Options, Review};
use crate::text::phrase::{counted, number};
use crate::tui::app::{App, Effect, Mode};
use crate::tui::jobs::Kind;
use crate::tui::view::{Order, View};

/// A smaller file is read before anyone could notice.
const READ_AT_ONCE: u64 = 1 << 20;

impl App {
    pub fn begin(&mut self) -> Result<()> {
        if self.review.dataset.unrecognised().is_some() {
            return self.pick_columns();
        }
        if self.review.dataset.table.input.length() <= READ_AT_ONCE {
            self.review.finish_reading(&Progress::default())?;
        }
        self.review.keep_to(self.settings.share);
        self.order = self.usual_order();
        self.clear_filter();
        self.resume()?;
        self.announce();
        let remembered = self.review.remember_mapping();
        self.report(remembered);
        Ok(())
    }

    pub fn keep_reading(&mut self) {
        let is_due =
            !self.jobs.is_running(Kind::Read) && self.effect.is_none() && self.review.dataset.unrecognised().is_none();
        if let Some(read) = self.review.reader().filter(|_| is_due) {
            self.jobs.start(
                Kind::Read,
                "reading",
                |job| read(&job.progress),
                |app, index| {
                    // Rows that cannot be told apart leave nothing to review.
                    index.and_then(|index| app.finish_reading(index)).or_else(|error| {
                        app.effect = Some(Effect::Quit(Err(error)));
                        Ok(())
                    })
                },
            );
        }
    }

    fn finish_reading(&mut self, index: Index) -> Result<()> {
        self.review.take_index(index)?;
        self.order = self.usual_order();
        match self.view.is_filtered() {
            true => self.run_filter(self.view.query.clone(), self.row),
            false => self.clear_filter(),
        }
        if self.is_resuming {
            self.resume()?;
        }
        // What is known of changed rows has only now been worked out.
        self.reload_page();
        self.announce();
        Ok(())
    }

    /// A note's features, or an admission's chunks, follow one another, however the file is sorted.
    pub fn usual_order(&self) -> Order {
        let schema = self.review.schema();
        (schema.label_from.is_some() || schema.risk.is_some() || schema.gathers_groups)
            .then(|| self.review.ranks_by_group())?
            .map(Into::into)
    }

    fn resume(&mut self) -> Result<()> {
        let row = self.review.resume_row()?;
        let is_at_hand = |&row: &Row| self.review.index.is_empty() || self.review.is_in_share(row);
        let row = row.and_then(|row| Some(row).filter(is_at_hand).or(self.view.get(0)));
        self.is_resuming = row.is_none() && !self.review.index.is_complete;
        if let Some(row) = row.filter(|_| !self.review.index.is_empty()) {
            self.go_to(row);
            self.cached_place = self.row;
            self.recover_draft()?;
        }
        Ok(())
    }

    fn announce(&mut self) {
        let unreadable = self.review.index.unreadable.len();
        let unreadable = (unreadable > 0)
            .then(|| format!("{} cannot be read: filter with is:unreadable", counted(unreadable, "row")));
        let notices: Vec<String> = self
            .review
            .dataset
            .notices
            .iter()
            .cloned()
            .chain(self.review.drift().describe())
            .chain(unreadable)
            .collect();
        let team = self.introduce_team();
        if !notices.is_empty() {
            self.warn(Vec::from_iter(notices.into_iter().chain(team)).join(" · "));
        } else if let Some(team) = team {
            let earlier = self.message.take().map(|(_, message)| message);
            self.say(Vec::from_iter(earlier.into_iter().chain([team])).join(" · "));
        } else if !self.review.schema().guidelines.is_empty() && self.message.is_none() {
            self.say("? shows the guidelines for this dataset");
        }
    }

    /// Starts again on the file as it now is, or with other columns.
    pub fn reopen(&mut self, options: Options) -> Result<()> {
        if !self.streams.is_empty() || self.jobs.is_running(Kind::Batch) {
            return Err(
                Error::new("replies from the model are still arriving").hint("wait for them, or run :cancel-requests")
            );
        }
        self.review.cache_place();
        let review = Review::open(options)?;
        [Kind::Read, Kind::Filter, Kind::Survey, Kind::Learn, Kind::GuessAhead]
            .into_iter()
            .for_each(|kind| self.jobs.cancel(kind));
        (self.review, self.row, self.page, self.mode) = (review, None, None, Mode::Browse);
        (self.view, self.list, self.learning) = (View::everything(0, None), Default::default(), Default::default());
        self.selection.clear();
        (self.file_has_changed, self.surveyed_at, self.sorted_by) = (false, None, None);
        self.begin()
    }

    /// Returns whether the item on screen is no longer as it was drawn.
    pub fn take_in_outside_changes(&mut self) -> Result<bool> {
        self.file_has_changed = self.review.dataset.tables().any(|table| table.input.has_changed());
        if !self.review.refresh()? {
            return Ok(false);
        }
        let shown =
            |app: &Self| app.page.as_ref().map(|page| (page.key, page.item.text_hash(), page.item.spans.clone()));
        let before = shown(self);
        self.list.titles.clear();
        self.arrange()?;
        Ok(shown(self) != before)
    }

    /// Saves what is left to save, and returns what to tell the user.
    pub fn close(&mut self) -> Result<Vec<String>> {
        self.jobs.interrupt(Kind::Task);
        self.review.cache_place();
        self.save_draft()?;
        // Every action is stored already, and the cache has the place, so a read-only review is no cause for alarm.
        self.review.settle().ok();
        let counts = self.review.counts();
        let [accepted, rejected, flagged, pending] =
            [counts.accepted, counts.rejected, counts.flagged, counts.pending].map(number);
        let share = self.review.share().map_or(String::new(), |share| format!(" in {share}"));
        let progress =
            self.review.index.is_complete.then(|| {
                format!("{accepted} accepted, {rejected} rejected, {flagged} flagged, {pending} pending{share}")
            });
        let path = self.review.options().review_path();
        if self.review.is_started() && !path.exists() {
            return Err(Error::new(format!("{} was moved or deleted while it was open", path.display()))
                .hint("put it back to keep your work"));
        }
        let was_asking = !self.streams.is_empty() || self.jobs.is_running(Kind::Batch);
        let saved = format!(
            "saved in {}{}",
            path.display(),
            if was_asking { "; requests to the model were cancelled" } else { "" }
        );
        Ok(if self.review.is_started() {
            vec![progress.into_iter().chain([saved]).collect::<Vec<_>>().join("; ")]
        } else {
            Vec::new()
        })
    }
}
