//! Taking redacted identifiers out of a text, a JSON value or a whole item.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::{Item, Placeholder, Redactions, Role};
use crate::text::diff::Diff;
use crate::text::phrase::same_name;
use crate::text::word_pieces::{Spelled, TOKEN_KEYS, printed_tokens};
use crate::text::{ByteRange, Offsets, splice};

type Edits = Vec<(ByteRange, String)>;

impl Item {
    /// Replaces ranges of a text, which are in order, and moves its spans.
    pub fn splice(&mut self, name: &str, edits: Edits) {
        let Some(text) = self.texts.iter_mut().find(|text| &*text.name == name) else { return };
        let new = splice(&text.text, edits.clone());
        if self.spans.iter().any(|span| span.within == text.name) {
            let (diff, old, new) =
                (Diff::of_edits(&text.text, &new, &edits), Offsets::new(&text.text), Offsets::new(&new));
            let spans = std::mem::take(&mut self.spans).into_iter();
            self.spans = spans
                .filter_map(|span| if span.within == text.name { span.followed(&diff, &old, &new) } else { Some(span) })
                .collect();
        }
        let old = std::mem::replace(&mut text.text, new);
        text.original.get_or_insert(old);
    }
}

impl Redactions {
    /// Any text, such as an earlier version of an item's, with the redactions applied. JSON stays JSON.
    pub fn apply<'t>(&self, text: &'t str, placeholder: Placeholder) -> Cow<'t, str> {
        match self.edits(text, placeholder) {
            edits if edits.is_empty() => text.into(),
            edits => splice(text, edits).into(),
        }
    }

    /// `is_key` tells the columns whose values must stay distinct.
    pub fn mask(&self, item: &mut Item, is_key: impl Fn(&str) -> bool) {
        if self.is_empty() {
            return;
        }
        for position in 0..item.texts.len() {
            let text = &item.texts[position];
            let is_key = text.role == Role::Meta && is_key(&text.column);
            let edits = self.edits(&text.text, if is_key { Placeholder::Numbered } else { Placeholder::Plain });
            if !edits.is_empty() {
                item.splice(&text.name.clone(), edits);
            }
        }
        let mask = |text: &mut String, placeholder| {
            if let Cow::Owned(masked) = self.apply(text, placeholder) {
                *text = masked;
            }
        };
        // A span that does not fit its text keeps the quote it came with.
        let quotes = item.spans.iter_mut().map(|span| &mut span.quote);
        quotes.chain(&mut item.comment).chain(&mut item.tags).for_each(|text| mask(text, Placeholder::Plain));
        item.id.iter_mut().for_each(|id| mask(id, Placeholder::Numbered));
    }

    pub(super) fn edits(&self, text: &str, placeholder: Placeholder) -> Edits {
        let is_json =
            !self.is_empty() && text.starts_with(['[', '{']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
        if !is_json {
            let tokens = (!self.is_empty()).then(|| printed_tokens(text)).flatten();
            return tokens.map_or_else(|| self.find(text, placeholder), |at| self.in_printed(text, &at, placeholder));
        }
        let in_place = quoting_numbers(text, self.find(text, placeholder));
        let Ok(mut value) = serde_json::from_str::<Json>(text) else { return in_place };
        let spliced = serde_json::from_str::<Json>(&splice(text, in_place.clone())).ok();
        // The value is written afresh only if its own bytes cannot be kept, as that turns `1.10` into `1.1`.
        self.mask_json(&mut value);
        if spliced.as_ref() == Some(&value) { in_place } else { vec![(0..text.len(), value.to_string())] }
    }

    /// Each piece of an identifier becomes the placeholder, as in a JSON list.
    fn in_printed(&self, text: &str, tokens: &[ByteRange], placeholder: Placeholder) -> Edits {
        let spelled = Spelled::new(&Vec::from_iter(tokens.iter().map(|token| &text[token.clone()])));
        let pieces = self.find(&spelled.text, placeholder).into_iter().flat_map(|(range, placeholder)| {
            let [(first, from), (last, to)] = spelled.locate(&range);
            let (from, to) = (tokens[first].start + from, tokens[last].start + to);
            tokens[first..=last].iter().map(move |at| (at.start.max(from)..at.end.min(to), placeholder.clone()))
        });
        let mut edits: Edits = pieces.collect();
        // The list may hold more than its tokens.
        let mut others = self.find(text, placeholder);
        others.retain(|(range, _)| {
            let next = edits.partition_point(|(piece, _)| piece.end <= range.start);
            edits.get(next).is_none_or(|(piece, _)| piece.start >= range.end)
        });
        edits.extend(others);
        edits.sort_by_key(|(range, _)| range.start);
        edits
    }

    fn mask_json(&self, value: &mut Json) {
        let masked = |text: &str| splice(text, self.find(text, Placeholder::Plain));
        match value {
            Json::String(text) => *text = self.apply(text, Placeholder::Plain).into_owned(),
            Json::Number(number) => {
                if let Some((_, placeholder)) = self.find(&number.to_string(), Placeholder::Plain).pop() {
                    *value = placeholder.into();
                }
            }
            Json::Array(elements) => {
                self.mask_tokens(elements);
                elements.iter_mut().for_each(|element| self.mask_json(element));
            }
            Json::Object(members) => {
                members.values_mut().for_each(|member| self.mask_json(member));
                *members = std::mem::take(members).into_iter().map(|(key, member)| (masked(&key), member)).collect();
            }
            Json::Null | Json::Bool(_) => {}
        }
    }

    /// A list of tokens holds an identifier in pieces. Prodigy's, which have offsets, merge into one token.
    /// The others keep their number, as a list of tags may run beside them.
    fn mask_tokens(&self, tokens: &mut Vec<Json>) {
        let texts: Option<Vec<&str>> = tokens.iter_mut().map(|token| Some(piece(token)?.as_str())).collect();
        let Some(texts) = texts else { return };
        let spelled = Spelled::new(&texts);
        for (range, placeholder) in self.find(&spelled.text, Placeholder::Plain).into_iter().rev() {
            let [(first, from), (last, to)] = spelled.locate(&range);
            let before = piece(&mut tokens[first]).and_then(|text| text.get(..from)).unwrap_or("").to_owned();
            let after = piece(&mut tokens[last]).and_then(|text| text.get(to..)).unwrap_or("").to_owned();
            let offsets = tokens[first]["start"].as_i64().zip(tokens[last]["end"].as_i64());
            let Some((start, end)) = offsets.filter(|_| tokens[first]["text"].is_string()) else {
                for (position, token) in tokens.iter_mut().enumerate().take(last + 1).skip(first) {
                    let kept = |edge, text| if position == edge { text } else { "" };
                    if let Some(text) = piece(token) {
                        *text = [kept(first, &before[..]), &placeholder, kept(last, &after[..])].concat();
                    }
                }
                continue;
            };
            let merged = before + &placeholder + &after;
            let shift = (merged.chars().count() as i64).saturating_sub(end.saturating_sub(start));
            if let Some(space) = tokens[last].get("ws").cloned() {
                tokens[first]["ws"] = space;
            }
            (tokens[first]["text"], tokens[first]["end"]) = (merged.into(), end.saturating_add(shift).into());
            tokens.drain(first + 1..=last);
            for token in &mut tokens[first + 1..] {
                for (key, by) in [("start", shift), ("end", shift), ("id", first as i64 - last as i64)] {
                    if let Some(number) = token[key].as_i64() {
                        token[key] = number.saturating_add(by).into();
                    }
                }
            }
        }
    }
}

