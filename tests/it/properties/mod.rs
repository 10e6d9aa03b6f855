//! What holds for any file and any review of it. `PROPTEST_CASES` sets how many are tried.

mod damaged;
mod files;
mod steps;
mod team;

use curate::export::{self, Format, Request};
use curate::model::Item;
use curate::progress::Progress;
use curate::review::Review;
use proptest::prelude::*;

use crate::support::Sandbox;
use files::{COLUMNS, File, file};
use steps::{Step, steps};

fn reviewed(file: &File, steps: &[Step]) -> (Sandbox, Review) {
    let sandbox = file.saved();
    let mut review = sandbox.review(file.name());
    steps.iter().for_each(|step| step.take(&mut review));
    (sandbox, review)
}

fn items(review: &Review) -> Vec<Item> {
    review.rows().map(|row| review.item(row).unwrap()).collect()
}

fn export_all(review: &Review, format: Option<Format>) -> String {
    let (query, review_path) = (review.query("is:any").unwrap(), review.options().review_path());
    let mut bytes = Vec::new();
    let request = Request { format, query, ..Request::new(review_path) };
    export::export(review, &request, &mut bytes, &Progress::default()).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn texts(item: &Item) -> [String; 2] {
    COLUMNS.map(|column| item.text(column).unwrap().text.clone())
}

fn texts_and_spans(review: &Review) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let content = |item: Item| {
        let texts = texts(&item);
        let mut spans: Vec<_> =
            item.spans.into_iter().map(|span| (span.within, span.ranges, span.label, span.quote)).collect();
        spans.sort();
        (texts, spans)
    };
    items(review).into_iter().map(content).collect()
}

fn config() -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(48, |cases| cases.parse().unwrap());
    ProptestConfig { cases, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_file_is_read_as_written_and_exported_byte_for_byte(file in file()) {
        let (_sandbox, review) = reviewed(&file, &[]);
        let written: Vec<_> = file.rows.iter().map(|row| row.cells.clone()).collect();
        prop_assert_eq!(items(&review).iter().map(texts).collect::<Vec<_>>(), written);
        prop_assert_eq!(export_all(&review, None), file.contents());
    }

    #[test]
    fn undoing_everything_restores_the_start_and_redoing_it_the_end(file in file(), steps in steps()) {
        let start = items(&file.saved().review(file.name()));
        let (_sandbox, mut review) = reviewed(&file, &steps);
        let end = items(&review);
        let undone = std::iter::from_fn(|| review.undo().unwrap()).count();
        prop_assert_eq!(items(&review), start);
        prop_assert_eq!(export_all(&review, None), file.contents());
        for _ in 0..undone {
            review.redo().unwrap();
        }
        prop_assert_eq!(items(&review), end);
    }

    #[test]
    fn reopening_equals_memory(file in file(), steps in steps()) {
        let (sandbox, review) = reviewed(&file, &steps);
        let reopened = sandbox.review(file.name());
        prop_assert_eq!(items(&reopened), items(&review));
        prop_assert_eq!(reopened.counts(), review.counts());
        prop_assert_eq!(sandbox.read(file.name()), file.contents());
    }

    #[test]
    fn shuffling_rows_keeps_decisions(
        (file, shuffled) in file().prop_flat_map(|file| (Just(file.clone()), Just(file.rows).prop_shuffle())),
        steps in steps(),
    ) {
        let in_any_order = |review: &Review| {
            let mut all: Vec<_> = items(review).iter().map(|item| format!("{item:?}")).collect();
            all.sort();
            all
        };
        let (sandbox, review) = reviewed(&file, &steps);
        let before = in_any_order(&review);
        let mut file = file;
        file.rows = shuffled;
        sandbox.write(file.name(), file.contents());
        prop_assert_eq!(in_any_order(&sandbox.review(file.name())), before);
    }

    #[test]
    fn any_export_reopens_with_the_same_texts_and_spans(file in file(), steps in steps()) {
        let (sandbox, review) = reviewed(&file, &steps);
        for format in [None, Some(Format::Csv), Some(Format::Tsv), Some(Format::Jsonl), Some(Format::Json)] {
            let name = format!("out.{}", format.unwrap_or(Format::of(&review.dataset.table)).name());
            let exported = export_all(&review, format);
            sandbox.write(&name, &exported);
            prop_assert_eq!(texts_and_spans(&sandbox.review(&name)), texts_and_spans(&review), "{:?}", exported);
        }
    }
}
