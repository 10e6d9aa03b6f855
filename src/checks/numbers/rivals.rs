//! Catching a number that the source has, but for something else.
//!
//! A page holds most small numbers somewhere. So each number is compared by the words around it too, and one is
//! in doubt when the source has a different number in the same words.

use foldhash::{HashMap, HashSet};

use super::units::Dimension;
use super::{Form, Number};
use crate::checks::evidence::{Term, terms_of};
use crate::text::words::words;

/// How far from a number, in bytes, a word is still a cue to it.
const REACH: usize = 120;
/// A cue beside more numbers than this tells none of them apart. The limit also keeps the search linear.
const MOST_MENTIONS: usize = 32;
/// How well the other number must fit, and by how much better than the claimed one.
const LEAST_FIT: f64 = 2.0;
const LEAST_LEAD: f64 = 1.5;
/// A number with no more terms than this beside it may be about anything: "I'm twenty six".
const MOST_IN_TERSE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Cue {
    Near(Term),
    After(Term),
    Before(Term),
    /// The bits of the unit's size.
    Unit(Dimension, u64),
    /// The bits of the other end of its range or ratio.
    From(u64),
    UpTo(u64),
}

impl Cue {
    fn weight(self) -> f64 {
        match self {
            Self::Near(term) => term.weight(),
            Self::After(_) | Self::Before(_) => 1.0,
            Self::Unit(..) => 1.5,
            Self::From(_) | Self::UpTo(_) => 3.0,
        }
    }
}

fn cues(text: &str, number: &Number) -> Vec<Cue> {
    let (start, end) = (number.bytes.start, number.bytes.end);
    let before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
    let after = &text[end..text.floor_char_boundary(end + REACH)];
    let stops = ['\n', '。', '!', '?'];
    let before = before.rsplit(stops).next().and_then(|line| line.rsplit(". ").next()).unwrap_or_default();
    let after = after.split(stops).next().and_then(|line| line.split(". ").next()).unwrap_or_default();

    let mut cues: Vec<Cue> = terms_of(before).into_iter().chain(terms_of(after)).map(Cue::Near).collect();
    cues.extend(words(before).last().map(|word| Cue::After(Term::of_word(&before[word]))));
    cues.extend(words(after).next().map(|word| Cue::Before(Term::of_word(&after[word]))));
    cues.extend(number.unit.map(|unit| Cue::Unit(unit.dimension, unit.size.to_bits())));
    cues.extend(number.from.map(|value| Cue::From(value.to_bits())));
    cues.extend(number.up_to.map(|value| Cue::UpTo(value.to_bits())));
    cues.sort_unstable();
    cues.dedup();
    cues
}

#[derive(Default)]
pub struct Rivals<'a> {
    /// Texts and their numbers, whose cues are read only once a rival is looked for.
    unread: Vec<(&'a str, Vec<Number>)>,
    mentions: Vec<(Number, &'a str)>,
    with_cue: HashMap<Cue, Vec<usize>>,
    /// The bits of each value that stands in a short reply or list item.
    terse: HashSet<u64>,
}

impl<'a> Rivals<'a> {
    pub fn note(&mut self, text: &'a str, numbers: Vec<Number>) {
        self.unread.push((text, numbers));
    }

    fn learn(&mut self, text: &'a str, numbers: &[Number]) {
        for number in numbers {
            let cues = cues(text, number);
            let is_terse = cues.iter().filter(|cue| matches!(cue, Cue::Near(_))).count() <= MOST_IN_TERSE;
            if is_terse && is_plain(number) && !number.counts_things {
                self.terse.extend(number.readings().map(f64::to_bits));
            }
            for cue in cues {
                self.with_cue.entry(cue).or_default().push(self.mentions.len());
            }
            self.mentions.push((number.clone(), &text[number.bytes.clone()]));
        }
    }

    /// The number that the source has in this one's place, as it is written there.
    ///
    /// `used` has the bits of each value in the response. Those are accounted for, and are no rivals.
    pub fn of(&mut self, text: &str, number: &Number, used: &HashSet<u64>) -> Option<&'a str> {
        for (text, numbers) in std::mem::take(&mut self.unread) {
            self.learn(text, &numbers);
        }
        if self.terse.contains(&number.value.to_bits()) {
            return None;
        }
        let telling = |cue| Some((cue, self.with_cue.get(&cue).filter(|mentions| mentions.len() <= MOST_MENTIONS)?));
        let cues: Vec<(Cue, &Vec<usize>)> = cues(text, number).into_iter().filter_map(telling).collect();
        let mut fits: HashMap<usize, f64> = HashMap::default();
        for (cue, mentions) in &cues {
            mentions.iter().for_each(|&mention| *fits.entry(mention).or_default() += cue.weight());
        }
        let (mut own, mut rival) = (0.0f64, None);
        for (index, fit) in fits {
            let mention = &self.mentions[index].0;
            if may_equal(number, mention) {
                own = own.max(fit);
            } else if could_replace(number, mention)
                && !used.contains(&mention.value.to_bits())
                && rival < Some((fit, index))
            {
                rival = Some((fit, index));
            }
        }
        let (_, index) = rival.filter(|&(fit, _)| fit >= LEAST_FIT && fit >= own + LEAST_LEAD)?;
        // "Children take 5 mg" is right after "Adults take 10 mg. For children it is 5 mg", by one word.
        let is_own = |&mention: &usize| {
            let mention = &self.mentions[mention].0;
            may_equal(number, mention) && mention.unit == number.unit && mention.form != Form::Implied
        };
        let is_singled_out =
            cues.iter().any(|(cue, mentions)| matches!(cue, Cue::Near(_)) && mentions.iter().all(is_own));
        (!is_singled_out).then_some(self.mentions[index].1)
    }
}

/// Generous, so that a conversion or a rounding is never taken for a rival.
fn may_equal(claim: &Number, mention: &Number) -> bool {
    let is_close = |a: f64, b: f64, slack: f64| (a - b).abs() <= a * (slack + 1e-12);
    let as_share = |number: &Number| {
        let is_percent = number.unit.is_some_and(|unit| unit.dimension == Dimension::Share);
        number.ratio.or(is_percent.then_some(number.value / 100.0))
    };
    let converts = claim.unit.zip(mention.unit).is_some_and(|(own, other)| {
        own != other
            && own.dimension == other.dimension
            && is_close(claim.value * own.size, mention.value * other.size, own.slack.max(other.slack))
    });
    converts
        || mention.parts.is_some_and(|(first, second)| [first, second].contains(&claim.value))
        || claim.readings().any(|own| mention.readings().any(|other| is_close(own, other, 0.0)))
        || as_share(claim).zip(as_share(mention)).is_some_and(|(own, other)| is_close(own, other, 0.02))
}

fn could_replace(claim: &Number, mention: &Number) -> bool {
    let is_alike = match (claim.unit, mention.unit) {
        (Some(own), Some(other)) => own == other,
        (Some(_), None) => !mention.counts_things,
        (None, Some(_)) => !claim.counts_things,
        (None, None) => true,
    };
    // Numbers of another order of magnitude measure something else.
    is_alike && is_plain(mention) && claim.value.max(mention.value) < 10.0 * claim.value.min(mention.value)
}

/// Not `twice` or `third`, nor a `one` that may be a pronoun.
fn is_plain(number: &Number) -> bool {
    number.form == Form::Figure || (number.form == Form::Spelled && (number.value != 1.0 || number.unit.is_some()))
}
