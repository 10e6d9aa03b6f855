//! The arguments that every command shares, and opening a review from them.

use std::path::PathBuf;

use super::config::{Config, variable};
use super::console::{say, while_busy, with_progress};
use crate::dataset::{Cache, Row};
use crate::error::{Error, Result};
use crate::model::{ChunkScale, Mapping, OffsetUnit, Role, Status};
use crate::review::{Options, Review};
use crate::text::phrase::counted;

const UNREADABLE_ROWS_NAMED: usize = 5;

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct Args {
    /// The dataset: CSV, TSV, JSON, xlsx, Parquet, gzip, - for standard input, or a folder of .txt files
    #[arg(required = true)]
    file: Option<PathBuf>,
    /// The kind of dataset: a built-in preset, or a TOML file of your own
    #[arg(long, value_name = "NAME|FILE.toml", help_heading = COLUMNS)]
    preset: Option<String>,
    /// The column that a sample was generated from
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    source: Vec<String>,
    /// The instruction or question, or a chat
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    prompt: Vec<String>,
    /// The solution or answer
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    response: Vec<String>,
    /// A text to read or mark spans in
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    text: Vec<String>,
    /// The column that links a corrected row to its old version
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    id: Option<String>,
    /// The column that holds a weight for each token, to show as heat
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    weights: Option<String>,
    /// The labels for spans
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = COLUMNS)]
    labels: Vec<String>,
    /// The column that holds each item's class
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    class: Option<String>,
    /// The classes for whole items; an export gains a label column if the file has none
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = COLUMNS)]
    classes: Vec<String>,
    /// For risk scores: the column that names each chunk's admission
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    group: Option<String>,
    /// For risk scores: the column of probabilities
    #[arg(long, value_name = "COL", help_heading = COLUMNS)]
    score: Option<String>,
    /// For risk scores: the c in an admission's (max + mean·n/c) / (1 + n/c) [default: 2]
    #[arg(long = "c", value_name = "NUMBER", allow_negative_numbers = true, help_heading = COLUMNS)]
    chunk_scale: Option<ChunkScale>,
    /// Another file that supplies columns
    #[arg(long, value_name = "FILE", help_heading = COLUMNS)]
    join: Vec<PathBuf>,
    /// The file's encoding, if it is not UTF-8 and has no byte order mark
    #[arg(long, value_name = "NAME", help_heading = COLUMNS)]
    encoding: Option<String>,
    /// What the file's span offsets count [default: code-points]
    #[arg(long, value_name = "UNIT", help_heading = COLUMNS)]
    offsets: Option<OffsetUnit>,
    /// Where the review is kept [default: FILE.curate]
    #[arg(long, value_name = "PATH", help_heading = "Review")]
    review: Option<PathBuf>,
    /// Whose answers these are [default: CURATE_REVIEWER, the config, or your login name]
    #[arg(long, value_name = "NAME", help_heading = "Review")]
    reviewer: Option<String>,
    /// Read only your own answers, not the whole team's
    #[arg(long, help_heading = "Review")]
    pub own: bool,
}

const COLUMNS: &str = "Columns (detected unless given; the review remembers them)";

impl Args {
    /// For a file that a command reads besides its own.
    pub fn of(file: PathBuf, text: Option<String>, encoding: Option<String>) -> Self {
        Self { file: Some(file), text: Vec::from_iter(text), encoding, ..Self::default() }
    }

    pub fn options(self) -> Options {
        let by_role = [
            (Role::Source, self.source),
            (Role::Prompt, self.prompt),
            (Role::Response, self.response),
            (Role::Text, self.text),
        ];
        let mapping = Mapping {
            preset: self.preset,
            columns: by_role
                .into_iter()
                .flat_map(|(role, columns)| columns.into_iter().map(move |column| (role, column)))
                .collect(),
            id: self.id,
            weights: self.weights,
            labels: names(&self.labels),
            class: self.class,
            classes: names(&self.classes),
            joins: self.join,
            encoding: self.encoding,
            offsets: self.offsets,
            group: self.group,
            score: self.score,
            chunk_scale: self.chunk_scale,
            predictions: None,
        };
        Options {
            input: self.file.unwrap_or_default(),
            review: self.review,
            mapping,
            reviewer: reviewer(self.reviewer),
            cache: Cache {
                folder: directories::ProjectDirs::from("", "", "curate").map(|folders| folders.cache_dir().to_owned()),
            },
        }
    }

    /// The whole review, for a command that has no screen to show meanwhile.
    pub fn open(self) -> Result<Review> {
        read_whole(start(self.options())?)
    }

    /// The same for a command that only reads, which sees everyone's answers put together.
    pub fn read(self) -> Result<Review> {
        self.read_for(None)
    }

    /// Likewise, for a command that will run this query.
    pub fn read_for(self, query: Option<&str>) -> Result<Review> {
        let own = self.own;
        read_whole_for(start(self.options())?, query.unwrap_or("")).map(|review| as_read(review, own))
    }
}

/// Unpacking, joining and replaying a long log all come before the first row.
pub fn start(options: Options) -> Result<Review> {
    while_busy("opening", || Review::open(options))
}

pub fn as_read(review: Review, own: bool) -> Review {
    if own { review } else { review.into_team_view() }
}

pub fn read_whole(review: Review) -> Result<Review> {
    read_whole_for(review, "")
}

fn read_whole_for(mut review: Review, query: &str) -> Result<Review> {
    review.dataset.unrecognised().map_or(Ok(()), Err)?;
    with_progress("reading", |progress| review.finish_reading_for(query, progress))?;
    review
        .dataset
        .notices
        .iter()
        .cloned()
        .chain(review.drift().describe())
        .for_each(|notice| say(format!("note: {notice}")));
    Ok(review)
}

/// A blank name, as from an unset shell variable, is none.
fn reviewer(flag: Option<String>) -> String {
    let named = |name: Option<String>| Some(name?.trim().to_owned()).filter(|name| !name.is_empty());
    named(flag)
        .or_else(|| named(variable("CURATE_REVIEWER")))
        .or_else(|| named(Config::get().ok()?.reviewer.clone()))
        .or_else(|| whoami::username().ok())
        .unwrap_or_else(|| "reviewer".into())
}

fn names(listed: &[String]) -> Vec<String> {
    listed.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
}

/// Fails, naming them, if there are rows that could not be read and that nobody has rejected.
pub fn check_readable(review: &Review) -> Result<()> {
    let open: Vec<Row> =
        review.index.unreadable.keys().copied().filter(|&row| review.verdict(row).status != Status::Rejected).collect();
    let mut faults = Vec::new();
    for &row in open.iter().take(UNREADABLE_ROWS_NAMED) {
        faults.extend(review.item(row)?.unreadable);
    }
    let Some(first) = faults.first() else { return Ok(()) };
    if open.len() == 1 {
        return Err(first.clone());
    }
    let mut lines: Vec<String> = faults.iter().map(|fault| format!("\n  {}", fault.message)).collect();
    lines.extend((open.len() > faults.len()).then(|| "\n  list --where is:unreadable shows the rest".to_owned()));
    Err(Error {
        message: format!("{} could not be read{}", counted(open.len(), "row"), lines.concat()),
        ..first.clone()
    })
}
