//! What was understood of each paste or file, and the means to correct it.

use std::sync::Arc;

use rowkey_core::base::draft::Edit;
use rowkey_core::base::finding::Basis;
use rowkey_core::base::words::{Message, number};
use rowkey_core::data::sample::{DateOrder, Problems, Sample, SampleRows, same_name};
use rowkey_core::design::examples::has_only_borrowed_fields;
use rowkey_core::import::{Encoding, Format, Notation, Options};
use yew::prelude::*;

use crate::panels::type_name;
use crate::state::inbox::{Change, Content, Source, Status};
use crate::state::{Action, App, use_app};
use crate::words::{plain, sample as say};
use crate::worker::{Lane, Ticket, jobs, submit};
use crate::{browser, kit};

const COLUMNS_SHOWN: usize = 60;
const KEYS_SHOWN: usize = 3;
const DELIMITERS: [(u8, &str); 6] = [(b',', ","), (b'\t', "Tab"), (b';', ";"), (b'|', "|"), (b' ', "␣"), (1, "\\x01")];

pub(super) fn source(app: &App, source: &Source) -> Html {
    let id = source.id;
    let remove = app.sends(Action::RemoveSource(id));
    let status = match &source.status {
        Status::Waiting(_) => kit::note(say::reading()),
        Status::Read(content) => content_of(app, source, content),
        Status::Refused(error) => kit::error(error, "", &Callback::noop()),
        Status::Failed => html! { <p class="error" role="alert">{ say::failed() }</p> },
        Status::Cancelled => {
            kit::button("", say::read_again(), app.sends(Action::Inbox(Change::Correct(id, source.options.clone()))))
        }
    };
    html! {
        <li key={id}>
            <div class="heading">
                <b>{ if source.name.is_empty() { say::pasted() } else { &source.name } }</b>
                <small>{ number::size(source.blob.size()) }</small>
                { kit::icon_button(kit::CROSS, say::remove(), Some(remove)) }
            </div>
            <div class="understood">{ status }</div>
            { kit::details(say::correct(), corrections(app, source)) }
        </li>
    }
}

fn content_of(app: &App, source: &Source, content: &Content) -> Html {
    let is_in_use = app.inbox.sample().is_some_and(|(used, _)| used.id == source.id);
    let rows = match &content.sample {
        Some(sample) if is_in_use => rows_of(app, sample, content),
        Some(_) => kit::note(say::superseded()),
        None => Html::default(),
    };
    let parts = [
        html! { <p>{ kit::message(&content.reading.summary()) }</p> },
        content.reading.notes.iter().map(kit::remark).collect(),
        rows,
        problems(&say::ignored(content.reading.ignored.count), &content.reading.ignored),
    ];
    parts.into_iter().collect()
}

fn problems(title: &str, problems: &Problems) -> Html {
    let first: Vec<Message> = problems.messages().collect();
    if first.is_empty() { Html::default() } else { kit::details(title, kit::sentences(&first)) }
}

fn rows_of(app: &App, sample: &Arc<Sample>, content: &Content) -> Html {
    let count = match (sample.is_whole(), app.subject.tally_of_file()) {
        (true, _) => say::rows(sample.total),
        (false, Some(_)) => say::all_counted(sample.total),
        (false, None) => say::some_counted(sample.total, sample.len()),
    };
    let rows = match &sample.rows {
        SampleRows::Keys(keys) => html! {
            <>
                <p class="first-keys">{ for keys.iter().take(KEYS_SHOWN).map(|key| kit::key(&key[..key.len().min(100)])) }</p>
                if !content.structure.is_empty() {
                    <small>{ say::structure() }{ kit::basis(Basis::Measured) }</small>
                    { kit::sentences(&content.structure) }
                }
            </>
        },
        SampleRows::Columns(_) => columns(app, sample, &content.types),
    };
    let count = html! { <p class="count">{ count }</p> };
    [count, problems(&say::bad_rows(sample.skipped.count), &sample.skipped), rows].into_iter().collect()
}

/// Each column with its type and its first value. Choosing one makes it the key.
fn columns(app: &App, sample: &Arc<Sample>, types: &[String]) -> Html {
    let choose = |index: usize| {
        let (sample, draft) = (sample.clone(), app.draft.clone());
        app.dispatcher().reform(move |_| {
            Action::Edit(sample.start_from(&sample.columns()[index].0, &draft, has_only_borrowed_fields(&draft)))
        })
    };
    // A column is text until it is declared, whatever it looks like.
    let read_as = |name: &str, inferred: &str| {
        let declared = app.subject.model.design.fields.iter().find(|field| same_name(&field.name, name));
        let path = format!("fields.{}.type", declared.map_or(name, |field| &field.name));
        match app.draft.text(&path) {
            ty if !ty.is_empty() => html! { <small>{ type_name(&ty) }</small> },
            _ if inferred == "text" => html! { <small>{ type_name(inferred) }</small> },
            _ => kit::button(
                "quiet",
                &say::read_as(type_name(inferred)),
                app.sends(Action::Edit(vec![Edit::set(&path, inferred)])),
            ),
        }
    };
    html! {
        <>
            <small>{ say::choose_column() }</small>
            <div class="sample-columns">
                for (index, (name, cells)) in sample.columns().iter().enumerate().take(COLUMNS_SHOWN) {
                    { kit::button("", name, choose(index)) }
                    { read_as(name, &types[index]) }
                    <code>{ String::from_utf8_lossy(cells.get(0)).chars().take(60).collect::<String>() }</code>
                }
            </div>
            if app.subject.model.key.is_some() {
                <Describe />
            }
        </>
    }
}

