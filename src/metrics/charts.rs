//! The overview as bar charts, for `curate stats` and the reviewer alike. Each bar knows the query for its items.

use serde::Serialize;

use super::{Overview, Tally};
use crate::model::Status;
use crate::query::quoted;
use crate::text::phrase::number;

const MOST_BARS: usize = 12;

#[derive(Clone, Debug, Serialize)]
pub struct Chart {
    pub title: String,
    pub bars: Vec<Bar>,
    /// The size of a full bar.
    #[serde(skip)]
    pub scale: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bar {
    pub label: String,
    pub size: f64,
    /// The figure beside the bar.
    pub figure: String,
    pub query: String,
    #[serde(skip)]
    pub status: Option<Status>,
}

impl Bar {
    fn counting(label: &str, count: usize, query: String) -> Self {
        Self { label: label.to_owned(), size: count as f64, figure: number(count), query, status: None }
    }

    /// Anything above nothing shows.
    pub fn drawn(&self, scale: f64, cells: usize) -> String {
        "■".repeat(((self.size / scale.max(f64::MIN_POSITIVE)).min(1.0) * cells as f64).ceil() as usize)
    }
}

impl Chart {
    fn new(title: &str, bars: impl IntoIterator<Item = Bar>) -> Self {
        let bars: Vec<Bar> = bars.into_iter().collect();
        Self { title: title.to_owned(), scale: bars.iter().map(|bar| bar.size).fold(0.0, f64::max), bars }
    }

    fn of_tally(title: &str, tally: &Tally, query: impl Fn(&str) -> String) -> Self {
        let all: Vec<(&str, usize)> = tally.commonest_first();
        let title = if all.len() > MOST_BARS {
            format!("{title} (the commonest {MOST_BARS} of {})", number(all.len()))
        } else {
            title.to_owned()
        };
        Self::new(&title, all.into_iter().take(MOST_BARS).map(|(name, count)| Bar::counting(name, count, query(name))))
    }
}

impl Overview {
    /// Those that have anything to show.
    pub fn charts(&self) -> Vec<Chart> {
        let share = |count: usize| {
            format!("{} · {}%", number(count), (count * 100).checked_div(self.counts.items).unwrap_or(0))
        };
        let by_status = Status::ALL
            .map(|status| (status.name(), self.counts.of(status), format!("is:{}", status.name()), Some(status)));
        let others = [
            ("decided in bulk", self.decided_in_bulk, "is:bulk"),
            ("edited", self.edited, "is:edited"),
            ("unreadable", self.unreadable, "is:unreadable"),
            ("problems", self.with_problems, "has:problem"),
        ];
        let others = others
            .into_iter()
            .filter(|(_, count, _)| *count > 0)
            .map(|(name, count, query)| (name, count, query.to_owned(), None));
        let progress = by_status.into_iter().chain(others).map(|(name, count, query, status)| Bar {
            figure: share(count),
            status,
            ..Bar::counting(name, count, query)
        });
        let mut charts = vec![
            Chart { scale: self.counts.items as f64, ..Chart::new("Progress", progress) },
            Chart::of_tally("Findings", &self.findings, |check| format!("check:{}", quoted(check))),
            Chart::of_tally("Reasons to reject", &self.reject_reasons, |tag| {
                format!("is:rejected tag:{}", quoted(tag))
            }),
        ];
        charts.extend(self.acceptance.iter().map(|(column, values)| {
            let mut values: Vec<_> = values.iter().collect();
            values.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.items));
            values.truncate(MOST_BARS * 2);
            // Round 10 comes after round 9.
            values.sort_by_key(|(value, _)| (value.parse::<i64>().ok(), *value));
            let bars = values.into_iter().map(|(value, counts)| {
                let decided = counts.accepted + counts.rejected;
                let rate = counts.accepted as f64 / decided.max(1) as f64;
                let figure = if decided == 0 {
                    format!("{} undecided", number(counts.items))
                } else {
                    format!("{:.0}% of {}", rate * 100.0, number(decided))
                };
                Bar {
                    label: value.clone(),
                    size: rate,
                    figure,
                    query: format!("{}={}", quoted(column), quoted(value)),
                    status: Some(Status::Accepted),
                }
            });
            Chart { scale: 1.0, ..Chart::new(&format!("Accepted, by {column}"), bars) }
        }));
        charts.extend([
            Chart::of_tally("Labels", &self.labels, |label| format!("label:{}", quoted(label))),
            Chart::of_tally("Classes", &self.classes, |class| format!("label:{}", quoted(class))),
            Chart::of_tally("Tags", &self.tags, |tag| format!("tag:{}", quoted(tag))),
            Chart::of_tally("Repeated openings", &self.openings, |words| format!("opening:{}", quoted(words))),
        ]);
        charts.extend(self.lengths().map(|(role, sorted)| length_chart(role.name(), sorted)));
        charts.retain(|chart| !chart.bars.is_empty());
        charts
    }
}

/// Bins that grow by round steps, as lengths have a long tail.
fn length_chart(role: &str, sorted: &[u32]) -> Chart {
    let edges: Vec<u32> =
        (0..9).flat_map(|power| [1, 2, 5].map(|step| step * 10u32.pow(power))).filter(|edge| *edge != 2).collect();
    let below = |edge: u32| sorted.partition_point(|&length| length < edge);
    let used = edges.windows(2).filter(|bin| below(bin[1]) > 0 && below(bin[0]) < sorted.len());
    let bars = used.map(|bin| {
        let query = format!("words({role})>={} words({role})<{}", bin[0], bin[1]);
        Bar::counting(
            &format!("{}–{}", number(bin[0] as usize), number(bin[1] as usize - 1)),
            below(bin[1]) - below(bin[0]),
            query,
        )
    });
    Chart::new(&format!("Words in the {role} (median {})", number(sorted[sorted.len() / 2] as usize)), bars)
}
