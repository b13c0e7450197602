//! Runs the built `rowkey` as a user would, from the repository's root.

mod advice;
mod basics;
mod changes;
mod collisions;
mod export;
mod findings;
mod future;
mod gate;
mod import;
mod incident;
mod listed;
mod load;
mod query;
mod reading;
mod review;
mod tables;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    /// Standard output, which must be nothing but JSON.
    #[track_caller]
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

fn rowkey(arguments: &[&str]) -> Run {
    rowkey_reading(arguments, b"")
}

fn rowkey_reading(arguments: &[&str], input: &[u8]) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_rowkey"))
        .args(arguments)
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its arguments reads nothing, which breaks the pipe.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// The path of a file that holds this text, and is named after it.
fn saved(text: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (text, std::thread::current().name()).hash(&mut hasher);
    let path = format!("{}/{:016x}", env!("CARGO_TARGET_TMPDIR"), hasher.finish());
    std::fs::write(&path, text).unwrap();
    path
}

/// The path of a design on eight hex regions. Each field is a line of `[fields]`.
fn design(key: &str, fields: &[&str], more: &str) -> String {
    let fields = fields.join("\n");
    saved(&format!(
        "version = 1\nkey = '{key}'\nsplits = {{ method = 'hex', regions = 8 }}\n{more}\n[fields]\n{fields}\n"
    ))
}
