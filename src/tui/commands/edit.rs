//! Editing an item's text in place.

use std::time::{Duration, Instant};

use super::dataset_has;
use super::outside_editor;
use super::verdicts::has_item;
use crate::error::{Error, Result};
use crate::text::phrase::counted;
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::editor::Editor;

/// Typing reaches the disk this soon, without a flush for every key.
pub const DRAFT_DELAY: Duration = Duration::from_millis(250);

pub const EDITING: Topic = Topic {
    title: "Editing",
    context: Context::Browse,
    commands: &[
        command("edit", "e", "edit the focused text, or its tags if it is a list of them", super::tag_list::edit)
            .bar_when(2, "edit", has_item),
        command("edit-outside", "E", "edit it in $VISUAL or $EDITOR", outside_editor::edit),
        command("diff", "d", "show or hide the word diff against the original", toggle_diff)
            .bar_when(3, "diff", is_edited),
        command("remove-turn", "D", "remove the focused turn of a chat, or put it back", toggle_turn)
            .only_with(dataset_has::chats)
            .bar_when(11, "remove turn", is_on_turn),
        command("add", "o", "write a new item, with the same source as this one", super::add::add_item)
            .on_whole_view()
            .bar_when(0, "write an item", |app| app.review.index.is_empty()),
        command("revert", "", "put the focused text back as the file has it", revert),
        command("take-earlier", "p", "take the edits, spans and notes of a changed row's old version", take_earlier)
            .only_with(has_earlier)
            .bar_when(0, "take earlier work", has_earlier),
    ],
};

pub const IN_THE_EDITOR: Topic = Topic {
    title: "In the editor",
    context: Context::Editor,
    commands: &[
        command("save", "ctrl-s", "save the edit", save).bar(0, "save"),
        command("leave", "esc", "leave; asks first if there are changes", leave).bar(1, "leave"),
        command("reload", "ctrl-r", "read the file again after it has changed, and go on with this edit", reload),
        command("new-line", "enter", "start a new line", |app| app.type_text("\n")),
        command("indent", "tab", "type a tab", |app| app.type_text("\t")),
        command("up", "up", "up a row", |app| move_rows(app, -1)),
        command("down", "down", "down a row", |app| move_rows(app, 1)),
        command("rows-up", "pageup", "up ten rows", |app| move_rows(app, -10)),
        command("rows-down", "pagedown", "down ten rows", |app| move_rows(app, 10)),
    ],
};

pub const UNSAVED: Topic = Topic {
    title: "Leaving the editor with changes",
    context: Context::Unsaved,
    commands: &[
        command("save", "y s ctrl-s enter", "save the edit", save).bar(0, "save"),
        command("discard", "n d", "discard it", discard).bar(1, "discard"),
        command("keep-editing", "esc", "go back to it", leave).bar(2, "keep editing"),
    ],
};

pub struct Editing {
    pub editor: Editor,
    /// Waiting to hear whether to save.
    pub is_leaving: bool,
    /// False while the wheel has scrolled away from the cursor.
    pub follows_cursor: bool,
    /// The candidate being edited, which saving takes.
    pub candidate: Option<usize>,
    /// Saving goes on to the item's next empty text.
    pub is_new_item: bool,
    /// The reviewer has been told of any change that another session made meanwhile.
    may_overwrite: bool,
    pub(super) drafted: String,
    pub(super) draft_due: Option<Instant>,
}

impl Editing {
    pub fn note_change(&mut self) {
        self.follows_cursor = true;
        if self.editor.text() != self.drafted {
            self.draft_due.get_or_insert_with(|| Instant::now() + DRAFT_DELAY);
        }
    }
}

fn is_edited(app: &App) -> bool {
    app.page.as_ref().is_some_and(|page| page.item.is_edited() || page.candidate.is_some())
}

fn is_on_turn(app: &App) -> bool {
    app.page.as_ref().is_some_and(|page| page.focused().turn.is_some())
}

fn has_earlier(app: &App) -> bool {
    app.page.as_ref().and_then(|page| page.earlier.as_ref()).is_some_and(|earlier| earlier.has_work())
}

impl App {
    /// Opens the editor on the focused text, or on a `draft` of it.
    pub fn edit(&mut self, draft: Option<&str>) -> Result<()> {
        let page = self.page_mut()?;
        let mut editor = Editor::new(&page.workable()?.text);
        if let Some(draft) = draft {
            editor.replace_all(draft);
        } else if let Some((pane, block)) = page.block(page.focus).filter(|_| !page.shows_diff) {
            // Start in sight: at the end if that is on screen.
            let rows = pane.visible_rows(block);
            if !rows.is_empty() && rows.end < block.layout.rows().len() {
                let above = &block.content[..block.layout.rows()[rows.start].start];
                editor.move_to(above.len() - above.matches("\r\n").count(), false);
            }
        }
        page.shows_diff = false;
        let mut editing = Editing {
            candidate: None,
            is_new_item: false,
            may_overwrite: false,
            drafted: String::new(),
            editor,
            is_leaving: false,
            follows_cursor: true,
            draft_due: None,
        };
        editing.drafted = if draft.is_some() { String::new() } else { editing.editor.text().to_owned() };
        editing.note_change();
        self.mode = Mode::Edit(editing);
        Ok(())
    }

