//! Asking a model about many items. One that it has answered is not asked about again, so a batch resumes.

use super::quotes::Question;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::llm::{Client, Failures, Prompt, Reply};
use crate::model::Origin;
use crate::progress::Progress;
use crate::review::{Review, Snapshot};
use crate::text::phrase::{counted, number};

pub struct Plan {
    review: Snapshot,
    rows: Vec<Row>,
    tokens: usize,
    already_answered: usize,
}

/// How a batch went.
pub struct Outcome {
    items: usize,
    pub spans: usize,
    dropped: usize,
    /// The items that still have no answer.
    pub left: usize,
    pub failures: Failures,
}

impl Plan {
    pub fn new(review: Snapshot, rows: &[Row], progress: &Progress) -> Result<Self> {
        if review.labels().is_empty() && review.schema().label_from.is_none() {
            return Err(Error::usage("the model needs labels to look for").hint("name them with --labels A,B"));
        }
        let is_open = |row: &Row| review.prediction(*row).is_none_or(|stored| stored.origin != Origin::Llm);
        let open: Vec<Row> = rows.iter().copied().filter(is_open).collect();
        let sized = review.map_items(&open, progress, |row, item| {
            Question::about(&review, &item).map(|(_, prompt)| (row, prompt.estimated_tokens()))
        })?;
        Ok(Self {
            tokens: sized.iter().map(|(_, tokens)| tokens).sum(),
            rows: sized.into_iter().map(|(row, _)| row).collect(),
            already_answered: rows.len() - open.len(),
            review,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn describe(&self) -> String {
        let text = format!("{}, about {} tokens in", counted(self.rows.len(), "request"), number(self.tokens));
        match self.already_answered {
            0 => text,
            count => format!("{text} (skipping {} already answered)", number(count)),
        }
    }

    /// Made one at a time, as a large batch would not fit in memory.
    fn questions(&self) -> impl ExactSizeIterator<Item = Result<((Row, Question), Prompt)>> {
        self.rows.iter().map(|&row| {
            let (question, prompt) = Question::about(&self.review, &self.review.item(row)?)
                .ok_or_else(|| Error::new(format!("item {} has no text to ask about", row + 1)))?;
            Ok(((row, question), prompt))
        })
    }

    pub fn prompts(&self) -> impl Iterator<Item = Result<(Row, Prompt)>> {
        self.questions().map(|asked| asked.map(|((row, _), prompt)| (row, prompt)))
    }

    /// Stores each reply as it arrives.
    pub fn run(&self, review: &mut Review, client: &Client, concurrency: usize, progress: &Progress) -> Outcome {
        let read = |(row, question): (Row, Question), reply: Result<Reply>| {
            let answered = reply.and_then(|reply| Ok((row, question.answered(&reply.text)?, reply.model)));
            answered.map_err(|error| error.at(format!("item {}", row + 1)))
        };
        let (mut items, mut spans, mut dropped) = (0, 0, 0);
        let failures = client.ask_each(self.questions(), concurrency, progress, read, |(row, quoted, model)| {
            let found = quoted.prediction.spans.len();
            review.receive_prediction(row, &model, quoted.prediction)?;
            (items, spans, dropped) = (items + 1, spans + found, dropped + quoted.dropped);
            Ok(())
        });
        Outcome { items, spans, dropped, left: self.rows.len() - items, failures }
    }
}

impl Outcome {
    pub fn describe(&self) -> String {
        let text = format!("suggested {} for {}", counted(self.spans, "span"), counted(self.items, "item"));
        match self.dropped {
            0 => text,
            count => {
                format!("{text}; dropped {} not found in the text, or with an unknown label", counted(count, "quote"))
            }
        }
    }
}
