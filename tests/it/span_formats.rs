//! brat, CoNLL, doccano, Label Studio and Prodigy, in and out.

use curate::format::Table;
use curate::format::tools::brat;
use curate::model::Span;
use curate::text::Offsets;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::support::{Sandbox, real_data};

type Mark = (Vec<(usize, usize)>, String);

fn mark(sandbox: &Sandbox, file: &str, row: u32, label: &str, range: (usize, usize)) {
    let mut review = sandbox.review(file);
    let text = review.item(row).unwrap().text(&review.dataset.main_text()).unwrap().clone();
    let span = Span::marked(text.name, &Offsets::new(&text.text), label.into(), vec![range.into()]);
    review.replace_span(row, None, Some(span)).unwrap();
}

fn unmark(sandbox: &Sandbox, file: &str, quote: &str) {
    let mut review = sandbox.review(file);
    let span = review.item(0).unwrap().spans.into_iter().find(|span| span.quote == quote);
    review.replace_span(0, span.as_ref(), None).unwrap();
}

fn edit(sandbox: &Sandbox, file: &str, text: &str) {
    let mut review = sandbox.review(file);
    review.rewrite(0, &review.dataset.main_text(), text).unwrap();
}

fn marks(sandbox: &Sandbox, arguments: &str) -> Vec<(String, Vec<Mark>)> {
    let of_item = |(texts, spans): crate::support::Content| {
        (texts[0].text.clone(), spans.into_iter().map(|span| (span.ranges, span.label)).collect())
    };
    sandbox.contents(arguments).into_iter().map(of_item).collect()
}

fn quotes(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.list(arguments).into_iter().flat_map(|item| item.spans).map(|span| span.text).collect()
}

fn exported(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run(&format!("export {arguments} --where is:any")).stdout
}

fn with_text(text: &str) -> Sandbox {
    Sandbox::with("a.jsonl", json!({"text": text, "spans": []}).to_string())
}

#[test]
fn brat_splits_and_trims_a_span_across_lines() {
    let sandbox = with_text("chest\r\n  pain");
    mark(&sandbox, "a.jsonl", 0, "SX", (0, 13));
    sandbox.run("export a.jsonl --where is:any --format brat -o out").says("1 span across lines");
    assert_eq!(sandbox.read("out/1.ann"), "T1\tSX 0 5;9 13\tchest pain\n");
    assert_eq!(sandbox.read("out/1.txt"), "chest\r\n  pain");
}

#[test]
fn brat_tells_a_missing_file_from_an_empty_one_and_gives_back_its_bytes() {
    let files = [
        ("a.txt", "\u{feff}left arm"),
        ("a.ann", "T7\tSX 1 5\tleft\r\n#1\tAnnotatorNotes T7\tsure\r\n"),
        ("b.txt", "\u{feff}left arm"),
        ("b.ann", "T1\tSX 5 8\tarm"),
        ("c.txt", "well"),
        ("c.ann", ""),
        ("more/d.txt", "unread"),
        ("annotation.conf", "[entities]\nSX\n"),
    ];
    let sandbox = Sandbox::new();
    files.iter().for_each(|(name, contents)| sandbox.write(format!("in/{name}"), contents));
    let ranges: Vec<_> = sandbox.list("in").into_iter().flat_map(|item| item.spans).map(|span| span.ranges).collect();
    assert_eq!(ranges, [[(0, 4)], [(5, 8)]]);
    sandbox.run("export in --where is:any -o out").says("1 item unanswered");
    files.iter().for_each(|(name, contents)| assert_eq!(sandbox.read(&format!("out/{name}")), *contents));
    assert!(!sandbox.path("out/more/d.ann").exists());
}

