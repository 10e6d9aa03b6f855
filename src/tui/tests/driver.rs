use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use crossterm::event::{Event as Input, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use tempfile::TempDir;

use crate::model::{Item, Mapping};
use crate::review::{Options, Review, Share};
use crate::tui::app::App;
use crate::tui::event::Event;
use crate::tui::key::Key;
use crate::tui::{Colours, Settings, Theme, draw};

pub struct Driver {
    pub app: App,
    events: Receiver<Event>,
    pub folder: TempDir,
    /// How many keys have been pressed.
    pub keys: usize,
}

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-data").join(name)
}

impl Driver {
    /// The review is kept in a folder of its own, so the input can be anywhere.
    pub fn open(input: &Path) -> Self {
        Self::start(TempDir::new().unwrap(), input, Mapping::default())
    }

    pub fn with_file(name: &str, content: &str) -> Self {
        Self::with_mapping(name, content, Mapping::default())
    }

    pub fn with_mapping(name: &str, content: &str, mapping: Mapping) -> Self {
        let folder = TempDir::new().unwrap();
        let input = folder.path().join(name);
        std::fs::write(&input, content).unwrap();
        Self::start(folder, &input, mapping)
    }

    fn start(folder: TempDir, input: &Path, mapping: Mapping) -> Self {
        let review = Some(folder.path().join("review"));
        let review = Review::open(Options { input: input.into(), review, mapping, ..Options::default() }).unwrap();
        Self::over(folder, review, None)
    }

    pub fn over(folder: TempDir, review: Review, share: Option<Share>) -> Self {
        let settings = Settings { theme: Theme::load("default", Colours::True).unwrap(), share, ..Settings::default() };
        let (sender, events) = mpsc::channel();
        let mut driver = Self { app: App::new(review, settings, sender).unwrap(), events, folder, keys: 0 };
        driver.resize(120, 40);
        driver.app.after_frame();
        driver
    }

    pub fn resize(&mut self, width: u16, height: u16) {
        self.app.resize(Size::new(width, height));
    }

    /// Delivers input as one burst, then waits for the jobs it started.
    pub fn send(&mut self, batch: Vec<Input>) {
        self.app.update(Event::Input(batch));
        while !self.app.jobs.are_all_done() {
            self.app.update(self.events.recv().unwrap());
        }
    }

    /// `jj/pain<enter>`, with the key names of the command table.
    pub fn press(&mut self, mut keys: &str) -> &mut Self {
        let mut batch = Vec::new();
        while let Some(first) = keys.chars().next() {
            let named = keys.strip_prefix('<').and_then(|rest| rest.split_once('>')).filter(|(name, _)| name.len() > 1);
            let (name, rest) = named.unwrap_or(keys.split_at(first.len_utf8()));
            let key = Key::named(name).unwrap();
            batch.push(Input::Key(KeyEvent::new(key.code, key.modifiers)));
            keys = rest;
        }
        self.keys += batch.len();
        self.send(batch);
        self
    }

    pub fn item(&self) -> &Item {
        &self.app.page().unwrap().item
    }

    pub fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.app.size.width, self.app.size.height));
        draw::draw(&self.app, &mut buffer);
        buffer
    }

    pub fn screen(&self) -> String {
        let buffer = self.buffer();
        let line = |row: Rect| row.positions().map(|position| buffer[position].symbol()).collect::<String>();
        buffer.area.rows().map(|row| line(row).trim_end().to_owned() + "\n").collect()
    }

    #[track_caller]
    pub fn assert_shows(&mut self, text: &str) -> &mut Self {
        assert!(self.screen().contains(text), "no {text:?} in\n{}", self.screen());
        self
    }
}
