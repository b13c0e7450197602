//! What a row weighs on disk, in the block cache and in the memstore, measured by encoding and
//! compressing real blocks.

mod block;
mod cell;
mod file;

pub use block::{Block, Extras};
pub use cell::{CELL_OVERHEAD, Cell, PUT, heap_size};
pub use file::{File, on_disk};
