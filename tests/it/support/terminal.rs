//! The real binary on a pseudo-terminal. Tests wait for text, never for time.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(20);
const LOOK_AGAIN: Duration = Duration::from_millis(50);

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pty: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    received: Vec<u8>,
    modes_at_start: String,
    has_closed: bool,
}

impl Terminal {
    pub fn builder(command: &Command) -> CommandBuilder {
        let mut builder = CommandBuilder::new(command.get_program());
        builder.args(command.get_args());
        builder.cwd(command.get_current_dir().unwrap());
        builder.env_clear();
        command.get_envs().for_each(|(name, value)| builder.env(name, value.unwrap()));
        builder
    }

    pub fn start(command: &Command, cols: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let modes_at_start = line_modes(&*pair.master);
        let child = pair.slave.spawn_command(Self::builder(command)).unwrap();
        let (mut reader, keyboard) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..count].to_vec()).is_ok()
            {}
        });
        let parser = vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0);
        Self {
            child,
            pty: pair.master,
            keyboard,
            output,
            parser,
            received: Vec::new(),
            modes_at_start,
            has_closed: false,
        }
    }

    /// Types keys such as `jj<enter><c-s>`, once the reviewer has the terminal. `<lt>` is `<`.
    #[track_caller]
    pub fn press(&mut self, keys: &str) -> &mut Self {
        let mut parts = keys.split('<');
        let mut bytes = parts.next().unwrap().to_owned();
        for part in parts {
            let (name, plain) = part.split_once('>').expect("a key's name ends with >");
            bytes.extend([named_key(name).as_str(), plain]);
        }
        self.send(&bytes)
    }

    /// Answers a command's question.
    #[track_caller]
    pub fn answer(&mut self, question: &str, line: &str) -> &mut Self {
        writeln!(self.wait_for(question).keyboard, "{line}").unwrap();
        self
    }

    /// Pastes as a terminal does: bracketed only if the program asked for that.
    #[track_caller]
    pub fn paste(&mut self, text: &str) -> &mut Self {
        self.send("");
        match self.parser.screen().bracketed_paste() {
            true => self.send(&format!("\x1b[200~{text}\x1b[201~")),
            false => self.send(text),
        }
    }

    #[track_caller]
    fn send(&mut self, bytes: &str) -> &mut Self {
        self.wait_until("the first screen", |terminal| {
            terminal.parser.screen().alternate_screen() && !terminal.screen().trim().is_empty()
        });
        self.type_at_shell(bytes)
    }

    /// Types at once, whoever has the terminal.
    pub fn type_at_shell(&mut self, bytes: &str) -> &mut Self {
        self.keyboard.write_all(bytes.as_bytes()).unwrap();
        self
    }

    pub fn has_received(&self, sequence: &str) -> bool {
        memchr::memmem::find(&self.received, sequence.as_bytes()).is_some()
    }

    /// The text on screen, a line for each row.
    pub fn screen(&self) -> String {
        let rows = self.parser.screen().rows(0, u16::MAX);
        rows.map(|row| row.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
    }

    /// The screen with its colours.
    pub fn cells(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |terminal| terminal.screen().contains(text))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, mut is_so: impl FnMut(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !is_so(self) {
            assert!(!self.has_closed && start.elapsed() < PATIENCE, "waited in vain for {what:?}:\n{}", self.screen());
            match self.output.recv_timeout(LOOK_AGAIN) {
                Ok(bytes) => {
                    self.parser.process(&bytes);
                    self.received.extend(bytes)
                }
                Err(error) => self.has_closed = error == RecvTimeoutError::Disconnected,
            }
        }
        self
    }

    /// Presses `q`, and expects a clean end.
    #[track_caller]
    pub fn quit(&mut self) -> &mut Self {
        assert_eq!(self.press("q").exit_code(), 0, "{}", self.screen());
        self
    }

    /// The exit code of a command that may or may not open the reviewer, which is then left with `q`.
    #[track_caller]
    pub fn finish(&mut self) -> u32 {
        self.wait_until("the reviewer or the end", |terminal| {
            terminal.has_closed || terminal.cells().alternate_screen()
        });
        if !self.has_closed {
            self.press("q");
        }
        self.exit_code()
    }

    /// Waits for the end, and asserts that the terminal is as it was found.
    #[track_caller]
    pub fn exit_code(&mut self) -> u32 {
        self.wait_for_end().assert_restored();
        self.child.wait().unwrap().exit_code()
    }

    #[track_caller]
    pub fn wait_for_end(&mut self) -> &mut Self {
        self.wait_until("the program to end", |terminal| terminal.has_closed)
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen(), "left on the alternate screen");
        assert!(!screen.hide_cursor(), "left the cursor hidden");
        assert!(!screen.bracketed_paste(), "left bracketed paste on");
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(line_modes(&*self.pty), self.modes_at_start);
    }

    /// Sends a signal by name, such as `TERM`.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.child.process_id().unwrap());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// `kill -9`
    pub fn kill(&mut self) {
        self.signal("KILL").child.wait().unwrap();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.kill();
        }
    }
}

fn line_modes(pty: &dyn MasterPty) -> String {
    let modes = pty.get_termios().unwrap();
    format!("{:?}", (modes.input_flags, modes.output_flags, modes.local_flags))
}

fn named_key(name: &str) -> String {
    let bytes = match name {
        "enter" => "\r",
        "tab" => "\t",
        "backtab" => "\x1b[Z",
        "space" => " ",
        "lt" => "<",
        "backspace" => "\x7f",
        "delete" => "\x1b[3~",
        // A bare escape byte would join the next key and read as Alt.
        "esc" => "\x1b[27u",
        "up" => "\x1b[A",
        "down" => "\x1b[B",
        "right" => "\x1b[C",
        "left" => "\x1b[D",
        "home" => "\x1b[H",
        "end" => "\x1b[F",
        "c-home" => "\x1b[1;5H",
        "c-end" => "\x1b[1;5F",
        _ => match name.as_bytes() {
            [b'c', b'-', letter] => return char::from(letter & 0x1f).into(),
            _ => panic!("no key is named <{name}>"),
        },
    };
    bytes.into()
}
