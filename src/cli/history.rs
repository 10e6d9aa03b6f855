//! `curate undo`, `redo` and `log`

use jiff::tz::TimeZone;
use serde_json::json;

use super::console::{data_out, print_lines, say, while_busy};
use super::open;
use crate::error::Result;
use crate::model::Change;
use crate::review::Review;
use crate::store::{Operation, OperationKind};

pub fn undo(args: open::Args) -> Result<()> {
    let mut review = args.open()?;
    say(while_busy("undoing", || review.undo())?
        .map_or("nothing to undo".into(), |done| format!("undid: {}", done.summary)));
    Ok(())
}

pub fn redo(args: open::Args) -> Result<()> {
    let mut review = args.open()?;
    say(while_busy("redoing", || review.redo())?
        .map_or("nothing to redo".into(), |done| format!("redid: {}", done.summary)));
    Ok(())
}

#[derive(clap::Args)]
pub struct LogArgs {
    #[command(flatten)]
    open: open::Args,
    /// One JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn log(args: LogArgs) -> Result<()> {
    let review = args.open.open()?;
    let log = review.log()?;
    if args.json {
        let mut out = data_out();
        log.iter().try_for_each(|operation| writeln!(out, "{}", as_json(&review, operation)))?;
        return Ok(out.flush()?);
    }
    if log.is_empty() {
        say("nothing has been done yet");
    }
    let zone = TimeZone::system();
    print_lines(log.iter().map(|Operation { sequence, time, reviewer, kind, action, .. }| {
        let prefix = if matches!(kind, OperationKind::Do | OperationKind::Receive) {
            String::new()
        } else {
            format!("{}: ", kind.name())
        };
        let summary = review.redacted(&action.summary);
        format!("{sequence:>5}  {}  {reviewer}  {prefix}{summary}", zone.to_datetime(*time).strftime("%F %T"))
    }))
}

fn as_json(review: &Review, operation: &Operation) -> serde_json::Value {
    let Operation { sequence, time, reviewer, kind, action, .. } = operation;
    let mut ids = roaring::RoaringBitmap::new();
    action.changes.iter().for_each(|change| change.add_ids_to(&mut ids));
    let bulk = action.changes.iter().any(|change| matches!(change, Change::Verdict { to, .. } if to.bulk));
    let mut entry = json!({"sequence": sequence, "time": time.to_string(), "reviewer": reviewer, "kind": kind.name(), "summary": review.redacted(&action.summary), "items": ids.len(), "bulk": bulk});
    if let [Change::Candidate { candidate, prompt, .. }] = action.changes.as_slice() {
        entry["model"] = json!(candidate.model);
        entry["prompt"] = json!(review.redacted(prompt));
        entry["prompt_tokens"] = json!(candidate.prompt_tokens);
        entry["completion_tokens"] = json!(candidate.completion_tokens);
    }
    entry
}
