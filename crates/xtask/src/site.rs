//! Serving and building the site with Trunk.

use std::env;
use std::path::Path;
use std::process::Command;

use crate::run::{command, files, read, root, run, step};
use crate::{Result, bundle, tools};

const SITE_BUDGET: usize = 750_000;
const SINGLE_FILE_BUDGET: usize = 1_200_000;

/// The header and trailer that gzip puts around a deflate stream.
const GZIP_FRAME: usize = 18;

pub fn serve(arguments: &[String]) -> Result {
    let mut trunk = trunk("serve")?;
    step("Building the app. Trunk prints its address when it is ready");
    run(trunk.args(arguments))
}

pub fn build(arguments: &[String]) -> Result {
    let single_file = match arguments {
        [] => false,
        [flag] if flag == "--single-file" => true,
        _ => return Err("`build` takes only --single-file".into()),
    };
    run(&mut trunk("build --log warn")?)?;
    if single_file { bundle::single_file(&root().join("dist")) } else { Ok(()) }
}

pub fn dist(_: &[String]) -> Result {
    // A missing wasm-opt should show before the long build, not after it.
    tools::WASM_OPT.get()?;
    let mut trunk = trunk("build --release --log warn")?;
    step("Building the optimised site");
    run(&mut trunk)?;
    let dist = root().join("dist");
    bundle::single_file(&dist)?;
    check_sizes(&dist)
}

fn trunk(arguments: &str) -> Result<Command> {
    tools::wasm_target()?;
    let bindgen = tools::WASM_BINDGEN.get()?;
    // Trunk downloads its own wasm-bindgen unless the right one is on PATH.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(bindgen.parent().map(Path::to_path_buf).into_iter().chain(env::split_paths(&path)))?;
    let mut trunk = command(tools::TRUNK.get()?, arguments);
    // Trunk refuses to start on the usual NO_COLOR=1: it wants `true` or `false`.
    trunk.arg("--skip-version-check").env("PATH", path).env_remove("NO_COLOR");
    // Trunk's own backtrace would bury the compiler's errors.
    trunk.env("RUST_LIB_BACKTRACE", "0");
    Ok(trunk)
}

fn check_sizes(dist: &Path) -> Result {
    let (mut site, mut single_file) = (0, 0);
    println!("{:20} {:>10} {:>10}", "dist/", "bytes", "gzipped");
    for file in files(dist, "")? {
        let (name, bytes) = (file.file_name().unwrap_or_default().to_string_lossy(), read(&file)?);
        let gzipped = miniz_oxide::deflate::compress_to_vec(&bytes, 9).len() + GZIP_FRAME;
        println!("{name:20} {:>10} {gzipped:>10}", bytes.len());
        if name == bundle::SINGLE_FILE {
            single_file = bytes.len();
        } else {
            site += gzipped;
        }
    }
    let sizes = [("The site, gzipped", site, SITE_BUDGET), ("The single file", single_file, SINGLE_FILE_BUDGET)];
    for (what, size, budget) in sizes {
        println!("{what}: {} KB of at most {} KB", size.div_ceil(1000), budget / 1000);
    }
    match sizes.iter().find(|(_, size, budget)| size > budget) {
        Some((what, size, budget)) => Err(format!("{what}: {} bytes over budget", size - budget).into()),
        None => Ok(()),
    }
}
