//! Names for the columns of a file without a header, where their content leaves no doubt.

use super::Sample;
use crate::format::{Container, Table};
use crate::model::Mapping;

const MOST_WORDS_IN_A_TAG: usize = 6;
const FEWEST_WORDS_IN_AN_ARTICLE: usize = 20;

/// A list of tags beside a long text is a tagged article.
pub fn name_columns(table: &mut Table, mapping: &Mapping) {
    let is_headerless = matches!(&table.container, Container::Delimited { header_at, .. } if header_at.is_empty());
    let [first, second] = table.header() else { return };
    if !is_headerless || !mapping.columns.is_empty() {
        return;
    }
    let Ok(sample) = Sample::of(table) else { return };
    let words = |text: &str| text.split_whitespace().count();
    let is_tag = |tag: &str| words(tag) <= MOST_WORDS_IN_A_TAG && !tag.ends_with('?');
    let holds_tags = |column| sample.mostly(column, |text| text.contains(',') && text.split(',').all(is_tag));
    let holds_articles = |column| sample.mostly(column, |text| words(text) >= FEWEST_WORDS_IN_AN_ARTICLE);
    let names = match (holds_tags(first), holds_tags(second)) {
        (true, false) if holds_articles(second) => ["Keywords", "Articles"],
        (false, true) if holds_articles(first) => ["Articles", "Keywords"],
        _ => return,
    };
    if let Container::Delimited { header, .. } = &mut table.container {
        *header = names.map(String::from).into();
    }
}
