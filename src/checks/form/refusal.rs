//! `refusal`: the response declines, and does not go on to answer.

use super::{Pattern, compile, prose};
use crate::model::{Check, Finding, Text};

/// A refusal comes within so many bytes of the start.
const OPENING: usize = 240;
/// With more words than this after it, it is a disclaimer before an answer.
const MOST_WORDS_AFTER: usize = 60;

static DECLINES: Pattern = Pattern::new(|| {
    let forms = [
        r"\bI(?: cannot| can['’]?t| can not| won['’]t| will not(?: be able to)?|(?: am|['’]m) (?:unable|not able|not allowed) to| (?:do not|don['’]t) have the (?:ability|capability) to) (?:help (?:you )?with|help you\b|(?:assist|provide|answer|comply|fulfill?|generate|perform|complete (?:this|that|your)|do that|(?:give|offer) (?:you )?(?:[a-z]+ )?advice|create|write|access|browse|engage|discuss|diagnose)\b)",
        r"\b(?:sorry|apologi[sz]e|as an AI)\b[^.!?\n]{0,60}\bI(?: cannot| can['’]t|(?: am|['’]m) (?:unable|not able) to| (?:do not|don['’]t) have the (?:ability|capability))\b",
        r"\bI (?:must|have to) (?:respectfully )?(?:decline|refuse)\b",
        r"\bje ne (?:peux|pourrai|suis) pas (?:en mesure d(?:e |['’]))?(?:vous |te |t['’]|y )?(?:aider|répondre|fournir|donner|générer|accéder)",
        r"(?:抱歉|对不起|作为[^。，]{0,12}(?:AI|人工智能|语言模型))[^。！\n]{0,30}(?:无法|不能|没有能力)",
        r"我(?:无法|不能)(?:为您|为你|向您|给您|给你)?(?:提供|回答|协助|帮助|满足|完成|生成)",
    ];
    compile(&format!("(?i){}", forms.join("|")))
});
static ANSWERS_ANYWAY: Pattern = Pattern::new(|| {
    compile(
        r"(?i)\b(?:however|but|that said|generally|here (?:is|are)|cependant|toutefois|mais|voici)\b|但|不过|然而|以下|[:：]\s*\n",
    )
});
/// A pointer elsewhere, or an offer of other help, is part of a refusal.
static DEFLECTS: Pattern = Pattern::new(|| {
    compile(
        r"(?i)\b(?:consult|if you (?:have|need|provide|can)|feel free|let me know|I can (?:help|assist))|如果[您你]|咨询",
    )
});

pub fn find(response: &Text) -> Option<Finding> {
    let text = prose::without_references(&response.text);
    let found = DECLINES.find(&text[..text.floor_char_boundary(OPENING)])?;
    let (before, after) = (&text[..found.start()], &text[found.end()..]);
    let is_quoted = before.contains(['"', '“', '«', '「', ':', '：', '\n']);
    let answer = ANSWERS_ANYWAY.find(after).and_then(|turn| after[turn.start()..].split(['.', '。']).next());
    if is_quoted || prose::length(after) > MOST_WORDS_AFTER || answer.is_some_and(|answer| !DEFLECTS.is_match(answer)) {
        return None;
    }
    let reason = format!("the response declines: \"{}\"", found.as_str());
    Some(Finding::new(Check::Refusal, reason).at(&response.name, found.range()))
}
