//! Turns what Trunk built into the site's few files, and those into the single file.

use std::env;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use sha2::{Digest, Sha256};

use crate::modules::{Module, Profile};
use crate::run::{files, read, read_text, root, write};
use crate::{Result, sizes};

pub const SINGLE_FILE: &str = "rowkey-lab.html";
pub const PAGE_FILE: &str = "app.bin";
pub const ENGINE_FILE: &str = "engine.bin";
pub const ELEMENT_FILE: &str = "rowkey-lab.js";

/// Trunk's `post_build` hook. Leaves the site's files in its staging folder.
pub fn after_trunk(_: &[String]) -> Result {
    let profile = Profile::of_trunk()?;
    let stage = PathBuf::from(env::var_os("TRUNK_STAGING_DIR").ok_or("Trunk named no staging folder")?);
    let page = Module::page(&stage);
    sizes::check_split(&page.named_wasm()?)?;
    let engine = Module::engine(profile)?;

    let packed_page = page.packed(profile)?;
    let packed_engine = engine.packed(profile)?;
    let script = script(&page, &engine, &packed_engine)?;
    let styles = styles()?;
    page.remove()?;

    // A cache must never pair the script of one build with the wasm of another.
    let mut build = DefaultHasher::new();
    for part in [&packed_page, script.as_bytes(), styles.as_bytes()] {
        build.write(part);
    }
    let html = read_text(&stage.join("index.html"))?.replace("?build", &format!("?{:08x}", build.finish() as u32));
    write(&stage.join("index.html"), replace_tag(&html, "data-trunk", ">", "")?)?;
    write(&stage.join(PAGE_FILE), packed_page)?;
    write(&stage.join(ENGINE_FILE), packed_engine)?;
    write(&stage.join("app.js"), script)?;
    write(&stage.join("app.css"), styles)?;
    write(&stage.join(ELEMENT_FILE), compact(&loader_file("element.js")?))
}

fn loader_file(name: &str) -> Result<String> {
    read_text(&root().join("web/loader").join(name))
}

/// The loader, behind the constants that `web/loader/globals.d.ts` declares.
fn script(page: &Module, engine: &Module, packed_engine: &[u8]) -> Result<String> {
    let parts = [
        format!("const pageBindings = {};", page.glue_function()?),
        format!("const engineBindings = {};", engine.glue_function()?),
        format!("const ENGINE_INTEGRITY = \"sha256-{}\";", BASE64.encode(Sha256::digest(packed_engine))),
        loader_file("store.js")?,
        loader_file("loader.js")?,
    ];
    Ok(compact(&format!("{{\n{}}}", parts.join("\n"))))
}

fn styles() -> Result<String> {
    let mut styles = String::new();
    for sheet in files(&root().join("web/styles"), ".css")? {
        styles += &compact(&read_text(&sheet)?);
    }
    Ok(styles)
}

/// Writes the site in `dist` as one file.
pub fn single_file(dist: &Path) -> Result {
    let script = read_text(&dist.join("app.js"))?;
    let styles = read_text(&dist.join("app.css"))?;
    if script.contains("</script") || script.contains("<!--") || styles.contains("</style") {
        return Err("the script or the styles hold text that would end their element early".into());
    }
    // Browsers parse an element's plain text faster than a script's.
    let inline = |name: &str| -> Result<String> {
        Ok(format!("<div id=\"{name}\" hidden>{}</div>", BASE64.encode(read(&dist.join(name))?)))
    };
    // The engine comes last, so that the page can start while that is still arriving.
    let scripts = format!("{}\n<script>{script}</script>\n{}", inline(PAGE_FILE)?, inline(ENGINE_FILE)?);
    let html = read_text(&dist.join("index.html"))?;
    let html = replace_tag(&html, "app.css", ">", &format!("<style>{styles}</style>"))?;
    write(&dist.join(SINGLE_FILE), replace_tag(&html, "app.js", "</script>", &scripts)?)
}

/// `html` with something else in place of the tag that holds `text` and ends in `end`.
fn replace_tag(html: &str, text: &str, end: &str, with: &str) -> Result<String> {
    let missing = || format!("no tag in index.html holds {text}");
    let (before_text, after_text) = html.split_once(text).ok_or_else(missing)?;
    let (before_tag, _) = before_text.rsplit_once('<').ok_or_else(missing)?;
    let (_, after_tag) = after_text.split_once(end).ok_or_else(missing)?;
    Ok([before_tag, with, after_tag].concat())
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
