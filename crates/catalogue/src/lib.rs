//! Checks a message catalogue and turns it into Rust. Build scripts call this, so a missing
//! translation or a wrong placeholder fails the build.
//!
//! A catalogue is a folder with one subfolder for each language and one file in it for each area.
//! English declares a message's parameters, and every translation must use all of them:
//!
//! ```text
//! en/balance.txt        empty(count, share) = {count} {count|region holds|regions hold} under {share:%}.
//! zh-Hans/balance.txt   empty = {count} 个 Region 的占比低于 {share:%}。
//! ```
//!
//! | Placeholder | Prints |
//! |---|---|
//! | `{x}` | Text, another message, a list, or a number with its digits grouped |
//! | `{x:plain}` | A number without grouping |
//! | `{x:0}`, `{x:1}`, `{x:2}` | A number with that many decimals |
//! | `{x:about}` | A number to three significant digits |
//! | `{x:%}`, `{x:size}`, `{x:duration}` | A fraction of 1, bytes, milliseconds |
//! | `{x\|one\|many}` | The word that fits the number |
//!
//! `{{` is a brace, and backticks mark code.

mod parse;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const LANGUAGES: [&str; 3] = ["en", "zh-Hans", "zh-Hant"];

/// A message in every language, with its placeholders numbered.
struct Message {
    area: String,
    name: String,
    parameters: Vec<String>,
    texts: Vec<String>,
}

impl Message {
    /// FNV-1a of the message's code. Unlike an index it does not move when a message is added, so
    /// incremental builds stay small.
    fn id(&self) -> u32 {
        let code = format!("{}.{}", self.area, self.name);
        code.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }

    fn function(&self, returns: &str, body: &str) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(|p| format!("{p}: impl Into<super::Arg>")).collect();
        format!("pub(crate) fn {}({}) -> {returns} {{ {body} }}\n", self.name, parameters.join(", "))
    }

    fn arguments(&self) -> String {
        self.parameters.iter().map(|p| format!("{p}.into()")).collect::<Vec<_>>().join(", ")
    }
}

/// Writes `words.rs` for the core: a module for each area, with a function for each message that
/// returns it as data, and the tables `IDS`, `SIGNATURES` and `TEXTS`, which have a line for each.
pub fn generate_messages(folder: &str) {
    let messages = load_or_exit(folder);
    let mut code = modules(&messages, |message| {
        let body = format!("super::Message::new({}, vec![{}])", message.id(), message.arguments());
        message.function("super::Message", &body)
    });
    let ids: Vec<u32> = messages.iter().map(Message::id).collect();
    let repeated = (0..ids.len()).find(|&index| ids[..index].contains(&ids[index]));
    assert!(repeated.is_none(), "two messages hash alike: rename {:?}", repeated.map(|i| &messages[i].name));
    let lines = |line: &dyn Fn(&Message) -> String| messages.iter().map(line).collect::<Vec<_>>().join("\n");
    let signatures = lines(&|m| format!("{}.{} {}", m.area, m.name, m.parameters.join(" ")));
    let texts: Vec<String> = (0..LANGUAGES.len()).map(|language| lines(&|m| m.texts[language].clone())).collect();
    let _ = writeln!(code, "static IDS: &[u32] = &{ids:?};");
    let _ = writeln!(code, "static SIGNATURES: &str = {signatures:?};");
    let _ = writeln!(code, "static TEXTS: [&str; 3] = {texts:?};");
    write(&code);
}

/// Writes `words.rs` for the page: functions that return a label in the current language, through
/// `pick(texts) -> &'static str` and `fill(texts, args) -> String`, which the page defines. `texts`
/// has a line for each language.
pub fn generate_labels(folder: &str) {
    write(&modules(&load_or_exit(folder), |message| {
        let texts = message.texts.join("\n");
        if message.parameters.is_empty() {
            message.function("&'static str", &format!("super::pick({:?})", texts.replace("{{", "{")))
        } else {
            message.function("String", &format!("super::fill({texts:?}, &[{}])", message.arguments()))
        }
    }));
}

fn modules(messages: &[Message], function: impl Fn(&Message) -> String) -> String {
    let mut code = String::new();
    for area in messages.chunk_by(|a, b| a.area == b.area) {
        let functions: String = area.iter().map(&function).collect();
        let _ =
            writeln!(code, "#[allow(clippy::too_many_arguments)]\npub(crate) mod {} {{\n{functions}}}", area[0].area);
    }
    code
}

fn write(code: &str) {
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR for build scripts");
    fs::write(Path::new(&out).join("words.rs"), code).expect("OUT_DIR is writable");
}

fn load_or_exit(folder: &str) -> Vec<Message> {
    println!("cargo::rerun-if-changed={folder}");
    load(Path::new(folder)).unwrap_or_else(|problem| {
        eprintln!("{problem}");
        std::process::exit(1)
    })
}

fn load(folder: &Path) -> Result<Vec<Message>, String> {
    let english = folder.join(LANGUAGES[0]);
    let files = fs::read_dir(&english).map_err(|error| format!("{}: {error}", english.display()))?;
    let mut areas: Vec<String> =
        files.filter_map(|file| Some(file.ok()?.file_name().to_str()?.strip_suffix(".txt")?.to_owned())).collect();
    areas.sort();
    let mut all = Vec::new();
    for area in areas {
        let mut messages = Vec::new();
        for language in LANGUAGES {
            let path = folder.join(language).join(format!("{area}.txt"));
            fs::read_to_string(&path)
                .map_err(|error| error.to_string())
                .and_then(|source| add_language(&area, &source, &mut messages))
                .map_err(|problem| format!("{}: {problem}", path.display()))?;
        }
        all.append(&mut messages);
    }
    Ok(all)
}

/// Adds one language's texts. The first language declares the messages.
fn add_language(area: &str, source: &str, messages: &mut Vec<Message>) -> Result<(), String> {
    let entries = parse::entries(source)?;
    if messages.is_empty() {
        messages.extend(entries.iter().map(|entry| Message {
            area: area.to_owned(),
            name: entry.name.clone(),
            parameters: entry.parameters.clone(),
            texts: Vec::new(),
        }));
    }
    if let Some(extra) = entries.iter().find(|entry| messages.iter().all(|message| message.name != entry.name)) {
        return Err(format!("`{}` is not in the English catalogue", extra.name));
    }
    for message in messages {
        let name = &message.name;
        let entry = entries.iter().find(|entry| entry.name == *name).ok_or(format!("`{name}` has no translation"))?;
        let text = parse::number_placeholders(&entry.text, &message.parameters);
        message.texts.push(text.map_err(|problem| format!("`{name}`: {problem}"))?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translate(translation: &str) -> Result<String, String> {
        let mut messages = Vec::new();
        add_language("area", "hot(region, share) = {region} takes {share:%}", &mut messages)?;
        add_language("area", translation, &mut messages)?;
        Ok(messages[0].texts[1].clone())
    }

    #[test]
    fn a_translation_may_reorder_placeholders() {
        assert_eq!(translate("hot = {share:%} 落在 {region}").unwrap(), "{1:%} 落在 {0}");
    }

    #[test]
    fn a_missing_or_wrong_translation_is_refused() {
        assert_eq!(translate("").unwrap_err(), "`hot` has no translation");
        assert_eq!(translate("hot = {region}").unwrap_err(), "`hot`: `share` is not used");
        assert_eq!(translate("hot = {regoin}").unwrap_err(), "`hot`: `regoin` is no parameter");
        assert_eq!(translate("cold = x").unwrap_err(), "`cold` is not in the English catalogue");
    }
}
