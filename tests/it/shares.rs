use std::collections::BTreeSet;

use crate::support::Sandbox;

fn file(rows: impl Iterator<Item = usize>) -> String {
    let rows = rows.map(|row| format!("{row},Source {},Q{row},A\n", row / 3));
    format!("id,source,instruction,solution\n{}", String::from_iter(rows))
}

fn ids(sandbox: &Sandbox, arguments: &str) -> BTreeSet<usize> {
    let listed = sandbox.run(&format!("list {arguments} --json")).stdout;
    let id = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["id"].as_str().unwrap().parse().unwrap();
    listed.lines().map(id).collect()
}

#[test]
fn shares_cover_everything_once_but_for_an_overlap_that_all_have() {
    let sandbox = Sandbox::with("a.csv", file(0..900));
    let shares = |flags| [1, 2, 3].map(|part| ids(&sandbox, &format!("a.csv --shard {part}/3{flags}")));
    let (plain, wider) = (shares(""), shares(" --overlap 10%"));
    assert_eq!(plain.iter().map(BTreeSet::len).sum::<usize>(), 900);
    assert_eq!(BTreeSet::from_iter(plain.iter().flatten()).len(), 900);
    let common = &wider[0] & &wider[1];
    assert!((45..135).contains(&common.len()), "{}", common.len());
    for (plain, wider) in plain.iter().zip(&wider) {
        assert!((225..375).contains(&plain.len()));
        assert_eq!(*wider, plain | &common);
        assert!(wider.iter().all(|id| wider.contains(&(id / 3 * 3))), "a source was split");
    }
    assert_eq!(shares(" --overlap 0.1"), wider);
}

#[test]
fn a_share_survives_sorting_and_appending() {
    let sandbox = Sandbox::with("a.csv", file(0..90));
    sandbox.write("b.csv", file((0..150).rev()));
    let [before, mut after] = ["a", "b"].map(|name| ids(&sandbox, &format!("{name}.csv --shard 2/3 --overlap 5%")));
    after.retain(|id| *id < 90);
    assert_eq!(before, after);
}

#[test]
fn commands_keep_to_the_share() {
    let sandbox = Sandbox::with("a.csv", file(0..90));
    let mine = ids(&sandbox, "a.csv --shard 1/2");
    sandbox.run("accept a.csv --where is:any --shard 1/2");
    assert_eq!(ids(&sandbox, "a.csv --where is:accepted"), mine);
    assert_eq!(sandbox.stats("a.csv --shard 1/2")["items"], mine.len());
    sandbox.run("accept a.csv --where is:any");
    let export = sandbox.run("export a.csv --shard 1/2");
    assert_eq!(export.stdout, file(mine.into_iter()));
    assert!(!export.stderr.contains("left out"));
}

#[test]
fn a_bad_share_is_a_usage_error() {
    let sandbox = Sandbox::with("a.csv", file(0..3));
    for shard in ["0/5", "6/5", "2", "1/0", "-1/5", "a/b"] {
        sandbox.try_run(&format!("list a.csv --shard {shard}")).exits(2).says("hint");
    }
    for overlap in ["10", "1", "101%", "-5%", "NaN", "x"] {
        sandbox.try_run(&format!("list a.csv --shard 1/2 --overlap {overlap}")).exits(2).says("hint");
    }
    sandbox.try_run("list a.csv --overlap 10%").exits(2).says("--shard");
}
