use crate::support::Sandbox;

#[test]
fn a_new_dataset_is_written_by_hand_in_any_format() {
    for (name, preset) in [("a.csv", "pairs"), ("a.jsonl", "pairs"), ("a.json", "chat"), ("a.tsv", "opengpt")] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("new {name} --preset {preset}"));
        let empty = sandbox.read(name);
        let mut terminal = sandbox.open(name);
        terminal.wait_for("Press o").press("o<esc>").wait_for("added nothing").press("/<esc>").wait_for("Press o");
        terminal.press("oWhy, \"x\"?<c-s>Because.<c-s>aoHow?<c-s>So.<c-s>a").wait_for("2 ✓").quit();
        sandbox.run(&format!("export {name} -o out-{name}")).says("wrote 2 items");
        assert_eq!(sandbox.contents(&format!("out-{name}")), sandbox.contents(name));
        assert!(sandbox.read(&format!("out-{name}")).contains("Because."));
        assert_eq!(sandbox.read(name), empty);
        sandbox.try_run(&format!("new {name}")).exits(1).says("exists already");
    }
}

#[test]
fn an_added_item_follows_the_files_rows_and_has_the_current_source() {
    let rows = "id,source,instruction,solution\r\n2,Rest it.,q,a";
    let sandbox = Sandbox::with("a.csv", rows);
    sandbox.open("a.csv").press("aoNew?<c-s>Yes.<c-s>a").wait_for("2 ✓").quit();
    assert_eq!(sandbox.run("export a.csv").stdout, format!("{rows}\r\n1000000001,Rest it.,New?,Yes.\r\n"));
    assert!(!sandbox.run("stats a.csv").stderr.contains("changed"));
    sandbox.write("a.csv", format!("{rows}\r\n9,Other.,q,a\r\n"));
    assert_eq!(sandbox.statuses("a.csv"), "apa");
}

#[test]
fn adding_is_undone_and_an_unwritten_item_is_taken_back() {
    let sandbox = Sandbox::with("a.json", r#"[{"prompt":"q","response":"a"}]"#);
    let mut terminal = sandbox.open("a.json");
    terminal.press("o").wait_for("write it").press("<esc>").wait_for("added nothing");
    terminal.press("oQ<c-s>A<c-s>").wait_for("written").quit();
    assert_eq!(
        sandbox.run("export a.json --where is:any").stdout,
        "[{\"prompt\":\"q\",\"response\":\"a\"},\n{\"prompt\":\"Q\",\"response\":\"A\"}]"
    );
    sandbox.open("a.json").press("uuu").wait_for("undid: added item 2").wait_for("1 of 1").quit();
    assert_eq!(sandbox.statuses("a.json"), "p");
}
