//! Rowkey Lab's page. It draws what `rowkey-core` works out, and the same module serves its workers.
#![allow(dead_code, unused_imports)]

mod browser;
mod frame;
mod header;
mod kit;
mod panels;
mod root;
mod shared;
mod state;
mod tabs;
mod undo;
mod words;
mod work;

use rowkey_core::{Lang, examples};

use crate::root::{Props, Root};
use crate::state::Start;

fn main() {
    console_error_panic_hook::set_once();
    if web_sys::window().is_none() {
        return work::worker::start();
    }
    let start = Start { draft: examples::ALL[0].draft(), lang: browser_lang(), theme: None };
    let host = browser::find("#app").expect("index.html has #app");
    yew::Renderer::<Root>::with_root_and_props(host.into(), Props { start }).render();
}

/// The first of the browser's languages that the page speaks.
fn browser_lang() -> Lang {
    let tags = browser::window().navigator().languages();
    tags.iter().find_map(|tag| Lang::from_tag(&tag.as_string()?)).unwrap_or_default()
}
