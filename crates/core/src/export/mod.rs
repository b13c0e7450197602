//! Statements and code to paste.
