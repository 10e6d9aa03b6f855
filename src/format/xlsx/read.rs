//! A workbook as a table: the sheet that looks most like a dataset, and any others with its columns.

use std::io::{self, Cursor, Read};
use std::ops::ControlFlow;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use flate2::bufread::DeflateDecoder;

use super::shown;
use crate::error::{Error, Result};
use crate::format::delimited::Dialect;
use crate::format::packed::{Allowance, damaged, without_panic};
use crate::format::{Input, Origin, Spool, Value, header};
use crate::text::phrase::counted;

const KIND: &str = "Excel workbook";
const SHEET_COLUMN: &str = "sheet";

struct Workbook {
    xlsx: Xlsx<Cursor<Vec<u8>>>,
    allowance: Allowance,
}

/// A row that has something in it.
#[derive(Default)]
struct Row {
    number: u32,
    cells: Vec<Value<'static>>,
    dates: Vec<usize>,
}

struct Sheet {
    name: String,
    columns: Vec<String>,
    /// Empty columns to the left of the table.
    margin: usize,
    first_row: u32,
}

pub fn open(input: &Input, is_known: &dyn Fn(&str) -> bool) -> Result<Spool> {
    without_panic(KIND, || {
        let bytes = input.read(0, input.length() as usize)?;
        check_unpacked_size(&bytes, input.allowance)?;
        let xlsx = Xlsx::new(Cursor::new(bytes)).map_err(|error| {
            damaged(KIND, error).hint("if it is another kind of zip archive, unpack it; else save it again as xlsx")
        })?;
        Workbook { xlsx, allowance: input.allowance }.spool(input, is_known)
    })
}

/// The library holds all shared text in memory, and the sizes that an archive declares may be false.
fn check_unpacked_size(archive: &[u8], mut allowance: Allowance) -> Result<()> {
    for at in memchr::memmem::find_iter(archive, b"PK\x03\x04") {
        let Some(entry) = archive.get(at..at + 30) else { break };
        let length = |at: usize| usize::from(u16::from_le_bytes([entry[at], entry[at + 1]]));
        let mut part = DeflateDecoder::new(archive.get(at + 30 + length(26) + length(28)..).unwrap_or_default());
        // A part that does not inflate is stored as it is, or is for the library to report.
        let _ = io::copy(&mut part.by_ref().take(allowance.left() + 1), &mut io::sink());
        allowance.spend(part.total_out().max(part.total_in()))?;
    }
    Ok(())
}

impl Workbook {
    fn spool(mut self, input: &Input, is_known: &dyn Fn(&str) -> bool) -> Result<Spool> {
        let (mut sheets, mut hidden) = (Vec::new(), Vec::new());
        for sheet in self.xlsx.sheets_metadata().to_vec() {
            match (sheet.typ, sheet.visible) {
                (SheetType::WorkSheet, SheetVisible::Visible) => sheets.extend(self.sheet(sheet.name, is_known)?),
                (SheetType::WorkSheet, _) => hidden.push(sheet.name),
                _ => {}
            }
        }
        let known = |sheet: &&Sheet| sheet.columns.iter().filter(|name| is_known(name)).count();
        let Some(best) = sheets.iter().rev().max_by_key(known) else {
            return Err(Error::new("every visible sheet is empty").hint("check that this is the right workbook"));
        };
        let (read, others): (Vec<&Sheet>, Vec<&Sheet>) = sheets.iter().partition(|sheet| sheet.columns == best.columns);
        let names_sheet = read.len() > 1 && !best.columns.iter().any(|name| name == SHEET_COLUMN);
        let (mut spool, mut date_columns) = (Spool::json_lines(&input.path)?, Vec::new());
        for sheet in &read {
            self.add_rows(sheet, names_sheet, &mut spool, &mut date_columns)?;
        }
        let left_out: Vec<&str> = others.iter().map(|sheet| &sheet.name).chain(&hidden).map(String::as_str).collect();
        if !left_out.is_empty() {
            let read: Vec<&str> = read.iter().map(|sheet| sheet.name.as_str()).collect();
            spool.provenance.notices.push(format!(
                "read the sheet \"{}\" and left out \"{}\"; to review another, save it as a file of its own",
                read.join("\", \""),
                left_out.join("\", \"")
            ));
        }
        spool.provenance.origin = Some(Origin::Xlsx { date_columns });
        Ok(spool)
    }

