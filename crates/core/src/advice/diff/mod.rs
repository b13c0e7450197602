//! What changes from one design to another, and whether that breaks the table that the first one made.

mod indexes;
mod keys;
mod reads;
mod settings;

use serde::{Deserialize, Serialize};

use super::judge::{self, Judgement};
use crate::analysis::report::Aspect;
use crate::base::words::{Message, diff as say};
use crate::data::scenario::Scenario;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diff {
    /// The share of the old design's rows that get another key. Absent when a design has no key expression.
    pub moved_share: Option<f64>,
    /// Those that break come first.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub message: Message,
}

macro_rules! kinds {
    (breaking: $($breaking:ident = $breaking_code:literal,)* ; harmless: $($harmless:ident = $harmless_code:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum ChangeKind {
            $($breaking,)*
            $($harmless,)*
        }

        impl ChangeKind {
            pub const ALL: &[ChangeKind] = &[$(ChangeKind::$breaking,)* $(ChangeKind::$harmless,)*];

            /// The name that users and their scripts see. Once released, it never changes.
            pub fn code(self) -> &'static str {
                match self {
                    $(ChangeKind::$breaking => $breaking_code,)*
                    $(ChangeKind::$harmless => $harmless_code,)*
                }
            }

            pub fn is_breaking(self) -> bool {
                matches!(self, $(ChangeKind::$breaking)|*)
            }
        }
    };
}

kinds! {
    breaking:
    KeysMoved = "keys_moved",
    KeysMayMove = "keys_may_move",
    TableRenamed = "table_renamed",
    IndexChanged = "index_changed",
    PeriodChanged = "period_changed",
    FamilyDropped = "family_dropped",
    ColumnMoved = "column_moved",
    RetentionShortened = "retention_shortened",
    RetentionLost = "retention_lost",
    VersionsReduced = "versions_reduced",
    QueryFullScan = "query_full_scan",
    QueryInvalid = "query_invalid",
    ;
    harmless:
    FieldRenamed = "field_renamed",
    FieldChanged = "field_changed",
    SplitsChanged = "splits_changed",
    IndexAdded = "index_added",
    IndexRemoved = "index_removed",
    FamilyAdded = "family_added",
    RetentionExtended = "retention_extended",
    SettingChanged = "setting_changed",
    SizeChanged = "size_changed",
    QueryDearer = "query_dearer",
    QueryCheaper = "query_cheaper",
    QueryAdded = "query_added",
    QueryRemoved = "query_removed",
    VerdictChanged = "verdict_changed",
}

impl Change {
    fn new(kind: ChangeKind, message: Message) -> Change {
        Change { kind, message }
    }
}

/// The rows that are stored are those of `old`.
pub fn diff(old: &Scenario, new: &Scenario) -> Diff {
    let judged = |scenario| Judgement::of(scenario, &judge::report(scenario));
    Diff::between(Side { scenario: old, judgement: &judged(old) }, Side { scenario: new, judgement: &judged(new) })
}

/// A design with what `check` says of it.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub scenario: &'a Scenario,
    pub judgement: &'a Judgement,
}

impl Diff {
    pub(super) fn between(old: Side, new: Side) -> Diff {
        let (old_model, new_model) = (&old.scenario.model, &new.scenario.model);
        let renames = keys::renames(&old_model.design, &new_model.design);
        let moved = keys::moved(old.scenario, new.scenario, &renames);
        let mut changes = Vec::from_iter(moved.change);
        changes.extend(keys::field_changes(&old_model.design, &new_model.design, &renames));
        changes.extend(settings::changes(old_model, new_model, &renames));
        changes.extend(indexes::changes(old.scenario, new.scenario, &renames));
        changes.extend(reads::changes(old.judgement, new.judgement, &renames));
        changes.extend(Aspect::ALL.into_iter().filter_map(|aspect| verdict(aspect, old.judgement, new.judgement)));
        changes.sort_by_key(|change| !change.kind.is_breaking());
        Diff { moved_share: moved.share, changes }
    }

    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(|change| change.kind.is_breaking())
    }

    pub fn headline(&self) -> Message {
        let breaking = self.changes.iter().filter(|change| change.kind.is_breaking()).count();
        match (self.changes.len(), breaking) {
            (0, _) => say::no_change(),
            (changes, 0) => say::harmless(changes),
            (changes, breaking) => say::breaking(changes, breaking),
        }
    }
}

fn verdict(aspect: Aspect, old: &Judgement, new: &Judgement) -> Option<Change> {
    let (before, after) = (old.verdicts.or_missing(aspect), new.verdicts.or_missing(aspect));
    let message = say::verdict(aspect.label(), before.message, after.message);
    (before.severity != after.severity).then(|| Change::new(ChangeKind::VerdictChanged, message))
}
