use proptest::prelude::*;
use proptest::string::string_regex;

use super::*;
use crate::model::{Item, Role, Status, Verdict};

impl Facts for Item {
    fn row(&self) -> u32 {
        0
    }
    fn verdict(&self) -> Verdict {
        self.verdict
    }
    fn is_edited(&self) -> bool {
        Item::is_edited(self)
    }
    fn is_sampled(&self) -> bool {
        false
    }
    fn is_changed(&self) -> bool {
        false
    }
    fn is_unreadable(&self) -> bool {
        self.unreadable.is_some()
    }
    fn has_suggestion(&self, _: Option<&Item>) -> Option<bool> {
        Some(false)
    }
    fn is_disputed(&self) -> bool {
        false
    }
    fn has_candidate(&self) -> bool {
        false
    }
    fn has_comment(&self) -> bool {
        self.comment.is_some()
    }
    fn has_tag(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        self.tags.iter().any(|tag| is_wanted(tag))
    }
    fn is_by(&self, _: &str) -> bool {
        false
    }
}

fn parse(source: &str) -> Result<Query, QueryError> {
    Query::parse(
        source,
        &Vocabulary {
            tags: vec!["vague".into()],
            columns: vec!["id", "solution", "Reference Summary", "score"],
            id: Some("id"),
            ..Vocabulary::default()
        },
    )
}

fn matches_in(scope: Scope, source: &str) -> bool {
    let texts = [
        ("solution", Role::Response, "Take 20 mg of Insulin at 12:30"),
        ("Reference Summary", Role::Meta, "chest\r\npain"),
        ("score", Role::Meta, "0.25"),
    ];
    let item = Item {
        id: Some("00016".into()),
        texts: texts.map(|(column, role, text)| Text::new(column.into(), role, text.into())).into(),
        verdict: Verdict::new(Status::Rejected, false),
        tags: vec!["too vague".into()],
        ..Item::default()
    };
    parse(source).unwrap().matches(scope, &item, Content::Item(&item)).unwrap()
}

#[test]
fn terms_that_match() {
    for source in [
        "insulin",
        "\"chest pain\"",
        r"/\d+ ?mg/",
        "solution:insulin",
        "response:/Ins/",
        "\"Reference Summary\":pain",
        "12:30",
        "id=16",
        "score<0.5",
        "score >= 0.25",
        "score!=1",
        "words(response)>6",
        "is:rejected",
        "is:any",
        "tag:too-vague",
        "insulin pain",
        "aspirin or pain",
        "not aspirin",
        "-aspirin",
        "-(aspirin or is:pending) and insulin",
        "",
    ] {
        assert!(matches_in(&Status::ALL, source), "{source}");
    }
}

#[test]
fn terms_that_do_not_match() {
    for source in [
        "/insulin/",
        "solution:pain",
        "score>0.5",
        "solution<3",
        "words(response)>7",
        "is:edited",
        "has:span",
        "insulin aspirin",
        "-insulin",
    ] {
        assert!(!matches_in(&Status::ALL, source), "{source}");
    }
}

#[test]
fn only_a_status_named_positively_widens_the_scope() {
    let scope = &[Status::Accepted];
    for source in ["is:rejected", "is:any insulin", "aspirin or is:rejected"] {
        assert!(matches_in(scope, source), "{source}");
    }
    for source in
        ["insulin", "-is:flagged", "is:flagged or insulin", "is:rejected tag:other or insulin", "--is:rejected"]
    {
        assert!(!matches_in(scope, source), "{source}");
    }
}

#[test]
fn a_mistake_is_pointed_at_with_the_nearest_name() {
    let source = "insulin solutoin:x";
    let error = parse(source).unwrap_err().pointing_into(source).to_string();
    assert_eq!(
        error,
        "in the query: unknown column \"solutoin\"\n    insulin solutoin:x\n            ^^^^^^^^\n  hint: did you mean \"solution\"?"
    );
    assert!(parse("-tag:vage").unwrap_err().hint.starts_with("did you mean \"vague\"?"));
    assert_eq!(parse("is:acepted").unwrap_err().hint, "did you mean \"accepted\"?");
    for source in [
        "(a",
        "a)",
        "a or",
        "\"a",
        "/(/",
        "score<",
        "words(response)",
        "()",
        "words(response)>x",
        "words(response)<nan",
    ] {
        assert!(parse(source).is_err(), "{source}");
    }
}

const TERM: &str = r#"(is|has|tag|label|check|opening|id|score|response|words\(solution\))(:| ?[<>=!]=? ?)(any|span|nan|-?1|é|"a\\"b"|/[a(\[\\]{1,3}/)"#;
const PIECE: &str = r#"[()"/\\:<=!é\u{a0}\u{301}İ -]| or | and |not |is|words|score|1"#;

proptest! {
    #[test]
    fn any_input_runs_or_points_inside_itself(source in string_regex(&format!("({TERM} |{PIECE}){{0,10}}")).unwrap()) {
        match parse(&source) {
            Ok(query) if query.checks().is_empty() => {
                let opposite = query.is_empty() || matches_in(&Status::ALL, &source) != matches_in(&Status::ALL, &format!("-({source})"));
                prop_assert!(opposite);
            }
            Ok(query) => prop_assert!(query.require_bound().is_err()),
            Err(error) => {
                prop_assert!(!error.message.is_empty() && !error.hint.is_empty());
                prop_assert!(error.pointing_into(&source).message.ends_with('^'));
            }
        }
    }

    #[test]
    fn a_quoted_text_finds_itself(text in string_regex(&format!("({PIECE}){{1,8}}")).unwrap()) {
        let texts = vec![Text::new("solution".into(), Role::Response, text.clone())];
        let (item, query) = (Item { texts, ..Item::default() }, parse(&quoted(&text)).unwrap());
        prop_assert_eq!(query.matches(&Status::ALL, &item, Content::Item(&item)), Some(true));
    }
}
