//! Labels and classes: the digit keys, and changing the set across the dataset.

use super::spans::{Purpose, has_span};
use crate::error::{Error, Result};
use crate::model::{Origin, Span};
use crate::review::Renaming;
use crate::text::phrase::{counted, unhyphenated};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Answered, Choice, Confirm, Picker, Prompt};
use crate::tui::editor::Editor;
use crate::tui::page::{Digit, Page};

pub const LABELS: Topic = Topic {
    title: "Labels and classes",
    context: Context::Browse,
    commands: &[
        command(
            "label",
            "1 2 3 4 5 6 7 8 9",
            "mark a span with that label or feature, or give the item that class",
            digit,
        )
        .bar_when(1, "label", |app| {
            app.page.as_ref().is_some_and(|page| page.features.is_empty() && page.digits.len() > 1)
        }),
        command("relabel", "L", "give the current span another label, or move it to another feature", relabel)
            .bar_when(11, "relabel", has_span),
        command("class", "C", "choose the item's class from a list", pick_class),
        command("new-label", "", "add a label", new_label),
        command("rename-label", "", "rename a label in the whole dataset", |app| rename(app, "Rename which label?"))
            .on_whole_view(),
        command("merge-label", "", "merge a label into another in the whole dataset", |app| {
            rename(app, "Merge which label?")
        })
        .on_whole_view(),
    ],
};

impl App {
    fn pressed_digit(&self) -> Result<Digit> {
        let number = self.key.code.as_char().and_then(|digit| digit.to_digit(10)).unwrap_or(1) as usize;
        let found = self.page()?.digits.get(number.saturating_sub(1)).cloned();
        found.ok_or_else(|| Error::new(format!("there is no label {number}")).hint(":new-label adds one"))
    }

    pub fn label_of_digit(&self) -> Result<String> {
        match self.pressed_digit()? {
            Digit::Label(label) => Ok(label),
            _ => Err(Error::new("that digit is not a span label").hint("press it before you start to mark")),
        }
    }

    pub fn pick_label(&mut self, title: &str, then: Answered<String>) -> Result<()> {
        let choices = numbered(self.page()?, self.review.labels(), Digit::Label);
        self.mode = Mode::Pick(Picker::new(title, choices, |_| Some("new label"), then));
        Ok(())
    }
}

/// Names as choices, each with its digit key if it has one.
fn numbered(page: &Page, names: Vec<String>, digit: fn(String) -> Digit) -> Vec<Choice> {
    let key = |name: &String| page.digits.iter().position(|other| *other == digit(name.clone()));
    names
        .into_iter()
        .map(|name| Choice {
            aside: key(&name).map_or(String::new(), |key| (key + 1).to_string()),
            name,
            ..Choice::default()
        })
        .collect()
}

fn digit(app: &mut App) -> Result<()> {
    match app.pressed_digit()? {
        Digit::Label(label) => app.start_jumping(Purpose::New(Some(label))),
        Digit::Class(class) => classify(app, class),
        Digit::Feature(row) => {
            // The words that the reviewer is looking at must stay where they are.
            let scrolls: Vec<usize> = app.page()?.panes.iter().map(|pane| pane.scroll).collect();
            app.show(row);
            app.arrange()?;
            app.page_mut()?.panes.iter_mut().zip(scrolls).for_each(|(pane, scroll)| pane.scroll = scroll);
            app.start_jumping(Purpose::New(None))
        }
    }
}

fn classify(app: &mut App, class: String) -> Result<()> {
    let done = app.review.classify(&app.targets()?, &class)?;
    app.selection.clear();
    app.tell(done, &format!("already {class}"));
    Ok(())
}

fn pick_class(app: &mut App) -> Result<()> {
    if app.review.schema().class.is_none() {
        return Err(Error::new("this dataset has no classes").hint("open it with --classes A,B"));
    }
    let choices = numbered(app.page()?, app.review.classes(), Digit::Class);
    app.mode = Mode::Pick(Picker::new("Class", choices, |_| Some("new class"), Box::new(classify)));
    Ok(())
}

fn relabel(app: &mut App) -> Result<()> {
    let page = app.page()?;
    let (row, old) = (page.row, page.span_or_error()?.clone());
    if page.features.is_empty() {
        let then = move |app: &mut App, label| {
            app.put_span(Some(old.clone()), Span { label, origin: Origin::Reviewer, ..old }, "relabelled")
        };
        return app.pick_label("Relabel as", Box::new(then));
    }
    let features = page.features.iter().filter(|(other, _)| *other != row);
    let features: Vec<_> =
        features.filter_map(|(other, item)| Some((*other, unhyphenated(item.own_label.as_ref()?)))).collect();
    let choices = features.iter().map(|(_, name)| Choice { name: name.clone(), ..Choice::default() }).collect();
    let then = move |app: &mut App, chosen: String| {
        let Some((to, _)) = features.into_iter().find(|(_, name)| *name == chosen) else { return Ok(()) };
        app.review.move_span(row, &old, to).map(|done| app.tell(done, "nothing changed"))
    };
    app.mode = Mode::Pick(Picker::new("Move the span to", choices, |_| None, Box::new(then)));
    Ok(())
}

fn new_label(app: &mut App) -> Result<()> {
    app.mode = Mode::Prompt(Prompt {
        label: "New label",
        editor: Editor::one_line(""),
        then: Box::new(|app, label| {
            app.review.add_label(label.trim()).map(|done| app.tell(done, "that label exists already"))
        }),
    });
    Ok(())
}

fn rename(app: &mut App, title: &str) -> Result<()> {
    let choices = numbered(app.page()?, app.review.labels(), Digit::Label);
    if choices.is_empty() {
        return Err(Error::new("there are no labels yet").hint(":new-label adds one"));
    }
    let ask_new_name = |app: &mut App, old: String| {
        let others = numbered(
            app.page()?,
            app.review.labels().into_iter().filter(|label| *label != old).collect(),
            Digit::Label,
        );
        let choices = others.into_iter().map(|choice| Choice { detail: "merge into it".into(), ..choice }).collect();
        let title = format!("Type a new name for {old}, or pick a label");
        app.mode = Mode::Pick(Picker::new(
            title,
            choices,
            |_| Some("new name"),
            Box::new(move |app, new| count_then_rename(app, old, new)),
        ));
        Ok(())
    };
    app.mode = Mode::Pick(Picker::new(title, choices, |_| None, Box::new(ask_new_name)));
    Ok(())
}

fn count_then_rename(app: &mut App, old: String, new: String) -> Result<()> {
    app.start_task("counting", move |review, progress| review.find_renaming(&old, &new, progress), confirm_renaming);
    Ok(())
}

fn confirm_renaming(app: &mut App, renaming: Renaming) -> Result<()> {
    let (verb, to) = if renaming.is_merge { ("Merge", "into") } else { ("Rename", "to") };
    let question = format!("{verb} {} {to} {} on {}?", renaming.old, renaming.new, counted(renaming.spans, "span"));
    let then = |app: &mut App, ()| {
        let carry_out = |app: &mut App, plan| app.review.carry_out(plan).map(|done| app.tell(done, "nothing changed"));
        app.start_task("relabelling", |review, progress| review.plan_renaming(renaming, progress), carry_out);
        Ok(())
    };
    app.mode = Mode::Confirm(Confirm { question, then: Box::new(then) });
    Ok(())
}
