//! A full disk, a read-only folder, a closed terminal and the shell's own keys.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use portable_pty::{PtySize, native_pty_system};

use crate::support::mock::{Ending, Mock, Response};
use crate::support::{Outcome, Sandbox, Terminal};

/// A shell script in the sandbox, in which `$0` is curate.
fn script(sandbox: &Sandbox, script: &str) -> Command {
    let curate = sandbox.command("");
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).arg(curate.get_program()).current_dir(sandbox.path("")).env_clear();
    shell.envs(curate.get_envs().map(|(name, value)| (name, value.unwrap())));
    shell
}

fn outcome(mut command: Command) -> Outcome {
    command.output().unwrap().into()
}

fn started() -> Sandbox {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("accept pairs.csv --where id=1");
    sandbox
}

#[test]
fn with_no_room_a_command_changes_nothing() {
    let sandbox = started();
    sandbox.write("out.csv", "earlier");
    let without_room = |arguments| outcome(script(&sandbox, &format!("ulimit -f 0; exec \"$0\" {arguments}"))).exits(1);
    without_room("reject pairs.csv --where is:any").says("cannot save to pairs.csv.curate");
    without_room("export pairs.csv -o out.csv").says("nothing was replaced");
    assert_eq!((sandbox.statuses("pairs.csv"), sandbox.read("out.csv")), ("apppp".into(), "earlier".into()));
    assert_eq!(sandbox.files(), ["out.csv", "pairs.csv", "pairs.csv.curate"]);
}

#[test]
fn with_no_room_the_reviewer_confirms_nothing_and_keeps_what_was_typed() {
    let sandbox = started();
    let mut terminal = Terminal::start(&script(&sandbox, "ulimit -f 0; exec \"$0\" pairs.csv"), 80, 24);
    terminal.press("jr").wait_for("cannot save").wait_for("2 of 5");
    terminal.press("cvague<enter>").wait_for("Comment: vague").wait_for("cannot save");
    terminal.press("<esc>e daily<c-s>").wait_for("tablets daily").wait_for("cannot save");
    terminal.press("<esc>n").quit();
    assert_eq!(sandbox.statuses("pairs.csv"), "apppp");
}

#[test]
fn a_read_only_folder_or_review_can_be_read_and_says_where_to_write() {
    for (folder_mode, review_mode) in [(0o555, Some(0o666)), (0o777, Some(0o444)), (0o555, None)] {
        let sandbox = if review_mode.is_some() { started() } else { Sandbox::with_pairs() };
        let set_mode = |name, mode| fs::set_permissions(sandbox.path(name), PermissionsExt::from_mode(mode)).unwrap();
        // Another user may not be able to reach the binary where it was built.
        let (built, program) = (env!("CARGO_BIN_EXE_curate"), sandbox.path("../curate"));
        if fs::hard_link(built, &program).is_err() {
            assert!(Command::new("cp").arg(built).arg(&program).status().unwrap().success());
        }
        review_mode.into_iter().for_each(|mode| set_mode("pairs.csv.curate", mode));
        [("..", 0o755), ("pairs.csv", 0o444), ("", folder_mode)].into_iter().for_each(|(at, mode)| set_mode(at, mode));
        let run = |arguments| {
            let mut command = script(&sandbox, &format!("exec ../curate {arguments}"));
            // Permissions do not bind root.
            if sandbox.path("").metadata().unwrap().uid() == 0 {
                command.uid(65534).gid(65534);
            }
            outcome(command)
        };
        let before = sandbox.statuses("pairs.csv");
        run("export pairs.csv --where is:any").exits(0).says("wrote 5 items");
        run("reject pairs.csv --where is:any").exits(1).says("--review PATH");
        if folder_mode == 0o555 {
            run("export pairs.csv --where is:any -o out.csv").exits(1).says("permission denied");
        }
        set_mode("", 0o755);
        assert_eq!(sandbox.statuses("pairs.csv"), before);
    }
}

#[test]
fn closing_the_terminal_ends_the_reviewer_and_keeps_the_edit_in_hand() {
    // In the second, a shell stands between and passes on no SIGHUP.
    for line in ["exec \"$0\" pairs.csv", "trap : HUP; \"$0\" pairs.csv; :"] {
        let sandbox = Sandbox::with_pairs();
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pair.slave.spawn_command(Terminal::builder(&script(&sandbox, line))).unwrap();
        let (mut screen, mut keyboard) = (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        drop(pair);
        let mut wait_for = |text: &str| {
            let (mut seen, mut byte) = (Vec::new(), [0]);
            while !seen.ends_with(text.as_bytes()) {
                screen.read_exact(&mut byte).unwrap();
                seen.extend(byte);
            }
        };
        wait_for("minutes");
        keyboard.write_all("ae§".as_bytes()).unwrap();
        wait_for("§");
        drop((screen, keyboard));
        let has_ended = (0..1000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            child.try_wait().unwrap().is_some()
        });
        if !has_ended {
            // The child leads a process group of its own.
            script(&sandbox, &format!("kill -s KILL -- -{}", child.process_id().unwrap())).status().unwrap();
        }
        assert!(has_ended, "still running: {line}");
        assert_eq!(sandbox.statuses("pairs.csv"), "apppp");
        sandbox.open("pairs.csv").wait_for("recovered the edit").wait_for("§");
    }
}

