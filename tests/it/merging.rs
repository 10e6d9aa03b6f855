use crate::support::Sandbox;

const ROWS: &str = "id,instruction,solution\n1,Q1,A1\n2,Q2,A2\n3,Q3,A3\n4,Q4,A4\n";

/// Runs a command as someone with a review file of their own.
fn by(sandbox: &Sandbox, name: &str, command: &str) -> String {
    sandbox.run(&format!("{command} --reviewer {name} --review {name}.curate")).stderr
}

fn ana_and_ben() -> Sandbox {
    let sandbox = Sandbox::with("a.csv", ROWS);
    let reversed = Vec::from_iter(ROWS.lines().take(1).chain(ROWS.lines().rev().take(4)));
    sandbox.write("b.csv", reversed.join("\n"));
    by(&sandbox, "ana", "accept a.csv --where id<3");
    by(&sandbox, "ben", "reject b.csv --where id=2");
    by(&sandbox, "ben", "accept b.csv --where id=3");
    sandbox
}

const ANA: &str = "a.csv --reviewer ana --review ana.curate";

#[test]
fn answers_follow_their_rows_and_a_dispute_stays_out_of_the_export() {
    let sandbox = ana_and_ben();
    assert!(by(&sandbox, "ana", "merge a.csv ben.curate").contains("ben's answers to 2 items\n1 item disputed"));
    assert_eq!((sandbox.statuses(ANA), sandbox.statuses(&format!("{ANA} --own"))), ("apap".into(), "aapp".into()));
    let export = sandbox.run(&format!("export {ANA} --where is:any")).says("left out 1 disputed");
    assert_eq!(export.stdout, "id,instruction,solution\n1,Q1,A1\n3,Q3,A3\n4,Q4,A4\n");
}

#[test]
fn a_merge_can_be_repeated_and_undone() {
    let sandbox = ana_and_ben();
    by(&sandbox, "ana", "merge a.csv ben.curate");
    assert!(by(&sandbox, "ana", "merge a.csv ben.curate ana.curate").contains("nothing new"));
    by(&sandbox, "ben", "reset b.csv --where id=2");
    by(&sandbox, "ana", "merge a.csv ben.curate");
    assert_eq!(sandbox.statuses(ANA), "aaap");
    for statuses in ["apap", "aapp"] {
        by(&sandbox, "ana", "undo a.csv");
        assert_eq!(sandbox.statuses(ANA), statuses);
    }
}

#[test]
fn undo_takes_back_only_ones_own() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.run("accept a.csv --where id=1 --reviewer ana");
    sandbox.run("reject a.csv --where id=2 --reviewer ben");
    sandbox.run("undo a.csv --reviewer ana").says("undid: accepted");
    sandbox.run("undo a.csv --reviewer ana").says("nothing to undo");
    assert_eq!(sandbox.statuses("a.csv"), "prpp");
}

#[test]
fn later_work_under_my_name_becomes_mine_and_forked_work_is_kept_apart() {
    let sandbox = ana_and_ben();
    sandbox.run("merge a.csv ana.curate --reviewer ana");
    assert_eq!(sandbox.statuses("a.csv --reviewer ana --own"), "aapp");
    sandbox.run("reject a.csv --where id=4 --reviewer ana");
    by(&sandbox, "ana", "accept a.csv --where id=4");
    sandbox.run("merge a.csv ana.curate --reviewer ana").says("1 item disputed");
}

#[test]
fn a_review_that_does_not_fit_is_refused_and_nothing_changes() {
    let sandbox = ana_and_ben();
    sandbox.write("other.csv", "instruction,solution\nx,y\n");
    sandbox.run("accept other.csv --where is:any");
    let whole = std::fs::read(sandbox.path("ben.curate")).unwrap();
    sandbox.write("cut.curate", &whole[..whole.len() / 2]);
    sandbox.write("newer.curate", [&whole[..60], &[0, 0, 0, 99], &whole[64..]].concat());
    for (file, reason) in
        [("other.csv.curate", "another dataset"), ("cut.curate", "damaged"), ("newer.curate", "newer")]
    {
        sandbox.try_run(&format!("merge a.csv ben.curate {file}")).exits(1).says(reason);
    }
    assert!(!sandbox.path("a.csv.curate").exists());
}

