//! A temporary folder to work in, with a home and an environment of its own.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use curate::progress::Progress;
use curate::review::{Options, Review};
use tempfile::TempDir;

use super::listed::Content;
use super::outcome::Outcome;
use super::{Listed, PAIRS, Terminal};

pub struct Sandbox {
    root: TempDir,
    variables: Vec<(String, OsString)>,
}

impl Sandbox {
    pub fn new() -> Self {
        let mut sandbox = Self { root: TempDir::new().unwrap(), variables: Vec::new() };
        fs::create_dir(sandbox.path("")).unwrap();
        for variable in ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "TMPDIR"] {
            let folder = sandbox.root.path().join(variable.to_lowercase());
            fs::create_dir(&folder).unwrap();
            sandbox.set_env(variable, folder);
        }
        sandbox.set_env("PATH", std::env::var_os("PATH").unwrap());
        sandbox.set_env("TERM", "xterm-256color").set_env("TZ", "UTC").set_env("CURATE_REVIEWER", "tester");
        sandbox
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, contents);
        sandbox
    }

    /// Holds [`PAIRS`] as `pairs.csv`.
    pub fn with_pairs() -> Self {
        Self::with("pairs.csv", PAIRS)
    }

    /// Holds `samples.csv` and `notes/`.
    pub fn with_samples() -> Self {
        Self::with_copy_of(Path::new(env!("CARGO_MANIFEST_DIR")).join("sample-data"))
    }

    /// Holds what the folder holds, but for any reviews.
    pub fn with_copy_of(folder: impl AsRef<Path>) -> Self {
        let sandbox = Self::new();
        sandbox.copy(folder.as_ref(), Path::new(""));
        sandbox
    }

    fn copy(&self, folder: &Path, to: &Path) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() {
                self.copy(&from, &to);
            } else if from.extension().is_none_or(|extension| extension != "curate") {
                self.write(to, fs::read(from).unwrap());
            }
        }
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.variables.push((name.to_owned(), value.into()));
        self
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the working folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary with these arguments, split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_curate"));
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    /// A line for the shell, in which `curate` is the binary.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", &format!("curate() {{ \"$0\" \"$@\"; }}\n{line}"), env!("CARGO_BIN_EXE_curate")]);
        command
    }

    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command.current_dir(self.path("")).stdin(Stdio::null()).env_clear().envs(self.variables.iter().cloned());
        command
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Outcome {
        self.try_run(arguments).exits(0)
    }

    pub fn try_run(&self, arguments: &str) -> Outcome {
        let mut outcome = Outcome::from(self.command(arguments).output().unwrap());
        outcome.stderr = outcome.stderr.replace(self.path("").to_str().unwrap(), "");
        outcome
    }

    #[track_caller]
    pub fn list(&self, arguments: &str) -> Vec<Listed> {
        let listed = self.run(&format!("list --json {arguments}")).stdout;
        listed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn stats(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("stats --json {arguments}")).stdout).unwrap()
    }

    #[track_caller]
    pub fn contents(&self, arguments: &str) -> Vec<Content> {
        self.list(arguments).iter().map(Listed::content).collect()
    }

    /// Each item's status by its first letter, such as `arfpp`.
    #[track_caller]
    pub fn statuses(&self, arguments: &str) -> String {
        self.list(arguments).iter().map(|item| &item.status[..1]).collect()
    }

    /// Starts the binary on an 80×24 terminal.
    pub fn open(&self, arguments: &str) -> Terminal {
        Terminal::start(&self.command(arguments), 80, 24)
    }

    /// Opens a file through the library.
    #[track_caller]
    pub fn review(&self, name: &str) -> Review {
        let options = Options { input: self.path(name), reviewer: "tester".into(), ..Options::default() };
        let mut review = Review::open(options).unwrap();
        review.finish_reading(&Progress::default()).unwrap();
        review
    }
}
