//! Editing in the user's own editor, through a private temporary file.

use std::fs;
use std::process::Command;

use crate::error::{Error, Result};
use crate::text::diff::{restore_line_ends, with_plain_line_ends};
use crate::tui::app::{App, Effect};

pub fn edit(app: &mut App) -> Result<()> {
    let original = app.page()?.workable()?.text.clone();
    app.effect = Some(Effect::Outside(Box::new(move |app| {
        let (edited, trouble) = run_editor(&app.settings.editor, &original)?;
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

/// The text, and any reason not to save it unasked, such as a dropped connection.
fn run_editor(command_line: &str, original: &str) -> Result<(String, Option<String>)> {
    let unusable = |cause: String| {
        Error::new(format!("cannot run the editor \"{command_line}\": {cause}"))
            .hint("set $EDITOR, or press e to edit here")
    };
    let words = shell_words::split(command_line).map_err(|error| unusable(error.to_string()))?;
    let (program, arguments) = words.split_first().ok_or_else(|| unusable("it is empty".into()))?;
    // A folder of its own keeps the editor's swap and backup files private, and takes them away after.
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("curate-").tempdir()?;
    let path = folder.path().join("text.txt");
    let plain = with_plain_line_ends(original);
    let mut file = tempfile::NamedTempFile::new_in(&folder)?;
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
    let edited = with_plain_line_ends(&String::from_utf8_lossy(&bytes));
    // Most editors end the last line, whether or not it was ended before.
    let edited = edited.strip_suffix('\n').filter(|_| !plain.ends_with('\n')).unwrap_or(&edited);
    Ok((restore_line_ends(original, edited), trouble))
}
