//! How the table is pre-split, and the split keys that result.

use std::rc::Rc;

use rowkey_core::base::bytes;
use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::design::Choice;
use rowkey_core::design::splits::Method;
use rowkey_core::output::statements::shell;
use yew::prelude::*;

use super::Input;
use super::fitting::Fitting;
use crate::kit;
use crate::state::{Action, App, Switch, use_app};
use crate::words::settings as say;

/// This many split keys are more than the line has room for.
const KEYS_SHOWN: usize = 24;

#[component]
pub fn SplitsPanel() -> Html {
    let app = use_app();
    let (model, _) = app.sized();
    // The typed method counts even while the design has an error, since it may be this method's settings that are missing.
    let method = Method::typed_in(&app.draft).unwrap_or(model.design.splits.method);
    let options = Method::ALL.iter().map(|&method| (method.name().to_owned(), describe(method).0.to_owned())).collect();
    let draft = app.draft.clone();
    let choose = app.dispatcher().reform(move |to: String| {
        Action::Switch(Switch {
            path: "splits".to_owned(),
            from: method.name().to_owned(),
            fresh: first_use(&draft, &to),
            to,
        })
    });
    let counted =
        !matches!(method, Method::None | Method::Manual | Method::Buckets) || app.error_in("splits.regions").is_some();
    let regions = Input::new("splits.regions", say::regions()).hint(say::regions_hint());
    let bounds =
        || super::inputs(&app, vec![Input::new("splits.first", say::first()), Input::new("splits.last", say::last())]);
    let settings = match method {
        Method::Hex | Method::Decimal | Method::Uniform => kit::details(say::bounds(), bounds()),
        Method::Range => bounds(),
        Method::Manual => Input::new("splits.keys", say::keys()).lines(|key| Setting::from(key)).view(&app),
        Method::None | Method::Buckets | Method::Fitted => Html::default(),
    };
    let body = html! {
        <>
            <div class="inputs">
                <label class="input"><span>{ say::method() }</span>{ kit::select(say::method(), options, method.name(), choose) }</label>
                { super::error_at(&app, "splits.method") }
                if counted {
                    { regions.placeholder(&model.regions.count().to_string()).view(&app) }
                }
            </div>
            { kit::note(describe(method).1) }
            { settings }
            <Fitting />
            { split_keys(&app) }
        </>
    };
    html! { <div class="splits">{ kit::section(say::splits(), Html::default(), body) }</div> }
}

fn describe(method: Method) -> (&'static str, &'static str) {
    match method {
        Method::None => (say::none(), say::none_about()),
        Method::Hex => (say::hex(), say::hex_about()),
        Method::Decimal => (say::decimal(), say::decimal_about()),
        Method::Uniform => (say::uniform(), say::uniform_about()),
        Method::Range => (say::range(), say::range_about()),
        Method::Manual => (say::manual(), say::manual_about()),
        Method::Buckets => (say::buckets(), say::buckets_about()),
        Method::Fitted => (say::fitted(), say::fitted_about()),
    }
}

/// One method's bounds mean something else to the next, and keys that were typed were not fitted.
fn first_use(draft: &Draft, method: &str) -> Setting {
    let mut edits = vec![Edit::remove("splits.first"), Edit::remove("splits.last"), Edit::set("splits.method", method)];
    if method != Method::Manual.name() {
        edits.push(Edit::remove("splits.keys"));
    }
    draft.with(&edits).get("splits").cloned().expect("its method was just set")
}

fn split_keys(app: &App) -> Html {
    let (model, is_current) = app.sized();
    let splits = model.regions.splits();
    if splits.is_empty() {
        return Html::default();
    }
    let shown: Vec<String> =
        splits.iter().take(KEYS_SHOWN).map(|key| bytes::to_text(&key[..key.len().min(64)])).collect();
    let model = model.clone();
    html! {
        <div class={classes!("split-keys", (!is_current).then_some("stale"))}>
            <small>{ say::split_keys(splits.len()) }</small>
            <code>{ shown.join("  ") }</code>
            { kit::copy_button("quiet", say::copy_keys(), Rc::new(move || shell::splits_file(&model.regions))) }
        </div>
    }
}
