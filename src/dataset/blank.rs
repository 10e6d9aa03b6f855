//! Rows written by hand, and the empty file that a new dataset starts as.

use serde_json::{Map, Value as Json, json};

use super::{Dataset, Index, Preset, identity};
use crate::error::{Error, Result};
use crate::format::delimited::Dialect;
use crate::format::{Record, json};
use crate::model::{Added, Encoding};

/// Far above the ids of rows that may yet be appended to the file.
const FIRST_NUMERIC_ID: usize = 1_000_000_001;

impl Dataset {
    /// A row with empty texts, as a JSON object. It has the source of the row it is written `beside`.
    pub fn blank_row(&self, index: &Index, beside: Option<&Record>) -> Result<String> {
        let schema = &self.schema;
        if schema.label_from.is_some() {
            return Err(Error::new("the items here come from the notes and their features")
                .hint("add the note to its file, then press Ctrl+R"));
        }
        if schema.risk.is_some() {
            return Err(
                Error::new("a new item would have no score").hint("add it to the file and score it, then press Ctrl+R")
            );
        }
        let mut row = Map::new();
        if let Some(column) = &schema.id {
            let is_number = self.sample.mostly(column, |id| id.parse::<f64>().is_ok());
            let id = |number: usize| if is_number { number.to_string() } else { format!("added-{number}") };
            let taken: foldhash::HashSet<u64> = index.links.iter().copied().collect();
            let number = (if is_number { FIRST_NUMERIC_ID } else { 1 } + index.added.len()..)
                .find(|&number| !taken.contains(&identity::of_key(&id(number))))
                .unwrap_or_default();
            row.insert(
                column.clone(),
                if is_number && self.sample.is_unquoted(column) { json!(number) } else { json!(id(number)) },
            );
        }
        for field in schema.fields.iter().filter(|field| field.join.is_none()) {
            let is_sharegpt = self.sample.values(&field.column).first().is_some_and(|chat| chat.contains("\"from\""));
            let empty = match field.encoding {
                Encoding::Markers => json!("<|user|>  <|eos|> <|ai|>  <|eos|> <|eod|>"),
                Encoding::Messages if is_sharegpt => {
                    json!([{"from": "human", "value": ""}, {"from": "gpt", "value": ""}])
                }
                Encoding::Messages => json!([{"role": "user", "content": ""}, {"role": "assistant", "content": ""}]),
                Encoding::Plain => json!(""),
            };
            row.insert(field.column.to_string(), empty);
        }
        let keys = self.joins.iter().filter_map(|join| join.key.as_ref().map(|(on, _)| on));
        for column in keys.chain(&schema.group).chain(schema.caption.iter().filter(|_| schema.group.is_some())) {
            if let Some(cell) = beside.and_then(|record| record.cell(column)) {
                row.insert(column.clone(), serde_json::from_str(&cell.value.to_json()).map_err(json::invalid)?);
            }
        }
        Ok(Json::Object(row).to_string())
    }

    /// The index with these added rows after the file's own.
    pub fn with_added(&self, mut index: Index, added: &[Added]) -> Result<Index> {
        index.keep_file_rows(self.joins.len());
        for Added { key, row, .. } in added {
            let written = self.table.written(&json::object(row)?);
            self.index_row(&mut index, None, written.as_bytes(), || 0);
            index.keys.last_mut().into_iter().for_each(|last| *last = *key);
            index.added.push(written);
        }
        Ok(index)
    }
}

impl Preset {
    /// The columns of a new dataset of this kind.
    pub fn usual_columns(&self) -> Vec<String> {
        let lists = self.spans.iter().filter_map(|spans| spans.list.first());
        self.texts
            .iter()
            .filter_map(|text| text.columns.first())
            .chain(lists)
            .chain(self.group.first())
            .cloned()
            .collect()
    }

    /// What an empty dataset of this kind holds, in the format that its extension names.
    pub fn empty_file(&self, extension: &str) -> Result<Vec<u8>> {
        if self.joins.iter().any(|join| !join.optional) {
            return Err(Error::usage(format!("a \"{}\" dataset is made of several files", self.name))
                .hint("try --preset pairs, chat or spans"));
        }
        let mut header = Vec::new();
        match extension.to_lowercase().as_str() {
            "csv" => Dialect::new(b',').write_row(&mut header, self.usual_columns().iter().map(String::as_str)),
            "tsv" => Dialect::new(b'\t').write_row(&mut header, self.usual_columns().iter().map(String::as_str)),
            "json" => header.extend(b"[\n]\n"),
            "jsonl" | "ndjson" => {}
            _ => {
                return Err(Error::usage("the file's extension must name its format")
                    .hint("end the name with .csv, .tsv, .jsonl or .json"));
            }
        }
        Ok(header)
    }
}