#[test]
fn brat_keeps_ids_and_other_lines_through_an_edit() {
    let sandbox = Sandbox::with("in/a.txt", "Ptt has rash and fever");
    let ann = "T3\tSX 8 12\trash\nT9\tSX 17 22\tfever\nA1\tNegated T3\nE1\tOnset:T9\nA2\tLate E1\n";
    sandbox.write("in/a.ann", ann);
    unmark(&sandbox, "in", "fever");
    edit(&sandbox, "in", "Pt has rash and fever");
    mark(&sandbox, "in", 0, "WHO", (0, 2));
    sandbox.run("export in --where is:any -o out").says("2 links");
    assert_eq!(sandbox.read("out/a.ann"), "T3\tSX 7 11\trash\nA1\tNegated T3\nT10\tWHO 0 2\tPt\n");
    assert!(!exported(&sandbox, "in --format jsonl").contains("Ptt"));
}

#[test]
fn a_brat_folder_replaces_nothing_and_ids_stay_inside_it() {
    let rows = [json!({"id": "../x", "text": "a", "spans": []}), json!({"id": "../x", "text": "b", "spans": []})];
    let sandbox = Sandbox::with("a.jsonl", format!("{}\n{}", rows[0], rows[1]));
    sandbox.try_run("export a.jsonl --format brat").exits(2).says("-o FOLDER");
    sandbox.run("export a.jsonl --where is:any --format brat -o out");
    assert_eq!([sandbox.read("out/___x.txt"), sandbox.read("out/___x-2.txt")], ["a", "b"]);
    sandbox.try_run("export a.jsonl --format brat -o out").exits(1).says("not an empty folder");
    for out in ["out", "out/sub"] {
        sandbox.try_run(&format!("export out -o {out}")).exits(1).says("the input");
    }
}

#[test]
fn a_broken_line_is_named() {
    let sandbox = Sandbox::with("a.conll", "a O\nb O\nc O\n\nd O\ne\n");
    sandbox.try_run("list a.conll").exits(1).says("a.conll, line 6");
    sandbox.write("in/a.txt", "rash");
    sandbox.write("in/a.ann", "\nT1\tSX zero 4\trash");
    sandbox.try_run("list in").exits(1).says("line 2 of its .ann");
}

#[test]
fn conll_cuts_tokens_at_spaces_and_at_the_edges_of_spans() {
    for (text, range, expected) in [
        ("bad   dry cough", (10, 15), "bad\tO\ndry\tO\ncough\tB-SX\n\n"),
        ("on aspirin-81", (3, 10), "on\tO\naspirin\tB-SX\n-81\tO\n\n"),
        ("(dry\r\ncough).", (1, 11), "(\tO\ndry\tB-SX\ncough\tI-SX\n)\tO\n.\tO\n\n"),
    ] {
        let sandbox = with_text(text);
        mark(&sandbox, "a.jsonl", 0, "SX", range);
        sandbox.run("export a.jsonl --where is:any -o a.conll").says("one space between tokens");
        assert_eq!(sandbox.read("a.conll"), expected);
        let score = sandbox.run("score a.jsonl --predictions a.conll --json").stdout;
        assert_eq!(serde_json::from_str::<Json>(&score).unwrap()["exact"]["f1"], 1.0, "{score}");
    }
}

#[test]
fn conll_keeps_its_scheme_columns_and_document_starts() {
    let file =
        "-DOCSTART- -X- O\r\n\r\nAl NNP I-PER\r\nBo NNP B-PER\r\nran VBD O\r\n \r\nNew NNP I-LOC\r\nYork NNP I-LOC";
    let sandbox = Sandbox::with("eng.train", file);
    assert_eq!(quotes(&sandbox, "eng.train"), ["Al", "Bo", "New York"]);
    assert_eq!(exported(&sandbox, "eng.train"), file);
    let second = sandbox.run("export eng.train --where 'is:any York'").stdout;
    assert_eq!(second, "-DOCSTART- -X- O\r\n\r\nNew NNP I-LOC\r\nYork NNP I-LOC");
    edit(&sandbox, "eng.train", "So Al Bo ran");
    assert_eq!(exported(&sandbox, "eng.train"), file.replace("Al NNP", "So _ O\r\nAl NNP"));
}

