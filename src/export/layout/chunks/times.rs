//! When a note was written, and whether that was in the first hours of its admission.

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::super::findings::Finding;
use super::cell_of;
use crate::model::Item;

pub const ADMITTED: [&str; 3] = ["admittime", "admission_time", "admitted_at"];
const TIMES: [&str; 5] = ["charttime", "note_time", "datetime", "timestamp", "time"];
const DATES: [&str; 3] = ["chartdate", "note_date", "date"];

const LATER: Finding = Finding::passed_over("written after the first hours");
const DATE_ONLY: Finding = Finding::passed_over("with only a date, on the day that the first hours end");
const UNDATED: Finding = Finding::passed_over("with no chart time or date");
const NOT_ADMITTED: Finding = Finding::passed_over("with no admission time");
const UNREADABLE: Finding =
    Finding::unusable("item", "whose time cannot be read", "write times as 2150-03-14 09:30:00");

/// The earliest and the latest that it may have been. Those of a date are a day apart.
#[derive(Clone, Copy)]
pub struct Written {
    earliest: DateTime,
    pub latest: DateTime,
}

impl Written {
    pub fn of(item: &Item) -> Result<Self, &'static Finding> {
        let (time, date) = (cell_of(item, &TIMES), cell_of(item, &DATES));
        let on_date = || Some(parse(date?)?.date().to_datetime(time?.parse().ok()?));
        let written = time.or(date).ok_or(&UNDATED)?;
        let earliest = parse(written).or_else(on_date).ok_or(&UNREADABLE)?;
        // A column of dates is often saved with midnight on each.
        let is_date = earliest.time() == Time::midnight() && time.is_none_or(|time| !time.contains(':'));
        let rest_of_day = SignedDuration::from_secs(if is_date { 24 * 3600 - 1 } else { 0 });
        Ok(Self { earliest, latest: earliest.saturating_add(rest_of_day) })
    }
}

pub fn has_times(columns: impl Fn(&[&str]) -> bool) -> bool {
    columns(&TIMES) || columns(&DATES)
}

/// Fails unless the note was certainly written before these hours were over.
pub fn check_early(item: &Item, hours: u32) -> Result<(), &'static Finding> {
    let admitted = parse(cell_of(item, &ADMITTED).ok_or(&NOT_ADMITTED)?).ok_or(&UNREADABLE)?;
    let end = admitted.saturating_add(SignedDuration::from_hours(hours.into()));
    match Written::of(item)? {
        written if written.latest < end => Ok(()),
        written if written.earliest < end => Err(&DATE_ONLY),
        _ => Err(&LATER),
    }
}

/// Only with the year first: `3/4/2150` is March to some and April to others.
fn parse(written: &str) -> Option<DateTime> {
    let zoned = written.parse::<Timestamp>().ok().map(|moment| TimeZone::UTC.to_datetime(moment));
    let dashed = written.replace('/', "-");
    let layouts = ["%F %I:%M:%S %p", "%F %I:%M %p", "%F %H:%M:%S", "%F %H:%M", "%F"];
    let as_typed = || layouts.iter().find_map(|layout| DateTime::strptime(layout, &dashed).ok());
    zoned.or_else(|| dashed.parse().ok()).or_else(|| as_typed().filter(|_| dashed.find('-') == Some(4)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_may_be_written_as_a_spreadsheet_does() {
        for written in ["2150/1/2 15:00", "2150-01-02 03:00:00 PM", "2150-1-2 3:00 pm"] {
            assert_eq!(parse(written), "2150-01-02T15:00".parse().ok(), "{written}");
        }
        assert_eq!(parse("3/4/50 9:00"), None);
    }
}
