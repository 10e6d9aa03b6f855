//! Redacted text must be in nothing that leaves, and must not come back.

use clap::ValueEnum;
use curate::export::Format;
use curate::model::Span;
use curate::text::Offsets;
use serde_json::{Value, json};

use crate::support::{Mock, Sandbox};
use crate::token_export::with_tokenizer;

/// Pieces of the planted identifiers, so that one in tokens or in another spelling is caught too.
const PIECES: [&str; 3] = ["jroe", "0142", "48291377"];

const PAIRS: &str = "id,source,instruction,solution,contact
a,Ring (617) 555-0142 first.,Who is jroe@mail.org?,MRN 48291377 has a cold.,6175550142
b,Ring (617) 555-0142 first.,Whom do I ring?,The clinic.,
c,Rest.,And amy@mail.org?,She is well.,
";

#[track_caller]
fn assert_clean(text: &str) {
    assert!(!PIECES.iter().any(|piece| text.contains(piece)), "{text}");
}

/// Exports in the input's format and in every other that takes the file, and returns how many did.
#[track_caller]
fn assert_exports_are_clean(sandbox: &Sandbox, file: &str) -> usize {
    let named = Format::value_variants().iter().map(|format| match format {
        Format::Tokens => "--format tokens --tokenizer tokenizer.json".to_owned(),
        _ => format!("--format {}", format.name()),
    });
    let mut written = 0;
    for (position, format) in [String::new()].into_iter().chain(named).enumerate() {
        std::fs::create_dir_all(sandbox.path(format!("out{position}"))).unwrap();
        let outcome = sandbox.try_run(&format!("export {file} --where is:any {format} -o out{position}/{file}"));
        written += usize::from(outcome.code == Some(0));
        assert_clean(&outcome.stderr);
        for entry in walkdir::WalkDir::new(sandbox.path(format!("out{position}"))) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                assert_clean(&String::from_utf8_lossy(&std::fs::read(path).unwrap()));
            }
        }
    }
    assert_clean(&sandbox.try_run(&format!("list {file} --json")).stdout);
    written
}

#[test]
fn an_identifier_goes_from_every_row_as_one_step_and_verdicts_stay() {
    let sandbox = Sandbox::with("a.csv", PAIRS);
    sandbox.run("accept a.csv --where id=a");
    sandbox.run("redact a.csv --where id=a").says("redacted 3 identifiers in 1 item, and repeats in 1 more");
    let expected = PAIRS.replace("(617) 555-0142", "[PHONE]").replace("6175550142", "[PHONE]");
    let expected = expected.replace("jroe@mail.org", "[EMAIL]").replace("48291377", "[MRN]");
    assert_eq!(sandbox.run("export a.csv --where is:any").stdout, expected);
    assert_eq!(sandbox.statuses("a.csv"), "app");
    assert_eq!(sandbox.run("list a.csv --count --where check:identifier").stdout, "1\n");
    assert!(assert_exports_are_clean(&sandbox, "a.csv") >= 5);
    sandbox.run("redact a.csv --where id=a").says("redacted 0");
    sandbox.run("undo a.csv");
    assert_eq!(sandbox.run("export a.csv --where is:any").stdout, PAIRS);
    sandbox.run("redo a.csv");
    assert_eq!(sandbox.run("export a.csv --where is:any").stdout, expected);
}

#[test]
fn a_shared_note_and_its_quotes_are_redacted_and_spans_follow() {
    let sandbox = with_tokenizer(Sandbox::with_notes());
    sandbox.write(
        "patient_notes.csv",
        "pn_num,case_num,pn_history,by\n16,0,🤒 Tel 617-555-0142. Has fever,617 555 0142\n",
    );
    let rows = "00016_000,0,00016,000,['fever'],['24 29']\n00016_001,0,00016,001,['Tel 617-555-0142'],['2 18']\n";
    sandbox.write("train.csv", format!("id,case_num,pn_num,feature_num,annotation,location\n{rows}"));
    sandbox.run("redact train.csv --where feature_num=0");
    assert!(assert_exports_are_clean(&sandbox, "train.csv") >= 9);
    let spans: Vec<_> = sandbox.list("out0/train.csv").into_iter().flat_map(|item| item.spans).collect();
    let spans: Vec<_> = spans.iter().map(|span| (span.text.as_str(), span.ranges[0])).collect();
    assert_eq!(spans, [("fever", (19, 24)), ("Tel [PHONE]", (2, 13))]);
}

