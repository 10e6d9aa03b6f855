//! Rows as a Parquet file. A column whose values share no type is text, with its lists and objects as JSON.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use parquet::basic::{Compression, ConvertedType};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result as Written};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::Type;
use serde_json::Value as Json;

use super::kind::{self, Kind};
use crate::error::{Error, Result};
use crate::format::{Origin, Rows, Value, json};

const GROUP_BYTES: usize = 32 << 20;

/// One leaf of the schema: its values, and Parquet's two levels that say where in a row each stands.
#[derive(Default)]
struct Leaf {
    values: Vec<Json>,
    defined: Vec<i16>,
    repeated: Vec<i16>,
}

#[derive(Clone, Copy, Default)]
struct Levels {
    defined: i16,
    repeated: i16,
    lists: i16,
}

pub fn write(rows: &Rows, origin: Option<&Origin>, out: &mut dyn Write) -> Result<()> {
    let failed = |error: ParquetError| Error::new(error.to_string());
    // A workbook's empty cell has no type, and must not turn a column of numbers into text.
    let is_absent = |value: &Value| matches!(origin, Some(Origin::Xlsx { .. })) && value.as_str().is_empty();
    let mut kinds = vec![Some(Kind::Null); rows.columns.len()];
    rows.each(|values| {
        for (kind, value) in kinds.iter_mut().zip(values).filter(|(_, value)| !is_absent(value)) {
            *kind = kind.take().and_then(|mut kind| kind.admit(&parsed(value)?).map(|()| kind));
        }
        Ok(())
    })?;
    let kinds: Vec<Kind> = kinds.into_iter().map(|kind| kind.unwrap_or(Kind::TEXT)).collect();
    let own = if let Some(Origin::Parquet(schema)) = origin { Some(&**schema) } else { None };
    let mut writer = start(&rows.columns, &kinds, own).map_err(failed)?;
    let mut leaves: Vec<Leaf> = writer.schema_descr().columns().iter().map(|_| Leaf::default()).collect();
    let mut held = 0;
    rows.each(|values| {
        let mut next = 0;
        for (kind, value) in kinds.iter().zip(values) {
            let json = match kind {
                Kind::Text { .. } if value.to_json() != "null" => value.as_str().into(),
                _ if is_absent(value) => Json::Null,
                _ => parsed(value).unwrap_or_default(),
            };
            next += shred(kind, &json, Levels::default(), &mut leaves[next..]);
            held += value.as_str().len() + size_of::<Json>();
        }
        if held >= GROUP_BYTES {
            held = 0;
            write_group(&mut writer, &mut leaves).map_err(failed)?;
        }
        Ok(())
    })?;
    if held > 0 {
        write_group(&mut writer, &mut leaves).map_err(failed)?;
    }
    let mut file = writer.into_inner().map_err(failed)?;
    file.rewind()?;
    Ok(io::copy(&mut file, out).map(drop)?)
}

/// `None` for a whole number that would come back with other digits.
fn parsed(value: &Value) -> Option<Json> {
    match value {
        Value::Text(text) => Some(text.as_ref().into()),
        Value::Json(raw) if raw.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-') => {
            raw.parse::<i64>().ok().map(Json::from)
        }
        // The standard library's parser is exact to the last digit.
        Value::Json(raw) if let Ok(float) = raw.parse::<f64>() => float.is_finite().then(|| float.into()),
        Value::Json(raw) if raw.starts_with('[') => {
            json::elements(raw).ok()?.into_iter().map(|element| parsed(&json::value(element).ok()?)).collect()
        }
        Value::Json(raw) if raw.starts_with('{') => json::object(raw)
            .ok()?
            .cells
            .iter()
            .map(|cell| Some((cell.name.to_string(), parsed(&cell.value)?)))
            .collect(),
        Value::Json(raw) => raw.parse().ok(),
    }
}

