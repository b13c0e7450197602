//! The Sample pane: one place to paste or drop anything.

pub mod inbox;
mod pane;
pub mod stream;
mod views;

pub use pane::SamplePane;
