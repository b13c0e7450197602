//! Turns what Trunk built into the site's few files, and those into the single file.

use std::hash::{DefaultHasher, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use base64::Engine;
use lzma_rust2::{LzmaOptions, LzmaWriter};

use crate::run::{command, files, read, read_text, root, run, write};
use crate::{Result, tools};

pub const SINGLE_FILE: &str = "rowkey-lab.html";

/// The wasm features that Rust's target uses. wasm-opt cannot tell once the names are stripped.
const FEATURES: &str = "--enable-simd --enable-bulk-memory --enable-nontrapping-float-to-int --enable-sign-ext \
                        --enable-mutable-globals --enable-reference-types --enable-multivalue";

/// Trunk's `post_build` hook. Leaves the site's five files in its staging folder.
pub fn after_trunk(_: &[String]) -> Result {
    let stage = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("only Trunk can run `bundle`")?);
    let wasm = stage.join("app.bin");
    fs::rename(stage.join("rowkey-web_bg.wasm"), &wasm)?;
    if env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "release") {
        optimise(&wasm)?;
        write(&wasm, pack(&read(&wasm)?)?)?;
    }

    let glue_file = stage.join("rowkey-web.js");
    let loader_file = |name| read_text(&root().join("web/loader").join(name));
    let (glue, loader) = (read_text(&glue_file)?, loader_file("lzma.js")? + &loader_file("loader.js")?);
    fs::remove_file(glue_file)?;
    // The glue is a function of its own so that the loader can hand its source to a worker.
    let script = compact(&format!("{{\nconst bindings = () => {{\n{glue}\nreturn wasm_bindgen;\n}};\n{loader}}}"));
    let sheets: Result<Vec<String>> = files(&root().join("web/styles"), ".css")?.iter().map(|f| read_text(f)).collect();
    let styles = compact(&sheets?.join("\n"));

    // A cache must never pair the script of one build with the wasm of another.
    let mut build = DefaultHasher::new();
    for part in [&read(&wasm)?, script.as_bytes(), styles.as_bytes()] {
        build.write(part);
    }
    let page = read_text(&stage.join("index.html"))?.replace("?build", &format!("?{:08x}", build.finish() as u32));
    write(&stage.join("app.js"), script)?;
    write(&stage.join("app.css"), styles)?;
    write(&stage.join("rowkey-lab.js"), compact(&loader_file("element.js")?))?;
    write(&stage.join("index.html"), replace_tag(&page, "data-trunk", ">", "")?)
}

/// Shrinks a wasm file in place.
pub fn optimise(wasm: &Path) -> Result {
    let flags = format!("-Oz --strip-debug --strip-producers {FEATURES}");
    run(command(tools::WASM_OPT.get()?, &flags).arg(wasm).arg("-o").arg(wasm))
}

/// A `.lzma` file, with the only settings that `web/loader/lzma.js` reads.
fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions { lc: 3, lp: 0, pb: 0, nice_len: 273, depth_limit: 512, ..LzmaOptions::with_preset(6) };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// Writes the site in `dist` as one file.
pub fn single_file(dist: &Path) -> Result {
    let wasm = base64::engine::general_purpose::STANDARD.encode(read(&dist.join("app.bin"))?);
    let (script, styles) = (read_text(&dist.join("app.js"))?, read_text(&dist.join("app.css"))?);
    if script.contains("</script") || script.contains("<!--") || styles.contains("</style") {
        return Err("the script or the styles hold text that would end their element early".into());
    }
    let page = read_text(&dist.join("index.html"))?;
    let page = replace_tag(&page, "app.css", ">", &format!("<style>{styles}</style>"))?;
    let scripts = format!("<script id=\"wasm\" type=\"text/plain\">{wasm}</script>\n<script>{script}</script>");
    write(&dist.join(SINGLE_FILE), replace_tag(&page, "app.js", "</script>", &scripts)?)
}

/// `page` with something else in place of the tag that holds `text` and ends in `end`.
fn replace_tag(page: &str, text: &str, end: &str, with: &str) -> Result<String> {
    let around = page.split_once(text).and_then(|(before, after)| before.rsplit_once('<').zip(after.split_once(end)));
    let ((before, _), (_, after)) = around.ok_or(format!("no tag in index.html holds {text}"))?;
    Ok([before, with, after].concat())
}

/// Drops indentation and comments that have their lines to themselves. Compression does the rest.
fn compact(source: &str) -> String {
    let mut kept = String::new();
    let mut in_comment = false;
    for mut line in source.lines().map(str::trim) {
        if in_comment || line.starts_with("/*") {
            in_comment = !line.contains("*/");
            line = line.split_once("*/").map_or("", |(_, code)| code.trim());
        }
        if !line.is_empty() && !line.starts_with("//") {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compacting_keeps_code_that_shares_a_line_with_a_comment() {
        let source = "/**\n * Why.\n */\n  a(\"http://x\"); // tail\n\n  // whole line\n/* lead */ b();";
        assert_eq!(compact(source), "a(\"http://x\"); // tail\nb();\n");
    }
}
