//! The table's future: its writes, its growth and its storage.

#[path = "../support/mod.rs"]
mod support;

mod blocks;
mod splitting;
