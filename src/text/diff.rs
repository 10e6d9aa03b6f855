//! The difference between two versions of a text, by word, and where positions go through it.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use unicode_segmentation::GraphemeCursor;

use super::ByteRange;
use super::words::{is_mid_word, pieces};

/// Past this the diff is coarser, but still correct.
const DIFF_TIME: Duration = Duration::from_millis(500);

const SENTENCE_ENDS: [char; 7] = ['\n', '.', '!', '?', '。', '！', '？'];
/// Bytes on either side of a range that may count as its sentence.
const LONGEST_SENTENCE: usize = 300;

/// A stretch of the old text and what stands there now. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Hunk {
    old: ByteRange,
    new: ByteRange,
}

pub struct Diff<'t> {
    old: &'t str,
    new: &'t str,
    hunks: Vec<Hunk>,
    /// The hunks were worked out, and are not the edits that were made.
    is_inferred: bool,
}

/// Both versions as one text, with what was removed before what replaced it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Interleaved {
    pub text: String,
    pub removed: Vec<ByteRange>,
    pub added: Vec<ByteRange>,
}

impl<'t> Diff<'t> {
    pub fn new(old: &'t str, new: &'t str) -> Self {
        let (old_pieces, new_pieces) = (pieces(old), pieces(new));
        let slices = |text: &'t str, pieces: &[ByteRange]| -> Vec<&'t str> {
            pieces.iter().map(|piece| &text[piece.clone()]).collect()
        };
        let bytes = |text: &str, pieces: &[ByteRange], range: ByteRange| {
            let start = |piece: usize| pieces.get(piece).map_or(text.len(), |piece| piece.start);
            start(range.start)..start(range.end)
        };
        let operations = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &slices(old, &old_pieces),
            &slices(new, &new_pieces),
            Some(Instant::now() + DIFF_TIME),
        );
        // Positions are counted from lengths, so they rise whatever order the algorithm reports in.
        let (mut old_at, mut new_at) = (0, 0);
        let mut hunks: Vec<Hunk> = Vec::new();
        for operation in operations {
            let (tag, in_old, in_new) = operation.as_tag_tuple();
            let hunk = Hunk {
                old: bytes(old, &old_pieces, old_at..old_at + in_old.len()),
                new: bytes(new, &new_pieces, new_at..new_at + in_new.len()),
            };
            (old_at, new_at) = (old_at + in_old.len(), new_at + in_new.len());
            match hunks.last_mut() {
                _ if tag == DiffTag::Equal => {}
                // A lone space that happens to match would shred one rewritten phrase into many.
                Some(last) if matches!(&old[last.old.end..hunk.old.start], "" | " ") => {
                    (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end);
                }
                _ => hunks.push(hunk),
            }
        }
        slide_to_breaks(old, new, &mut hunks);
        Self { old, new, hunks, is_inferred: true }
    }

    /// For a text whose edits are known, and in order.
    pub fn of_edits(old: &'t str, new: &'t str, edits: &[(ByteRange, String)]) -> Self {
        let (mut old_at, mut new_at) = (0, 0);
        let hunks = edits.iter().map(|(range, replacement)| {
            let start = new_at + (range.start - old_at);
            (old_at, new_at) = (range.end, start + replacement.len());
            Hunk { old: range.clone(), new: start..new_at }
        });
        Self { old, new, hunks: hunks.collect(), is_inferred: false }
    }

    /// Each stretch of the old text that changed, and the stretch of the new that stands there.
    pub fn changes(&self) -> impl Iterator<Item = (ByteRange, ByteRange)> {
        self.hunks.iter().map(|hunk| (hunk.old.clone(), hunk.new.clone()))
    }

    /// Where a range of the old text is now; `None` if all of it was deleted.
    /// Text typed at either edge stays outside, and text that was cut and pasted is followed.
    pub fn follow(&self, range: &ByteRange) -> Option<ByteRange> {
        if let Some(moved) = self.with_its_sentence(range) {
            return Some(moved);
        }
        let mapped = self.mapped(range);
        let covered = &self.old[range.clone()];
        if self.new.get(mapped.clone()) == Some(covered) {
            return Some(mapped);
        }
        self.only_insertion_of(covered).or(Some(mapped).filter(|mapped| !mapped.is_empty()))
    }

    fn mapped(&self, range: &ByteRange) -> ByteRange {
        self.position(range.start, true)..self.position(range.end, false)
    }

    /// Two like sentences that change places look, word by word, as if each had been edited where it stood.
    fn with_its_sentence(&self, range: &ByteRange) -> Option<ByteRange> {
        let near = self.old.floor_char_boundary(range.start.saturating_sub(LONGEST_SENTENCE));
        let far = self.old.floor_char_boundary(range.end + LONGEST_SENTENCE);
        let before =
            self.old.get(near..range.start).filter(|_| self.is_inferred)?.rsplit(SENTENCE_ENDS).next()?.trim_start();
        let after = self.old[range.end..far].split(SENTENCE_ENDS).next()?.trim_end();
        let around = range.start - before.len()..range.end + after.len();
        let sentence = &self.old[around.clone()];
        if around == *range || self.new.get(self.mapped(&around)) == Some(sentence) {
            return None;
        }
        let only = |text: &str| {
            let mut found = memchr::memmem::find_iter(text.as_bytes(), sentence);
            found.next().filter(|_| found.next().is_none())
        };
        let at = only(self.new).filter(|_| only(self.old).is_some())?;
        let is_whole = !is_mid_word(self.new, at) && !is_mid_word(self.new, at + sentence.len());
        is_whole.then(|| at + before.len()..at + before.len() + range.len())
    }

    fn only_insertion_of(&self, wanted: &str) -> Option<ByteRange> {
        let mut found = self
            .hunks
            .iter()
            .flat_map(|hunk| self.new[hunk.new.clone()].match_indices(wanted).map(|(at, _)| hunk.new.start + at));
        let start = found.next().filter(|_| found.next().is_none())?;
        let whole = |at| !is_mid_word(self.new, at);
        (whole(start) && whole(start + wanted.len())).then(|| start..start + wanted.len())
    }

    fn position(&self, at: usize, is_start: bool) -> usize {
        let passed = self.hunks.partition_point(|hunk| match is_start {
            true => hunk.old.end <= at,
            false => hunk.old.end <= at && hunk.old.start < at,
        });
        if let Some(hunk) = self.hunks.get(passed).filter(|hunk| hunk.old.start < at) {
            let (before, after) = (&self.old[hunk.old.start..at], &self.old[at..hunk.old.end]);
            let replacement = &self.new[hunk.new.clone()];
            return match (replacement.starts_with(before), replacement.ends_with(after)) {
                (_, true) if is_start => hunk.new.end - after.len(),
                (true, _) => hunk.new.start + before.len(),
                (_, true) => hunk.new.end - after.len(),
                _ if is_start => hunk.new.start,
                _ => hunk.new.end,
            };
        }
        match passed.checked_sub(1).map(|last| &self.hunks[last]) {
            Some(last) => at - last.old.end + last.new.end,
            None => at,
        }
    }

    pub fn interleaved(&self) -> Interleaved {
        let mut both = Interleaved::default();
        let mut at = 0;
        for hunk in &self.hunks {
            both.text += &self.new[at..hunk.new.start];
            let versions =
                [(&self.old[hunk.old.clone()], &mut both.removed), (&self.new[hunk.new.clone()], &mut both.added)];
            for (part, ranges) in versions.into_iter().filter(|(part, _)| !part.is_empty()) {
                ranges.push(both.text.len()..both.text.len() + part.len());
                both.text += part;
            }
            at = hunk.new.end;
        }
        both.text += &self.new[at..];
        both
    }
}

