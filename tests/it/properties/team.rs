//! However a team's reviews meet, they end in one state.

use std::collections::BTreeMap;
use std::fmt::Debug;

use curate::error::{Error, Result};
use curate::model::Mapping;
use curate::progress::Progress;
use curate::review::{Options, Review};
use curate::team::sync::{Entry, Known, Server, sync};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::files::COLUMNS;
use super::steps::{Step, steps};
use crate::support::Sandbox;

/// Ana works on two machines.
const REVIEWERS: [&str; 4] = ["ana", "ben", "cy", "ana"];

/// Unlike a database, it keeps the writes of a sync that is cut off.
#[derive(Clone, Debug, Default, PartialEq)]
struct Memory {
    datasets: BTreeMap<String, Known>,
    sheets: BTreeMap<(String, i64), (Entry, Vec<u8>)>,
}

struct Line<'m> {
    memory: &'m mut Memory,
    writes_left: usize,
}

impl Line<'_> {
    fn write(&mut self, change: impl FnOnce(&mut Memory)) -> Result<()> {
        self.writes_left = self.writes_left.checked_sub(1).ok_or_else(|| Error::new("cut off"))?;
        change(self.memory);
        Ok(())
    }
}

impl Server for Line<'_> {
    fn datasets(&mut self) -> Result<Vec<Known>> {
        Ok(self.memory.datasets.values().cloned().collect())
    }

    fn entries(&mut self, dataset: &str) -> Result<Vec<Entry>> {
        let rows = self.memory.sheets.iter().filter(|((name, _), _)| name == dataset);
        Ok(rows.map(|(_, (entry, _))| entry.clone()).collect())
    }

    fn body(&mut self, dataset: &str, id: i64) -> Result<Vec<u8>> {
        Ok(self.memory.sheets[&(dataset.into(), id)].1.clone())
    }

    fn put_dataset(&mut self, dataset: &Known) -> Result<()> {
        self.write(|memory| _ = memory.datasets.insert(dataset.name.clone(), dataset.clone()))
    }

    fn put(&mut self, dataset: &str, entry: &Entry, body: &[u8]) -> Result<()> {
        self.write(|memory| _ = memory.sheets.insert((dataset.into(), entry.id), (entry.clone(), body.into())))
    }

    fn delete(&mut self, dataset: &str, id: i64) -> Result<()> {
        self.write(|memory| _ = memory.sheets.remove(&(dataset.into(), id)))
    }

    fn finish(mut self) -> Result<()> {
        self.write(|_| ())
    }
}

#[derive(Clone, Debug)]
enum Event {
    Work(Vec<Step>),
    Classify(Index, &'static str),
    Write(Index),
    Settle(Index, Index),
    Undo,
    Restart,
    Merge(usize),
    Sync { writes: usize },
}

fn machine() -> impl Strategy<Value = usize> {
    0..REVIEWERS.len()
}

fn exchange() -> impl Strategy<Value = Event> {
    let writes = prop_oneof![Just(usize::MAX), 0..4usize];
    prop_oneof![machine().prop_map(Event::Merge), writes.prop_map(|writes| Event::Sync { writes })]
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        4 => steps().prop_map(|steps| Event::Work(steps.into_iter().take(3).collect())),
        1 => (any::<Index>(), select(&["mild", "grave"])).prop_map(|(row, class)| Event::Classify(row, class)),
        1 => any::<Index>().prop_map(Event::Write),
        2 => any::<(Index, Index)>().prop_map(|(row, answer)| Event::Settle(row, answer)),
        1 => Just(Event::Undo),
        1 => Just(Event::Restart),
        6 => exchange(),
    ]
}

struct World {
    sandbox: Sandbox,
    reviews: Vec<Review>,
    server: Memory,
}

fn open(sandbox: &Sandbox, machine: usize) -> Review {
    let mapping = Mapping { class: Some("severity".into()), ..Mapping::default() };
    let (input, reviewer) = (sandbox.path(format!("{machine}.csv")), REVIEWERS[machine].into());
    let mut review = Review::open(Options { input, reviewer, mapping, ..Options::default() }).unwrap();
    review.finish_reading(&Progress::default()).unwrap();
    review.start().unwrap();
    review
}

