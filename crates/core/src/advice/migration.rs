//! How to move a table's rows to a new key: what it takes, and in which order.

use serde::{Deserialize, Serialize};

use crate::analysis::balance;
use crate::base::draft::Edit;
use crate::base::error::Error;
use crate::base::figure::Figure;
use crate::base::finding::Basis;
use crate::base::words::{Message, migration as say, number};
use crate::data::scenario::Scenario;
use crate::design::model::Model;
use crate::design::{Content, Family, Holds, TableColumn, splits};
use crate::key::decode::Decoder;
use crate::key::fields::{Field, Type, Value};
use crate::key::{Expr, Key};

/// On this many rows, what the old key gives back must make the same new key as the true values.
const TRIED_ROWS: usize = 500;
/// A new key that overwrites this much more of the rows is refused. The job's `verify` finds any lesser loss.
const MERGED_SHARE: f64 = 0.01;

pub struct Migration {
    pub old: Scenario,
    /// Under a name of its own.
    pub new: Scenario,
    /// One for each field that the new key uses, in the order of its fields.
    pub sources: Vec<(String, Source)>,
}

/// Where the job finds a field of the new key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    OldKey,
    /// A cell of the row. A number is written as `Bytes.toBytes(long)` does, unless it is in `digits`.
    Column {
        family: String,
        qualifier: String,
        digits: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub title: Message,
    pub text: Vec<Message>,
}

impl Migration {
    /// `columns` pairs a field's name with the `family:qualifier` that holds it. `is_parsed` tells whether the
    /// generated code reads a field of the old key back.
    pub fn new(
        old: &Scenario,
        new: &Scenario,
        columns: &[(String, String)],
        is_parsed: &dyn Fn(&Key, usize) -> bool,
    ) -> Result<Migration, Error> {
        let (before, after) = (&old.model, &new.model);
        let (Some(old_key), Some(new_key)) = (&before.key, &after.key) else { return Err(say::needs_keys().into()) };
        if !new_key.parts.iter().all(Expr::is_repeatable) {
            return Err(Error::from(say::drawn_salt()).in_setting("key"));
        }
        if !after.indexes.is_empty() || before.design.table.period.or(after.design.table.period).is_some() {
            return Err(say::one_table_only().into());
        }
        check_families(before, after)?;
        let merged = lost_share(&rekeyed(old, new).unwrap_or_else(|_| new.clone())) - lost_share(old);
        if merged >= MERGED_SHARE {
            return Err(Error::from(say::merges_rows(merged)).in_setting("key"));
        }
        if let Some((unknown, _)) =
            columns.iter().find(|(name, _)| new_key.fields.iter().all(|field| field.name != *name))
        {
            return Err(say::no_such_field(unknown).into());
        }

        let mut sources = Vec::new();
        for (index, field) in new_key.fields.iter().enumerate().filter(|(index, _)| new_key.uses(*index)) {
            let named = columns.iter().find(|(name, _)| *name == field.name).map(|(_, column)| column.as_str());
            let place = old_key.fields.iter().position(|old| old.name == field.name && old.ty() == field.ty());
            if before.design.fields.iter().any(|old| old.name == field.name && field.is_rescaled_from(old)) {
                return Err(Error::from(say::rescaled(&field.name)).in_setting(&format!("fields.{}", field.name)));
            }
            let is_held =
                place.is_some_and(|place| is_parsed(old_key, place) && suffices(old, old_key, place, new_key, index));
            let source = if is_held && named.is_none() { Source::OldKey } else { column(before, &field.name, named)? };
            sources.push((field.name.clone(), source));
        }
        let name = &before.design.table.name;
        let new = if after.design.table.name == *name {
            new.edited(&[Edit::set("table.name", format!("{name}_v2"))])?
        } else {
            new.clone()
        };
        Ok(Migration { old: old.clone(), new, sources })
    }

    pub fn figures(&self) -> Vec<Figure> {
        let (old, new) = (&self.old.model, &self.new.model);
        let figure = |label, value, working| Figure::new(label, value, Basis::Assumed, working);
        vec![
            figure(say::extra_disk(), number::size(self.extra_bytes()), say::extra_working(self.extra_bytes() * 3.0)),
            figure(say::rows(), number::count(old.sizing.rows), say::rows_working(old.regions.count())),
            figure(
                say::new_regions(),
                number::count(new.regions.count() as u64),
                say::of_table(&new.design.table.name),
            ),
        ]
    }

    /// The stored size of the new table, which stands beside the old one until that is dropped.
    pub fn extra_bytes(&self) -> f64 {
        let (old, new) = (&self.old.model.sizing, &self.new.model.sizing);
        // All the old rows are copied, however few the new design is sized for.
        if new.declared { new.stored * (old.rows as f64 / new.rows as f64).max(1.0) } else { old.stored }
    }

    /// How long both tables must be written for the old rows to expire, if they all do.
    pub(crate) fn wait_millis(&self) -> Option<i64> {
        self.old.model.design.row_lifetime()
    }

