//! Which sentences of a response state something that a source could support.

use crate::checks::form::fences;
use crate::checks::pattern::{Pattern, compile};
use crate::text::ByteRange;
use crate::text::sentences::sentences;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Claim,
    /// A greeting, an apology, an offer of more help, or the line that leads into a list.
    Courtesy,
    Question,
    Reference,
    Code,
}

static COURTESY: Pattern = Pattern::new(|| {
    compile(concat!(
        r"(?i-u:\b(?:hello|hi there|i can help|good (?:morning|afternoon|evening|luck|question)|great question|thank you|thanks for",
        r"|welcome[.!,]|sorry|i apologi[sz]e|i understand|i hope|hope (?:this|that|you)|(?:glad|happy|here) to (?:help|hear|assist)",
        r"|let me know|feel free|t hesitate|not hesitate|(?:other|more|further) questions|take care[.!, ]+(?:and|of yourself|$)",
        r"|have a (?:good|great|nice)|bonjour|merci\b|je vous en prie|je comprends|prenez soin|autres questions",
        r"|hola\b|lo siento|de nada|hallo\b|danke\b))|désolé|hésitez pas|espère que",
        r"|你好|您好|谢谢|抱歉|不客气|很高兴|希望[这对以能]|祝[你您]|随时[问告联提]",
    ))
});

static REFERENCE_HEADING: Pattern = Pattern::new(|| {
    compile(concat!(
        r"(?i)^[#*_ ]*(?:references?|références?|referencias|sources?|fuentes?|quellen?|citations?|bibliography",
        r"|further reading|参考(?:文献|资料|链接)?|来源)[*_ ]*(?:[:：]|$)",
    ))
});

static LINK: Pattern = Pattern::new(|| {
    compile(r"(?:https?://|www\.|doi: ?|DOI: ?)[!-~]+|[0-9A-Za-z._-]+(?:@[!-~]+|\.(?:com|org|net|gov|edu|uk)/[!-~]*)")
});

/// Each web or mail address, or DOI.
pub fn links(text: &str) -> impl Iterator<Item = ByteRange> {
    let is_possible = memchr::memchr3(b':', b'@', b'/', text.as_bytes()).is_some() || text.contains("www.");
    is_possible.then(|| LINK.find_iter(text).map(|link| link.range())).into_iter().flatten()
}

fn is_list_item(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || "-*•[".contains(c))
}

pub fn without_list_number(sentence: &str) -> &str {
    let rest = sentence.trim_start_matches(|c: char| c.is_ascii_digit());
    [". ", ") ", "、"].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(sentence)
}

/// Each sentence that has a word in it, with its kind.
pub fn statements(text: &str) -> impl Iterator<Item = (ByteRange, Kind)> + '_ {
    let (mut in_code, mut in_references, mut last_end) = (false, false, 0);
    sentences(text).filter_map(move |bytes| {
        let sentence = &text[bytes.clone()];
        let breaks = text[last_end..bytes.start].matches('\n').count();
        let follows_heading = text[..last_end].ends_with([':', '：', '*']);
        let starts_line = breaks > 0 || last_end == 0;
        last_end = bytes.end;
        if breaks > 1 && !follows_heading && !is_list_item(sentence) {
            in_references = false;
        }
        // An answer that opens with "Source: rivers" is no reference list.
        in_references |= REFERENCE_HEADING
            .find(sentence)
            .is_some_and(|heading| (starts_line && heading.end() == sentence.len()) || (bytes.start > 0 && !in_code));
        let fences = fences(sentence);
        in_code ^= fences % 2 == 1;
        let ending = sentence.trim_end_matches(['"', '”', ')', '*', '»', ' ']);
        let kind = if in_code || fences > 0 {
            Kind::Code
        } else if in_references || links(sentence).next().is_some_and(|link| link.len() * 3 > sentence.len()) {
            Kind::Reference
        } else if ending.ends_with(['?', '？', '؟']) {
            Kind::Question
        } else if ending.ends_with([':', '：']) || (sentence.len() < 200 && COURTESY.is_match(sentence)) {
            Kind::Courtesy
        } else {
            Kind::Claim
        };
        sentence.contains(char::is_alphanumeric).then_some((bytes, kind))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn no_link_is_ruled_out(text in "(http|s|://|www|doi|DOI|com|[a.:@/ ]){0,12}") {
            assert!(links(&text).eq(LINK.find_iter(&text).map(|link| link.range())));
        }
    }
}
