//! One query's plan: its cost, its ranges, its code, the other methods, the remedies and a trial.

use std::rc::Rc;

use rowkey_core::analysis::reads::{Cost, Cure, Overview, Plan, Remedy, Trial, about_rows};
use rowkey_core::base::bytes::{self, KeyRange};
use rowkey_core::base::draft::Edit;
use rowkey_core::base::finding::{Fix, Severity};
use rowkey_core::base::words::Message;
use rowkey_core::output::statements::scan::ScanCode;
use yew::prelude::*;

use crate::browser;
use crate::kit::{self, Bars, Cell, Table};
use crate::panels;
use crate::shared::Shared;
use crate::state::{Action, App};
use crate::words::{plain, queries as say};
use crate::worker::Subject;

/// More ranges than this start folded.
const OPEN_RANGES: usize = 4;

pub fn view(
    app: &App,
    subject: &Shared<Subject>,
    overview: &Overview,
    scan_code: Option<&ScanCode>,
    index: usize,
    tried: &UseStateHandle<bool>,
    language: &UseStateHandle<usize>,
) -> Html {
    let Some(plan) = &overview.plan else { return Html::default() };
    let rewrites = |query: &str| {
        let (dispatch, edit) = (app.dispatcher().clone(), Edit::set(&super::path(index, "where"), query));
        Callback::from(move |event: MouseEvent| {
            // Until the chosen query's plan has come, this one is another's.
            if !browser::is_from_stale(&event) {
                dispatch.emit(Action::Edit(vec![edit.clone()]));
            }
        })
    };
    let example = plan.example.as_ref().map(|example| {
        let fill = kit::button("quiet", say::fill(), rewrites(example));
        html! { <p class="note example">{ say::shown_for() }{ " " }<code>{ example }</code>{ " " }{ fill }</p> }
    });
    let summary = html! {
        <div class="stack">
            if let Some(sentence) = overview.routing.sentence(&subject.whole.model.design) {
                <p><b>{ kit::message(&sentence) }</b></p>
            }
            <p>{ kit::message(&plan.summary) }</p>
            { example.unwrap_or_default() }
            { kit::reported(plan.figures()) }
            if overview.routing.index == subject.table {
                { chart(app, plan) }
            }
            { ranges(plan) }
            if !plan.notes.is_empty() {
                { kit::sentences(&plan.notes) }
            }
            if let Some(query) = &plan.whole_days {
                <div>{ kit::button("", say::whole_days(), rewrites(query)) }</div>
            }
        </div>
    };
    let methods = plan.alternatives.iter().map(|other| {
        let chosen = other.method == plan.cost.method;
        option(&other.method.label(), other.cost, &other.reason, chosen, Html::default())
    });
    let remedies =
        plan.remedies.iter().map(|each| remedy(app, subject, each, overview.routing.index.or(subject.table).is_none()));
    let start = tried.setter();
    let label = if subject.sample.is_some() { say::try_sample() } else { say::try_generated() };
    let trial = overview
        .trial
        .as_ref()
        .map_or_else(|| html! { <div>{ kit::button("", label, (move |_| start.set(true)).into()) }</div> }, trial);
    html! {
        <div class="stack plan">
            { kit::section(&plain(&plan.cost.method.label()), Html::default(), summary) }
            if !plan.remedies.is_empty() {
                { kit::section(say::remedies(), Html::default(), html! { <ul class="options remedies">{ for remedies }</ul> }) }
            }
            { code(scan_code, language) }
            { kit::section(say::trial(), Html::default(), trial) }
            { kit::details(say::methods(), html! { <ul class="options">{ for methods }</ul> }) }
        </div>
    }
}

fn chart(app: &App, plan: &Plan) -> Html {
    let bars =
        app.outcome.as_ref().and_then(panels::region_bars).filter(|bars| bars.values.len() == plan.touched.len());
    let highlight = |bars: Bars| Bars {
        title: say::touched().to_owned(),
        summary: say::touched_summary(plan.cost.regions, plan.touched.len()),
        file: "scan",
        height: 120.0,
        limit: None,
        highlighted: (plan.touched.clone(), say::touched().to_owned()),
        ..bars
    };
    bars.map(|bars| kit::chart(highlight(bars).chart())).unwrap_or_default()
}

