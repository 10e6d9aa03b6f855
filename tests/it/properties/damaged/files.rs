//! Whole files: opened, indexed, read, exported, edited and exported again.

use clap::ValueEnum;
use curate::error::Result;
use curate::export::{self, Format, Request};
use curate::predictions;
use curate::progress::Progress;
use curate::review::{Options, Review};
use curate::text::Offsets;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::super::{config, items};
use super::{damaged, explained, seeds};
use crate::support::Sandbox;

fn open(sandbox: &Sandbox, name: &str) -> Result<Review> {
    let mut review =
        Review::open(Options { input: sandbox.path(name), reviewer: "tester".into(), ..Options::default() })?;
    review.finish_reading(&Progress::default())?;
    review.dataset.unrecognised().map_or(Ok(review), Err)
}

fn exported(review: &Review, format: Option<Format>) -> Result<Vec<u8>> {
    let request =
        Request { format, query: review.query("is:any").unwrap(), ..Request::new(review.options().review_path()) };
    let mut bytes = Vec::new();
    export::export(review, &request, &mut bytes, &Progress::default()).map(|_| bytes)
}

#[test]
fn every_seed_opens_without_a_problem() {
    for seed in seeds::TABLES {
        let review = open(&Sandbox::with("data", seed), "data").unwrap();
        assert!(
            items(&review).iter().all(|item| item.unreadable.is_none() && item.all_problems().is_empty()),
            "{seed}"
        );
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_file_is_refused_or_comes_back(file in damaged(seeds::TABLES), format in select(Format::value_variants())) {
        let sandbox = Sandbox::with("data", &file);
        let Some(review) = explained(open(&sandbox, "data")) else { return Ok(()) };
        let is_readable = items(&review).iter().all(|item| item.unreadable.is_none());
        let table = &review.dataset.table;
        let own = explained(exported(&review, None)).map(|bytes| String::from_utf8(bytes).unwrap());
        if is_readable && !review.index.is_empty() && (!table.input.is_spooled() || table.tool().is_some()) {
            prop_assert_eq!(own, Some(file));
        }
        explained(exported(&review, Some(format)));
    }

    #[test]
    fn an_edit_is_refused_or_reaches_the_export(file in damaged(seeds::TABLES), which: Index, at: Index) {
        let sandbox = Sandbox::with("data", &file);
        let Some(mut review) = explained(open(&sandbox, "data")) else { return Ok(()) };
        let readable = review.rows().zip(items(&review)).find(|(_, item)| item.unreadable.is_none());
        let Some((row, item)) = readable else { return Ok(()) };
        let text = which.get(&item.texts);
        let before: String = text.text.chars().take(at.index(text.text.chars().count() + 1)).collect();
        let new = [&before, "🤒zz", &text.text[before.len()..]].concat();
        if explained(review.rewrite(row, &text.name, &new)).is_some()
            && let Some(bytes) = explained(exported(&review, None))
        {
            prop_assert!(String::from_utf8(bytes).unwrap().contains("zz"));
        }
    }

    #[test]
    fn a_brat_folder_is_read_and_exported(ann in damaged(seeds::BRAT), mark in "\u{feff}?") {
        let sandbox = Sandbox::with("in/a.txt", format!("{mark}né rash\nand fever"));
        sandbox.write("in/a.ann", &ann);
        let Some(review) = explained(open(&sandbox, "in")) else { return Ok(()) };
        if review.item(0).unwrap().unreadable.is_none() {
            sandbox.run("export in --where is:any -o out");
            prop_assert_eq!(sandbox.read("out/a.ann"), ann);
        }
    }

    #[test]
    fn predictions_are_refused_or_fit_their_texts(file in damaged(seeds::PREDICTIONS)) {
        let sandbox = Sandbox::with("data", "id,text,spans\n1,né rash,[]\n2,a fever,[]\n");
        sandbox.write("predicted", file);
        let (review, path) = (sandbox.review("data"), sandbox.path("predicted"));
        let read = predictions::for_rows(&review, &path, &[0, 1], &[0, 1], 0.5, &Progress::default());
        for (row, predicted) in explained(read).into_iter().flatten() {
            let text = Offsets::new(["né rash", "a fever"][row as usize]);
            prop_assert!(predicted.spans.iter().all(|span| text.quote(&span.ranges).is_some()));
        }
    }
}
