//! The design's queries: a list to edit, and the plan of the chosen one.

mod plan;

use rowkey_core::Error;
use rowkey_core::analysis::reads::{self, Method, WeighedCost, about_rows};
use rowkey_core::base::draft::{Draft, Edit};
use rowkey_core::base::finding::Severity;
use yew::prelude::*;

use crate::browser;
use crate::kit;
use crate::panels::{self, Input};
use crate::state::{Action, App, Way, use_app, use_job};
use crate::words::{plain, queries as say};
use crate::worker::count::Stage;
use crate::worker::jobs;

#[component]
pub fn QueriesTab() -> Html {
    let app = use_app();
    let (chosen, tried, language) = (use_state_eq(|| 0_usize), use_state_eq(|| false), use_state_eq(|| 0_usize));
    let count = app.draft.items("queries").len();
    let at = (*chosen).min(count.saturating_sub(1));
    let work = use_job(&jobs::QUERIES, &(at, *tried));
    let errors = use_job(&jobs::QUERY_ERRORS, &app.error.as_ref().map(|_| Draft::clone(&app.design)));
    let outcome = |index: usize| {
        let typed = app.draft.text(&path(index, "where"));
        let known = errors.result.as_ref().filter(|_| app.error.is_some());
        if let Some((_, error)) = known.and_then(|(errors, _)| errors.iter().find(|(source, _)| *source == typed)) {
            return Some(Err(error));
        }
        // A result on a query that has been edited since would point at the wrong text.
        let (overview, subject) = work.result.as_ref()?;
        let source = &subject.whole.model.design.queries.get(index)?.condition;
        let cost = (**overview).as_ref().ok()?.0.costs.get(index)?;
        (*source == typed || (cost.is_ok() && app.error.is_none())).then_some(cost.as_ref())
    };
    let add = |label: &str, class, source: &str| {
        let (dispatch, choose, source) = (app.dispatcher().clone(), chosen.setter(), source.to_owned());
        let onclick = move |_| {
            dispatch.emit(Action::Edit(vec![Edit::set(&path(count, "where"), source.as_str())]));
            choose.set(count);
            browser::focus(format!("[data-path='{}']", path(count, "where")));
        };
        kit::button(class, label, onclick.into())
    };
    let model = &app.subject.model;
    let mut starters = model.key.as_ref().map_or_else(
        || reads::starters_of(&model.design.fields, model.design.fields.iter().collect()),
        reads::starters,
    );
    starters.retain(|starter| (0..count).all(|index| app.draft.text(&path(index, "where")) != *starter));
    html! {
        <>
            <ul class="queries">
                for index in 0..count {
                    { entry(&app, index, index == at, outcome(index), chosen.setter()) }
                }
            </ul>
            <div class="row starters">
                { add(say::add(), "", "") }
                for starter in starters.iter().take(5) {
                    { add(starter, "suggestion", starter) }
                }
            </div>
            if count == 0 {
                { kit::note(say::about()) }
            }
            { work.show(&|overview, subject| match &**overview {
                Err(_) if app.way == Way::Design => Html::default(),
                Err(error) => kit::remark(&error.details().message),
                Ok((overview, code)) => plan::view(&app, subject, overview, code.as_ref(), at, &tried, &language),
            }) }
        </>
    }
}

fn path(index: usize, setting: &str) -> String {
    format!("queries.{index}.{setting}")
}

fn entry(
    app: &App,
    index: usize,
    is_chosen: bool,
    outcome: Option<Result<&WeighedCost, &Error>>,
    choose: UseStateSetter<usize>,
) -> Html {
    let (source, condition) = (app.draft.text(&path(index, "where")), path(index, "where"));
    let boxes = vec![
        Input::new(&condition, say::query()).placeholder("id = ? and time between ? and ?"),
        Input::new(&path(index, "weight"), say::weight()).hint(say::weight_hint()),
        Input::new(&path(index, "rate"), say::rate()).hint(say::rate_hint()),
    ];
    let mend = app.dispatcher().reform(move |text: String| Action::Edit(vec![Edit::set(&condition, text)]));
    let status = match outcome {
        Some(Ok(WeighedCost { cost, share })) => {
            // Only the finished report of the main table knows every query's waivers, and which are rare.
            let is_judged = app.stage() == Some(Stage::Complete) && app.subject.table.is_none();
            let severity = match app.outcome.as_ref().filter(|_| is_judged) {
                Some(outcome) => outcome.report.severity_of_query(index),
                None => (cost.is_poor() || cost.method == Method::None).then_some(Severity::Warning),
            };
            let rows = say::summary(about_rows(cost.rows_read), about_rows(cost.rows_returned), *share);
            html! { <p class="status">{ kit::severity(severity) }<b>{ plain(&cost.method.label()) }</b><span class="note">{ rows }</span></p> }
        }
        Some(Err(_)) if source.trim().is_empty() => kit::note(say::syntax()),
        Some(Err(error)) => kit::error(error, &source, &mend),
        None => html! { <p class="status" /> },
    };
    let remove = app.sends(Action::Edit(vec![Edit::remove(&format!("queries.{index}"))]));
    let pick = Callback::from(move |()| choose.set(index));
    html! {
        <li key={index} aria-current={is_chosen.then_some("true")} onfocusin={pick.reform(drop)} onclick={pick.reform(drop)}>
            { panels::inputs(app, boxes) }
            { kit::icon_button(kit::CROSS, say::remove(), Some(remove)) }
            { status }
        </li>
    }
}
