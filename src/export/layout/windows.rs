//! Cutting a run of tokens into overlapping windows that keep every span whole.

use std::ops::Range;

/// Windows of up to `room` tokens that share at least `stride`, which is less than `room`.
/// Each span that is no longer than `room` lies whole in one of them.
pub fn cover(tokens: usize, room: usize, stride: usize, spans: &[Range<usize>]) -> Vec<Range<usize>> {
    let (mut windows, mut start) = (Vec::new(), 0);
    loop {
        let end = tokens.min(start + room);
        windows.push(start..end);
        if end == tokens {
            return windows;
        }
        let cut = spans.iter().filter(|span| span.start > start && span.end > end && span.len() <= room);
        start = cut.map(|span| span.start).fold(end - stride, usize::min);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_window_starts_early_for_a_span_that_the_last_one_cut() {
        assert_eq!(cover(20, 10, 2, &[]), [0..10, 8..18, 16..20]);
        assert_eq!(cover(20, 10, 2, &[1..3, 5..12]), [0..10, 5..15, 13..20]);
    }

    proptest! {
        #[test]
        fn every_token_and_span_is_in_a_window(
            tokens in 1..60usize,
            (room, stride) in (1..12usize).prop_flat_map(|room| (Just(room), 0..room)),
            spans in prop::collection::vec((0..60usize, 1..12usize), 0..8),
        ) {
            let fitting = spans.into_iter().filter(|(start, length)| start + length <= tokens && *length <= room);
            let spans: Vec<_> = fitting.map(|(start, length)| start..start + length).collect();
            let windows = cover(tokens, room, stride, &spans);
            prop_assert!(windows.iter().all(|window| window.len() <= room));
            prop_assert!(windows.windows(2).all(|pair| pair[0].end - pair[1].start >= stride));
            for part in spans.into_iter().chain((0..tokens).map(|token| token..token + 1)) {
                prop_assert!(windows.iter().any(|window| window.start <= part.start && part.end <= window.end));
            }
        }
    }
}
