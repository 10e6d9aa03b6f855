use serde_json::{Value, json};

use super::driver::Driver;
use super::marking::{marked, with_text};
use crate::model::{Mapping, Origin, Prediction};
use crate::text::words::words;
use crate::text::{ByteRange, CharRange, Offsets};
use crate::tui::app::Mode;

impl Driver {
    /// The hint letters drawn in the cells from a byte of the first text on.
    fn hint_at(&self, at: usize, skip: u16) -> String {
        let (pane, block) = self.app.page().unwrap().block(0).unwrap();
        let (mut place, buffer, theme) = (pane.position(block, at).unwrap(), self.buffer(), &self.app.settings.theme);
        let is_hint = |y: &u16| [theme.hint.bg, theme.other_hint.bg].contains(&Some(buffer[(place.x + skip, *y)].bg));
        place.y = [place.y, place.y - 1, place.y + 1].into_iter().find(is_hint).expect("no hint");
        let cells = (place.x + skip..buffer.area.width).map(|x| &buffer[(x, place.y)]);
        let colour = buffer[(place.x + skip, place.y)].bg;

        cells.take_while(|cell| cell.bg == colour).map(|cell| cell.symbol()).collect()
    }

    fn is_on_screen(&self, at: usize) -> bool {
        let (pane, block) = self.app.page().unwrap().block(0).unwrap();
        pane.position(block, at).is_some()
    }

    /// Picks the words of a stretch of the first text as a person would, by reading the hints.
    fn pick(&mut self, bytes: &ByteRange) -> &mut Self {
        let text = self.item().texts[0].text.clone();
        let covered: Vec<ByteRange> =
            words(&text).filter(|word| word.start < bytes.end && bytes.start < word.end).collect();
        while matches!(&self.app.mode, Mode::Jump(jumping) if jumping.first.is_none()) {
            self.press(&self.hint_at(covered[0].start, 0));
        }
        self.press(&"<tab>".repeat((covered.len() - 1) / 26));
        self.press(&char::from(b'a' + ((covered.len() - 1) % 26) as u8).to_string())
    }

    pub fn pick_words(&mut self, wanted: &str) -> &mut Self {
        let start = self.item().texts[0].text.find(wanted).unwrap();
        self.pick(&(start..start + wanted.len()))
    }

    fn bytes_of(&self, range: CharRange) -> ByteRange {
        Offsets::new(&self.item().texts[0].text).bytes(range).unwrap()
    }

    pub fn scroll_to(&mut self, range: CharRange) -> &mut Self {
        let at = self.bytes_of(range).start;
        while !self.is_on_screen(at) {
            let (pane, block) = self.app.page().unwrap().block(0).unwrap();
            self.press(if block.top + block.layout.row_of(at) < pane.scroll { "<pageup>" } else { "<pagedown>" });
        }
        self
    }

    /// Marks the words with the first label, then moves the edges to the character.
    pub fn mark_exactly(&mut self, range: CharRange) {
        let bytes = self.bytes_of(range);
        let got = self.press("1").pick(&bytes).app.page().unwrap().current_span().unwrap().extent();
        let nudges = [
            ("{", got.start, range.start),
            (">", range.end, got.end),
            ("}", range.start, got.start),
            ("<", got.end, range.end),
        ];
        for (key, from, to) in nudges {
            (to..from).for_each(|_| _ = self.press(key));
        }
    }
}

pub fn ranges_of(row: &Value) -> Vec<CharRange> {
    let at = |offset: &Value| offset.as_u64().unwrap() as usize;
    let spans = row["spans"].as_array().unwrap();
    let mut ranges = Vec::from_iter(spans.iter().map(|span| CharRange::from((at(&span["start"]), at(&span["end"])))));
    ranges.sort();
    ranges
}

#[test]
fn a_span_costs_four_keys_with_its_label() {
    let mapping = Mapping { labels: vec!["SX".into(), "DRUG".into()], ..Mapping::default() };
    let mut driver = Driver::with_mapping("a.csv", "text\nTook a low-dose aspirin today\n", mapping);
    driver.press("2").pick_words("a low-dose aspirin");
    assert_eq!((marked(&driver), driver.keys), ("Took [a low-dose aspirin] today".into(), 4));
    assert_eq!(driver.item().spans[0].label, "DRUG");
    driver.press("s").pick_words("today").assert_shows("Label for \"today\"").press("sx<enter>");
    assert_eq!(driver.item().spans[1].label, "SX");
}

