//! Label Studio's exports: whole tasks with `data` and `annotations`, or the flat JSON-MIN.

use serde_json::Value as Json;

use super::{Original, SPANS, Tool, span_list};
use crate::error::Result;
use crate::format::cell::{self, Stated};
use crate::format::json::{self, Shape};
use crate::format::{Container, Record, Spool, Table, Value};
use crate::text::Offsets;
use crate::text::phrase::counted;

/// The names that the user's project chose, and how the file is laid out.
#[derive(Clone, Debug)]
pub struct Project {
    pub text_key: String,
    /// The name of the `Labels` tag, which is JSON-MIN's key for spans.
    pub from_name: String,
    pub to_name: String,
    pub is_flat: bool,
    /// What comes before the tasks, between two, and after them.
    pub frame: [String; 3],
}

impl Default for Project {
    fn default() -> Self {
        let (text_key, from_name, to_name) = ("text".into(), "label".into(), "text".into());
        Self { text_key, from_name, to_name, is_flat: false, frame: ["[\n", ",\n", "\n]\n"].map(Into::into) }
    }
}

/// A task's annotations that were not cancelled, by position.
fn submitted(task: &Json) -> impl Iterator<Item = (usize, &Json)> {
    let annotations = task["annotations"].as_array().into_iter().flatten().enumerate();
    annotations.filter(|(_, annotation)| annotation.is_object() && annotation["was_cancelled"] != true)
}

/// The annotation under review: the ground truth, or else the last.
pub fn shown_annotation(task: &Json) -> Option<usize> {
    submitted(task).max_by_key(|(_, annotation)| annotation["ground_truth"] == true).map(|(position, _)| position)
}

/// The span that a region states, if it is a labelled stretch of text.
pub fn span_of(value: &Json) -> Option<Stated> {
    let is_span = value["labels"].is_array() && value["start"].is_u64() && value["end"].is_u64();
    is_span.then(|| cell::read_span_list(&format!("[{value}]")).ok()?.pop())?
}

impl Project {
    /// The regions and relations under review, if anyone has annotated the task.
    pub fn results<'t>(&self, task: &'t Json) -> Option<&'t [Json]> {
        let listed = |list: &'t Json| list.as_array().map_or(&[][..], Vec::as_slice);
        match self.is_flat {
            true => task.get(&self.from_name).or(task.get("annotation_id").filter(|id| id.is_u64())).map(listed),
            false => shown_annotation(task).map(|position| listed(&task["annotations"][position]["result"])),
        }
    }

    /// A result's span, if it lies in the text under review.
    pub fn span(&self, result: &Json) -> Option<Stated> {
        match self.is_flat {
            true => span_of(result),
            false => {
                span_of(&result["value"]).filter(|_| result["to_name"].as_str().is_none_or(|to| to == self.to_name))
            }
        }
    }

    /// The project that made these tasks, if Label Studio did and spans are their job.
    fn of(tasks: &[Json]) -> Option<Self> {
        let first = tasks.first()?;
        let is_flat = !(first["data"].is_object() && first["annotations"].is_array());
        let mut project = Self { is_flat, ..Self::default() };
        if is_flat {
            first.get("annotation_id").or(first.get("annotator"))?;
            let mut members = tasks.iter().filter_map(Json::as_object).flatten();
            project.from_name = members.find(|(_, list)| span_of(&list[0]).is_some())?.0.clone();
        } else {
            let mut results = tasks.iter().filter_map(|task| project.results(task)).flatten();
            if let Some(region) = results.find(|result| span_of(&result["value"]).is_some()) {
                project.from_name = region["from_name"].as_str().unwrap_or("label").into();
                project.to_name = region["to_name"].as_str().unwrap_or("text").into();
            }
        }
        // `to_name` names a tag and not a key, so the quotes are the better witness.
        let data =
            |task: &Json, key: &str| if is_flat { &task[key] } else { &task["data"][key] }.as_str().map(String::from);
        let fitting = |key: &str| {
            let in_task = |task: &Json| {
                let text = data(task, key).unwrap_or_default();
                let text = Offsets::new(&text);
                let spans = project.results(task).into_iter().flatten().filter_map(|result| project.span(result));
                spans.filter(|span| span.quote.is_some() && text.quote(&span.ranges) == span.quote).count()
            };
            tasks.iter().map(in_task).sum::<usize>()
        };
        let keys = if is_flat { first } else { &first["data"] }.as_object()?.iter();
        let texts = keys.filter_map(|(key, value)| Some((key, value.as_str()?)));
        let (key, _) = texts.max_by_key(|(key, text)| (fitting(key), **key == project.to_name, text.len()))?;
        Some(Self { text_key: key.clone(), ..project })
    }

    /// The column for a key of the task's data, clear of those that every row has.
    pub fn column(&self, key: &str) -> String {
        if key == SPANS || (key == "id" && !self.is_flat) { format!("data.{key}") } else { key.into() }
    }

    fn columns(&self, record: &Record, task: &Json) -> Result<Vec<(String, Value<'static>)>> {
        let data = if self.is_flat { record.clone() } else { json::object(record.text("data").unwrap_or(""))? };
        let id = record.cell("id").filter(|_| !self.is_flat).map(|id| ("id".into(), id.value.clone().into_owned()));
        let own = data.cells.into_iter().filter(|cell| !self.is_flat || cell.name != self.from_name);
        let spans =
            self.results(task).map(|results| Vec::from_iter(results.iter().filter_map(|result| self.span(result))));
        let columns = id.into_iter().chain(own.map(|cell| (self.column(&cell.name), cell.value.into_owned())));
        Ok(columns.chain(spans.map(|spans| (SPANS.into(), span_list(&spans)))).collect())
    }
}

