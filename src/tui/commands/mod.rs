//! The commands, by topic. Each file holds its part of the table and the code behind it.

mod add;
mod audit;
mod bulk_edit;
mod candidates;
mod columns;
mod copy;
mod cursor;
mod dataset_has;
mod dialogs;
mod disputes;
mod drafts;
mod edit;
mod everywhere;
mod export;
mod filter;
mod general;
mod heat;
mod help;
mod hits;
mod jump;
mod labels;
mod navigate;
mod notes;
mod outside_editor;
mod regenerate;
mod risk;
mod session;
mod spans;
mod stats;
mod suggestions;
mod tag_list;
mod triage;
mod typing;
mod verdicts;

pub use columns::ColumnPicker;
pub use cursor::Cursor;
pub use edit::Editing;
pub use filter::Filtering;
pub use help::{Help, HelpLine};
pub use hits::Hits;
pub use jump::Jumping;
pub use notes::Commenting;
pub use regenerate::{Asking, Stream};
pub use spans::Purpose;
pub use stats::Stats;
pub use suggestions::Learning;

use super::command::Topic;

/// In the order of the help.
pub const TOPICS: &[Topic] = &[
    verdicts::DECIDING,
    navigate::MOVING,
    triage::EVIDENCE,
    edit::EDITING,
    regenerate::REGENERATING,
    candidates::CANDIDATES,
    notes::NOTES,
    spans::SPANS,
    suggestions::SUGGESTIONS,
    labels::LABELS,
    risk::RISK,
    everywhere::EVERYWHERE,
    bulk_edit::BULK_EDITING,
    disputes::DISPUTES,
    filter::FILTERING,
    stats::OVERVIEW,
    export::EXPORTING,
    general::GENERAL,
    jump::HINTS,
    cursor::CURSOR,
    stats::IN_THE_STATS,
    disputes::IN_A_DISPUTE,
    hits::IN_THE_HITS,
    edit::IN_THE_EDITOR,
    edit::UNSAVED,
    typing::TYPING,
    filter::IN_THE_FILTER,
    regenerate::IN_THE_NOTE,
    dialogs::PROMPT,
    dialogs::PICKER,
    dialogs::CONFIRM,
    columns::COLUMNS,
    help::IN_THE_HELP,
    general::ANYWHERE,
];
