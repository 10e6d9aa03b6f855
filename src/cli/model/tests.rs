//! The rules for hosts and keys, as pure functions: nothing here opens a connection.

use std::path::Path;

use clap::Parser;

use super::*;

const CONFIG: &str = r#"
default_profile = "ward"

[profiles.ward]
endpoint = "https://ward.example/v1"
model = "ward-model"
key_env = "WARD_KEY"
temperature = 1
concurrency = 9

[profiles.local]
endpoint = "http://localhost:8080"
model = "local-model"

[profiles.borrowing]
endpoint = "https://other.example"
model = "m"
key_env = "OPENAI_API_KEY"
"#;

#[derive(Parser)]
struct Line {
    #[command(flatten)]
    model: ModelArgs,
}

/// Every variable whose name ends in `KEY` is set, to its name in lower case.
fn setup(config: &str, flags: &str, variables: &[(&str, &str)]) -> Result<Setup> {
    let environment = |name: &str| {
        let given = variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
        given.or(name.ends_with("KEY").then(|| name.to_lowercase())).filter(|value| !value.is_empty())
    };
    let args = Line::parse_from(["curate"].into_iter().chain(flags.split_whitespace())).model;
    args.resolve(&Config::parse(Path::new("config.toml"), config)?, Consent::default(), &environment)
}

#[track_caller]
fn assert_key(flags: &str, variables: &[(&str, &str)], expected: Option<&str>) {
    let endpoint = setup(CONFIG, &format!("--model m {flags}"), variables).unwrap().endpoint.unwrap();
    assert_eq!(endpoint.key, expected.map(|key| Key::new("ANY", key, &endpoint.address).unwrap()));
}

#[test]
fn there_is_no_default_endpoint_even_with_a_providers_key() {
    assert_eq!(setup("", "--model m", &[]).unwrap().endpoint.unwrap_err().message, "no model is set");
}

#[test]
fn flags_beat_a_named_profile_then_the_environment_then_the_default_profile() {
    let variables = [("CURATE_ENDPOINT", "https://env.example"), ("CURATE_MODEL", "env-model")];
    let chosen = |flags, variables| {
        let setup = setup(CONFIG, flags, variables).unwrap();
        let endpoint = setup.endpoint.unwrap();
        format!("{} {} {} {:?}", endpoint.host(), endpoint.model(), setup.concurrency, endpoint.tuning.temperature)
    };
    assert_eq!(chosen("", &[]), "ward.example ward-model 9 Some(1.0)");
    assert_eq!(chosen("", &variables), "env.example env-model 4 None");
    assert_eq!(chosen("--profile local", &variables), "localhost local-model 4 None");
    assert_eq!(
        chosen("--profile ward --model m --concurrency 2 --temperature 0", &variables),
        "ward.example m 2 Some(0.0)"
    );
}

#[test]
fn a_key_goes_only_to_the_server_it_is_meant_for() {
    let paired = [("CURATE_ENDPOINT", "https://env.example")];
    assert_key("", &[], Some("ward_key"));
    assert_key("", &paired, Some("curate_api_key"));
    assert_key("--endpoint https://a.example", &[], Some("curate_api_key"));
    assert_key("--endpoint https://a.example", &paired, None);
    assert_key("--endpoint http://env.example", &paired, None);
    assert_key("--profile ward --endpoint https://a.example", &paired, None);
    assert_key("--profile local", &[], None);
}

#[test]
fn a_providers_key_goes_only_to_that_provider() {
    let no_own_key = [("CURATE_API_KEY", "")];
    assert_key("--endpoint https://api.openai.com/v1", &no_own_key, Some("openai_api_key"));
    assert_key("--endpoint https://api.anthropic.com", &no_own_key, Some("anthropic_api_key"));
    for url in ["http://api.openai.com", "https://api.openai.com.example", "http://localhost --api anthropic"] {
        assert_key(&format!("--endpoint {url}"), &no_own_key, None);
    }
    let refused = setup(CONFIG, "--profile borrowing", &[]).unwrap().endpoint.unwrap_err();
    assert!(refused.message.starts_with("OPENAI_API_KEY goes only to"), "{refused}");
}

#[test]
fn no_message_shows_a_key() {
    let profile = "[profiles.p]\nendpoint = 'http://localhost?token=sk-secret'\nmodel = 'm'\n";
    for (line, value) in [
        ("api_key = 'sk-secret'", ""),
        ("key_env = 'sk-secret'", ""),
        ("key_env = 'K'", "sk-secret"),
        ("key_env = 'K'", "sk-secret\nx"),
    ] {
        let shown = format!("{:?}", setup(&format!("{profile}{line}"), "--profile p", &[("K", value)]));
        assert!(!shown.contains("sk-secret"), "{shown}");
    }
}

#[test]
fn a_mistake_in_the_config_is_reported_with_its_line() {
    for (config, line) in [
        ("theme = 'dark'\nreveiwer = 'a'", 2),
        ("\n\ndefault_profile = 'missing'", 3),
        ("[profiles.p]\nendpoint = 'localhost:8080'", 2),
        ("[profiles.p]\nendpoint = 'http://localhost'\ntemperature = 7", 3),
        ("[profiles.p]\nendpoint = 'http://localhost'\nconcurrency = 0", 3),
    ] {
        let error = setup(config, "", &[]).unwrap_err();
        assert!(error.message.starts_with(&format!("config.toml, line {line}:")), "{error}");
    }
}

#[test]
fn only_a_yes_or_the_flag_allows_a_host() {
    let is_allowed = |flags, answer: &str| {
        let Setup { endpoint, mut consent, .. } = setup(CONFIG, flags, &[]).unwrap();
        let endpoint = endpoint.unwrap();
        ask_consent(&endpoint.address, "", &mut consent, answer.as_bytes()).unwrap();
        consent.check_at(&endpoint.address).is_ok()
    };
    assert_eq!(
        ["y\n", "Yes\r\n", "\n", "no\n", ""].map(|answer| is_allowed("", answer)),
        [true, true, false, false, false]
    );
    assert!(is_allowed("--allow-host ward.example", ""));
    assert!(!is_allowed("--allow-host other.example", ""));
}