fn ranges(plan: &Plan) -> Html {
    let (shown, scan) = (Rc::new(plan.clone()), &plan.scan);
    let row = move |index: usize| {
        let bound = |key: &[u8]| {
            let run = |(part, run)| html! { <span class={kit::part_class(part)}>{ bytes::to_text(run) }</span> };
            let view = match key.is_empty() {
                true => html! { <span class="note">{ say::open() }</span> },
                false => html! { <code>{ for shown.parts_of(key).into_iter().map(run) }</code> },
            };
            Cell::Html(view, bytes::to_text(key))
        };
        let range = &shown.scan.ranges[index];
        if shown.scan.gets { vec![bound(&range.start)] } else { vec![bound(&range.start), bound(&range.stop)] }
    };
    let columns = if scan.gets { &[say::key()][..] } else { &[say::start(), say::stop()] };
    let bounds = Table::new(say::ranges(), "ranges", columns, scan.ranges.len(), Rc::new(row)).view();
    let rules = scan.rules.clone();
    let rule = move |index: usize| {
        let mask = rules[index].mask.iter().map(|&any| char::from(b'0' + any)).collect();
        vec![Cell::Key(rules[index].key.clone()), Cell::Code(mask)]
    };
    html! {
        <>
            if scan.ranges.len() > OPEN_RANGES {
                { kit::details(say::ranges(), bounds) }
            } else if scan.ranges.iter().any(|range| *range != KeyRange::default()) {
                { bounds }
            }
            if !scan.rules.is_empty() {
                { Table::new(say::rules(), "rules", &[say::fuzzy_key(), say::mask()], scan.rules.len(), Rc::new(rule)).view() }
            }
        </>
    }
}

fn code(code: Option<&ScanCode>, language: &UseStateHandle<usize>) -> Html {
    let Some(ScanCode { shell, java }) = code else { return Html::default() };
    let (names, pick) = ([say::shell(), "Java"], language.setter());
    let tools = kit::choices(say::language(), &names, **language, (move |index| pick.set(index)).into());
    kit::section(say::run(), tools, kit::code_block(names[**language], "", [shell, java][**language].clone()))
}

/// A method or a remedy: its name, its cost if it is open, and why.
fn option(label: &Message, cost: Option<Cost>, reason: &Message, chosen: bool, more: Html) -> Html {
    let lines = match cost {
        Some(cost) => vec![say::rows_read(about_rows(cost.rows_read)), say::seeks(about_rows(cost.seeks))],
        None => vec![say::closed().to_owned()],
    };
    html! {
        <li class={chosen.then_some("chosen")}>
            <p><b>{ plain(label) }</b><span class="note">{ lines.join("\n") }</span></p>
            <div><p>{ kit::message(reason) }</p>{ more }</div>
        </li>
    }
}

/// A remedy's edits are those of the main table.
fn remedy(app: &App, subject: &Shared<Subject>, remedy: &Remedy, is_of_main: bool) -> Html {
    let action = match remedy.cure {
        _ if remedy.edits.is_empty() || !is_of_main => Html::default(),
        Cure::SecondTable if app.is_current(subject) => {
            kit::button("fix", say::add_table(), app.sends(Action::EditWhole(remedy.edits.clone())))
        }
        _ => panels::fix_button(app, subject, &Fix::new(remedy.cure.label(), remedy.edits.clone())),
    };
    let more = remedy.code.as_ref().map(|code| html! { <p class="row"><code>{ code }</code>{ action }</p> });
    option(&remedy.cure.label(), remedy.cost, &remedy.price, false, more.unwrap_or_default())
}

fn trial(trial: &Trial) -> Html {
    let keys = trial.keys.clone();
    let row = move |index: usize| {
        let (key, matches) = &keys[index];
        vec![Cell::Key(key.clone()), Cell::Text(if *matches { say::kept() } else { say::dropped() }.to_owned())]
    };
    let table = Table::new(say::returned(), "returned", &[say::key(), say::verdict()], trial.keys.len(), Rc::new(row));
    html! {
        <div class="stack trial">
            <p class="status">{ kit::severity((trial.missed > 0).then_some(Severity::Error)) }{ kit::message(&trial.source) }</p>
            { kit::reported(trial.figures()) }
            if !trial.keys.is_empty() {
                { kit::details(say::returned(), table.view()) }
            }
        </div>
    }
}
