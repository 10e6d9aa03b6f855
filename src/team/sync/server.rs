//! What a server keeps, and what a sync asks of it.

use crate::error::{Error, Result};
use crate::hash;
use crate::model::{Edition, Sheet};
use crate::store::blob;

/// Goes up when an older curate would misread a sheet.
const FORMAT: i32 = 1;

/// One client's turn at a server. Nobody else writes until it is finished or dropped.
pub trait Server {
    fn datasets(&mut self) -> Result<Vec<Known>>;
    fn entries(&mut self, dataset: &str) -> Result<Vec<Entry>>;
    fn body(&mut self, dataset: &str, id: i64) -> Result<Vec<u8>>;
    fn put_dataset(&mut self, dataset: &Known) -> Result<()>;
    /// Takes the place of any entry with the same id.
    fn put(&mut self, dataset: &str, entry: &Entry, body: &[u8]) -> Result<()>;
    fn delete(&mut self, dataset: &str, id: i64) -> Result<()>;
    fn finish(self) -> Result<()>;
}

/// A dataset as the server knows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Known {
    pub name: String,
    /// The lowest keys of its items, in order.
    pub sample: Vec<i64>,
}

/// What can be told of a sheet without fetching it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: i64,
    pub reviewer: String,
    pub format: i32,
    pub edition: Vec<u8>,
    pub checksum: i64,
}

impl Entry {
    pub(super) fn of(sheet: &Sheet) -> Result<(Self, Vec<u8>)> {
        let (edition, body) = (&sheet.edition, blob::encode(sheet)?);
        let entry = Self {
            id: edition.id(),
            reviewer: edition.reviewer.clone(),
            format: FORMAT,
            edition: blob::encode(edition)?,
            checksum: hash::bytes(&body).cast_signed(),
        };
        Ok((entry, body))
    }

    pub(super) fn edition(&self, dataset: &str) -> Result<Edition> {
        if self.format > FORMAT {
            let message = format!("{}'s answers on the server are from a newer curate", self.reviewer);
            return Err(Error::new(message).hint("nothing was changed; upgrade curate and sync again"));
        }
        let edition = blob::decode(&self.edition).ok().filter(|edition: &Edition| edition.id() == self.id);
        edition.ok_or_else(|| self.damaged(dataset))
    }

    pub(super) fn sheet(&self, dataset: &str, server: &mut impl Server) -> Result<Sheet> {
        let edition = self.edition(dataset)?;
        let body = Some(server.body(dataset, self.id)?).filter(|body| hash::bytes(body).cast_signed() == self.checksum);
        let sheet = body.and_then(|body| blob::decode::<Sheet>(&body).ok());
        sheet.filter(|sheet| sheet.edition == edition).ok_or_else(|| self.damaged(dataset))
    }

    fn damaged(&self, dataset: &str) -> Error {
        let Self { reviewer, id, .. } = self;
        Error::new(format!("{reviewer}'s answers to \"{dataset}\" are damaged on the server")).hint(format!(
            "nothing was changed; run DELETE FROM curate_sheets WHERE id = {id} there, and have {reviewer} sync again"
        ))
    }
}
