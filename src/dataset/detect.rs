//! Choosing the preset that fits a file, and laying the user's choices over it.

use super::join::{self, Candidate};
use super::preset::{Preset, SpanSpec, TextSpec};
use super::{Dataset, Sample, class, compared, identity, origin, paths, weights};
use crate::error::{Error, Result, nearest_name};
use crate::format::{Table, cell};
use crate::model::{Encoding, Field, Mapping, Role, Schema, SpanColumn, SpanShape};
use crate::text::phrase::{heading, same_name};

const ID_COLUMNS: [&str; 7] = ["id", "uid", "uuid", "row_id", "sample_id", "example_id", identity::ROW_KEY];
/// Where spans go that have no other place: the first that a row does not use for something else.
const SPARE_SPAN_COLUMNS: [&str; 2] = ["spans", "curate_spans"];

pub fn resolve(table: Table, mapping: &Mapping, presets: &[Preset]) -> Result<Dataset> {
    let own =
        Sample::or_columns(&table, mapping.preset.as_ref().map(|_| presets[0].usual_columns()).unwrap_or_default())?;
    let given: Vec<Candidate> =
        mapping.joins.iter().map(|path| Candidate::open(path, mapping)).collect::<Result<_>>()?;
    let mut with_given = own.clone();
    for candidate in &given {
        with_given.extend(&candidate.sample, &candidate.new_columns(&own));
    }
    let custom = Preset { name: "custom".into(), ..Preset::default() };
    let preset = match &mapping.preset {
        Some(_) => &presets[0],
        None => {
            let fitting = |sample: &Sample| presets.iter().find(|preset| fits(preset, &own, sample, mapping));
            fitting(&with_given).or_else(|| fitting(&with_given.clone().looking_inside())).unwrap_or(&custom)
        }
    };

    let mut notices = table.input.provenance.as_ref().map_or_else(Vec::new, |made| made.notices.clone());
    let mut sample = own.clone();
    let joins = join::open_all(&table, &own, given, preset, mapping, &mut notices)?;
    joins.iter().for_each(|join| sample.extend(&join.sample, &join.columns));
    // Only a file that needs it has `data.text` taken for `text`; else `meta.source` would pass for a source.
    if fields(preset, &sample, &mapping.columns).is_err() {
        sample = sample.looking_inside();
    }
    let existing = |name: &str| match sample.find(name) {
        Some(column) => Ok(column.to_owned()),
        None => Err(Error::usage(format!("{} has no column \"{name}\"", table.input.name()))
            .hint(nearest_name(name, sample.names()))),
    };
    let chosen: Vec<(Role, String)> =
        mapping.columns.iter().map(|(role, name)| Ok((*role, existing(name)?))).collect::<Result<_>>()?;
    let mut fields = fields(preset, &sample, &chosen).map_err(|lacking| {
        let (name, wanted) = (table.input.name(), lacking.columns.join(" or "));
        Error::usage(format!("{name} does not fit the preset \"{}\": it has no column {wanted}", preset.name))
            .hint(format!("name the column with --{} COL, or leave out --preset", lacking.role.name()))
    })?;
    for field in &mut fields {
        field.join = joins.iter().position(|join| join.columns.iter().any(|column| **column == *field.column));
    }

    let source =
        fields.iter().find(|field| field.role == Role::Source && field.join.is_none() && !own.is_nested(&field.column));
    let mut schema = Schema {
        preset: preset.name.clone(),
        id: match &mapping.id {
            Some(name) if own.is_nested(name) => {
                return Err(Error::usage(format!("the id, \"{name}\", is inside another column"))
                    .hint("name a top-level column"));
            }
            Some(name) => Some(existing(name)?),
            None => own.first_of(&preset.id).or_else(|| own.first_of(&ID_COLUMNS)),
        },
        group: own
            .first_of(&preset.group)
            .or_else(|| source.map(|field| field.column.to_string()))
            .or_else(|| origin::address_column(&own)),
        gathers_groups: preset.gathers_groups,
        group_noun: preset.group_noun.clone().unwrap_or_else(|| "group".into()),
        item_noun: preset.item_noun.clone().unwrap_or_else(|| "item".into()),
        caption: sample.first_of(&preset.caption),
        source_in_prompt: preset.source_in_prompt.holds_for(&fields),
        span_columns: span_columns(preset.spans.as_ref(), &own),
        offsets: mapping.offsets,
        offsets_in_doubt: mapping.offsets.is_none() && preset.spans.iter().any(|spans| spans.offsets_in_doubt),
        declined: preset.spans.as_ref().map(|spans| spans.declined.clone()).unwrap_or_default(),
        weights: None,
        hidden: preset.hidden.clone(),
        asks_spans: preset.spans.is_some()
            || (!mapping.labels.is_empty() && fields.iter().any(|field| field.role == Role::Text)),
        label_within: preset.label_within.as_ref().and_then(|name| sample.first_of(&[name])),
        label_from: preset.label_from.as_ref().and_then(|name| sample.first_of(&[name])),
        labels: if mapping.labels.is_empty() { preset.labels.clone() } else { mapping.labels.clone() },
        comparison: None,
        opened: own
            .names()
            .filter(|name| {
                fields.iter().any(|field| own.is_nested(&field.column) && paths::within(&field.column, name).is_some())
            })
            .map(str::to_owned)
            .collect(),
        guidelines: preset.guidelines.trim().to_owned(),
        class: None,
        risk: None,
        checks: preset.checks.clone(),
        classes: if mapping.classes.is_empty() { preset.classes.clone() } else { mapping.classes.clone() },
        fields,
    };
    schema.class = class::column(preset, &sample, mapping, &schema)?;
    let named_weights = mapping.weights.as_deref().map(existing).transpose()?;
    schema.weights = named_weights.or_else(|| weights::column(preset, &sample, &schema));
    compared::set_up(&mut schema, preset.compare);
    Ok(Dataset { table, schema, joins, sample, notices, unscored: None })
}

