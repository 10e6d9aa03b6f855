//! NBME's span cells: `['40 46;53 56', '12 21']`, with the covered texts in a list beside them.

use super::{Stated, python_list};
use crate::error::{Error, Result};
use crate::model::Span;
use crate::text::CharRange;

/// The spans, and a complaint if the quotes do not pair up with them.
pub fn read_locations(locations: &str, quotes: Option<&str>) -> Result<(Vec<Stated>, Option<String>)> {
    let locations = python_list::read(locations)?;
    let (quotes, complaint) = match quotes.filter(|cell| !cell.trim().is_empty()).map(python_list::read) {
        Some(Ok(quotes)) if quotes.len() == locations.len() => (quotes, None),
        Some(Ok(quotes)) => {
            (Vec::new(), Some(format!("{} quoted texts stand beside {} locations", quotes.len(), locations.len())))
        }
        Some(Err(error)) => (Vec::new(), Some(format!("the quoted texts cannot be read: {}", error.message))),
        None => (Vec::new(), None),
    };
    let mut quotes = quotes.into_iter();
    let spans = locations
        .iter()
        .map(|location| Ok(Stated { ranges: read_fragments(location)?, quote: quotes.next(), ..Stated::default() }));
    Ok((spans.collect::<Result<_>>()?, complaint))
}

/// `40 46;53 56`
pub fn read_fragments(location: &str) -> Result<Vec<CharRange>> {
    let range = |fragment: &str| {
        let (start, end) = fragment.trim().split_once(' ')?;
        Some(CharRange { start: start.parse().ok()?, end: end.trim().parse().ok()? })
    };
    let ranges: Option<Vec<CharRange>> = location.split(';').map(range).collect();
    ranges.ok_or_else(|| Error::new(format!("\"{location}\" is not a start and an end, such as 40 46")))
}

pub fn write_fragments(ranges: &[CharRange]) -> String {
    ranges.iter().map(|range| format!("{} {}", range.start, range.end)).collect::<Vec<_>>().join(";")
}

/// The locations cell and the quotes cell.
pub fn write_locations(spans: &[Span]) -> (String, String) {
    let locations = python_list::write(spans.iter().map(|span| write_fragments(&span.ranges)));
    (locations, python_list::write(spans.iter().map(|span| &span.quote)))
}