/// The text of a token: a string, the first string of a pair such as `["token", 0.1]`, or an object's.
fn piece(token: &mut Json) -> Option<&mut String> {
    match token {
        Json::String(text) => Some(text),
        Json::Array(parts) => parts.iter_mut().find(|part| part.is_string()).and_then(piece),
        Json::Object(members) => {
            let named = |known: &&str| members.iter().find(|(key, value)| same_name(key, known) && value.is_string());
            let key = TOKEN_KEYS.iter().find_map(named)?.0.clone();
            members.get_mut(&key).and_then(piece)
        }
        _ => None,
    }
}

/// A placeholder in the place of a JSON number needs quotes.
fn quoting_numbers(json: &str, mut edits: Edits) -> Edits {
    let (mut at, mut is_in_string) = (0, false);
    for (range, placeholder) in &mut edits {
        while at < range.start {
            is_in_string ^= json.as_bytes()[at] == b'"';
            at += if json.as_bytes()[at] == b'\\' { 2 } else { 1 };
        }
        if !is_in_string {
            *placeholder = format!("\"{placeholder}\"");
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Identifier, IdentifierKind::*};

    fn masked(text: &str) -> String {
        let mut redactions = Redactions::default();
        for (kind, text) in [(Phone, "(617) 555-0142"), (Email, "zoé@mail.org"), (Record, "12080"), (Birth, "1/2/61")]
        {
            redactions.add(&Identifier { kind, text: text.into() });
        }
        redactions.apply(text, Placeholder::Plain).into_owned()
    }

    #[test]
    fn an_identifier_is_found_however_it_is_spaced() {
        assert_eq!(masked("(617) 555-0142, 617.555.0142 (6175550142)"), "[PHONE], [PHONE] ([PHONE])");
        assert_eq!(masked("邮箱ZOÉ@mail.org。MRN12080 1 / 2 / 61"), "邮箱[EMAIL]。MRN[MRN] [DOB]");
    }

    #[test]
    fn other_numbers_with_the_same_digits_stay() {
        let text = "BP 120/80, 120 80, 0.12080, 120800, 1261, 11/2/61";
        assert_eq!(masked(text), text);
    }

    #[test]
    fn json_stays_json_and_keeps_its_other_bytes() {
        assert_eq!(
            masked(r#"{"a": 12080, "b": "x\n12080", "c": 1.10}"#),
            r#"{"a": "[MRN]", "b": "x\n[MRN]", "c": 1.10}"#
        );
        assert_eq!(masked(r#"{"to": "zo\u00e9@mail.org"}"#), r#"{"to": "[EMAIL]"}"#);
    }

    #[test]
    fn word_pieces_are_masked_in_json_and_as_python_prints_them() {
        for (tokens, expected) in [
            ("['on', '120', '##80', 'now']", "['on', '[MRN]', '[MRN]', 'now']"),
            ("['<s>' 'zo' 'é' '@mail' '.org' 'Ġok']", "['<s>' '[EMAIL]' '[EMAIL]' '[EMAIL]' '[EMAIL]' 'Ġok']"),
            ("['▁on', '▁12', '080.']", "['▁on', '▁[MRN]', '[MRN].']"),
        ] {
            assert_eq!(masked(tokens), expected);
            let as_json = |list: &str| list.replace("', '", "','").replace("' '", "','").replace('\'', "\"");
            assert_eq!(masked(&as_json(tokens)), as_json(expected));
        }
    }

    #[test]
    fn pieces_are_masked_beside_their_weights_or_tags() {
        for shape in [
            r#"["@",0.5]"#,
            r#"["@","O"]"#,
            r#"{"token":"@","weight":0.5}"#,
            r#"{"Word":"@","end":2,"entity":"O","start":1}"#,
            "('@', np.float32(0.5))",
            "['@', 0.5]",
            "{'entity': 'O', 'word': '@', 'score': 0.5}",
        ] {
            let list = |tokens: [&str; 4]| format!("[{}]", tokens.map(|token| shape.replace('@', token)).join(","));
            assert_eq!(masked(&list(["on", "120", "##80", "now"])), list(["on", "[MRN]", "[MRN]", "now"]));
        }
        assert_eq!(masked("[she said ('12080') of 12080]"), "[she said ('[MRN]') of [MRN]]");
    }

    #[test]
    fn bare_tokens_keep_their_number() {
        assert_eq!(masked(r#"["on","617","555-0142","now"]"#), r#"["on","[PHONE]","[PHONE]","now"]"#);
    }
}
