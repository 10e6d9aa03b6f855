//! Finding the files that lie beside an input and belong with it.

use std::path::{Path, PathBuf};

use super::JoinSpec;
use crate::format::is_named_as_table;

impl JoinSpec {
    pub fn expected_stem(&self, input: &Path) -> Option<String> {
        let Some(prefix) = self.file.strip_suffix('*') else { return Some(self.file.clone()) };
        let rest = input.file_stem()?.to_str()?.strip_prefix(self.beside.as_ref()?.strip_suffix('*')?)?;
        Some(format!("{prefix}{rest}"))
    }

    /// The stem under which the file belongs to this input alone: `reviewed.patient_notes`.
    pub fn private_stem(&self, input: &Path) -> String {
        format!(
            "{}.{}",
            input.file_stem().unwrap_or_default().to_string_lossy(),
            self.file.trim_end_matches(['*', '_'])
        )
    }

    /// The file that opening `input` would join.
    pub fn locate(&self, input: &Path) -> Option<PathBuf> {
        let beside = tables_beside(input);
        let named = |wanted: String| beside.iter().find(|path| lowercase_stem(path) == wanted.to_lowercase()).cloned();
        named(self.private_stem(input)).or_else(|| match self.expected_stem(input) {
            Some(wanted) => named(wanted),
            None => {
                let mut likely =
                    beside.iter().filter(|path| lowercase_stem(path).starts_with(self.file.trim_end_matches('*')));
                likely.next().filter(|_| likely.next().is_none()).cloned()
            }
        })
    }
}

/// The tables in the input's folder, those of its own format first.
pub(super) fn tables_beside(input: &Path) -> Vec<PathBuf> {
    let folder = input.parent().filter(|folder| !folder.as_os_str().is_empty());
    let entries = folder.unwrap_or(Path::new(".")).read_dir().into_iter().flatten().flatten();
    let mut beside: Vec<PathBuf> =
        entries.map(|entry| input.with_file_name(entry.file_name())).filter(|path| is_named_as_table(path)).collect();
    beside.sort_by_key(|path| (path.extension() != input.extension(), path.clone()));
    beside
}

pub(super) fn lowercase_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}
