//! `*`: a span's text everywhere, previewed before it is marked.

use std::sync::Arc;

use super::hits::{HitLine, Hits};
use super::spans::has_span;
use crate::dataset::Row;
use crate::error::Result;
use crate::model::{Span, Status};
use crate::progress::Progress;
use crate::review::{Hit, Snapshot};
use crate::text::layout::excerpt;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};

pub const EVERYWHERE: Topic = Topic {
    title: "Marking everywhere",
    context: Context::Browse,
    commands: &[command("everywhere", "*", "find the current span's text everywhere and offer to mark it", find)
        .on_whole_view()
        .bar_when(8, "everywhere", has_span)],
};

fn find(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let (row, span) = (page.row, page.span_or_error()?.clone());
    let wanted = span.clone();
    app.start_task(
        "finding",
        move |review, progress| review.find_everywhere(row, &wanted, progress),
        move |app, hits| {
            match hits {
                hits if hits.is_empty() => {
                    app.say(format!("\"{}\" is marked wherever it occurs", excerpt(&span.quote, 40)))
                }
                hits => app.mode = Mode::Hits(listed(app, row, span, hits)),
            }
            Ok(())
        },
    );
    Ok(())
}

fn listed(app: &App, from: Row, span: Span, hits: Vec<Hit>) -> Hits {
    let line = |hit: &Hit| HitLine {
        row: hit.row,
        excerpt: hit.excerpt.clone(),
        new: None,
        remark: hit.overlaps.then_some(" in a span"),
        ticked: !hit.overlaps && app.review.verdict(hit.row).status != Status::Rejected,
    };
    let lines = hits.iter().map(line).collect();
    let plan = move |review: &Snapshot, ticked: &[usize], progress: &Progress| {
        review.plan_marking(from, ticked.iter().map(|&position| hits[position].clone()).collect(), progress)
    };
    let title = format!("Mark \"{}\" as {}", excerpt(&span.quote, 24), excerpt(&span.label, 24));
    Hits { title, label: Some(span.label), lines, selected: 0, plan: Arc::new(plan) }
}
