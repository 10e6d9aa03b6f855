//! Regenerating many items. An item with a candidate waiting is not asked again, so a batch resumes.

use super::{Request, Wish};
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::llm::{Client, Failures, Reply};
use crate::progress::Progress;
use crate::review::{Arrival, Snapshot};
use crate::text::phrase::{counted, number};

pub struct Plan {
    review: Snapshot,
    wish: Wish,
    pub rows: Vec<Row>,
    prompt_tokens: usize,
    reply_tokens: usize,
    already_waiting: usize,
    /// Items that lack the text to be redone.
    unsuitable: usize,
}

/// How a batch went.
#[derive(Debug)]
pub struct Outcome {
    stored: usize,
    tokens: u64,
    failures: Failures,
}

impl Plan {
    pub fn new(review: Snapshot, rows: &[Row], wish: Wish, progress: &Progress) -> Result<Self> {
        let open: Vec<Row> = rows.iter().copied().filter(|&row| review.waiting_candidate(row).is_none()).collect();
        let sized = review.map_items(&open, progress, |row, item| {
            let request = Request::new(&review, row, &item, &wish).ok()?;
            let old = request.names.iter().filter_map(|name| item.text(name));
            Some((
                row,
                request.prompt.estimated_tokens(),
                old.map(|text| crate::llm::estimate_tokens(&text.text)).sum::<usize>(),
            ))
        })?;
        Ok(Self {
            prompt_tokens: sized.iter().map(|(_, prompt, _)| prompt).sum(),
            reply_tokens: sized.iter().map(|(.., reply)| reply).sum(),
            already_waiting: rows.len() - open.len(),
            unsuitable: open.len() - sized.len(),
            rows: sized.into_iter().map(|(row, ..)| row).collect(),
            review,
            wish,
        })
    }

    /// `12 requests, about 9,000 tokens in and 1,100 out`, and what is passed over.
    pub fn describe(&self) -> String {
        let mut text = counted(self.rows.len(), "request");
        if !self.rows.is_empty() {
            text += &format!(", about {} tokens in and {} out", number(self.prompt_tokens), number(self.reply_tokens));
        }
        let skipped =
            [(self.already_waiting, "with a candidate waiting"), (self.unsuitable, "with no such text to redo")];
        let skipped: Vec<String> = skipped
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, why)| format!("{} {why}", number(*count)))
            .collect();
        if skipped.is_empty() { text } else { format!("{text} (skipping {})", skipped.join(" and ")) }
    }

    /// Made one at a time, as a large batch would not fit in memory.
    pub fn requests(&self) -> impl ExactSizeIterator<Item = Result<Request>> {
        self.rows.iter().map(|&row| Request::new(&self.review, row, &self.review.item(row)?, &self.wish))
    }

    /// Hands each result to `store` as it arrives.
    pub fn run(
        &self,
        client: &Client,
        concurrency: usize,
        progress: &Progress,
        mut store: impl FnMut(Arrival) -> Result<()>,
    ) -> Outcome {
        let requests = self.requests().map(|request| request.map(|request| (request.clone(), request.prompt)));
        let read = |request: Request, reply: Result<Reply>| {
            let place = format!("item {}", request.row + 1);
            reply.and_then(|reply| request.answered(reply)).map_err(|error| error.at(place))
        };
        let (mut stored, mut tokens) = (0, 0);
        let failures = client.ask_each(requests, concurrency, progress, read, |arrival| {
            tokens += arrival.candidate.prompt_tokens.unwrap_or(0) + arrival.candidate.completion_tokens.unwrap_or(0);
            store(arrival).map(|()| stored += 1)
        });
        Outcome { stored, tokens, failures }
    }
}

impl Outcome {
    pub fn describe(&self) -> String {
        let mut text = format!("stored {}", counted(self.stored, "candidate"));
        if self.tokens > 0 {
            text += &format!(" for {}", counted(self.tokens as usize, "token"));
        }
        if self.failures.count > 0 {
            text += &format!("; {} failed", number(self.failures.count));
        }
        text
    }

    pub fn error(self) -> Option<Error> {
        self.failures.error()
    }
}
