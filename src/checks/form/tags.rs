//! The checks on a text that is a list of tags.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::prose;
use crate::format::cell::tags_in;
use crate::model::{Check, Finding, Item, Role, Schema, Text};
use crate::text::ByteRange;
use crate::text::words::words;

const MOST_TAGS: usize = 10;
/// Words that agree in so many letters count as one: `economy` and `economic`.
const STEM_LETTERS: usize = 5;
/// A shorter text cannot be expected to use its tags' words.
const ARTICLE_WORDS: usize = 20;
const LINKING_WORDS: [&str; 16] =
    ["the", "and", "for", "of", "in", "on", "to", "a", "de", "du", "des", "la", "le", "les", "et", "en"];

pub fn holds_tags(text: &Text, schema: &Schema) -> bool {
    schema.field(&text.column).is_some_and(|field| field.holds_tags)
}

pub fn too_many(item: &Item, schema: &Schema) -> Vec<Finding> {
    in_lists(item, schema, |list, tags| {
        let extra = tags.get(MOST_TAGS)?.start..tags.last()?.end;
        let reason = format!("{} tags, where {MOST_TAGS} are plenty", tags.len());
        Some(Finding::new(Check::TooManyTags, reason).at(&list.name, extra))
    })
}

pub fn repeated(item: &Item, schema: &Schema) -> Vec<Finding> {
    in_lists(item, schema, |list, mut tags| {
        let mut seen = HashSet::default();
        let plain =
            |tag: &str| tag.nfc().flat_map(char::to_lowercase).filter(|&c| c != '-' && c != ' ').collect::<String>();
        tags.retain(|tag| !seen.insert(plain(&list.text[tag.clone()])));
        let reason = format!("the tag \"{}\" is repeated", &list.text[tags.first()?.clone()]);
        Some(marked(Finding::new(Check::RepeatedTags, reason), list, tags))
    })
}

/// One good tag may well be a word that the article never uses, so it takes over two thirds of them.
pub fn unrelated(item: &Item, schema: &Schema) -> Vec<Finding> {
    in_lists(item, schema, |list, mut tags| {
        let articles = || item.kept_texts().filter(|text| text.role != Role::Meta && !holds_tags(text, schema));
        if articles().map(|text| prose::length(&text.text)).sum::<usize>() < ARTICLE_WORDS {
            return None;
        }
        let used: HashSet<String> = articles().flat_map(|text| stems(&text.text)).collect();
        let count = tags.len();
        tags.retain(|tag| {
            let (present, absent): (Vec<_>, Vec<_>) =
                stems(&list.text[tag.clone()]).partition(|stem| used.contains(stem));
            present.len() <= absent.len() && !absent.is_empty()
        });
        let reason = format!("{} of {count} tags are in words that the text lacks", tags.len());
        (tags.len() >= 2 && tags.len() * 3 > count * 2)
            .then(|| marked(Finding::new(Check::UnrelatedTags, reason), list, tags))
    })
}

/// The start of each word that has a meaning of its own.
fn stems(text: &str) -> impl Iterator<Item = String> {
    let is_linking = |word: &str| LINKING_WORDS.iter().any(|linking| word.eq_ignore_ascii_case(linking));
    words(text).filter(move |word| !is_linking(&text[word.clone()])).map(|word| {
        let letters = text[word].trim_end_matches('s').nfd().filter(|&c| !is_combining_mark(c));
        letters.flat_map(char::to_lowercase).take(STEM_LETTERS).collect()
    })
}

fn in_lists(item: &Item, schema: &Schema, find: impl Fn(&Text, Vec<ByteRange>) -> Option<Finding>) -> Vec<Finding> {
    item.kept_texts()
        .filter(|text| holds_tags(text, schema))
        .filter_map(|list| find(list, tags_in(&list.text)))
        .collect()
}

fn marked(finding: Finding, list: &Text, tags: Vec<ByteRange>) -> Finding {
    tags.into_iter().fold(finding, |finding, tag| finding.at(&list.name, tag))
}