#[test]
fn prodigy_tokens_still_fit_the_text() {
    let tokens = [("On", 0), ("617", 3), ("-", 6), ("555", 7), ("-", 10), ("0142", 11), ("today", 16)];
    let token = |(id, (text, start)): (usize, (&str, usize))| json!({"text": text, "start": start, "end": start + text.len(), "id": id});
    let tokens: Vec<Value> = tokens.into_iter().enumerate().map(token).collect();
    let spans = json!([{"start": 0, "end": 2, "label": "X", "why": "near 617-555-0142"}, {"start": 16, "end": 21, "label": "X"}]);
    let row = json!({"text": "On 617-555-0142 today", "tokens": tokens, "spans": spans, "meta": {"mrn": 48291377}});
    let sandbox = with_tokenizer(Sandbox::with("a.jsonl", format!("{row}\n")));
    sandbox.run("redact a.jsonl --where is:any");
    assert!(assert_exports_are_clean(&sandbox, "a.jsonl") >= 7);
    let row: Value = serde_json::from_str(&sandbox.read("out0/a.jsonl")).unwrap();
    let expected: Vec<Value> = [("On", 0), ("[PHONE]", 3), ("today", 11)].into_iter().enumerate().map(token).collect();
    assert_eq!(
        (&row["tokens"], &row["meta"], &row["spans"][1]["start"]),
        (&json!(expected), &json!({"mrn": "[MRN]"}), &json!(11))
    );
}

#[test]
fn the_unshown_columns_of_a_joined_file_are_redacted() {
    let prepared = "prepared_generated_data_for_x.csv";
    let sandbox =
        Sandbox::with(prepared, "text,raw_data_id\n<|user|> Who? <|eos|> <|ai|> jroe@mail.org <|eos|> <|eod|>,0\n");
    sandbox.write("raw_generated_data_for_x.csv", "id,raw_output,context\n0,Who?;JRoe@mail.org jroe@mail.org,Rest.\n");
    sandbox.run(&format!("redact {prepared} --where is:any"));
    assert!(assert_exports_are_clean(&sandbox, prepared) >= 5);
    assert_eq!(
        sandbox.read("out0/raw_generated_data_for_x.csv"),
        "id,raw_output,context\n0,Who?;[EMAIL] [EMAIL],Rest.\n"
    );
}

#[test]
fn ids_stay_distinct_and_extra_keys_and_broken_rows_do_not_leak() {
    let chat = |id: &str| json!({"id": id, "messages": [{"role": "user", "name": id, "content": "Hi"}]});
    let rows = format!("{}\n{}\n{{\"id\": \"jroe@mail.org\", NaN}}\n", chat("jroe@mail.org"), chat("jroe2@mail.org"));
    let sandbox = Sandbox::with("a.jsonl", rows);
    sandbox.try_run("redact a.jsonl --where is:any").says("redacted 2 identifiers");
    assert_exports_are_clean(&sandbox, "a.jsonl");
    let ids: Vec<_> = sandbox.list("out0/a.jsonl").into_iter().filter_map(|item| item.id).collect();
    assert_eq!(ids, ["[EMAIL-1]", "[EMAIL-2]"]);
}