fn fits(preset: &Preset, own: &Sample, with_given: &Sample, mapping: &Mapping) -> bool {
    let mut promised = with_given.clone();
    for join in preset.joins.iter().filter(|join| own.find(&join.on).is_some()) {
        promised.promise(&join.columns);
    }
    let has_place_for = |role: Role| {
        matches!(role, Role::Source | Role::Meta)
            || preset.texts.iter().any(|text| text.role == role && text.encoding == Encoding::Plain)
    };
    mapping.columns.iter().all(|(role, _)| has_place_for(*role))
        && preset.joins.iter().all(|join| join.optional || own.find(&join.on).is_some())
        && preset.needs.iter().all(|column| own.find(column).is_some())
        && preset
            .spans
            .as_ref()
            .is_none_or(|spans| spans.locations.is_some() || span_list(&spans.list, &spans.shapes, own).is_some())
        && !preset.only_when_named
        && class::fits(preset, with_given, mapping)
        && fields(preset, &promised, &mapping.columns).is_ok_and(|fields| {
            preset.compare.is_none() || fields.iter().filter(|field| field.role == Role::Response).count() == 2
        })
}

/// The texts to show, or the one that the preset needs and the file lacks.
fn fields<'p>(preset: &'p Preset, sample: &Sample, chosen: &[(Role, String)]) -> Result<Vec<Field>, &'p TextSpec> {
    let field = |column: &str, role: Role, title: Option<&String>| {
        let is_in = |encoding: &Encoding| {
            !sample.values(column).is_empty() && sample.mostly(column, |value| cell::looks_like(*encoding, value))
        };
        let encoding = [Encoding::Markers, Encoding::Messages].into_iter().find(is_in).unwrap_or_default();
        Field {
            column: column.into(),
            role,
            encoding,
            title: title.cloned().unwrap_or_else(|| {
                let name = column.rsplit('.').next().filter(|_| sample.is_nested(column)).unwrap_or(column);
                // Other names in capitals may be abbreviations.
                heading(if same_name(name, role.name()) { role.name() } else { name })
            }),
            join: None,
            holds_tags: preset
                .texts
                .iter()
                .any(|text| text.tags && text.columns.iter().any(|name| same_name(name, column))),
        }
    };
    let mut fields: Vec<Field> = chosen.iter().map(|(role, column)| field(column, *role, None)).collect();
    let mut open: Vec<&TextSpec> =
        preset.texts.iter().filter(|text| chosen.iter().all(|(role, _)| *role != text.role)).collect();
    // `input` can be a prompt or a source, and the needed text has first claim.
    open.sort_by_key(|text| text.optional);
    for text in open {
        let is_free = |column: &&str| fields.iter().all(|field| !same_name(&field.column, column));
        let suits = |column: &&str| sample.mostly(column, |value| cell::looks_like(text.encoding, value));
        let has_values = |column: &&str| {
            text.encoding != Encoding::Markers
                || !sample.values(column).is_empty()
                || sample.first_of(&preset.group).is_some()
        };
        let columns = text.columns.iter().filter_map(|name| sample.find(name));
        let columns = columns.filter(|column| !(text.optional && origin::is_in(sample, column)));
        match columns.filter(is_free).filter(suits).find(has_values) {
            Some(column) if text.encoding == Encoding::Plain => {
                fields.push(field(column, text.role, text.title.as_ref()))
            }
            Some(column) => {
                fields.push(Field { encoding: text.encoding, ..field(column, text.role, text.title.as_ref()) })
            }
            None if text.optional => {}
            None => return Err(text),
        }
    }
    fields.retain(|field| field.role != Role::Meta);
    fields.sort_by_key(|field| field.role as u8);
    Ok(fields)
}

/// The first of these columns that holds spans. One that shows only empty lists must be the first name.
fn span_list<S: AsRef<str>>(names: &[S], shapes: &[SpanShape], own: &Sample) -> Option<SpanColumn> {
    names.iter().enumerate().find_map(|(position, name)| {
        let column = own.find(name.as_ref())?;
        let shape = match own.values(column) {
            [] if (position == 0 && shapes.is_empty()) || own.has_empty_list(column) => {
                shapes.first().copied().unwrap_or_default()
            }
            values => values.iter().find_map(|value| cell::span_shape(value))?,
        };
        (shapes.is_empty() || shapes.contains(&shape)).then(|| SpanColumn::Json { column: column.into(), shape })
    })
}

fn span_columns(spec: Option<&SpanSpec>, own: &Sample) -> Vec<SpanColumn> {
    let spelled = |name: &String| own.find(name).unwrap_or(name).to_owned();
    let mut columns: Vec<SpanColumn> = Vec::from_iter(spec.and_then(|spec| match &spec.locations {
        Some(column) => {
            Some(SpanColumn::Locations { column: spelled(column), quotes: spec.quotes.as_ref().map(spelled) })
        }
        None => span_list(&spec.list, &spec.shapes, own),
    }));
    let spare = SPARE_SPAN_COLUMNS.iter().filter_map(|&name| match own.find(name) {
        Some(_) => span_list(&[name], &[], own),
        None => Some(SpanColumn::Json { column: name.into(), shape: Default::default() }),
    });
    columns.extend(spare);
    columns.dedup();
    columns
}
