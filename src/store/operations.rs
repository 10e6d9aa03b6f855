//! The log. Rows are only ever added: an undo is a new operation that holds the inverse.

use jiff::Timestamp;

use super::{Store, blob};
use crate::error::Result;
use crate::model::Action;

pub type Sequence = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperationKind {
    Do,
    Undo,
    Redo,
    /// Something that came from outside, which undo passes over.
    Receive,
}

impl OperationKind {
    pub fn name(self) -> &'static str {
        ["do", "undo", "redo", "receive"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub sequence: Sequence,
    pub time: Timestamp,
    pub reviewer: String,
    /// The same for all operations of one process.
    pub sitting: i64,
    pub kind: OperationKind,
    pub action: Action,
}

impl Operation {
    /// All that is stored beside the changes.
    fn heading(&self) -> impl serde::Serialize {
        let Self { sequence, time, reviewer, sitting, kind, action } = self;
        (sequence, time.as_millisecond(), reviewer, kind.name(), &action.summary, action.focus, sitting)
    }
}

impl Store {
    pub fn append(&self, operation: &Operation) -> Result<()> {
        let Operation { sequence, time, reviewer, sitting, kind, action } = operation;
        let values = (
            sequence,
            time.as_millisecond(),
            reviewer,
            kind.name(),
            &action.summary,
            action.focus,
            blob::encode_sealed(&action.changes, &operation.heading())?,
            sitting,
        );
        self.sql(|db| {
            db.prepare_cached("INSERT INTO operations VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(values).map(drop)
        })
    }

    /// Hands over the operations in a range of the log, oldest first.
    pub fn operations(&self, range: std::ops::RangeInclusive<Sequence>, mut each: impl FnMut(Operation)) -> Result<()> {
        self.sql(|db| {
            let mut statement =
                db.prepare_cached("SELECT * FROM operations WHERE sequence BETWEEN ? AND ? ORDER BY sequence")?;
            let mut rows = statement.query((range.start(), range.end()))?;
            while let Some(row) = rows.next()? {
                let kind = row.get_ref(3)?.as_str()?;
                let mut operation = Operation {
                    sequence: row.get(0)?,
                    time: Timestamp::from_millisecond(row.get(1)?).unwrap_or_default(),
                    reviewer: row.get(2)?,
                    sitting: row.get(7)?,
                    kind: [OperationKind::Undo, OperationKind::Redo, OperationKind::Receive]
                        .into_iter()
                        .find(|known| known.name() == kind)
                        .unwrap_or(OperationKind::Do),
                    action: Action { summary: row.get(4)?, focus: row.get(5)?, changes: Vec::new() },
                };
                let changes = self.decode(row.get_ref("changes")?.as_blob()?, &operation.heading());
                match changes {
                    Ok(changes) => operation.action.changes = changes,
                    Err(error) => return Ok(Err(error)),
                }
                each(operation);
            }
            Ok(Ok(()))
        })?
    }

    pub fn operation(&self, sequence: Sequence) -> Result<Operation> {
        let mut found = None;
        self.operations(sequence..=sequence, |operation| found = Some(operation))?;
        found.ok_or_else(|| self.damaged(format!("operation {sequence} is missing")))
    }
}