#[test]
fn ctrl_z_reaches_the_shell_even_through_a_script_and_fg_comes_back() {
    for start in ["\"$0\" pairs.csv", "sh -c '\"$0\" pairs.csv; :' \"$0\""] {
        let sandbox = Sandbox::with_pairs();
        let line = format!("set -m; {start}; echo at the shell; read line; fg");
        let mut terminal = Terminal::start(&script(&sandbox, &line), 80, 24);
        terminal.press("a<c-z>").wait_for("at the shell").assert_restored();
        terminal.type_at_shell("\n").wait_for("2 of 5").press("r").wait_for("rejected item 2").quit();
    }
}

#[test]
fn ctrl_c_quits_the_reviewer_but_never_drops_an_edit() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    assert_eq!(terminal.press("e!<c-c>").wait_for("Save your changes?").press("y<c-c>").exit_code(), 0);
    assert!(sandbox.list("pairs.csv")[0].edited);
}

#[test]
fn a_long_command_can_be_suspended_and_interrupted_and_keeps_what_had_arrived() {
    let mock = Mock::scripted([Response::openai("Rest."), Response::events([]).ending(Ending::Stalled)]);
    let mut sandbox = Sandbox::with_pairs();
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    let line = "set -m; \"$0\" regenerate pairs.csv --where is:any; echo at the shell; read line; fg";
    let mut terminal = Terminal::start(&script(&sandbox, line), 80, 24);
    let candidates = || sandbox.list("pairs.csv --where has:candidate").len();
    terminal.wait_for("regenerating").wait_until("a reply", |_| candidates() == 1);
    terminal.type_at_shell("\x1a").wait_for("at the shell").assert_restored();
    terminal.type_at_shell("\n").wait_until("the bar to return", |terminal| {
        terminal.screen().split("at the shell").last().unwrap().contains('%')
    });
    assert_ne!(terminal.type_at_shell("\x03").exit_code(), 0);
    assert_eq!(candidates(), 1);
}

#[test]
fn what_a_failing_editor_wrote_is_offered_and_not_saved() {
    for (write, trouble) in [("echo Rest >\"$1\"; exit 1", "ended with"), ("printf 'Rest\\351' >\"$1\"", "UTF-8")] {
        let mut sandbox = Sandbox::with_pairs();
        sandbox.write("editor.sh", write);
        let mut terminal = sandbox.set_env("EDITOR", "sh editor.sh").open("pairs.csv");
        terminal.press("E").wait_for(trouble);
        assert!(!sandbox.list("pairs.csv")[0].edited);
        terminal.press("<c-s>").wait_for("edited solution").quit();
        assert!(sandbox.list("pairs.csv")[0].text("solution").starts_with("Rest"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_behind_a_redirection_says_what_to_do() {
    let sandbox = Sandbox::with("a.csv", "instruction,solution\nWho?,A nurse\n");
    for command in ["export a.csv --where is:any", "list a.csv", "completions bash"] {
        let output = script(&sandbox, &format!("\"$0\" {command} > /dev/full")).output().unwrap();
        Outcome::from(output).exits(1).says("the disk is full\n  hint: free some space");
    }
}

#[test]
fn what_an_editor_had_saved_at_a_kill_is_offered_and_leaves_no_file() {
    let mut sandbox = Sandbox::with_pairs();
    sandbox.write("editor.sh", "echo Rest >\"$1\"; echo \"$1\" >where; kill -9 $PPID");
    sandbox.set_env("EDITOR", "sh editor.sh").open("pairs.csv").press("E").wait_for_end();
    sandbox.open("pairs.csv").wait_for("recovered the edit").press("<c-s>").wait_for("edited solution").quit();
    assert_eq!(sandbox.list("pairs.csv")[0].text("solution"), "Rest");
    assert!(!std::path::Path::new(sandbox.read("where").trim()).exists());
}

#[test]
fn an_edit_goes_on_after_its_own_row_has_changed_in_the_file() {
    let sandbox = Sandbox::with("a.csv", "id,instruction,solution\n1,Who?,A nurse\n2,When?,Now\n");
    let mut terminal = sandbox.open("a.csv");
    terminal.press("aekept").wait_for("Nowkept");
    sandbox.write("a.csv", "id,instruction,solution\n2,How soon?,Now\n1,Who?,A nurse\n");
    terminal.press("<c-s>").wait_for("keeps what you typed");
    terminal.press("<c-r>").wait_for("How soon?").press("<c-s>").wait_for("edited solution").quit();
    assert_eq!(sandbox.list("a.csv")[0].text("solution"), "Nowkept");
}