#[test]
fn a_table_whose_rows_end_like_tags_is_still_a_table() {
    let sandbox = Sandbox::with("a.tsv", "text\tlabel\nfirst\tO\nsecond\tO\nthird\tO\n");
    assert_eq!(sandbox.stats("a.tsv")["format"], "tsv");
}

#[test]
fn what_a_format_cannot_hold_is_refused_until_the_user_chooses() {
    let gap = json!({"start": 0, "end": 13, "label": "SX", "ranges": [[0, 4], [9, 13]]});
    for (format, spans, refusal, trimmed) in [
        ("conll", json!([[0, 8, "A"], [5, 8, "B"]]), "1 span overlapping", vec!["left arm"]),
        ("conll", json!([gap]), "1 span in several fragments", vec!["left", "pain"]),
        ("doccano", json!([gap]), "1 span in several fragments", vec!["left", "pain"]),
        ("label-studio", json!([gap]), "1 span in several fragments", vec!["left", "pain"]),
        ("brat", json!([[5, 8, "body part"]]), "1 span with a space in the label", vec!["arm"]),
    ] {
        let sandbox = Sandbox::with("a.jsonl", json!({"text": "left arm pain", "spans": spans}).to_string());
        let export = format!("export a.jsonl --where is:any --format {format}");
        sandbox.try_run(&format!("{export} -o out")).exits(1).says(refusal).says("--unfit");
        assert_eq!(sandbox.files(), ["a.jsonl"]);
        sandbox.run(&format!("{export} -o none --unfit skip")).says("wrote 0 items");
        sandbox.run(&format!("{export} -o out --unfit trim")).says(refusal);
        assert_eq!(quotes(&sandbox, "out"), trimmed);
    }
}

#[test]
fn every_export_reopens_with_the_same_texts_and_spans() {
    let rows = [json!({"text": "🤒 has fever", "spans": [[6, 11, "发热"]]}), json!({"text": "# well", "spans": []})];
    let sandbox = Sandbox::with("a.jsonl", format!("{}\n{}", rows[0], rows[1]));
    for format in ["brat", "conll", "doccano", "label-studio"] {
        sandbox.run(&format!("export a.jsonl --where is:any --format {format} -o {format}"));
        assert_eq!(marks(&sandbox, format), marks(&sandbox, "a.jsonl"), "{format}");
        assert_eq!(sandbox.stats(format)["preset"], format);
    }
}

#[test]
fn doccano_offsets_after_an_emoji_wait_for_their_unit() {
    let sandbox = Sandbox::with("a.jsonl", "{\"text\":\"🤒 has fever.\",\"label\":[[7,12,\"SX\"]]}\n");
    assert!(sandbox.review("a.jsonl").item(0).unwrap().problems[0].contains("--offsets"));
    sandbox.try_run("export a.jsonl --where is:any --format spans").exits(1).says("1 item");
    assert_eq!(quotes(&sandbox, "a.jsonl --offsets utf16"), ["fever"]);
    sandbox.run("accept a.jsonl --offsets utf16 --where is:any");
    mark(&sandbox, "a.jsonl", 0, "V", (2, 5));
    assert!(exported(&sandbox, "a.jsonl").contains("[3,6,\"V\"]"));
    assert!(exported(&sandbox, "a.jsonl").contains("[7,12,\"SX\"]"));
    assert!(exported(&sandbox, "a.jsonl --format doccano").contains("[6,11,\"SX\"]"));
}

#[test]
fn doccanos_entities_keep_the_ids_that_relations_use() {
    let entity =
        |id: u32, start: usize| json!({"id": id, "label": "SX", "start_offset": start, "end_offset": start + 4});
    let link = |to: u32| json!({"from_id": 5, "to_id": to, "type": "with"});
    let entities = [entity(5, 0), entity(6, 5), entity(7, 10)];
    let row = json!({"text": "rash itch pain", "entities": entities, "relations": [link(6), link(7)]});
    let sandbox = Sandbox::with("a.jsonl", row.to_string());
    unmark(&sandbox, "a.jsonl", "itch");
    edit(&sandbox, "a.jsonl", "A rash itch pain");
    let row: Json = serde_json::from_str(&exported(&sandbox, "a.jsonl")).unwrap();
    assert_eq!([&row["entities"], &row["relations"]], [&json!([entity(5, 2), entity(7, 12)]), &json!([link(7)])]);
    let export = |format: &str| sandbox.run(&format!("export a.jsonl --where is:any --format {format}"));
    export("jsonl").says("left out 1 relation to a span or words that were deleted");
    export("doccano").says("left out 2 relations, which --format jsonl keeps");
}

