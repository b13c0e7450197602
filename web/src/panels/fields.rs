//! The fields that a key is made of.

use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::base::units;
use rowkey_core::data::sample::SampleRows;
use rowkey_core::design::{Declaration, FIELD_TYPES, is_field_name};
use rowkey_core::key;
use rowkey_core::key::fields::Field;
use rowkey_core::key::transform::{self, Offer};
use yew::prelude::*;

use super::Input;
use crate::browser;
use crate::kit::{self, Menu};
use crate::state::{Action, App, Switch, use_app};
use crate::words::fields as say;

const NEWEST_NAME: &str = ".fields > li:last-child input";

/// The settings that few fields need.
const FOLDED: [&str; 2] = ["top", "belongs_to"];

/// What a new field of each type is called, and settings that make it work at once.
const STARTERS: [(&str, &[(&str, &str)]); FIELD_TYPES.len()] = [
    ("name", &[("pattern", "[a-z]{8}")]),
    ("id", &[("min", "1"), ("max", "100000000")]),
    ("kind", &[("values", "a\nb\nc")]),
    ("uuid", &[]),
    ("serial", &[("from", "1")]),
    ("time", &[("from", "2025-01-01T00:00:00Z"), ("span", "30d")]),
    ("snowflake", &[("from", "2025-01-01T00:00:00Z"), ("span", "30d")]),
    ("ulid", &[("from", "2025-01-01T00:00:00Z"), ("span", "30d")]),
    ("address", &[("cidr", "10.0.0.0/8")]),
    ("price", &[("min", "0"), ("max", "9999.99"), ("scale", "2")]),
];

/// The name and the description of the type with this index in `FIELD_TYPES`.
fn describe_type(index: usize) -> (&'static str, &'static str) {
    match FIELD_TYPES[index].name {
        "text" => (say::text(), say::text_about()),
        "integer" => (say::integer(), say::integer_about()),
        "choice" => (say::choice(), say::choice_about()),
        "uuid" => ("UUID", say::uuid_about()),
        "sequence" => (say::sequence(), say::sequence_about()),
        "time" => (say::time(), say::time_about()),
        "snowflake" => (say::snowflake(), say::snowflake_about()),
        "ulid" => ("ULID", say::ulid_about()),
        "ip" => (say::ip(), say::ip_about()),
        "decimal" => (say::decimal(), say::decimal_about()),
        unnamed => (unnamed, ""),
    }
}

/// What a type is called in the page's language.
pub fn type_name(name: &str) -> &str {
    FIELD_TYPES.iter().position(|known| known.name == name).map_or(name, |index| describe_type(index).0)
}

fn starter(index: usize) -> Setting {
    let settings = STARTERS[index].1.iter().map(|&(name, value)| match name {
        "values" => (name, Setting::List(value.lines().map(Setting::from).collect())),
        _ => (name, Setting::typed(value)),
    });
    Setting::table([("type", FIELD_TYPES[index].name.into())].into_iter().chain(settings).collect())
}

fn entries(draft: &Draft) -> &[(String, Setting)] {
    if let Some(Setting::Table(entries)) = draft.get("fields") { entries } else { &[] }
}

pub fn add_field(app: &App) -> Html {
    html! { <span class="add-field">{ type_menu(app, say::add(), None) }</span> }
}

/// Offers to declare a field that the key names.
pub(super) fn declare_field(app: &App, name: &str) -> Html {
    if is_field_name(name) { type_menu(app, say::declare(), Some(name.to_owned())) } else { Html::default() }
}

/// A menu that adds a field of the chosen type. Unless it has a `name`, the user is taken to name it.
fn type_menu(app: &App, label: &'static str, name: Option<String>) -> Html {
    let app = app.clone();
    let item = move |index: usize| {
        let is_named = name.is_some();
        let name = name.clone().unwrap_or_else(|| free_name(&app.draft, STARTERS[index].0));
        let add = app.dispatcher().reform(move |_| {
            if is_named {
                browser::focus("#key".to_owned());
            } else {
                browser::focus(NEWEST_NAME.to_owned());
                browser::select(NEWEST_NAME.to_owned());
            }
            Action::Edit(vec![Edit::set(&format!("fields.{name}"), starter(index))])
        });
        let (label, about) = describe_type(index);
        kit::menu_item(label.into(), about.into(), add)
    };
    html! { <Menu {label} items={move |()| (0..FIELD_TYPES.len()).map(&item).collect::<Html>()} /> }
}

