//! The formats an export can take, and which one a request means.

use std::path::Path;

use crate::format::delimited::Dialect;
use crate::format::json::Shape;
use crate::format::tools::Tool;
use crate::format::{Container, Origin, Table};
use crate::model::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Comma-separated, with a header
    Csv,
    /// Tab-separated, with a header
    Tsv,
    /// One JSON object a line
    Jsonl,
    /// One JSON array of objects
    Json,
    /// Parquet, with lists and objects as nested columns
    Parquet,
    /// An Excel workbook
    Xlsx,
    /// OpenAI's chat messages, for fine-tuning
    Messages,
    /// Alpaca's instruction, input and output, for fine-tuning
    Alpaca,
    /// ShareGPT's conversations, for fine-tuning
    Sharegpt,
    /// OpenGPT's CSV with marker tokens, for fine-tuning
    Opengpt,
    /// Prompt, chosen and rejected, from edits, regenerations and preferences
    Dpo,
    /// Prompt, completion and label, from accepted and rejected items
    Kto,
    /// NBME's train.csv, with its notes and features beside it
    Nbme,
    /// NBME's id,location
    NbmeSubmission,
    /// JSON Lines of id, text and spans
    Spans,
    /// A brat folder of .txt and .ann files
    Brat,
    /// CoNLL columns: a token and its tag a line
    Conll,
    /// doccano's JSON Lines
    Doccano,
    /// Label Studio's tasks
    LabelStudio,
    /// Token ids and labels for training, by a Hugging Face tokenizer
    Tokens,
    /// ClinicalBERT's CSV: each admission's notes, cut into chunks of words
    Chunks,
}

impl Format {
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map_or_else(String::new, |value| value.get_name().to_owned())
    }

    /// The statuses that are exported unless a query names others.
    pub fn scope(format: Option<Self>) -> &'static [Status] {
        if format == Some(Self::Kto) { &[Status::Accepted, Status::Rejected] } else { &[Status::Accepted] }
    }

    /// Whether it has the input's own columns, and no layout of its own.
    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Jsonl | Self::Json | Self::Parquet | Self::Xlsx)
    }

    pub(super) fn is_for_training(self) -> bool {
        matches!(self, Self::Messages | Self::Alpaca | Self::Sharegpt | Self::Opengpt | Self::Dpo | Self::Kto)
    }

    pub fn about(self) -> String {
        let value = clap::ValueEnum::to_possible_value(&self);
        value.and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
    }

    /// What to put after the input's stem to name an export.
    pub fn suffix(self) -> String {
        match self {
            Self::Csv
            | Self::Tsv
            | Self::Jsonl
            | Self::Json
            | Self::Parquet
            | Self::Xlsx
            | Self::Brat
            | Self::Conll => format!("reviewed.{}", self.name()),
            Self::Doccano => "doccano.jsonl".into(),
            Self::LabelStudio => "label-studio.json".into(),
            Self::Messages | Self::Alpaca | Self::Sharegpt | Self::Dpo | Self::Kto | Self::Spans | Self::Tokens => {
                format!("{}.jsonl", self.name())
            }
            Self::Opengpt | Self::Nbme | Self::NbmeSubmission | Self::Chunks => format!("{}.csv", self.name()),
        }
    }

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Xlsx)
    }

    pub fn of(table: &Table) -> Self {
        match table.tool() {
            Some(Tool::Brat) => return Self::Brat,
            Some(Tool::Conll(_)) => return Self::Conll,
            Some(Tool::LabelStudio(_)) => return Self::LabelStudio,
            None => {}
        }
        match &table.container {
            _ if matches!(table.input.origin(), Some(Origin::Parquet(_))) => Self::Parquet,
            _ if matches!(table.input.origin(), Some(Origin::Xlsx { .. })) => Self::Xlsx,
            Container::Delimited { dialect, .. } if dialect.delimiter == b'\t' => Self::Tsv,
            Container::Delimited { .. } => Self::Csv,
            Container::Json(Shape::Lines) => Self::Jsonl,
            Container::Json(Shape::Array | Shape::Stream) => Self::Json,
        }
    }

    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        match inner_extension(path)?.to_str()?.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" | "tab" => Some(Self::Tsv),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "json" => Some(Self::Json),
            "parquet" => Some(Self::Parquet),
            "xlsx" => Some(Self::Xlsx),
            "conll" => Some(Self::Conll),
            _ => None,
        }
    }

    /// The format to convert to, or `None` to write the input's own bytes.
    /// Naming a format asks for its standard form: UTF-8, and commas in a CSV.
    pub(super) fn conversion(table: &Table, named: Option<Self>, out: Option<&Path>) -> Option<Self> {
        let is_standard = table.input.encoding == encoding_rs::UTF_8
            && match &table.container {
                Container::Delimited { dialect, .. } => [Dialect::new(b','), Dialect::new(b'\t')].contains(dialect),
                Container::Json(shape) => *shape != Shape::Stream,
            };
        let by_extension = out
            .filter(|out| table.input.is_spooled() || inner_extension(out) != inner_extension(&table.input.path))
            .filter(|out| table.tool().is_none() || inner_extension(out) != inner_extension(&table.input.path))
            .and_then(Self::of_extension);
        match named {
            _ if Self::of(table).is_binary() => named.or(by_extension).or(Some(Self::of(table))),
            Some(named) => Some(named).filter(|&named| named != Self::of(table) || !is_standard),
            None => by_extension.filter(|&format| format != Self::of(table)),
        }
    }
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// `csv` for both `a.csv` and `a.csv.gz`.
fn inner_extension(path: &Path) -> Option<&std::ffi::OsStr> {
    if is_gzip(path) { Path::new(path.file_stem()?).extension() } else { path.extension() }
}
