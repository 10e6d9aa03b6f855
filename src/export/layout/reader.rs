//! Reading an item as a conversation, whether it is a pair, a chat, a summary or a tagged article.

use super::Entry;
use super::conversation::Conversation;
use super::findings::{Finding, Findings};
use super::message::{self, Message, Speaker};
use crate::error::{Error, Result};
use crate::export::{Direction, Options};
use crate::format::{cell, json};
use crate::model::{Encoding, Item, Role, Text, Turn};
use crate::review::Snapshot;
use crate::text::phrase::same_name;

const STRANGERS: Finding = Finding::unfit("turn", "by someone other than the system, user, assistant or a tool");
const MALFORMED: Finding = Finding::unusable(
    "item",
    "whose turns, history, tools or tool calls are malformed",
    "correct or reject such items",
);
const UNCHOSEN: Finding = Finding::passed_over("with two answers of which neither was chosen");
const UNDESIRABLE: Finding = Finding::passed_over("labelled false, as an answer to avoid");
const INSTRUCTION_LEFT: Finding =
    Finding::remark("item", "without its instruction; name each column of the prompt with a --prompt of its own");
const SOURCE_LEFT: Finding = Finding::remark("item", "without the source, which --with-source puts in the prompt");

/// How the items of one dataset become conversations.
pub struct Reader {
    with_source: Option<bool>,
    source_in_prompt: bool,
    is_reversed: bool,
}

impl Reader {
    pub fn new(review: &Snapshot, options: &Options) -> Result<Self> {
        let (schema, name) = (review.schema(), review.dataset.table.input.name());
        if !schema.fields.iter().any(|field| field.role == Role::Response || field.encoding != Encoding::Plain) {
            return Err(Error::usage(format!("the items of {name} have no answer to train on"))
                .hint("name the columns with --prompt and --response, or use --format jsonl"));
        }
        if options.direction.is_some() && !schema.fields.iter().any(|field| field.holds_tags) {
            return Err(Error::usage(format!("{name} does not hold tagged articles")).hint("leave out --direction"));
        }
        Ok(Self {
            with_source: options.with_source(),
            source_in_prompt: options.with_source().unwrap_or(schema.source_in_prompt),
            is_reversed: options.direction == Some(Direction::ArticleToTags),
        })
    }

    pub fn is_answer(&self, text: &Text) -> bool {
        (text.role == Role::Response) != self.is_reversed
    }

    /// The prompts and answers in the order they are said, removed turns included. Of two rival answers, the better.
    pub fn spoken<'i>(&self, item: &'i Item) -> Vec<&'i Text> {
        let worse = item.preference().map(|(_, worse)| &worse.column);
        let is_spoken =
            |text: &&Text| matches!(text.role, Role::Prompt | Role::Response) && Some(&text.column) != worse;
        let mut texts: Vec<&Text> = item.texts.iter().filter(is_spoken).collect();
        texts.sort_by_key(|text| text.turn.is_none() && self.is_answer(text));
        without_repeated_prompt(texts)
    }

    /// Whether it is a source that belongs in the prompt. In a file with no source, a detail may stand for one:
    /// Alpaca's `input` if the first rows lack it, or a `source` that was taken for a mere name.
    fn is_input(&self, item: &Item, text: &Text) -> bool {
        let stands_in = || match &*text.name {
            "input" => {
                self.with_source != Some(false)
                    && item.with_role(Role::Prompt).any(|prompt| &*prompt.name == "instruction")
            }
            name => self.with_source == Some(true) && same_name(name, "source"),
        };
        match text.role {
            Role::Source => self.source_in_prompt,
            Role::Meta => stands_in() && item.with_role(Role::Source).next().is_none(),
            _ => false,
        }
    }

    /// What else the model reads before it answers.
    pub fn setting<'i>(&self, item: &'i Item) -> impl Iterator<Item = &'i Text> {
        item.texts.iter().filter(|text| self.is_input(item, text) || text.is_setting())
    }

    /// The item as an example to imitate.
    pub fn example(&self, entry: &Entry, findings: &mut Findings) -> Option<Conversation> {
        if stated_label(entry) == Some(false) {
            findings.add(&UNDESIRABLE, 1, entry.row);
            return None;
        }
        self.read(entry, &self.spoken(&entry.item), findings)
    }

    /// `None` if there is nothing to train on, and then `findings` says why.
    pub fn read(&self, entry: &Entry, texts: &[&Text], findings: &mut Findings) -> Option<Conversation> {
        if entry.item.compared.is_some() && entry.item.preference().is_none() {
            findings.add(&UNCHOSEN, 1, entry.row);
            return None;
        }
        let Ok(conversation) = self.gather(entry, texts, findings) else {
            findings.add(&MALFORMED, 1, entry.row);
            return None;
        };
        let has_source = entry.item.with_role(Role::Source).any(|text| !text.text.trim().is_empty());
        findings.add(
            &SOURCE_LEFT,
            (has_source && !self.source_in_prompt && self.with_source.is_none()).into(),
            entry.row,
        );
        let is_instruction = |text: &Text| same_name(&text.name, "instruction") && !text.text.trim().is_empty();
        findings.add(&INSTRUCTION_LEFT, entry.item.with_role(Role::Meta).any(is_instruction).into(), entry.row);
        conversation.complete(entry, findings)
    }

    fn gather(&self, entry: &Entry, texts: &[&Text], findings: &mut Findings) -> Result<Conversation> {
        let setting = |name: &str| {
            let text = entry.item.texts.iter().find(|text| text.is_detail(name));
            text.map(|text| text.text.as_str()).filter(|text| !text.trim().is_empty())
        };
        let mut messages = Vec::from_iter(
            Text::SYSTEM_COLUMNS.iter().find_map(|name| setting(name)).map(|text| Message::new(Speaker::System, text)),
        );
        // A column of that name may as well be a patient's history.
        if let Some(list) = setting("history").filter(|history| cell::opens_nested_list(history)) {
            messages.extend(earlier_exchanges(&cell::as_json(list))?);
        }
        let mut last_column = None;
        for text in texts.iter().filter(|text| !text.removed) {
            let Some(turn) = &text.turn else {
                let speaker = if self.is_answer(text) { Speaker::Assistant } else { Speaker::User };
                let holds_tags = entry.review.schema().field(&text.column).is_some_and(|field| field.holds_tags);
                let words = holds_tags.then(|| cell::tags_as_words(&text.text)).flatten();
                let words = words.as_ref().unwrap_or(&text.text);
                match messages.last_mut().filter(|_| last_column == Some(speaker)) {
                    Some(message) => message.append(words),
                    None => messages.push(Message::new(speaker, words)),
                }
                last_column = Some(speaker);
                continue;
            };
            match Speaker::of(turn, text.role) {
                Some(speaker) => messages.push(turn_message(entry, text, turn.index, speaker)?),
                None => findings.add(&STRANGERS, 1, entry.row),
            }
        }
        message::link_calls(&mut messages);
        let sources =
            entry.item.texts.iter().filter(|text| self.is_input(&entry.item, text)).map(|text| text.text.as_str());
        let mut input = sources.filter(|text| !text.trim().is_empty()).collect::<Vec<_>>().join("\n\n");
        // A summary has no prompt but its source.
        if !messages.iter().any(|message| message.speaker == Speaker::User) {
            let at = messages.iter().take_while(|message| message.speaker == Speaker::System).count();
            messages.insert(at, Message::new(Speaker::User, std::mem::take(&mut input)));
        }
        let offered = setting("tools").or(setting("functions")).filter(|list| list.trim_start().starts_with('['));
        let offered = offered.map(cell::as_json);
        let function = |tool| Ok(message::written(&json::object(tool)?, "function").unwrap_or(tool).to_owned());
        let tools = offered.as_deref().map(json::elements).transpose()?.unwrap_or_default().into_iter().map(function);
        Ok(Conversation { messages, input, tools: tools.collect::<Result<_>>()? })
    }
}

