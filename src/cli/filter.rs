//! `--where`, with the flags that bear on which items it picks.

use super::checking::CheckArgs;
use super::console::{say, with_progress};
use super::share::ShareArgs;
use crate::checks::Checker;
use crate::dataset::Row;
use crate::error::{Error, Result};
use crate::query::{Query, Scope};
use crate::review::{Review, Snapshot};

#[derive(clap::Args)]
pub struct Where {
    /// Only the items that match, such as 'is:pending "chest pain"'
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    pub query: Option<String>,
    #[command(flatten)]
    pub checks: CheckArgs,
    #[command(flatten)]
    pub share: ShareArgs,
}

// For a command that changes items.
#[derive(clap::Args)]
pub struct RequiredWhere {
    /// The items to change; is:any means everything
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: String,
    #[command(flatten)]
    checks: CheckArgs,
    #[command(flatten)]
    share: ShareArgs,
}

impl RequiredWhere {
    /// An unset shell variable must not mean "everything".
    pub fn given(self) -> Result<Where> {
        let Self { query, checks, share } = self;
        match query.trim().is_empty() {
            true => Err(Error::usage("--where is empty").hint("to mean everything, write --where is:any")),
            false => Ok(Where { query: Some(query), checks, share }),
        }
    }
}

impl Where {
    pub fn names_a_check(&self, review: &Review) -> bool {
        self.query.as_ref().is_some_and(|source| review.query(source).is_ok_and(|query| !query.checks().is_empty()))
    }

    pub fn parse(&self, review: &Review) -> Result<Query> {
        self.bound(review, &self.checks.checker(review)?)
    }

    pub fn rows(&self, review: &Review, scope: Scope) -> Result<Vec<Row>> {
        self.select(review, &self.checks.checker(review)?, scope)
    }

    /// For a command that changes items, and so sees only this reviewer's answers.
    pub fn own_rows(&self, review: &Review, scope: Scope) -> Result<Vec<Row>> {
        let rows = self.rows(review, scope)?;
        if rows.is_empty() && review.others().next().is_some() && !self.team_rows(review, scope)?.is_empty() {
            say("the query fits only others' answers, and a change sees only yours; by:NAME finds a reviewer's items");
        }
        Ok(rows)
    }

    /// Those that match as the team has them, and not as this reviewer does.
    pub fn team_rows(&self, review: &Review, scope: Scope) -> Result<Vec<Row>> {
        self.select(&review.as_team(), &self.checks.checker(review)?.apart(), scope)
    }

    fn bound(&self, review: &Snapshot, checker: &Checker) -> Result<Query> {
        let source = self.query.as_deref().unwrap_or("");
        let mut query = review.query(source).map_err(|error| error.pointing_into(source))?;
        with_progress("checking", |progress| checker.bind(review, &mut query, progress))?;
        Ok(query)
    }

    fn select(&self, review: &Snapshot, checker: &Checker, scope: Scope) -> Result<Vec<Row>> {
        let query = self.bound(review, checker)?;
        with_progress("filtering", |progress| review.within(self.share.get()).select(&query, scope, progress))
    }
}
