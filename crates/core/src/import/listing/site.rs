//! `hbase-site.xml`, or some `<property>` elements from it: the cluster's defaults for every table.

use roxmltree::{Document, Node};

use super::schema::size_setting;
use super::{Format, ListingReader, Paste};
use crate::base::draft::{Edit, Setting};
use crate::base::error::Error;
use crate::base::words::import as say;
use crate::design::descriptor::{COMPACTION, FLUSH_SIZE, LEFT_TO_CLUSTER, REGION_SIZE, SPLIT_POLICY};
use crate::design::{Choice, SplitPolicy};

pub(crate) const READER: ListingReader = ListingReader { format: Format::Site, recognises, read };

/// `hbase-default.xml`, with every property and its description, has about 100 KB.
const LONGEST: usize = 1 << 20;
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
enum Kind {
    Bytes,
    Count,
    Share,
    Policy,
}

/// A property that a design has a setting for.
struct Known {
    name: &'static str,
    path: &'static str,
    kind: Kind,
}

/// Of two for one setting, the first wins.
const KNOWN: [Known; 7] = [
    Known { name: REGION_SIZE.second, path: "table.region_size", kind: Kind::Bytes },
    Known { name: FLUSH_SIZE.second, path: "table.flush_size", kind: Kind::Bytes },
    Known { name: SPLIT_POLICY.second, path: "table.split_policy", kind: Kind::Policy },
    Known { name: COMPACTION.first, path: "table.compaction_threshold", kind: Kind::Count },
    Known { name: COMPACTION.second, path: "table.compaction_threshold", kind: Kind::Count },
    Known { name: "hbase.regionserver.global.memstore.size", path: "cluster.memstore_share", kind: Kind::Share },
    Known { name: "hbase.regionserver.global.memstore.upperLimit", path: "cluster.memstore_share", kind: Kind::Share },
];

struct Property {
    name: String,
    value: String,
    is_final: bool,
    /// The index of the paste's line that names it.
    at: usize,
}

fn is_tagged(line: &str) -> bool {
    line.trim_start().starts_with('<')
}

fn recognises(lines: &[&str]) -> bool {
    let tagged_with = |text: &str| lines.iter().any(|line| is_tagged(line) && line.contains(text));
    tagged_with("<property>") && tagged_with("hbase.")
}

fn read(paste: &mut Paste) -> Result<(), Error> {
    let Some(first) = paste.lines.iter().position(|line| is_tagged(line)) else { return Ok(()) };
    let last = paste
        .lines
        .iter()
        .rposition(|line| is_tagged(line) || line.contains("</") || line.contains("-->"))
        .unwrap_or(first);
    let properties = properties(&paste.lines[first..=last], first)?;
    paste.used[first..=last].fill(true);
    for property in &properties {
        paste.used[property.at] = false;
    }

    let mut edits: Vec<Edit> = Vec::new();
    for known in &KNOWN {
        // Hadoop takes the last value, unless an earlier one is final.
        let mut named = properties.iter().filter(|property| property.name == known.name && !property.value.is_empty());
        let Some(property) = named.clone().find(|property| property.is_final).or(named.next_back()) else { continue };
        if edits.iter().any(|edit| edit.path == known.path) {
            continue;
        }
        if let Some(value) = setting(property, known.kind)? {
            paste.used[property.at] = true;
            edits.push(Edit::set(known.path, value));
        }
    }
    paste.found.sites.push(edits);
    Ok(())
}

/// `first` is the index of the first of these lines in the paste.
fn properties(lines: &[&str], first: usize) -> Result<Vec<Property>, Error> {
    if lines.iter().map(|line| line.len() + 1).sum::<usize>() > LONGEST {
        return Err(say::long_xml(LONGEST).into());
    }
    let mut text = lines.join("\n").trim_start().to_owned();
    if !text.contains("<configuration") && !text.starts_with("<?") {
        text = format!("<configuration>{text}</configuration>");
    }
    if depth(&text) > DEEPEST {
        return Err(say::deep_xml(DEEPEST).into());
    }
    let document = Document::parse(&text).map_err(|error| {
        Error::from(say::not_xml(error.to_string())).on_line(first as u64 + u64::from(error.pos().row))
    })?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let property = |node: Node| {
        let child = |tag: &str| node.children().find(|child| child.has_tag_name(tag));
        let name = child("name")?;
        Some(Property {
            name: content(name),
            value: content(child("value")?),
            is_final: child("final").is_some_and(|flag| content(flag) == "true"),
            at: first + line_ends.partition_point(|&end| end < name.range().start),
        })
    };
    Ok(document.descendants().filter(|node| node.has_tag_name("property")).filter_map(property).collect())
}

/// How deep the elements nest. The parser calls itself for each level, so it must not be given too many.
fn depth(text: &str) -> usize {
    let (mut open, mut deepest) = (0usize, 0);
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        let closer = [("!--", "-->"), ("![", "]]>"), ("?", "?>")].into_iter().find(|(start, _)| tag.starts_with(start));
        let Some((inside, after)) = tag.split_once(closer.map_or(">", |(_, end)| end)) else { break };
        let is_empty = inside.ends_with('/') && inside.matches(['"', '\'']).count().is_multiple_of(2);
        if inside.starts_with('/') {
            open = open.saturating_sub(1);
        } else if closer.is_none() && !is_empty {
            open += 1;
        }
        deepest = deepest.max(open);
        rest = after;
    }
    deepest
}

fn content(node: Node) -> String {
    let text: String = node.children().filter(Node::is_text).filter_map(|child| child.text()).collect();
    text.trim().to_owned()
}

/// `None` for a split policy that a design cannot name without more of the table's settings.
fn setting(property: &Property, kind: Kind) -> Result<Option<Setting>, Error> {
    let Property { name, value, at, .. } = property;
    let unreadable = || Error::from(say::bad_property(name, value)).on_line(*at as u64 + 1);
    // Hadoop reads decimal or hex digits, and no unit.
    let whole = match value.strip_prefix("0x").or(value.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16),
        None => value.parse(),
    };
    let whole = whole.ok().filter(|&number| number > 0);
    Ok(match kind {
        Kind::Bytes => Some(size_setting(whole.ok_or_else(unreadable)? as u64)),
        Kind::Count => Some(whole.ok_or_else(unreadable)?.into()),
        Kind::Share => {
            let share: f64 = value.trim_end_matches(['f', 'F']).parse().map_err(|_| unreadable())?;
            Some(Setting::typed(&share.to_string()))
        }
        Kind::Policy => SplitPolicy::of_class(value)
            .filter(|policy| !matches!(policy, SplitPolicy::KeyPrefix | SplitPolicy::DelimitedKeyPrefix))
            .map(|policy| policy.name().into()),
    })
}

/// Adds the cluster's defaults for what a table's own settings leave open. A later file wins.
pub(super) fn add_defaults(sites: &[Vec<Edit>], settings: &mut Vec<Edit>) {
    let decides = |edit: &Edit| edit.value.as_ref().is_some_and(|value| value.text() != LEFT_TO_CLUSTER);
    for default in sites.iter().rev().flatten() {
        if !settings.iter().rfind(|edit| edit.path == default.path).is_some_and(decides) {
            settings.retain(|edit| edit.path != default.path);
            settings.push(default.clone());
        }
    }
}
