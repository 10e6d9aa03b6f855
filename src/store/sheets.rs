//! Other reviewers' answers. The log says which of these stand.

use super::{Store, blob};
use crate::error::Result;
use crate::model::{Edition, Sheet};

impl Store {
    pub fn add_sheet(&self, sheet: &Sheet) -> Result<()> {
        let values = (sheet.edition.id(), blob::encode_sealed(sheet, &sheet.edition.id())?);
        self.sql(|db| db.prepare_cached("INSERT OR IGNORE INTO sheets VALUES (?, ?)")?.execute(values).map(drop))
    }

    pub fn remove_sheet(&self, edition: &Edition) -> Result<()> {
        self.sql(|db| db.prepare_cached("DELETE FROM sheets WHERE id = ?")?.execute([edition.id()]).map(drop))
    }

    pub fn sheet(&self, edition: &Edition) -> Result<Sheet> {
        let select = "SELECT body FROM sheets WHERE id = ?";
        let body: Vec<u8> = self.sql(|db| db.prepare_cached(select)?.query_row([edition.id()], |row| row.get(0)))?;
        self.decode(&body, &edition.id())
    }
}
