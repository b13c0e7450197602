//! Which of the stored rows get another key.

use super::{Change, ChangeKind};
use crate::base::bytes::{self, Packed};
use crate::base::words::diff as say;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::Design;
use crate::key::fields::{Field, Value};
use crate::key::{self, Key};

/// Enough to put the share within one percent.
const TRIED_ROWS: usize = 20_000;

pub(super) struct Rename {
    pub old: String,
    pub new: String,
}

pub(super) struct Moved {
    pub share: Option<f64>,
    pub change: Option<Change>,
}

/// A field is taken to be renamed when its name is gone, and a new name has its place and its very declaration.
pub(super) fn renames(old: &Design, new: &Design) -> Vec<Rename> {
    let has = |design: &Design, name: &str| design.fields.iter().any(|field| field.name == name);
    let mut renames = Vec::new();
    for (before, after) in old.fields.iter().zip(&new.fields) {
        if before.kind == after.kind && !has(new, &before.name) && !has(old, &after.name) {
            renames.push(Rename { old: before.name.clone(), new: after.name.clone() });
        }
    }
    renames
}

pub(super) fn field_changes(old: &Design, new: &Design, renames: &[Rename]) -> Vec<Change> {
    let renamed = |rename: &Rename| Change::new(ChangeKind::FieldRenamed, say::field_renamed(&rename.old, &rename.new));
    let mut changes: Vec<Change> = renames.iter().map(renamed).collect();
    for before in &old.fields {
        // A span can follow the table's size, whose change is told by itself.
        let path = format!("fields.{}", before.name);
        let is_edited = old.draft.get(&path) != new.draft.get(&path);
        if is_edited && new.fields.iter().any(|after| after.name == before.name && after != before) {
            changes.push(Change::new(ChangeKind::FieldChanged, say::field_changed(&before.name)));
        }
    }
    changes
}

pub(super) fn moved(old: &Scenario, new: &Scenario, renames: &[Rename]) -> Moved {
    let unproved = |message| Some(Change::new(ChangeKind::KeysMayMove, message));
    let (Some(before), Some(after)) = (&old.model.key, &new.model.key) else {
        let is_same = old.model.design.key == new.model.design.key;
        return Moved { share: None, change: if is_same { None } else { unproved(say::no_key()) } };
    };
    if before == after {
        return Moved { share: Some(0.0), change: None };
    }
    let places: Vec<Option<usize>> = after.fields.iter().map(|field| place_in(before, field, renames)).collect();
    let is_lacking = |&index: &usize| places[index].is_none() && after.uses(index);
    if let Some(lacking) = (0..places.len()).find(is_lacking) {
        let message = say::needs_field(&after.fields[lacking].name);
        return Moved { share: Some(1.0), change: Some(Change::new(ChangeKind::KeysMoved, message)) };
    }

    let drawn = old.spread(TRIED_ROWS);
    let has_same_sample = old.sample.is_some() && old.sample == new.sample;
    let new_keys = if has_same_sample { reread(new, &drawn) } else { rebuilt(&drawn, before, after, &places) };
    let trial = Trial::new(&drawn.keys, &new_keys);
    if let Some(example) = trial.example {
        let share = trial.moved as f64 / trial.rows as f64;
        let message = match example.after {
            Some(after) => say::keys_moved(share, bytes::to_text(&example.before), bytes::to_text(&after)),
            None => say::keys_lost(share, bytes::to_text(&example.before)),
        };
        return Moved { share: Some(share), change: Some(Change::new(ChangeKind::KeysMoved, message)) };
    }
    let is_rescaled =
        |field: usize| places[field].is_some_and(|place| after.fields[field].is_rescaled_from(&before.fields[place]));
    let is_proved = !after.used_fields().into_iter().any(is_rescaled)
        && old.trusted_key().is_some_and(|before| key::gives_same_bytes(&before, after, &places));
    Moved { share: Some(0.0), change: if is_proved { None } else { unproved(say::keys_may_move(trial.rows)) } }
}

pub(super) fn old_name<'a>(field: &'a Field, renames: &'a [Rename]) -> &'a str {
    renames.iter().find(|rename| rename.new == field.name).map_or(&field.name, |rename| &rename.old)
}

fn place_in(old: &Key, field: &Field, renames: &[Rename]) -> Option<usize> {
    old.fields.iter().position(|before| before.name == old_name(field, renames))
}

/// Both keys on some of the stored rows.
#[derive(Default)]
struct Trial {
    rows: usize,
    moved: usize,
    example: Option<Example>,
}

struct Example {
    before: Vec<u8>,
    /// Absent when the new key cannot be built.
    after: Option<Vec<u8>>,
}

impl Trial {
    /// A key that cannot be built is empty.
    fn new(stored: &Packed, new: &Packed) -> Trial {
        let mut trial = Trial::default();
        for (before, after) in stored.iter().zip(new.iter()).filter(|(before, _)| !before.is_empty()) {
            trial.rows += 1;
            if before != after {
                trial.moved += 1;
                let after = (!after.is_empty()).then(|| after.to_vec());
                trial.example.get_or_insert(Example { before: before.to_vec(), after });
            }
        }
        trial
    }
}

/// The keys of a sample's drawn rows under the new design, which may read their cells in another way.
fn reread(new: &Scenario, drawn: &Drawn) -> Packed {
    let new = &new.as_written();
    let readable = new.numbered(drawn.numbers.iter().copied().filter(|&row| new.can_read(row)).collect());
    let mut keys = readable.keys.iter();
    drawn.numbers.iter().map(|&row| if new.can_read(row) { keys.next().unwrap_or_default() } else { &[] }).collect()
}

/// The new keys of the drawn rows' values.
fn rebuilt(drawn: &Drawn, before: &Key, after: &Key, places: &[Option<usize>]) -> Packed {
    let mut keys = Packed::default();
    for (index, &number) in drawn.numbers.iter().enumerate() {
        let row = drawn.batch.row(index);
        let mut values = Vec::new();
        for (field, place) in after.fields.iter().zip(places) {
            // An empty value fits no field, so a key that uses it cannot be built.
            let value = place.and_then(|place| carried(&row[place], &before.fields[place], field));
            values.push(value.unwrap_or(Value::Bytes(Vec::new())));
        }
        keys.push(&after.build(&values, number).unwrap_or_default());
    }
    keys
}

/// A stored value as the new declaration takes it; `None` if it cannot.
fn carried(value: &Value, old: &Field, new: &Field) -> Option<Value> {
    let are_numbers = old.ty().is_number() && new.ty().is_number();
    if old.kind == new.kind || (are_numbers && !new.is_rescaled_from(old)) {
        return Some(value.clone());
    }
    new.read(&old.text_of(value)).ok()
}
