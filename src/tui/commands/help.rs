//! The help screen, made from the command table.

use super::{TOPICS, dataset_has, dialogs};
use crate::error::Result;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Command, Context, Topic, command};
use crate::tui::screen::wrapped;

const NARROWEST_COLUMN: u16 = 60;
const GAP: u16 = 3;
/// Of the box's borders and padding, across and down.
const FRAME: u16 = 4;
/// Most topics' keys fit, so that what they do lines up from topic to topic.
const KEY_WIDTH: usize = 11;

pub const IN_THE_HELP: Topic = Topic {
    title: "In the help",
    context: Context::Help,
    commands: &[
        command("help-down", "j down", "scroll down", |app| app.scroll_help(1)).bar(0, "scroll"),
        command("help-up", "k up", "scroll up", |app| app.scroll_help(-1)),
        command("help-page-down", "space pagedown ctrl-d", "down a page", |app| app.scroll_help(16)).bar(1, "page"),
        command("help-page-up", "pageup ctrl-u", "up a page", |app| app.scroll_help(-16)),
        command("close", "esc q ? enter", "close the help", dialogs::cancel).bar(2, "close"),
    ],
};

const QUERY_EXAMPLES: [(&str, &str); 7] = [
    ("insulin \"chest pain\"", "words, in any text"),
    ("/\\d+ ?mg/", "a regex"),
    ("response:dose", "in one column or role"),
    ("words(response)>300", "lengths; score<0.5 for values"),
    ("is:pending", "or accepted, rejected, flagged, edited"),
    ("has:span tag:vague", "also has:comment, label:DRUG, by:NAME"),
    ("a or b, -a, ( )", "or, not, grouping"),
];

pub enum HelpLine {
    Heading(&'static str),
    /// Keys with their padding, and a line of what they do.
    Entry(String, String),
}

pub struct Help {
    pub columns: Vec<Vec<HelpLine>>,
    /// With the gap after it.
    pub column_width: u16,
}

impl Help {
    fn new(room: u16) -> Self {
        let count = ((room + GAP) / NARROWEST_COLUMN).clamp(1, 4);
        Self { columns: (0..count).map(|_| Vec::new()).collect(), column_width: (room + GAP) / count }
    }

    pub fn lines(&self) -> usize {
        self.columns.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Under the shortest column, so that the first topics are all at the top.
    fn add(&mut self, title: &'static str, entries: Vec<(String, &str)>) {
        let Some(longest) = entries.iter().map(|(keys, _)| keys.chars().count()).max() else { return };
        let indent = if longest == 0 { 0 } else { longest.max(KEY_WIDTH) + 2 };
        let room = self.column_width.saturating_sub(GAP + indent as u16).max(12);
        let Some(column) = self.columns.iter_mut().min_by_key(|column| column.len()) else { return };
        column.extend((!column.is_empty()).then_some(HelpLine::Heading("")));
        column.push(HelpLine::Heading(title));
        for (mut keys, about) in entries {
            let line = |line| HelpLine::Entry(format!("{:indent$}", std::mem::take(&mut keys)), line);
            column.extend(wrapped(about, room).into_iter().map(line));
        }
    }
}

impl App {
    pub fn help(&self) -> Help {
        let mut help = Help::new(self.size.width.saturating_sub(FRAME));
        let guidelines = self.review.schema().guidelines.as_str();
        help.add("Guidelines", Vec::from_iter((!guidelines.is_empty()).then(|| (String::new(), guidelines))));
        for topic in TOPICS.iter().filter(|topic| self.needs_help(topic.context)) {
            let entry = |command: &Command| match self.settings.keys.shown(topic.context, command) {
                keys if keys.is_empty() => (format!(":{}", command.name), command.about),
                keys => (keys[..keys.len().min(2)].join(" "), command.about),
            };
            help.add(topic.title, topic.commands.iter().filter(|command| (command.applies)(self)).map(entry).collect());
            if topic.title == super::filter::FILTERING.title {
                help.add("Writing a filter", QUERY_EXAMPLES.map(|(query, about)| (query.into(), about)).into());
            }
        }
        help
    }

    fn needs_help(&self, context: Context) -> bool {
        use Context::*;
        match context {
            // The key bar says all there is to say of the small dialogs.
            Prompt | Note | Confirm | Help | Unsaved | Picker | Columns => false,
            Dispute => dataset_has::team(self),
            _ => true,
        }
    }

    pub fn scroll_help(&mut self, by: isize) -> Result<()> {
        let furthest = self.help().lines().saturating_sub(self.size.height.saturating_sub(FRAME).into());
        if let Mode::Help { scroll } = &mut self.mode {
            *scroll = (*scroll).min(furthest).saturating_add_signed(by).min(furthest);
        }
        Ok(())
    }
}

pub fn open(app: &mut App) -> Result<()> {
    app.mode = Mode::Help { scroll: 0 };
    Ok(())
}
