//! How a table splits, flushes and compacts as it grows.
