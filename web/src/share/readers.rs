//! Keeps ready the design for readers who do not have the sample, and shows what it would tell them.

use std::rc::Rc;

use rowkey_core::data::sample::Values;
use rowkey_core::data::tally::Tally;
use yew::prelude::*;

use crate::kit;
use crate::state::{Action, App};
use crate::words::share as say;
use crate::worker::count::Stage;
use crate::worker::{Lane, jobs, submit};

/// The address holds that design too, since people copy it from there.
#[hook]
pub fn use_for_readers(app: &App) {
    let is_due = app.sample.is_some() && app.stage() == Some(Stage::Complete) && app.error.is_none();
    let dispatch = app.dispatcher().clone();
    use_effect_with((app.outcome.clone().filter(|_| is_due), app.shares_values), move |(outcome, shares_values)| {
        let ticket = outcome.as_ref().map(|outcome| {
            let (subject, values) =
                (outcome.subject.clone(), if *shares_values { Values::Named } else { Values::Withheld });
            let done = move |design: Option<_>| {
                dispatch.emit(design.map_or(Action::Crashed, |design| Action::ForReaders(subject, Rc::new(design))))
            };
            let input = (Tally::clone(&outcome.tally), values);
            submit(&jobs::FOR_READERS, &outcome.subject, &input, Lane::Long, None, Box::new(done))
        });
        move || drop(ticket)
    });
}

/// Nothing without a sample.
pub(super) fn what_goes(app: &App) -> Html {
    if app.sample.is_none() {
        return Html::default();
    }
    let shown = (!app.awaits_readers_design()).then(|| html! { <pre tabindex="0">{ app.shareable().to_toml() }</pre> });
    html! {
        <div class="stack">
            { kit::note(if app.error.is_some() { say::carries_no_verdicts() } else { say::carries_verdicts() }) }
            <label class="row">
                <input type="checkbox" checked={app.shares_values} onclick={app.sends(Action::ShareValues(!app.shares_values))} />
                { say::with_values() }
            </label>
            { kit::details(say::what_goes(), shown.unwrap_or_default()) }
        </div>
    }
}
