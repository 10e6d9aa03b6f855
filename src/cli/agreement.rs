//! `curate agreement`

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::console::{print_json, print_lines, with_progress};
use super::filter::Where;
use super::open;
use crate::error::Result;
use crate::model::Status;
use crate::team::{Agreement, Mean, Question, SpanAgreement};
use crate::text::layout::excerpt;
use crate::text::phrase::{counted, number};

const NAME_WIDTH: usize = 32;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: Where,
    /// One JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.open()?;
    // Only a query needs everyone's answers put together.
    let review = if args.filter.query.is_some() { review.into_team_view() } else { review };
    let rows = args.filter.rows(&review, &Status::ALL)?;
    let agreement = with_progress("comparing", |progress| Agreement::of(&review, &rows, progress))?;
    match args.json {
        true => print_json(&as_json(&agreement))?,
        false => print_lines(as_text(&agreement))?,
    }
    open::check_readable(&review)
}

fn as_json(agreement: &Agreement) -> Value {
    let (question, spans) = (agreement.main_question(), agreement.spans.as_ref());
    let mut all = json!(agreement);
    all["question"] = json!(if agreement.classes.is_some() { "classes" } else { "verdicts" });
    all["undefined"] = json!({});
    let no_spans = Some("no item that two reviewers answered has a span");
    for (name, figure, reason) in [
        ("cohen_kappa", question.cohen_kappa, question.undefined),
        ("krippendorff_alpha", question.krippendorff_alpha, question.undefined),
        ("span_f1", spans.map(|spans| spans.overall.exact.f1), no_spans),
        ("span_f1_sd", spans.map(|spans| spans.overall.exact.sd), no_spans),
        ("span_char_f1", spans.map(|spans| spans.overall.char.f1), no_spans),
    ] {
        all[name] = json!(figure);
        if figure.is_none() {
            all["undefined"][name] = json!(reason);
        }
    }
    all
}

fn as_text(agreement: &Agreement) -> Vec<String> {
    let Agreement { reviewers, verdicts, classes, spans } = agreement;
    let mut lines = vec![format!("{}: {}", counted(reviewers.len(), "reviewer"), reviewers.join(", "))];
    lines.extend(classes.iter().flat_map(|classes| question_text("Classes", classes)));
    lines.extend(spans.iter().flat_map(span_text));
    lines.extend(question_text("Verdicts", verdicts));
    lines
}

fn heading(title: &str, items: usize) -> String {
    format!("\n{title} · {} answered by two or more", counted(items, "item"))
}

fn figure(value: Option<f64>) -> String {
    value.map_or("–".into(), |value| format!("{value:.3}"))
}

fn question_text(title: &str, question: &Question) -> Vec<String> {
    let mut lines = vec![heading(title, question.items)];
    lines.extend(question.undefined.map(|reason| format!("  no kappa: {reason}")));
    let figures =
        [("Cohen's kappa, mean of pairs", question.cohen_kappa), ("Krippendorff's alpha", question.krippendorff_alpha)];
    let figures = figures.into_iter().filter(|(_, value)| value.is_some());
    lines.extend(table(figures.map(|(name, value)| [name.into(), figure(value)])));
    if question.undefined.is_none() {
        let pairs = question.pairs.iter().map(|pair| {
            let same = format!("{:.1}%", 100.0 * pair.agreed as f64 / pair.items as f64);
            [pair.reviewers.join(" · "), number(pair.items), same, figure(pair.cohen_kappa)]
        });
        lines.extend(titled_table(["pair", "items", "same", "kappa"], pairs));
    }
    lines
}

fn span_text(spans: &SpanAgreement) -> Vec<String> {
    let spread = |mean: Mean| format!("{:.3} ± {:.3}", mean.f1, mean.sd);
    let mut lines = vec![heading("Spans", spans.items)];
    let overall = [("exact F1, mean ± SD of pairs", spans.overall.exact), ("character F1", spans.overall.char)];
    lines.extend(table(overall.map(|(name, mean)| [name.into(), spread(mean)])));
    let pairs = spans.pairs.iter();
    let pairs =
        pairs.map(|pair| [pair.reviewers.join(" · "), number(pair.items), figure(pair.exact_f1), figure(pair.char_f1)]);
    lines.extend(titled_table(["pair", "items", "exact", "character"], pairs));
    let labels = spans.labels.iter().map(|one| [one.label.clone(), spread(one.means.exact), spread(one.means.char)]);
    lines.extend(titled_table(["label, worst first", "exact", "character"], labels));
    lines
}

fn titled_table<const N: usize>(titles: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<String> {
    [vec![String::new()], table(std::iter::once(titles.map(String::from)).chain(rows))].concat()
}

/// Names on the left, and figures aligned right.
fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows = Vec::from_iter(rows.into_iter().map(|row| row.map(|cell| excerpt(&cell, NAME_WIDTH))));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let padding = |column: usize| " ".repeat(widths[column] - row[column].width());
        let figures: String = (1..N).map(|column| format!("   {}{}", padding(column), row[column])).collect();
        format!("  {}{}{figures}", row[0], padding(0))
    };
    rows.iter().map(line).collect()
}
