//! Second tables. Each is judged as a design of its own, which has the main one's fields, cluster and rows.

use super::descriptor::Attributes;
use super::entity::Entity;
use super::model::Model;
use super::sizing::CELL_OVERHEAD;
use super::{Design, Family, FurtherWrites, Holds};
use crate::base::draft::{Draft, Edit, Setting};
use crate::base::error::Error;
use crate::base::words::tables as say;

/// The settings that a second table has for itself.
const OWN: [&str; 2] = ["key", "splits"];

/// The qualifier of a thin index's one cell, whose value is the main table's key.
pub(crate) const KEY_COLUMN: &str = "k";

impl Design {
    /// The entity of which this table is to have one row. A second table only inherits one, and may hold it more often.
    pub(crate) fn own_entity(&self) -> Option<&Entity> {
        self.entity.as_ref().filter(|_| !self.table.one_row_per.is_empty())
    }

    /// The entity, if a further write replaces what its row held.
    pub(crate) fn updated_entity(&self) -> Option<&Entity> {
        self.entity.as_ref().filter(|entity| entity.further_writes == FurtherWrites::Updates)
    }

    /// The name of the second table at a place, or else of the main one.
    pub fn table_name(&self, index: Option<usize>) -> &str {
        index.map_or(&self.table.name, |place| &self.indexes[place].name)
    }
}

impl Model {
    /// The place of a table among [`Model::tables`].
    pub fn place_of(&self, name: &str) -> Result<usize, Error> {
        let names: Vec<&str> = self.tables().map(|table| table.design.table.name.as_str()).collect();
        let unknown = || Error::from(say::no_such_table(name, names.join(", "))).suggest_nearest(name, &names);
        names.iter().position(|known| *known == name).ok_or_else(unknown)
    }

    /// The main table alone, with all the queries.
    pub(crate) fn without_indexes(&self) -> Model {
        let mut model = Model { indexes: Vec::new(), ..self.clone() };
        model.design.indexes.clear();
        model.design.draft.apply(&[Edit::remove("indexes")]);
        model
    }
}

/// The design of the second table at `place`. The keys' lengths are means, in bytes.
pub(super) fn design(main: &Model, place: usize, main_key: u64, own_key: u64) -> Result<Design, Error> {
    let (design, sizing) = (&main.design, &main.sizing);
    let index = &design.indexes[place];
    let mut draft = exchanged(&design.draft, place);
    let not_shared = ["indexes", "allow", "sampled", "table.data", "table.daily", "table.daily_rows", "table.measured"];
    draft.apply(&not_shared.map(Edit::remove));
    draft.apply(&["table.one_row_per", "table.further_writes"].map(Edit::remove));
    let rows = (sizing.rows as f64 * sizing.tables).round();
    draft.apply(&[Edit::set("table.name", index.name.as_str()), Edit::set("table.rows", rows as i64)]);
    // An index that has no TTL is still planned for as long as the main table is.
    let lasts_for_ever = design.row_lifetime().is_none();
    let is_endless = sizing.families.retention.is_none() || (index.holds == Holds::Key && lasts_for_ever);
    if let Some(lifetime) = sizing.lifetime.filter(|_| is_endless) {
        // The main table's daily figure may be all that tells how long its rows take to write.
        let daily = (sizing.rows as f64 / lifetime * crate::base::units::DAY as f64).round();
        let is_paced =
            design.table.daily.is_some() || design.table.daily_rows.is_some() || sizing.families.retention.is_some();
        if is_paced && daily >= 1.0 {
            draft.apply(&[Edit::set("table.daily_rows", daily as i64)]);
        }
    }
    let rate = sizing.rate.map(Setting::from);
    draft.apply(&[Edit { path: "writes.rate".to_owned(), value: rate }]);
    match index.holds {
        Holds::Key => {
            // An index's row must last as long as any cell of its main row. Of equals the first is taken, so that
            // adding a family changes nothing here.
            let families = design.table.families.iter().rev();
            let family = families.max_by_key(|family| family.lifetime().unwrap_or(i64::MAX));
            let family = family.expect("a table has a family");
            let retention = family.lifetime().map(|millis| Setting::from(format!("{millis}ms")));
            let row_size = CELL_OVERHEAD + own_key + (family.name.len() + KEY_COLUMN.len()) as u64 + main_key;
            draft.apply(&["table.columns", "table.compression_ratio", "table.versions"].map(Edit::remove));
            draft.apply(&[
                Edit::set("table.families", Setting::List(vec![thin_family(family)])),
                Edit { path: "table.retention".to_owned(), value: retention },
                Edit::set("table.row_size", row_size as i64),
            ]);
        }
        Holds::Copy if sizing.column_bytes == Some(sizing.row_size) && sizing.rewrites.is_none() => {
            draft.apply(&[Edit::remove("table.row_size"), Edit::set("table.compression_ratio", sizing.ratio)]);
        }
        Holds::Copy => {
            let row = sizing.rewrites.map_or(sizing.row_size, |rewrites| rewrites.row_bytes.round() as u64);
            let row_size = copy_size(row, main_key, own_key);
            draft.apply(&[
                Edit::set("table.row_size", row_size as i64),
                Edit::set("table.compression_ratio", sizing.ratio),
            ]);
        }
    }
    // The other attributes and the split policy are the main table's, and may rest on its key.
    let carried = ["configuration", "split_policy", "prefix_length", "prefix_delimiter"];
    draft.apply(&carried.map(|name| Edit::remove(&format!("table.{name}"))));
    draft.apply(&[Edit { path: "table.attributes".to_owned(), value: safeguards(&design.table.attributes) }]);
    // Its rows are the main table's, whatever spans its own size would give their times.
    Ok(Design { fields: design.fields.clone(), ..Design::read(&draft)? })
}

