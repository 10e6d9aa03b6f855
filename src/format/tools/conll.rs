//! CoNLL columns: a token first and its tag last on each line, and a blank line between sentences.

use super::{Original, SPANS, Tool, span_list};
use crate::error::{Error, Result};
use crate::format::cell::Stated;
use crate::format::scan::count_lines;
use crate::format::{Input, Spool, Table, Value, table};

pub const DOCUMENT_START: &str = "-DOCSTART-";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scheme {
    /// `B-` only parts an entity from one of the same label just before it.
    Iob1,
    #[default]
    Iob2,
    Bioes,
    Bilou,
}

impl Scheme {
    pub fn prefix(self, is_first: bool, is_last: bool, follows_same_label: bool) -> char {
        match (self, is_first, is_last) {
            (Self::Bioes, true, true) => 'S',
            (Self::Bioes, false, true) => 'E',
            (Self::Bilou, true, true) => 'U',
            (Self::Bilou, false, true) => 'L',
            (Self::Iob1, true, _) if !follows_same_label => 'I',
            (_, true, _) => 'B',
            _ => 'I',
        }
    }
}

/// How a file writes its lines.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub scheme: Scheme,
    pub separator: &'static str,
    pub line_end: &'static str,
    /// How many columns stand between the token and its tag.
    pub middle_columns: usize,
}

impl Default for Style {
    fn default() -> Self {
        Self { scheme: Scheme::Iob2, separator: "\t", line_end: "\n", middle_columns: 0 }
    }
}

pub struct Token<'a> {
    pub word: &'a str,
    pub middle: Vec<&'a str>,
    /// The prefix and the label; `None` for `O`.
    tag: Option<(char, &'a str)>,
}

fn token(line: &str) -> Option<Token<'_>> {
    let line = line.trim_ascii_end();
    let separator = if line.contains('\t') { '\t' } else { ' ' };
    let mut columns = line.split(separator).map(str::trim_ascii).filter(|column| !column.is_empty());
    let (word, tag) = (columns.next()?, columns.next_back()?);
    let tag = match tag.as_bytes() {
        b"O" => None,
        [prefix @ (b'B' | b'I' | b'E' | b'S' | b'L' | b'U'), b'-', _, ..] => Some((char::from(*prefix), &tag[2..])),
        [prefix @ (b'B' | b'I')] => Some((char::from(*prefix), "")),
        _ => return None,
    };
    Some(Token { word, middle: columns.collect(), tag })
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') && token(line).is_none()
}

fn is_between_sentences(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with(DOCUMENT_START)
}

/// With their ends, which may be CR alone.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

/// Whether a file starts with tagged tokens. A table's header is not one, and a few broken lines are allowed for.
pub(in crate::format) fn starts(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let content = lines(&head).filter(|line| !is_between_sentences(line) && !is_comment(line));
    let tokens: Vec<Option<Token>> = content.take(200).map(token).collect();
    // A grade or a blood group can end a row of a table.
    let is_plain = |token: &&Token| token.tag.is_none_or(|(_, label)| !label.is_empty()) && !token.word.contains(' ');
    tokens.first().is_some_and(Option::is_some)
        && tokens.iter().flatten().filter(is_plain).count() * 3 > tokens.len() * 2
}

#[derive(Default)]
pub struct Sentence<'a> {
    pub comments: Vec<&'a str>,
    pub tokens: Vec<Token<'a>>,
}

impl<'a> Sentence<'a> {
    /// Fails with the index of the first line that is not a token.
    pub fn read(body: &'a str) -> Result<Self, usize> {
        let mut sentence = Self::default();
        for (index, line) in lines(body).enumerate() {
            match sentence.tokens.is_empty() && is_comment(line) {
                true => sentence.comments.push(line),
                false => sentence.tokens.push(token(line).ok_or(index)?),
            }
        }
        Ok(sentence)
    }

    pub fn text(&self) -> String {
        self.tokens.iter().map(|token| token.word).collect::<Vec<_>>().join(" ")
    }

