//! doccano's `entities` have ids, which its `relations` refer to.

use serde_json::{Value as Json, json};

use super::Dataset;
use super::prodigy::{Cells, RELATIONS, list, objects};
use crate::format::Record;
use crate::model::{Item, Span, SpanColumn, SpanShape, successors};
use crate::text::Offsets;

impl Dataset {
    /// Gives each entity in the changed `cells` the id that it had. A relation goes with a deleted entity.
    pub fn keep_entity_ids(&self, record: &Record, read: &Item, reviewed: &Item, cells: &mut Cells) -> Option<()> {
        let SpanColumn::Json { column, shape: SpanShape::Offsets } = self.schema.span_columns.first()? else {
            return None;
        };
        let (_, cell) = cells.iter_mut().find(|(name, _)| name == column)?;
        let (old, mut new) = (objects(record.text(column)?)?, objects(cell.as_str())?);
        let ids: Vec<u64> = old.iter().map(|entity| entity["id"].as_u64()).collect::<Option<_>>()?;
        let text = reviewed.text(&self.main_text())?;
        let is_entity = |span: &&Span| span.within == text.name && span.ranges.len() == 1;
        let now: Vec<Span> = reviewed.kept_spans().filter(is_entity).cloned().collect();
        let (then, after) = (Offsets::new(text.as_in_file()), Offsets::new(&text.text));
        let successors = successors(read.spans.get(..ids.len())?, &then, now.get(..new.len())?, &after);
        let mut unused = ids.iter().max()?.checked_add(1)?..;
        new.iter_mut().for_each(|entity| entity["id"] = Json::Null);
        for (position, id) in successors.iter().zip(&ids).filter_map(|(position, id)| position.zip(Some(id))) {
            new[position]["id"] = json!(id);
        }
        new.iter_mut().filter(|entity| entity["id"].is_null()).for_each(|entity| entity["id"] = json!(unused.next()));
        let mut relations = record.text(RELATIONS).and_then(objects).unwrap_or_default();
        let before = relations.len();
        relations
            .retain(|link| ["from_id", "to_id"].iter().all(|end| new.iter().any(|entity| entity["id"] == link[end])));
        *cell = list(new);
        cells.extend((relations.len() < before).then(|| (RELATIONS.into(), list(relations))));
        Some(())
    }
}
