//! From tokens to a tree: `not` binds tightest, then `and`, then `or`.

use std::iter::Peekable;

use super::term::{Term, Vocabulary};
use super::token::{Token, tokens};
use super::{Node, QueryError};
use crate::text::ByteRange;

const DEEPEST: usize = 64;

struct Parser<'v> {
    tokens: Peekable<std::vec::IntoIter<(Token, ByteRange)>>,
    vocabulary: &'v Vocabulary<'v>,
    end: usize,
}

pub(super) fn parse(source: &str, vocabulary: &Vocabulary) -> Result<Node, QueryError> {
    let mut parser = Parser { tokens: tokens(source)?.into_iter().peekable(), vocabulary, end: source.len() };
    if parser.tokens.peek().is_none() {
        return Ok(Node::All(Vec::new()));
    }
    let root = parser.any(0)?;
    match parser.tokens.next() {
        Some((_, at)) => {
            Err(QueryError::new(at, "this bracket was never opened", "remove it, or quote it to search for it"))
        }
        None => Ok(root),
    }
}

impl Parser<'_> {
    fn any(&mut self, depth: usize) -> Result<Node, QueryError> {
        let mut parts = vec![self.all(depth)?];
        while self.tokens.next_if(|(token, _)| matches!(token, Token::Or)).is_some() {
            parts.push(self.all(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Node::Any(parts) })
    }

    fn all(&mut self, depth: usize) -> Result<Node, QueryError> {
        let mut parts = vec![self.one(depth)?];
        while self.tokens.peek().is_some_and(|(token, _)| !matches!(token, Token::Or | Token::Close)) {
            self.tokens.next_if(|(token, _)| matches!(token, Token::And));
            parts.push(self.one(depth)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Node::All(parts) })
    }

    fn one(&mut self, depth: usize) -> Result<Node, QueryError> {
        let expected = |at| {
            QueryError::new(at, "a term is missing here", "add a word to find; to search for and, or, not, quote them")
        };
        match self.tokens.next() {
            Some((_, at)) if depth > DEEPEST => {
                Err(QueryError::new(at, "the query is nested too deeply", "use fewer brackets"))
            }
            Some((Token::Term(written), _)) => Term::resolve(written, self.vocabulary).map(Node::Term),
            Some((Token::Not, _)) => Ok(Node::Not(Box::new(self.one(depth + 1)?))),
            Some((Token::Open, at)) => {
                let inner = self.any(depth + 1)?;
                self.tokens
                    .next()
                    .map(|_| inner)
                    .ok_or_else(|| QueryError::new(at, "this bracket never closes", "end it with )"))
            }
            Some((_, at)) => Err(expected(at)),
            None => Err(expected(self.end..self.end)),
        }
    }
}
