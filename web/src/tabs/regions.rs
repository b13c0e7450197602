//! The balance in figures, a table of the regions, and which of them holds a key.

use std::rc::Rc;

use rowkey_core::analysis::balance::Balance;
use rowkey_core::base::bytes;
use rowkey_core::base::finding::Basis;
use rowkey_core::base::regions::MAX_REGIONS;
use rowkey_core::base::words::number;
use yew::prelude::*;

use crate::kit::{self, Cell, Figure, Table};
use crate::panels::{key_range, workload_figures};
use crate::shared::Shared;
use crate::state::{use_app, use_job};
use crate::words::regions as say;
use crate::worker::count::Outcome;
use crate::worker::jobs;

#[component]
pub fn RegionsTab() -> Html {
    let app = use_app();
    let by_size = use_state_eq(|| false);
    // Every keystroke draws the tab again, and the table is most of that work.
    let listed = use_memo((app.outcome.clone(), *by_size, app.lang), |(outcome, by_size, _)| {
        outcome.as_ref().map(|outcome| table(outcome, *by_size)).unwrap_or_default()
    });
    let sort = by_size.setter();
    let result = app.outcome.as_ref().map(|outcome| {
        let balance = outcome.report.balance.as_ref();
        html! {
            <>
                { balance.map(figures) }
                { workload_figures(&app) }
                <div class="stack">
                    <div class="heading">
                        <Locator />
                        if balance.is_some() {
                            { kit::choices(say::order(), &[say::key_order(), say::fullest_first()], usize::from(*by_size),
                                (move |index| sort.set(index == 1)).into()) }
                        }
                    </div>
                    { Html::clone(&listed) }
                </div>
            </>
        }
    });
    kit::awaited(result, app.stage().is_none() && !app.crashed)
}

/// The regions' numbers, by falling row count. Packing both in a `u64` spares the wasm another sort routine.
fn fullest_first(balance: &Balance) -> Vec<u64> {
    const NUMBER_BITS: u32 = MAX_REGIONS.ilog2() + 1;
    let mut words: Vec<u64> = (0..).zip(&balance.rows).map(|(region, rows)| (!rows << NUMBER_BITS) | region).collect();
    words.sort_unstable();
    words.iter_mut().for_each(|word| *word &= (1 << NUMBER_BITS) - 1);
    words
}

fn figures(balance: &Balance) -> Html {
    let skew = balance.skew;
    let regions = balance.rows.len();
    let length = balance.key_length;
    let error = balance.sampling_error(skew.share);
    let unreachable = balance.unreachable.iter().filter(|&&unreachable| unreachable).count();
    let proved = unreachable > 0 && unreachable == balance.empty_regions;
    let lengths =
        if length.min == length.max { say::always().to_owned() } else { say::from_to(length.min, length.max) };
    let ratio = |ratio: f64| number::fixed(ratio, 2) + "×";
    let mut figures = vec![
        Figure::new(say::hottest_share(), number::percent(skew.share)).basis(Basis::Measured).working(
            if balance.complete { say::of_all_rows(balance.counted) } else { say::within(error, balance.counted) },
        ),
        Figure::new(say::ratio(), ratio(skew.ratio))
            .basis(Basis::Measured)
            .working(say::ratio_working(balance.ratio_margin, 1.0 / regions as f64)),
        Figure::new(say::empty_regions(), number::count(balance.empty_regions as u64))
            .basis(if proved { Basis::Proved } else { Basis::Measured })
            .working(say::unreachable_count(regions, unreachable)),
        Figure::new(say::key_length(), say::bytes(number::short(length.mean, 1)))
            .basis(Basis::Measured)
            .working(lengths),
    ];
    if balance.server_rows.len() > 1 {
        let fullest = Figure::new(say::fullest_server(), ratio(balance.server_skew.ratio));
        figures.push(fullest.basis(Basis::Assumed).working(say::dealt_in_turn()));
    }
    kit::figures(figures)
}

fn table(outcome: &Shared<Outcome>, by_size: bool) -> Html {
    let order = outcome.report.balance.as_ref().filter(|_| by_size).map(fullest_first);
    let model = &outcome.subject.model;
    let has_servers = model.servers > 1;
    let mut columns = vec![say::region(), say::start_key(), say::end_key()];
    columns.extend(has_servers.then(say::server));
    if outcome.report.balance.is_some() {
        columns.extend([say::counted_rows(), say::share(), say::size(), say::state()]);
    }
    let shown = outcome.clone();
    let row = move |index: usize| {
        let region = order.as_ref().map_or(index, |order| order[index] as usize);
        let model = &shown.subject.model;
        let bounds = [model.regions.start(region), model.regions.end(region)].map(|key| Cell::Key(key.to_vec()));
        let mut cells = vec![Cell::Index(region)];
        cells.extend(bounds);
        cells.extend(has_servers.then(|| Cell::Index(model.server_of(region))));
        if let Some(balance) = &shown.report.balance {
            let rows = balance.rows[region];
            let share = balance.share(region);
            let size = Cell::Bytes(share * shown.report.sizing.stored);
            cells.extend([Cell::Count(rows), Cell::Share(share), size, Cell::Text(state(balance, region).to_owned())]);
        }
        cells
    };
    Table::new(say::table(), "regions", &columns, model.regions.count(), Rc::new(row)).view()
}

fn state(balance: &Balance, region: usize) -> &'static str {
    match balance.rows[region] {
        _ if balance.unreachable[region] => say::unreachable(),
        0 => say::empty(),
        _ if region == balance.skew.fullest => say::fullest(),
        _ => "",
    }
}

#[component]
fn Locator() -> Html {
    let app = use_app();
    let typed = use_state(String::new);
    let setter = typed.setter();
    let key = bytes::parse(&typed);
    let (model, is_current) = app.sized();
    let regions = &model.regions;
    let region = regions.locate(&key);
    html! {
        <div class="row locator">
            <label>
                { say::locate() }
                { kit::text_box(say::locate(), &typed, say::locate_placeholder(), (move |text| setter.set(text)).into()) }
            </label>
            <output class={(!is_current).then_some("stale")}>
                if key.len() > bytes::MAX_KEY_LENGTH {
                    <span class="error">{ say::too_long(key.len(), bytes::MAX_KEY_LENGTH) }</span>
                } else if !key.is_empty() {
                    <b>{ say::located(region) }</b>{ " " }<code>{ key_range(regions, region) }</code>
                    if typed.trim() != *typed {
                        <small>{ " " }{ say::spaces_count() }</small>
                    }
                }
            </output>
            if !key.is_empty() && app.error.is_none() && app.subject.model.key.is_some() {
                <Parts bytes={key} />
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct Typed {
    bytes: Vec<u8>,
}

/// A key in its parts' colours, and the fields that it gives back.
#[component]
fn Parts(Typed { bytes }: &Typed) -> Html {
    let shown = use_job(&jobs::TAKE_APART, bytes).show(&|taken, _| match &**taken {
        Err(error) => kit::remark(&error.details().message),
        Ok(taken) => html! {
            <p>
                <code>
                    for (index, (source, part)) in taken.parts.iter().enumerate() {
                        <span class={kit::part_class(index)} title={source.clone()}>{ bytes::to_text(part) }</span>
                    }
                </code>
                for (name, value) in &taken.fields {
                    { " " }<span class="field"><b>{ name }</b>{ " " }<code>{ value }</code></span>
                }
            </p>
        },
    });
    html! { <div class="taken-apart">{ shown }</div> }
}