#[test]
fn label_studio_uses_the_projects_names_and_skips_what_was_cancelled() {
    let region = |id: &str, start: usize, end: usize, text: &str| {
        let value = json!({"start": start, "end": end, "text": text, "labels": ["SX"]});
        json!({"id": id, "from_name": "ner", "to_name": "t", "type": "labels", "value": value})
    };
    let relation = json!({"type": "relation", "from_id": "a", "to_id": "b"});
    let annotations = json!([
        {"result": [region("a", 4, 14, "chest\\npain"), region("b", 16, 20, "rash"), relation]},
        {"result": [region("c", 0, 3, "Ptt")], "was_cancelled": true},
    ]);
    let data = json!({"title": "A title that is longer than the note", "body": "Ptt chest\npain, rash"});
    let file = format!("{:#}", json!([{"id": 7, "annotations": annotations, "data": data}]));
    let sandbox = Sandbox::with("a.json", &file);
    assert_eq!(sandbox.list("a.json")[0].spans.len(), 2);
    assert!(sandbox.list("a.json --where has:problem").is_empty());
    assert_eq!(exported(&sandbox, "a.json"), file);
    edit(&sandbox, "a.json", "Pt chest\npain, rash");
    sandbox.run("export a.json --where is:any -o b.json").says("1 other annotation");
    let task = serde_json::from_str::<Json>(&sandbox.read("b.json")).unwrap()[0].take();
    let result = json!([region("a", 3, 13, "chest\\npain"), region("b", 15, 19, "rash"), relation]);
    assert_eq!(task["annotations"], json!([{"result": result}]));
    assert_eq!(marks(&sandbox, "b.json"), marks(&sandbox, "a.json"));
}

#[test]
fn label_studios_flat_export_stays_flat() {
    let span =
        |start: usize, end: usize, text: &str| json!({"start": start, "end": end, "text": text, "labels": ["SX"]});
    let file = |spans: Json| json!([{"note": "rash, fever", "id": 1, "ner": spans, "annotation_id": 4}]).to_string();
    let sandbox = Sandbox::with("a.json", file(json!([span(0, 4, "rash")])));
    mark(&sandbox, "a.json", 0, "SX", (6, 11));
    assert_eq!(exported(&sandbox, "a.json"), file(json!([span(0, 4, "rash"), span(6, 11, "fever")])));
}

#[test]
fn prodigys_tokens_follow_an_edit_and_a_new_span() {
    let token = |text: &str, start: usize, id: usize| json!({"text": text, "start": start, "end": start + text.len(), "id": id});
    let span = |start: usize, at: usize| json!({"start": start, "end": start + 4, "token_start": at, "token_end": at, "label": "SX"});
    let row = json!({
        "text": "rash on-aspirin", "_task_hash": 1, "spans": [span(0, 0)],
        "tokens": [token("rash", 0, 0), token("on-aspirin", 5, 1)],
        "relations": [{"head": 0, "child": 1, "head_span": span(0, 0)}],
    });
    let sandbox = Sandbox::with("a.jsonl", row.to_string());
    assert_eq!(sandbox.list("a.jsonl")[0].texts.len(), 1);
    edit(&sandbox, "a.jsonl", "A rash on-aspirin");
    mark(&sandbox, "a.jsonl", 0, "RX", (10, 17));
    let row: Json = serde_json::from_str(&exported(&sandbox, "a.jsonl")).unwrap();
    assert_eq!(
        row["tokens"],
        json!([token("A", 0, 0), token("rash", 2, 1), token("on-", 7, 2), token("aspirin", 10, 3)])
    );
    let numbers = |at: usize| [&row["spans"][at]["token_start"], &row["spans"][at]["token_end"]];
    assert_eq!(json!([numbers(0), numbers(1)]), json!([[1, 1], [3, 3]]));
    assert_eq!(row["relations"], json!([{"head": 1, "child": 3, "head_span": span(2, 1)}]));
}

