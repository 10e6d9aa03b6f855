//! Parquet and xlsx, which any export that would be JSON Lines can be written as.

use std::io::Write;
use std::path::Path;

use super::Format;
use crate::error::{Error, Result};
use crate::format::{Origin, Rows, parquet, xlsx};

pub fn write(container: Format, rows: &Rows, origin: Option<&Origin>, out: &mut dyn Write) -> Result<()> {
    if container == Format::Xlsx { xlsx::write(rows, origin, out) } else { parquet::write(rows, origin, out) }
}

/// Writes a layout as it is, unless the output's name asks for Parquet or xlsx.
pub fn layout(
    format: Format,
    path: Option<&Path>,
    out: &mut dyn Write,
    render: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Some(container) = path.and_then(Format::of_extension).filter(|container| container.is_binary()) else {
        return render(out);
    };
    if !format.suffix().ends_with(".jsonl") {
        return Err(Error::usage(format!("{} cannot be written as {}", format.name(), container.name()))
            .hint(format!("give the output a name such as {}", format.suffix())));
    }
    write(container, &Rows::gather(Vec::new(), render)?, None, out)
}