/// Alpaca's `history`: pairs of a question and its answer, or else turns.
fn earlier_exchanges(list: &str) -> Result<Vec<Message>> {
    if let Ok(pairs) = serde_json::from_str::<Vec<[String; 2]>>(list) {
        let said = pairs.into_iter().flat_map(|pair| std::iter::zip([Speaker::User, Speaker::Assistant], pair));
        return Ok(said.map(|(speaker, text)| Message::new(speaker, text)).collect());
    }
    // Objects with no speaker are some other history, such as the row's own.
    if list.starts_with("[{") && json::is_unquoted_value(list) && !cell::looks_like(Encoding::Messages, list) {
        return Ok(Vec::new());
    }
    let turns = cell::read_turns(Encoding::Messages, list).transpose()?.unwrap_or_default();
    let message = |(spoken, raw): (cell::Spoken, &str)| {
        let role = spoken.role();
        let speaker = Speaker::of(&Turn { index: 0, speaker: spoken.speaker }, role);
        Message::read(speaker.ok_or_else(|| Error::new("a turn has an unknown speaker"))?, raw)
    };
    std::iter::zip(turns, json::elements(list)?).map(message).collect()
}

/// Preference sets often hold the prompt twice: in a column, and in the chat that each answer is. An edit to either counts.
fn without_repeated_prompt(texts: Vec<&Text>) -> Vec<&Text> {
    let Some(last) = texts.last().filter(|last| last.turn.is_some()) else { return texts };
    let (mut chat, lead): (Vec<&Text>, Vec<&Text>) = texts.iter().partition(|text| text.column == last.column);
    let is_opening = |text: &Text| text.role == Role::Prompt;
    let is_asked = chat.first().is_some_and(|first| is_opening(first));
    let twin = |text: &Text| {
        chat.iter().rposition(|turn| (turn.role, turn.as_in_file().trim()) == (text.role, text.as_in_file().trim()))
    };
    let prompts = Vec::from_iter(lead.into_iter().filter(|text| is_opening(text)));
    let twins: Option<Vec<usize>> = prompts.iter().map(|text| twin(text)).collect();
    let Some(twins) = twins.filter(|twins| is_asked && !twins.is_empty()) else { return texts };
    for (text, at) in std::iter::zip(prompts, twins) {
        if text.is_edited() && !chat[at].is_edited() {
            chat[at] = text;
        }
    }
    chat
}

/// A turn in a JSON list has more to it than the text that is shown.
fn turn_message(entry: &Entry, text: &Text, index: usize, speaker: Speaker) -> Result<Message> {
    let is_list = entry.review.schema().field(&text.column).is_some_and(|field| field.encoding == Encoding::Messages);
    let written = entry.record.text(&text.column).filter(|_| is_list).map(cell::as_json);
    let list = written.as_deref().and_then(|list| json::elements(list).ok());
    match list.and_then(|list| list.get(index).copied()) {
        Some(raw) => Message::read(speaker, &entry.review.redacted(&cell::rewrite_message(raw, &text.text)?)),
        None => Ok(Message::new(speaker, &text.text)),
    }
}

/// Whether the answer is a good one, where the dataset itself says so as KTO's do.
pub fn stated_label(entry: &Entry) -> Option<bool> {
    let is_label = entry
        .review
        .schema()
        .class
        .as_ref()
        .is_some_and(|column| same_name(column, "label") || same_name(column, "kto_tag"));
    match entry.item.class.as_ref().filter(|_| is_label)?.to_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
