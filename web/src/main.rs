//! Rowkey Lab's page. It draws what `rowkey-core` works out, and the same module serves its workers.

mod browser;
mod frame;
mod header;
mod kit;
mod panels;
mod root;
mod sample;
mod share;
mod shared;
mod state;
mod tabs;
mod undo;
mod words;
mod work;

use crate::root::{Props, Root};

fn main() {
    console_error_panic_hook::set_once();
    if web_sys::window().is_none() {
        return work::worker::start();
    }
    let start = share::start();
    let host = browser::find("#app").expect("index.html has #app");
    yew::Renderer::<Root>::with_root_and_props(host.into(), Props { start }).render();
}
