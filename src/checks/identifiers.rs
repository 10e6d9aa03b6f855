//! `identifier`: contact details, patient numbers and dates of birth.
//!
//! A bare run of digits may be anything, so it counts only after a word that says what it is.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::IdentifierKind::{self, Birth, Email, Nhs, Phone, Record, Ssn};
use crate::model::{Check, Finding, Identifier, Item, Role, Schema, Text};
use crate::text::ByteRange;
use crate::text::unescaped::Unescaped;

/// What may stand between a word and its value: `MRN #: `, `"dob": "`, `phone number is `.
const THEN: &str = r#"(?:[ _.-]{0,2}(?:number|num|no|nr|id))?[\s"'*:=#.(：-]{0,6}(?:(?:is|was|on|at)[\s"':]{1,3})?"#;
const MONTH: &str = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";
/// An ASCII word boundary, which also lies between Chinese and a digit.
const EDGE: &str = r"(?-u:\b)";
/// A column this short is read after its name, so that `dob` or `mrn` can vouch for it.
const LONGEST_NAMED_VALUE: usize = 40;
/// The most bytes between two digits of a number: `) (`.
const WIDEST_BREAK: usize = 3;

/// Given the text before the identifier, and the identifier.
type Test = fn(&str, &str) -> bool;

struct Rule {
    kind: IdentifierKind,
    /// Its first group is the identifier.
    pattern: Regex,
    holds: Test,
}

/// Of two that overlap, the earlier rule's stands.
static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let after = |words: &str, value: &str| format!("(?i-u)(?:\\b|_)(?:{words})(?u:{THEN})((?u:{value}))\\b");
    let alone = |value: &str| format!("((?:{value}))(?:{EDGE}|_)");
    let date = format!(
        r"[0-9]{{1,2}}[/.-][0-9]{{1,2}}[/.-](?:[0-9]{{4}}|[0-9]{{2}})|[0-9]{{4}}[/.-][0-9]{{1,2}}[/.-][0-9]{{1,2}}(?:T[0-9:]{{5,8}}Z?)?|[0-9]{{1,2}}(?:st|nd|rd|th)?[ -]?(?:of )?{MONTH}[.,]?[ -]?(?:[0-9]{{4}}|[0-9]{{2}})|{MONTH}\.? [0-9]{{1,2}}(?:st|nd|rd|th)?,? [0-9]{{4}}"
    );
    let record = "mrn|medical[ _]record|(?:record|hospital|chart|patient|unit)[ _]?(?:number|num|no|#)|patient[ _]?id";
    let rules: [(IdentifierKind, String, Test); _] = [
        (Email, alone(r"[\p{Latin}0-9][\p{Latin}0-9._%+'-]*@(?:[\p{Latin}0-9-]+\.)+[A-Za-z]{2,}"), is_email),
        (Nhs, after("nhs", "[0-9]{3}[ -]?[0-9]{3}[ -]?[0-9]{4}"), |_, number| has_nhs_checksum(number)),
        (Ssn, after("ssn|ss#|social[ _]security", "[0-9]{3}[ -]?[0-9]{2}[ -]?[0-9]{4}"), |_, _| true),
        (Record, after(record, "[a-z]{0,4}-?[0-9]+(?:-[0-9]+)*[a-z]?"), |_, number| digits(number).len() >= 5),
        (Birth, after(r"d\.?o\.?b|date[ _]of[ _]birth|birth[ _]?date|birthday|born", &date), |_, _| true),
        (
            Phone,
            after(
                "(?:tele|cell)?phone|tel|mobile|cell|fax|(?:call|text|reach|contact)(?:ed)?(?: me| her| him| them)?",
                r"\+?\(?[0-9]{1,5}\)?(?:[ .-]?\(?[0-9]{2,4}\)?){2,4}",
            ),
            |_, number| (10..=15).contains(&digits(number).len()) && !is_public_line(number),
        ),
        (Phone, alone(r"\+[1-9][0-9]{0,2}(?:[ .-]?\(?[0-9]{1,4}\)?){2,5}[0-9]"), |before, number| {
            (10..=15).contains(&digits(number).len()) && is_phone(before, number) && number.matches('.').count() != 1
        }),
        (Nhs, alone("[0-9]{3} [0-9]{3} [0-9]{4}|[4-7][0-9]{9}"), |before, number| {
            stands_alone(before) && has_nhs_checksum(number)
        }),
        (Ssn, alone("[0-9]{3}-[0-9]{2}-[0-9]{4}"), |before, number| stands_alone(before) && is_issued_ssn(number)),
        (
            Phone,
            alone(r"(?:1[ .-])?(?:\([0-9]{3}\) ?[0-9]{3}[ .-]|[0-9]{3}-[0-9]{3}-|[0-9]{3}\.[0-9]{3}\.)[0-9]{4}"),
            is_phone,
        ),
        (Phone, alone(r"(?:\(0[12][0-9]{1,3}\)|0[127][0-9]{1,3})[ -]?[0-9]{3,4}[ -]?[0-9]{3,4}"), |before, number| {
            digits(number).len() == 11 && is_phone(before, number)
        }),
    ];
    rules
        .into_iter()
        .filter_map(|(kind, pattern, holds)| Some(Rule { kind, pattern: Regex::new(&pattern).ok()?, holds }))
        .collect()
});

