//! What a row weighs, what the key costs after compression, and the columns that make up a row.

use std::rc::Rc;

use rowkey_core::analysis::storage::{Anatomy, CODECS, Change, Encoded, Footprint, Storage, WhatIf};
use rowkey_core::base::draft::{Edit, Setting};
use rowkey_core::base::words::number;
use rowkey_core::design::model::Model;
use rowkey_core::design::version::Feature;
use rowkey_core::design::{Choice, Content};
use yew::prelude::*;

use crate::browser;
use crate::kit::chart::{Axis, Chart, Ink, Layer, Marks};
use crate::kit::{self, Cell, Scale, Table};
use crate::panels::{self, Input};
use crate::shared::Shared;
use crate::state::{Action, App, use_app, use_job};
use crate::words::{plain, storage as say};
use crate::worker::jobs;

const COLUMNS: &str = "table.columns";

#[component]
pub fn StorageTab() -> Html {
    let app = use_app();
    let measured = use_job(&jobs::STORAGE, &()).show(&|result, subject| {
        let Some(storage) = &**result else { return kit::remark(&Storage::absent()) };
        let (storage, model) = (Shared::new(storage.clone()), &subject.model);
        let table = &app.subject.model.design.table;
        let cluster = &app.subject.model.design.cluster;
        html! {
            <>
                <div class="row">
                    { setting(&app, say::encoding(), "table.encoding", &cluster.offers(Feature::Encoding), table.encoding.name()) }
                    { setting(&app, say::codec(), "table.compression", &cluster.offers(Feature::Codec), table.compression.name()) }
                    { storage.sizing_fix(model).map(|fix| panels::fix_button(&app, subject, &fix)).unwrap_or_default() }
                </div>
                { kit::reported(storage.figures(model)) }
                { kit::section(say::cell(), Html::default(), kit::chart(cell_chart(&storage.anatomy))) }
                { kit::section(say::compression(), Html::default(), html! {
                    <><p>{ kit::message(&storage.key_verdict()) }</p>{ encodings(&storage, model) }</>
                }) }
                { kit::section(say::what_if(), Html::default(), what_ifs(&storage, model)) }
                { kit::assumptions(&storage.assumptions(model)) }
            </>
        }
    });
    html! { <>{ columns(&app) }{ measured }</> }
}

fn setting(app: &App, label: &'static str, path: &'static str, names: &[&str], value: &str) -> Html {
    let options = names.iter().map(|&name| (name.to_owned(), name.to_owned())).collect();
    let pick = app.dispatcher().reform(move |name: String| Action::Edit(vec![Edit::set(path, name)]));
    html! { <label class="row">{ label }{ kit::select(label, options, value, pick) }</label> }
}

fn columns(app: &App) -> Html {
    let count = app.draft.items(COLUMNS).len();
    let is_free = |name: &String| (0..count).all(|index| app.draft.text(&format!("{COLUMNS}.{index}.name")) != *name);
    let name = (count + 1..).map(|number| format!("c{number}")).find(is_free).expect("the numbers never end");
    let add = app.dispatcher().reform(move |_| {
        browser::focus(".cells > li:last-child input[data-path$=name]".to_owned());
        let column = Setting::table(vec![("name", name.as_str().into()), ("size", Setting::Integer(16))]);
        Action::Edit(vec![Edit::set(&format!("{COLUMNS}.{count}"), column)])
    });
    let body = if count == 0 {
        kit::note(say::no_columns())
    } else {
        html! { <ul class="cells">{ for (0..count).map(|index| column(app, index, count == 1)) }</ul> }
    };
    kit::section(say::columns(), kit::button("", say::add_column(), add), body)
}

fn column(app: &App, index: usize, is_last: bool) -> Html {
    let path = format!("{COLUMNS}.{index}");
    let input = |setting: &str, label| Input::new(&format!("{path}.{setting}"), label);
    let contents = Content::NAMES.iter().zip([say::text(), say::digits(), say::binary()]);
    let inputs = vec![
        input("family", say::family()).placeholder(&app.subject.model.design.table.families[0].name),
        input("name", say::qualifier()),
        input("size", say::value_size()),
        input("content", say::content())
            .choices(contents.map(|(&name, label)| (name.to_owned(), label.to_owned())).collect()),
    ];
    let remove = app.sends(Action::Edit(vec![Edit::remove(if is_last { COLUMNS } else { &path })]));
    let remove = kit::icon_button(kit::CROSS, &say::remove_column(index + 1), Some(remove));
    html! { <li key={index}>{ panels::inputs(app, inputs) }{ remove }</li> }
}

/// An average cell, to scale. The fixed fields share a colour, and so do the names.
fn cell_chart(anatomy: &Anatomy) -> Chart {
    let inks = [Ink::Muted, Ink::Highlight, Ink::Text, Ink::Text, Ink::Muted, Ink::Muted, Ink::Main];
    let (mut layers, mut labels, mut start) = (Vec::new(), Vec::new(), 0.0);
    for ((name, bytes), ink) in anatomy.pieces().into_iter().zip(inks) {
        let (area, name) = ([start, 0.0, start + bytes, 1.0], plain(&name));
        let legend = format!("{name} {}", number::size(bytes));
        layers.push(Layer::new(Marks::Bars(Vec::from_iter((bytes > 0.0).then_some(area))), ink, &legend));
        labels.push((area, name));
        start += bytes;
    }
    layers.push(Layer::new(Marks::Labels(labels), Ink::Paper, ""));
    Chart {
        title: say::cell().to_owned(),
        summary: say::cell_summary(start, anatomy.value / anatomy.total()),
        file: "cell",
        height: 34.0,
        x: Axis::new(0.0, start, Scale::Bytes, ""),
        y: Axis::new(0.0, 1.0, Scale::Hidden, ""),
        layers,
        spots: None,
    }
}

/// The whole table under each encoding and codec.
fn encodings(storage: &Shared<Storage>, model: &Model) -> Html {
    let shown = storage.clone();
    let rows = storage.in_table(model, 1.0);
    let mut table = Table::new(
        say::compression(),
        "encodings",
        &[say::encoding(), say::uncompressed()],
        storage.grid.len(),
        Rc::new(move |index| {
            let Encoded { encoding, sizes } = &shown.grid[index];
            std::iter::once(Cell::Code(encoding.name().to_owned()))
                .chain(sizes.iter().map(|size| Cell::Bytes(size * rows)))
                .collect()
        }),
    );
    table.columns.extend(CODECS[1..].iter().map(|codec| say::disk_with(codec.name())));
    table.view()
}

fn what_ifs(storage: &Shared<Storage>, model: &Model) -> Html {
    let shown = storage.clone();
    let rows = storage.in_table(model, 1.0);
    let columns = [say::change(), say::raw(), say::cache(), say::memstore(), say::disk(), say::disk_saved()];
    let row = move |index: usize| {
        let as_designed = WhatIf { changes: Vec::new(), footprint: shown.footprint };
        let WhatIf { changes, footprint } = if index == 0 { &as_designed } else { &shown.what_ifs[index - 1] };
        let Footprint { raw, disk, cache, memstore } = footprint;
        let mut cells = vec![Cell::Text(plain(&Change::label(changes)))];
        cells.extend([raw, cache, memstore, disk].map(|size| Cell::Bytes(size * rows)));
        cells.push(Cell::Share(((1.0 - disk / shown.footprint.disk) * 1e3).round() / 1e3 + 0.0));
        cells
    };
    Table::new(say::what_if(), "what-if", &columns, storage.what_ifs.len() + 1, Rc::new(row)).view()
}
