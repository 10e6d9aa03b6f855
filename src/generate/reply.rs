//! Reading samples out of a reply: JSON, or the plain layouts that generator prompts have long asked for.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Kind, Sample};
use crate::llm::json_in;
use crate::text::phrase::same_name;

const PROMPTS: [&str; 5] = ["instruction", "question", "prompt", "user", "task"];
const ANSWERS: [&str; 5] = ["solution", "output", "answer", "response", "assistant"];
const USERS: [&str; 4] = ["patient", "user", "human", "utilisateur"];
const ASSISTANTS: [&str; 6] = ["ai-assistant", "assistant", "ai", "assistant ia", "doctor", "gpt"];

#[expect(clippy::expect_used, reason = "the patterns are fixed, and every test compiles them")]
fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// A label at the start of a line, numbered or in bold or spaced as in French: `2. **Instruction :**`.
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let names = [&PROMPTS[..], &ANSWERS, &USERS, &ASSISTANTS, &["task number", "input"]]
        .concat()
        .join("|")
        .replace('-', "[- ]");
    regex(&format!(
        r"(?im)^[ \t#*]*(?:\d+[.)][ \t*]*)?({names})(?:[ #]*\d+)?[* \u{{a0}}\u{{202f}}]*[:：]\**|^[ \t#*]*(?:conversation \d+\W*?|-{{3,}}|#{{3,}})[ \t\r]*$"
    ))
});
static TABLE_ROW: LazyLock<Regex> = LazyLock::new(|| regex(r"(?m)^[ \t]*[A-Za-z]{0,2}\d+[ \t]*;([^;\n]+);"));
static LIST_MARK: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^\s*(?:[-*•]|\d+[.)])?\s*(?:(?:tags|keywords)\s*:)?\s*"));

/// Empty if the reply is in no known layout.
pub fn read_reply(reply: &str, kind: Kind) -> Vec<Sample> {
    let structured = json_in(reply).iter().flat_map(|value| from_json(value, kind)).collect::<Vec<_>>();
    let looks_structured = reply.trim_start().starts_with(['{', '[', '`']);
    match kind {
        _ if !structured.is_empty() => structured,
        Kind::Articles if !looks_structured => Vec::from_iter(text(reply)),
        Kind::Tags if !looks_structured => {
            let lists = reply
                .lines()
                .filter(|line| line.contains([',', '，', '、']) && !line.trim_end().ends_with([':', '.', '!']));
            lists.filter_map(|line| text(&LIST_MARK.replace(line, ""))).collect()
        }
        Kind::Articles | Kind::Tags => Vec::new(),
        _ => [from_table, from_labels].into_iter().map(|read| read(reply)).max_by_key(Vec::len).unwrap_or_default(),
    }
}

fn text(content: &str) -> Option<Sample> {
    Some(content.trim()).filter(|content| !content.is_empty()).map(|content| Sample::Text(content.into()))
}

fn pair(instruction: &str, input: &str, solution: &str) -> Option<Sample> {
    let input = if input.trim().eq_ignore_ascii_case("<noinput>") { "" } else { input.trim() };
    let [instruction, solution] = [instruction, solution].map(|part| part.trim().to_owned());
    (!instruction.is_empty() && !solution.is_empty()).then(|| Sample::Pair {
        instruction,
        input: input.into(),
        solution,
    })
}

/// Turns of one speaker in a row are one turn. A greeting before the user, and a last word of theirs, teach nothing.
fn conversation(turns: impl IntoIterator<Item = (bool, String)>) -> Option<Sample> {
    let mut texts: Vec<String> = Vec::new();
    for (is_user, turn) in turns.into_iter().filter(|(_, turn)| !turn.trim().is_empty()) {
        let is_due = is_user == texts.len().is_multiple_of(2);
        match texts.last_mut() {
            _ if is_due => texts.push(turn.trim().to_owned()),
            Some(last) => *last += &format!("\n\n{}", turn.trim()),
            None => {}
        }
    }
    texts.truncate(texts.len() / 2 * 2);
    (!texts.is_empty()).then_some(Sample::Conversation(texts))
}