pub(super) fn find(item: &Item, _: &Schema, wanted: &dyn Fn(Check) -> bool) -> Vec<Finding> {
    if !wanted(Check::Identifier) {
        return Vec::new();
    }
    // The reason names the kind only, as it is printed and may be sent to a model.
    let finding =
        |kind: IdentifierKind, place: &str| Finding::new(Check::Identifier, format!("{} in {place}", kind.name()));
    let in_texts = item.kept_texts().flat_map(|text| {
        in_text(text, &text.text).into_iter().map(move |(range, kind)| finding(kind, &text.name).at(&text.name, range))
    });
    let elsewhere =
        beside_texts(item).flat_map(|(place, text)| scan(text).into_iter().map(move |(_, kind)| finding(kind, place)));
    in_texts.chain(elsewhere).collect()
}

fn beside_texts(item: &Item) -> impl Iterator<Item = (&'static str, &String)> {
    let tags = item.tags.iter().map(|tag| ("a tag", tag));
    item.id
        .iter()
        .map(|id| ("the id", id))
        .chain(item.comment.iter().map(|comment| ("the comment", comment)))
        .chain(tags)
}

/// What the check finds, and any in removed turns and the texts as they were before an edit.
pub fn identifiers(item: &Item) -> Vec<Identifier> {
    let versions =
        item.texts.iter().flat_map(|text| text.original.iter().chain([&text.text]).map(move |version| (text, version)));
    let texts = versions.map(|(text, version)| (version, in_text(text, version)));
    let all = texts.chain(beside_texts(item).map(|(_, text)| (text, scan(text))));
    all.flat_map(|(text, found)| {
        found.into_iter().map(|(range, kind)| Identifier { kind, text: text[range].to_owned() })
    })
    .collect()
}

fn in_text(text: &Text, version: &str) -> Vec<(ByteRange, IdentifierKind)> {
    if text.role != Role::Meta || version.len() > LONGEST_NAMED_VALUE {
        return scan(version);
    }
    let name = format!("{}: ", text.column);
    let in_value =
        |(range, kind): (ByteRange, _)| Some((range.start.checked_sub(name.len())?..range.end - name.len(), kind));
    scan(&format!("{name}{version}")).into_iter().filter_map(in_value).collect()
}

fn scan(text: &str) -> Vec<(ByteRange, IdentifierKind)> {
    let (digits, has_at_sign) = (most_digits_together(text), text.contains('@'));
    if digits < 2 && !has_at_sign {
        return Vec::new();
    }
    scan_for(text, |kind| match kind {
        Email => has_at_sign,
        Birth => digits >= 2,
        Record => digits >= 5,
        Ssn | Nhs | Phone => digits >= 9,
    })
}

