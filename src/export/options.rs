//! The choices that shape an export for training, as flags.

use super::Format;
use super::split::Shares;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Direction {
    TagsToArticle,
    ArticleToTags,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Add each item's status, tags, comment and reviewer as columns
    #[arg(long)]
    pub with_review: bool,
    /// Write OUT.train, OUT.validation and OUT.test in these shares, such as 80/10/10; two shares are train and test
    #[arg(long, value_name = "SHARES")]
    pub split: Option<Shares>,
    /// What decides the split [default: 0]
    #[arg(long, value_name = "N", requires = "split")]
    pub seed: Option<u64>,
    /// Write a Hugging Face dataset card, README.md, beside OUT
    #[arg(long)]
    pub card: bool,
    /// Put the source in the prompt [default: as the preset says]
    #[arg(long, help_heading = TRAINING)]
    pub with_source: bool,
    /// Leave the source out of the prompt
    #[arg(long, conflicts_with = "with_source", help_heading = TRAINING)]
    pub no_source: bool,
    /// Which side of a tagged article is the prompt [default: tags-to-article]
    #[arg(long, help_heading = TRAINING)]
    pub direction: Option<Direction>,
    /// The most words in a chunk [default: 318]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = CHUNKS)]
    pub chunk_words: Option<u32>,
    /// Only the notes written in an admission's first hours, such as 48; needs an ADMITTIME column
    #[arg(long, value_name = "HOURS", value_parser = clap::value_parser!(u32).range(1..), help_heading = CHUNKS)]
    pub first_hours: Option<u32>,
}

const CHUNKS: &str = "With --format chunks";
const TRAINING: &str = "With a training format";

impl Options {
    /// `None` leaves it to the preset.
    pub fn with_source(&self) -> Option<bool> {
        (self.with_source || self.no_source).then_some(self.with_source)
    }

    pub(super) fn check(&self, format: Format) -> Result<()> {
        if !format.is_for_training() && (self.with_source().is_some() || self.direction.is_some()) {
            return Err(Error::usage("--with-source, --no-source and --direction belong to the training formats")
                .hint("add --format messages, alpaca, sharegpt, opengpt, dpo or kto"));
        }
        if format != Format::Chunks && (self.chunk_words.is_some() || self.first_hours.is_some()) {
            return Err(
                Error::usage("--chunk-words and --first-hours belong to the chunks format").hint("add --format chunks")
            );
        }
        Ok(())
    }
}