#[test]
fn the_letter_for_the_last_word_stands_after_it() {
    let mut driver = with_text("no chest pain");
    driver.press("sab").assert_shows("no chestapainb");
    assert_eq!(driver.hint_at(9, 4), "b");
}

#[test]
fn every_ideograph_of_a_full_screen_is_within_five_keys() {
    let text: String = (0..3000).map(|number| char::from_u32(0x4E00 + number).unwrap()).collect();
    let mut driver = with_text(&text);
    driver.resize(160, 45);
    let last = text.char_indices().rfind(|(at, _)| driver.is_on_screen(*at)).unwrap().0 / 3;
    assert!(last > 26 * 26);
    for first in [0, 700, last - 19] {
        driver.keys = 0;
        driver.press("s").pick(&(first * 3..(first + 20) * 3));
        assert_eq!(driver.app.page().unwrap().current_span().unwrap().ranges, [(first, first + 20).into()]);
        assert!(driver.keys <= 5);
    }
}

#[test]
fn a_bracket_is_closed_but_not_added() {
    assert_eq!(
        marked(with_text("polyposis coli (APC) gene").press("s").pick_words("coli (APC")),
        "polyposis [coli (APC)] gene"
    );
    assert_eq!(marked(with_text("coli (APC) gene").press("s").pick_words("APC")), "coli ([APC]) gene");
}

#[test]
fn fragments_are_added_and_dropped() {
    let mut driver = with_text("Sister had a DVT");
    driver.press("s").pick_words("DVT").press("+").pick_words("Sister");
    assert_eq!((driver.item().spans.len(), &*driver.item().spans[0].quote), (1, "Sister DVT"));
    assert_eq!(marked(driver.press("-")), "Sister had a [DVT]");
}

#[test]
fn edges_move_by_key_or_with_the_cursor() {
    let mut driver = with_text("on aspirin81 each day");
    driver.press("s").pick_words("aspirin81").press("<").press("<").press("}");
    assert_eq!(marked(&driver), "on a[spirin]81 each day");
    assert_eq!(marked(driver.press("meeobb<enter>")), "[on aspirin81 each] day");
}

#[test]
fn nested_spans_are_listed_with_their_labels() {
    let spans = json!([{"start": 0, "end": 15, "label": "SYMPTOM"}, {"start": 5, "end": 10, "label": "BODY"}]);
    let mut driver = Driver::with_file("a.jsonl", &json!({"text": "left chest pain", "spans": spans}).to_string());
    driver.assert_shows("SYMPTOM BODY").assert_shows("0–15  SYMPTOM left chest pain").assert_shows("5–10  BODY chest");
    let (area, buffer) = (driver.app.page().unwrap().panes[0].text_area, driver.buffer());
    assert_ne!(buffer[(area.x, area.y)].modifier, buffer[(area.x + 5, area.y)].modifier);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn the_ncbi_spans_take_at_most_4_3_keys_each() {
    let path = std::path::Path::new(&std::env::var("CURATE_REAL_DATA").unwrap()).join("ncbi-disease/dev.jsonl");
    let gold: Vec<Value> =
        std::fs::read_to_string(path).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let bare: String = gold.iter().map(|row| json!({"text": row["text"]}).to_string() + "\n").collect();
    let mut driver =
        Driver::with_mapping("dev.jsonl", &bare, Mapping { labels: vec!["Disease".into()], ..Mapping::default() });
    // An empty prediction for each text keeps suggestions out of the count.
    let nothing = Prediction { origin: Origin::Predictions, spans: Vec::new(), is_fragments: false };
    let all = Vec::from_iter(driver.app.review.rows().map(|row| (row, Some(nothing.clone().into()))));
    driver.app.review.set_predictions("suggested nothing", &all).unwrap();
    let mut total = 0;
    for row in &gold {
        let wanted = ranges_of(row);
        wanted.iter().for_each(|range| driver.scroll_to(*range).mark_exactly(*range));
        let mut marked: Vec<CharRange> = driver.item().spans.iter().map(|span| span.extent()).collect();
        marked.sort();
        assert_eq!(marked, wanted);
        total += wanted.len();
        driver.press("a");
    }
    let mean = driver.keys as f64 / total as f64;
    println!("{total} spans, {} keys, {mean:.3} keys a span, with scrolling and accepting each text", driver.keys);
    assert_eq!(total, 787);
    assert!(mean <= 4.3);
}
