//! `cargo xtask`: sets up, serves, builds and checks Rowkey Lab. Each command gets the tools that it lacks.

mod bench;
mod bundle;
mod checks;
mod conformance;
mod packages;
mod run;
mod site;
mod tools;

use std::env;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A name, a line of help, and what to do with the arguments that follow the name.
type Task = (&'static str, &'static str, fn(&[String]) -> Result);

const TASKS: &[Task] = &[
    ("serve", "Opens the app on loopback and rebuilds it on change. Takes Trunk's flags", site::serve),
    ("build", "Builds an unoptimised site in dist/. --single-file adds dist/rowkey-lab.html", site::build),
    ("dist", "Builds the optimised site and dist/rowkey-lab.html, and checks their sizes", site::dist),
    ("test", "Runs the Rust tests, then the browser tests on a new dist/", checks::test),
    (
        "conformance",
        "Runs the exports on real Java, Python, Spark and HBase. Takes those names",
        conformance::conformance,
    ),
    ("bench", "Times the engine and the page beside Java and Python. Takes names from bench/", bench::bench),
    ("lint", "Runs the formatters' checks, the linters and the type checkers", checks::lint),
    ("npm", "Packs the JavaScript package into target/npm/", packages::npm),
    ("packaging", "Tries dist/, the npm package and `cargo install` as their users would", packages::test),
    ("bundle", "Joins the loader, the styles and the wasm. Trunk calls this", bundle::after_trunk),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let name = arguments.first().map_or("help", String::as_str);
    let Some((_, _, task)) = TASKS.iter().find(|task| task.0 == name) else {
        println!("Usage: cargo xtask COMMAND\n");
        for (name, help, _) in TASKS {
            println!("  {name:12} {help}");
        }
        return if matches!(name, "help" | "--help" | "-h") { ExitCode::SUCCESS } else { ExitCode::from(2) };
    };
    match task(&arguments[1..]) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