    pub fn save_text(&mut self, new: &str) -> Result<()> {
        let page = self.page()?;
        let (row, name, spans) = (page.row, page.focused().name.clone(), page.span_count());
        let shared = self.review.rows_sharing(row, page.focused()).len();
        let done = self.review.rewrite(row, &name, new)?;
        let lost = spans.saturating_sub(self.review.item(row)?.spans.len());
        let mut message = done.map_or("nothing changed".into(), |done| done.summary);
        if shared > 1 {
            message += &format!(
                ", and of the {} it",
                counted(shared - 1, "other item") + if shared == 2 { " that shares" } else { " that share" }
            );
        }
        if lost > 0 {
            message += &format!("; {} went with the deleted text", counted(lost, "span"));
        }
        self.say(message);
        Ok(())
    }

    /// Fails if the focused text is no longer the one that an edit began from.
    pub fn check_unchanged(&mut self, began_from: &str) -> Result<()> {
        let (row, name) = self.page().map(|page| (page.row, page.focused().name.clone()))?;
        self.review.refresh()?;
        match self.review.rows().contains(&row)
            && self.review.item(row)?.text(&name).is_some_and(|text| text.text == began_from)
        {
            true => Ok(()),
            false => Err(Error::new("another session changed this text while you were editing")
                .hint("Ctrl+S puts yours in its place; Esc, then n, keeps theirs")),
        }
    }
}

fn reload(app: &mut App) -> Result<()> {
    app.save_draft()?;
    app.reopen(app.review.options().clone())
}

fn save(app: &mut App) -> Result<()> {
    let has_changed = app.review.dataset.tables().any(|table| table.input.has_changed());
    save_and_close(app).map_err(|error| match has_changed {
        true => error.hint("Ctrl+R reads it again, and keeps what you typed"),
        false => error,
    })
}

fn save_and_close(app: &mut App) -> Result<()> {
    let Mode::Edit(editing) = &mut app.mode else { return Ok(()) };
    editing.is_leaving = false;
    let (text, candidate) = (editing.editor.finished(), editing.candidate);
    if !std::mem::replace(&mut editing.may_overwrite, true) {
        let began_from = editing.editor.original().to_owned();
        app.check_unchanged(&began_from)?;
    }
    // Killed between the save and the clearing of its draft, an older draft would be offered as newer.
    if !app.review.drafts()?.is_empty() {
        app.save_draft()?;
    }
    // If this fails the editor stays open, with the text in it.
    let name = app.page()?.focused().name.clone();
    match candidate {
        Some(position) => app.take_candidate(position, Some((&name, &text)))?,
        None => app.save_text(&text)?,
    }
    let was_new_item = close(app)?;
    if was_new_item && !text.is_empty() { app.write_next_text() } else { Ok(()) }
}

/// Returns whether a new item was being written.
fn close(app: &mut App) -> Result<bool> {
    let was_new_item = matches!(app.leave_mode(), Mode::Edit(editing) if editing.is_new_item);
    let (key, name) = app.page().map(|page| (page.key, page.focused().name.clone()))?;
    app.review.set_draft(key, &name, None)?;
    if was_new_item {
        app.abandon_if_unwritten()?;
    }
    Ok(was_new_item)
}

pub fn leave(app: &mut App) -> Result<()> {
    match &mut app.mode {
        Mode::Edit(editing) if editing.editor.is_modified() => {
            editing.is_leaving = !editing.is_leaving;
            Ok(())
        }
        _ => close(app).map(drop),
    }
}

fn discard(app: &mut App) -> Result<()> {
    app.say("discarded the edit");
    close(app).map(drop)
}

fn move_rows(app: &mut App, by: isize) -> Result<()> {
    let page = app.page()?;
    let Some((_, block)) = page.block(page.focus) else { return Ok(()) };
    let Mode::Edit(editing) = &app.mode else { return Ok(()) };
    let (row, column) = block.layout.position(&block.content, editing.editor.cursor());
    let row = row.saturating_add_signed(by).min(block.layout.rows().len() - 1);
    let at = block.layout.offset(&block.content, row, column);
    app.move_typing_cursor(|_, _| at)
}

fn toggle_diff(app: &mut App) -> Result<()> {
    let page = app.page_mut()?;
    if page.candidate.is_some() {
        page.hides_offer_diff ^= true;
        return Ok(());
    }
    page.shows_diff = !page.shows_diff && page.item.is_edited();
    let message = match (page.item.is_edited(), page.shows_diff) {
        (false, _) => "this item has no edits",
        (_, true) => "showing changes: removed words are struck out, added ones underlined",
        (_, false) => "showing the edited text",
    };
    app.say(message);
    Ok(())
}

fn toggle_turn(app: &mut App) -> Result<()> {
    let (row, name) = app.page().map(|page| (page.row, page.focused().name.clone()))?;
    app.review.toggle_turn(row, &name).map(|done| app.tell(done, "nothing changed"))
}

fn revert(app: &mut App) -> Result<()> {
    let original = app.page()?.workable()?.as_in_file().to_owned();
    app.save_text(&original)
}

fn take_earlier(app: &mut App) -> Result<()> {
    let row = app.page()?.row;
    app.review.take_earlier(row).map(|done| app.tell(done, "this item has no earlier work to take"))
}