/// The table as it is, unless it is Label Studio's.
pub(in crate::format) fn flatten(table: Table) -> Result<Table> {
    let Some(mut project) = project_of(&table) else { return Ok(table) };
    let mut spool = Spool::json_lines(&table.input.path)?;
    let (mut several, mut elsewhere, mut places) = (0, 0, Vec::new());
    for block in table.blocks() {
        let block = block?;
        let mut line_of = block.line_counter();
        for (place, bytes) in block.rows() {
            let at = table.input.place(line_of(place));
            let columns = table.decode(bytes).and_then(|record| {
                let task: Json = serde_json::from_str(record.raw).map_err(json::invalid)?;
                several += usize::from(submitted(&task).count() > 1);
                let unshown =
                    project.results(&task).into_iter().flatten().filter(|result| project.span(result).is_none());
                elsewhere += unshown.filter(|result| span_of(&result["value"]).is_some()).count();
                project.columns(&record, &task)
            });
            match columns {
                Ok(columns) => spool
                    .add_row(&Vec::from_iter(columns.iter().map(|(name, value)| (&**name, value.clone()))), || at)?,
                Err(error) => spool.add_fault(at, error)?,
            }
            spool.keep_original(Original { body: String::from_utf8_lossy(bytes).into(), ..Original::default() });
            places.push(place);
        }
    }
    let between = |start: u64, end: u64| -> Result<String> {
        Ok(String::from_utf8_lossy(&table.input.read(start, (end - start) as usize)?).into())
    };
    if let (Some(first), Some(last)) = (places.first(), places.last()) {
        let usual = if table.container == Container::Json(Shape::Array) { "," } else { "\n" };
        let gap = places.get(1).map_or(Ok(usual.into()), |second| between(first.end(), second.start))?;
        project.frame = [between(0, first.start)?, gap, between(last.end(), table.input.length())?];
    }
    let made = &mut spool.provenance;
    made.notices.extend((several > 0).then(|| {
        format!("several annotations in {}: the ground truth is shown, or else the last", counted(several, "task"))
    }));
    made.notices
        .extend((elsewhere > 0).then(|| {
            format!("not shown: {} in texts other than \"{}\"", counted(elsewhere, "span"), project.text_key)
        }));
    made.preset = Some("label-studio");
    made.tool = Some(Tool::LabelStudio(project));
    spool.finish_from(table.input)
}

fn project_of(table: &Table) -> Option<Project> {
    let Container::Json(_) = table.container else { return None };
    let block = table.blocks().map_while(Result::ok).find(|block| block.rows().len() > 0)?;
    let mut tasks = block.rows().filter_map(|(_, bytes)| serde_json::from_slice::<Json>(bytes).ok()).peekable();
    let first = tasks.peek()?;
    ["annotations", "annotation_id", "annotator"].iter().find_map(|key| first.get(key))?;
    Project::of(&Vec::from_iter(tasks))
}
