//! `curate stats`

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::console::{print_json, print_lines, with_progress};
use super::filter::Where;
use super::open;
use crate::checks::Checker;
use crate::error::Result;
use crate::export::Format;
use crate::metrics::{FeaturesFound, Overview, RiskScore};
use crate::model::Status;
use crate::review::Review;
use crate::text::layout::excerpt;
use crate::text::phrase::{counted, number};

const LABEL_WIDTH: usize = 30;
const BAR_WIDTH: usize = 28;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: Where,
    /// Show the acceptance by this column too
    #[arg(long, value_name = "COL")]
    by: Vec<String>,
    /// Run the checks even on a large file
    #[arg(long)]
    findings: bool,
    /// One JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.read_for(args.filter.query.as_deref())?;
    let rows = args.filter.rows(&review, &Status::ALL)?;
    let checker =
        (args.findings || Checker::is_quick_on(&review)).then(|| args.filter.checks.checker(&review)).transpose()?;
    let overview =
        with_progress("counting", |progress| Overview::of(&review, checker.as_ref(), &rows, &args.by, progress))?;
    let found = with_progress("counting", |progress| FeaturesFound::of(&review, &rows, progress))?;
    let risk = RiskScore::of(&review, &rows);
    let reviewers = review.answered_by_each(&rows);
    let disputed = review.disputed_rows().iter().filter(|row| rows.binary_search(row).is_ok()).count();
    if args.json {
        let mut all = as_json(&review, &overview, found);
        all["disputed"] = json!(disputed);
        all["reviewers"] = reviewers.iter().map(|(name, items)| json!({"name": name, "answered": items})).collect();
        risk.iter().for_each(|risk| all["risk"] = risk.json());
        print_json(&all)?
    } else {
        let risk = risk.iter().flat_map(|risk| std::iter::once(String::new()).chain(super::risk::as_text(risk)));
        print_lines(
            as_text(&review, &overview, found, team_text(&reviewers, disputed))
                .into_iter()
                .chain(risk)
                .collect::<Vec<_>>(),
        )?
    }
    open::check_readable(&review)
}

fn as_json(review: &Review, overview: &Overview, found: Option<FeaturesFound>) -> Value {
    let schema = review.schema();
    let mut all = json!(overview);
    all["format"] = json!(Format::of(&review.dataset.table).name());
    all["preset"] = json!(schema.preset);
    all["columns"] = schema.fields.iter().map(|field| json!({"name": field.column, "role": field.role})).collect();
    all["id"] = json!(schema.id);
    all["class"] = json!(schema.class);
    all["joins"] = review.dataset.joins.iter().map(|join| join.table.input.name()).collect();
    all["since_last_change"] = json!(review.drift());
    if let Some(found) = found {
        all["features_found"] = json!(found);
    }
    all
}

/// Nothing, for someone who works alone.
fn team_text(reviewers: &[(&str, usize)], disputed: usize) -> Vec<(&'static str, String)> {
    let each = reviewers.iter().map(|(name, items)| ("reviewer", format!("{name} answered {}", number(*items))));
    each.chain([("disputed", number(disputed))]).filter(|_| reviewers.len() > 1).collect()
}

fn as_text(
    review: &Review,
    overview: &Overview,
    found: Option<FeaturesFound>,
    team: Vec<(&str, String)>,
) -> Vec<String> {
    let (dataset, schema) = (&review.dataset, review.schema());
    let line = |name: &str, value: String| format!("{name:<12}{value}");
    let mut lines = vec![line(
        "file",
        format!("{} ({}, preset {})", dataset.table.input.name(), Format::of(&dataset.table).name(), schema.preset),
    )];
    lines.extend(schema.fields.iter().map(|field| {
        let origin =
            field.join.map_or(String::new(), |join| format!(" (from {})", dataset.joins[join].table.input.name()));
        let role = if field.encoding == Default::default() { field.role.name() } else { "chat" };
        line(role, format!("{}{origin}", field.column))
    }));
    lines.extend(schema.id.clone().map(|id| line("id", id)));
    lines.extend(schema.class.clone().map(|class| line("class", class)));

    lines.push(line("items", number(overview.counts.items)));
    lines.extend((overview.spans > 0).then(|| line("spans", number(overview.spans))));
    if let Some(FeaturesFound { mean: Some(mean), notes, unfinished }) = found {
        let unfinished = if unfinished > 0 { format!("; {} unfinished", number(unfinished)) } else { String::new() };
        let over = counted(notes.len(), &schema.group_noun);
        lines.push(line("found", format!("{:.1}% of features, the mean of {over}{unfinished}", mean * 100.0)));
    }

    lines.extend(team.into_iter().map(|(name, value)| line(name, value)));
    lines.extend(overview.pace.map(|pace| line("pace", pace.describe())));
    lines.extend(review.audit_progress().map(|audit| line("audit", audit.describe())));
    for chart in overview.charts() {
        lines.push(format!("\n{}", chart.title));
        lines.extend(chart.bars.iter().map(|bar| {
            let label = excerpt(&bar.label, LABEL_WIDTH);
            let padding = " ".repeat(LABEL_WIDTH.saturating_sub(label.width()));
            format!("  {label}{padding} {:>15} {}", bar.figure, bar.drawn(chart.scale, BAR_WIDTH)).trim_end().to_owned()
        }));
    }
    lines
}
