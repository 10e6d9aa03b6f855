//! `curate list`

use std::sync::Arc;

use serde::Serialize;
use serde_json::json;

use super::checking::finding_json;
use super::console::{data_out, with_progress};
use super::filter::Where;
use super::open;
use crate::dataset::{Row, spans_as_exported};
use crate::error::Result;
use crate::metrics::Sort;
use crate::model::{Candidate, Fate, Finding, Item, Origin, Role, Span, Status};
use crate::review::Snapshot;
use crate::text::CharRange;
use crate::text::layout::excerpt;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    open: open::Args,
    #[command(flatten)]
    filter: Where,
    /// Order by a column, words(ROLE), support, wrong (risk scores) or random; a minus in front reverses
    #[arg(long, value_name = "ORDER", allow_hyphen_values = true)]
    sort: Option<String>,
    /// Print only how many there are
    #[arg(long, conflicts_with = "json")]
    count: bool,
    /// One JSON object a line, with the texts and spans
    #[arg(long)]
    json: bool,
    /// Add each item's findings to the JSON, as a query that names a check does
    #[arg(long, requires = "json")]
    findings: bool,
}

pub fn run(args: Args) -> Result<()> {
    let review = args.open.read_for(args.filter.query.as_deref())?;
    let with_findings = args.json && (args.findings || args.filter.names_a_check(&review));
    let checker = with_findings.then(|| args.filter.checks.surveyed(&review)).transpose()?;
    let rows = args.filter.rows(&review, &Status::ALL)?;
    let rows = match args.sort.map(|order| Sort::parse(&order, &review)).transpose()? {
        Some(sort) => with_progress("sorting", |progress| sort.apply(&review, &rows, progress))?,
        None => rows,
    };
    let mut out = data_out();
    if args.count {
        writeln!(out, "{}", rows.len())?;
    } else {
        let now: &Snapshot = &review;
        let digits = now.index.len().to_string().len();
        let in_chunk = |chunk: &[Row]| {
            let mut bytes = Vec::new();
            now.read_rows(chunk, |raw| {
                let item = now.item_from(raw.row, raw.bytes)?;
                let findings = checker.as_ref().map(|checker| checker.findings(now, raw.row, &item));
                match args.json {
                    true => write_json(&mut bytes, raw.row, &item, now, findings)?,
                    false => bytes.extend(
                        format!(
                            "{:>digits$}  {:8}  {}",
                            raw.row + 1,
                            item.verdict.status.name(),
                            excerpt(item.title(), 100)
                        )
                        .bytes(),
                    ),
                }
                bytes.push(b'\n');
                Ok(())
            })?;
            Ok(bytes)
        };
        with_progress("listing", |progress| {
            now.in_chunks(&rows, progress, in_chunk, |bytes| Ok(out.write_all(&bytes)?))
        })?;
    }
    out.flush()?;
    open::check_readable(&review)
}

#[derive(Serialize)]
struct Listed<'i> {
    row: Row,
    id: Option<&'i str>,
    status: Status,
    edited: bool,
    texts: Vec<ListedText<'i>>,
    spans: Vec<ListedSpan<'i>>,
    suggestions: Vec<ListedSpan<'i>>,
    tags: &'i [String],
    comment: Option<&'i str>,
    bulk: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<&'i str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<serde_json::Value>>,
}

#[derive(Serialize)]
struct ListedText<'i> {
    name: Arc<str>,
    role: Role,
    text: &'i str,
    #[serde(skip_serializing_if = "Option::is_none")]
    speaker: Option<&'i str>,
}

#[derive(Serialize)]
struct ListedSpan<'i> {
    #[serde(rename = "in")]
    within: &'i str,
    label: &'i str,
    ranges: &'i [CharRange],
    text: &'i str,
    origin: Origin,
}

impl<'i> From<&'i Span> for ListedSpan<'i> {
    fn from(span: &'i Span) -> Self {
        Self { within: &span.within, label: &span.label, ranges: &span.ranges, text: &span.quote, origin: span.origin }
    }
}

fn candidate_json(review: &Snapshot, (candidate, fate): &(Arc<Candidate>, Fate)) -> serde_json::Value {
    let Candidate { texts, note, model, prompt_tokens, completion_tokens, .. } = &**candidate;
    let texts: Vec<_> = texts.iter().map(|(name, text)| json!({"name": name, "text": review.redacted(text)})).collect();
    let note = note.as_deref().map(|note| review.redacted(note));
    json!({"state": fate, "texts": texts, "note": note, "model": model, "prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens})
}

fn write_json(
    out: &mut Vec<u8>,
    row: Row,
    item: &Item,
    review: &Snapshot,
    findings: Option<Vec<Finding>>,
) -> std::io::Result<()> {
    let spans = spans_as_exported(item);
    let suggestions: Vec<Span> = review.suggestions(row, item).iter().map(|span| item.exported_span(span)).collect();
    let texts = item.kept_texts().map(|text| ListedText {
        name: review.redacted_name(&item.exported_name(text)).into(),
        role: text.role,
        text: &text.text,
        speaker: text.turn.as_ref().map(|turn| turn.speaker.as_str()),
    });
    let listed = Listed {
        row: row + 1,
        id: item.id.as_deref(),
        status: item.verdict.status,
        edited: item.is_edited(),
        texts: texts.collect(),
        spans: spans.iter().map(ListedSpan::from).collect(),
        suggestions: suggestions.iter().map(ListedSpan::from).collect(),
        tags: &item.tags,
        comment: item.comment.as_deref(),
        bulk: item.verdict.bulk,
        class: item.class.as_deref(),
        probability: review.index.risks.get(row as usize).map(|chunk| chunk.probability),
        candidates: review.candidates(row).iter().map(|offered| candidate_json(review, offered)).collect(),
        problems: item.all_problems(),
        error: item.unreadable.as_ref().map(|error| error.one_line()),
        findings: findings.map(|all| all.iter().map(|finding| finding_json(item, finding)).collect()),
    };
    Ok(serde_json::to_writer(out, &listed)?)
}