#[test]
fn reviews_of_a_dataset_written_wholly_by_hand_merge() {
    let sandbox = Sandbox::new();
    for file in ["a.csv", "b.csv"] {
        sandbox.write(file, "instruction,solution\n");
        let mut review = sandbox.review(file);
        let row = review.add_item(None).unwrap();
        review.rewrite(row, "instruction", file).unwrap();
    }
    sandbox.run("merge a.csv b.csv.curate");
    assert_eq!(sandbox.statuses("a.csv"), "pp");
}

#[test]
fn a_copy_that_is_named_with_its_review_counts_once() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.write("night/a.csv", ROWS);
    sandbox.run("accept night/a.csv --where id<3 --reviewer ben");
    let merged = sandbox.run("merge a.csv night/a.csv night/a.csv.curate");
    assert_eq!(merged.stderr, "took in ben's answers to 2 items\n");
    sandbox.write("night/a.csv", ROWS.replace("A4", "Another"));
    sandbox.try_run("merge a.csv night/a.csv night/a.csv.curate").exits(2).says("would count as two reviewers");
}

#[test]
fn two_people_with_one_login_are_told_that_they_share_a_name() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.run("accept a.csv --where id<3 --reviewer ubuntu");
    sandbox.run("reject a.csv --where id>1 --reviewer ubuntu --review other.curate");
    sandbox.run("merge a.csv other.curate --reviewer ubuntu").says("the second counts as ubuntu (2)");
}

#[test]
fn the_same_rows_with_a_review_beside_them_are_that_review() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    sandbox.write("night/a.csv", ROWS);
    sandbox.run("accept night/a.csv --where id<3 --reviewer ben");
    sandbox.run("merge a.csv night/a.csv").says("took in ben's answers");
    sandbox.run("merge a.csv night/a.csv.curate").says("nothing new");
}

const CALL: &str = "id,instruction,solution\n1,Who?,Call 617-555-0142 today.\n2,When?,Now\n";

#[test]
fn what_a_colleague_redacted_is_redacted_here_though_only_their_export_came() {
    let sandbox = Sandbox::with("a.csv", CALL);
    by(&sandbox, "ana", "redact a.csv --where is:any");
    by(&sandbox, "ana", "export a.csv --where is:any -o ana.csv");
    sandbox.run("merge a.csv ana.csv").says("redacted 1 identifier here");
    for arguments in ["--format dpo", "--own --where is:any"] {
        assert!(!sandbox.run(&format!("export a.csv {arguments}")).stdout.contains("0142"), "{arguments}");
    }
}

#[test]
fn redacting_leaves_a_settled_dispute_settled() {
    for has_heard in [true, false] {
        let sandbox = Sandbox::with("a.csv", CALL);
        by(&sandbox, "ana", "accept a.csv --where id=1");
        by(&sandbox, "ben", "reject a.csv --where id=1");
        sandbox.run("merge a.csv ana.curate ben.curate");
        sandbox.open("a.csv").press("=").wait_for("ben").press("1").wait_for("took ana").quit();
        if has_heard {
            by(&sandbox, "ben", "merge a.csv a.csv.curate");
        }
        by(&sandbox, "ben", "redact a.csv --where is:any");
        sandbox.run("merge a.csv ben.curate");
        assert!(sandbox.run("export a.csv").stdout.ends_with("1,Who?,Call [PHONE] today.\n"));
    }
}

#[test]
fn a_change_says_where_it_stops_at_ones_own_answers() {
    let sandbox = Sandbox::with("a.csv", ROWS);
    by(&sandbox, "ana", "accept a.csv --where is:any");
    sandbox.run("merge a.csv ana.curate");
    sandbox.run("replace a.csv A B --where is:accepted").says("fits only others' answers");
    sandbox.run("replace a.csv A B --where is:any").says("this makes 4 disputes");
    sandbox.run("export a.csv").says("settle disputes");
}

#[test]
fn my_work_on_a_longer_file_becomes_mine_once_this_file_has_its_rows() {
    let (sandbox, longer) = (Sandbox::with("a.csv", ROWS), format!("{ROWS}5,Q5,A5\n"));
    sandbox.write("b.csv", &longer);
    sandbox.run("accept b.csv --where is:any");
    sandbox.run("merge a.csv b.csv.curate").says("not yet your own here");
    sandbox.write("a.csv", longer);
    sandbox.run("merge a.csv b.csv.curate");
    assert_eq!(sandbox.statuses("a.csv --own"), "aaaaa");
}