fn member<'v>(value: &'v Value, names: &[&str]) -> Option<&'v Value> {
    names
        .iter()
        .find_map(|name| value.as_object()?.iter().find(|(key, _)| same_name(key, name)).map(|(_, member)| member))
}

fn string<'v>(value: &'v Value, names: &[&str]) -> Option<&'v str> {
    member(value, names)?.as_str()
}

/// A model may answer with a number, or with a list of steps.
fn worded(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(lines) if lines.iter().all(Value::is_string) => {
            Vec::from_iter(lines.iter().map(worded)).join("\n")
        }
        other => other.to_string(),
    }
}

fn from_json(value: &Value, kind: Kind) -> Vec<Sample> {
    let turn = |turn: &Value| match (
        string(turn, &["role", "from", "speaker"]),
        string(turn, &["content", "value", "text"]),
    ) {
        (Some("system"), _) => Vec::new(),
        (Some(role), Some(content)) => vec![(USERS.contains(&role.to_lowercase().as_str()), content.to_owned())],
        _ => [(true, &PROMPTS), (false, &ANSWERS)]
            .iter()
            .filter_map(|(is_user, names)| Some((*is_user, string(turn, *names)?.to_owned())))
            .collect(),
    };
    let tag_list = |tags: &[Value]| text(&tags.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?.join(", "));
    let own = match (kind, member(value, &["tags", "keywords"]).unwrap_or(value)) {
        (Kind::Articles, _) => string(value, &["article", "text", "content"]).and_then(text),
        (Kind::Tags, Value::String(tags)) => text(tags),
        (Kind::Tags, Value::Array(tags))
            if tags.iter().all(|tag| tag.as_str().is_some_and(|tag| !tag.contains(','))) =>
        {
            tag_list(tags)
        }
        (Kind::Tags, _) => None,
        _ => match member(value, &["exchanges", "messages", "turns", "conversation"]).and_then(Value::as_array) {
            Some(turns) => conversation(turns.iter().flat_map(turn)),
            None => string(value, &PROMPTS).zip(member(value, &ANSWERS)).and_then(|(prompt, answer)| {
                pair(prompt, &member(value, &["input"]).map(worded).unwrap_or_default(), &worded(answer))
            }),
        },
    };
    match (own, value) {
        (Some(sample), _) => vec![sample],
        (_, Value::Array(items)) => items.iter().flat_map(|item| from_json(item, kind)).collect(),
        (_, Value::Object(members)) => {
            members.values().filter(|member| member.is_array()).flat_map(|list| from_json(list, kind)).collect()
        }
        _ => Vec::new(),
    }
}

/// Each match's first group, and the text from the match up to the next.
fn sections<'r>(pattern: &Regex, reply: &'r str) -> Vec<(&'r str, &'r str)> {
    let found: Vec<_> = pattern
        .captures_iter(reply)
        .map(|found| (found.get(1).map_or("", |group| group.as_str()), found.get_match().range()))
        .collect();
    let ends = found.iter().skip(1).map(|(_, at)| at.start).chain([reply.len()]);
    found.iter().zip(ends).map(|((label, at), end)| (*label, &reply[at.end..end])).collect()
}

/// `ID;Question;Answer`, where an answer may hold semicolons and run over lines.
fn from_table(reply: &str) -> Vec<Sample> {
    let unquoted = |cell: &str| match cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.replace("\"\"", "").contains('"') => inner.replace("\"\"", "\""),
        _ => cell.to_owned(),
    };
    sections(&TABLE_ROW, reply)
        .into_iter()
        .filter_map(|(question, answer)| pair(&unquoted(question), "", &unquoted(answer)))
        .collect()
}

