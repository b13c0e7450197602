//! Sections, and results that are waited for.

use yew::prelude::*;

use crate::words::kit as say;

/// A titled block. `tools` go at the right of the title, and may be `Html::default()`.
pub fn section(title: &str, tools: Html, body: Html) -> Html {
    html! {
        <section class="section">
            <div class="heading"><h2>{ title }</h2>{ tools }</div>
            { body }
        </section>
    }
}

/// What a component returns when it has nothing to show. With no node at all, Yew takes the component's
/// place from its next sibling, and panics if that goes in the same render as something before it comes.
pub fn nothing() -> Html {
    "".into()
}

/// A block that starts folded.
pub fn details(title: &str, body: Html) -> Html {
    html! { <details class="fold"><summary>{ title }</summary>{ body }</details> }
}

/// A result, which is dimmed if a newer one is long in coming.
pub fn awaited(result: Option<Html>, pending: bool) -> Html {
    let absent = || html! { <p class="note absent">{ if pending { say::working() } else { say::crashed() } }</p> };
    html! { <div class="awaited" aria-busy={pending.then_some("true")}>{ result.unwrap_or_else(absent) }</div> }
}