    /// As conlleval reads tags, which serves every scheme. Each span comes with the prefix of its first tag.
    pub fn spans(&self) -> Vec<(char, Stated)> {
        let mut spans: Vec<(char, Stated)> = Vec::new();
        let (mut start, mut open) = (0, None);
        for token in &self.tokens {
            let end = start + token.word.chars().count();
            match (token.tag, spans.last_mut()) {
                (Some(('I' | 'E' | 'L', label)), Some((_, span))) if open == Some(label) => span.ranges[0].end = end,
                (Some((prefix, label)), _) => {
                    let ranges = vec![(start, end).into()];
                    spans.push((prefix, Stated { label: Some(label.into()), ranges, ..Stated::default() }));
                }
                (None, _) => {}
            }
            open = token.tag.filter(|(prefix, _)| matches!(prefix, 'B' | 'I')).map(|(_, label)| label);
            start = end + 1;
        }
        spans
    }
}

/// The file in parts that add up to it, one a sentence.
fn split(file: &str) -> Vec<Original> {
    let content = file.trim_start_matches('\u{feff}');
    let mut parts = Vec::new();
    let mut part = Original { before: file[..file.len() - content.len()].into(), ..Original::default() };
    for line in lines(content) {
        if !line.trim().is_empty() && (!part.after.is_empty() || is_between_sentences(line)) && !part.body.is_empty() {
            parts.push(std::mem::take(&mut part));
        }
        match (is_between_sentences(line), part.body.is_empty()) {
            (false, _) => part.body += line,
            (true, false) => part.after += line,
            // Comments with no tokens under them head what follows.
            (true, true) => part.before += line,
        }
        // Asked once, at the first line after the body.
        if part.after.len() == line.len() && lines(&part.body).all(is_comment) {
            part.before.extend([std::mem::take(&mut part.body), std::mem::take(&mut part.after)]);
        }
    }
    match parts.last_mut().filter(|_| part.body.is_empty()) {
        Some(last) => last.after += &part.before,
        None => parts.push(part),
    }
    parts
}

pub(in crate::format) fn open(input: Input) -> Result<Table> {
    let bytes = input.read(0, input.length() as usize)?;
    let file = table::utf8(&bytes).map_err(|error| {
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        error.at(input.place(1 + count_lines(valid.as_bytes(), b'\n')))
    })?;
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| file.contains(end)).unwrap_or("\n");
    let mut style = Style { line_end, ..Style::default() };
    let mut spool = Spool::json_lines(&input.path)?;
    let (mut line, mut opened_by_i, mut opened_by_b) = (1, 0, 0);
    let line_count = |text: &str| text.matches(&line_end[line_end.len() - 1..]).count() as u64;
    for part in split(file) {
        line += line_count(&part.before);
        match Sentence::read(&part.body) {
            Ok(sentence) => {
                let spans = sentence.spans();
                opened_by_i += spans.iter().filter(|(prefix, _)| *prefix == 'I').count();
                opened_by_b += spans.iter().filter(|(prefix, _)| *prefix == 'B').count();
                for token in &sentence.tokens {
                    style.middle_columns = token.middle.len();
                    match token.tag {
                        Some(('E' | 'S', _)) => style.scheme = Scheme::Bioes,
                        Some(('L' | 'U', _)) => style.scheme = Scheme::Bilou,
                        _ => {}
                    }
                }
                style.separator = if part.body.contains('\t') { "\t" } else { " " };
                let list = span_list(spans.iter().map(|(_, span)| span));
                spool.add_row(&[("text", Value::Text(sentence.text().into())), (SPANS, list)], || input.place(line))?;
            }
            Err(index) => spool.add_fault(
                input.place(line + index as u64),
                Error::new("the line is not a token and its tag").hint("end it with O, or with a tag such as B-PER"),
            )?,
        }
        line += line_count(&part.body) + line_count(&part.after);
        spool.keep_original(part);
    }
    if style.scheme == Scheme::Iob2 && opened_by_i > opened_by_b {
        style.scheme = Scheme::Iob1;
    }
    spool.provenance.preset = Some("conll");
    spool.provenance.tool = Some(Tool::Conll(style));
    spool.finish_from(input)
}