/// Counts the digits of the longest number. An escape becomes two spaces or more, which end any number.
fn most_digits_together(text: &str) -> usize {
    let (mut most, mut count, mut last) = (0, 0, 0);
    for (block, bytes) in text.as_bytes().chunks(32).enumerate() {
        // With no early exit, this looks at a whole block at once.
        if bytes.iter().fold(false, |any, byte| any | byte.is_ascii_digit()) {
            for (at, _) in (block * 32..).zip(bytes).filter(|(_, byte)| byte.is_ascii_digit()) {
                count = if at - last <= WIDEST_BREAK + 1 { count + 1 } else { 1 };
                (most, last) = (most.max(count), at);
            }
        }
    }
    most
}

fn scan_for(text: &str, is_possible: impl Fn(IdentifierKind) -> bool) -> Vec<(ByteRange, IdentifierKind)> {
    let unescaped = Unescaped::new(text);
    let text = &*unescaped.text;
    let mut found = std::collections::BTreeMap::<usize, (ByteRange, IdentifierKind)>::new();
    for rule in RULES.iter().filter(|rule| is_possible(rule.kind)) {
        for value in rule.pattern.captures_iter(text).filter_map(|groups| groups.get(1)) {
            let (before, after) = (&text[..value.start()], &text[value.end()..]);
            let is_taken =
                found.range(..value.end()).next_back().is_some_and(|(_, (other, _))| other.end > value.start());
            let goes_on = matches!(after.as_bytes(), [b'.' | b'-', b'0'..=b'9', ..]) && rule.kind != Email;
            if !is_taken && !goes_on && !is_in_placeholder(before) && (rule.holds)(before, value.as_str()) {
                found.insert(value.start(), (value.range(), rule.kind));
            }
        }
    }
    found.into_values().map(|(range, kind)| (unescaped.written(range), kind)).collect()
}

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

/// The end of the text before a match; enough for a link or a placeholder.
fn tail(before: &str) -> &str {
    &before[before.floor_char_boundary(before.len().saturating_sub(200))..]
}

/// MIMIC writes `[**Telephone/Fax (1) 1234**]`, and a redacted id is `[MRN-1234]`.
fn is_in_placeholder(before: &str) -> bool {
    before.ends_with("[MRN-") || tail(before).rsplit_once("[**").is_some_and(|(_, inside)| !inside.contains(']'))
}

fn is_in_link(before: &str) -> bool {
    tail(before).rsplit([' ', '\n', '"', ',']).next().is_some_and(|word| word.contains("://"))
}

/// It is not the end of a longer number, a code or a link.
fn stands_alone(before: &str) -> bool {
    // Underscores after a space are Markdown's emphasis.
    let is_joined = match before.trim_end_matches('_').as_bytes() {
        [.., last, b'.' | b'-' | b'/'] => last.is_ascii_digit(),
        [.., last] => last.is_ascii_alphanumeric() || *last == b'$',
        [] => false,
    };
    !is_joined && !is_in_link(before)
}

fn is_email(before: &str, address: &str) -> bool {
    let is_file = [".png", ".jpg", ".svg", ".gif"].iter().any(|extension| address.ends_with(extension));
    let is_login = address.starts_with("git@") || (is_in_link(before) && before.ends_with([':', '/']));
    !is_file && !is_login
}

fn is_phone(before: &str, number: &str) -> bool {
    stands_alone(before) && !is_public_line(number)
}

/// Toll-free and non-geographic numbers belong to helplines and firms, not to people.
fn is_public_line(number: &str) -> bool {
    let digits = digits(number);
    let american = digits.strip_prefix('1').filter(|rest| rest.len() == 10).unwrap_or(&digits);
    let british = digits.strip_prefix('0').or(digits.strip_prefix("44").filter(|_| number.starts_with('+')));
    let starts = |digits: &str, prefixes: &[&str]| prefixes.iter().any(|prefix| digits.starts_with(prefix));
    (american.len() == 10 && starts(american, &["800", "833", "844", "855", "866", "877", "888"]))
        || british.is_some_and(|rest| starts(rest, &["30", "33", "34", "37", "80", "84", "87"]))
}

