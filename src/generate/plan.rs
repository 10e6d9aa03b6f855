//! The requests that a recipe makes of its sources, and running them.

use serde_json::json;

use super::recipe::Reads;
use super::split::passages;
use super::{Document, Examples, Kind, Output, Recipe, Sample, read_reply};
use crate::error::{Error, Result};
use crate::hash;
use crate::llm::{Client, FailureKind, Prompt, Reply, estimate_tokens};
use crate::progress::Progress;
use crate::text::phrase::{counted, number};

/// A passage this short is not what makes a prompt too long.
const SHORTEST_SPLIT: usize = 100;

#[derive(Clone, Debug)]
pub struct Options {
    /// For each source or, with none, in all.
    pub count: Option<usize>,
    pub language: Option<String>,
    pub topic: Option<String>,
    pub round: u64,
    pub seed: u64,
    pub passage_tokens: usize,
    pub examples: Examples,
}

#[derive(Clone, Debug)]
struct Job {
    /// The same in every run. The halves of a passage that proved too long add a digit to it.
    key: String,
    passage: Document,
    count: usize,
    batch: usize,
}

pub struct Plan {
    recipe: Recipe,
    options: Options,
    jobs: Vec<Job>,
    already_done: usize,
}

#[derive(Debug, Default)]
pub struct Outcome {
    written: usize,
    repeats: usize,
    pub unparsed: usize,
    failed: usize,
    tokens: u64,
    /// Why it stopped, or else the first failure.
    pub error: Option<Error>,
}

impl Job {
    /// Smaller passages, which share out the count. Each gets at least one.
    fn parts(&self, tokens: usize) -> Vec<(Document, usize)> {
        let texts = passages(&self.passage.text, tokens);
        let share =
            |part: usize| (self.count * (part + 1)).div_ceil(texts.len()) - (self.count * part).div_ceil(texts.len());
        texts
            .iter()
            .enumerate()
            .map(|(part, text)| (Document { text: (*text).to_owned(), ..self.passage.clone() }, share(part).max(1)))
            .collect()
    }

    fn halves(&self) -> Vec<Self> {
        let tokens = estimate_tokens(&self.passage.text);
        let parts = Some(self.parts(tokens * 2 / 3))
            .filter(|parts| tokens >= SHORTEST_SPLIT && (2..=16).contains(&parts.len()));
        let half = |(digit, (passage, count))| Self {
            key: format!("{}{digit:x}", self.key),
            passage,
            count,
            batch: self.batch,
        };
        parts.into_iter().flatten().enumerate().map(half).collect()
    }

    /// What is left to ask of it.
    fn remaining(self, output: &Output) -> Vec<Self> {
        match output.done.range(self.key.clone()..).next().filter(|done| done.starts_with(&self.key)) {
            None => vec![self],
            Some(done) if *done == self.key => Vec::new(),
            Some(_) => self.halves().into_iter().flat_map(|half| half.remaining(output)).collect(),
        }
    }
}

