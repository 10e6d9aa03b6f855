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

#[test]
#[cfg(target_os = "linux")]
fn a_setting_added_under_a_table_is_told_to_move_up() {
    for table in ["[keys]", "[profiles.local]\nendpoint = 'http://localhost:8080/v1'"] {
        configured(&format!("{table}\ntheme = 'dark'\n")).try_run("stats a.csv").says("move theme to the top");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_theme_is_found_under_a_tilde_and_a_missing_extension_is_named() {
    let mut sandbox = configured("theme = '~/own/curate/mine.toml'");
    sandbox.write("own/curate/mine.toml", "inherits = 'dark'");
    let home = sandbox.path("");
    sandbox.set_env("HOME", home).open("a.csv").wait_for("1 of 2").quit();
    sandbox.write("own/curate/config.toml", "theme = 'mine'");
    sandbox.try_run("a.csv").says("write \"mine.toml\"");
}
