//! What each query reads for what it returns.

use rowkey_core::analysis::reads::{Cost, about_rows};
use rowkey_core::base::finding::Severity;
use rowkey_core::base::words::number;
use yew::prelude::*;

use crate::kit;
use crate::state::{Action, App};
use crate::words::{plain, verdicts as say};
use crate::worker::count::Outcome;

pub fn query_costs(app: &App, outcome: &Outcome) -> Html {
    let model = &outcome.subject.model;
    let mut rows = Vec::new();
    for (index, (query, cost)) in model.design.queries.iter().zip(&outcome.report.queries).enumerate() {
        if query.is_blank() || (cost.is_none() && outcome.subject.table.is_some()) {
            continue;
        }
        let second = outcome.report.routing(index).index.map(|place| model.design.table_name(Some(place)));
        let severity = outcome.report.severity_of_query(index).or(cost.is_none().then_some(Severity::Note));
        rows.push(html! {
            <tr>
                <th scope="row">{ kit::severity(severity) }<code>{ &query.condition }</code>{ second.map(|name| html! { <small>{ " → " }{ name }</small> }) }</th>
                if let Some(cost) = cost {
                    { cells(cost, model.rows, severity) }
                } else {
                    <td colspan="4">{ say::no_plan() }</td>
                }
            </tr>
        });
    }
    let edit = if rows.is_empty() { say::add_queries() } else { say::see_plans() };
    html! {
        <div class="query-costs">
            if !rows.is_empty() {
                <table>
                    <thead>
                        <tr>
                            for heading in [say::query(), say::plan(), say::ranges(), say::read(), say::returned()] {
                                <th scope="col">{ heading }</th>
                            }
                        </tr>
                    </thead>
                    <tbody>{ for rows }</tbody>
                </table>
            }
            <p class="to-queries">{ kit::button("fix", edit, app.sends(Action::Tab("queries"))) }</p>
        </div>
    }
}

fn cells(cost: &Cost, table_rows: u64, severity: Option<Severity>) -> Html {
    let is_fault = severity.is_some_and(|severity| severity != Severity::Note);
    // The scale is logarithmic, and a full bar is the whole table.
    let bar = |rows: f64| {
        let length = (rows.ln_1p() / (table_rows as f64).ln_1p()).min(1.0);
        html! {
            <td>
                { about_rows(rows) }
                <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true" class={classes!("cost", is_fault.then_some("poor"))}>
                    <rect width={number::fixed(length, 3)} height="1" />
                </svg>
            </td>
        }
    };
    html! {
        <>
            <td>{ plain(&cost.method.label()) }</td>
            <td>{ number::count(cost.ranges as u64) }</td>
            { bar(cost.rows_read) }
            { bar(cost.rows_returned) }
        </>
    }
}
