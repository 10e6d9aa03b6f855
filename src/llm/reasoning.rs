//! Telling a model's answer from the thinking that it writes first.

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// The opening tag may be missing, because some chat templates put it in the prompt.
pub(super) fn answer(text: &str) -> &str {
    let is_opened = text.trim_start().starts_with(OPEN);
    let is_mentioned = |before: &str, after: &str| {
        before.contains(OPEN) || (before.ends_with([' ', '`', '"']) && !after.starts_with(['\n', '\r']))
    };
    trimmed(match text.split_once(CLOSE) {
        Some((before, after)) if is_opened || !is_mentioned(before, after) => after,
        None if is_opened => "",
        _ => text,
    })
}

/// The first line of code keeps its indentation. One space is only how some models start.
fn trimmed(text: &str) -> &str {
    let (lead, rest) = text.split_at(text.len() - text.trim_start().len());
    let indent =
        lead.rsplit('\n').next().filter(|indent| *indent != " " && rest.trim_end().contains('\n')).unwrap_or("");
    text[lead.len() - indent.len()..].trim_end()
}

/// The same while more may come, so a tag that has only begun is held back.
pub(super) fn answer_so_far(text: &str) -> &str {
    let answer = answer(text);
    match answer.rfind('<').map(|start| answer.split_at(start)) {
        Some((before, tag)) if OPEN.starts_with(tag) || CLOSE.starts_with(tag) => before,
        _ => answer,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leading_thoughts_go_and_tags_in_the_answer_stay() {
        assert_eq!(answer("\n<think>hm</think>\n\nRest."), "Rest.");
        assert_eq!(answer("hm</think>Rest."), "Rest.");
        assert_eq!(answer("<think>never closed"), "");
        assert_eq!(answer("Write <think>x</think> first."), "Write <think>x</think> first.");
        assert_eq!(answer("Use the </think> tag."), "Use the </think> tag.");
        assert_eq!(answer("hm </think>\n\n  a()\n  b()\n"), "  a()\n  b()");
        assert_eq!(answer("BP <"), "BP <");
    }

    #[test]
    fn no_part_of_a_thought_shows_on_the_way() {
        let text = "<think>a < b</think> Rest.";
        (0..=text.len()).for_each(|end| assert!("Rest.".starts_with(answer_so_far(&text[..end])), "{end}"));
    }
}