fn free_name(draft: &Draft, stem: &str) -> String {
    let mut names = (1..).map(|number| if number == 1 { stem.to_owned() } else { format!("{stem}{number}") });
    names.find(|name| entries(draft).iter().all(|entry| entry.0 != *name)).unwrap_or_default()
}

pub fn fields(app: &App) -> Html {
    let entries = entries(&app.draft);
    let note = match app.sample.as_ref().map(|sample| &sample.rows) {
        Some(SampleRows::Keys(_)) => Some(say::sample_of_keys()),
        Some(SampleRows::Columns(_)) => Some(say::sample_of_columns()),
        None => entries.is_empty().then(say::none),
    };
    html! {
        <div class="stack">
            { note.map(kit::note).unwrap_or_default() }
            <ul class="fields">{ for entries.iter().enumerate().map(|(index, entry)| field(app, index, &entry.0)) }</ul>
        </div>
    }
}

fn field(app: &App, index: usize, name: &str) -> Html {
    let path = format!("fields.{name}");
    let typed = app.draft.text(&format!("{path}.type"));
    let kind = FIELD_TYPES.iter().find(|kind| kind.name.eq_ignore_ascii_case(&typed));
    let is_timeless = kind.is_some_and(|kind| kind.name == "uuid") && app.draft.text(&format!("{path}.version")) != "7";
    let applies = |setting: &&Declaration| {
        let is_set = app.draft.get(&format!("{path}.{}", setting.name)).is_some();
        is_set || !(is_timeless && ["from", "span"].contains(&setting.name))
    };
    let settings = kind.map_or(&[][..], |kind| kind.settings).iter().filter(applies);
    let (folded, settings): (Vec<&Declaration>, Vec<&Declaration>) =
        settings.partition(|setting| FOLDED.contains(&setting.name));
    let has_folded = folded.iter().any(|setting| app.draft.get(&format!("{path}.{}", setting.name)).is_some());
    let declared = app.subject.model.design.fields.iter().find(|field| field.name == name);
    // The span's default follows from the table's size.
    let span = declared.and_then(Field::span).map(units::rough_duration);
    let box_for = |setting: &Declaration| match span.as_ref().filter(|_| setting.name == "span") {
        Some(span) => input(&path, setting).placeholder(span),
        None => input(&path, setting),
    };
    let [folded, settings] = [folded, settings].map(|some| some.into_iter().map(box_for).collect::<Vec<_>>());
    let is_skewed =
        app.draft.text(&format!("{path}.skew")).parse().is_ok_and(|skew: f64| skew > 0.0) && app.error.is_none();
    let types =
        (0..FIELD_TYPES.len()).map(|index| (FIELD_TYPES[index].name.to_owned(), describe_type(index).0.to_owned()));
    let (retyped, from) = (path.clone(), typed.clone());
    let retype = app.dispatcher().reform(move |to: String| {
        let fresh = starter(FIELD_TYPES.iter().position(|known| known.name == to).unwrap_or(0));
        Action::Switch(Switch { path: retyped.clone(), from: from.clone(), to, fresh })
    });
    let mut others = entries(&app.draft).to_vec();
    others.remove(index);
    let remove = app.dispatcher().reform(move |_| {
        browser::focus(".add-field button".to_owned());
        Action::Edit(vec![Edit::set("fields", Setting::Table(others.clone()))])
    });
    html! {
        <li key={format!("{} {index}", app.opened)} data-field={name.to_owned()} data-type={kind.map(|kind| kind.name)}>
            <div class="row">
                <Name name={name.to_owned()} />
                { kit::select(&say::type_of(name), types.collect(), &typed, retype) }
                { key_menu(app, name) }
                { kit::icon_button(kit::CROSS, &say::remove(name), Some(remove)) }
            </div>
            { super::error_at(app, &format!("{path}.type")) }
            { super::inputs(app, settings) }
            if let Some(field) = declared.filter(|_| is_skewed) {
                { kit::note(&say::top_value(field.top_share())) }
            }
            if !folded.is_empty() {
                <details class="fold shares" open={has_folded}>
                    <summary>{ say::shares() }</summary>{ super::inputs(app, folded) }
                </details>
            }
        </li>
    }
}