fn start(columns: &[String], kinds: &[Kind], own: Option<&Type>) -> Written<SerializedFileWriter<File>> {
    let fields = columns.iter().zip(kinds).map(|(name, kind)| kind.to_type(name, kind::field(own, name)));
    let schema = Type::group_type_builder("schema").with_fields(fields.collect::<Written<_>>()?).build()?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    SerializedFileWriter::new(tempfile::tempfile()?, Arc::new(schema), Arc::new(properties))
}

/// Adds a value to the leaves below it, and returns how many those are.
fn shred(kind: &Kind, value: &Json, at: Levels, leaves: &mut [Leaf]) -> usize {
    let at = Levels { defined: at.defined + i16::from(!value.is_null()), ..at };
    match kind {
        Kind::Object(kinds) => {
            kinds.iter().fold(0, |next, (key, kind)| next + shred(kind, &value[key], at, &mut leaves[next..]))
        }
        Kind::List(kind) => match value.as_array().and_then(|elements| elements.split_first()) {
            None => shred(kind, &Json::Null, at, leaves),
            Some((first, rest)) => {
                let inside = Levels { defined: at.defined + 1, lists: at.lists + 1, ..at };
                let count = shred(kind, first, inside, leaves);
                for element in rest {
                    shred(kind, element, Levels { repeated: inside.lists, ..inside }, leaves);
                }
                count
            }
        },
        _ => {
            leaves[0].values.extend((!value.is_null()).then(|| value.clone()));
            leaves[0].defined.push(at.defined);
            leaves[0].repeated.push(at.repeated);
            1
        }
    }
}

fn write_group(writer: &mut SerializedFileWriter<File>, leaves: &mut [Leaf]) -> Written<()> {
    let meanings: Vec<_> = writer.schema_descr().columns().iter().map(|column| column.converted_type()).collect();
    let mut group = writer.next_row_group()?;
    for (leaf, meaning) in leaves.iter_mut().map(std::mem::take).zip(meanings) {
        let Some(mut column) = group.next_column()? else { break };
        let (defined, repeated) = (Some(&leaf.defined[..]), Some(&leaf.repeated[..]));
        match column.untyped() {
            ColumnWriter::BoolColumnWriter(out) => out.write_batch(&leaf.all(Json::as_bool)?, defined, repeated),
            // An unsigned number is stored as the signed one with the same bits.
            ColumnWriter::Int32ColumnWriter(out) => {
                out.write_batch(&leaf.all(|value| Some(whole(value, meaning)? as i32))?, defined, repeated)
            }
            ColumnWriter::Int64ColumnWriter(out) => {
                out.write_batch(&leaf.all(|value| whole(value, meaning))?, defined, repeated)
            }
            ColumnWriter::FloatColumnWriter(out) => {
                out.write_batch(&leaf.all(|value| Some(value.as_f64()? as f32))?, defined, repeated)
            }
            ColumnWriter::DoubleColumnWriter(out) => out.write_batch(&leaf.all(Json::as_f64)?, defined, repeated),
            ColumnWriter::ByteArrayColumnWriter(out) => {
                out.write_batch(&leaf.all(|value| value.as_str().map(ByteArray::from))?, defined, repeated)
            }
            _ => Err(misfit()),
        }?;
        column.close()?;
    }
    group.close().map(drop)
}

impl Leaf {
    fn all<T>(&self, convert: impl Fn(&Json) -> Option<T>) -> Written<Vec<T>> {
        self.values.iter().map(convert).collect::<Option<_>>().ok_or_else(misfit)
    }
}

fn misfit() -> ParquetError {
    ParquetError::General("a value does not fit its column".into())
}

fn whole(value: &Json, meaning: ConvertedType) -> Option<i64> {
    let moment = || value.as_str()?.parse::<jiff::Timestamp>().ok();
    match meaning {
        ConvertedType::DATE => kind::days(value.as_str()?),
        ConvertedType::TIMESTAMP_MILLIS => Some(moment()?.as_millisecond()),
        ConvertedType::TIMESTAMP_MICROS => Some(moment()?.as_microsecond()),
        _ => value.as_i64(),
    }
}
