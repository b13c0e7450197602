//! What changes in the table itself: its name, splits, families and settings. Settings are compared as HBase would
//! hold them, so `10G` and `10240M` are the same.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::keys::{Rename, old_name};
use super::{Change, ChangeKind};
use crate::base::words::{Message, diff as say};
use crate::design::calendar::Calendar;
use crate::design::descriptor::Descriptor;
use crate::design::model::Model;
use crate::design::{Design, Family, TableColumn, plain_name};
use crate::key::fields::{Field, FieldKind};

/// A family's options that have kinds of change of their own.
const TOLD_APART: [&str; 3] = ["TTL", "VERSIONS", "MIN_VERSIONS"];

pub(super) fn changes(old: &Model, new: &Model, renames: &[Rename]) -> Vec<Change> {
    let (before, after) = (&old.design, &new.design);
    let mut changes = Vec::new();
    if plain_name(&before.table.name) != plain_name(&after.table.name) {
        changes.push(Change::new(ChangeKind::TableRenamed, say::table_renamed(&before.table.name, &after.table.name)));
    }
    if is_dated_otherwise(before, after, renames) {
        changes.push(Change::new(ChangeKind::PeriodChanged, say::period_changed()));
    }
    changes.extend(families(&before.table.families, &after.table.families));
    changes.extend(moved_columns(&before.table.columns, &after.table.columns));
    changes.extend(splits(old, new));
    changes.extend(options(&before.table_descriptor(), &after.table_descriptor(), say::table(), &[]));
    changes.extend(cluster(before, after));
    changes.extend(epochs(old, new, renames));
    changes.extend(workload(before, after));
    if (old.sizing.rows, old.sizing.data) != (new.sizing.rows, new.sizing.data) {
        let size = |model: &Model| say::size(model.sizing.rows, model.sizing.data);
        changes.push(Change::new(ChangeKind::SizeChanged, say::size_changed(size(old), size(new))));
    }
    changes
}

/// Whether a row would go to a table of another name, where there is one for each period.
fn is_dated_otherwise(old: &Design, new: &Design, renames: &[Rename]) -> bool {
    match (Calendar::of(old), Calendar::of(new)) {
        (Some(before), Some(after)) => {
            let clocks = before.clock.zip(after.clock);
            let has_other_clock = clocks.is_some_and(|(before, after)| before.name != old_name(after, renames));
            before.period != after.period || before.zone.name() != after.zone.name() || has_other_clock
        }
        (before, after) => before.is_some() != after.is_some(),
    }
}

/// Ids that count from another epoch keep their bytes, but no longer sort among the stored ones by time.
fn epochs(old: &Model, new: &Model, renames: &[Rename]) -> Option<Change> {
    let epoch = |field: &Field| if let FieldKind::Snowflake { epoch, .. } = field.kind { Some(epoch) } else { None };
    let has_another_epoch = |after: &Field| {
        let before = old.design.fields.iter().find(|before| before.name == old_name(after, renames));
        before.and_then(epoch).zip(epoch(after)).is_some_and(|(before, after)| before != after)
    };
    let mut keys = new.tables().flat_map(|table| &table.key);
    let differs = keys.any(|key| key.used_fields().into_iter().any(|field| has_another_epoch(&key.fields[field])));
    differs.then(|| Change::new(ChangeKind::KeysMayMove, say::epoch_changed()))
}

fn workload(old: &Design, new: &Design) -> Vec<Change> {
    let rates = |design: &Design| design.queries.iter().filter_map(|query| query.rate).sum::<f64>();
    let further = |design: &Design| design.entity.as_ref().map(|entity| entity.further_writes);
    let parts = [
        ("writes", old.writes != new.writes),
        ("queries.rate", rates(old) != rates(new)),
        ("table.further_writes", further(old) != further(new)),
        ("allow", old.waivers != new.waivers),
    ];
    let changed = parts.into_iter().filter(|(_, has_changed)| *has_changed);
    changed.map(|(name, _)| Change::new(ChangeKind::SettingChanged, say::field_changed(name))).collect()
}

pub(super) fn splits(old: &Model, new: &Model) -> Option<Change> {
    let (before, after) = (old.regions.count(), new.regions.count());
    let message = if before == after { say::other_splits(after) } else { say::other_regions(before, after) };
    (old.regions.splits() != new.regions.splits()).then(|| Change::new(ChangeKind::SplitsChanged, message))
}