#[test]
fn no_request_holds_it_and_no_candidate_or_revert_brings_it_back() {
    let mock = Mock::replying(|_| "Ask jroe@mail.org.".into());
    let mut sandbox = Sandbox::with("a.csv", PAIRS);
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    let mut review = sandbox.review("a.csv");
    review.comment(0, "drop jroe@mail.org").unwrap();
    review.toggle_tag(&[0], "48291377").unwrap();
    let span = Span::marked("solution".into(), &Offsets::new("MRN 48291377"), "X".into(), vec![(0, 12).into()]);
    review.replace_span(0, None, Some(span)).unwrap();
    sandbox.run("regenerate a.csv --where id=a");
    assert!(mock.requests()[0].to_string().contains("jroe"));

    sandbox.run("redact a.csv --where is:any");
    sandbox.run("regenerate a.csv --where id=b --note 'not 617.555.0142' --take");
    let mut terminal = sandbox.open("a.csv");
    terminal.press("w<enter>").wait_for("Candidate 2 of 2").press("y").wait_for("took candidate").quit();
    assert_eq!(mock.requests().len(), 3);
    mock.requests()[1..].iter().for_each(|request| assert_clean(&request.to_string()));
    review.take_candidate(0, 0, None).unwrap();
    assert_eq!(sandbox.list("a.csv")[0].text("solution"), "Ask [EMAIL].");

    let original = review.item(0).unwrap().text("solution").unwrap().as_in_file().to_owned();
    assert_eq!(review.redacted(&original), "MRN [MRN] has a cold.");
    review.rewrite(0, "solution", &original).unwrap();
    assert_eq!(sandbox.list("a.csv")[0].text("solution"), "MRN [MRN] has a cold.");
    assert_exports_are_clean(&sandbox, "a.csv");
    assert_clean(&sandbox.run("log a.csv --json").stdout);
}

#[test]
fn a_row_that_changes_later_is_redacted_and_can_be_marked() {
    let row =
        |text: &str| format!("{}\n", json!({"id": 1, "text": text, "spans": [{"start": 14, "end": 17, "label": "X"}]}));
    let sandbox = Sandbox::with("a.jsonl", row("jroe@mail.org has a cold"));
    sandbox.run("redact a.jsonl --where is:any");
    sandbox.write("a.jsonl", row("jroe@mail.org had a cough"));
    assert_exports_are_clean(&sandbox, "a.jsonl");
    let mut review = sandbox.review("a.jsonl");
    let span = Span::marked("text".into(), &Offsets::new("[EMAIL] had a cough"), "Y".into(), vec![(14, 19).into()]);
    review.replace_span(0, None, Some(span)).unwrap();
    let item = review.item(0).unwrap();
    assert_eq!(Vec::from_iter(item.spans.iter().map(|span| span.place())), ["8–11", "14–19"]);
    review.undo().unwrap();
    review.take_earlier(0).unwrap().unwrap();
    assert_exports_are_clean(&sandbox, "a.jsonl");
}

#[test]
fn the_reviewer_counts_before_it_redacts() {
    let sandbox = Sandbox::with("a.csv", PAIRS);
    let mut terminal = sandbox.open("a.csv");
    terminal.press("G:redact<enter>").wait_for("Redact 1 identifier in 1 item?").press("y").wait_for("And [EMAIL]?");
    terminal
        .press(":redact-view<enter>")
        .wait_for("Redact 3 identifiers in 2 items?")
        .press("y")
        .wait_for("redacted 3");
    terminal.press("g:revert<enter>").wait_for("MRN [MRN]").quit();
    assert_exports_are_clean(&sandbox, "a.csv");
}

/// The sentences are model-written. `docs/redacting.md` gives these figures.
#[test]
fn recall_on_planted_identifiers() {
    let planted = include_str!("planted_identifiers.tsv");
    let mut found = std::collections::BTreeMap::<&str, (usize, usize)>::new();
    for line in planted.lines() {
        let [kind, text, identifier] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let sandbox = Sandbox::with("a.jsonl", json!({"text": text}).to_string());
        sandbox.run("redact a.jsonl --where is:any");
        let (gone, all) = found.entry(kind).or_default();
        (*gone, *all) = (*gone + usize::from(!sandbox.list("a.jsonl")[0].text("text").contains(identifier)), *all + 1);
    }
    let expected = [
        ("birth", (4, 6)),
        ("email", (5, 6)),
        ("nhs", (4, 4)),
        ("phone", (7, 10)),
        ("record", (4, 6)),
        ("ssn", (3, 4)),
    ];
    assert_eq!(found, expected.into());
}

#[test]
fn an_identifier_that_was_edited_away_is_redacted_from_the_earlier_version() {
    let sandbox = Sandbox::with("a.csv", PAIRS);
    let mut review = sandbox.review("a.csv");
    review.rewrite(2, "instruction", "And she?").unwrap();
    sandbox.run("redact a.csv --where id=c").says("redacted 1 identifier in 1 item");
    review.refresh().unwrap();
    assert_eq!(review.redacted(review.item(2).unwrap().text("instruction").unwrap().as_in_file()), "And [EMAIL]?");
    sandbox.run("redact a.csv --where is:any").says("redacted 3 identifiers in 2 items");
}

