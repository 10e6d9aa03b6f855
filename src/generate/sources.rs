//! The documents, or sets of tags, to generate from.

use foldhash::HashSet;

use super::Recipe;
use super::recipe::Reads;
use crate::error::{Error, Result};
use crate::model::{Role, Status};
use crate::progress::Progress;
use crate::review::Snapshot;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Document {
    pub text: String,
    pub url: String,
}

/// Each once, as edited, and none that has been rejected.
pub fn documents(review: &Snapshot, recipe: &Recipe, progress: &Progress) -> Result<Vec<Document>> {
    let rows: Vec<_> = review.rows().filter(|&row| review.verdict(row).status != Status::Rejected).collect();
    let roles: &[Role] = if recipe.reads == Reads::Tags {
        &[Role::Prompt, Role::Text]
    } else {
        &[Role::Text, Role::Source, Role::Response]
    };
    let role = roles.iter().find(|role| review.schema().fields.iter().any(|field| field.role == **role));
    let mut documents = review.map_items(&rows, progress, |_, item| {
        let text = item.with_role(*role?).next().filter(|text| !text.text.trim().is_empty())?;
        let url = ["url", "link", "source_url"].iter().find_map(|column| item.value(column));
        Some(Document { text: text.text.clone(), url: url.unwrap_or("").trim().to_owned() })
    })?;
    let mut seen = HashSet::default();
    documents.retain(|document| seen.insert(document.clone()));
    match documents.is_empty() {
        true => Err(Error::new(format!("{} has no text to generate from", review.dataset.table.input.name()))
            .hint("name its column with --text COL")),
        false => Ok(documents),
    }
}
