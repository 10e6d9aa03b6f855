//! TRL's `prompt`, `chosen` and `rejected`, from preference choices and from answers that the review replaced.

use super::findings::{Finding, Findings};
use super::judged::Judged;
use super::{Entry, Layout, write_line};
use crate::error::Result;
use crate::format::Value;
use crate::model::{Role, Status, Text};

const REJECTED: Finding = Finding::passed_over("rejected, and so with no answer to prefer");
const UNCHANGED: Finding = Finding::passed_over("with no replaced answer and no preference");
const NEW_PROMPT: Finding = Finding::passed_over("whose prompt was changed");
const WAS_EMPTY: Finding = Finding::passed_over("whose answer was or is empty");
const SAME: Finding = Finding::passed_over("whose two answers are the same");
const DIVERGING: Finding =
    Finding::unusable("item", "whose two chats differ in more than a last answer", "export them with --format jsonl");
const REPLACED: Finding = Finding::remark("pair", "with the text from before an edit or regeneration as \"rejected\"");

pub struct Dpo(pub Judged);

/// The texts up to and with the better answer, and the worse one.
type Pair<'i> = Result<(&'i [&'i Text], Text), &'static Finding>;

impl Dpo {
    /// Only the first change can make a pair, as it is part of the prompt of every later answer.
    fn replaced<'i>(&self, entry: &Entry, spoken: &'i [&'i Text]) -> Pair<'i> {
        let earlier = |text: &Text| entry.review.redacted(text.as_in_file()).into_owned();
        let is_changed = |text: &Text| text.removed || (text.is_edited() && earlier(text).trim() != text.text.trim());
        let reader = &self.0.reader;
        let at = spoken.iter().position(|text| reader.is_answer(text) && !text.removed && is_changed(text));
        let at = at.ok_or(&UNCHANGED)?;
        match spoken[..at].iter().copied().chain(reader.setting(&entry.item)).any(is_changed) {
            true => Err(&NEW_PROMPT),
            false => Ok((&spoken[..=at], Text { text: earlier(spoken[at]), ..spoken[at].clone() })),
        }
    }

    fn write_pair(
        &self,
        entry: &Entry,
        texts: &[&Text],
        worse: &Text,
        out: &mut Vec<u8>,
        findings: &mut Findings,
    ) -> Result<()> {
        // Each side may be a whole transcript, in which a trainer finds the prompt itself.
        if let [better] = texts
            && entry.item.compared.is_some()
            && entry
                .item
                .texts
                .iter()
                .all(|text| text.turn.is_none() && !matches!(text.role, Role::Prompt | Role::Source))
        {
            return write_line(
                out,
                [("chosen", better), ("rejected", &worse)]
                    .map(|(name, side)| (name, Value::Text(side.text.clone().into()))),
            );
        }
        let with_worse = [&texts[..texts.len() - 1], &[worse]].concat();
        let Some((prompt, chosen)) = self.0.read(entry, texts, findings) else { return Ok(()) };
        // The prompt's findings are counted once.
        let mut again = Findings::default();
        let Some((_, rejected)) = self.0.read(entry, &with_worse, &mut again) else {
            findings.merge(again);
            return Ok(());
        };
        self.0.write(out, &prompt, [("chosen", self.0.value(&[chosen])), ("rejected", self.0.value(&[rejected]))])
    }
}

/// Where each side is a whole chat, only the last turns may differ.
fn preferred<'i>(entry: &Entry, spoken: &'i [&'i Text], worse: &Text) -> Pair<'i> {
    let lead_up = |last: &Text| {
        let turns = entry.item.kept_texts().filter(|text| text.column == last.column && text.name != last.name);
        Vec::from_iter(turns.map(|text| &text.text))
    };
    let at = spoken.iter().rposition(|text| !text.removed).ok_or(&WAS_EMPTY)?;
    match lead_up(spoken[at]) == lead_up(worse) && [spoken[at], worse].iter().all(|text| text.role == Role::Response) {
        true => Ok((&spoken[..=at], worse.clone())),
        false => Err(&DIVERGING),
    }
}

fn checked(pair: Pair) -> Pair {
    let (texts, worse) = pair?;
    match (texts.last().map_or("", |better| better.text.trim()), worse.text.trim()) {
        ("", _) | (_, "") => Err(&WAS_EMPTY),
        (better, worse) if better == worse => Err(&SAME),
        _ => Ok((texts, worse)),
    }
}

impl Layout for Dpo {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        if entry.item.verdict.status == Status::Rejected {
            findings.add(&REJECTED, 1, entry.row);
            return Ok(());
        }
        let spoken = self.0.reader.spoken(&entry.item);
        let chosen = entry.item.preference().map(|(_, worse)| checked(preferred(entry, &spoken, worse)));
        let replaced = checked(self.replaced(entry, &spoken));
        findings.add(&REPLACED, replaced.is_ok().into(), entry.row);
        let pairs: Vec<Pair> = chosen.into_iter().chain([replaced]).collect();
        if let ([Err(reason), ..], true) = (&pairs[..], pairs.iter().all(Result::is_err)) {
            findings.add(reason, 1, entry.row);
        }
        pairs.iter().flatten().try_for_each(|(texts, worse)| self.write_pair(entry, texts, worse, out, findings))
    }
}
