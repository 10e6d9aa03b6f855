//! Editing in the user's own editor, through a private temporary file.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::review::{Draft, OutsideEdit};
use crate::text::line_ends::{restore_line_ends, with_plain_line_ends};
use crate::tui::app::{App, Effect};

const FILE_NAME: &str = "text.txt";

pub fn edit(app: &mut App) -> Result<()> {
    let original = app.page()?.workable()?.text.clone();
    let (key, name) = app.page().map(|page| (page.key, page.focused().name.clone()))?;
    app.effect = Some(Effect::Outside(Box::new(move |app| {
        let folder = private_folder()?;
        app.review.set_outside_edit(Some(&OutsideEdit { key, name, folder: folder.path().to_owned() }));
        let outcome = run_editor(&app.settings.editor, &original, folder.path());
        app.review.set_outside_edit(None);
        let (edited, trouble) = outcome?;
        if let Some(trouble) = trouble {
            if edited == original {
                return Err(Error::new(trouble).hint("nothing was changed"));
            }
            app.warn(format!("{trouble}; Ctrl+S saves what it wrote"));
            return app.edit(Some(&edited));
        }
        // What cannot be saved is put in the editor, and not thrown away.
        app.check_unchanged(&original)
            .and_then(|()| app.save_text(&edited))
            .or_else(|error| app.edit(Some(&edited)).and(Err(error)))
    })));
    Ok(())
}

/// After a kill, what the editor had saved becomes a draft, and its folder goes.
pub fn recover(app: &mut App) -> Result<()> {
    let Some(OutsideEdit { key, name, folder }) = app.review.abandoned_outside_edit() else { return Ok(()) };
    let Some(row) = app.review.row_with_key(key) else { return Ok(()) };
    if let (Some(text), Ok(bytes)) = (app.review.item(row)?.text(&name), fs::read(folder.join(FILE_NAME))) {
        let typed = as_typed(&bytes, &text.text);
        if typed != with_plain_line_ends(&text.text) {
            app.review.set_draft(key, &name, Some(Draft { key, name: name.clone(), text: typed, candidate: None }))?;
        }
    }
    fs::remove_dir_all(folder).ok();
    app.review.set_outside_edit(None);
    Ok(())
}

/// A folder of its own keeps the editor's swap and backup files private, and takes them away after.
fn private_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    Ok(builder.prefix("curate-").tempdir()?)
}

/// With plain line ends. Most editors end the last line, whether or not it was ended before.
fn as_typed(bytes: &[u8], original: &str) -> String {
    let edited = with_plain_line_ends(&String::from_utf8_lossy(bytes));
    edited.strip_suffix('\n').filter(|_| !original.ends_with(['\n', '\r'])).unwrap_or(&edited).to_owned()
}

/// The text, and any reason not to save it unasked, such as a dropped connection.
fn run_editor(command_line: &str, original: &str, folder: &Path) -> Result<(String, Option<String>)> {
    let unusable = |cause: String| {
        Error::new(format!("cannot run the editor \"{command_line}\": {cause}"))
            .hint("set $EDITOR, or press e to edit here")
    };
    let words = shell_words::split(command_line).map_err(|error| unusable(error.to_string()))?;
    let (program, arguments) = words.split_first().ok_or_else(|| unusable("it is empty".into()))?;
    let path = folder.join(FILE_NAME);
    let plain = with_plain_line_ends(original);
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    std::io::Write::write_all(&mut file, plain.as_bytes())?;
    file.persist(&path).map_err(|error| error.error)?;

    let mut editor = Command::new(program);
    // Standard input may be the pipe that the data came through.
    if !std::io::IsTerminal::is_terminal(&std::io::stdin())
        && let Ok(terminal) = fs::File::open("/dev/tty")
    {
        editor.stdin(terminal);
    }
    let status = editor.args(arguments).arg(&path).status().map_err(|error| unusable(error.to_string()))?;
    let bytes = fs::read(&path).map_err(|error| Error::file("read", &path, error))?;
    let trouble = match status.success() {
        true => str::from_utf8(&bytes).is_err().then(|| "the editor did not write UTF-8".into()),
        false => Some(format!("the editor ended with {status}")),
    };
    Ok((restore_line_ends(original, &as_typed(&bytes, original)), trouble))
}
