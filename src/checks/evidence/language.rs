//! Telling languages apart, by script and then by their commonest words.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::terms::fold;
use crate::text::words::{is_ideograph, is_letter, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// An index into [`FUNCTION_WORDS`].
    Listed(usize),
    /// Latin letters, many of them accented, and few of the listed words.
    UnlistedLatin,
    Chinese,
    Japanese,
    /// Any other script, by its place in [`script`].
    Script(usize),
}

impl Language {
    pub const ENGLISH: Self = Self::Listed(0);

    /// `None` if the text is too short or too terse to tell.
    pub fn of(text: &str) -> Option<Self> {
        let (mut tally, mut folded) = (Tally::default(), String::new());
        for word in words(text).take(400) {
            fold(&text[word.clone()], &mut folded);
            tally.count(&text[word], &folded);
        }
        tally.language()
    }
}

/// English, French, Spanish, German, Italian, Portuguese, Dutch and Indonesian, without accents.
const FUNCTION_WORDS: [&str; 8] = [
    "a about after all also am an and any are as at be because been before being both but by can could did do does \
     during each for from had has have he her here him his how however i if in into is it its just ll may me might \
     more most much must my no not of on only or other our out re s she should so some such t than that the their \
     them then there these they this those through to too up us ve very was we were what when where which while who \
     why will with would yes you your",
    "a afin ainsi au aussi aux avec avez c ce cela ces cette chez comme comment d dans de des donc du elle elles en \
     est et etre il ils j je l la le les leur leurs lorsque mais n ne non nous ont ou oui par pas peut peuvent plus \
     pour qu que quel quelle quelles quels qui s sa se ses si sont sur tres un une vos votre vous y",
    "a al como con cual cuando de del el ella en es esta estan este esto hay la las lo los mas muy no o para pero \
     por puede pueden que se ser si sobre su sus tambien tiene un una usted y",
    "aber als am auch auf aus bei das dass dem den der des die durch ein eine einem einen einer es fur haben ich im \
     in ist kann konnen mit nach nicht oder sich sie sind um und von wenn werden wie wird zu zum zur",
    "a al alla anche che con da degli dei del della delle di e essere gli i il in la le lo ma nel nella non o per \
     piu possono puo questo se si sono un una",
    "a ao as com como da das de do dos e em esta foi mais mas na nao nas no nos o os ou para pela pelo pode podem \
     por que sao se ser seu sua tambem um uma voce",
    "aan als bij dat de deze die dit een en er heeft het ik in is je kan kunnen maar naar niet of om ook op te u uw \
     van voor worden wordt zijn",
    "adalah akan anda atau dalam dan dapat dari dengan di ini itu jika juga ke oleh pada tidak untuk yang",
];
const LISTED: usize = FUNCTION_WORDS.len();

/// One bit for each language that has the word.
static LANGUAGES_OF: LazyLock<HashMap<&str, u8>> = LazyLock::new(|| {
    let mut languages = HashMap::default();
    for (index, list) in FUNCTION_WORDS.iter().enumerate() {
        list.split(' ').for_each(|word| *languages.entry(word).or_default() |= 1 << index);
    }
    languages
});

const LATIN: usize = 0;
const HAN: usize = 1;
const KANA: usize = 2;
const SCRIPTS: usize = 20;

fn script(c: char) -> usize {
    match c as u32 {
        0..=0x36F | 0x1E00..=0x1EFF | 0xFB00..=0xFB06 | 0xFF00..=0xFF5A => LATIN,
        0x3041..=0x30FF => KANA,
        _ if is_ideograph(c) => HAN,
        0x370..=0x3FF | 0x1F00..=0x1FFF => 3,
        0x400..=0x52F => 4,
        0x590..=0x5FF => 5,
        0x600..=0x77F => 6,
        0xAC00..=0xD7AF | 0x1100..=0x11FF => 7,
        // From Devanagari to Thai, each script has a block of 128.
        code @ 0x900..=0xE7F => 8 + (code as usize - 0x900) / 128,
        _ => 19,
    }
}

/// What the words seen so far say about their language.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// In half words, since a word is about two ideographs.
    scripts: [u32; SCRIPTS],
    function_words: [u32; LISTED],
    /// The languages with a word of several letters. Single letters may be variables or initials.
    attested: u8,
    accented: u32,
}

impl Tally {
    /// Counts a word, and says whether it is a function word.
    pub fn count(&mut self, word: &str, folded: &str) -> bool {
        let Some(first) = word.chars().next().filter(|&c| is_letter(c)) else { return false };
        let script = script(first);
        self.scripts[script] += if matches!(script, HAN | KANA) { 1 } else { 2 };
        if script != LATIN {
            return false;
        }
        self.accented += u32::from(!word.is_ascii());
        let Some(&languages) = LANGUAGES_OF.get(folded) else { return false };
        // `ALS` and `DES` are names.
        if word.len() > 2 && languages & 1 == 0 && word.bytes().all(|byte| byte.is_ascii_uppercase()) {
            return false;
        }
        self.attested |= if word.len() > 1 { languages } else { 0 };
        for (index, count) in self.function_words.iter_mut().enumerate() {
            *count += u32::from(languages >> index & 1);
        }
        true
    }

    pub fn add(&mut self, other: &Self) {
        std::iter::zip(&mut self.scripts, other.scripts).for_each(|(own, more)| *own += more);
        std::iter::zip(&mut self.function_words, other.function_words).for_each(|(own, more)| *own += more);
        self.attested |= other.attested;
        self.accented += other.accented;
    }

    pub fn words(&self) -> u32 {
        self.scripts.iter().sum::<u32>() / 2
    }

    pub fn language(&self) -> Option<Language> {
        let (script, &most) = self.scripts.iter().enumerate().skip(1).max_by_key(|(_, count)| **count)?;
        // Other scripts borrow Latin names far more than the reverse.
        match script {
            _ if most * 2 <= self.scripts[LATIN] => self.latin_language(),
            HAN | KANA if self.scripts[KANA] * 8 > self.scripts[HAN] => Some(Language::Japanese),
            HAN => Some(Language::Chinese),
            _ => Some(Language::Script(script)),
        }
    }

    fn latin_language(&self) -> Option<Language> {
        let words = self.scripts[LATIN] / 2;
        let most = *self.function_words.iter().max()?;
        let mut leaders = (0..LISTED).filter(|&index| self.function_words[index] == most);
        if most >= 2 && most * 7 >= words {
            let leader = leaders.next().filter(|index| leaders.next().is_none() && self.attested >> index & 1 == 1);
            return leader.map(Language::Listed);
        }
        (self.accented >= 2 && self.accented * 6 >= words && words >= 6).then_some(Language::UnlistedLatin)
    }
}
