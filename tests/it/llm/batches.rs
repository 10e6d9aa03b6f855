//! Many requests at once.

use std::cell::Cell;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use curate::error::{Error, ErrorKind};

use super::*;

fn numbered(count: usize) -> impl Iterator<Item = (usize, Prompt)> {
    (0..count).map(|number| (number, Prompt::user(number.to_string())))
}

fn asked(body: &Value) -> String {
    body["messages"][0]["content"].as_str().unwrap().to_owned()
}

#[track_caller]
fn wait_for_requests(mock: &Mock, count: usize) {
    let start = Instant::now();
    while mock.requests().len() < count {
        assert!(start.elapsed() < Duration::from_secs(20), "waited in vain for request {count}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn requests_run_together_up_to_the_limit_and_each_reply_finds_its_item() {
    let (together, running) = (Barrier::new(4), AtomicUsize::new(0));
    let mock = Mock::replying(move |body| {
        let is_over_limit = running.fetch_add(1, SeqCst) >= 4;
        together.wait();
        running.fetch_sub(1, SeqCst);
        if is_over_limit { "too many".into() } else { asked(body) }
    });
    let (progress, pulled, mut ended) = (Progress::default(), Cell::new(0), 0);
    progress.start(40);
    let outcome =
        mock.client().batch(numbered(40).inspect(|_| pulled.set(pulled.get() + 1)), 4, &progress, |number, reply| {
            assert_eq!(reply?.text, number.to_string());
            assert!(pulled.get() <= ended + 8);
            ended += 1;
            Ok(())
        });
    assert_eq!((outcome, ended, progress.percent()), (Ok(()), 40, 100));
}

#[test]
fn requests_go_on_during_a_callback_and_a_cancel_keeps_what_arrived() {
    let mock = Mock::responding(|request| match asked(&request.body).as_str() {
        "0" | "1" | "2" => Response::openai("Rest."),
        _ => Response::events([]).ending(crate::support::mock::Ending::Stalled),
    });
    let (progress, mut ended) = (Progress::default(), 0);
    let outcome = mock.client().batch(numbered(100), 2, &progress, |_, _| {
        ended += 1;
        if ended == 2 {
            // Two stalled requests hold both slots, so the third reply is in.
            wait_for_requests(&mock, 5);
            progress.cancel();
        }
        Ok(())
    });
    assert_eq!((outcome.unwrap_err().kind, ended, mock.requests().len()), (ErrorKind::Cancelled, 3, 5));
}

#[test]
fn one_failure_is_passed_on_and_no_credit_ends_the_batch() {
    let mock =
        Mock::scripted([rejection(400, json!("Bad")), Response::openai("Rest."), rejection(402, json!("No credit"))]);
    let mut ended = Vec::new();
    let outcome = mock.client().batch(numbered(100), 1, &Progress::default(), |number, reply| {
        ended.push((number, reply.is_ok()));
        Ok(())
    });
    assert!(outcome.unwrap_err().message.contains("No credit"));
    assert_eq!((ended, mock.requests().len()), (vec![(0, false), (1, true)], 3));
}

#[test]
fn a_failing_callback_ends_the_batch() {
    let mock = Mock::replying(asked);
    let outcome = mock.client().batch(numbered(100), 2, &Progress::default(), |_, _| Err(Error::new("disk full")));
    assert_eq!(outcome, Err(Error::new("disk full")));
    assert!(mock.requests().len() <= 4);
}

#[test]
#[ignore = "prints a timing; run it with --nocapture"]
fn two_hundred_slow_requests() {
    let mock = Mock::replying(asked).delayed(Duration::from_millis(200));
    let start = Instant::now();
    let store = |_, reply: Result<Reply, Failure>| {
        std::thread::sleep(Duration::from_millis(10));
        Ok(reply.map(drop)?)
    };
    mock.client().batch(numbered(200), 16, &Progress::default(), store).unwrap();
    println!("{:.2?}; 13 rounds of 200 ms are 2.60s", start.elapsed());
    assert_eq!(mock.requests().len(), 200);
}