/// Modulus 11, with weights from 10 down to 1.
fn has_nhs_checksum(number: &str) -> bool {
    let digits: Vec<u32> = number.chars().filter_map(|c| c.to_digit(10)).collect();
    let sum: u32 = digits.iter().zip((1..=10).rev()).map(|(digit, weight)| digit * weight).sum();
    sum.is_multiple_of(11) && digits.iter().any(|digit| *digit != digits[0])
}

fn is_issued_ssn(number: &str) -> bool {
    !matches!(&number[..3], "000" | "666") && &number[4..6] != "00" && &number[7..] != "0000"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Placeholder, Redactions};

    #[test]
    fn each_kind_is_found_and_wholly_replaced() {
        for (text, expected) in [
            ("Write to j.o'neil+gp@mail.co.uk.", "Write to [EMAIL]."),
            ("_jane@corp.org_, __ann@bücher.de__, _617-555-0142_", "_[EMAIL]_, __[EMAIL]__, _[PHONE]_"),
            (r#"{"to": "jos\u00e9.garc\u00eda@corp.es"}"#, r#"{"to": "[EMAIL]"}"#),
            (r#"mail({"to": "\u00e9va.jos\u00e9@corp.es"})"#, r#"mail({"to": "[EMAIL]"})"#),
            (r"['Call\xa0617-555-0142 or\xa0ann@real.org']", r"['Call\xa0[PHONE] or\xa0[EMAIL]']"),
            ("邮箱是li@mail.cn。", "邮箱是[EMAIL]。"),
            ("(617) 555-0142 or 1-617-555-0143", "[PHONE] or [PHONE]"),
            ("+44 (0)20 7946 0958, 07700 900123", "[PHONE], [PHONE]"),
            ("Phone: (617) 555 0142; call her on 6175550143", "Phone: [PHONE]; call her on [PHONE]"),
            ("943 476 5919, NHS no. 943-476-5919", "[NHS], NHS no. [NHS]"),
            ("219-09-9999, SSN 219099998", "[SSN], SSN [SSN]"),
            ("MRN: 00482913, hospital number RX12345, MRN7712345", "MRN: [MRN], hospital number [MRN], MRN[MRN]"),
            ("DOB 03/04/1961; born on 3rd May 1961", "DOB [DOB]; born on [DOB]"),
            (
                r#"{"date_of_birth": "May 3, 1961", "to": "a\nb@mail.org"}"#,
                r#"{"date_of_birth": "[DOB]", "to": "a\n[EMAIL]"}"#,
            ),
        ] {
            let mut redactions = Redactions::default();
            for (range, kind) in scan(text) {
                redactions.add(&Identifier { kind, text: text[range].into() });
            }
            assert_eq!(redactions.apply(text, Placeholder::Plain), expected);
            assert_eq!(scan(expected), []);
        }
    }

    #[test]
    fn clinical_numbers_helplines_and_placeholders_are_not_identifiers() {
        for text in [
            "BP 120/80, 500-1000 mg, 250 500 1000 mg, seen 03/04/2021, born in 1961, PMID 10021369",
            "Call 111, 0300 123 1044, 0800 138 7777 or 1-800-273-8255",
            "943 476 5918, 0.9434765919, ISBN 978-123-456-7890, https://x.org/a/617-555-0142",
            "MRN: [**Medical Record Number 12345**] DOB: [**2101-3-4**] Phone: ___ [MRN-12345]",
            "patient number 12, icon@2x.png, git@host.org",
        ] {
            assert_eq!(scan(text), [], "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn counting_digits_rules_out_no_identifier(
            text in r"((MRN |tel |ssn |nhs |dob |born 3 May |\+|a@b.org )?(\(?[0-9]{1,5}\)?([ ./-]|\\n|\\/)?){1,5}( and then )?){1,3}"
        ) {
            assert_eq!(scan(&text), scan_for(&text, |_| true));
        }
    }

    #[test]
    fn a_column_s_name_vouches_for_its_value() {
        let column = |name: &str| in_text(&Text::new(name.into(), Role::Meta, String::new()), "1961-04-03");
        assert_eq!((column("patient_dob"), column("seen")), (vec![(0..10, Birth)], vec![]));
    }
}
