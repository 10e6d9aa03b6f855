//! The Parquet type that holds all of a column's values, so that each reads back as it was.

use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::errors::Result;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value as Json;

/// A double holds every whole number up to this.
const LARGEST_EXACT: u64 = 1 << 53;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Null,
    Bool,
    Whole {
        least: i64,
        most: i64,
    },
    Float,
    /// `dates` and `moments` hold while every text reads as one.
    Text {
        dates: bool,
        moments: bool,
    },
    List(Box<Kind>),
    Object(Vec<(String, Kind)>),
}

impl Kind {
    pub const TEXT: Self = Self::Text { dates: false, moments: false };

    /// Widens to hold this value too. `None` if no one type can, as for objects whose keys differ.
    pub fn admit(&mut self, value: &Json) -> Option<()> {
        let is_exact = |whole: i64| whole.unsigned_abs() <= LARGEST_EXACT;
        match (&mut *self, value) {
            (_, Json::Null) | (Self::Bool, Json::Bool(_)) => {}
            (Self::Null, _) => {
                *self = match value {
                    Json::Number(_) => Self::Whole { least: 0, most: 0 },
                    Json::String(_) => Self::Text { dates: true, moments: true },
                    Json::Array(_) => Self::List(Box::default()),
                    Json::Object(members) if members.is_empty() => return None,
                    Json::Object(members) => {
                        Self::Object(members.keys().map(|key| (key.clone(), Self::Null)).collect())
                    }
                    _ => Self::Bool,
                };
                self.admit(value)?;
            }
            (Self::Whole { least, most }, Json::Number(number)) => match number.as_i64() {
                Some(whole) => (*least, *most) = (whole.min(*least), whole.max(*most)),
                None if number.is_f64() && is_exact(*least) && is_exact(*most) => *self = Self::Float,
                None => return None,
            },
            (Self::Float, Json::Number(number)) if number.is_f64() || number.as_i64().is_some_and(is_exact) => {}
            (Self::Text { dates, moments }, Json::String(text)) => {
                *dates = *dates && days(text).is_some();
                *moments = *moments && text.parse::<jiff::Timestamp>().is_ok();
            }
            (Self::List(kind), Json::Array(values)) => values.iter().try_for_each(|value| kind.admit(value))?,
            (Self::Object(kinds), Json::Object(members)) if kinds.len() == members.len() => {
                kinds.iter_mut().try_for_each(|(key, kind)| kind.admit(members.get(key)?))?
            }
            _ => return None,
        }
        Some(())
    }

    /// `own` is the type that the input had here, which is kept if the values still fit it.
    pub fn to_type(&self, name: &str, own: Option<&Type>) -> Result<TypePtr> {
        let group = |fields| Type::group_type_builder(name).with_repetition(Repetition::OPTIONAL).with_fields(fields);
        let leaf = |physical| Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
        let built = match self {
            Self::List(kind) => {
                let element = kind.to_type("element", own.and_then(only_field).and_then(only_field))?;
                let list = Type::group_type_builder("list").with_repetition(Repetition::REPEATED);
                group(vec![Arc::new(list.with_fields(vec![element]).build()?)])
                    .with_logical_type(Some(LogicalType::List))
                    .build()
            }
            Self::Object(kinds) => {
                let fields = kinds.iter().map(|(key, kind)| kind.to_type(key, field(own, key)));
                group(fields.collect::<Result<_>>()?).build()
            }
            _ if let Some(own) = own.filter(|own| self.fits(own)) => leaf(own.get_physical_type())
                .with_logical_type(own.get_basic_info().logical_type_ref().cloned())
                .with_converted_type(own.get_basic_info().converted_type())
                .build(),
            Self::Bool => leaf(Physical::BOOLEAN).build(),
            Self::Whole { .. } => leaf(Physical::INT64).build(),
            Self::Float => leaf(Physical::DOUBLE).build(),
            Self::Null | Self::Text { .. } => {
                leaf(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)).build()
            }
        };
        built.map(Arc::new)
    }

    fn fits(&self, own: &Type) -> bool {
        use ConvertedType::*;
        if !own.is_primitive() {
            return false;
        }
        let (physical, meaning) = (own.get_physical_type(), own.get_basic_info().converted_type());
        let is_number = matches!(physical, Physical::INT32 | Physical::INT64 | Physical::FLOAT | Physical::DOUBLE);
        match (self, physical, meaning) {
            (Self::Null, ..) => (is_number && meaning != DECIMAL) || physical == Physical::BOOLEAN,
            (Self::Float, Physical::FLOAT, _) | (Self::Text { dates: true, .. }, _, DATE) => true,
            (Self::Text { moments: true, .. }, _, TIMESTAMP_MILLIS | TIMESTAMP_MICROS) => true,
            (Self::Whole { least, most }, Physical::INT32 | Physical::INT64, _) => {
                let range = match meaning {
                    INT_8 => i8::MIN.into()..=i8::MAX.into(),
                    INT_16 => i16::MIN.into()..=i16::MAX.into(),
                    INT_32 | NONE if physical == Physical::INT32 => i32::MIN.into()..=i32::MAX.into(),
                    INT_64 | NONE => i64::MIN..=i64::MAX,
                    UINT_8 => 0..=u8::MAX.into(),
                    UINT_16 => 0..=u16::MAX.into(),
                    UINT_32 => 0..=u32::MAX.into(),
                    UINT_64 => 0..=i64::MAX,
                    _ => return false,
                };
                range.contains(least) && range.contains(most)
            }
            _ => false,
        }
    }
}

pub fn field<'t>(group: Option<&'t Type>, name: &str) -> Option<&'t Type> {
    group.filter(|group| group.is_group())?.get_fields().iter().find(|field| field.name() == name).map(|field| &**field)
}

fn only_field(group: &Type) -> Option<&Type> {
    group.is_group().then(|| group.get_fields()).filter(|fields| fields.len() == 1).map(|fields| &*fields[0])
}

/// Since 1970.
pub fn days(date: &str) -> Option<i64> {
    let date = jiff::civil::Date::strptime("%Y-%m-%d", date).ok()?;
    Some(date.duration_since(jiff::civil::date(1970, 1, 1)).as_hours() / 24)
}
