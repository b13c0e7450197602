//! The npm package, and the slow tests of everything that is handed to users.

use std::fs;

use crate::run::{command, files, root, run, step};
use crate::tools::{self, FIREFOX, WASM};
use crate::{Result, bundle, checks, site};

pub fn npm(arguments: &[String]) -> Result {
    let (profile, folder) = match arguments {
        [] => ("web", "web"),
        [flag] if flag == "--unoptimised" => ("dev", "debug"),
        _ => return Err("`npm` takes only --unoptimised".into()),
    };
    tools::wasm_target()?;
    let (root, bindgen) = (root(), tools::WASM_BINDGEN.get()?);
    let out = root.join("target/npm");
    let package = out.join("package");
    let _ = fs::remove_dir_all(&out);

    step("Building the JavaScript package");
    // Named outright, since a cargo setting may put the build elsewhere.
    let build = format!("build --package rowkey-wasm --target {WASM} --profile {profile} --target-dir target");
    run(&mut command("cargo", &build))?;
    let wasm = format!("target/{WASM}/{folder}/rowkey_wasm.wasm");
    run(command(bindgen, &format!("{wasm} --target web --no-typescript --out-name rowkey --out-dir")).arg(&package))?;
    if profile == "web" {
        bundle::optimise(&package.join("rowkey_bg.wasm"))?;
    }
    for file in files(&root.join("crates/wasm/js"), "")?.into_iter().chain([root.join("LICENSE")]) {
        fs::copy(&file, package.join(file.file_name().unwrap_or_default()))?;
    }
    fs::copy(root.join("docs/javascript.md"), package.join("README.md"))?;
    run(command("npm", concat!("pkg set version=", env!("CARGO_PKG_VERSION"))).current_dir(&package))?;
    run(command("npm", "pack --loglevel warn --pack-destination ..").current_dir(&package))
}

/// Uses the `dist/` that `test` or `dist` has just built, if there is one.
pub fn test(_: &[String]) -> Result {
    let mut tests = checks::node_test("tests/packaging")?;
    tests.env(FIREFOX.variable, FIREFOX.get()?).env("MKDOCS", tools::python_tools()?.join("mkdocs"));
    if !root().join("dist").join(bundle::SINGLE_FILE).is_file() {
        site::dist(&[])?;
    }
    npm(&[])?;
    step("Trying the npm package, `cargo install`, MkDocs and Firefox");
    run(&mut tests)
}