/// `Instruction:` and `Solution:` blocks, or `Patient:` and `AI-Assistant:` turns, whichever comes first.
fn from_labels(reply: &str) -> Vec<Sample> {
    let sections = sections(&LABEL, reply);
    let is = |names: &[&str], label: &str| names.iter().any(|name| same_name(name, label));
    let is_speaker = |label: &str| is(&USERS, label) || is(&ASSISTANTS, label);
    if sections.iter().find(|(label, _)| !label.is_empty()).is_some_and(|(label, _)| is_speaker(label)) {
        let turns = |part: &[(&str, &str)]| {
            let mut is_user = false;
            let turn = |(label, text): &(&str, &str)| {
                // A line such as `Answer: yes` inside a turn is part of it.
                is_user = if is_speaker(label) { is(&USERS, label) } else { is_user };
                (is_user, if is_speaker(label) { text.to_string() } else { format!("{label}:{text}") })
            };
            conversation(part.iter().map(turn).collect::<Vec<_>>())
        };
        return sections.split(|(label, _)| label.is_empty()).filter_map(turns).collect();
    }
    let mut blocks: Vec<[String; 3]> = Vec::new();
    let mut open: Option<usize> = None;
    for (label, text) in sections {
        match (blocks.last_mut(), open) {
            _ if same_name(label, "task number") => open = None,
            _ if is(&PROMPTS, label) && !is_speaker(label) => {
                blocks.push([text.into(), String::new(), String::new()]);
                open = Some(0);
            }
            (Some(block), Some(0)) if same_name(label, "input") => (block[1], open) = (text.into(), Some(1)),
            (Some(block), Some(0 | 1)) if is(&ANSWERS, label) => (block[2], open) = (text.into(), Some(2)),
            (Some(block), Some(part)) => {
                block[part] += &if label.is_empty() { text.into() } else { format!("{label}:{text}") }
            }
            _ => {}
        }
    }
    blocks.iter().filter_map(|[instruction, input, solution]| pair(instruction, input, solution)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn each_layout_gives_the_same_pairs() {
        let expected = [pair("Why?", "", "Rest; it heals."), pair("How?", "", "Ice.")].map(Option::unwrap);
        for reply in [
            "Here:\n```json\n{\"items\": [{\"instruction\": \"Why?\", \"solution\": \"Rest; it heals.\"}, {\"Question\": \"How?\", \"answer\": \"Ice.\"}]}\n```",
            "Task Number: 1\nInstruction: Why?\nSolution: Rest; it heals.\n\nTask Number: 2\nInstruction: How?\nSolution: Ice.",
            "Task: 1\nInstruction: Why?\nInput: <noinput>\nOutput: Rest; it heals.\n###\nTask: 2\nInstruction: How?\nInput:\nOutput: Ice.",
            "ID;Question;Answer\n1;Why?;\"Rest; it heals.\"\nQ2;How?;Ice.",
            "1. **Question:** Why?\n**Answer:** Rest; it heals.\n2. **Question:** How?\n**Answer:** Ice.",
        ] {
            assert_eq!(read_reply(reply, Kind::Pairs), expected, "{reply}");
        }
    }

    #[test]
    fn turns_may_be_spaced_as_in_french() {
        let expected = [Sample::Conversation(vec!["Bonjour".into(), "Oui\n\nAnswer: oui".into()])];
        assert_eq!(
            read_reply("Patient : Bonjour\nAI-Assistant\u{a0}: Oui\nAnswer: oui\nPatient : Merci", Kind::Conversations),
            expected
        );
    }

    #[test]
    fn tags_come_as_lines_strings_or_lists() {
        let expected = ["a, b", "c, d"].map(|tags| Sample::Text(tags.into()));
        for reply in [
            "Sure, here they are:\n1. a, b\n- Tags: c, d",
            r#"{"items": [{"tags": "a, b"}, {"tags": ["c", "d"]}]}"#,
            r#"["a, b", "c, d"]"#,
        ] {
            assert_eq!(read_reply(reply, Kind::Tags), expected, "{reply}");
        }
    }

    #[test]
    fn a_refusal_or_broken_json_is_no_sample() {
        assert_eq!(read_reply("I cannot help with that.", Kind::Pairs), []);
        assert_eq!(read_reply("{\"items\": [{\"article\": \"Cut", Kind::Articles), []);
    }
}
