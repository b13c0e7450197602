//! Reads what users paste or drop.
