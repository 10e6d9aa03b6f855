//! The reviewer's state.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::sync::mpsc::Sender;
use std::time::Instant;

use crossterm::event::{Event as Input, KeyCode, KeyEvent};
use ratatui::layout::Size;

use super::Settings;
use super::command::Context;
use super::commands::{
    Asking, ColumnPicker, Commenting, Cursor, Editing, Filtering, Hits, Jumping, Learning, Stats, Stream,
};
use super::dialog::{Confirm, Picker, Prompt};
use super::dispute::Dispute;
use super::editor::Editor;
use super::event::Event;
use super::jobs::Jobs;
use super::list::List;
use super::page::Page;
use super::view::{Order, View};
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::review::{Done, Review};

#[derive(Default)]
pub enum Mode {
    #[default]
    Browse,
    Cursor(Cursor),
    Jump(Jumping),
    Hits(Hits),
    Stats(Stats),
    Dispute(Box<Dispute>),
    Edit(Editing),
    Filter(Filtering),
    Prompt(Prompt),
    Ask(Asking),
    Pick(Picker),
    Confirm(Confirm),
    Help {
        scroll: usize,
    },
    Columns(ColumnPicker),
}

impl Mode {
    pub fn contexts(&self) -> &'static [Context] {
        use Context::*;
        match self {
            Self::Browse => &[Browse, Anywhere],
            Self::Cursor(_) => &[Cursor, Anywhere],
            Self::Jump(_) => &[Context::Hints, Anywhere],
            Self::Stats(_) => &[Context::Stats, Anywhere],
            Self::Dispute(_) => &[Context::Dispute, Anywhere],
            Self::Hits(_) => &[Context::Hits, Anywhere],
            Self::Edit(editing) if editing.is_leaving => &[Unsaved, Anywhere],
            Self::Edit(_) => &[Editor, Typing, Anywhere],
            Self::Filter(_) => &[Filter, Typing, Anywhere],
            Self::Prompt(_) => &[Prompt, Typing, Anywhere],
            Self::Ask(_) => &[Note, Typing, Anywhere],
            Self::Pick(_) => &[Picker, Typing, Anywhere],
            Self::Confirm(_) => &[Confirm, Anywhere],
            Self::Help { .. } => &[Help, Anywhere],
            Self::Columns(_) => &[Columns, Anywhere],
        }
    }

    /// Where typed characters go.
    pub fn editor(&mut self) -> Option<&mut Editor> {
        match self {
            Self::Edit(editing) if !editing.is_leaving => Some(&mut editing.editor),
            Self::Ask(Asking { editor, .. })
            | Self::Filter(Filtering { editor, .. })
            | Self::Prompt(Prompt { editor, .. })
            | Self::Pick(Picker { editor, .. }) => Some(editor),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Quiet,
    Warning,
    Error,
}

pub type Work = Box<dyn FnOnce(&mut App) -> Result<()>>;

/// What only the owner of the terminal can do.
pub enum Effect {
    Quit(Result<()>),
    Suspend,
    Copy(String),
    /// Runs with the terminal given back, for another program to use.
    Outside(Work),
}

pub struct App {
    pub review: Review,
    pub settings: Settings,
    pub size: Size,
    pub view: View,
    pub order: Order,
    pub sorted_by: Option<String>,
    pub checker: Checker,
    /// The review's version when duplicates were last looked for.
    pub surveyed_at: Option<i64>,
    pub learning: Learning,
    /// The current item. It is tracked by row, never by its position in the view.
    pub row: Option<Row>,
    /// The current item, once its dispute has been on screen. It does not open by itself a second time.
    pub compared: Option<Row>,
    pub selection: BTreeSet<Row>,
    pub page: Option<Page>,
    pub list: List,
    pub mode: Mode,
    pub commenting: Option<Commenting>,
    pub message: Option<(Tone, String)>,
    pub filter_history: Vec<String>,
    /// The place to resume at lies in the part of the file not yet read.
    pub is_resuming: bool,
    pub jobs: Jobs,
    /// By the key of their item.
    pub streams: HashMap<u64, Stream>,
    /// Input that has to wait for a job, and since when.
    pub waiting: VecDeque<(Input, Instant)>,
    /// A command from the palette that has to wait in the same way.
    pub when_view_is_whole: Option<Work>,
    pub file_has_changed: bool,
    /// The key that ran the current command.
    pub key: KeyEvent,
    pub effect: Option<Effect>,
    pub needs_drawing: bool,
    /// The first frame waits for no check and shares the cores with no job.
    pub has_drawn: bool,
    pub cached_place: Option<Row>,
}

impl App {
    pub fn new(review: Review, settings: Settings, events: Sender<Event>) -> Result<Self> {
        let mut app = Self {
            view: View::everything(0, None),
            order: None,
            sorted_by: None,
            checker: settings.checker.clone(),
            surveyed_at: None,
            learning: Learning::default(),
            review,
            settings,
            size: Size::new(80, 24),
            row: None,
            compared: None,
            selection: BTreeSet::new(),
            page: None,
            list: List::default(),
            mode: Mode::Browse,
            commenting: None,
            message: None,
            filter_history: Vec::new(),
            is_resuming: false,
            jobs: Jobs::new(events),
            streams: HashMap::new(),
            waiting: VecDeque::new(),
            when_view_is_whole: None,
            file_has_changed: false,
            key: KeyCode::Null.into(),
            effect: None,
            needs_drawing: true,
            has_drawn: false,
            cached_place: None,
        };
        app.begin()?;
        Ok(app)
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((Tone::Plain, message.into()));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        self.message = Some((Tone::Warning, message.into()));
    }

    /// Says what was done, or `otherwise` if nothing was.
    pub fn tell(&mut self, done: Option<Done>, otherwise: &str) {
        self.say(done.map_or_else(|| otherwise.to_owned(), |done| done.summary));
    }

    pub fn report(&mut self, outcome: Result<()>) {
        match outcome {
            Err(error) if error.kind == ErrorKind::Cancelled => self.say("cancelled; nothing changed"),
            Err(error) => self.message = Some((Tone::Error, error.one_line())),
            Ok(()) => {}
        }
    }

    pub fn page(&self) -> Result<&Page> {
        self.page.as_ref().ok_or_else(no_item)
    }

    pub fn page_mut(&mut self) -> Result<&mut Page> {
        self.page.as_mut().ok_or_else(no_item)
    }

    /// The selection, or else the current item.
    pub fn targets(&self) -> Result<Vec<Row>> {
        Ok(if self.selection.is_empty() { vec![self.page()?.row] } else { self.selection.iter().copied().collect() })
    }

    /// In file order.
    pub fn selection_or_view(&self) -> Vec<Row> {
        let mut rows: Vec<Row> = if self.selection.is_empty() {
            self.view.rows().collect()
        } else {
            self.selection.iter().copied().collect()
        };
        rows.sort_unstable();
        rows
    }

    pub fn position(&self) -> Option<usize> {
        self.view.position(self.row?)
    }

    pub fn go_to(&mut self, row: Row) {
        self.row = Some(row);
        self.review.set_place(row);
    }

    /// Leaves the mode, and hands it over.
    pub fn leave_mode(&mut self) -> Mode {
        std::mem::take(&mut self.mode)
    }
}

fn no_item() -> Error {
    Error::new("there is no item here").hint("Esc clears the filter")
}