impl World {
    /// Each machine has the rows in another order, under another name.
    fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut rows = ["Ice it?,Yes 20 min,mild\n", "发热?,Drink water,mild\n", "Chest pain?,Call now,grave\n"];
        let start = |machine| {
            rows.rotate_left(1);
            sandbox.write(format!("{machine}.csv"), format!("{},severity\n{}", COLUMNS.join(","), rows.concat()));
            open(&sandbox, machine)
        };
        Self { reviews: (0..REVIEWERS.len()).map(start).collect(), sandbox, server: Memory::default() }
    }

    /// The same reviews and server, to go on from in another way.
    fn copy(&self) -> Self {
        let sandbox = Sandbox::new();
        for name in self.sandbox.files() {
            sandbox.write(&name, std::fs::read(self.sandbox.path(&name)).unwrap());
        }
        let reviews = (0..REVIEWERS.len()).map(|machine| open(&sandbox, machine)).collect();
        Self { sandbox, reviews, server: self.server.clone() }
    }

    fn happen(&mut self, machine: usize, event: &Event) {
        let review = &mut self.reviews[machine];
        let rows = Vec::from_iter(review.rows());
        match event {
            Event::Work(steps) => steps.iter().for_each(|step| step.take(review)),
            Event::Classify(row, class) => _ = review.classify(&[*row.get(&rows)], class).unwrap(),
            Event::Write(beside) => {
                let row = review.add_item(Some(*beside.get(&rows))).unwrap();
                review.rewrite(row, COLUMNS[0], "A new question?").unwrap();
            }
            Event::Settle(row, which) => {
                let disputed = review.disputed_rows();
                let Some(&row) = (!disputed.is_empty()).then(|| row.get(&disputed)) else { return };
                let seen = Vec::from_iter(review.answers_to(row).into_iter().map(|(_, answer)| answer));
                review.settle_dispute(row, "someone", which.get(&seen), &seen).unwrap();
                assert!(!review.is_disputed(row));
            }
            Event::Undo => _ = review.undo().unwrap(),
            Event::Restart => *review = open(&self.sandbox, machine),
            Event::Merge(from) => {
                let offer = review.offer_in(&self.sandbox.path(format!("{from}.csv.curate"))).unwrap();
                review.merge(&offer).unwrap();
            }
            Event::Sync { writes } => {
                let outcome = sync(review, None, || Ok(Line { memory: &mut self.server, writes_left: *writes }));
                assert!(outcome.as_ref().err().is_none_or(|error| error.message == "cut off"), "{outcome:?}");
            }
        }
    }

    /// Twice round, so that the first hears of the last.
    fn go_round(&mut self, order: &[usize], exchange: impl Fn(usize) -> Event) {
        let mut previous = order[order.len() - 1];
        for &machine in order.iter().chain(order) {
            self.happen(machine, &exchange(std::mem::replace(&mut previous, machine)));
        }
    }

    fn versions(&self) -> Vec<i64> {
        self.reviews.iter().map(|review| review.version()).collect()
    }
}

/// By key: each reviewer's answer, and what the team makes of them.
fn team_state(review: &Review) -> impl PartialEq + Debug + use<> {
    let team = review.as_team();
    let state = |row| {
        let answers = review.answers_to(row).into_iter();
        let answers = answers.map(|(name, one)| (name.to_owned(), one.fingerprint(), one.independent().fingerprint()));
        let item = team.item(row).unwrap();
        let mut spans =
            Vec::from_iter(item.spans.iter().cloned().map(|span| (span.within, span.ranges, span.label, span.quote)));
        spans.sort();
        let said = (item.verdict, super::texts(&item), spans, item.class, item.tags, item.comment);
        (review.index.keys[row as usize], (Vec::from_iter(answers), review.is_disputed(row), said))
    };
    // An item written by hand, and then emptied, stays blank and pending wherever it has been.
    let rows = review.rows().filter(|&row| review.reviewers_of(row).next().is_some());
    (review.editions(), BTreeMap::from_iter(rows.map(state)))
}

fn order() -> impl Strategy<Value = Vec<usize>> {
    Just(Vec::from_iter(0..REVIEWERS.len())).prop_shuffle()
}

proptest! {
    #![proptest_config(super::config())]

    #[test]
    fn any_order_of_merges_and_syncs_ends_in_the_same_state(
        history in prop::collection::vec((machine(), event()), 4..30),
        exchanges in prop::collection::vec((machine(), exchange()), 0..8),
        orders in [order(), order()],
    ) {
        let mut by_sync = World::new();
        history.iter().for_each(|(machine, event)| by_sync.happen(*machine, event));
        let whole = |_| Event::Sync { writes: usize::MAX };
        let mut by_merge = by_sync.copy();
        exchanges.iter().for_each(|(machine, event)| by_sync.happen(*machine, event));
        by_sync.go_round(&orders[0], whole);
        // After an undone takeover, only the server may have an edition.
        by_merge.happen(orders[1][0], &whole(0));
        by_merge.go_round(&orders[1], Event::Merge);

        let expected = team_state(&by_sync.reviews[0]);
        for review in by_sync.reviews.iter().chain(&by_merge.reviews) {
            prop_assert_eq!(&team_state(review), &expected);
        }
        prop_assert_eq!(by_sync.server.sheets.len(), by_sync.reviews[0].editions().len());

        let before = (by_sync.versions(), by_sync.server.clone());
        by_sync.go_round(&orders[1], Event::Merge);
        by_sync.go_round(&orders[1], whole);
        prop_assert_eq!((by_sync.versions(), by_sync.server), before);
    }
}
