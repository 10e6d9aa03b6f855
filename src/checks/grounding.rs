//! `unsupported-number` and `weak-support`: whether a response keeps to its source.

use super::evidence::{Evidence, evidence, sources};
use super::numbers;
use crate::model::{Check, Finding, Item, Schema};

pub(super) fn find(item: &Item, _schema: &Schema, wanted: &dyn Fn(Check) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    if sources(item).next().is_none() {
        return findings;
    }
    let evidence = std::cell::LazyCell::new(|| evidence(item));
    // The evidence can only excuse a number, so it is worked out only when one is in doubt.
    if wanted(Check::UnsupportedNumber) {
        findings = numbers::unsupported(item, false);
        if !findings.is_empty() && evidence.is_task_input {
            findings.clear();
        } else if !findings.is_empty() && evidence.is_other_language {
            findings = numbers::unsupported(item, true);
        }
    }
    if wanted(Check::WeakSupport) {
        findings.extend(weak_support(&evidence));
    }
    findings
}

fn weak_support(evidence: &Evidence) -> Option<Finding> {
    let support = evidence.support().filter(|_| evidence.is_weak())?;
    let reason = format!("the source supports only {:.0}% of the response's words", support * 100.0);
    let has_unsupported = evidence.sentences.iter().any(|sentence| sentence.is_unsupported);
    let marked = evidence.sentences.iter().filter(|sentence| sentence.is_unsupported || !has_unsupported);
    Some(marked.fold(Finding::new(Check::WeakSupport, reason), |finding, sentence| {
        finding.at(&sentence.text, sentence.bytes.clone())
    }))
}

#[cfg(test)]
mod real_data;
#[cfg(test)]
mod tests;
