//! Numbers written as words: in English, and the cardinals of French, Spanish and German.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::word_at;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word {
    Cardinal(f64),
    Ordinal(f64),
    /// `hundred`, `dozen`, `million`.
    Scale(f64),
    /// A word that implies a number without being one: `twice`, `half`, `both`.
    Implied(f64),
    Month(f64),
    Article,
}

/// Each list counts up from its first value by its step. Spellings of one value are joined by `/`.
type Series = (fn(f64) -> Word, f64, f64, &'static str);
const SERIES: &[Series] = &[
    (
        Word::Cardinal,
        0.0,
        1.0,
        "zero/zéro/cero one/uno/eins two/deux/dos/zwei three/trois/tres/drei four/quatre/cuatro/vier \
         five/cinq/cinco/fünf six/seis/sechs seven/sept/siete/sieben eight/huit/ocho/acht nine/neuf/nueve/neun \
         ten/dix/diez/zehn eleven/onze twelve/douze/doce/zwölf thirteen/treize/trece fourteen/quatorze/catorce \
         fifteen/quinze/quince sixteen/seize seventeen eighteen nineteen",
    ),
    (
        Word::Cardinal,
        20.0,
        10.0,
        "twenty/vingt/vingts/veinte/zwanzig thirty/trente/treinta forty/quarante/cuarenta fifty/cinquante/cincuenta \
         sixty/soixante/sesenta seventy/setenta eighty/ochenta ninety/noventa",
    ),
    (
        Word::Ordinal,
        1.0,
        1.0,
        "first second third/thirds fourth fifth/fifths sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
         fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    ),
    (Word::Ordinal, 20.0, 10.0, "twentieth thirtieth fortieth fiftieth"),
    (Word::Implied, 20.0, 10.0, "twenties thirties forties fifties sixties seventies eighties nineties"),
    (
        Word::Implied,
        0.0,
        1.0,
        "none once/single twice/double/both/couple/pair/twins/bid/bd triple/thrice/tid/tds qid/qds",
    ),
    (Word::Implied, 0.25, 0.25, "quarter/quarters/quart half/demi/demie/moitié/mitad"),
    (Word::Scale, 12.0, 88.0, "dozen hundred/cent/cien/hundert"),
    (Word::Scale, 1e3, 0.0, "thousand mille tausend"),
    (Word::Scale, 1e6, 0.0, "million millions millones millionen"),
    (Word::Scale, 1e9, 0.0, "billion bn milliard milliards milliarden"),
    (Word::Scale, 1e12, 0.0, "trillion"),
    (
        Word::Month,
        1.0,
        1.0,
        "january/jan/janvier february/feb/février march/mar/mars april/apr/avril may/mai june/jun/juin \
         july/jul/juillet august/aug/août september/sep/septembre october/oct/octobre november/nov/novembre \
         december/dec/décembre",
    ),
    (|_| Word::Article, 0.0, 0.0, "a an per every each last next past un une una ein eine einen einem"),
];

static WORDS: LazyLock<HashMap<&str, Word>> = LazyLock::new(|| {
    let mut words = HashMap::default();
    for (kind, first, step, list) in SERIES {
        for (index, spellings) in list.split(' ').enumerate() {
            words.extend(spellings.split('/').map(|spelling| (spelling, kind(first + step * index as f64))));
        }
    }
    words
});

pub fn meaning(word: &str) -> Option<Word> {
    let mut lower = [0; 12];
    let lower = lower.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    WORDS.get(str::from_utf8(lower).ok()?).copied()
}

/// The word after one space or hyphen from `at`, and where it ends.
pub fn next_word(text: &str, at: usize) -> Option<(&str, usize)> {
    let rest = text[at..].strip_prefix([' ', '-', '\u{A0}'])?;
    let word = word_at(rest);
    (!word.is_empty()).then(|| (word, text.len() - rest.len() + word.len()))
}

/// The number whose first word starts the text, and its length in bytes.
pub fn number(text: &str) -> Option<(f64, usize)> {
    let first = word_at(text);
    let (mut total, mut end) = (0.0, first.len());
    // `room` is what the next word must stay below: nothing above 9 follows `twenty`.
    let (mut group, mut room) = match meaning(first)? {
        Word::Cardinal(value) => (value, room_after(first, value)),
        Word::Scale(scale) => (scale, scale),
        Word::Ordinal(value) => return Some((value, end)),
        _ => return None,
    };
    while let Some((mut word, mut after)) = next_word(text, end) {
        let is_joined = (word == "and" && room >= 100.0) || (matches!(word, "et" | "y") && room >= 10.0);
        if is_joined {
            let Some(next) = next_word(text, after) else { break };
            (word, after) = next;
        }
        match meaning(word) {
            Some(Word::Cardinal(20.0)) if group % 100.0 == 4.0 && word.starts_with('v') => {
                (group, room) = (group + 76.0, 20.0);
            }
            Some(Word::Cardinal(value)) if value < room => (group, room) = (group + value, room_after(word, value)),
            Some(Word::Article) if word == "un" && room >= 10.0 => (group, room) = (group + 1.0, 0.0),
            Some(Word::Ordinal(value)) if value < room && word != "second" => {
                return Some((total + group + value, after));
            }
            Some(Word::Scale(scale)) if !is_joined && group > 0.0 && scale >= 1e3 => {
                (total, group, room) = (total + group * scale, 0.0, scale);
            }
            Some(Word::Scale(scale)) if !is_joined && group > 0.0 && group < 100.0 => {
                (group, room) = (group * scale, scale)
            }
            _ => break,
        }
        end = after;
    }
    let (fraction, end) = decimals(text, end).unwrap_or((0.0, end));
    Some((total + group + fraction, end))
}

fn room_after(word: &str, value: f64) -> f64 {
    match word {
        "soixante" => 20.0,
        "dix" => 10.0,
        _ if value >= 20.0 => 10.0,
        _ => 0.0,
    }
}

/// The value and end of ` point two five`, if it stands at `at`.
fn decimals(text: &str, at: usize) -> Option<(f64, usize)> {
    let (_, start) = next_word(text, at).filter(|(word, _)| matches!(*word, "point" | "virgule"))?;
    let (mut value, mut place, mut end) = (0.0, 1.0, start);
    while let Some((word, after)) = next_word(text, end) {
        let digit = match meaning(word) {
            Some(Word::Cardinal(digit)) if digit < 10.0 => digit,
            _ if word.eq_ignore_ascii_case("oh") || word.eq_ignore_ascii_case("o") => 0.0,
            _ => break,
        };
        place /= 10.0;
        (value, end) = (value + digit * place, after);
    }
    (end > start).then_some((value, end))
}
