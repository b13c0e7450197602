//! Column headings as the names of fields.

/// A heading as a name that a key expression can use: `Order ID` gives `Order_ID`.
pub(crate) fn identifier(heading: &str) -> String {
    let words: Vec<&str> =
        heading.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|w| !w.is_empty()).collect();
    let name = words.join("_");
    if name.starts_with(|first: char| first.is_ascii_digit()) { format!("_{name}") } else { name }
}

/// Whether two names differ only in case and punctuation, as `userId` and `User ID` do.
pub fn same_name(a: &str, b: &str) -> bool {
    name_letters(a).eq(name_letters(b))
}

/// What counts when names are compared.
pub(crate) fn name_letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// Where `name` is among `names`. The exact spelling wins.
pub(crate) fn position(names: &[&str], name: &str) -> Option<usize> {
    names.iter().position(|known| *known == name).or_else(|| names.iter().position(|known| same_name(known, name)))
}
