//! Follows each page as its reader would: in a shell, on a terminal, beside the demo's files.

use clap::Parser;
use curate::cli::Cli;

use super::steps::{Step, steps};
use super::{fixtures, pages, read};
use crate::support::{Sandbox, Terminal};

const WALKTHROUGHS: &str = "docs/walkthroughs.md";

/// Lines that build, test or time curate, or that would put a real model in place of the mock.
const NOT_FOR_CURATE: [&str; 4] = ["cargo ", "python3 benches/", "CURATE_REAL_DATA=DIR cargo ", "export CURATE_"];

/// Commands that need a server. They are only parsed here, and `syncing` runs them against one.
const ONLY_PARSED: [&str; 1] = ["curate sync "];

fn follow(sandbox: &Sandbox, steps: &[Step]) {
    let mut terminal = None;
    for (at, step) in steps.iter().enumerate() {
        println!("{step:?}");
        match step {
            Step::Run(line) => terminal = start(sandbox, line),
            Step::Printed(text) => {
                let terminal = terminal.as_ref().expect("a command before its output");
                assert!(terminal.has_received(text), "{text:?} was not printed:\n{}", terminal.screen());
                continue;
            }
            Step::Press { keys, shown } => {
                assert!(!shown.is_empty(), "a row needs something to see");
                assert!(!keys.is_empty() || matches!(steps[at - 1], Step::Run(_)), "only the first row needs no keys");
                let terminal = terminal.as_mut().expect("a command before its keys").press(keys);
                terminal.wait_until(&shown.join(" and "), |terminal| {
                    shown.iter().all(|text| terminal.screen().contains(text))
                });
            }
        }
        if let Some(terminal) = &mut terminal
            && !matches!(steps.get(at + 1), Some(Step::Press { .. }))
        {
            assert_eq!(terminal.finish(), 0, "{step:?} failed:\n{}", terminal.screen());
        }
    }
}

fn start(sandbox: &Sandbox, line: &str) -> Option<Terminal> {
    let starts_with = |openings: &[&str]| openings.iter().any(|opening| line.starts_with(opening));
    if starts_with(&NOT_FOR_CURATE) {
        return None;
    }
    let words = shell_words::split(line).unwrap();
    if starts_with(&ONLY_PARSED) {
        Cli::try_parse_from(words).unwrap();
        return None;
    }
    words.iter().for_each(|word| fixtures::provide(sandbox, word));
    Some(Terminal::start(&sandbox.shell(line), 80, 24))
}

#[test]
fn every_pages_commands_succeed() {
    let model = fixtures::model();
    let follow_page = |page: &String| {
        let sandbox = fixtures::beside_the_demo(&model);
        follow(&sandbox, &steps(&read(page)));
    };
    let fails = |page: &String| std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| follow_page(page))).is_err();
    let failed: Vec<_> = pages().into_iter().filter(|page| page != WALKTHROUGHS).filter(fails).collect();
    assert!(failed.is_empty(), "{failed:?}");
    assert!(!model.requests().is_empty());
}

#[test]
fn each_walkthrough_goes_from_an_empty_folder_to_an_export() {
    let page = read(WALKTHROUGHS);
    let walkthroughs: Vec<_> = page.split("\n## ").skip(1).map(steps).collect();
    assert_eq!(walkthroughs.len(), 4);
    for steps in walkthroughs {
        let says_it_wrote =
            |step: &Step| matches!(step, Step::Press { shown, .. } if shown.iter().any(|text| text.contains("wrote")));
        assert!(steps.iter().any(says_it_wrote), "{steps:#?}");
        follow(&Sandbox::new(), &steps);
    }
}