fn input(field: &str, setting: &Declaration) -> Input {
    let (label, hint) = match setting.name {
        "pattern" => (say::pattern(), Some(say::pattern_hint())),
        "distinct" => (say::distinct(), Some(say::distinct_hint())),
        "skew" => (say::skew(), Some(say::skew_hint())),
        "min" => (say::min(), None),
        "max" => (say::max(), None),
        "values" => (say::values(), None),
        "weights" => (say::weights(), None),
        "from" => (say::from(), None),
        "step" => (say::step(), None),
        "span" => (say::span(), Some(say::span_hint())),
        "zone" => (say::zone(), Some(say::zone_hint())),
        "version" => (say::version(), Some(say::version_hint())),
        "epoch" => (say::epoch(), Some(say::epoch_hint())),
        "workers" => (say::workers(), Some(say::workers_hint())),
        "cidr" => (say::cidr(), Some(say::cidr_hint())),
        "scale" => (say::scale(), Some(say::scale_hint())),
        "top" => (say::top(), Some(say::top_hint())),
        "belongs_to" => (say::belongs_to(), Some(say::belongs_to_hint())),
        unnamed => (unnamed, None),
    };
    let input = Input::declared(&format!("{field}.{}", setting.name), Some(setting), label);
    match hint {
        Some(hint) => input.hint(hint),
        None => input,
    }
}

/// The ways to put a field in the key, for people who do not know the key language.
fn key_menu(app: &App, name: &str) -> Html {
    let title = say::in_key_title(name);
    let app = app.clone();
    let name = name.to_owned();
    let items = move |()| {
        let old = app.draft.text("key");
        let fields = app.subject.fields();
        let regions = app.subject.model.regions.count();
        let field = fields.iter().position(|field| field.name == name);
        let offers = field.map(|field| transform::offers(&old, &fields, field, regions)).unwrap_or_default();
        if offers.is_empty() {
            return kit::menu_item(say::nothing_to_offer().into(), Html::default(), Callback::noop());
        }
        let item = |Offer { label, source, .. }| {
            let result = html! { <code>{ new_parts(&old, &source) }</code> };
            kit::menu_item(kit::message(&label), result, app.sends(Action::Edit(vec![Edit::set("key", source)])))
        };
        let without = transform::without(&old, &name).map(|source| {
            let edit = if source.is_empty() { Edit::remove("key") } else { Edit::set("key", source) };
            kit::menu_item(say::take_out().into(), Html::default(), app.sends(Action::Edit(vec![edit])))
        });
        offers.into_iter().map(item).chain(without).collect()
    };
    html! { <Menu label={say::in_key()} {title} {items} /> }
}

/// The parts of the key `new` that `old` lacks.
fn new_parts(old: &str, new: &str) -> String {
    let kept = key::part_spans(old);
    let parts = key::part_spans(new).into_iter().map(|part| part.of(new));
    parts.filter(|part| kept.iter().all(|kept| kept.of(old) != *part)).collect::<Vec<_>>().join(" + ")
}

#[derive(Properties, PartialEq)]
struct NameProps {
    name: String,
}

/// A field's name. It is renamed everywhere when the box is left, since half-typed names could clash.
#[component]
fn Name(NameProps { name }: &NameProps) -> Html {
    let app = use_app();
    // What is being typed, and the name that it replaces.
    let typing = use_state(|| None::<(String, String)>);
    let text = typing.as_ref().filter(|typing| typing.1 == *name).map_or(name, |typing| &typing.0);
    let wanted = text.trim();
    let problem = if wanted == name {
        None
    } else if entries(&app.draft).iter().any(|entry| entry.0 == wanted) {
        Some(say::name_taken())
    } else {
        (!is_field_name(wanted)).then(say::name_rule)
    };
    let setter = typing.setter();
    let old = name.clone();
    let oninput = move |event: InputEvent| setter.set(Some((browser::value(&event), old.clone())));
    let setter = typing.setter();
    let (old, new) = (name.clone(), wanted.to_owned());
    let for_change = app.clone();
    let onchange = move |_| {
        if problem.is_none() {
            setter.set(None);
            for_change.dispatch(Action::RenameField(old.clone(), new.clone()));
        }
    };
    html! {
        <>
            <input type="text" aria-label={say::name()} value={text.clone()} aria-invalid={problem.map(|_| "true")}
                spellcheck="false" autocomplete="off" autocapitalize="off" {oninput} {onchange} />
            if let Some(problem) = problem {
                <p class="error" role="alert">{ kit::prose(problem) }</p>
            }
        </>
    }
}
