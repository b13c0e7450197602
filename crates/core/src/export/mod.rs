//! Statements and code to paste.

pub mod shell;
