//! Label Studio's tasks. One that came from Label Studio changes only where the reviewer changed it.

use std::sync::Arc;

use foldhash::HashSet;
use serde_json::{Value as Json, json};

use super::{LINKS_LOST, Marked, main_text};
use crate::dataset::Row;
use crate::error::Result;
use crate::export::Format;
use crate::export::layout::findings::{Finding, Findings};
use crate::export::layout::{Entry, Layout};
use crate::format::cell::Stated;
use crate::format::tools::Tool;
use crate::format::tools::label_studio::{Project, shown_annotation, span_of};
use crate::format::{Value, json};
use crate::model::Span;
use crate::review::Snapshot;

const OUTDATED: Finding =
    Finding::remark("other annotation", "of an edited text left out, drafts and predictions included");

pub struct LabelStudio {
    text: Arc<str>,
    project: Project,
    is_input: bool,
}

impl LabelStudio {
    pub fn new(review: &Snapshot) -> Result<Self> {
        let own = match review.dataset.table.tool() {
            Some(Tool::LabelStudio(project)) => Some(project.clone()),
            _ => None,
        };
        let text = main_text(review, Format::LabelStudio)?;
        Ok(Self { text, is_input: own.is_some(), project: own.unwrap_or_default() })
    }

    fn new_task(&self, marked: &Marked) -> Result<Json> {
        let id: Json = serde_json::from_str(&marked.entry.id.to_json()).map_err(json::invalid)?;
        let data = json!({&self.project.text_key: marked.text.text()});
        // Label Studio's own ids are numbers.
        let mut task = match self.project.is_flat {
            true => return Ok(data),
            false => json!({"id": marked.entry.row + 1, "data": data, "annotations": []}),
        };
        match id.is_u64() {
            true => task["id"] = id,
            false => task["data"]["id"] = id,
        }
        Ok(task)
    }

    /// The region with this span's place, and its label if that is new.
    fn region(&self, mut region: Json, span: &Span) -> Json {
        let value = if self.project.is_flat { &mut region } else { &mut region["value"] };
        let was = span_of(value).unwrap_or_default();
        if was.ranges != span.ranges || was.quote.as_ref() != Some(&span.quote) {
            (value["start"], value["end"]) = (json!(span.extent().start), json!(span.extent().end));
            value["text"] = json!(span.quote.replace('\n', "\\n"));
        }
        if was.label.as_ref() != Some(&span.label) {
            value["labels"] = json!([span.label]);
        }
        region
    }

    fn results(&self, old: &[Json], marked: &Marked, stated: &[&Stated], findings: &mut Findings) -> Vec<Json> {
        let Project { from_name, to_name, is_flat, .. } = &self.project;
        let successors = marked.successors(stated);
        let (mut next, mut gone, mut results) = (successors.iter(), HashSet::default(), Vec::new());
        for result in old {
            match self.project.span(result).and_then(|_| next.next()) {
                Some(Some(position)) => results.push(self.region(result.clone(), &marked.spans[*position])),
                Some(None) => gone.extend(result["id"].as_str()),
                None => results.push(result.clone()),
            }
        }
        // A relation names its two regions, and a choice made about a region shares its id and repeats its place.
        let before = results.len();
        let is_gone = |id: &Json| id.as_str().is_some_and(|id| gone.contains(id));
        results.retain(|result| !["id", "from_id", "to_id"].iter().any(|key| is_gone(&result[key])));
        findings.add(&LINKS_LOST, before - results.len(), marked.entry.row);
        for position in 0..results.len() {
            if results[position]["value"]["start"].is_u64() && self.project.span(&results[position]).is_none() {
                let is_its_region =
                    |other: &&Json| other["id"] == results[position]["id"] && self.project.span(other).is_some();
                let Some(place) = results.iter().find(is_its_region).map(|region| region["value"].clone()) else {
                    continue;
                };
                let value = &mut results[position]["value"];
                for key in ["start", "end", "text"] {
                    if value.get(key).is_some_and(|old| !old.is_array()) {
                        value[key] = place[key].clone();
                    }
                }
            }
        }
        let taken: HashSet<&str> = old.iter().filter_map(|result| result["id"].as_str()).collect();
        let ids = (1u64..).map(|number| format!("s{number}")).filter(|id| !taken.contains(&**id));
        results.extend(marked.new_spans(&successors).zip(ids).map(|(span, id)| {
            let region = json!({"value": {}, "id": id, "from_name": from_name, "to_name": to_name, "type": "labels"});
            self.region(if *is_flat { json!({}) } else { region }, span)
        }));
        results
    }

