//! A brat folder. Each item is rendered as a [`Document`] on one line, and unpacked once all of them fit.

use std::io::{BufRead, BufReader, Read};
use std::path::{Component, Path};
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{LINKS_LOST, Marked, main_text};
use crate::error::Result;
use crate::export::Format;
use crate::export::folder::Folder;
use crate::export::layout::findings::{Finding, Findings};
use crate::export::layout::{Entry, Layout};
use crate::format::cell::Stated;
use crate::format::json;
use crate::format::tools::Tool;
use crate::format::tools::brat::{self, Line};
use crate::model::Span;
use crate::review::Snapshot;

const LONGEST_NAME: usize = 50;

const UNANSWERED: Finding = Finding::remark("item", "unanswered, with no .ann file");
const ACROSS_LINES: Finding = Finding::remark("span", "across lines, written as a fragment on each");
const ONLY_BREAKS: Finding = Finding::unfit("span", "of nothing but line breaks");
const NOTES_KEPT: Finding = Finding::remark("note", "kept beside an edited text");

#[derive(Serialize, Deserialize)]
struct Document {
    /// Without an extension.
    name: String,
    text: String,
    ann: Option<String>,
}

pub struct Brat {
    text: Arc<str>,
    is_input: bool,
    ids_are_paths: bool,
}

impl Brat {
    pub fn new(review: &Snapshot) -> Result<Self> {
        let is_input = matches!(review.dataset.table.tool(), Some(Tool::Brat));
        Ok(Self { text: main_text(review, Format::Brat)?, is_input, ids_are_paths: review.dataset.path().is_dir() })
    }

    /// An id is the user's text, and must not lead out of the folder or hide its file.
    fn name(&self, id: &str) -> String {
        let stem = id.strip_suffix(".txt").or(id.strip_suffix(".TXT")).unwrap_or(id);
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
        if self.ids_are_paths && !stem.is_empty() && Path::new(stem).components().all(is_plain) {
            return stem.into();
        }
        let safe = stem.chars().take(LONGEST_NAME).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' });
        Some(safe.collect()).filter(|name: &String| !name.is_empty()).unwrap_or_else(|| "_".into())
    }
}

impl Layout for Brat {
    fn write(&self, entry: &Entry, out: &mut Vec<u8>, findings: &mut Findings) -> Result<()> {
        let mut marked = Marked::new(entry, &self.text, findings);
        let original = marked.original().filter(|_| self.is_input);
        let (mark, ann) = original.map_or(("", ""), |original| (&original.before, &original.body));
        let lines = brat::read(ann, marked.as_in_file, !mark.is_empty())?;
        let stated: Vec<&Stated> = lines.iter().filter_map(|line| line.span.as_ref()).collect();
        let (text, ann) = match marked.is_as_stated(&stated) && marked.redacted(ann) == ann {
            true => ([mark, marked.text.text()].concat(), ann.to_owned()),
            false => {
                marked.drop_misfits(findings);
                let successors = marked.successors(&stated);
                marked.join_label_words(findings);
                (marked.text.text().into(), rewritten(&marked, &lines, &successors, findings))
            }
        };
        findings.add(&UNANSWERED, usize::from(entry.is_unanswered()), entry.row);
        let ann = Some(ann).filter(|_| !entry.is_unanswered());
        serde_json::to_writer(&mut *out, &Document { name: self.name(entry.id.as_str()), text, ann })
            .map_err(json::invalid)?;
        out.push(b'\n');
        Ok(())
    }
}

fn rewritten(marked: &Marked, lines: &[Line], successors: &[Option<usize>], findings: &mut Findings) -> String {
    let row = marked.entry.row;
    let mut span_line = |id: &str, span: &Span| {
        let ranges = brat::fragments(&marked.text, &span.ranges);
        findings.add(
            if ranges.is_empty() { &ONLY_BREAKS } else { &ACROSS_LINES },
            usize::from(ranges != span.ranges),
            row,
        );
        let quote = marked.text.quote(&ranges).filter(|_| !ranges.is_empty())?;
        Some(brat::span_line(id, &span.label, &ranges, &quote))
    };
    let mut next = successors.iter();
    let now = |line: &Line| match line.span {
        Some(_) => next.next().copied().flatten().and_then(|position| span_line(line.id, &marked.spans[position])),
        None => Some(marked.redacted(line.raw).into_owned()),
    };
    let mut written: Vec<Option<String>> = lines.iter().map(now).collect();
    let numbers = lines.iter().filter_map(|line| line.id.strip_prefix('T')?.parse::<u32>().ok());
    let ids = u64::from(numbers.max().unwrap_or(0)) + 1..;
    let added = marked.new_spans(successors).zip(ids).map(|(span, id)| span_line(&format!("T{id}"), span));
    let added: Vec<Option<String>> = added.collect();

    // An attribute of an event of a deleted span goes too. Every equivalence has the id `*`.
    loop {
        let gone = lines.iter().zip(&written).filter(|(line, now)| now.is_none() && line.id != "*");
        let gone: HashSet<&str> = gone.map(|(line, _)| line.id).collect();
        let dangles = |line: &Line| line.span.is_none() && line.references().any(|id| gone.contains(id));
        let lost = lines.iter().zip(&mut written).filter(|(line, _)| dangles(line)).filter_map(|(_, now)| now.take());
        match lost.count() {
            0 => break,
            count => findings.add(&LINKS_LOST, count, row),
        }
    }
    let notes = written.iter().flatten().filter(|line| marked.is_edited() && line.starts_with('#'));
    findings.add(&NOTES_KEPT, notes.count(), row);
    written.into_iter().chain(added).flatten().map(|line| line + "\n").collect()
}

/// Writes the rendered documents, and beside them any of brat's own `.conf` files that the input has.
pub fn unpack(rendered: impl Read, input: &Path, folder: &Folder) -> Result<()> {
    let (mut taken, mut folders) = (HashSet::default(), HashSet::default());
    for (number, line) in (1..).zip(BufReader::new(rendered).lines()) {
        let Document { mut name, text, ann } = serde_json::from_str(&line?).map_err(json::invalid)?;
        // Some file systems do not tell capitals apart.
        while !taken.insert(name.to_lowercase()) {
            name = format!("{name}-{number}");
        }
        folder.write(Path::new(&format!("{name}.txt")), text.as_bytes())?;
        ann.map_or(Ok(()), |ann| folder.write(Path::new(&format!("{name}.ann")), ann.as_bytes()))?;
        folders.extend(Path::new(&name).ancestors().skip(1).map(Path::to_owned));
    }
    for within in folders {
        for name in ["annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf"].map(|name| within.join(name))
        {
            if input.join(&name).is_file() {
                folder.write(&name, &std::fs::read(input.join(&name))?)?;
            }
        }
    }
    Ok(())
}
