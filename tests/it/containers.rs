//! Workbooks, Parquet, gzip and pipes, in and out.

use std::io::{Read, Write};
use std::process::{Command, Output, Stdio};

use calamine::{Data, Reader, Xlsx};
use flate2::{read::GzDecoder, write::GzEncoder};
use parquet::file::reader::{FileReader, SerializedFileReader};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::{PAIRS, Sandbox, Terminal, real_data};

const AWKWARD: &str = r#"{"id":9007199254740993,"text":"=1+1 fever\r\n\u0000\u001b _x000D_ 🤒 ","code":"00016","ok":true,"dose":1.5,"spans":[{"start":5,"end":10,"label":"发热"}]}
{"id":2,"text":" No cough.\r","code":"NA","ok":false,"dose":2.25,"spans":[]}
"#;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    std::fs::read(sandbox.path(name)).unwrap()
}

fn as_jsonl(sandbox: &Sandbox, name: &str) -> String {
    sandbox.run(&format!("export {name} --where is:any --format jsonl")).stdout
}

fn piped(sandbox: &Sandbox, arguments: &str, input: &[u8]) -> Output {
    let mut command = sandbox.command(arguments);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_sheet_reads_as_a_person_sees_it() {
    let (sandbox, mut workbook) = (Sandbox::new(), Workbook::new());
    workbook.add_worksheet().set_name("About").unwrap().write(0, 0, "Made in March").unwrap();
    let sheet = workbook.add_worksheet().set_name("Data").unwrap();
    let styled = |code| Format::new().set_num_format(code);
    sheet.write(0, 1, "Export").unwrap().write_row(2, 1, ["id", "Text ", "seen", "dose"]).unwrap();
    sheet.write_with_format(4, 1, 16, &styled("00000")).unwrap().write(4, 2, "Has fever").unwrap();
    sheet.write_with_format(4, 3, ExcelDateTime::from_ymd(2024, 3, 1).unwrap(), &styled("dd/mm/yyyy")).unwrap();
    sheet.write_with_format(4, 4, 1.1, &styled("0.00")).unwrap();
    workbook.save(sandbox.path("book.csv")).unwrap();

    let expected = "{\"id\":\"00016\",\"Text\":\"Has fever\",\"seen\":\"2024-03-01\",\"dose\":1.10}\n";
    assert_eq!(as_jsonl(&sandbox, "book.csv"), expected);
    sandbox.run("export book.csv --where is:any -o again").says("left out \"About\"");
    assert_eq!(as_jsonl(&sandbox, "again"), expected);
    let mut again: Xlsx<_> = calamine::open_workbook(sandbox.path("again")).unwrap();
    assert!(matches!(again.worksheet_range("Sheet1").unwrap()[(1, 2)], Data::DateTime(_)));
}

#[test]
fn sheets_with_the_same_columns_are_one_table() {
    let (sandbox, mut workbook) = (Sandbox::new(), Workbook::new());
    for (name, text) in [("May", "a"), ("June", "b")] {
        workbook.add_worksheet().set_name(name).unwrap().write_column(0, 0, ["text", text]).unwrap();
    }
    workbook.save(sandbox.path("book.xlsx")).unwrap();
    assert_eq!(sandbox.run("export book.xlsx --where is:any --format csv").stdout, "text,sheet\na,May\nb,June\n");
}

#[test]
fn every_container_reopens_with_the_same_texts_and_spans() {
    let sandbox = Sandbox::with_notes();
    sandbox.write("awkward.jsonl", AWKWARD);
    for input in ["awkward.jsonl", "train.csv"] {
        for out in ["out.parquet", "out.xlsx", "out.jsonl.gz", "out.parquet.gz"] {
            sandbox.run(&format!("export {input} --where is:any -o {out}"));
            assert_eq!(sandbox.contents(out), sandbox.contents(input), "{input} as {out}");
        }
    }
}

#[test]
fn a_layout_takes_the_container_that_its_name_asks_for() {
    let sandbox = Sandbox::with_notes();
    sandbox.run("export train.csv --where is:any --format spans -o spans.jsonl");
    sandbox.run("export train.csv --where is:any --format spans -o spans.parquet");
    assert!(bytes(&sandbox, "spans.parquet").starts_with(b"PAR1"));
    assert_eq!(sandbox.contents("spans.parquet"), sandbox.contents("spans.jsonl"));
    sandbox.try_run("export train.csv --format nbme-submission -o out.xlsx").exits(2).says("cannot be written as xlsx");
}

#[test]
fn parquet_keeps_types_and_nesting() {
    let rows = r#"{"text":"a","n":1,"p":[0.9504636963259353],"deep":[{"of":[1,null]},null,{"of":[]}],"mixed":"x"}
{"text":"b","n":null,"p":[],"deep":null,"mixed":[1]}
"#;
    let sandbox = Sandbox::with("rows.jsonl", rows);
    sandbox.run("export rows.jsonl --where is:any -o rows.parquet");
    assert_eq!(as_jsonl(&sandbox, "rows.parquet"), rows.replace(":[1]}", ":\"[1]\"}"));
    let reader = SerializedFileReader::new(std::fs::File::open(sandbox.path("rows.parquet")).unwrap()).unwrap();
    let column = reader.metadata().file_metadata().schema_descr().column(3);
    assert_eq!(column.path().string(), "deep.list.element.of.list.element");
    assert_eq!(sandbox.stats("rows.parquet")["format"], "parquet");
}

#[test]
fn a_formula_is_a_text_cell_and_a_long_id_keeps_its_digits() {
    let sandbox = Sandbox::with("rows.jsonl", "{\"text\":\"=1+1\",\"id\":9007199254740993,\"n\":7}\n");
    sandbox.run("export rows.jsonl --where is:any -o rows.xlsx");
    let mut workbook: Xlsx<_> = calamine::open_workbook(sandbox.path("rows.xlsx")).unwrap();
    let expected = [Data::String("=1+1".into()), Data::String("9007199254740993".into()), Data::Float(7.0)];
    assert_eq!(workbook.worksheet_range("Sheet1").unwrap().rows().nth(1).unwrap(), expected);
}

#[test]
fn cells_too_long_for_excel_are_counted_and_nothing_is_written() {
    let sandbox = Sandbox::with("rows.csv", format!("text\n{}\n{1}\n{1}\n", "a".repeat(32_767), "🤒".repeat(16_384)));
    sandbox.try_run("export rows.csv --where is:any -o rows.xlsx").exits(1).says("2 longer cells").says("row 2");
    assert!(!sandbox.path("rows.xlsx").exists());
}

#[test]
fn gzip_in_several_members_goes_in_and_comes_out() {
    let (first, second) = PAIRS.as_bytes().split_at(70);
    let sandbox = Sandbox::with("pairs", [gzip(first), gzip(second)].concat());
    sandbox.run("export pairs --where is:any -o out.csv.gz");
    let mut text = String::new();
    GzDecoder::new(&bytes(&sandbox, "out.csv.gz")[..]).read_to_string(&mut text).unwrap();
    assert_eq!(text, PAIRS);
}

#[test]
fn a_damaged_file_is_named_and_never_panics() {
    let sandbox = Sandbox::with("rows.jsonl", AWKWARD);
    for name in ["out.parquet", "out.xlsx", "out.gz"] {
        sandbox.run(&format!("export rows.jsonl --where is:any -o {name}"));
        let whole = bytes(&sandbox, name);
        sandbox.write("damaged", &whole[..whole.len() - 30]);
        sandbox.try_run("stats damaged").exits(1).says("damaged: cannot read this");
        for at in (5..whole.len()).step_by(whole.len() / 30) {
            let mut changed = whole.clone();
            changed[at] ^= 0x5a;
            sandbox.write("damaged", changed);
            let output = sandbox.command("stats damaged").output().unwrap();
            assert!(matches!(output.status.code(), Some(0..=2)), "{name}, byte {at}: {output:?}");
        }
    }
}

#[test]
fn a_row_nested_too_deep_is_named() {
    let row = |depth| format!("{{\"text\":\"a\",\"x\":{}{}}}\n", "[".repeat(depth), "]".repeat(depth));
    Sandbox::with("rows.jsonl", row(128) + &row(129)).try_run("list rows.jsonl").exits(1).says("line 2").says("128");
}

#[test]
fn piped_data_is_read_and_a_change_needs_a_review_path() {
    let sandbox = Sandbox::new();
    for name in ["-", "/dev/stdin"] {
        let output = piped(&sandbox, &format!("export {name} --where is:any"), &gzip(PAIRS.as_bytes()));
        assert_eq!(output.stdout, PAIRS.as_bytes());
    }
    let refused = piped(&sandbox, "accept - --where fever", PAIRS.as_bytes());
    assert!(String::from_utf8_lossy(&refused.stderr).contains("--review PATH"));
    assert!(piped(&sandbox, "accept - --where fever --review kept", PAIRS.as_bytes()).status.success());
    let kept = piped(&sandbox, "export - --review kept --format jsonl", PAIRS.as_bytes());
    assert_eq!(String::from_utf8_lossy(&kept.stdout).lines().count(), 1);
}

#[test]
fn the_reviewer_takes_keys_from_the_terminal_while_data_is_piped() {
    let sandbox = Sandbox::with_pairs();
    let (curate, mut shell) = (sandbox.command(""), Command::new("/bin/sh"));
    shell.args(["-c", "/bin/cat pairs.csv | \"$0\" - --review kept"]).arg(curate.get_program());
    shell.current_dir(sandbox.path("")).envs(curate.get_envs().map(|(name, value)| (name, value.unwrap())));
    Terminal::start(&shell, 80, 24).wait_for("1 of 5").press("a").wait_for("2 of 5").quit();
    assert_eq!(sandbox.list("pairs.csv --review kept --where is:accepted").len(), 1);
}

#[test]
fn binary_output_is_refused_on_a_terminal() {
    let sandbox = Sandbox::with_pairs();
    let command = sandbox.command("export pairs.csv --where is:any --format xlsx");
    assert_eq!(Terminal::start(&command, 100, 24).wait_for("cannot go to a terminal").exit_code(), 2);
}

#[test]
fn tagged_articles_need_no_header() {
    let rows = format!("\"flu, winter, vaccines\",{0}\n\"sleep, teens\",{0}\n", "Clinics are busy. ".repeat(10));
    let sandbox = Sandbox::with("seeds.csv", &rows);
    assert_eq!(sandbox.list("seeds.csv")[0].text("prompt"), "flu, winter, vaccines");
    assert_eq!(sandbox.run("export seeds.csv --where is:any").stdout, rows);
}

#[test]
#[ignore = "needs CURATE_REAL_DATA"]
fn public_workbook_and_parquet_open_and_export_as_themselves() {
    for (folder, name, count) in [("news-tags", "Dataset.csv", 2000), ("parquet", "test.parquet", 1319)] {
        let sandbox = Sandbox::with_copy_of(real_data(folder));
        assert_eq!(sandbox.list(name).len(), count);
        sandbox.run(&format!("export {name} --where is:any -o again"));
        assert_eq!(bytes(&sandbox, "again")[..4], bytes(&sandbox, name)[..4]);
        assert_eq!(as_jsonl(&sandbox, "again"), as_jsonl(&sandbox, name));
    }
}
