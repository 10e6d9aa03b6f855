//! A regex, and what to put in the place of its matches.

use regex::{Captures, Regex};

use super::ByteRange;
use crate::error::{Error, Result};

pub struct Substitution {
    regex: Regex,
    template: String,
}

impl Substitution {
    pub fn pattern(pattern: &str) -> Result<Regex> {
        if pattern.is_empty() {
            return Err(Error::usage("the pattern is empty").hint("give a regex, such as colou?r"));
        }
        Regex::new(pattern).map_err(|error| {
            Error::usage(format!("the pattern is not a regex: {}", super::pattern::mistake(&error)))
                .hint(r"put \ before a sign that stands for itself")
        })
    }

    /// In the replacement `$1` and `${name}` are groups, and `$$`, `\n`, `\t` and `\\` are single characters.
    pub fn new(regex: Regex, replacement: &str) -> Result<Self> {
        let special = Self::pattern(r"\$\$|\$\{(\w+)\}|\$([0-9]+|[A-Za-z_]\w*)|\\([0-9])|\\[nt\\]")?;
        let has = |group: &str| match group.parse::<usize>() {
            Ok(number) => number < regex.captures_len(),
            Err(_) => regex.capture_names().flatten().any(|name| name == group),
        };
        let rewrite = |found: Captures| {
            let new = match (found.get(1).or(found.get(2)).map(|group| group.as_str()), found.get(3), &found[0]) {
                // Braces, or the regex crate would take `$1mg` for a group named `1mg`.
                (Some(group), ..) if has(group) => format!("${{{group}}}"),
                (Some(group), ..) => {
                    return Err(
                        Error::usage(format!("the pattern has no group {group}")).hint("write $$ for a dollar sign")
                    );
                }
                (_, Some(digit), _) => {
                    let hint = format!(r"write ${} for the group, or \\ for a backslash", digit.as_str());
                    return Err(Error::usage(format!("{} does not name a group here", &found[0])).hint(hint));
                }
                (.., r"\n") => "\n".into(),
                (.., r"\t") => "\t".into(),
                (.., r"\\") => r"\".into(),
                (.., dollars) => dollars.into(),
            };
            Ok((found.get_match().range(), new))
        };
        let edits = special.captures_iter(replacement).map(rewrite).collect::<Result<_>>()?;
        Ok(Self { template: super::splice(replacement, edits), regex })
    }

    /// The matches that would change, in order, each with its new text.
    pub fn edits(&self, text: &str) -> Vec<(ByteRange, String)> {
        let edit = |found: Captures| {
            let mut new = String::new();
            found.expand(&self.template, &mut new);
            (new != found[0]).then(|| (found.get_match().range(), new))
        };
        self.regex.captures_iter(text).filter_map(edit).collect()
    }
}
