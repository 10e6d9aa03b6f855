//! Exchanging sheets through a server. The review stays the working copy, and the server only keeps sheets.

mod datasets;
mod failure;
mod password_file;
mod postgres;
mod server;
mod settings;
mod tls;
mod url;

pub use self::postgres::Postgres;
pub use server::{Entry, Known, Server};
pub use settings::Settings;

use crate::checks::identifiers;
use crate::error::Result;
use crate::model::{Edition, Sheet};
use crate::review::{Offer, Review, Taken};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Synced {
    /// The dataset's name on the server.
    pub dataset: String,
    /// If the server did not have it, the names of those it had.
    pub new_beside: Option<Vec<String>>,
    /// Whose answers went, and to how many items.
    pub sent: Vec<(String, usize)>,
    /// Whose answers on the server held something that this review has redacted.
    pub cleaned: Vec<String>,
    pub taken: Vec<Taken>,
}

/// Everything is read and checked before anything is written. Each write stands alone, so a sync may stop anywhere.
pub fn sync<S: Server>(review: &mut Review, name: Option<&str>, connect: impl FnOnce() -> Result<S>) -> Result<Synced> {
    let own = review.sheets()?;
    let mut server = connect()?;
    let all = server.datasets()?;
    let dataset = datasets::choose(review, name, &all, &mut server)?;
    let mut synced = Synced { dataset: dataset.name.clone(), ..Synced::default() };
    if all.iter().all(|known| known.name != dataset.name) {
        synced.new_beside = Some(all.iter().map(|known| known.name.clone()).collect());
    }

    let entries = server.entries(&dataset.name)?;
    let theirs = entries.iter().map(|entry| entry.edition(&dataset.name)).collect::<Result<Vec<Edition>>>()?;
    let editions = || theirs.iter().chain(own.iter().map(|sheet| &sheet.edition));
    let (mut outdated, mut known, mut offer) = (Vec::new(), Vec::new(), Offer::default());
    for (entry, edition) in entries.iter().zip(&theirs) {
        if editions().any(|other| other.replaces(edition)) {
            outdated.push(entry.id);
        } else if own.iter().all(|sheet| sheet.edition != *edition) {
            offer.sheets.push(entry.sheet(&dataset.name, &mut server)?);
        } else {
            known.push(entry);
        }
    }
    review.infer_redactions(&mut offer, identifiers)?;
    let hiding = review.also_hiding(&offer.redacted);
    let mut cleaned = Vec::new();
    if !hiding.state.redactions.is_empty() {
        let known = known.iter().map(|entry| entry.sheet(&dataset.name, &mut server));
        for sheet in offer.sheets.iter().cloned().map(Ok).chain(known) {
            // It may have gone up before the identifier was redacted, or from a review that has not redacted it.
            let sheet = sheet?;
            cleaned.extend(Some(hiding.redacted_sheet(sheet.clone())?).filter(|clean| *clean != sheet));
        }
    }

    if !all.contains(&dataset) {
        server.put_dataset(&dataset)?;
    }
    let mut put = |sheet: &Sheet| Entry::of(sheet).and_then(|(entry, body)| server.put(&dataset.name, &entry, &body));
    for sheet in own.into_iter().filter(|sheet| !theirs.iter().any(|other| other.includes(&sheet.edition))) {
        let sheet = hiding.redacted_sheet(sheet)?;
        put(&sheet)?;
        synced.sent.push((sheet.edition.reviewer.clone(), sheet.key_set().len()));
    }
    for sheet in cleaned {
        put(&sheet)?;
        synced.cleaned.push(sheet.edition.reviewer);
    }
    outdated.into_iter().try_for_each(|id| server.delete(&dataset.name, id))?;
    server.finish()?;
    synced.taken = review.receive(&offer)?;
    Ok(synced)
}
