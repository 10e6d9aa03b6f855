//! `curate stats`

use serde_json::{Value, json};

use super::console::{print_json, print_lines, with_progress};
use super::open::{self, Where};
use crate::error::Result;
use crate::export::Format;
use crate::metrics::{FeaturesFound, Overview};
use crate::model::Status;
use crate::review::Review;
use crate::text::phrase::{counted, number};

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
    let rows = args.filter.rows(&review, &Status::ALL)?;
    let overview = with_progress("counting", |progress| Overview::of(&review, &rows, progress))?;
    let found = with_progress("counting", |progress| FeaturesFound::of(&review, &rows, progress))?;
    if args.json {
        print_json(&as_json(&review, &overview, found))?
    } else {
        print_lines(as_text(&review, &overview, found))?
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

fn as_text(review: &Review, overview: &Overview, found: Option<FeaturesFound>) -> Vec<String> {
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

    let counts = overview.counts;
    let share = |name: &str, count: usize| {
        line(name, format!("{:>9}  {:>3}%", number(count), (count * 100).checked_div(counts.items).unwrap_or(0)))
    };
    lines.extend([String::new(), line("items", format!("{:>9}", number(counts.items)))]);
    lines.extend(Status::ALL.map(|status| share(status.name(), counts.of(status))));
    let others =
        [("edited", overview.edited), ("unreadable", overview.unreadable), ("problems", overview.with_problems)];
    lines.extend(others.into_iter().filter(|(_, count)| *count > 0).map(|(name, count)| share(name, count)));
    lines.extend((overview.spans > 0).then(|| line("spans", format!("{:>9}", number(overview.spans)))));
    if let Some(FeaturesFound { mean: Some(mean), notes, unfinished }) = found {
        let unfinished = if unfinished > 0 { format!("; {} unfinished", number(unfinished)) } else { String::new() };
        let over = counted(notes.len(), &schema.group_noun);
        lines.push(line("found", format!("{:>8.1}%  of features, the mean of {over}{unfinished}", mean * 100.0)));
    }

    for (title, counted) in [("labels", &overview.labels), ("classes", &overview.classes), ("tags", &overview.tags)] {
        lines.extend((!counted.is_empty()).then(|| format!("\n{title}")));
        lines
            .extend(counted.commonest_first().into_iter().map(|(name, count)| format!("{:>9}  {name}", number(count))));
    }
    lines.extend(
        (!overview.words.is_empty())
            .then(|| format!("\n{}", line("words", format!("{:>9}{:>9}{:>9}", "least", "median", "most")))),
    );
    lines.extend(
        overview
            .words
            .iter()
            .map(|(role, spread)| line(role, format!("{:>9}{:>9}{:>9}", spread.least, spread.median, spread.most))),
    );
    lines
}