    pub fn steps(&self) -> Vec<Step> {
        let (old, new) = (&self.old.model.design.table.name, &self.new.model.design.table.name);
        let step = |title, text| Step { title, text };
        let mut copy = vec![say::copy(old, new)];
        for (field, source) in &self.sources {
            if let Source::Column { family, qualifier, digits } = source {
                let key = self.new.model.key.as_ref().expect("both designs have keys");
                let declared = key.fields.iter().find(|known| known.name == *field).expect("the key uses it");
                let form = form_of(declared, *digits);
                copy.push(say::needs_column(field, format!("{family}:{qualifier}"), form));
                copy.push(say::column_must_stay());
            }
        }
        copy.extend(self.wait_millis().map(say::or_wait));
        let thin = self.old.model.design.indexes.iter().filter(|index| index.holds == Holds::Key);
        let mut switch: Vec<Message> = thin.map(|index| say::rebuild_index(&index.name, old)).collect();
        switch.extend([say::switch(new), say::way_back(old)]);
        vec![
            step(say::create_title(), vec![say::create(new)]),
            step(say::dual_title(), vec![say::dual(old, new)]),
            step(say::copy_title(), copy),
            step(say::verify_title(), vec![say::verify()]),
            step(say::switch_title(), switch),
            step(say::drop_title(), vec![say::drop_old(old)]),
        ]
    }
}

/// How the job expects a cell to hold a field.
fn form_of(field: &Field, digits: bool) -> Message {
    if !field.ty().is_number() {
        return say::as_text();
    }
    let form = if digits { say::as_digits() } else { say::as_long() };
    match field.scale() {
        Some(scale) => say::unscaled(form, 10_u64.pow(scale)),
        None if field.ty() == Type::Time => say::in_millis(form),
        None => form,
    }
}

/// Each family must keep at least what it kept.
fn check_families(old: &Model, new: &Model) -> Result<(), Error> {
    let ttl = |family: &Family| family.retention.unwrap_or(i64::MAX);
    for before in &old.design.table.families {
        let fail = |message: Message| Error::from(message).in_setting("table.families");
        let after = new.design.table.families.iter().find(|after| after.name == before.name);
        let after = after.ok_or_else(|| fail(say::lacks_family(&before.name)))?;
        if ttl(after) < ttl(before) || after.versions < before.versions || after.spares_fewer_versions(before) {
            return Err(fail(say::keeps_less(&before.name)));
        }
    }
    Ok(())
}

/// The old table's rows under the new key. The new design may describe other rows, or fewer, than those that are copied.
fn rekeyed(old: &Scenario, new: &Scenario) -> Result<Scenario, Error> {
    let (before, after) = (&old.model.design, &new.model.design);
    let taken = |path: String| Edit { value: after.draft.get(&path).cloned(), path };
    let mut edits = vec![taken("key".to_owned()), Edit::remove("queries"), Edit::remove("indexes")];
    edits.extend(splits::edits(splits::Method::None, 1));
    for field in &after.fields {
        if !before.fields.iter().any(|old| old.name == field.name && old.ty() == field.ty()) {
            edits.push(taken(format!("fields.{}", field.name)));
        }
    }
    old.edited(&edits)
}

fn lost_share(scenario: &Scenario) -> f64 {
    let rows = if scenario.sample.is_some() { scenario.len() } else { scenario.model.rows };
    balance::lost_rows(scenario).map_or(0.0, |lost| lost / rows as f64)
}

/// Whether what the old key keeps of a field is all that the new key needs of it, as when both have only its date.
fn suffices(old: &Scenario, old_key: &Key, place: usize, new_key: &Key, index: usize) -> bool {
    let (drawn, decoder) = (old.spread(TRIED_ROWS), Decoder::new(old_key));
    let uses_only_it = |expr: &&Expr| expr.fields() == [index];
    let is_alike = |read: &Value, truth: &Value| {
        let [read, truth] = [read, truth].map(|value| vec![value.clone(); index + 1]);
        let parts = || new_key.parts.iter().filter(|part| part.fields().contains(&index));
        read == truth
            || parts().all(|part| uses_only_it(&part) && part.eval(&read, 0).ok() == part.eval(&truth, 0).ok())
    };
    drawn.keys.iter().enumerate().filter(|(_, key)| !key.is_empty()).all(|(row, key)| {
        let read = decoder.decode(key).ok().and_then(|mut decoded| decoded.values.swap_remove(place));
        read.is_some_and(|read| is_alike(&read, &drawn.batch.columns[place].value(row)))
    })
}

/// The column that was named, or else the one of the field's name.
fn column(old: &Model, field: &str, named: Option<&str>) -> Result<Source, Error> {
    let table = &old.design.table;
    let (family, qualifier) = match named {
        Some(named) => named.split_once(':').ok_or_else(|| say::bad_column(named))?,
        None => {
            let declared = table.columns.iter().find(|column| column.name == field).map(|column| &column.family);
            (declared.unwrap_or(&table.families[0].name).as_str(), field)
        }
    };
    if table.families.iter().all(|known| known.name != family) {
        return Err(say::no_such_family(family).into());
    }
    // Text is also what a column holds when nothing is said, and then a number is taken to be a `long`.
    let is_written_out = |(place, column): (usize, &TableColumn)| {
        let is_said = old.design.gives(&format!("table.columns.{place}.content"));
        column.family == family && column.name == qualifier && is_said && column.content != Content::Binary
    };
    let digits = table.columns.iter().enumerate().any(is_written_out);
    Ok(Source::Column { family: family.to_owned(), qualifier: qualifier.to_owned(), digits })
}
