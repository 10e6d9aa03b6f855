//! Where requests and keys may go, and the user's config.

use std::process::Command;

use super::*;
use crate::support::Sandbox;

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::replying(|_| "Rest.".into());
    for status in [301, 302, 307, 308] {
        let mock = Mock::scripted([Response::raw(status, "text/plain", "").header("location", &elsewhere.url())]);
        let failure = ask_with(&with_key(&mock.url(), Api::Anthropic), &Prompt::user("Hi")).unwrap_err();
        assert!(failure.error.message.contains("redirect"), "{failure:?}");
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn localhost_is_reached_by_name() {
    let mock = Mock::replying(|_| "Rest.".into());
    let endpoint = with_key(&mock.url().replace("127.0.0.1", "localhost"), Api::Openai);
    assert_eq!(ask_with(&endpoint, &Prompt::user("Hi")).unwrap().text, "Rest.");
}

/// Runs the test above in a process of its own, since the environment is shared by all tests.
#[test]
fn loopback_never_goes_through_a_proxy() {
    let proxy = Mock::replying(|_| "Proxied.".into());
    let variables = ["http_proxy", "HTTP_PROXY", "ALL_PROXY"].map(|name| (name, proxy.url().replace("/v1", "")));
    let mut test = Command::new(std::env::current_exe().unwrap());
    let output = test.arg("localhost_is_reached_by_name").env_clear().envs(variables).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"), "{output:?}");
    assert!(proxy.requests().is_empty());
}

#[test]
fn a_key_that_the_server_repeats_is_hidden() {
    let mock = Mock::scripted([rejection(401, json!({"message": format!("{KEY} and url-token are wrong")}))]);
    let endpoint = with_key(&format!("{}?token=url-token", mock.url()), Api::Openai);
    let failure = ask_with(&endpoint, &Prompt::user("Hi")).unwrap_err();
    assert_eq!(failure.error.message, "127.0.0.1 answered 401: [hidden] and [hidden] are wrong");
    let client = format!("{:?}", Client::new(&endpoint, &Consent::default()));
    assert!(!client.contains(KEY) && !client.contains("url-token"), "{client}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_config_comes_from_the_users_folder_and_not_from_beside_the_data() {
    let mut sandbox = Sandbox::with_pairs();
    sandbox.set_env("XDG_CONFIG_HOME", sandbox.path("own"));
    sandbox.write("config.toml", "reviewer = 'beside'");
    sandbox.write("own/curate/config.toml", "reviewer = 'configured'\ntheme = 'mine.toml'");
    sandbox.command("accept pairs.csv --where is:any").env_remove("CURATE_REVIEWER").output().unwrap();
    assert!(sandbox.run("log pairs.csv").stdout.contains("configured"));
    sandbox.try_run("pairs.csv").exits(1).says("cannot read own/curate/mine.toml");
    sandbox.try_run("pairs.csv --theme dark").exits(1).says("needs a terminal");
    sandbox.write("own/curate/config.toml", "\nthem = 'dark'");
    sandbox.try_run("stats pairs.csv").exits(1).says("config.toml, line 2");
}
