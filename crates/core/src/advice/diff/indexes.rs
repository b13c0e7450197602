//! What becomes of each second table. They are matched by name, and a new one on the same fields as one that
//! is gone is taken to be renamed.

use std::collections::BTreeSet;

use super::keys::{self, Rename};
use super::{Change, ChangeKind, settings};
use crate::base::words::{diff as say, tables};
use crate::data::scenario::Scenario;
use crate::design::{Holds, Index, plain_name};
use crate::key;

pub(super) fn changes(old: &Scenario, new: &Scenario, renames: &[Rename]) -> Vec<Change> {
    let (before, after) = (&old.model.design.indexes, &new.model.design.indexes);
    let mut changes = Vec::new();
    let mut added: Vec<usize> =
        (0..after.len()).filter(|&place| before.iter().all(|index| !same_name(index, &after[place]))).collect();
    for (old_place, index) in before.iter().enumerate().take(old.model.indexes.len()) {
        let Some(new_place) = after.iter().position(|other| same_name(other, index)) else {
            let has_its_fields = |&place: &usize| fields(&after[place]) == fields(index);
            changes.push(match added.iter().position(has_its_fields).map(|at| &after[added.remove(at)].name) {
                Some(name) => Change::new(ChangeKind::TableRenamed, say::table_renamed(&index.name, name)),
                None => Change::new(ChangeKind::IndexRemoved, say::index_removed(&index.name)),
            });
            continue;
        };
        if index.holds != after[new_place].holds {
            changes.push(Change::new(ChangeKind::IndexChanged, say::index_changed(&index.name)));
        }
        let (old, new) = (old.index(old_place), new.index(new_place));
        let mut own = Vec::from_iter(keys::moved(&old, &new, renames).change);
        own.extend(settings::splits(&old.model, &new.model));
        // A copy's families are the main table's, whose changes are told there. A thin index has only one of them.
        let (family, families) = (&old.model.design.table.families[0].name, &new.model.design.table.families);
        if index.holds == Holds::Key && families.iter().all(|kept| kept.name != *family) {
            own.push(Change::new(ChangeKind::FamilyDropped, say::family_dropped(family)));
        }
        changes.extend(
            own.into_iter().map(|change| Change::new(change.kind, tables::in_table(&index.name, change.message))),
        );
    }
    for place in added {
        changes.push(Change::new(ChangeKind::IndexAdded, say::index_added(&after[place].name)));
    }
    changes
}

fn same_name(one: &Index, other: &Index) -> bool {
    plain_name(&one.name) == plain_name(&other.name)
}

fn fields(index: &Index) -> BTreeSet<String> {
    key::field_names(&index.key).into_iter().collect()
}