    /// Finds the header as in the same sheet saved as CSV. `None` if the sheet is empty.
    fn sheet(&mut self, name: String, is_known: &dyn Fn(&str) -> bool) -> Result<Option<Sheet>> {
        let mut rows = Vec::new();
        self.each_row(&name, |row| {
            rows.push(row);
            Ok(if rows.len() < header::ROWS_EXAMINED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
        })?;
        let indent = |row: &Row| row.cells.iter().take_while(|cell| cell.as_str().is_empty()).count();
        let Some(margin) = rows.iter().map(indent).min() else { return Ok(None) };
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let (mut csv, mut starts) = (b"sep=,\n".to_vec(), Vec::new());
        for row in &rows {
            starts.push(csv.len());
            let cells = (margin..width).map(|column| row.cells.get(column).map_or("", Value::as_str));
            Dialect::new(b',').write_row(&mut csv, cells);
        }
        let found = header::find(&csv, 0, true, is_known).map_err(|(_, error)| error.at(format!("sheet {name}")))?;
        let position = starts.partition_point(|&start| start <= found.at.start).saturating_sub(1);
        let first_row = rows[position].number + u32::from(!found.at.is_empty());
        Ok(Some(Sheet { name, columns: found.names, margin, first_row }))
    }

    fn add_rows(&mut self, sheet: &Sheet, names_sheet: bool, spool: &mut Spool, dates: &mut Vec<String>) -> Result<()> {
        self.note_unsaved_results(&sheet.name, spool)?;
        let mut allowance = self.allowance;
        let table = sheet.margin..sheet.margin + sheet.columns.len();
        let name = |column: usize| match table.contains(&column) {
            true => sheet.columns[column - sheet.margin].clone(),
            false => format!("column {}", column + 1),
        };
        self.each_row(&sheet.name, |mut row| {
            if row.number < sheet.first_row {
                return Ok(ControlFlow::Continue(()));
            }
            for name in row.dates.iter().map(|&column| name(column)) {
                dates.extend((!dates.contains(&name)).then_some(name));
            }
            row.cells.resize(row.cells.len().max(table.end), Value::Text("".into()));
            let kept = (0..).zip(row.cells).filter(|(at, cell)| table.contains(at) || !cell.as_str().is_empty());
            let (names, cells): (Vec<String>, Vec<Value>) = kept.map(|(at, cell)| (name(at), cell)).unzip();
            let mut members: Vec<(&str, Value)> = names.iter().map(String::as_str).zip(cells).collect();
            members.extend(names_sheet.then(|| (SHEET_COLUMN, Value::Text(sheet.name.as_str().into()))));
            allowance.spend_on(&members)?;
            spool.add_row(&members, || format!("sheet {}, row {}", sheet.name, row.number + 1))?;
            Ok(ControlFlow::Continue(()))
        })
    }

    /// A script that writes a text starting with `=` makes a formula that nothing has worked out.
    fn note_unsaved_results(&mut self, sheet: &str, spool: &mut Spool) -> Result<()> {
        let broken = |error| damaged(KIND, error).at(format!("sheet {sheet}"));
        let mut reader = self.xlsx.worksheet_cells_reader(sheet).map_err(broken)?;
        let (mut count, mut first_row) = (0, None);
        while let Some(cell) = reader.next_cell_with_formula().map_err(broken)? {
            if cell.formula.is_some() && cell.value == DataRef::Empty {
                count += 1;
                first_row.get_or_insert(cell.pos.0 + 1);
            }
        }
        spool.provenance.notices.extend(first_row.map(|row| {
            let formulas = counted(count, "formula");
            format!(
                "sheet {sheet} has {formulas} with no saved result, read as empty, first in row {row}; save it in Excel"
            )
        }));
        Ok(())
    }

    fn each_row(&mut self, sheet: &str, mut take: impl FnMut(Row) -> Result<ControlFlow<()>>) -> Result<()> {
        let broken = |error| damaged(KIND, error).at(format!("sheet {sheet}"));
        let mut reader = self.xlsx.worksheet_cells_reader(sheet).map_err(broken)?;
        let mut row = Row::default();
        let is_blank = |row: &Row| row.cells.iter().all(|cell| cell.as_str().trim().is_empty());
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)? {
            let (number, column) = cell.get_position();
            if number != row.number {
                let finished = std::mem::replace(&mut row, Row { number, ..Row::default() });
                if !is_blank(&finished) && take(finished)?.is_break() {
                    return Ok(());
                }
            }
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let value = shown::value(cell.get_value(), format.map_or("", |format| &format.format_code));
            if value.as_str().is_empty() {
                continue;
            }
            let column = column as usize;
            let gap = (column + 1).saturating_sub(row.cells.len());
            self.allowance.spend((value.as_str().len() + gap) as u64)?;
            row.cells.resize(row.cells.len() + gap, Value::Text("".into()));
            row.cells[column] = value;
            row.dates.extend(matches!(cell.get_value(), DataRef::DateTime(_)).then_some(column));
        }
        if is_blank(&row) { Ok(()) } else { take(row).map(drop) }
    }
}
