//! Reads one catalogue file and numbers its placeholders.

/// One `name(parameters) = text` line.
pub(crate) struct Entry {
    pub name: String,
    pub parameters: Vec<String>,
    pub text: String,
}

const STYLES: [&str; 8] = ["%", "size", "plain", "about", "duration", "0", "1", "2"];

pub(crate) fn entries(source: &str) -> Result<Vec<Entry>, String> {
    let mut entries: Vec<Entry> = Vec::new();
    for (index, line) in source.lines().enumerate() {
        if line.trim().is_empty() || line.starts_with('#') {
            continue;
        }
        let Some((head, text)) = line.split_once(" = ") else {
            return Err(format!("line {} is not `name = text`", index + 1));
        };
        let (name, parameters) = head.trim_end_matches(')').split_once('(').unwrap_or((head, ""));
        if entries.iter().any(|entry| entry.name == name) {
            return Err(format!("`{name}` is defined twice"));
        }
        entries.push(Entry {
            name: name.to_owned(),
            parameters: parameters.split([',', ' ']).filter(|p| !p.is_empty()).map(str::to_owned).collect(),
            text: text.trim_end().to_owned(),
        });
    }
    Ok(entries)
}

/// Replaces each parameter's name by its position, and checks that the text uses them all.
pub(crate) fn number_placeholders(text: &str, parameters: &[String]) -> Result<String, String> {
    let mut out = String::new();
    let mut used = vec![false; parameters.len()];
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('{') {
        out.push_str(before);
        out.push('{');
        if let Some(after) = after.strip_prefix('{') {
            out.push('{');
            rest = after;
            continue;
        }
        let (inside, after) = after.split_once('}').ok_or("a `{` is never closed")?;
        let (name, style) = inside.split_at(inside.find([':', '|']).unwrap_or(inside.len()));
        let position = parameters.iter().position(|p| p == name).ok_or(format!("`{name}` is no parameter"))?;
        if style.strip_prefix(':').is_some_and(|style| !STYLES.contains(&style)) {
            return Err(format!("`{style}` is no style; there are {STYLES:?}"));
        }
        used[position] = true;
        out.push_str(&format!("{position}{style}}}"));
        rest = after;
    }
    match used.iter().position(|used| !used) {
        Some(unused) => Err(format!("`{}` is not used", parameters[unused])),
        None => Ok(out + rest),
    }
}
