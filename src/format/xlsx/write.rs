//! Rows as a workbook of one sheet. Text is always a text cell, so nothing in it runs as a formula.

use std::io::Write;

use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::shown;
use crate::error::{Error, Result};
use crate::format::{Origin, Rows, Value};
use crate::text::phrase::{counted, number};

/// In UTF-16 units.
const LONGEST_CELL: usize = 32_767;
const MOST_ROWS: usize = 1_048_575;
const OTHER_FORMATS: &str = "use --format csv, jsonl or parquet, or leave some out with --where";

pub fn write(rows: &Rows, origin: Option<&Origin>, out: &mut dyn Write) -> Result<()> {
    check_fits(rows)?;
    let failed = |error: XlsxError| Error::new(format!("cannot make the workbook: {error}")).hint(OTHER_FORMATS);
    let holds_dates = |name| matches!(origin, Some(Origin::Xlsx { date_columns }) if date_columns.contains(name));
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.set_freeze_panes(1, 0).map_err(failed)?;
    sheet.write_row_with_format(0, 0, &rows.columns, &Format::new().set_bold()).map_err(failed)?;
    let mut row = 0;
    rows.each(|values| {
        row += 1;
        for (column, (name, value)) in (0..).zip(rows.columns.iter().zip(values)) {
            write_cell(sheet, (row, column), value, holds_dates(name)).map_err(failed)?;
        }
        Ok(())
    })?;
    Ok(out.write_all(&workbook.save_to_buffer().map_err(failed)?)?)
}

fn check_fits(rows: &Rows) -> Result<()> {
    let (mut count, mut long_cells, mut first) = (0, 0, None);
    rows.each(|values| {
        count += 1;
        for (name, text) in rows.columns.iter().zip(values.iter().map(Value::as_str)) {
            if text.len() > LONGEST_CELL && text.encode_utf16().count() > LONGEST_CELL {
                long_cells += 1;
                first.get_or_insert((name, count));
            }
        }
        Ok(())
    })?;
    let fault = match first {
        _ if count > MOST_ROWS => format!("{} rows, and the export has {}", number(MOST_ROWS), number(count)),
        Some((name, row)) => format!(
            "{} characters a cell, and the export has {}, first \"{name}\" in its row {}",
            number(LONGEST_CELL),
            counted(long_cells, "longer cell"),
            number(row)
        ),
        None => return Ok(()),
    };
    Err(Error::new(format!("Excel holds {fault}")).hint(OTHER_FORMATS))
}

/// A number or a date is typed only if it reads back as it is written.
fn write_cell(sheet: &mut Worksheet, (row, column): (u32, u16), value: &Value, is_date: bool) -> Result<(), XlsxError> {
    let text = value.as_str();
    let styled = |code: &str| Format::new().set_num_format(code);
    let written = match value {
        Value::Json(_) if matches!(text, "true" | "false") => sheet.write_boolean(row, column, text == "true"),
        Value::Json(_) if let Some((float, code)) = exact_number(text) => {
            sheet.write_number_with_format(row, column, float, &styled(&code))
        }
        Value::Text(_) if is_date && let Some((moment, code)) = exact_date(text) => {
            sheet.write_datetime_with_format(row, column, moment, &styled(code))
        }
        _ => sheet.write_string(row, column, text),
    };
    written.map(drop)
}

fn exact_number(text: &str) -> Option<(f64, String)> {
    let code = match text.split_once('.') {
        Some((_, part)) if part.ends_with('0') => format!("0.{}", "0".repeat(part.len())),
        Some(_) => "General".into(),
        None if text.len() > shown::DIGITS => return None,
        None => "0".into(),
    };
    let float = text.parse().ok()?;
    (shown::number(float, &code).as_str() == text).then_some((float, code))
}

fn exact_date(text: &str) -> Option<(ExcelDateTime, &'static str)> {
    let layouts = [("%Y-%m-%d", "yyyy-mm-dd"), ("%Y-%m-%d %H:%M:%S", "yyyy-mm-dd hh:mm:ss")];
    let (_, code) = layouts.iter().find(|(layout, _)| jiff::fmt::strtime::parse(layout, text).is_ok())?;
    Some((ExcelDateTime::parse_from_str(text).ok()?, code))
}
