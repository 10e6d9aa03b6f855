//! Relative links and their anchors.

use std::path::Path;

use regex::Regex;

use super::{in_repository, lines, pages, read};

fn prose(markdown: &str) -> impl Iterator<Item = &str> {
    lines(markdown).filter(|(block, _)| block.is_none()).map(|(_, line)| line)
}

fn relative_links(markdown: &str) -> Vec<String> {
    let link = Regex::new(r"\]\(([^)\s]+)\)").unwrap();
    let targets = prose(markdown).flat_map(|line| link.captures_iter(line)).map(|found| found[1].to_owned());
    targets.filter(|target| !target.contains("://")).collect()
}

/// As GitHub makes them.
fn anchors(markdown: &str) -> Vec<String> {
    let headings = prose(markdown).filter(|line| line.starts_with('#')).map(|line| line.trim_start_matches('#').trim());
    let is_dropped = |c: char| !c.is_alphanumeric() && !"-_ ".contains(c);
    headings.map(|heading| heading.to_lowercase().replace(is_dropped, "").replace(' ', "-")).collect()
}

fn resolves(page: &str, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.into() } else { Path::new(page).with_file_name(file) };
    in_repository(&target).exists() && (anchor.is_empty() || anchors(&read(target)).iter().any(|has| has == anchor))
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["CHANGELOG.md".into(), "sample-data/README.md".into()]) {
        let links = relative_links(&read(&page));
        broken.extend(links.iter().filter(|link| !resolves(&page, link)).map(|link| format!("{page}: {link}")));
    }
    assert!(broken.is_empty(), "{broken:#?}");
    assert!(!resolves("README.md", "docs/absent.md") && !resolves("README.md", "docs/keys.md#absent"));
}

#[test]
fn the_readme_links_to_every_page() {
    let links = relative_links(&read("README.md"));
    for page in pages().iter().filter(|page| *page != "README.md") {
        assert!(links.contains(page), "{page} is not in the README");
    }
}
