//! What a design does to its rows, and what is wrong with that.

pub mod balance;
pub mod diagnosis;
mod groups;
pub mod growth;
pub mod periods;
pub mod read_load;
pub mod reads;
pub mod report;
pub mod storage;
pub mod wide_rows;
pub mod working_set;
pub mod write_load;
pub mod writes;
