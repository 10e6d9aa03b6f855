//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, BufWriter, Stdout};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;

use super::app::App;
use super::draw;

type Screen = ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>;

/// Never dropped: ratatui's own clean-up prints, and so panics, once the terminal has gone.
pub struct Terminal(std::mem::ManuallyDrop<Screen>);

impl Terminal {
    pub fn enter() -> io::Result<Self> {
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
            // A job that died would otherwise be waited for for ever.
            std::process::exit(101);
        }));
        let screen = Screen::new(CrosstermBackend::new(BufWriter::with_capacity(64 << 10, io::stdout())))?;
        let terminal = Self(std::mem::ManuallyDrop::new(screen));
        take_over().map(|()| terminal)
    }

    pub fn size(&self) -> io::Result<Size> {
        self.0.size()
    }

    pub fn draw(&mut self, app: &App) -> io::Result<()> {
        let drawn = self.0.draw(|frame| {
            if let Some(position) = draw::draw(app, frame.buffer_mut()) {
                frame.set_cursor_position(position);
            }
        });
        drawn.map(drop)
    }

    /// Lets something else have the terminal for a while.
    pub fn step_aside<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        give_back();
        let outcome = work();
        take_over()?;
        // Forgets the last frame, so that the next is drawn in full.
        self.0.swap_buffers();
        Ok(outcome)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn take_over() -> io::Result<()> {
    enable_raw_mode()?;
    // Without bracketed paste, pasted text would run as verdict keys.
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableBracketedPaste, EnableMouseCapture)
}

fn give_back() {
    execute!(io::stdout(), DisableMouseCapture, DisableBracketedPaste, LeaveAlternateScreen, cursor::Show).ok();
    disable_raw_mode().ok();
}

/// The terminal does the copying (OSC 52), so it works over SSH.
pub fn copy(text: &str) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
}

/// What Ctrl+Z does outside raw mode. It stops the whole job: the shell would go on waiting for a script
/// that had started this process.
pub fn stop_process() {
    #[cfg(unix)]
    if std::process::Command::new("/bin/sh").args(["-c", "kill -s TSTP 0"]).status().is_err() {
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP).ok();
    }
}
