use super::*;

const TEXT: &str = "né\r\nsore";

fn laid(cell: &str, other: (&str, &str)) -> Result<String> {
    let weights = Weights::read("p", cell, |name| (name == other.0).then_some(other.1))?.on(TEXT)?;
    let shown = |token: &Weighted| format!("{}={}", Offsets::new(TEXT).quote(&[token.range]).unwrap(), token.value);
    Ok(weights.iter().map(shown).collect::<Vec<_>>().join(" "))
}

#[test]
fn every_shape_gives_the_same_weights() {
    for (cell, other) in [
        ("[0.1 0.9]", ("", "")),
        ("[[0.1], [0.9]]", ("", "")),
        ("tensor([[0.1, 0.9]])", ("", "")),
        ("[[4, 8, 0.9], [0, 2, 0.1]]", ("", "")),
        ("[('ne', 0.1), ('sore', 0.9)]", ("", "")),
        ("[{'start': 0, 'end': 2, 'score': np.float32(0.1)}, {'start': 4, 'end': 8, 'score': 0.9}]", ("", "")),
        (r#"[{"token": "né", "weight": 0.1}, {"token": "▁sore", "weight": 0.9}]"#, ("", "")),
        ("[1, 0.1, 0.9, 1, 1]", ("tokens", "['[CLS]' 'ne' 'sore' '[SEP]' '[PAD]']")),
        ("[1, 0.1, 0.9, 1]", ("offsets", "[(0, 0), (0, 2), (4, 8), (0, 0)]")),
        ("[1, 0.1, 0.9, 1, 1, 1]", ("offset_mapping", "[[0 0] [0 2] [4 8] [0 0] [0 30] [0 0]]")),
        ("[1, 1, 1, 0.1, 0.9]", ("offset_mapping", "[[0,0], [0,5], [0,0], [0,2], [4,8]]")),
    ] {
        assert_eq!(laid(cell, other).unwrap(), "né=0.1 sore=0.9", "{cell}");
    }
    assert!(laid("[1,2,0,0,3,4,5,6]", ("", "")).unwrap().ends_with("s=3 o=4 r=5 e=6"));
}

#[test]
fn what_does_not_fit_is_named() {
    for (cell, other, message) in [
        ("[1, 2, 3]", ("", ""), "\"p\" has 3 values, but the text has 2 words and 8 characters"),
        ("[1, 2, 3]", ("tokens", "['ne', 'sore']"), "\"p\" has 3 values but \"tokens\" has 2"),
        ("[1, 2]", ("offsets", "[(0, 2), (4, 9)]"), "token 2, at 4–9, ends past the text's 8 characters"),
        ("[[4, 2, 1], [0, 2, 1]]", ("", ""), "token 1, at 4–2, is reversed"),
        ("[1, nan]", ("", ""), "element 2 of \"p\" cannot be read"),
    ] {
        assert_eq!(laid(cell, other).unwrap_err().message, message);
    }
}
