//! For each sentence of a response, the passage of the source that supports it.

mod language;
mod passages;
mod statements;
mod terms;

use std::sync::Arc;

pub(super) use language::Language;
use language::Tally;
use passages::{MOST_TERMS, Match, Passages};
use statements::without_list_number;
pub(super) use statements::{Kind, links, statements};

pub(super) use terms::{Term, fold, terms_of};

use crate::model::{Item, Role, Text};
use crate::text::ByteRange;
use crate::text::phrase::same_name;

/// With fewer terms than this, a sentence or a whole response says too little to be judged by its words.
const FEWEST_IN_SENTENCE: f64 = 4.0;
const FEWEST_IN_RESPONSE: f64 = 6.0;
/// A task's input is taken for a document from this many words on.
const FEWEST_DOCUMENT_WORDS: u32 = 40;

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub sentences: Vec<Sentence>,
    pub is_other_language: bool,
    /// The source is something to work on, such as a sum or a story's first line, and not to keep to.
    pub is_task_input: bool,
    claims: Coverage,
    source_words: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence {
    /// The name of the response that it is in.
    pub text: Arc<str>,
    pub bytes: ByteRange,
    /// A source's name, and bytes of it.
    pub passage: Option<(Arc<str>, ByteRange)>,
    pub is_unsupported: bool,
}

/// How much of some terms the source has.
#[derive(Clone, Copy, Debug, Default)]
struct Coverage {
    found: f64,
    total: f64,
}

impl Coverage {
    /// A term counts in full within the passage, and half elsewhere in the source.
    fn of(found: &Match) -> Self {
        Self { found: (found.in_passage + found.in_source) as f64 / 2.0, total: found.in_source as f64 + found.missing }
    }

    fn add(&mut self, other: Self) {
        self.found += other.found;
        self.total += other.total;
    }

    fn share(self) -> Option<f64> {
        (self.total > 0.0).then(|| self.found / self.total)
    }
}

impl Evidence {
    /// From 0 to 1. `None` with no source, no words in the response, or a response in another language.
    pub fn support(&self) -> Option<f64> {
        self.claims.share().filter(|_| !self.is_other_language)
    }

    /// Whether the response as a whole is not about its source.
    pub(super) fn is_weak(&self) -> bool {
        !self.is_task_input
            && self.claims.total >= FEWEST_IN_RESPONSE
            && self.support().is_some_and(|support| support < self.chance())
    }

    /// The support that an unrelated text may reach. The longer a source, the more of anyone's words it has.
    fn chance(&self) -> f64 {
        (0.017 * f64::from(self.source_words).sqrt()).min(0.42)
    }
}

/// A sentence of a response, before it is matched.
struct Statement<'a> {
    response: &'a Text,
    bytes: ByteRange,
    kind: Kind,
    terms: Vec<Term>,
    tally: Tally,
}

impl<'a> Statement<'a> {
    fn all_in(response: &'a Text) -> impl Iterator<Item = Self> {
        statements(&response.text).map(move |(bytes, kind)| {
            let (mut terms, mut tally) = (Vec::with_capacity(16), Tally::default());
            if !matches!(kind, Kind::Reference | Kind::Code) {
                terms::read(without_list_number(&response.text[bytes.clone()]), &mut tally, |term| terms.push(term));
            }
            // In order of hash, what is cut from an endless sentence is a fair sample.
            terms.sort_unstable();
            terms.dedup();
            terms.truncate(MOST_TERMS);
            Self { response, bytes, kind, terms, tally }
        })
    }
}

pub(super) fn sources(item: &Item) -> impl Iterator<Item = &Text> {
    item.with_role(Role::Source).filter(|source| !source.text.trim().is_empty())
}

/// Has no sentences if the item has no source.
pub fn evidence(item: &Item) -> Evidence {
    let sources: Vec<&Text> = sources(item).collect();
    if sources.is_empty() {
        return Evidence::default();
    }
    let statements: Vec<Statement> = item.with_role(Role::Response).flat_map(Statement::all_in).collect();
    if statements.is_empty() {
        return Evidence::default();
    }
    let mut passages =
        Passages::new(&sources, &Vec::from_iter(statements.iter().flat_map(|it| it.terms.iter().copied())));
    let mut answer = Tally::default();
    statements.iter().for_each(|statement| answer.add(&statement.tally));

    let source_language = passages.tally.language();
    let is_other = |language: Option<Language>| differ(language, source_language);
    // An answer too short to tell is in the language of its question.
    let of_prompt = || item.with_role(Role::Prompt).next_back().and_then(|prompt| Language::of(&prompt.text));
    let source_words = passages.tally.words();
    let mut evidence = Evidence {
        is_other_language: source_words > 0 && answer.words() > 0 && is_other(answer.language().or_else(of_prompt)),
        is_task_input: sources.iter().all(|source| same_name(&source.column, "input"))
            && (source_words < FEWEST_DOCUMENT_WORDS || answer.words() > source_words),
        source_words,
        ..Evidence::default()
    };

    let mut everything = Coverage::default();
    for statement in statements {
        let found = passages.best_for(&statement.terms);
        let coverage = Coverage::of(&found);
        let is_foreign = evidence.is_other_language || is_other(statement.tally.language());
        let is_claim = statement.kind == Kind::Claim && !is_foreign;
        let is_by_chance = coverage.share().is_none_or(|share| share < evidence.chance() * 0.75);
        everything.add(coverage);
        if is_claim {
            evidence.claims.add(coverage);
        }
        // One shared word is no evidence for a greeting or a question.
        let is_slight = statement.kind != Kind::Claim && found.in_passage < 2;
        let is_anchored =
            if is_foreign { found.in_passage >= statement.terms.len().div_ceil(8).min(2) } else { !is_by_chance };
        evidence.sentences.push(Sentence {
            text: statement.response.name.clone(),
            bytes: statement.bytes,
            passage: found
                .passage
                .filter(|_| is_anchored && !is_slight)
                .map(|(source, bytes)| (source.name.clone(), bytes)),
            is_unsupported: is_claim && is_by_chance && coverage.total >= FEWEST_IN_SENTENCE && !evidence.is_task_input,
        });
    }
    // A response that claims nothing still has a support to sort by, though too little of it to be called weak.
    if let (None, Some(share)) = (evidence.claims.share(), everything.share()) {
        evidence.claims = Coverage { found: share, total: 1.0 };
    }
    evidence
}

/// `None` stands for some language in Latin letters.
fn differ(one: Option<Language>, other: Option<Language>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => one != other,
        (Some(known), None) | (None, Some(known)) => !matches!(known, Language::Listed(_) | Language::UnlistedLatin),
        (None, None) => false,
    }
}
