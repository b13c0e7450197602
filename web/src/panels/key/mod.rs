//! The key: its expression, and what it gives.

mod editor;
mod preview;
mod reference;

use yew::prelude::*;

use crate::kit;
use crate::state::use_app;
use crate::words::key as say;

#[component]
pub fn KeyPanel() -> Html {
    let app = use_app();
    let unused = app.subject.model.key.is_none() && app.subject.model.design.key.is_some();
    html! {
        <section class="key">
            <label for="key">{ say::key() }</label>
            <editor::Editor />
            <reference::Reference />
            <preview::Preview />
            if unused {
                { kit::note(say::sample_has_keys()) }
            }
        </section>
    }
}
