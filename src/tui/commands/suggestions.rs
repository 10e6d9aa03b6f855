//! Suggested spans: judging them, and keeping the tagger learning in the background.

use std::time::{Duration, Instant};

use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::model::Span;
use crate::progress::Progress;
use crate::review::Snapshot;
use crate::suggest;
use crate::text::layout::excerpt;
use crate::text::phrase::counted;
use crate::tui::app::App;
use crate::tui::command::{Context, Topic, command};
use crate::tui::jobs::{Kind, Reporter};
use crate::tui::page::{Guesser, Page};

/// Learning that takes longer than this is followed by a rest, so that it does not keep a core busy.
const QUICK_LESSON: Duration = Duration::from_secs(1);

pub const SUGGESTIONS: Topic = Topic {
    title: "Suggestions",
    context: Context::Browse,
    commands: &[
        command(
            "confirm",
            "enter",
            "confirm the current suggestion or go to the next, or keep a span whose text an edit changed",
            confirm,
        )
        .bar_when(0, "next suggestion", has_suggestion)
        .bar_when(0, "confirm", is_on_suggestion)
        .bar_when(0, "replace", is_on_rival),
        command("suggest", "", "learn from the spans so far, and suggest on this item now", suggest_now),
    ],
};

#[derive(Default)]
pub struct Learning {
    pub guesser: Guesser,
    /// The review's version when the last lesson began.
    version: Option<i64>,
    rests_until: Option<Instant>,
    guessed_ahead: Option<Row>,
}

pub fn is_on_suggestion(app: &App) -> bool {
    app.page.as_ref().is_some_and(|page| page.current_span().is_some_and(|span| page.is_suggestion(span)))
}

fn has_suggestion(app: &App) -> bool {
    let is_free = |page: &&Page| !page.item.spans.iter().any(|span| span.recheck);
    app.page.as_ref().filter(is_free).is_some_and(|page| page.suggested.count(page.row) > 0)
}

fn is_on_rival(app: &App) -> bool {
    app.page.as_ref().is_some_and(|page| page.current_span().is_some_and(|span| page.would_replace(span)))
}

impl Page {
    /// Makes the first suggestion from this span on the current one, or else the first of all.
    fn go_to_suggestion(&mut self, from: &Span) {
        let open = || self.item.spans.iter().enumerate().filter(|(_, span)| self.is_suggestion(span));
        let next = open().find(|(_, span)| span.extent() >= from.extent()).or(open().next());
        let same = self.item.spans.iter().position(|span| span.same_mark(from));
        self.span = next.map(|(position, _)| position).or(same).or(self.span);
        self.reveal_span();
    }
}

impl App {
    pub fn keep_learning(&mut self) {
        if !suggest::is_for_spans(&self.review) || !self.review.index.is_complete {
            return;
        }
        self.guess_ahead();
        let is_resting = self.learning.rests_until.is_some_and(|until| Instant::now() < until);
        if is_resting || self.jobs.is_running(Kind::Learn) || self.learning.version == Some(self.review.version()) {
            return;
        }
        self.learning.version = Some(self.review.version());
        let (review, learner, began) = (self.review.snapshot(), self.learning.guesser.learner.clone(), Instant::now());
        let learn = move |job: &Reporter| learner.updated(&review, &job.progress);
        self.jobs.start(Kind::Learn, "learning", learn, move |app, learner| {
            let taken = began.elapsed();
            app.learning.rests_until = (taken > QUICK_LESSON).then(|| Instant::now() + 2 * taken);
            (app.learning.guesser.learner, app.learning.guessed_ahead) = (learner?, None);
            Ok(())
        });
    }

    /// After a long text, the next is likely to be long too.
    fn guess_ahead(&mut self) {
        let is_long = self.page.as_ref().is_some_and(|page| Guesser::is_long(&self.review, &page.item));
        let next = self.position().and_then(|position| self.view.get(position + 1)).filter(|_| is_long);
        let Some(row) = next.filter(|&row| self.learning.guessed_ahead.replace(row) != Some(row)) else { return };
        let (review, learner) = (self.review.snapshot(), self.learning.guesser.learner.clone());
        let guess =
            move |_: &Reporter| review.item(row).map(|item| (Guesser::key(&item), learner.guesses(&review, &item)));
        self.jobs.start(Kind::GuessAhead, "suggesting", guess, |app, guessed| {
            app.learning.guesser.guessed = guessed.into_iter().collect();
            Ok(())
        });
    }

    /// Says what became of a suggestion, and moves to the next.
    pub fn after_judging(&mut self, verb: &str, judged: &Span) -> Result<()> {
        self.arrange()?;
        let page = self.page_mut()?;
        page.go_to_suggestion(judged);
        let left = counted(page.suggested.count(page.row), "suggestion");
        self.say(format!("{verb} \"{}\" ({}); {left} left", excerpt(&judged.quote, 32), judged.place()));
        Ok(())
    }
}

fn confirm(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let is_waiting = |span: &&Span| span.recheck || page.is_suggestion(span);
    let Some(span) = page.current_span().filter(is_waiting).or(page.item.spans.iter().find(|span| span.recheck)) else {
        if let Some(span) = page.current_span().filter(|_| has_suggestion(app)).cloned() {
            app.page_mut()?.go_to_suggestion(&span);
        }
        return Ok(());
    };
    let (row, span) = (page.row, span.clone());
    if span.recheck {
        return app.put_span(Some(span.clone()), Span { recheck: false, ..span }, "kept");
    }
    let verb = if is_on_rival(app) { "replaced the span with" } else { "confirmed" };
    app.review.confirm(row, &span)?;
    app.after_judging(verb, &span)
}

fn suggest_now(app: &mut App) -> Result<()> {
    let (review, row, learner) = (&app.review, app.page()?.row, app.learning.guesser.learner.clone());
    let item = review.item(row)?;
    if !suggest::is_for_spans(review) {
        return Err(Error::new("there are no spans to learn from").hint("s marks one in a text"));
    }
    if !suggest::wants_guesses(review, row, &item) {
        return Err(Error::new(
            "suggestions are made on pending items that have no spans from the file or another model",
        )
        .hint("curate suggest FILE --learn-from OTHER suggests on any item"));
    }
    let guess = move |review: Snapshot, progress: &Progress| {
        let learner = learner.updated(&review, progress)?;
        Ok(Guesser { guessed: [(Guesser::key(&item), learner.guesses(&review, &item))].into(), learner })
    };
    app.start_task("learning", guess, move |app, guesser| {
        (app.learning.guesser, app.page) = (guesser, None);
        app.arrange()?;
        let found = counted(app.page()?.suggested.count(row), "suggestion");
        app.say(format!("{found}, learnt from {}", counted(app.learning.guesser.learner.learnt.1, "span")));
        Ok(())
    });
    Ok(())
}
