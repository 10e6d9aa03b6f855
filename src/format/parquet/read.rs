//! A Parquet file as a table, with its nested columns as JSON.

use parquet::basic::{Compression, ConvertedType, Type as Physical};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::format::packed::{damaged, without_panic};
use crate::format::{Input, Origin, Spool, Value, json};

const KIND: &str = "Parquet file";
/// The library holds this many values of each column at once.
const BATCH: usize = 64;

pub fn open(input: &Input) -> Result<Spool> {
    without_panic(KIND, || {
        let broken = |error| damaged(KIND, error);
        let reader = SerializedFileReader::new(input.file()?).map_err(broken)?;
        let schema = reader.metadata().file_metadata().schema_descr();
        if schema.columns().iter().any(|column| column.path().parts().len() > json::DEEPEST) {
            return Err(json::too_deep());
        }
        let (mut declared, mut allowance) = (input.allowance, input.allowance);
        for chunk in reader.metadata().row_groups().iter().flat_map(|group| group.columns()) {
            if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
                return Err(
                    Error::new("Brotli and LZO compression are not read").hint("save it with Snappy or Zstandard")
                );
            }
            declared.spend(chunk.uncompressed_size().max(chunk.num_values()).unsigned_abs())?;
        }
        let mut spool = Spool::json_lines(&input.path)?;
        for (number, row) in (1..).zip(reader.get_row_iter(None).map_err(broken)?.with_batch_size(BATCH)) {
            let row = row.map_err(|error| broken(error).at(format!("row {number}")))?;
            let members: Vec<_> = row.get_column_iter().map(|(name, field)| (name.as_str(), value(field))).collect();
            allowance.spend_on(&members)?;
            spool.add_row(&members, || format!("{}, row {number}", input.name()))?;
        }
        let as_text = schema.columns().iter().filter(|column| becomes_text(column));
        let as_text: Vec<String> = as_text.map(|column| column.path().string()).collect();
        let notice =
            || format!("bytes, decimals and times of day are read and exported as text: {}", as_text.join(", "));
        spool.provenance.notices.extend((!as_text.is_empty()).then(notice));
        spool.provenance.origin = Some(Origin::Parquet(schema.root_schema_ptr()));
        Ok(spool)
    })
}

fn becomes_text(column: &ColumnDescriptor) -> bool {
    match column.converted_type() {
        ConvertedType::DECIMAL | ConvertedType::TIME_MILLIS | ConvertedType::TIME_MICROS => true,
        ConvertedType::NONE => column.physical_type() == Physical::BYTE_ARRAY,
        _ => false,
    }
}

fn value(field: &Field) -> Value<'static> {
    match to_json(field) {
        Json::String(text) => Value::Text(text.into()),
        other => Value::Json(other.to_string().into()),
    }
}

fn to_json(field: &Field) -> Json {
    let moment =
        |time: Result<jiff::Timestamp, _>| time.map_or_else(|_| field.to_json_value(), |time| time.to_string().into());
    match field {
        // Widening would turn 0.1 into 0.10000000149011612.
        Field::Float(float) => float.to_string().parse::<f64>().map_or(Json::Null, Json::from),
        // Some writers do not mark their text as text.
        Field::Bytes(bytes) if let Ok(text) = bytes.as_utf8() => text.into(),
        Field::TimestampMillis(count) => moment(jiff::Timestamp::from_millisecond(*count)),
        Field::TimestampMicros(count) => moment(jiff::Timestamp::from_microsecond(*count)),
        Field::Group(row) => row.get_column_iter().map(|(name, field)| (name.clone(), to_json(field))).collect(),
        Field::ListInternal(list) => list.elements().iter().map(to_json).collect(),
        _ => field.to_json_value(),
    }
}
