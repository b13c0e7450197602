//! The top component: it holds the state, keeps the rows counted, and applies language, theme and undo keys.

mod addressed;
mod frame;
mod header;
mod help;
mod ways;

use wasm_bindgen::JsCast;
use web_sys::EventTarget;
use yew::prelude::*;

use self::addressed::Addressed;
use crate::browser::{self, Listener};
use crate::shared::Shared;
use crate::state::{Action, App, Start, State, Theme};
use crate::words;
use crate::worker::count::Count;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub start: Start,
}

#[component]
pub fn Root(Props { start }: &Props) -> Html {
    let state = use_reducer(|| State::new(start));
    let dispatcher = state.dispatcher();
    let dispatch = use_callback((), move |action, ()| {
        browser::expect_render();
        dispatcher.dispatch(action);
    });
    use_effect(browser::note_render);
    let app = App::new(Shared::new(State::clone(&state)), dispatch.clone());
    words::set_lang(app.lang);
    crate::kit::set_rows(app.rows());

    // A memo, unlike an effect, sets the workers going before the page is drawn.
    use_memo(app.subject.clone(), |subject| Count::start(subject, &dispatch.reform(Action::from)));
    use_memo((app.lang, app.shown_theme()), |&(lang, theme)| dress(lang.tag(), theme));
    use_memo((), |()| listen(&dispatch));
    html! { <ContextProvider<App> context={app}><Addressed /></ContextProvider<App>> }
}

fn listen(dispatch: &Callback<Action>) -> [Listener; 2] {
    let on_key = dispatch.clone();
    let on_scheme = dispatch.clone();
    let key = move |event: Event| {
        if let Some(action) = event.dyn_ref().and_then(undo_key) {
            event.prevent_default();
            on_key.emit(action);
        }
    };
    let scheme: EventTarget = browser::dark_scheme().map_or_else(|| browser::document().into(), Into::into);
    [
        Listener::new(&browser::document(), "keydown", Box::new(key)),
        Listener::new(&scheme, "change", Box::new(move |_| on_scheme.emit(Action::SystemTheme(Theme::system())))),
    ]
}

/// Undo and redo act on the design, except in a box that is not part of it.
fn undo_key(event: &KeyboardEvent) -> Option<Action> {
    let own_box = browser::target(event)?.matches(":is(input, textarea):not([data-path])").unwrap_or(false);
    if own_box || event.alt_key() || event.is_composing() || !(event.ctrl_key() || event.meta_key()) {
        return None;
    }
    match event.key().as_str() {
        "z" | "Z" if event.shift_key() => Some(Action::Redo),
        "z" | "Z" => Some(Action::Undo),
        "y" if event.ctrl_key() => Some(Action::Redo),
        _ => None,
    }
}

fn dress(lang: &str, theme: Theme) {
    if let Some(root) = browser::find("html") {
        root.set_lang(lang);
        browser::log_failure(root.set_attribute("data-theme", theme.name()));
    }
}