/// The size of a row or a put of the main table, once it is under the second table's key.
pub(super) fn copy_size(bytes: u64, main_key: u64, own_key: u64) -> u64 {
    (bytes + own_key).saturating_sub(main_key).max(1)
}

fn thin_family(main: &Family) -> Setting {
    let name = main.name.as_str().into();
    match safeguards(&main.attributes) {
        Some(attributes) => Setting::table(vec![("name", name), ("attributes", attributes)]),
        None => name,
    }
}

/// Of a table's or a family's attributes, those without which a second table would be less safe than the main one.
fn safeguards(attributes: &Attributes) -> Option<Setting> {
    const NAMES: [&str; 4] = ["DURABILITY", "REGION_REPLICATION", "ENCRYPTION", "REPLICATION_SCOPE"];
    let given: Vec<_> = NAMES.into_iter().filter_map(|name| Some((name, attributes.get(name)?.into()))).collect();
    (!given.is_empty()).then(|| Setting::table(given))
}

/// The draft with the key and the splits of its main table and of a second table exchanged. Doing so twice gives the
/// same settings back.
pub fn exchanged(draft: &Draft, place: usize) -> Draft {
    let mut edits = Vec::new();
    for name in OWN {
        let path = format!("indexes.{place}.{name}");
        edits.push(Edit { path: name.to_owned(), value: draft.get(&path).cloned() });
        edits.push(Edit { path, value: draft.get(name).cloned() });
    }
    draft.with(&edits)
}

/// Where a setting of one draft is in the [`exchanged`] one.
pub fn exchanged_path(path: &str, place: usize) -> String {
    let prefix = format!("indexes.{place}.");
    match path.strip_prefix(&prefix) {
        Some(inner) if is_own(inner) => inner.to_owned(),
        _ if is_own(path) => prefix + path,
        _ => path.to_owned(),
    }
}

/// Whether a setting is one that each table has for itself.
pub fn is_own(path: &str) -> bool {
    path.split('.').next().is_some_and(|name| OWN.contains(&name))
}

/// An error of a second table's own design, as the whole design has it.
pub(crate) fn in_whole_design(error: Error, place: usize) -> Error {
    match error.details().setting.as_deref().map(|path| exchanged_path(path, place)) {
        Some(path) => error.rename_setting(&path),
        None => error,
    }
}

/// The edit that adds a second table, whose key and splits are what `edits` would make of the main one's.
pub fn added(design: &Design, name: &str, holds: Holds, edits: &[Edit]) -> Edit {
    let edited = design.draft.with(edits);
    let mut index = vec![("name", name.into())];
    index.extend(edited.get("key").map(|key| ("key", key.clone())));
    index.push(("holds", super::Choice::name(holds).into()));
    index.extend(edited.get("splits").map(|splits| ("splits", splits.clone())));
    Edit::set(&format!("indexes.{}", design.indexes.len()), Setting::table(index))
}

/// `orders_by_customer`, within what HBase allows of a name, and unlike the design's other tables'.
pub fn free_name(design: &Design, field: &str) -> String {
    const TABLE_CHARS: usize = 60;
    const FIELD_CHARS: usize = 40;
    let stem: String = design.table.name.chars().take(TABLE_CHARS).collect();
    let is_plain = field.len() <= FIELD_CHARS && field.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let by_field = (is_plain && !field.is_empty()).then(|| format!("{stem}_by_{field}"));
    let mut names = by_field.into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| design.indexes.iter().all(|index| index.name != *name)).expect("the numbers never end")
}
