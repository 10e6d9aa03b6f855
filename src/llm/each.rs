//! A batch in which each request stands alone: one that fails is counted, and the rest go on.

use super::{Client, Prompt, Reply};
use crate::error::{Error, Result};
use crate::progress::Progress;

/// What went wrong in a batch. The first failure stands for the rest.
#[derive(Debug, Default)]
pub struct Failures {
    pub count: usize,
    first: Option<Error>,
    stopped_by: Option<Error>,
}

impl Failures {
    pub fn error(self) -> Option<Error> {
        self.stopped_by.or(self.first)
    }
}

impl Client {
    /// Hands `store` what `read` makes of each reply, as it arrives. A request that cannot be made ends the batch,
    /// as does a result that cannot be stored.
    pub fn ask_each<T, A>(
        &self,
        requests: impl ExactSizeIterator<Item = Result<(T, Prompt)>>,
        concurrency: usize,
        progress: &Progress,
        read: impl Fn(T, Result<Reply>) -> Result<A>,
        mut store: impl FnMut(A) -> Result<()>,
    ) -> Failures {
        let (mut count, mut first, mut unmade) = (0, None, None);
        progress.start(requests.len() as u64);
        let prompts = requests.map_while(|request| request.map_err(|error| unmade = Some(error)).ok());
        let ended =
            self.batch(prompts, concurrency, progress, |tag, reply| match read(tag, reply.map_err(Error::from)) {
                Ok(answer) => store(answer),
                Err(error) => {
                    count += 1;
                    first.get_or_insert(error);
                    Ok(())
                }
            });
        Failures { count, first, stopped_by: ended.err().or(unmade) }
    }
}