#[test]
fn what_a_file_says_beside_its_spans_is_redacted_too() {
    let sandbox = Sandbox::with("in/a.txt", "Mail jroe@mail.org now");
    sandbox.write("in/a.ann", "T1\tX 19 22\tnow\n#1\tAnnotatorNotes T1\tsays jroe@mail.org\n");
    sandbox.run("redact in --where is:any");
    sandbox.run("export in --where is:any -o out");
    assert_eq!(sandbox.read("out/a.ann"), "T1\tX 13 16\tnow\n#1\tAnnotatorNotes T1\tsays [EMAIL]\n");
    sandbox.write("a.conll", "jroe@mail.org O\n\n# by jroe@mail.org\nHi O\n");
    sandbox.run("redact a.conll --where is:any");
    assert_eq!(exported(&sandbox, "a.conll"), "[EMAIL] O\n\n# by [EMAIL]\nHi O\n");
}

proptest! {
    #[test]
    fn any_ann_file_is_read_or_refused(
        ann in "(T[0-9]?|R1|\t| |;|[0-9]{1,2}|99999999999999999999|é|🤒|\r|\n|\u{feff}){0,30}",
        text in "[aé🤒 \n]{0,12}",
        had_mark: bool,
    ) {
        match brat::read(&ann, &text, had_mark) {
            Ok(lines) => prop_assert!(lines.iter().all(|line| line.span.is_some() == line.id.starts_with('T'))),
            Err(error) => prop_assert!(error.message.contains("line")),
        }
    }

    #[test]
    fn any_conll_file_is_kept_whole(rest in "(é|🤒|#|\t| |\r|\n|\n\n|O| O\n| [BIESLU]-é?\n|-DOCSTART-|\u{a0}){0,30}") {
        let file = format!("{}{rest}", "a\tO\n".repeat(70));
        let sandbox = Sandbox::with("a", &file);
        let table = Table::open(&sandbox.path("a"), None, &|_| false).unwrap();
        let parts = (0..).map_while(|row| table.original(row)).flat_map(|part| [&*part.before, &part.body, &part.after]);
        prop_assert_eq!(parts.collect::<String>(), file);
    }
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn real_files_have_their_counts_and_come_back() {
    for (folder, file, preset, items, spans) in [
        // The fourth item is the licence.
        ("craft", ".", "brat", 4, 1740),
        ("wnut17", "emerging.test.annotated", "conll", 1287, 1079),
        ("doccano", "admin.jsonl", "doccano", 454, 444),
        ("label-studio", "testing_ls_full.json", "label-studio", 2, 13),
        ("label-studio", "testing_ls.json", "label-studio", 2, 34),
        ("prodigy", "annotations.jsonl", "prodigy", 149, 466),
    ] {
        let (sandbox, path) = (Sandbox::new(), real_data(folder).join(file));
        let input = format!("'{}' --review review", path.display());
        let read = marks(&sandbox, &input);
        assert_eq!(sandbox.stats(&input)["preset"], preset);
        assert_eq!((read.len(), read.iter().map(|(_, spans)| spans.len()).sum()), (items, spans), "{file}");
        assert!(sandbox.list(&format!("{input} --where has:problem")).is_empty(), "{file}");
        exported(&sandbox, &format!("{input} -o own"));
        if path.is_dir() {
            assert_eq!(read.iter().flat_map(|(_, spans)| spans).filter(|(ranges, _)| ranges.len() > 1).count(), 80);
            for entry in path.read_dir().unwrap().map(Result::unwrap) {
                let copy = sandbox.read(&format!("own/{}", entry.file_name().display()));
                assert!(copy == std::fs::read_to_string(entry.path()).unwrap());
            }
            exported(&sandbox, &format!("{input} --format spans -o flat"));
            exported(&sandbox, "flat --format brat -o again");
            assert!(marks(&sandbox, "again") == read);
            continue;
        }
        assert!(sandbox.read("own") == std::fs::read_to_string(&path).unwrap(), "{file}");
        for format in ["brat", "doccano", "label-studio"] {
            exported(&sandbox, &format!("{input} --format {format} -o {format}"));
            assert!(marks(&sandbox, format) == read, "{file} as {format}");
        }
    }
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn a_real_systems_conll_has_its_published_score() {
    let sandbox = Sandbox::with_copy_of(real_data("wnut17"));
    let score = sandbox.run("score emerging.test.annotated --predictions uh_ritual").stdout;
    let exact: Vec<&str> = score.lines().nth(2).unwrap().split_whitespace().collect();
    assert_eq!([exact[2], exact[5], exact[6]], ["0.4186", "355", "262"]);
}

#[test]
fn a_span_that_moves_or_is_relabelled_keeps_its_other_keys() {
    let row =
        r#"{"text":"No fever","spans":[{"start":3,"end":8,"label":"SX","word":"fever","negated":true,"p":1.10}]}"#;
    let sandbox = Sandbox::with("a.jsonl", row);
    sandbox.run("replace a.jsonl No Denies --where is:any");
    sandbox.run("relabel a.jsonl SX SIGN");
    let expected = row.replace("No ", "Denies ").replace(":3,", ":7,").replace(":8,", ":12,").replace("SX", "SIGN");
    assert_eq!(sandbox.run("export a.jsonl --where is:any").stdout.trim(), expected);
    sandbox.run("undo a.jsonl");
    sandbox.run("replace a.jsonl ev i --where is:any");
    assert!(sandbox.run("export a.jsonl --where is:any").stdout.contains(r#""word":"fier","negated":true"#));
}

#[test]
fn spans_that_prodigys_annotator_declined_are_not_accepted_in_bulk() {
    let row = |answer| {
        format!(
            r#"{{"text":"a {answer}","_task_hash":1,"spans":[{{"start":0,"end":1,"label":"X"}}],"answer":"{answer}"}}"#
        )
    };
    let sandbox = Sandbox::with("a.jsonl", ["accept", "reject", "ignore"].map(row).join("\n"));
    sandbox.run("accept a.jsonl --where is:any").says("skipped 2");
}

#[test]
fn leaving_brat_says_that_its_attributes_stay_behind() {
    let sandbox = Sandbox::with("c/1.txt", "No fever");
    sandbox.write("c/1.ann", "T1\tSX 3 8\tfever\nA1\tNegated T1\n");
    sandbox.run("export c --where is:any --format spans").says("left out 1 line of attributes");
}

#[test]
fn a_relation_of_prodigys_follows_a_span_whose_edge_moves() {
    let end = r#"{"start":4,"end":8,"token_start":1,"token_end":1,"label":"X"}"#;
    let tokens = r#"[{"text":"Ann","start":0,"end":3,"id":0},{"text":"took","start":4,"end":8,"id":1},{"text":"it","start":9,"end":11,"id":2}]"#;
    let links = format!(r#"[{{"head":0,"child":1,"child_span":{end},"label":"R"}}]"#);
    let row =
        format!(r#"{{"text":"Ann took it","_task_hash":1,"tokens":{tokens},"spans":[{end}],"relations":{links}}}"#);
    let sandbox = Sandbox::with("a.jsonl", row);
    sandbox.open("a.jsonl").press(">>>").wait_for("4–11").quit();
    let row: serde_json::Value = serde_json::from_str(&sandbox.run("export a.jsonl --where is:any").stdout).unwrap();
    assert_eq!((&row["relations"][0]["child_span"], &row["spans"][0]["token_end"]), (&row["spans"][0], &2.into()));
}
