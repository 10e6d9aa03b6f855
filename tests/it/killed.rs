//! `kill -9` at seeded moments. The waits here choose where a kill lands; no assertion depends on them.

use std::process::Stdio;
use std::thread::sleep;
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::support::{Mock, Sandbox, Terminal};

const TRIALS: [fn(&mut Rng); 6] = [verdicts, edits, typing, bulk_action, regeneration, export];

fn rows(count: usize) -> Sandbox {
    let rows: String = (1..=count).map(|id| format!("{id},Question {id}?,Answer {id}\n")).collect();
    Sandbox::with("a.csv", format!("id,instruction,solution\n{rows}"))
}

/// Somewhere in work of this length, or just after it.
fn moment(rng: &mut Rng, length: Duration) -> Duration {
    length.mul_f64(rng.f64() * 1.2)
}

/// Takes two steps, types the others ahead and kills. Returns how many the screen had confirmed.
fn kill_reviewer(rng: &mut Rng, sandbox: &Sandbox, steps: &[(String, String)]) -> usize {
    let mut terminal = sandbox.open("a.csv");
    terminal.press(&steps[0].0).wait_for(&steps[0].1);
    let start = Instant::now();
    terminal.press(&steps[1].0).wait_for(&steps[1].1);
    let pace = start.elapsed();
    for (keys, _) in &steps[2..rng.usize(3..=steps.len())] {
        sleep(moment(rng, pace));
        terminal.press(keys);
    }
    terminal.kill();
    let screen = terminal.wait_for_end().screen();
    steps.iter().rposition(|(_, said)| screen.contains(said)).map_or(2, |step| step + 1)
}

/// Times the command on a twin, then kills it. Returns what it had said.
fn kill_command(rng: &mut Rng, [twin, sandbox]: &[Sandbox; 2], arguments: &str) -> String {
    let start = Instant::now();
    twin.run(arguments);
    let wait = moment(rng, start.elapsed());
    let mut child = sandbox.command(arguments).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    sleep(wait);
    child.kill().unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap()
}

fn verdicts(rng: &mut Rng) {
    let sandbox = rows(9);
    let verbs: Vec<_> = (0..8).map(|_| rng.choice(["accepted", "rejected", "flagged"]).unwrap()).collect();
    let steps: Vec<_> = verbs.iter().zip(1..).map(|(verb, n)| (verb[..1].into(), format!("{verb} item {n}"))).collect();
    let confirmed = kill_reviewer(rng, &sandbox, &steps);
    let (keys, statuses): (String, _) = (verbs.iter().map(|verb| &verb[..1]).collect(), sandbox.statuses("a.csv"));
    let stored = statuses.trim_end_matches('p');
    assert!(keys.starts_with(stored) && stored.len() >= confirmed, "{statuses} after {confirmed} of {keys}");
    sandbox.open("a.csv").wait_for(&format!("{} of 9", stored.len() + 1)).quit();
}

fn edits(rng: &mut Rng) {
    let sandbox = rows(9);
    let steps: Vec<_> = (1..=8).map(|n| ("e ok<c-s>a".into(), format!("accepted item {n}"))).collect();
    let confirmed = kill_reviewer(rng, &sandbox, &steps);
    let items = sandbox.list("a.csv");
    let stored = items.iter().take_while(|item| item.edited).count();
    assert!(stored >= confirmed, "{stored} edits after {confirmed}");
    for item in items {
        assert_eq!(
            item.text("solution"),
            format!("Answer {}{}", item.row, if item.row <= stored { " ok" } else { "" })
        );
    }
}

fn typing(rng: &mut Rng) {
    let (sandbox, is_comment) = (rows(3), rng.bool());
    let (key, save, saved) = if is_comment { ("c", "<enter>", "item 2") } else { ("e", "<c-s>", "edited") };
    let is_drafted = |_: &Terminal| sandbox.review("a.csv").drafts().unwrap().iter().any(|it| it.text.ends_with("day"));
    let mut terminal = sandbox.open("a.csv");
    terminal.press(&format!("j{key}twice a day")).wait_until("the draft", is_drafted).press("!");
    sleep(moment(rng, Duration::from_millis(250)));
    terminal.kill();
    sandbox.open("a.csv").wait_for("recovered the").wait_for("twice a day").press(save).wait_for(saved).quit();
    let item = &sandbox.list("a.csv")[1];
    let text = if is_comment { item.comment.as_deref().unwrap() } else { item.text("solution") };
    assert!(text.trim_end_matches('!').ends_with("twice a day"), "{text}");
    assert_eq!(sandbox.review("a.csv").drafts().unwrap(), []);
}

fn bulk_action(rng: &mut Rng) {
    let pair = [rows(300), rows(300)];
    let (command, done) = rng
        .choice([
            ("reject a.csv --where is:any", "is:rejected"),
            ("replace a.csv Answer Reply --where is:any", "Reply"),
        ])
        .unwrap();
    let is_confirmed = kill_command(rng, &pair, command).contains("300");
    let count = |sandbox: &Sandbox| sandbox.list(&format!("a.csv --where {done}")).len();
    let [whole, found] = pair.each_ref().map(count);
    assert!(whole == 300 && (found == whole || (found == 0 && !is_confirmed)), "{found} of {whole} after {command}");
    pair[1].run(command);
    assert_eq!(count(&pair[1]), whole);
}

fn regeneration(rng: &mut Rng) {
    let mock = Mock::replying(|_| "Rest and drink water.".into());
    let mut pair = [rows(12), rows(12)];
    for sandbox in &mut pair {
        sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    }
    let command = "regenerate a.csv --where -is:edited --take";
    let is_confirmed = kill_command(rng, &pair, command).contains("took 12");
    let [twin, sandbox] = &pair;
    let taken = sandbox.list("a.csv --where is:edited").len();
    assert!(taken == 12 || (taken == 0 && !is_confirmed), "{taken} taken");
    sandbox.run(command);
    assert_eq!(sandbox.contents("a.csv"), twin.contents("a.csv"));
}

fn export(rng: &mut Rng) {
    let pair = [rows(3000), rows(3000)];
    let [twin, sandbox] = &pair;
    let before = rng.bool().then(|| "an earlier export".to_owned());
    before.iter().for_each(|text| sandbox.write("out.jsonl", text));
    let command = "export a.csv --where is:any -o out.jsonl";
    let is_confirmed = kill_command(rng, &pair, command).contains("wrote");
    let found = std::fs::read_to_string(sandbox.path("out.jsonl")).ok();
    assert!(found == Some(twin.read("out.jsonl")) || (found == before && !is_confirmed), "half an export");
    if cfg!(target_os = "linux") && before.is_none() {
        assert_eq!(sandbox.files().len(), 1 + usize::from(found.is_some()), "{:?}", sandbox.files());
    }
    sandbox.run("export a.csv --where 'id=1 is:any' -o out.jsonl");
    assert_eq!(sandbox.files(), ["a.csv", "out.jsonl"]);
}

fn kill_at(seeds: std::ops::Range<usize>) {
    for seed in seeds {
        println!("seed {seed}");
        TRIALS[seed % TRIALS.len()](&mut Rng::with_seed(seed as u64));
    }
}

#[test]
fn a_few_kills_lose_nothing() {
    kill_at(200..212);
}

#[test]
#[ignore = "slow"]
fn two_hundred_kills_lose_nothing() {
    kill_at(0..200);
}
