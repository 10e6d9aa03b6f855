//! The last line: the keys that matter most just now.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::pen::{Pen, width};
use crate::tui::app::App;
use crate::tui::command;

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let theme = &app.settings.theme;
    let entry = |(context, command): (command::Context, &command::Command)| {
        let bar = command.bars.into_iter().flatten().find(|bar| (bar.when)(app))?;
        Some((bar.rank, app.settings.keys.shown(context, command).into_iter().next()?, bar.label))
    };
    let mut entries: Vec<(u8, String, &str)> = command::available(app.mode.contexts()).filter_map(entry).collect();
    entries.sort_by_key(|(rank, key, _)| (*rank, key != "Enter"));
    let needed = |entries: &[(u8, String, &str)]| {
        entries.iter().map(|(_, key, label)| width(key) + width(label) + 3).sum::<u16>().saturating_sub(2)
    };
    while needed(&entries) > area.width
        && let Some(least) = entries.iter().rposition(|(rank, ..)| *rank < command::PINNED)
    {
        entries.remove(least);
    }
    let mut pen = Pen::new(buffer, area);
    for (_, key, label) in entries {
        pen.put(&key, theme.accent).skip(1).put(label, theme.muted).skip(2);
    }
}
