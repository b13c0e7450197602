//! Fits splits in a worker whenever the design asks for them, and saves their keys in it.

use rowkey_core::base::draft::Edit;
use rowkey_core::design::splits::Fit;
use rowkey_core::design::splits::Method;
use yew::prelude::*;

use crate::kit;
use crate::shared::Shared;
use crate::state::{Action, use_app};
use crate::words::sample as say;
use crate::worker::{Lane, jobs, submit};

/// It stays mounted under any method, since a fix or a link may ask for fitted splits too.
#[component]
pub fn Fitting() -> Html {
    let app = use_app();
    let newest = use_state(|| None::<(Fit, String)>);
    let dispatch = app.dispatcher().clone();
    let setter = newest.setter();
    let asked = app.is_fitting().then(|| (Shared(app.design.clone()), app.subject.clone()));
    // A fit speaks of the key and the fields that it was made for.
    let fitted_to = format!("{:?}{:?}", app.draft.get("key"), app.draft.get("fields"));
    let now = fitted_to.clone();
    use_effect_with(asked, move |asked| {
        let ticket = asked.as_ref().map(|(draft, subject)| {
            let asked = draft.clone();
            let done = move |fit: Option<Result<Fit, rowkey_core::Error>>| {
                setter.set(fit.clone().and_then(Result::ok).map(|fit| (fit, fitted_to)));
                dispatch.emit(fit.map_or(Action::Crashed, |fit| Action::Fitted(asked, fit.map(|fit| fit.saved()))));
            };
            submit(&jobs::FIT, subject, &**draft, Lane::Long, None, Box::new(done))
        });
        move || drop(ticket)
    });
    if Method::typed_in(&app.draft) != Some(Method::Fitted) {
        return kit::nothing();
    }
    let fit = newest
        .as_ref()
        .filter(|(fit, fitted_to)| fit.regions == app.subject.model.regions && *fitted_to == now)
        .map(|(fit, _)| fit);
    let result = html! {
        <div class="fitting">
            if let Some(fit) = fit {
                { kit::remark(&fit.outlook()) }
                { super::findings(&app, &app.subject, &fit.findings) }
            }
            { kit::button("", say::fit_again(), app.sends(Action::Edit(vec![Edit::remove("splits.keys")]))) }
        </div>
    };
    kit::awaited(Some(result), app.is_fitting() && !app.crashed)
}
