//! Which of the theme's styles a mark or a message takes.

use ratatui::style::Style;

use crate::text::ByteRange;
use crate::tui::app::Tone;
use crate::tui::pane::Ink;
use crate::tui::theme::Theme;

/// The look of a cell under these marks.
pub fn style_of<'m>(marks: impl Iterator<Item = &'m (ByteRange, Ink)> + Clone, theme: &Theme) -> Style {
    let is_span = |(_, ink): &&(ByteRange, Ink)| ink.is_current().is_some();
    // What Enter would confirm shows whole, whatever lies under it.
    if marks.clone().any(|(_, ink)| matches!(ink, Ink::Suggestion { is_current: true })) {
        return theme.current_suggestion;
    }
    let spans = marks.clone().filter(is_span).count();
    let shown = marks.clone().filter(|(_, ink)| spans == 0 || ink.is_current().is_some());
    let style = shown.fold(Style::new(), |style, (_, ink)| style.patch(ink_style(*ink, theme)));
    if spans > 1 { style.patch(theme.overlap) } else { style }
}

pub fn ink_style(ink: Ink, theme: &Theme) -> Style {
    match ink {
        Ink::Span { colour, is_current: true } => theme.label(colour).patch(theme.current_span),
        Ink::Span { colour, .. } => theme.label(colour),
        Ink::Suggestion { is_current: true } => theme.current_suggestion,
        Ink::Suggestion { .. } | Ink::OtherSuggestion => theme.suggestion,
        Ink::Missed { is_current: true } => theme.missed.patch(theme.current_span),
        Ink::Missed { .. } => theme.missed,
        Ink::OtherSpan => theme.other_span,
        Ink::Hit => theme.hit,
        Ink::Passage => theme.passage,
        Ink::Unsupported => theme.unsupported,
        Ink::Finding => theme.finding,
        Ink::Added => theme.added,
        Ink::Removed => theme.removed,
    }
}

pub fn tone_style(tone: Tone, theme: &Theme) -> Style {
    match tone {
        Tone::Plain => Style::new(),
        Tone::Quiet => theme.muted,
        Tone::Warning => theme.flagged,
        Tone::Error => theme.error,
    }
}
