//! `mentions-context`: a prompt points at a text that the trained model will never see.

use super::turns::Speaker;
use super::{Pattern, compile, prose, ships_source};
use crate::model::{Check, Finding, Item, Role, Schema};
use crate::text::ByteRange;

/// So many words before a mention's sentence, or after it, may be the text that it means.
const WORDS_BEFORE: usize = 8;
const WORDS_AFTER: usize = 20;
/// A system prompt of this length may hold the text.
const SYSTEM_WORDS: usize = 30;

static MENTION: Pattern = Pattern::new(|| {
    let text = "(?:text|passage|article|context|document|paragraph|excerpt|extract|leaflet)";
    let texte = "(?:texte|passage|article|contexte|document|paragraphe|extrait)";
    let forms = [
        format!(r"\bthe (?:above|given|provided|preceding|following|attached) (?:{text}|information)\b"),
        format!(r"\bthe (?:{text}|information) (?:(?:given |provided )?(?:above|below)|provided|given)\b"),
        format!(r"\b(?:according to|based on|summari[sz]e|does) (?:the|this) {text}\b"),
        format!(r"\b(?:mentioned|described|stated|discussed|listed|given) (?:in (?:the|this) {text}|above)\b"),
        r"\b(?:in|from|of) (?:the passage|this (?:passage|text|article|excerpt|paragraph))\b".into(),
        format!(r"\b(?:selon|d['’]après|résume[rz]?|que dit) (?:le |l['’]|ce |cet ){texte}\b"),
        format!(r"\b(?:mentionn|cit|décrit|indiqu)é?e?s? dans (?:le |l['’]|ce |cet ){texte}\b"),
        format!(r"\b(?:le |l['’]|du |au |les ){texte}s? (?:ci-dessus|ci-dessous|fournis?|précédents?|suivants?)\b"),
        "(?:根据|依据|按照|结合)(?:上文|原文|本文|短文|文章|文本|材料)(?:内容)?[，,回]|根据上文|上文(?:中|所|提到)"
            .into(),
        "(?:^|[，。在])文中(?:提到|所)".into(),
        "(?:上述|以上|上面的|给定的?)(?:文本|文章|段落|文档|短文|文字)|这段(?:文字|文本)|这篇(?:文章|短文)".into(),
    ];
    compile(&format!("(?i){}", forms.join("|")))
});
/// What follows shows that the words name something else: `the context of`, `the article "Flu"`, `the text editor`.
static OTHER_SENSE: Pattern = Pattern::new(|| {
    compile(
        r"(?i)^(?:-| (?:of|by|on|about|in which|titled|entitled|called|editor|message|box|file|field|size|colou?r|type|format|object|menu|window|de|du|des|sur|[0-9]+)\b)",
    )
});
/// In a programming task, `the given text` is the program's input.
static PROGRAMMING: Pattern = Pattern::new(|| {
    compile(
        r"(?i)\b(?:an?|une?) (?:[a-z+#]+ )?(?:function|program|algorithm|script|regex|fonction|programme)\b|函数|程序|算法",
    )
});
static QUOTED: Pattern =
    Pattern::new(|| compile(r#"["“«《「`][^"”»》」`]{4,}["”»》」`]|\s'[^']{8,}'|https?://|\[image"#));

pub fn find(item: &Item, schema: &Schema) -> Option<Finding> {
    if ships_source(item, schema) {
        return None;
    }
    // Only a chat's opening counts: a later turn can mean an earlier one.
    let mut prompts = item
        .with_role(Role::Prompt)
        .filter(|text| Speaker::of(text) != Some(Speaker::System) || prose::length(&text.text) >= SYSTEM_WORDS);
    let prompt = prompts.next().filter(|text| Speaker::of(text) != Some(Speaker::System))?;
    if prompts.any(|other| other.column != prompt.column && !other.text.trim().is_empty()) {
        return None;
    }
    let text = prompt.text.as_str();
    let mention = MENTION.find_iter(text).find(|found| !OTHER_SENSE.is_match(&text[found.end()..]))?;
    if holds_its_text(text, mention.range()) || PROGRAMMING.is_match(text) {
        return None;
    }
    let reason =
        format!("\"{}\" points at a text that the prompt lacks", mention.as_str().trim_matches(['，', '。', ',']));
    Some(Finding::new(Check::MentionsContext, reason).at(&prompt.name, mention.range()))
}

fn holds_its_text(prompt: &str, mention: ByteRange) -> bool {
    let ends_sentence = |c| c == '\n' || prose::STOPS.contains(&c);
    let before = prompt[..mention.start].rsplit_once(ends_sentence).map_or("", |(before, _)| before);
    let rest = &prompt[mention.end..];
    let after = rest.split_once(ends_sentence).map_or("", |(_, after)| after);
    let set_apart = rest.split_once([':', '：', '\n']).map_or("", |(_, set_apart)| set_apart);
    prose::length(before) >= WORDS_BEFORE
        || prose::length(after) >= WORDS_AFTER
        || prose::length(set_apart) > 0
        || QUOTED.is_match(prompt)
}
