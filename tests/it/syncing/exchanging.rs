use std::fs;
use std::process::{Child, Stdio};

use curate::model::{Span, Status};
use curate::text::Offsets;

use super::{Database, reviewer, rows};
use crate::support::Sandbox;

fn wait_until(is_so: impl Fn() -> bool) {
    let pause = |_: &u32| std::thread::sleep(std::time::Duration::from_millis(20));
    assert!((0..3000).inspect(pause).any(|_| is_so()), "it never happened");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn eight_clients_at_once_with_one_killed_end_equal() {
    let database = Database::new();
    let sync = format!("sync a.csv {}", database.url_for("encrypted"));
    let team = Vec::from_iter((0..8).map(|number| reviewer(&format!("r{number}"), "a.csv", &rows(0..16))));
    let start = |sandbox: &Sandbox| sandbox.command(&sync).stderr(Stdio::null()).spawn().unwrap();
    let finish = |all: Vec<Child>| all.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    let waiting = || database.count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'");
    let mut holder = database.client();

    // All eight are let go together, at a database with no tables.
    team.iter().zip(0..).for_each(|(sandbox, id)| _ = sandbox.run(&format!("accept a.csv --where id={id}")));
    holder.batch_execute("BEGIN; SELECT pg_advisory_xact_lock(x'637572617465'::bigint)").unwrap();
    let all = team.iter().map(start).collect();
    wait_until(|| waiting() == 8);
    holder.batch_execute("COMMIT").unwrap();
    finish(all);
    assert_eq!((database.count("curate_datasets"), database.count("curate_sheets")), (1, 8));

    // The first is killed when it has sent its new sheet and is deleting the old one, with seven behind it.
    team.iter().zip(8..).for_each(|(sandbox, id)| _ = sandbox.run(&format!("reject a.csv --where id={id}")));
    holder.batch_execute("BEGIN; SELECT FROM curate_sheets WHERE reviewer = 'r0' FOR UPDATE").unwrap();
    let mut killed = start(&team[0]);
    wait_until(|| waiting() == 1);
    let others = team[1..].iter().map(start).collect();
    wait_until(|| waiting() == 8);
    killed.kill().unwrap();
    killed.wait().unwrap();
    holder.batch_execute("COMMIT").unwrap();
    finish(others);

    team[0].run(&sync).says("sent r0's answers to 2 items");
    finish(team.iter().map(start).collect());
    for sandbox in &team {
        assert_eq!(sandbox.statuses("a.csv"), "aaaaaaaarrrrrrrr");
        assert_eq!(sandbox.review("a.csv").members().count(), 8);
        sandbox.run(&sync).says("nothing to send").says("nothing new");
    }
    assert_eq!(database.count("curate_sheets"), 8);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_dataset_is_known_by_its_items_and_others_stay_apart() {
    let database = Database::new();
    let url = database.url();
    let ana = reviewer("ana", "a.csv", &rows(0..4));
    ana.run("accept a.csv --where id=0");
    ana.run(&format!("sync a.csv {url}")).says("started \"a.csv\"");

    let ben = reviewer("ben", "grown.csv", &rows((0..10).rev()));
    ben.run(&format!("sync grown.csv {url}")).says("synced with \"a.csv\"").says("took in ana's answers to 1 item");
    assert_eq!(ben.statuses("grown.csv"), "pppppppppa");

    let cy = reviewer("cy", "a.csv", &rows(20..24));
    cy.run("reject a.csv --where id=20");
    cy.try_run(&format!("sync a.csv {url}")).exits(1).says("another dataset").says("--dataset");
    cy.run(&format!("sync a.csv {url} --dataset other")).says("started \"other\" on the server, apart from \"a.csv\"");
    cy.run(&format!("sync a.csv {url}")).says("synced with \"other\"");
    cy.write("few.csv", rows(9..15));
    cy.try_run(&format!("sync few.csv {url}")).exits(1).says("only a few items in common with \"a.csv\"");
    ana.run(&format!("sync a.csv {url}")).says("nothing new");

    ben.run(&format!("sync grown.csv {url} --dataset again"));
    ana.try_run(&format!("sync a.csv {url}")).exits(1).says("several datasets");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_damaged_or_newer_row_is_refused_and_nothing_changes() {
    for (damage, reason) in [
        ("body = overlay(body PLACING 'b' FROM length(body))", "damaged"),
        ("edition = 'x'", "damaged"),
        ("format = format + 1", "newer curate"),
    ] {
        let database = Database::new();
        let sync = format!("sync a.csv {}", database.url());
        let [ana, ben] = ["ana", "ben"].map(|name| reviewer(name, "a.csv", &rows(0..4)));
        ana.run("accept a.csv --where id=0");
        ben.run("accept a.csv --where id=1");
        ana.run(&sync);
        database.execute(&format!("UPDATE curate_sheets SET {damage}"));
        let both = || (database.contents(), fs::read(ben.path("a.csv.curate")).unwrap());
        let before = both();
        ben.try_run(&sync).exits(1).says("ana's answers").says(reason);
        assert!(both() == before);
        database.execute("DELETE FROM curate_sheets");
        ana.run(&sync);
        ben.run(&sync).says("took in ana's");
    }
}

const NOTES: &str = "\
id,source,instruction,solution
1,Untouched source,Untouched question,Untouched wheeze
2,Untouched leaflet,Untouched query,Untouched advice: call 617-555-0142
3,Untouched pgae,Untouched ask,Untouched draft
";

#[test]
#[ignore = "needs PostgreSQL"]
fn the_database_holds_no_untouched_text_and_no_redacted_identifier() {
    let database = Database::new();
    let sync = format!("sync a.csv {}", database.url());
    let (own, ben) = (reviewer("tester", "a.csv", NOTES), reviewer("ben", "a.csv", NOTES));
    ben.run("replace a.csv 'Untouched draft' 'Ring 617-555-0142 today' --where id=3");
    ben.run(&sync);

    let mut review = own.review("a.csv");
    let span =
        |text, label: &str| Span::marked("solution".into(), &Offsets::new(text), label.into(), vec![(0, 16).into()]);
    review.replace_span(0, None, Some(span("Untouched wheeze", "sign"))).unwrap();
    review.comment(0, "her number is 617 555 0142").unwrap();
    review.toggle_tag(&[0], "6175550142").unwrap();
    review.rewrite(2, "source", "Untouched page").unwrap();
    review.rewrite(2, "solution", "Superseded wording").unwrap();
    review.rewrite(2, "solution", "Independent: 617-555-0142").unwrap();
    let added = review.add_item(Some(0)).unwrap();
    review.rewrite(added, "source", "Untouched source, amended").unwrap();
    review.rewrite(added, "solution", "Dial 617-555-0142 by hand").unwrap();
    review.replace_span(added, None, Some(span("Dial 617-555-0142 by hand", "tel 617-555-0142"))).unwrap();
    review.decide(&[0, added], Status::Accepted).unwrap();
    own.run(&sync).says("1 item disputed");
    review.refresh().unwrap();
    let seen = Vec::from_iter(review.answers_to(2).into_iter().map(|(_, answer)| answer));
    review.settle_dispute(2, "ben", &seen[0], &seen).unwrap();
    own.run(&sync);
    assert!(database.contents().contains("617-555-0142"));

    own.run("redact a.csv --where is:any");
    own.run(&sync).says("redacted ben's answers on the server");
    ben.run(&sync);
    let contents = database.contents();
    for absent in ["Untouched", "wheeze", "Superseded", "555-0142", "555 0142", "6175550142"] {
        assert!(!contents.contains(absent), "{absent} is in {contents:?}");
    }
    for present in ["her number is [PHONE]", "Independent: [PHONE]", "Dial [PHONE] by hand", "tel [PHONE]"] {
        assert!(contents.contains(present), "{present} is not in {contents:?}");
    }
    assert!(!own.run(&sync).stderr.contains("redacted"));
    for sandbox in [own, ben] {
        let export = sandbox.run("export a.csv --where is:any").stdout;
        assert!(
            export.contains("Untouched advice: call [PHONE]") && export.contains("Untouched source, amended"),
            "{export}"
        );
        assert_eq!(sandbox.statuses("a.csv"), "apaa");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_redaction_reaches_the_others_before_they_send_anything() {
    let database = Database::new();
    let sync = format!("sync a.csv {}", database.url());
    let (ana, ben) = (reviewer("ana", "a.csv", NOTES), reviewer("ben", "a.csv", NOTES));
    ben.run("replace a.csv 'Untouched draft' 'Ring 617-555-0142' --where id=3");
    ana.run("redact a.csv --where is:any");
    ana.run(&sync);
    ben.run(&sync).says("redacted 1 identifier here");
    let held = database.contents() + &ben.run("export a.csv --own --where is:any").stdout;
    assert!(held.contains("Ring [PHONE]") && !held.contains("0142"), "{held}");
}
