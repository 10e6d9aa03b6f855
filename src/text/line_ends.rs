//! Editing a text whatever its line ends, and keeping them.

use super::diff::Diff;

/// The text with every line end written as `\n`, as editors want it.
pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Undoes [`with_plain_line_ends`] after an edit: old line ends stay as they were, new ones follow the first.
pub fn restore_line_ends(original: &str, edited: &str) -> String {
    if !original.contains('\r') {
        return edited.to_owned();
    }
    let mut endings = Vec::new();
    let mut rest = original;
    while let Some(at) = rest.find(['\r', '\n']) {
        let length = if rest[at..].starts_with("\r\n") { 2 } else { 1 };
        endings.push(&rest[at..at + length]);
        rest = &rest[at + length..];
    }
    let plain = with_plain_line_ends(original);
    let diff = Diff::new(&plain, edited);
    let kept: std::collections::HashMap<usize, &str> = std::iter::zip(plain.match_indices('\n'), &endings)
        .filter_map(|((at, _), ending)| Some((diff.follow(&(at..at + 1))?.start, *ending)))
        .collect();
    let mut restored = String::with_capacity(edited.len());
    for (at, c) in edited.char_indices() {
        match c {
            '\n' => restored += kept.get(&at).unwrap_or(&endings[0]),
            _ => restored.push(c),
        }
    }
    restored
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn mixed_line_ends_survive_an_edit() {
        assert_eq!(restore_line_ends("a\r\nb\nc", "a x\nb\nc\nd"), "a x\r\nb\nc\r\nd");
    }

    proptest! {
        #[test]
        fn an_unchanged_text_gets_its_line_ends_back(text in "[ab\r\n]{0,20}") {
            prop_assert_eq!(restore_line_ends(&text, &with_plain_line_ends(&text)), text);
        }
    }
}
