//! What a page tells its reader to do.

use super::lines;

/// The header of a table that is played in the reviewer.
const KEYS_TABLE: &str = "| Press | You see |";

#[derive(Debug)]
pub enum Step<'a> {
    /// A line of an `sh` block.
    Run(&'a str),
    /// A line of a `text` block: something that the command before it printed.
    Printed(&'a str),
    /// A row of a table of keys, from the code spans in its first two cells.
    Press { keys: String, shown: Vec<&'a str> },
}

pub fn steps(markdown: &str) -> Vec<Step<'_>> {
    let (mut steps, mut is_in_table) = (Vec::new(), false);
    for (block, line) in lines(markdown) {
        match block {
            Some(_) if line.trim().is_empty() => {}
            Some("sh") => steps.push(Step::Run(line.trim())),
            Some("text") => steps.push(Step::Printed(line)),
            Some(_) => assert!(!line.starts_with("curate "), "only an sh block is run: {line}"),
            None if is_in_table && line.starts_with("| ") => {
                let cells: Vec<_> = line.split('|').collect();
                let keys = code_spans(cells[1]).map(keys).collect();
                steps.push(Step::Press { keys, shown: code_spans(cells[2]).collect() });
            }
            None => is_in_table = line.starts_with(KEYS_TABLE) || (is_in_table && line.starts_with("|-")),
        }
    }
    steps
}

fn code_spans(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

/// From the manual's names for keys to `Terminal`'s. Anything else is typed as it stands.
fn keys(span: &str) -> String {
    match span {
        "Enter" | "Esc" | "Tab" | "Space" | "Backspace" => format!("<{}>", span.to_lowercase()),
        _ if span.starts_with("Ctrl+") => format!("<{}>", span.replace("Ctrl+", "c-").to_lowercase()),
        _ => span.replace('<', "<lt>"),
    }
}