impl Plan {
    pub fn new(recipe: Recipe, sources: Option<Vec<Document>>, options: Options, output: &Output) -> Result<Self> {
        let (each, count) = (recipe.count.get(), options.count.unwrap_or(recipe.count.get()));
        let asked: Vec<(Document, usize)> = match (recipe.reads, sources) {
            (Reads::Nothing, None) => {
                (0..count).step_by(each).map(|made| (Document::default(), each.min(count - made))).collect()
            }
            (Reads::Nothing, Some(_)) => {
                return Err(Error::usage(format!("\"{}\" reads no sources", recipe.name))
                    .hint("leave out --from; --topic and --examples steer it"));
            }
            (_, None) => {
                return Err(Error::usage(format!("\"{}\" needs sources", recipe.name))
                    .hint("name a file or a folder with --from"));
            }
            (_, Some(sources)) => sources
                .into_iter()
                .flat_map(|passage| Job { key: String::new(), passage, count, batch: 0 }.parts(options.passage_tokens))
                .collect(),
        };
        let mut keys = foldhash::HashSet::default();
        let jobs = asked.into_iter().zip(1..).filter_map(|((passage, count), batch)| {
            let Options { language, topic, round, seed, .. } = &options;
            // A source's place in its file is left out, so that sources can be added.
            let identity = json!([
                recipe.name,
                recipe.prompt,
                recipe.system,
                passage.text,
                passage.url,
                passage.text.is_empty().then_some(batch),
                language,
                topic,
                round,
                seed
            ]);
            let key = format!("{:016x}", hash::bytes(identity.to_string().as_bytes()));
            keys.insert(key.clone()).then_some(Job { key, passage, count, batch })
        });
        let left: Vec<Vec<Job>> = jobs.map(|job| job.remaining(output)).collect();
        Ok(Self {
            recipe,
            options,
            already_done: left.iter().filter(|jobs| jobs.is_empty()).count(),
            jobs: left.concat(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    fn prompt(&self, job: &Job) -> Result<Prompt> {
        let Options { language, topic, examples, .. } = &self.options;
        let drawn = examples.draw(hash::bytes(job.key.as_bytes()));
        let usual_language =
            if self.recipe.reads == Reads::Nothing { "English" } else { "the language of the material above" };
        let text = self.recipe.render(minijinja::context! {
            document => job.passage.text.as_str(),
            tags => job.passage.text.as_str(),
            url => job.passage.url.as_str(),
            count => job.count,
            batch => job.batch,
            language => language.as_deref().unwrap_or(usual_language),
            topic => topic.as_deref().unwrap_or(""),
            guidance => examples.guidance(&drawn),
            examples => drawn,
            reject_reasons => examples.reject_reasons.clone(),
        })?;
        let (layout, mut schema) = self.recipe.makes.layout();
        schema["properties"]["items"]["maxItems"] = json!(job.count);
        Ok(Prompt {
            system: self.recipe.system.clone(),
            schema: Some(schema),
            ..Prompt::user(format!("{}\n\n{layout}", text.trim()))
        })
    }

    pub fn prompts(&self) -> impl Iterator<Item = Result<Prompt>> {
        self.jobs.iter().map(|job| self.prompt(job))
    }

    pub fn describe(&self) -> Result<String> {
        let tokens = self.prompts().map(|prompt| Ok(prompt?.estimated_tokens())).sum::<Result<usize>>()?;
        let items = counted(self.jobs.iter().map(|job| job.count).sum(), "item");
        let done = if self.already_done > 0 {
            format!(" ({} done already)", number(self.already_done))
        } else {
            String::new()
        };
        Ok(format!(
            "round {}: {}{done} for {items}, about {} tokens in",
            self.options.round,
            counted(self.jobs.len(), "request"),
            number(tokens)
        ))
    }

    pub fn run(
        &self,
        client: &Client,
        concurrency: usize,
        output: &mut Output,
        progress: &Progress,
    ) -> Result<Outcome> {
        output.start()?;
        let (mut outcome, mut jobs) = (Outcome::default(), self.jobs.clone());
        let mut tag_sets =
            String::from_utf8_lossy(if self.recipe.makes == Kind::Tags { &output.earlier } else { &[] }).to_lowercase();
        while !jobs.is_empty() {
            progress.start(jobs.len() as u64);
            let prompts: Vec<Prompt> = jobs.iter().map(|job| self.prompt(job)).collect::<Result<_>>()?;
            let asked = std::mem::take(&mut jobs).into_iter().zip(prompts);
            let ended = client.batch(asked, concurrency, progress, |job, reply| {
                match reply {
                    Ok(reply) => self.store(&job, &reply, output, &mut tag_sets, &mut outcome)?,
                    Err(failure) if failure.kind == FailureKind::TooLong && !job.halves().is_empty() => {
                        jobs.extend(job.halves())
                    }
                    Err(failure) => {
                        outcome.failed += 1;
                        outcome.error.get_or_insert(failure.error.at(format!("request {}", job.batch)));
                    }
                }
                Ok(())
            });
            if let Err(error) = ended {
                return Ok(Outcome { error: Some(error), ..outcome });
            }
        }
        Ok(outcome)
    }

    /// `tag_sets` holds those made so far, as a set that is made twice is no new set.
    fn store(
        &self,
        job: &Job,
        reply: &Reply,
        output: &mut Output,
        tag_sets: &mut String,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let (kind, Document { text, url }) = (self.recipe.makes, &job.passage);
        outcome.tokens = [reply.prompt_tokens, reply.completion_tokens]
            .into_iter()
            .flatten()
            .fold(outcome.tokens, u64::saturating_add);
        let mut samples = read_reply(&reply.text, kind);
        let read = samples.len();
        samples.retain(|sample| match sample {
            Sample::Text(tags) if kind == Kind::Tags => {
                let written = json!(tags.to_lowercase()).to_string();
                Some(written)
                    .filter(|written| !tag_sets.contains(written))
                    .map(|written| *tag_sets += &written)
                    .is_some()
            }
            _ => true,
        });
        let repeats = read - samples.len();
        let recorded = json!([
            self.recipe.name,
            reply.model,
            self.options.round,
            reply.prompt_tokens,
            reply.completion_tokens,
            job.key
        ]);
        let cells = samples.into_iter().filter_map(|sample| kind.cells(sample, text, url)).zip(1..);
        let row = |(cells, number)| {
            [vec![json!(format!("{}-{number}", job.key))], cells, recorded.as_array().cloned().unwrap_or_default()]
                .concat()
        };
        let rows: Vec<_> = cells.map(row).collect();
        if rows.len() + repeats < read.max(1) {
            outcome.unparsed += 1;
            output.keep_unparsed(json!({"request": job.key, "recipe": self.recipe.name, "model": reply.model, "source": text, "reply": reply.text}))?;
        }
        (outcome.written, outcome.repeats) = (outcome.written + rows.len(), outcome.repeats + repeats);
        output.append(&rows)
    }
}

impl Outcome {
    pub fn describe(&self) -> String {
        let others = [
            (self.tokens as usize, "tokens used"),
            (self.repeats, "repeats left out"),
            (self.unparsed, "unparsed"),
            (self.failed, "failed"),
        ];
        let others =
            others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {} {what}", number(*count)));
        format!("wrote {}{}", counted(self.written, "item"), others.collect::<String>())
    }
}
