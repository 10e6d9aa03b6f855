//! `curate replace` and `:replace`.

use crate::support::{PAIRS, Sandbox};

const EXPORT: &str = "export pairs.csv --where is:any";

#[test]
fn sources_are_left_unless_named_and_one_undo_takes_all_back() {
    let sandbox = Sandbox::with_pairs();
    sandbox.run("accept pairs.csv --where id=1");
    let replace = r"replace pairs.csv '(\d+) (min|tab)\w+' '$1$2s' --where is:any";
    let preview = sandbox.run(&format!("{replace} --dry-run")).says("would replace 2 matches").stdout;
    assert_eq!(preview, "1  solution  Up to [-45 minutes-]{+45mins+}\n2  solution  At most [-8 tablets-]{+8tabs+}\n");
    assert_eq!(sandbox.run(EXPORT).stdout, PAIRS);
    sandbox.run(replace).says("replaced 2 matches in 2 items");
    assert_eq!(
        sandbox.run(EXPORT).stdout,
        PAIRS.replace("45 minutes", "45mins").replace("At most 8 tablets", "At most 8tabs")
    );
    assert_eq!(sandbox.statuses("pairs.csv"), "apppp");
    sandbox.run("undo pairs.csv");
    sandbox.run("replace pairs.csv minutes min --where is:any --in source");
    assert_eq!(sandbox.run(EXPORT).stdout, PAIRS.replace("20 minutes", "20 min"));
}

#[test]
fn a_shared_note_changes_once_and_for_all_its_features() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("replace train.csv '(?i)cough|family' '$0 $0' --where is:any").says("replaced 1 match in 2 items");
    sandbox.run("replace train.csv No Not --where feature_num=0").says("replaced 1 match in 2 items");
    let items = sandbox.list("train.csv");
    assert_eq!(items[1].text("text"), "🤒 Not cough cough.\r\nHas fever. Sister had DVT");
    assert_eq!(items[1].spans[0].ranges, [(31, 37), (42, 45)]);
    sandbox.run("export train.csv --where is:any -o out.csv");
    assert_eq!(sandbox.contents("out.csv"), sandbox.contents("train.csv"));
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let sandbox = Sandbox::with_pairs();
    for (arguments, message) in [
        ("'(' x", "unclosed group"),
        ("a '$5'", "no group 5"),
        (r"'(a)' '\1'", "write $1"),
        ("a b --in soluton", "solution"),
        ("1 2 --in id", "not a text"),
    ] {
        sandbox.try_run(&format!("replace pairs.csv {arguments} --where is:any")).exits(2).says(message);
    }
    sandbox.write("chat.csv", "text,raw_data_id\n<|user|> Hi <|eos|> <|ai|> Yes <|eos|> <|eod|>,0\n");
    sandbox.try_run("replace chat.csv Hi 'a <|eos|> <|ai|> b' --where is:any").exits(1).says("item 1");
    assert_eq!(sandbox.files(), ["chat.csv", "pairs.csv"]);
}

#[test]
fn the_preview_lets_a_change_be_dropped() {
    let sandbox = Sandbox::with_pairs();
    let mut terminal = sandbox.open("pairs.csv");
    terminal.press(":replace<enter>(tab<enter>").wait_for("unclosed group").press("y)lets<enter>$1s<enter>");
    terminal.wait_for("How many [tablets→tabs]?").press("x").wait_for("1 of 2 ticked");
    terminal.press("y").wait_for("replaced 1 match in 1 item").quit();
    assert_eq!(sandbox.run(EXPORT).stdout, PAIRS.replace("At most 8 tablets", "At most 8 tabs"));
}
