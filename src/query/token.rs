//! Splitting a query into brackets, signs and terms.

use super::QueryError;
use crate::text::ByteRange;

const OPERATORS: [&str; 8] = ["<=", ">=", "!=", "==", "=", "<", ">", ":"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bare,
    Quoted,
    Regex,
}

#[derive(Clone, Debug)]
pub struct Atom {
    pub text: String,
    pub form: Form,
    pub at: ByteRange,
}

/// `value`, `name:value`, `name<value` or `function(name)>value`.
#[derive(Clone, Debug)]
pub struct Written {
    pub function: Option<Atom>,
    pub subject: Option<(Atom, &'static str)>,
    pub value: Atom,
}

#[derive(Clone, Debug)]
pub enum Token {
    Open,
    Close,
    And,
    Or,
    Not,
    Term(Written),
}

struct Reader<'q> {
    source: &'q str,
    at: usize,
}

pub fn tokens(source: &str) -> Result<Vec<(Token, ByteRange)>, QueryError> {
    let mut reader = Reader { source, at: 0 };
    let mut tokens = Vec::new();
    loop {
        reader.skip_space();
        let start = reader.at;
        let token = match reader.rest().chars().next() {
            None => return Ok(tokens),
            _ if reader.take("(") => Token::Open,
            _ if reader.take(")") => Token::Close,
            _ if reader.take("-") => Token::Not,
            _ => reader.term()?,
        };
        tokens.push((token, start..reader.at));
    }
}

impl<'q> Reader<'q> {
    fn rest(&self) -> &'q str {
        &self.source[self.at..]
    }

    fn skip_space(&mut self) {
        self.at = self.source.len() - self.rest().trim_start().len();
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        self.at += if is_next { expected.len() } else { 0 };
        is_next
    }

    /// Comparisons may have spaces around them; a colon may not.
    fn operator(&mut self) -> Option<&'static str> {
        let spaced = self.rest().trim_start();
        let operator = OPERATORS
            .into_iter()
            .find(|&operator| if operator == ":" { self.rest() } else { spaced }.starts_with(operator))?;
        self.at = self.source.len() - spaced.len() + operator.len();
        if operator != ":" {
            self.skip_space();
        }
        Some(operator)
    }

    fn term(&mut self) -> Result<Token, QueryError> {
        let mut first = self.atom(true)?;
        if first.form == Form::Bare {
            match first.text.to_lowercase().as_str() {
                "and" => return Ok(Token::And),
                "or" => return Ok(Token::Or),
                "not" => return Ok(Token::Not),
                _ => {}
            }
        }
        let mut function = None;
        if first.form == Form::Bare && self.take("(") {
            function = Some(std::mem::replace(&mut first, self.atom(true)?));
            if !self.take(")") {
                return Err(QueryError::new(
                    first.at,
                    "a bracket must close after this name",
                    "write words(response)>300",
                ));
            }
        }
        Ok(Token::Term(match self.operator() {
            Some(operator) => Written { function, subject: Some((first, operator)), value: self.atom(false)? },
            None => Written { function, subject: None, value: first },
        }))
    }

    fn atom(&mut self, may_be_name: bool) -> Result<Atom, QueryError> {
        let (start, rest) = (self.at, self.rest());
        let (text, form) = match rest.chars().next() {
            Some('"') => (self.enclosed('"')?, Form::Quoted),
            Some('/') => (self.enclosed('/')?, Form::Regex),
            _ => {
                // `12:30` is a word to find, not a column.
                let is_name = may_be_name && !rest.starts_with(|c: char| c.is_ascii_digit());
                let ends = |&(at, c): &(usize, char)| {
                    c.is_whitespace()
                        || c == '('
                        || c == ')'
                        || (is_name && OPERATORS.iter().any(|operator| rest[at..].starts_with(operator)))
                };
                self.at += rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at);
                (self.source[start..self.at].to_owned(), Form::Bare)
            }
        };
        if text.is_empty() && form != Form::Quoted {
            let hint = "write a term such as solution:insulin or score<0.5; quote text that holds these signs";
            return Err(QueryError::new(start..self.at, "a name or value is missing here", hint));
        }
        Ok(Atom { text, form, at: start..self.at })
    }

    fn enclosed(&mut self, mark: char) -> Result<String, QueryError> {
        let start = self.at;
        let mut text = String::new();
        let mut chars = self.rest()[1..].chars();
        while let Some(c) = chars.next() {
            match (c, chars.clone().next()) {
                ('\\', Some(next)) if next == mark || next == '\\' => {
                    text.extend((next == '\\' && mark == '/').then_some('\\'));
                    text.extend(chars.next());
                }
                _ if c == mark => {
                    self.at = self.source.len() - chars.as_str().len();
                    return Ok(text);
                }
                _ => text.push(c),
            }
        }
        Err(QueryError::new(
            start..start + 1,
            format!("this {mark} never closes"),
            format!("end it with another {mark}"),
        ))
    }
}
