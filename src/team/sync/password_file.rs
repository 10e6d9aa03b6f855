//! libpq's password file: lines of `host:port:database:user:password`.

use std::fs;
use std::path::Path;

use crate::error::{Error, Result};

/// Empty if there is none. One that others can read is not used, as in libpq.
pub fn read(path: &Path) -> Result<String> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(String::new()) };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o077 != 0 {
        let shown = path.display();
        return Err(
            Error::new(format!("{shown} is not used, as others can read it")).hint(format!("chmod 600 {shown}"))
        );
    }
    let bytes = fs::read(path).map_err(|error| Error::file("read", path, error))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The password on the first line that fits.
pub fn find(file: &str, wanted: [&str; 4]) -> Option<String> {
    file.lines().filter(|line| !line.starts_with('#')).find_map(|line| {
        let fields = fields(line);
        let fits = fields.iter().zip(wanted).all(|(field, wanted)| field == "*" || field == wanted);
        fields.into_iter().nth(4).filter(|_| fits)
    })
}

fn fields(line: &str) -> Vec<String> {
    let (mut fields, mut field, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            ':' => fields.push(std::mem::take(&mut field)),
            '\\' => field.push(characters.next().unwrap_or('\\')),
            _ => field.push(character),
        }
    }
    fields.push(field);
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_line_that_fits_gives_the_password() {
        let file = "#*:*:*:*:no\r\n*:*\r\ndb:5432:other:ana:no\r\n\\:\\:1:*:*:ana:a\\:b\\\\\r\n*:5432:*:ana:last\r\n";
        assert_eq!(find(file, ["::1", "5432", "reviews", "ana"]).unwrap(), "a:b\\");
        assert_eq!(find(file, ["db", "5432", "reviews", "ana"]).unwrap(), "last");
        assert_eq!(find(file, ["db", "5432", "reviews", "ben"]), None);
    }
}