#[test]
fn examples_and_documents_are_sent_redacted() {
    let mock = Mock::replying(|_| "Instruction: Why?\nSolution: To heal.".into());
    let mut sandbox = Sandbox::with("a.csv", PAIRS);
    sandbox.set_env("CURATE_ENDPOINT", mock.url()).set_env("CURATE_MODEL", "mock");
    sandbox.write("docs.csv", "text,url\nRest a sprained ankle for two days and then ring 617-555-0142.,u\n");
    sandbox.review("a.csv").comment(1, "repeats jroe@mail.org").unwrap();
    for command in ["accept a.csv --where id=a", "reject a.csv --where id=b", "redact a.csv --where is:any"] {
        sandbox.run(command);
    }
    sandbox.run("redact docs.csv --where is:any");
    sandbox.try_run("generate qa --from docs.csv -o out.csv --examples a.csv");
    let sent = Value::from(mock.requests()).to_string();
    assert!(["Who is [EMAIL]?", "repeats [EMAIL]", "ring [PHONE]"].iter().all(|part| sent.contains(part)), "{sent}");
    assert_clean(&sent);
}

#[test]
fn an_identifier_goes_from_classes_and_labels_too() {
    let spans = json!([{"start": 0, "end": 4, "label": "jroe@mail.org"}]);
    let row = json!({"text": "Mail jroe@mail.org", "sender": "jroe@mail.org", "spans": spans});
    let sandbox = with_tokenizer(Sandbox::with("a.jsonl", row.to_string()));
    sandbox.run("redact a.jsonl --class sender --where is:any");
    for format in ["spans", "doccano", "conll", "label-studio", "chunks", "tokens --tokenizer tokenizer.json"] {
        assert_clean(&sandbox.run(&format!("export a.jsonl --where is:any --format {format}")).stdout);
    }
    assert_clean(&sandbox.run("suggest a.jsonl --llm --dry-run").stdout);
}

#[test]
fn an_identifier_in_the_name_of_a_column_or_in_a_title_is_redacted_too() {
    let object = r#"{"prompt": "Mail jroe@mail.org.", "response": "Yes.", "jroe\u0040mail.org" : 1.10}"#;
    let marked = r#"{"text": "Mail jroe@mail.org.", "spans": [], "tokens": [], "jroe@mail.org": 1}"#;
    for (file, content, kept) in [
        ("d.csv", "By jroe@mail.org\nprompt,response,jroe@mail.org\nMail jroe@mail.org.,Yes.,1\n", ",[EMAIL-1]\n"),
        ("d.jsonl", object, r#""Yes.", "[EMAIL-1]" : 1.10}"#),
        ("d.json", &format!("[{object},\n{object}]"), r#""[EMAIL-1]" : 1.10},"#),
        ("d.jsonl", marked, r#""[EMAIL-1]": 1}"#),
    ] {
        let sandbox = Sandbox::with(file, content);
        sandbox.run(&format!("redact {file} --where is:any"));
        assert!(assert_exports_are_clean(&sandbox, file) > 4);
        assert_clean(&sandbox.run(&format!("list {file} --json")).stdout);
        let exported = sandbox.run(&format!("export {file} --where is:any")).stdout;
        assert!(exported.contains(kept), "{exported}");
    }
}

#[test]
fn the_check_finds_an_identifier_in_a_comment_or_a_tag() {
    let sandbox = Sandbox::with_pairs();
    let mut review = sandbox.review("pairs.csv");
    review.comment(0, "ask jroe@mail.org").unwrap();
    review.toggle_tag(&[1], "tel 617-555-0199").unwrap();
    sandbox.run("redact pairs.csv --where check:identifier").says("2 identifiers in 2 items");
}

#[test]
fn a_redacted_span_loses_the_keys_that_may_repeat_it() {
    let row = r#"{"text":"Call 617-555-0142","spans":[{"start":5,"end":17,"label":"PH","normalized":"+16175550142"}]}"#;
    let sandbox = Sandbox::with("a.jsonl", row);
    sandbox.run("redact a.jsonl --where is:any");
    assert!(!sandbox.run("export a.jsonl --where is:any").stdout.contains("0142"));
}