/// Where words repeat, a deletion or insertion can lie in several places and give the same text. People take out and
/// put in whole clauses, so `Pain at rest. Pain now` loses its first `Pain`, and a span on the second stays.
fn slide_to_breaks(old: &str, new: &str, hunks: &mut [Hunk]) {
    for at in 0..hunks.len() {
        let Hunk { old: in_old, new: in_new } = &hunks[at];
        let (text, moved) = match (in_old.is_empty(), in_new.is_empty()) {
            (false, true) => (old, in_old),
            (true, false) => (new, in_new),
            _ => continue,
        };
        let room_before = in_old.start - at.checked_sub(1).map_or(0, |last| hunks[last].old.end + 1).min(in_old.start);
        let room_after = hunks.get(at + 1).map_or(old.len(), |next| next.old.start - 1).saturating_sub(in_old.end);
        let bytes = text.as_bytes();
        let back = (1..=room_before).take_while(|by| bytes[moved.start - by] == bytes[moved.end - by]).count();
        let on = (0..room_after).take_while(|by| bytes[moved.start + by] == bytes[moved.end + by]).count();
        let shifted = |range: &ByteRange, by: usize| range.start - back + by..range.end - back + by;
        let fit = |by: &usize| {
            let ByteRange { start, end } = shifted(moved, *by);
            (break_strength(text, start).zip(break_strength(text, end)).map(|(start, end)| start + end), *by == back)
        };
        let best = (0..=back + on).max_by_key(fit).unwrap_or(back);
        hunks[at] = Hunk { old: shifted(in_old, best), new: shifted(in_new, best) };
    }
}

