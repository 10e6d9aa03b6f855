use super::*;
use crate::model::Item;
use crate::progress::Progress;

fn items(content: impl AsRef<[u8]>) -> Result<Vec<Item>> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let dataset = Dataset::open(file.path(), &Mapping::default())?;
    let index = dataset.index(&Progress::default())?;
    (0..).zip(&index.places).map(|(row, place)| dataset.item(&index, row, &dataset.table.read_row(*place)?)).collect()
}

fn assert_refused(content: impl AsRef<[u8]>, cause: &str) {
    let message = items(content).unwrap_err().message;
    assert!(message.contains(cause), "{message}");
}

#[test]
fn several_tables_in_one_object_are_not_one_item() {
    assert_refused(r#"{"train":[{"text":"a"}],"test":[{"text":"b"}]}"#, "inside both \"train\" and \"test\"");
}

#[test]
fn a_file_of_one_row_may_hold_lists() {
    for row in [
        r#"{"messages":[{"role":"user","content":"a"},{"role":"assistant","content":"b"}]}"#,
        r#"{"text":"a","references":[{"url":"b"},{"url":"c"}]}"#,
    ] {
        assert_eq!(items(row).unwrap().len(), 1);
    }
}

#[test]
fn a_repeated_header_is_not_a_sample() {
    let items = items("prompt,answer\nq,a\n\u{feff}prompt,answer\nr,b\n").unwrap();
    assert_eq!(items.iter().map(|item| item.unreadable.is_some()).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn a_missing_response_is_a_problem_and_a_missing_source_is_not() {
    let rows = [r#"{"context":"c","prompt":"q","answer":"a"}"#, r#"{"prompt":"q","Answer":"a"}"#];
    assert_eq!(items(rows.join("\n")).unwrap()[1].problems, ["the row has no \"answer\""]);
}

#[test]
fn a_stray_first_line_of_json_lines_is_one_unreadable_row() {
    let items = items("// generated\n{\"text\":\"a\"}\n{\"text\":\"b\"}\n").unwrap();
    assert_eq!(items.iter().map(|item| item.unreadable.is_some()).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_refused(b"PK\x03\x04\x14\n", "Excel");
    assert_refused(b"PAR1\x15\x04", "Parquet");
    assert_refused(b"\x1f\x8b\x08", "gzip");
    assert_refused(b"{\0}\0", "not CSV, TSV or JSON");
    assert_refused("```csv\ntext\na\n```\n", "Markdown fence");
    assert_refused("// generated\n[\n{\"text\":\"a\"}\n]\n", "comment");
    assert_refused("[\"a\", \"b\"]", "expected an object");
}

#[test]
fn rows_under_their_numbers_are_items() {
    let items = items(r#"{"0":{"text":"a"},"1":{"text":"b"}}"#).unwrap();
    assert_eq!(Vec::from_iter(items.iter().map(|item| &item.texts[0].text)), ["a", "b"]);
}

#[test]
fn numbers_that_are_not_positions_become_ids() {
    let items = items(r#"{"21645374":{"text":"a"},"16418930":{"text":"b"}}"#).unwrap();
    assert_eq!(items[1].id.as_deref(), Some("16418930"));
}

#[test]
fn rows_spooled_from_standard_input_do_not_count_as_changed() {
    let (file, path) = (tempfile::NamedTempFile::new().unwrap(), Path::new("-"));
    let mut spool = crate::format::Spool::json_lines(path).unwrap();
    spool.add_source(path, crate::format::Stamp::of(file.path()).unwrap());
    assert!(!spool.finish().unwrap().input.has_changed());
}
