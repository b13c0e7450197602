//! The three verdicts side by side, and the sentence of the chosen one.

use rowkey_core::analysis::report::Aspect;
use yew::prelude::*;

use crate::kit;
use crate::shared::Shared;
use crate::state::App;
use crate::words::{balance, plain, verdicts as say};
use crate::worker::count::{Outcome, Stage};

/// Which verdict is open, and the reports that the three come from.
pub struct Shown {
    pub open: Aspect,
    latest: Option<Shared<Outcome>>,
    /// Writes and reads are judged after storage. Until then their last verdicts stay, so that nothing jumps.
    complete: Option<Shared<Outcome>>,
    pick: Callback<Aspect>,
}

/// A verdict that the user opened. It stays open until another becomes the worst.
#[derive(Clone, Copy, PartialEq)]
struct Choice {
    open: Aspect,
    worst: Aspect,
}

#[hook]
pub fn use_verdicts(app: &App) -> Shown {
    let choice = use_state_eq(|| None::<Choice>);
    let kept = use_mut_ref(|| None::<Shared<Outcome>>);
    if app.crashed || app.engine_failure.is_some() {
        *kept.borrow_mut() = None;
    } else if let Some(outcome) = app.outcome.as_ref().filter(|outcome| outcome.stage == Stage::Complete) {
        *kept.borrow_mut() = Some(outcome.clone());
    }
    let complete = kept.borrow().clone();
    let worst = complete.as_ref().map_or(Aspect::Storage, |outcome| outcome.report.verdicts.worst);
    let set_choice = choice.setter();
    if choice.is_some_and(|choice| choice.worst != worst) {
        set_choice.set(None);
    }
    Shown {
        open: choice.filter(|choice| choice.worst == worst).map_or(worst, |choice| choice.open),
        latest: app.outcome.clone(),
        complete,
        pick: Callback::from(move |open| set_choice.set(Some(Choice { open, worst }))),
    }
}

impl Shown {
    pub fn outcome(&self, aspect: Aspect) -> Option<&Shared<Outcome>> {
        match aspect {
            Aspect::Storage => self.latest.as_ref(),
            Aspect::Writes | Aspect::Reads => self.complete.as_ref(),
        }
    }

    pub fn is_late(&self, app: &App, aspect: Aspect) -> bool {
        self.outcome(aspect).is_none_or(|outcome| outcome.subject != app.subject)
    }

    pub fn buttons(&self, app: &App) -> Html {
        html! {
            <span class="verdicts" role="group" aria-label={say::verdicts()}>
                for aspect in Aspect::ALL {
                    { self.button(app, aspect) }
                }
            </span>
        }
    }

    fn button(&self, app: &App, aspect: Aspect) -> Html {
        let report = self.outcome(aspect).map(|outcome| &outcome.report);
        let verdict = report.and_then(|report| report.verdicts.get(aspect));
        let figure = self
            .outcome(aspect)
            .filter(|_| verdict.is_some())
            .and_then(|outcome| outcome.report.headline_figure(&outcome.subject, aspect));
        html! {
            <button type="button" aria-pressed={if aspect == self.open { "true" } else { "false" }}
                class={self.is_late(app, aspect).then_some("late")} onclick={self.pick.reform(move |_| aspect)}>
                if let Some(verdict) = verdict {
                    { kit::severity(verdict.severity) }
                }
                <b>{ plain(&aspect.label()) }</b>{ " " }
                <span>{ figure.unwrap_or_else(|| "–".to_owned()) }</span>
            </button>
        }
    }

    pub fn sentence(&self, app: &App) -> Html {
        let busy = app.stage() != Some(Stage::Complete) && !app.crashed;
        let verdict = self.outcome(self.open).map(|outcome| outcome.report.verdicts.or_missing(self.open));
        html! {
            <div class={classes!("verdict", self.is_late(app, self.open).then_some("late"))} role="status" tabindex="-1"
                aria-busy={busy.then_some("true")}>
                if let Some(verdict) = verdict {
                    { kit::severity(verdict.severity) }
                    <p>{ kit::message(&verdict.message) }</p>
                } else {
                    <p>{ balance::counting() }</p>
                }
            </div>
        }
    }
}
