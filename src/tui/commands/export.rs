//! Exporting from the reviewer.

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

use crate::error::{Error, Result};
use crate::export::{self, Format, Options, Request, TokenOptions, Unfit};
use crate::tui::app::{App, Mode};
use crate::tui::command::{Context, Topic, command};
use crate::tui::dialog::{Choice, Confirm, Picker, Prompt};
use crate::tui::editor::Editor;

pub const EXPORTING: Topic = Topic {
    title: "Exporting",
    context: Context::Browse,
    commands: &[
        command("export", "X", "write the accepted items to a file; its extension sets the format", |app| {
            ask(app, Wish::default())
        })
        .on_whole_view(),
        command("export-view", "", "the same, for the accepted items in the view", |app| {
            ask(app, Wish { view_only: true, ..Wish::default() })
        })
        .on_whole_view(),
        command("export-as", "", "pick a format, such as spans or tokens, then export", |app| {
            pick_format(app, Flags::default())
        })
        .on_whole_view(),
        command("export-with", "", "the same, after flags such as --split 80/10/10 or --unfit skip", ask_for_flags)
            .on_whole_view(),
    ],
};

#[derive(Default)]
struct Wish {
    view_only: bool,
    format: Option<Format>,
    tokens: TokenOptions,
    flags: Flags,
}

#[derive(Default, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Flags {
    #[arg(long, default_value = "refuse")]
    unfit: Unfit,
    #[command(flatten)]
    options: Options,
}

fn ask_for_flags(app: &mut App) -> Result<()> {
    app.mode = Mode::Prompt(Prompt {
        label: "Export flags",
        editor: Editor::suggesting("--split 80/10/10 --card"),
        then: Box::new(|app, typed| {
            let flags = Flags::try_parse_from(typed.split_whitespace()).map_err(|error| {
                Error::usage(error.to_string().lines().next().unwrap_or("").trim_start_matches("error: "))
                    .hint("curate export --help describes the flags")
            })?;
            pick_format(app, flags)
        }),
    });
    Ok(())
}

fn pick_format(app: &mut App, flags: Flags) -> Result<()> {
    let choice = |format: &Format| Choice { name: format.name(), detail: format.about(), ..Choice::default() };
    let choices = Format::value_variants().iter().map(choice).collect();
    let then = move |app: &mut App, name: String| match Format::from_str(&name, false).map_err(Error::new)? {
        Format::Tokens => ask_for_tokenizer(app, flags),
        format => ask(app, Wish { format: Some(format), flags, ..Wish::default() }),
    };
    app.mode = Mode::Pick(Picker::new("Export as", choices, |_| None, Box::new(then)));
    Ok(())
}

fn ask_for_tokenizer(app: &mut App, flags: Flags) -> Result<()> {
    app.mode = Mode::Prompt(Prompt {
        label: "Tokenizer file",
        editor: Editor::suggesting("tokenizer.json"),
        then: Box::new(move |app, typed| {
            let path = app.settings.expand_home(typed.trim());
            path.metadata().map_err(|error| Error::file("read", &path, error))?;
            let tokens = TokenOptions { tokenizer: Some(path), ..TokenOptions::default() };
            ask(app, Wish { format: Some(Format::Tokens), tokens, flags, ..Wish::default() })
        }),
    });
    Ok(())
}

fn ask(app: &mut App, wish: Wish) -> Result<()> {
    let is_stream = app.review.dataset.table.input.is_stream;
    let input = if is_stream { std::path::Path::new("piped") } else { app.review.dataset.path() };
    let suggested = match wish.format {
        Some(format) => input.with_extension(format.suffix()),
        None if input.is_dir() => {
            let suffix = Format::of(&app.review.dataset.table).suffix();
            std::path::absolute(input)?.components().as_path().with_added_extension(suffix)
        }
        None if is_stream || app.review.dataset.table.input.is_spooled() => {
            input.with_extension(Format::of(&app.review.dataset.table).suffix())
        }
        None => input.with_extension("reviewed").with_added_extension(input.extension().unwrap_or_default()),
    };
    app.mode = Mode::Prompt(Prompt {
        label: "Export to",
        editor: Editor::suggesting(&suggested.to_string_lossy()),
        then: Box::new(move |app, typed| {
            let out = app.settings.expand_home(typed.trim());
            if out.as_os_str().is_empty() {
                return Err(Error::new("the export needs a file name").hint("type one such as reviewed.jsonl"));
            }
            export::check_destination(&app.review, &app.review.options().review_path(), &out)?;
            let paths = wish.flags.options.split.as_ref().map_or(vec![out.clone()], |shares| shares.paths(&out));
            match paths.iter().find(|path| Path::exists(path)) {
                Some(existing) => {
                    let question = format!("{} exists. Replace it?", existing.display());
                    app.mode =
                        Mode::Confirm(Confirm { question, then: Box::new(move |app, ()| start(app, out, wish)) });
                    Ok(())
                }
                None => start(app, out, wish),
            }
        }),
    });
    Ok(())
}

fn start(app: &mut App, out: PathBuf, wish: Wish) -> Result<()> {
    let view = wish.view_only.then(|| app.view.clone());
    let request = Request {
        out: Some(out),
        format: wish.format,
        tokens: wish.tokens,
        unfit: wish.flags.unfit,
        options: wish.flags.options,
        // The team's edits must not get into what the reviewer's own checks have worked out.
        checker: if app.review.others().next().is_some() { app.checker.apart() } else { app.checker.clone() },
        ..Request::new(app.review.options().review_path())
    };
    app.start_task(
        "exporting",
        move |review, progress| {
            let (team, mut rows) = (review.as_team(), review.rows_in_share());
            rows.retain(|&row| {
                Format::scope(request.format).contains(&team.verdict(row).status)
                    && view.as_ref().is_none_or(|view| view.position(row).is_some())
            });
            export::export_rows(&team, &request, rows, &mut std::io::sink(), progress)
        },
        |app, report| {
            let share = app.review.share().map_or(String::new(), |share| format!("{share}: "));
            app.say(share + &report.lines().join("; "));
            Ok(())
        },
    );
    Ok(())
}