    /// Puts the results in the annotation under review, or in a new one.
    fn annotate(&self, task: &mut Json, results: Vec<Json>) {
        match (self.project.is_flat, shown_annotation(task)) {
            (true, _) => task[&self.project.from_name] = results.into(),
            (false, Some(position)) => task["annotations"][position]["result"] = results.into(),
            (false, None) => match task["annotations"].as_array_mut() {
                Some(annotations) => annotations.push(json!({"result": results})),
                None => task["annotations"] = json!([{"result": results}]),
            },
        }
    }
}

/// What else the task says about its text, which has the old offsets and quotes the old words.
fn remove_outdated(task: &mut Json) -> usize {
    let shown = shown_annotation(task);
    let mut removed = 0;
    for key in ["annotations", "drafts", "predictions"] {
        let Some(list) = task.get_mut(key).and_then(Json::as_array_mut) else { continue };
        let mut kept = shown.filter(|_| key == "annotations").map(|position| list.remove(position));
        kept.iter_mut().filter_map(|kept| kept.get_mut("prediction")).for_each(|copy| *copy = json!({}));
        removed += std::mem::replace(list, Vec::from_iter(kept)).len();
    }
    removed
}

impl Layout for LabelStudio {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let mut marked = Marked::new(entry, &self.text, findings);
        let raw = match marked.original().filter(|_| self.is_input) {
            Some(original) => original.body.clone(),
            None => self.new_task(&marked)?.to_string(),
        };
        let old: Json = serde_json::from_str(&raw).map_err(json::invalid)?;
        let (mut task, results) = (old.clone(), self.project.results(&old));
        let stated: Vec<Stated> =
            results.into_iter().flatten().filter_map(|result| self.project.span(result)).collect();
        let stated: Vec<&Stated> = stated.iter().collect();
        if !entry.is_unanswered() && (results.is_none() || !marked.is_as_stated(&stated)) {
            marked.drop_misfits(findings);
            marked.split_fragments(findings);
            self.annotate(&mut task, self.results(results.unwrap_or_default(), &marked, &stated, findings));
        }
        if marked.is_edited() && !self.project.is_flat {
            findings.add(&OUTDATED, remove_outdated(&mut task), entry.row);
        }
        let data = if self.project.is_flat { Some(&mut task) } else { task.get_mut("data") };
        for (key, value) in data.and_then(Json::as_object_mut).into_iter().flatten().filter(|_| self.is_input) {
            if let Some(text) = entry.item.text(&self.project.column(key)).filter(|text| text.is_edited()) {
                let parsed = serde_json::from_str(&text.text).ok().filter(|_| !value.is_string());
                *value = parsed.unwrap_or_else(|| json!(text.text));
            }
        }
        let changed = task.as_object().into_iter().flatten().filter(|(key, value)| old.get(key) != Some(value));
        let changed = Vec::from_iter(changed.map(|(key, value)| (key.clone(), Value::Json(value.to_string().into()))));
        out.extend(marked.redacted(&json::rewrite(&json::object(&raw)?, &changed)).bytes());
        Ok(())
    }

    fn between(&self, _: &Snapshot, previous: Option<Row>, next: Option<Row>) -> String {
        let [opening, gap, closing] = &self.project.frame;
        match (previous, next) {
            (None, None) => [&**opening, closing].concat(),
            (None, Some(_)) => opening.clone(),
            (Some(_), Some(_)) => gap.clone(),
            (Some(_), None) => closing.clone(),
        }
    }
}
