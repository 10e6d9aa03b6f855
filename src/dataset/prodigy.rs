//! Prodigy's `tokens`, and the token numbers in its spans and relations, kept true after a change.

use serde_json::{Value as Json, json};

use super::Dataset;
use crate::format::{Record, Value};
use crate::model::{Item, Span};
use crate::text::diff::Diff;
use crate::text::{ByteRange, CharRange, Offsets, tokens};

const TOKENS: &str = "tokens";
pub(super) const RELATIONS: &str = "relations";

pub(super) type Cells = Vec<(String, Value<'static>)>;

fn range_of(object: &Json) -> Option<CharRange> {
    Some((object["start"].as_u64()? as usize, object["end"].as_u64()? as usize).into())
}

/// A list of objects.
pub(super) fn objects(cell: &str) -> Option<Vec<Json>> {
    serde_json::from_str(cell).ok().filter(|list: &Vec<Json>| list.iter().all(Json::is_object))
}

pub(super) fn list(objects: Vec<Json>) -> Value<'static> {
    Value::Json(Json::from(objects).to_string().into())
}

impl Dataset {
    /// Adds to a row's changed `cells` whatever counts in its tokens.
    pub fn refresh_tokens(&self, record: &Record, item: &Item, cells: &mut Cells) {
        let old_tokens = record.text(TOKENS).and_then(objects).filter(|old| old.iter().all(|t| range_of(t).is_some()));
        let (Some(old_tokens), Some(text)) = (old_tokens, item.text(&self.main_text())) else { return };
        let is_span_list =
            |name: &String| self.schema.span_columns.iter().any(|spans| spans.columns().any(|c| c == name));
        if old_tokens.is_empty() || !(text.is_edited() || cells.iter().any(|(name, _)| is_span_list(name))) {
            return;
        }
        let (old, new) = (Offsets::new(text.as_in_file()), Offsets::new(&text.text));
        let diff = Diff::new(old.text(), new.text());
        let follow = |object: &Json| diff.follow(&old.bytes(range_of(object)?)?);
        let intact = |token: &Json| {
            let was = &old.text()[old.bytes(range_of(token)?)?];
            follow(token).filter(|now| new.text()[now.clone()] == *was)
        };
        let kept: Vec<(ByteRange, &Json)> =
            old_tokens.iter().filter_map(|token| Some((intact(token)?, token))).collect();
        let spans = || item.kept_spans().filter(|span| span.within == text.name);
        let marked = spans().flat_map(|span| &span.ranges).filter_map(|&range| new.bytes(range));
        let ranges = tokens::cut(tokens::around(new.text(), kept.iter().map(|(range, _)| range.clone())), marked);

        let token = |(id, range): (usize, &ByteRange)| {
            let same = kept.binary_search_by_key(&(range.start, range.end), |(kept, _)| (kept.start, kept.end));
            let mut token = same.map_or_else(|_| json!({}), |position| kept[position].1.clone());
            let CharRange { start, end } = new.chars(range);
            set(&mut token, json!({"text": new.text()[range.clone()], "start": start, "end": end, "id": id}));
            if old_tokens[0].get("ws").is_some() {
                token["ws"] = json!(new.text()[range.end..].starts_with(' '));
            }
            token
        };
        let new_tokens: Vec<Json> = ranges.iter().enumerate().map(token).collect();
        // Prodigy's `token_end` is inclusive.
        let numbers = |bytes: &ByteRange| {
            let covered = tokens::covered(&ranges, bytes);
            (!covered.is_empty()).then(|| json!({"token_start": covered.start, "token_end": covered.end - 1}))
        };
        for column in self.schema.span_columns.iter().flat_map(|spans| spans.columns()) {
            let changed = cells.iter().position(|(name, _)| name == column).map(|position| cells.remove(position));
            let written = changed.as_ref().map(|(_, value)| value.as_str()).or(record.text(column));
            let Some(mut listed) = written.and_then(objects) else {
                cells.extend(changed);
                continue;
            };
            for span in listed.iter_mut().filter(|span| span.get("in").is_none()) {
                range_of(span).and_then(|range| numbers(&new.bytes(range)?)).into_iter().for_each(|n| set(span, n));
            }
            cells.push((column.clone(), list(listed)));
        }
        let moved = |mut relation: Json| {
            for (end, span) in [("head", "head_span"), ("child", "child_span")] {
                let token = old_tokens.get(relation[end].as_u64()? as usize)?;
                let bytes = follow(relation.get(span).unwrap_or(token))?;
                let was = new.chars(&bytes);
                let is_resized = |now: &&Span| now.extent().start == was.start || now.extent().end == was.end;
                let had_span = relation[span]["label"].is_string();
                let now =
                    spans().find(|now| now.extent() == was).or_else(|| spans().find(is_resized).filter(|_| had_span));
                let place = now.map_or(was, Span::extent);
                let numbers = numbers(&new.bytes(place)?)?;
                let own = follow(token).map(|token| tokens::covered(&ranges, &token)).filter(|own| !own.is_empty());
                relation[end] = own.map_or(numbers["token_end"].clone(), |own| json!(own.end - 1));
                if let Some(span) = relation.get_mut(span) {
                    let label = now.map(|span| &span.label);
                    set(span, json!({"start": place.start, "end": place.end, "label": label}));
                    set(span, numbers);
                }
            }
            Some(relation)
        };
        if let Some(relations) = record.text(RELATIONS).and_then(objects) {
            cells.push((RELATIONS.into(), list(relations.into_iter().filter_map(moved).collect())));
        }
        cells.retain(|(name, _)| name != TOKENS);
        cells.extend((new_tokens != old_tokens).then(|| (TOKENS.into(), list(new_tokens))));
    }
}

fn set(object: &mut Json, members: Json) {
    if let (Json::Object(object), Json::Object(members)) = (object, members) {
        object.extend(members);
    }
}
