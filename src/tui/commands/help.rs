//! The help screen, made from the command table.

use super::{TOPICS, dialogs};
use crate::error::Result;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::screen::wrapped;

pub const HELP_WIDTH: u16 = 100;
pub const HELP_KEY_WIDTH: u16 = 21;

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
    Prose(String),
    /// Keys, and a line of what they do.
    Entry(String, String),
}

impl App {
    pub fn help_lines(&self) -> Vec<HelpLine> {
        use Context::*;
        let width = self.size.width.min(HELP_WIDTH).saturating_sub(HELP_KEY_WIDTH + 5).max(20);
        let mut lines = Vec::new();
        let guidelines = &self.review.schema().guidelines;
        if !guidelines.is_empty() {
            lines.push(HelpLine::Heading("Guidelines"));
            lines.extend(wrapped(guidelines, width + HELP_KEY_WIDTH).into_iter().map(HelpLine::Prose));
            lines.push(HelpLine::Heading(""));
        }
        // The key bar says all there is to say of the small dialogs.
        for topic in TOPICS
            .iter()
            .filter(|topic| !matches!(topic.context, Prompt | Note | Confirm | Help | Unsaved | Picker | Columns))
        {
            let commands =
                topic.commands.iter().map(|command| match self.settings.keys.shown(topic.context, command) {
                    keys if keys.is_empty() => (format!(":{}", command.name), command.about),
                    keys => (keys[..keys.len().min(2)].join(" "), command.about),
                });
            let examples = QUERY_EXAMPLES.iter().filter(|_| topic.title == super::filter::FILTERING.title);
            lines.push(HelpLine::Heading(topic.title));
            for (mut keys, about) in commands.chain(examples.map(|(query, about)| (query.to_string(), *about))) {
                lines.extend(
                    wrapped(about, width).into_iter().map(|line| HelpLine::Entry(std::mem::take(&mut keys), line)),
                );
            }
            lines.push(HelpLine::Heading(""));
        }
        lines
    }

    pub fn scroll_help(&mut self, by: isize) -> Result<()> {
        let furthest = self.help_lines().len().saturating_sub(usize::from(self.size.height.saturating_sub(3)));
        if let Mode::Help { scroll } = &mut self.mode {
            *scroll = scroll.saturating_add_signed(by).min(furthest);
        }
        Ok(())
    }
}

pub fn open(app: &mut App) -> Result<()> {
    app.mode = Mode::Help { scroll: 0 };
    Ok(())
}
