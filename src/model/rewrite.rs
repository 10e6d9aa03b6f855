//! A reviewer's version of one text, whole for reading and as splices for passing on.

use serde::{Deserialize, Serialize};

use crate::hash;
use crate::text::diff::Diff;
use crate::text::pattern::plain_truth;
use crate::text::{ByteRange, CharRange, Offsets};

/// Changes with only so many bytes of punctuation between them are one, so that a number is not sent in pieces.
const WIDEST_GAP: usize = 5;
/// A splice of this range needs no text to count in.
const WHOLE: CharRange = CharRange { start: 0, end: u32::MAX as usize };

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rewrite {
    /// `None` leaves the file's text. A sheet has only the splices.
    pub text: Option<String>,
    /// What makes `text` of the file's, in order. They are found at once, as the file may lose the row later.
    pub splices: Vec<Splice>,
    pub removed: bool,
}

/// New words, and where they go. It does not hold the words that they replace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Splice {
    pub range: CharRange,
    pub text: String,
    /// One byte of a hash of the untouched text on either side. Rows with one key may space their JSON differently.
    check: u8,
}

fn checks(old: &str, ranges: &[ByteRange]) -> Vec<u8> {
    let starts = [0].into_iter().chain(ranges.iter().map(|range| range.end));
    let ends = ranges.iter().map(|range| range.start).chain([old.len()]);
    let untouched = starts.zip(ends).map(|(start, end)| hash::bytes(old.get(start..end).unwrap_or("").as_bytes()));
    Vec::from_iter(untouched).windows(2).map(|sides| hash::mix(sides[0], sides[1]) as u8).collect()
}

impl Splice {
    /// At least one, though it may change nothing.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        // Two copies of a row may write a number or a truth differently, and still have one key.
        if old.is_empty() || old.trim().parse::<f64>().is_ok() || plain_truth(old).is_some() {
            return vec![Self { range: WHOLE, text: new.to_owned(), check: 0 }];
        }
        let is_slight = |gap: &str| gap.len() <= WIDEST_GAP && !gap.contains(char::is_alphanumeric);
        let mut changed = Vec::<(ByteRange, ByteRange)>::new();
        for (from, to) in Diff::new(old, new).changes() {
            match changed.last_mut() {
                Some(last) if is_slight(&old[last.0.end..from.start]) => (last.0.end, last.1.end) = (from.end, to.end),
                _ => changed.push((from, to)),
            }
        }
        changed.extend(changed.is_empty().then_some((0..0, 0..0)));
        let (offsets, checks) =
            (Offsets::new(old), checks(old, &Vec::from_iter(changed.iter().map(|one| one.0.clone()))));
        let splice = |((from, to), check): ((_, ByteRange), _)| Self {
            range: offsets.chars(&from),
            text: new[to].to_owned(),
            check,
        };
        std::iter::zip(changed, checks).map(splice).collect()
    }

    /// Whether this is the text that the splices count in.
    pub fn fit(splices: &[Self], old: &str) -> bool {
        let offsets = Offsets::new(old);
        let ranges = splices.iter().map(|one| Some(offsets.byte(one.range.start)?..offsets.byte(one.range.end)?));
        let fits = |ranges: Vec<_>| checks(old, &ranges).into_iter().eq(splices.iter().map(|one| one.check));
        splices.iter().all(Self::is_whole) || ranges.collect::<Option<_>>().is_some_and(fits)
    }

    pub fn is_whole(&self) -> bool {
        self.range == WHOLE
    }

    /// The new text, and the byte at which each splice starts in it.
    pub fn apply(splices: &[Self], mut old: impl Iterator<Item = char>) -> (String, Vec<usize>) {
        let (mut new, mut starts, mut at) = (String::new(), Vec::new(), 0);
        for Self { range, text, .. } in splices {
            new.extend(old.by_ref().take(range.start.saturating_sub(at)));
            starts.push(new.len());
            new += text;
            old.by_ref().take(range.end.saturating_sub(range.start)).for_each(drop);
            at = range.end;
        }
        new.extend(old);
        (new, starts)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn sent(old: &str, new: &str) -> Vec<String> {
        Splice::between(old, new).into_iter().map(|splice| splice.text).collect()
    }

    #[test]
    fn splices_hold_only_the_new_words() {
        assert_eq!(sent("Ptt has a rash. Call 617-555-0142.", "Pt has a rash. Call [PHONE]."), ["Pt", "[PHONE]"]);
        assert_eq!(sent("a follow-up-call today", "a 617-555-0142 today"), ["617-555-0142"]);
    }

    #[test]
    fn a_number_is_replaced_however_it_is_padded() {
        assert_eq!(Splice::apply(&Splice::between("1.0", "1.5"), "001".chars()).0, "1.5");
    }

    proptest! {
        #[test]
        fn splices_give_the_new_text(old in "[ab1 é发\r\n.-]{0,30}", new in "[ab1 é发\r\n.-]{0,30}") {
            let splices = Splice::between(&old, &new);
            prop_assert!(Splice::fit(&splices, &old));
            prop_assert_eq!(Splice::apply(&splices, old.chars()).0, new);
        }
    }
}