/// How surely a clause starts here. `None` inside a word or a grapheme.
fn break_strength(text: &str, at: usize) -> Option<u8> {
    if !text.is_char_boundary(at) || is_mid_word(text, at) || !is_grapheme_boundary(text, at) {
        return None;
    }
    let before = text[..at].strip_suffix(' ').unwrap_or(&text[..at]);
    Some(match before.chars().next_back() {
        _ if text[at..].starts_with(' ') => 0,
        last if last.is_none_or(|last| SENTENCE_ENDS.contains(&last)) => 2,
        Some(',' | ';' | ':' | '，' | '；' | '、') => 1,
        _ if at == text.len() => 2,
        _ => 0,
    })
}

fn is_grapheme_boundary(text: &str, at: usize) -> bool {
    GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// `old` marks a range with brackets; the result marks where it went.
    fn followed(old: &str, new: &str) -> String {
        let range = old.find('[').unwrap()..old.find(']').unwrap() - 1;
        match Diff::new(&old.replace(['[', ']'], ""), new).follow(&range) {
            Some(at) => format!("{}[{}]{}", &new[..at.start], &new[at.clone()], &new[at.end..]),
            None => new.to_owned(),
        }
    }

    #[test]
    fn ranges_follow_edits() {
        assert_eq!(followed("Ptt has [rash]", "Pt has rash"), "Pt has [rash]");
        assert_eq!(followed("a [rash] now", "a bad rash here now"), "a bad [rash] here now");
        assert_eq!(followed("a [rash], now", "a rashes, now"), "a [rashes], now");
        assert_eq!(followed("[chest pain].", "chest wall pain."), "[chest wall pain].");
        assert_eq!(followed("no, [rash].", "no, ."), "no, .");
        assert_eq!(followed("20[mg]", "400mg"), "400[mg]");
        assert_eq!(followed("[Rash]. No cough or fever.", "No cough or fever. Rash."), "No cough or fever. [Rash].");
    }

    #[test]
    fn of_a_repeated_word_the_one_whose_clause_stays_is_followed() {
        assert_eq!(followed("Pain at rest. [Pain] is denied.", "Pain is denied."), "[Pain] is denied.");
        assert_eq!(followed("[Pain] at rest. Pain is denied.", "Pain is denied."), "Pain is denied.");
        assert_eq!(
            followed("[Fever] is gone.", "Fever last week. Fever is gone."),
            "Fever last week. [Fever] is gone."
        );
        assert_eq!(followed("头痛三天，[头痛]加重", "头痛加重"), "[头痛]加重");
        assert_eq!(
            followed("No chest pain.\nHas [chest pain].", "Has chest pain.\nNo chest pain."),
            "Has [chest pain].\nNo chest pain."
        );
        assert_eq!(followed("[Pain] now. Pain then.", "Pain now."), "[Pain] now.");
    }

    proptest! {
        #[test]
        fn followed_ranges_fit_the_new_text(old in "[ab é发\r\n.]{1,30}", new in "[ab é发\r\n.]{0,30}") {
            let diff = Diff::new(&old, &new);
            for (at, c) in old.char_indices() {
                for range in [at..at + c.len_utf8(), at..old.len()] {
                    prop_assert!(diff.follow(&range).is_none_or(|range| new.get(range).is_some()));
                }
            }
            let mut both = diff.interleaved();
            both.added.into_iter().rev().for_each(|added| both.text.replace_range(added, ""));
            prop_assert_eq!(both.text, old);
        }
    }
}