fn families(old: &[Family], new: &[Family]) -> Vec<Change> {
    let mut changes = Vec::new();
    for before in old {
        let Some(after) = new.iter().find(|after| after.name == before.name) else {
            changes.push(Change::new(ChangeKind::FamilyDropped, say::family_dropped(&before.name)));
            continue;
        };
        changes.extend(retention(before, after));
        changes.extend(versions(before, after));
        changes.extend(min_versions(before, after));
        changes.extend(options(&before.descriptor(), &after.descriptor(), say::family(&after.name), &TOLD_APART));
    }
    for added in new.iter().filter(|after| old.iter().all(|before| before.name != after.name)) {
        changes.push(Change::new(ChangeKind::FamilyAdded, say::family_added(&added.name)));
    }
    changes
}

/// A cell is found only by the family and the name that it was stored under. A new column stands for an old one that is
/// gone if it has its name, or else its place and its size.
fn moved_columns(old: &[TableColumn], new: &[TableColumn]) -> Vec<Change> {
    let is_among = |columns: &[TableColumn], column: &TableColumn| {
        columns.iter().any(|other| other.name == column.name && other.family == column.family)
    };
    let name = |column: &TableColumn| format!("{}:{}", column.family, column.name);
    let moved = |(place, before): (usize, &TableColumn)| {
        let namesake = new.iter().find(|after| after.name == before.name && !is_among(old, after));
        let in_its_place = new.get(place).filter(|after| after.size == before.size && !is_among(old, after));
        Some(Change::new(ChangeKind::ColumnMoved, say::column_moved(name(before), name(namesake.or(in_its_place)?))))
    };
    old.iter().enumerate().filter(|(_, before)| !is_among(new, before)).filter_map(moved).collect()
}

fn retention(old: &Family, new: &Family) -> Option<Change> {
    let name = &new.name;
    let millis = |family: &Family| family.ttl_seconds().map(|seconds| f64::from(seconds) * 1_000.0);
    Some(match (millis(old), millis(new)) {
        (Some(before), None) => Change::new(ChangeKind::RetentionLost, say::retention_lost(name, before)),
        (None, Some(after)) => Change::new(ChangeKind::RetentionShortened, say::retention_set(name, after)),
        (Some(before), Some(after)) if after < before => {
            Change::new(ChangeKind::RetentionShortened, say::retention_shortened(name, before, after))
        }
        (Some(before), Some(after)) if after > before => {
            Change::new(ChangeKind::RetentionExtended, say::retention_extended(name, before, after))
        }
        _ => return None,
    })
}

fn versions(old: &Family, new: &Family) -> Option<Change> {
    let kind = match new.versions.cmp(&old.versions) {
        Ordering::Less => ChangeKind::VersionsReduced,
        Ordering::Equal => return None,
        Ordering::Greater => ChangeKind::SettingChanged,
    };
    Some(Change::new(kind, say::versions(&new.name, old.versions, new.versions)))
}

/// Under a TTL, these are all that keeps the older cells.
fn min_versions(old: &Family, new: &Family) -> Option<Change> {
    let (before, after) = (old.min_versions(), new.min_versions());
    let change = setting(say::family(&new.name), "MIN_VERSIONS", Some(&before.to_string()), Some(&after.to_string()))?;
    Some(if new.spares_fewer_versions(old) { Change::new(ChangeKind::VersionsReduced, change.message) } else { change })
}

fn options(old: &Descriptor, new: &Descriptor, owner: Message, except: &[&str]) -> Vec<Change> {
    let all = [&old.attributes, &old.configuration, &new.attributes, &new.configuration];
    let names: BTreeSet<&str> = all.into_iter().flat_map(|options| options.iter().map(|(name, _)| name)).collect();
    let names = names.into_iter().filter(|name| !except.contains(name));
    names.filter_map(|name| setting(owner.clone(), name, old.get(name), new.get(name))).collect()
}

fn cluster(old: &Design, new: &Design) -> Vec<Change> {
    if old.cluster == new.cluster {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for declared in crate::design::Declaration::at("cluster").map_or(&[][..], |cluster| cluster.inner()) {
        let path = format!("cluster.{}", declared.name);
        let typed = |design: &Design| design.gives(&path).then(|| design.draft.text(&path));
        changes.extend(setting(say::cluster(), declared.name, typed(old).as_deref(), typed(new).as_deref()));
    }
    changes
}

fn setting(owner: Message, name: &str, old: Option<&str>, new: Option<&str>) -> Option<Change> {
    let value = |value: Option<&str>| value.map_or_else(say::unset, say::value);
    (old != new).then(|| Change::new(ChangeKind::SettingChanged, say::setting(owner, name, value(old), value(new))))
}
