//! A file as people really save it gives the same items as a clean one.

use crate::support::{Listed, PAIRS, Sandbox};

fn prompts_and_responses(name: &str, contents: impl AsRef<[u8]>) -> Vec<[String; 2]> {
    let pair = |item: &Listed| ["prompt", "response"].map(|role| item.text(role).to_owned());
    Sandbox::with(name, contents).list(name).iter().map(pair).collect()
}

fn texts(name: &str, contents: &str) -> Vec<String> {
    Sandbox::with(name, contents).list(name).iter().map(|item| item.text("text").to_owned()).collect()
}

#[test]
fn ways_of_saving_a_table_are_read_alike_and_exported_as_saved() {
    let clean = prompts_and_responses("a.csv", PAIRS);
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{PAIRS}").encode_utf16().flat_map(bytes).collect();
    let ways: [(&str, Vec<u8>); _] = [
        ("a BOM", format!("\u{feff}{PAIRS}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("semicolons", PAIRS.replace(',', ";").into()),
        ("tabs", PAIRS.replace(',', "\t").into()),
        ("CR", PAIRS.replace('\n', "\r").into()),
        ("CRLF", PAIRS.replace('\n', "\r\n").into()),
        ("no last line end", PAIRS.trim_end().into()),
        ("a title", format!("Health samples\n{PAIRS}").into()),
        ("a sep line", format!("sep=;\n{}", PAIRS.replace(',', ";")).into()),
        ("blank lines", PAIRS.replace('\n', "\n\n").into()),
        ("rows of commas", PAIRS.replace('\n', "\n,,,\n").into()),
        ("a loose header", PAIRS.replace("instruction", "Instruction ").into()),
    ];
    for (way, bytes) in ways {
        assert_eq!(prompts_and_responses("a.csv", &bytes), clean, "{way}");
        let sandbox = Sandbox::with("a.csv", &bytes);
        sandbox.run("export a.csv --where is:any -o out.csv");
        assert_eq!(std::fs::read(sandbox.path("out.csv")).unwrap(), bytes, "{way}");
    }
}

#[test]
fn json_is_read_by_its_shape_whatever_its_name() {
    let (first, second) = (r#"{"text": "fever"}"#, r#"{"text": "cough"}"#);
    for contents in [
        format!("\u{feff}{first}\r\n\r\n{second}"),
        format!("[{first}, {second}]"),
        format!("{first}\n{second}\n").replace('{', "{\n  ").replace('}', "\n}"),
    ] {
        for name in ["a.json", "a.jsonl"] {
            assert_eq!(texts(name, &contents), ["fever", "cough"], "{name}: {contents}");
        }
    }
}

#[test]
fn only_a_real_row_end_ends_a_row() {
    assert_eq!(texts("a.jsonl", "{\"text\":\"one\u{2029}two\"}\n"), ["one\u{2029}two"]);
    assert_eq!(texts("a.tsv", "id\ttext\n1\t\"one\ntwo\"\n2\tthree\n"), ["one\ntwo", "three"]);
    assert_eq!(texts("a.csv", "id,text\n1,is 5'10\" tall\n2,is 6'1\"\n"), ["is 5'10\" tall", "is 6'1\""]);
}

#[test]
fn a_search_finds_a_decomposed_accent() {
    let sandbox = Sandbox::with("a.csv", "text\ncafe\u{301} rash\ntea\n");
    assert_eq!(sandbox.run("list a.csv --count --where café").stdout, "1\n");
}

#[test]
fn an_edit_keeps_windows_line_ends() {
    let sandbox = Sandbox::with("a.csv", "text\n\"No cough.\r\nHas fever.\"\n");
    sandbox.open("a.csv").press("e<enter>No rash.<c-s>").quit();
    assert_eq!(sandbox.list("a.csv")[0].text("text"), "No cough.\r\nHas fever.\r\nNo rash.");
}

#[test]
fn a_long_run_of_blank_rows_leaves_the_next_row_whole() {
    let file = format!("prompt,answer\nq,a\n{}r,b\n", ",,,\n".repeat(100_000));
    assert!(Sandbox::with("a.csv", &file).run("export a.csv --where is:any").stdout == file);
}

#[test]
fn a_chat_that_pandas_printed_into_a_csv_reads_edits_and_exports_as_a_chat() {
    let chat = r#"[{'role': 'user', 'content': 'It\'s ""5"" mg?'}
 {'role': 'assistant', 'content': 'Take 5.', 'tool_calls': None}]"#;
    let sandbox = Sandbox::with("a.csv", format!("id,messages\n1,\"{chat}\"\n"));
    assert_eq!(sandbox.list("a.csv --where \"it's\"")[0].text("prompt"), "It's \"5\" mg?");
    sandbox.run("replace a.csv Take Try --where is:any");
    let export = |format: &str| sandbox.run(&format!("export a.csv --where is:any --format {format}")).stdout;
    assert!(export("csv").contains(&chat.replace("Take", "Try").replace("\n", ",")), "{}", export("csv"));
    for format in ["jsonl", "messages"] {
        let row: serde_json::Value = serde_json::from_str(&export(format)).unwrap();
        assert_eq!(
            row["messages"][1],
            serde_json::json!({"role": "assistant", "content": "Try 5.", "tool_calls": null})
        );
    }
}

#[test]
fn spans_that_pandas_printed_into_a_csv_are_spans() {
    for spans in ["[{'start': np.int64(3), 'end': 7, 'label': 'SIGN'}]", "[(3, 7, 'SIGN')]"] {
        let sandbox = Sandbox::with("a.csv", format!("text,spans\nno pain,\"{spans}\"\n"));
        sandbox.run("replace a.csv no much --where is:any");
        sandbox.run("export a.csv --where is:any -o out.csv");
        assert!(sandbox.read("out.csv").contains("'SIGN'"));
        assert!(sandbox.run("list out.csv --json").stdout.contains(r#""label":"SIGN","ranges":[[5,9]],"text":"pain""#));
    }
}

#[test]
fn rows_under_their_ids_are_rows() {
    let by_row = r#"{"q1": {"question": "Who?", "answer": "Me"}, "q2": {"question": "When?", "answer": "Now"}}"#;
    let by_column = r#"{"question": {"q1": "Who?", "q2": "When?"}, "answer": {"q1": "Me", "q2": "Now"}}"#;
    for table in [by_row, by_column] {
        assert_eq!(prompts_and_responses("a.json", table), [["Who?", "Me"], ["When?", "Now"]]);
        assert_eq!(Sandbox::with("a.json", table).list("a.json --where id=q2").len(), 1);
    }
    assert_eq!(texts("a.json", r#"{"data": {"text": "one row"}, "meta": {"year": 2020}}"#), ["one row"]);
}

#[test]
fn a_row_under_a_number_keeps_its_verdict_when_the_numbers_change() {
    let sandbox = Sandbox::with("a.json", r#"{"0": {"text": "a"}, "1": {"text": "b"}}"#);
    sandbox.run("accept a.json --where is:any");
    sandbox.write("a.json", r#"{"0": {"text": "b"}, "7": {"text": "c"}, "8": null}"#);
    let stats = sandbox.try_run("stats a.json --json").exits(1).stdout;
    let stats: serde_json::Value = serde_json::from_str(&stats).unwrap();
    assert_eq!(["items", "accepted", "unreadable"].map(|name| &stats[name]), [3, 1, 1]);
}
