//! The findings under the verdicts. They are shown at once, and their fixes follow when those have been tried.

use rowkey_core::base::finding::Finding;
use yew::prelude::*;

use super::findings::of_design as findings;
use crate::kit;
use crate::shared::Shared;
use crate::state::{Action, use_app};
use crate::words::balance as say;
use crate::worker::count::{Outcome, Stage};
use crate::worker::{self, Lane, jobs};

/// With more findings than this, the notes among them are folded away.
const FINDINGS_SHOWN: usize = 2;

#[derive(PartialEq, Properties)]
pub struct Reported {
    pub outcome: Shared<Outcome>,
}

/// An outcome's findings, with the fixes that work.
struct Tried {
    outcome: Shared<Outcome>,
    findings: Vec<Finding>,
}

#[component]
pub fn VerdictFindings(Reported { outcome }: &Reported) -> Html {
    let app = use_app();
    let newest = use_state(|| None::<Tried>);
    let has_findings = !outcome.report.findings.is_empty();
    let is_due = has_findings && outcome.stage == Stage::Complete && outcome.subject == app.subject;

    let (setter, dispatch) = (newest.setter(), app.dispatcher().clone());
    use_effect_with(is_due.then(|| outcome.clone()), move |due| {
        let ticket = due.as_ref().map(|outcome| {
            let asked = outcome.clone();
            let done = move |findings| match findings {
                Some(findings) => setter.set(Some(Tried { outcome: asked, findings })),
                None => dispatch.emit(Action::Crashed),
            };
            worker::submit(&jobs::FIXES, &outcome.subject, &outcome.report, Lane::Long, None, Box::new(done))
        });
        move || drop(ticket)
    });

    let current = newest.as_ref().filter(|tried| tried.outcome == *outcome);
    let all = match current {
        Some(tried) => tried.findings.clone(),
        None => with_earlier_fixes(&outcome.report.findings, newest.as_ref()),
    };
    // A fix's button works only while the design is the one that it was tried on.
    let subject = newest.as_ref().map_or(&outcome.subject, |tried| &tried.outcome.subject);
    let is_trying = has_findings && current.is_none() && !app.crashed;
    let (serious, notes) = all.split_at(all.partition_point(Finding::is_fault));
    let folds_notes = notes.len() >= 2 && all.len() > FINDINGS_SHOWN;
    html! {
        <div aria-busy={is_trying.then_some("true")}>
            { findings(&app, subject, if folds_notes { serious } else { &all }) }
            if folds_notes {
                { kit::details(&say::notes(notes.len()), findings(&app, subject, notes)) }
            }
        </div>
    }
}

/// A report's own suggestions have not been tried, so they are never shown. The last buttons keep their
/// places meanwhile, lest the page jump at every keystroke.
fn with_earlier_fixes(findings: &[Finding], earlier: Option<&Tried>) -> Vec<Finding> {
    let with_fixes = |finding: &Finding| {
        let mut tried = earlier.iter().flat_map(|tried| &tried.findings);
        let same = tried
            .find(|other| other.code == finding.code && other.query == finding.query && other.index == finding.index);
        Finding { fixes: same.map_or_else(Vec::new, |same| same.fixes.clone()), ..finding.clone() }
    };
    findings.iter().map(with_fixes).collect()
}
