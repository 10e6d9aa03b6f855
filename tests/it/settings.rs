use crate::support::Sandbox;

fn configured(config: &str) -> Sandbox {
    let mut sandbox = Sandbox::with("a.csv", "instruction,solution\nHow long?,Ten days\nWho?,A nurse\n");
    sandbox.write("own/curate/config.toml", config);
    let folder = sandbox.path("own");
    sandbox.set_env("XDG_CONFIG_HOME", folder);
    sandbox
}

#[test]
#[cfg(target_os = "linux")]
fn a_key_from_the_config_replaces_the_usual_one_and_shows_in_the_key_bar() {
    let sandbox = configured("[keys]\naccept = 'r'\nreject = 'ctrl-x'\n");
    sandbox.open("a.csv").wait_for("r accept  Ctrl+X reject").press("ar<c-x>").wait_for("rejected item 2").quit();
    assert_eq!(sandbox.statuses("a.csv"), "ar");
}

#[test]
#[cfg(target_os = "linux")]
fn an_unknown_theme_is_reported_with_its_line() {
    configured("reviewer = 'x'\ntheme = 'drak'\n").try_run("a.csv").exits(2).says("config.toml, line 2: unknown theme");
}

#[test]
fn copying_goes_through_the_terminal() {
    let sandbox = configured("");
    let mut terminal = sandbox.open("a.csv");
    terminal.press("vvey").wait_for("sent 3 characters");
    terminal.wait_until("the text in base64", |terminal| terminal.has_received("\x1b]52;c;VGVu"));
}
