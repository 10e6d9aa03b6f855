//! The overview screen, and sorting.

use super::dialogs;
use crate::dataset::Row;
use crate::error::Result;
use crate::metrics::{Chart, Overview, RiskScore, Sort};
use crate::model::Role;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, PINNED, Topic, command};
use crate::tui::dialog::{Choice, Picker};

pub const OVERVIEW: Topic = Topic {
    title: "The whole view",
    context: Context::Browse,
    commands: &[
        command("stats", "i", "charts of the view: progress, findings, reasons, lengths", |app| open(app, Vec::new()))
            .on_whole_view()
            .bar(12, "stats"),
        command("sort", "S", "sort by a column, length, support or at random", pick_order).on_whole_view(),
        command("audit", "%", "read a random sample, learn the defect rate, and accept the rest", super::audit::audit)
            .on_whole_view(),
        command("new-audit", "", "the same, in place of an unfinished audit", super::audit::new_audit).on_whole_view(),
    ],
};

pub const IN_THE_STATS: Topic = Topic {
    title: "In the charts",
    context: Context::Stats,
    commands: &[
        command("filter-to-bar", "enter", "filter to the bar's items", choose).bar(0, "filter to it"),
        command("next-bar", "j down", "next bar", |app| app.step_bars(1)).bar(1, "next"),
        command("previous-bar", "k up", "previous bar", |app| app.step_bars(-1)),
        command("next-chart", "tab J right pagedown", "next chart", |app| step_charts(app, 1)).bar(2, "next chart"),
        command("previous-chart", "backtab K left pageup", "previous chart", |app| step_charts(app, -1)),
        command("accepted-by", "b", "chart the acceptance by a column", pick_column).bar(3, "by column"),
        command("close", "esc q i", "close the charts", dialogs::cancel).bar(PINNED, "close"),
    ],
};

pub struct Stats {
    pub summary: String,
    pub risk: Option<RiskScore>,
    pub charts: Vec<Chart>,
    /// A chart, and a bar in it.
    pub selected: (usize, usize),
}

fn open(app: &mut App, by: Vec<String>) -> Result<()> {
    let checker = app.checker.clone();
    let mut rows: Vec<Row> = app.view.rows().collect();
    rows.sort_unstable();
    let wanted = by.first().map(|column| format!("by {column}"));
    app.start_task(
        "counting",
        move |review, progress| {
            Ok((Overview::of(&review, Some(&checker), &rows, &by, progress)?, RiskScore::of(&review, &rows)))
        },
        move |app, (overview, risk)| {
            let charts = overview.charts();
            let chart =
                wanted.and_then(|wanted| charts.iter().position(|chart| chart.title.ends_with(&wanted))).unwrap_or(0);
            let audit = app.review.audit_progress().map(|result| format!("audit: {}", result.describe()));
            let summary =
                overview.pace.map(|pace| pace.describe()).into_iter().chain(audit).collect::<Vec<_>>().join(" · ");
            app.mode = Mode::Stats(Stats { summary, risk, charts, selected: (chart, 0) });
            Ok(())
        },
    );
    Ok(())
}

impl App {
    pub fn step_bars(&mut self, by: isize) -> Result<()> {
        if let Mode::Stats(stats) = &mut self.mode {
            let all: Vec<(usize, usize)> = stats
                .charts
                .iter()
                .enumerate()
                .flat_map(|(chart, of)| (0..of.bars.len()).map(move |bar| (chart, bar)))
                .collect();
            let position = all.partition_point(|other| *other < stats.selected);
            stats.selected = all[position.saturating_add_signed(by).min(all.len() - 1)];
        }
        Ok(())
    }
}

fn step_charts(app: &mut App, by: isize) -> Result<()> {
    if let Mode::Stats(stats) = &mut app.mode {
        stats.selected = ((stats.selected.0 as isize + by).rem_euclid(stats.charts.len() as isize) as usize, 0);
    }
    Ok(())
}

/// The charts are of the view, so the bar narrows it.
fn choose(app: &mut App) -> Result<()> {
    let Mode::Stats(stats) = app.leave_mode() else { return Ok(()) };
    let bar = &stats.charts[stats.selected.0].bars[stats.selected.1];
    let query =
        if app.view.is_filtered() { format!("({}) {}", app.view.query.source, bar.query) } else { bar.query.clone() };
    app.apply_filter(&query)
}

fn columns(app: &App) -> impl Iterator<Item = Choice> {
    let sample = &app.review.dataset.sample;
    app.review.columns().map(|name| Choice {
        name: name.to_owned(),
        detail: sample.values(name).first().cloned().unwrap_or_default(),
        ..Choice::default()
    })
}

fn pick_column(app: &mut App) -> Result<()> {
    let choices = columns(app).collect();
    app.mode =
        Mode::Pick(Picker::new("Acceptance by", choices, |_| None, Box::new(|app, column| open(app, vec![column]))));
    Ok(())
}

fn pick_order(app: &mut App) -> Result<()> {
    let has_source = app.review.schema().fields.iter().any(|field| field.role == Role::Source);
    let orders = [
        ("file", "as in the file"),
        ("wrong", "most confidently wrong admission first"),
        ("support", "least supported by the source first"),
        ("worst", "spans that differ most from the model's first"),
        ("length", "shortest first"),
        ("-length", "longest first"),
        ("random", "the same every time; random:7 for another"),
    ];
    let orders = orders.into_iter().filter(|(name, _)| has_source || *name != "support");
    let orders = orders.filter(|(name, _)| super::risk::has_scores(app) || *name != "wrong");
    let orders = orders.filter(|(name, _)| !app.review.state.predictions.is_empty() || *name != "worst");
    let choices = orders
        .map(|(name, detail)| Choice { name: name.into(), detail: detail.into(), ..Choice::default() })
        .chain(columns(app))
        .collect();
    app.mode =
        Mode::Pick(Picker::new("Sort by (a minus in front reverses)", choices, |_| Some("as typed"), Box::new(sort)));
    Ok(())
}

pub(super) fn sort(app: &mut App, typed: String) -> Result<()> {
    if typed == "file" {
        app.sorted_by = None;
        app.reorder(app.usual_order());
        return Ok(());
    }
    let sort = Sort::parse(&typed, &app.review)?;
    app.start_task(
        "sorting",
        move |review, progress| sort.apply(&review, &review.rows().collect::<Vec<_>>(), progress),
        |app, sorted| {
            let mut ranks = vec![0; sorted.len()];
            (0..).zip(sorted).for_each(|(rank, row)| ranks[row as usize] = rank);
            app.say(format!("sorted by {typed}"));
            app.sorted_by = Some(typed);
            app.reorder(Some(ranks.into()));
            Ok(())
        },
    );
    Ok(())
}
