//! An action on many items, worked out on any thread so that it shows progress and can be cancelled.

use std::cell::Cell;

use super::{Done, Review, Snapshot};
use crate::error::Result;
use crate::model::Action;
use crate::progress::Progress;

type Make = dyn Fn(&Snapshot, &Progress) -> Result<Action> + Send;

/// It changes nothing until it is [carried out](Review::carry_out).
pub struct Plan {
    action: Action,
    made_at: Moment,
    make: Box<Make>,
}

/// While this stays the same, so do the items, their rows and their ids.
pub(super) type Moment = (i64, usize, usize);

impl Snapshot {
    pub(super) fn moment(&self) -> Moment {
        (self.version(), self.index.len(), self.identities.stored)
    }

    pub(super) fn plan(
        &self,
        progress: &Progress,
        make: impl Fn(&Self, &Progress) -> Result<Action> + Send + 'static,
    ) -> Result<Plan> {
        Ok(Plan { action: make(self, progress)?, made_at: self.moment(), make: Box::new(make) })
    }
}

impl Review {
    /// If the review has changed since the plan was made, it is made again.
    pub fn carry_out(&mut self, Plan { action, made_at, make }: Plan) -> Result<Option<Done>> {
        let ready = Cell::new(Some(action));
        self.act(|now| {
            ready.take().filter(|_| now.moment() == made_at).map_or_else(|| make(now, &Progress::default()), Ok)
        })
    }
}