/// Declares the key's fields as the sample has them, so that the design stands without it.
#[component]
fn Describe() -> Html {
    let app = use_app();
    let ticket = use_mut_ref(|| None::<Ticket>);
    let describe = move |_| {
        let dispatch = app.dispatcher().clone();
        let done = move |edits: Option<Vec<Edit>>| dispatch.emit(edits.map_or(Action::Crashed, Action::EditWhole));
        ticket.replace(Some(submit(&jobs::DESCRIBE, &app.subject, &(), Lane::Long, None, Box::new(done))));
        app.dispatch(Action::Pane(crate::state::Pane::Fields));
    };
    html! { <div><button type="button" title={say::describe_means()} onclick={describe}>{ say::describe() }</button></div> }
}

/// A choice among `labels`, by index. One that can be guessed has "Guess" first, as `None`.
fn choice(
    app: &App,
    source: &Source,
    label: &str,
    labels: Vec<String>,
    chosen: Option<usize>,
    set: fn(&mut Options, Option<usize>, &Source),
) -> Html {
    let listed = labels.into_iter().enumerate().map(|(index, label)| (index.to_string(), label));
    let options = [(String::new(), say::guess().to_owned())].into_iter().chain(listed).collect();
    let source = source.clone();
    let pick = app.dispatcher().reform(move |value: String| {
        let mut options = source.options.clone();
        set(&mut options, value.parse().ok(), &source);
        Action::Inbox(Change::Correct(source.id, options))
    });
    let value = chosen.map(|index| index.to_string()).unwrap_or_default();
    html! { <label class="input"><span>{ label }</span>{ kit::select(label, options, &value, pick) }</label> }
}

fn column_names(source: &Source) -> Vec<String> {
    source.content().map(|content| content.reading.columns.clone()).unwrap_or_default()
}

fn corrections(app: &App, source: &Source) -> Html {
    const NOTATIONS: [Notation; 3] = [Notation::Escaped, Notation::Hex, Notation::Plain];
    let given = &source.options;
    let owned = |labels: &[&str]| labels.iter().map(|&label| label.to_owned()).collect::<Vec<String>>();
    let formats = Format::ALL.iter().map(|format| plain(&format.title()).replace('`', "")).collect();
    let delimiter = DELIMITERS.iter().position(|known| Some(known.0) == given.delimiter);
    let key_columns = [owned(&[say::no_key_column()]), column_names(source)].concat();
    let key_column =
        given.key_column.as_ref().map(|name| key_columns.iter().position(|known| known == name).unwrap_or(0));
    let notation = Some(given.notation as usize).filter(|&index| index > 0);
    let (id, options) = (source.id, given.clone());
    let rename = app.dispatcher().reform(move |event: Event| {
        let names = browser::value(&event).split([',', '，']).map(|name| name.trim().to_owned()).collect::<Vec<_>>();
        Action::Inbox(Change::Correct(
            id,
            Options { names: if names == [""] { Vec::new() } else { names }, ..options.clone() },
        ))
    });
    let choices = [
        choice(
            app,
            source,
            say::format(),
            formats,
            Format::ALL.iter().position(|&known| Some(known) == given.format),
            |options, index, _| {
                options.format = index.map(|index| Format::ALL[index]);
            },
        ),
        choice(
            app,
            source,
            say::encoding(),
            Encoding::ALL.map(Encoding::label).to_vec(),
            Encoding::ALL.iter().position(|&known| Some(known) == given.encoding),
            |options, index, _| {
                options.encoding = index.map(|index| Encoding::ALL[index]);
            },
        ),
        choice(
            app,
            source,
            say::delimiter(),
            owned(&DELIMITERS.map(|known| known.1)),
            delimiter,
            |options, index, _| {
                options.delimiter = index.map(|index| DELIMITERS[index].0);
            },
        ),
        choice(
            app,
            source,
            say::header(),
            owned(&[say::no(), say::yes()]),
            given.header.map(usize::from),
            |options, index, _| {
                options.header = index.map(|index| index == 1);
            },
        ),
        choice(app, source, say::key_column(), key_columns, key_column, |options, index, source| {
            options.key_column =
                index.map(|index| column_names(source).get(index.wrapping_sub(1)).cloned().unwrap_or_default());
        }),
        choice(
            app,
            source,
            say::notation(),
            owned(&["\\xNN", say::hex(), say::as_typed()]),
            notation,
            |options, index, _| {
                options.notation = NOTATIONS[index.unwrap_or(0)];
            },
        ),
        choice(
            app,
            source,
            say::date_order(),
            owned(&[say::day_first(), say::month_first(), say::year_first()]),
            DateOrder::NAMED.iter().position(|&(known, _)| Some(known) == given.date_order),
            |options, index, _| {
                options.date_order = index.map(|index| DateOrder::NAMED[index].0);
            },
        ),
    ];
    html! {
        <div class="inputs">
            { for choices }
            <label class="input wide">
                <span>{ say::names() }</span>
                <input type="text" spellcheck="false" placeholder={column_names(source).join(", ")} onchange={rename} />
            </label>
        </div>
    }
}
