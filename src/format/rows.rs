//! Rows put by for a writer that must see them all before it writes the first.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Seek, Write};

use super::{Value, json};
use crate::error::Result;

pub struct Rows {
    pub columns: Vec<String>,
    lines: File,
}

impl Rows {
    /// `fill` writes JSON Lines. Keys that `columns` lacks follow it, in the order they first appear.
    pub fn gather(columns: Vec<String>, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let mut rows = Self { columns: Vec::new(), lines: tempfile::tempfile()? };
        let mut out = BufWriter::new(&rows.lines);
        fill(&mut out)?;
        out.flush()?;
        drop(out);
        let (mut seen, mut columns): (foldhash::HashSet<String>, _) = (columns.iter().cloned().collect(), columns);
        for line in rows.lines()? {
            let line = line?;
            let names = json::object(&line)?.cells.into_iter().map(|cell| cell.name.into_owned());
            columns.extend(names.filter(|name| seen.insert(name.clone())));
        }
        rows.columns = columns;
        Ok(rows)
    }

    fn lines(&self) -> Result<std::io::Lines<BufReader<&File>>> {
        (&self.lines).rewind()?;
        Ok(BufReader::new(&self.lines).lines())
    }

    /// Hands over a value for each column: null where a row has none.
    pub fn each(&self, mut take: impl FnMut(&[Value]) -> Result<()>) -> Result<()> {
        let positions: foldhash::HashMap<&str, usize> = self.columns.iter().map(String::as_str).zip(0..).collect();
        for line in self.lines()? {
            let line = line?;
            let mut values = vec![Value::Json("null".into()); self.columns.len()];
            for cell in json::object(&line)?.cells {
                values[positions[&*cell.name]] = cell.value;
            }
            take(&values)?;
        }
        Ok(())
    }
}
