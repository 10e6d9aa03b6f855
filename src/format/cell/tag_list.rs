//! A list of tags in one text: `rain, floods`, or the same as a JSON or Python list.

use super::python_list;
use crate::format::json;
use crate::text::{ByteRange, range_in};

const SEPARATORS: [char; 5] = [',', ';', '，', '、', '\n'];

fn unquoted(element: &str) -> &str {
    element.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(element)
}

/// Where each tag lies, without the spaces, quotes and brackets around it.
pub fn tags_in(list: &str) -> Vec<ByteRange> {
    let tags = match json::elements(list) {
        Ok(elements) => elements.into_iter().map(unquoted).collect::<Vec<_>>(),
        Err(_) if let Some(strings) = python_list::strings(list) => {
            strings.iter().map(|(_, written)| *written).collect()
        }
        Err(_) => list.split(SEPARATORS).map(str::trim).collect(),
    };
    tags.into_iter().filter(|tag| !tag.is_empty()).map(|tag| range_in(list, tag)).collect()
}

/// `rain, floods`, if the tags are a JSON or Python list.
pub fn tags_as_words(list: &str) -> Option<String> {
    serde_json::from_str::<Vec<String>>(list).ok().or_else(|| python_list::read(list).ok()).map(|tags| tags.join(", "))
}

/// The list without a tag that it has, or with one that it lacks, written as it was.
pub fn with_tag_toggled(list: &str, tag: &str) -> String {
    if let Ok(mut elements) = json::elements(list) {
        let written = json::quote(tag);
        let had = elements.extract_if(.., |other| unquoted(other) == tag || *other == written).count() > 0;
        elements.extend((!had).then_some(written.as_str()));
        return json::with_elements(list, &elements);
    }
    if let Some(mut strings) = python_list::strings(list) {
        let had = strings.extract_if(.., |(text, written)| text == tag || *written == tag).count() > 0;
        return python_list::write(strings.iter().map(|(text, _)| text.as_str()).chain((!had).then_some(tag)));
    }
    let places = tags_in(list);
    let mut tags: Vec<&str> = places.iter().map(|place| &list[place.clone()]).collect();
    let had = tags.extract_if(.., |other| *other == tag).count() > 0;
    tags.extend((!had).then_some(tag));
    tags.join(places.get(1).map_or(", ", |second| &list[places[0].end..second.start]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_own_spelling() {
        assert_eq!(with_tag_toggled("rain,floods", "storm"), "rain,floods,storm");
        assert_eq!(with_tag_toggled("雨、洪水、风", "洪水"), "雨、风");
        assert_eq!(with_tag_toggled(r#"["a, b", "c"]"#, "d"), r#"["a, b", "c", "d"]"#);
    }

    #[test]
    fn a_python_list_stays_python() {
        let list = r#"['a, b', "it's"]"#;
        assert!(tags_in(list).into_iter().map(|place| &list[place]).eq(["a, b", "it's"]));
        assert_eq!(with_tag_toggled(list, "a, b"), r#"["it's"]"#);
        assert_eq!(with_tag_toggled("['a' 'b']", "c"), "['a', 'b', 'c']");
    }

    #[test]
    fn a_json_list_stays_json() {
        assert_eq!(with_tag_toggled(r#"["say \"no\"", 1]"#, "d"), r#"["say \"no\"", 1, "d"]"#);
    }
}
