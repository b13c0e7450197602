//! Designs side by side, on the same rows.

use serde::{Deserialize, Serialize};

use super::diff::{Diff, Side};
use super::judge;
use super::search::{Problem, Table, declare_text};
use crate::analysis::balance::Balance;
use crate::analysis::storage::Storage;
use crate::base::draft::{Draft, Edit};
use crate::base::error::Error;
use crate::base::lists::distinct;
use crate::base::words::{Message, advice as say};
use crate::data::scenario::Scenario;
use crate::design::Design;
use crate::design::model::Model;
use crate::key;

/// What each design keeps of its own. The rest makes the rows and the load, so it is shared.
const OWN_SETTINGS: [&str; 7] =
    ["key", "splits", "indexes", "table.families", "table.columns", "table.encoding", "table.compression"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// Its `moved` is the share of keys that differ from the first design's.
    pub table: Table,
    pub balance: Balance,
    /// A row's bytes on disk, encoded and compressed.
    pub row_on_disk: Option<f64>,
    /// What changing the first design into this one does; absent for the first itself.
    pub diff: Option<Diff>,
}

impl Compared {
    /// A sentence for each thing that is worse here than in the other design.
    pub(crate) fn worse_than(&self, other: &Compared) -> Vec<Message> {
        judge::setbacks(&other.table.judgement, &self.table.judgement).iter().map(judge::Setback::sentence).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The queries that each table's `reads` answer, as they were typed.
    pub queries: Vec<String>,
    /// One for each design, in their order.
    pub designs: Vec<Result<Compared, Error>>,
}

/// Judges each design's key, splits and cells on the fields, size, cluster and queries of `shared`.
pub fn compare(shared: &Scenario, designs: &[Draft]) -> Result<Comparison, Error> {
    let mut draft = shared.model.design.draft.clone();
    for design in designs {
        draft.apply(&missing_fields(&draft, design, shared.sample.is_some()));
    }
    let shared = shared.redesigned(Design::read(&draft)?)?;
    let problem = Problem::new(&shared)?;

    let mut compared: Vec<Result<Compared, Error>> = Vec::new();
    let mut first: Option<Scenario> = None;
    for design in designs {
        let first_key_bytes = compared.iter().flatten().next().map(|first| first.table.key_bytes());
        let scenario = shared.edited(&adoption(&draft, design));
        let mut measured = scenario.clone().and_then(|scenario| measure(&problem, &scenario, first_key_bytes));
        if let (Ok(Compared { table, diff, .. }), Ok(scenario)) = (&mut measured, scenario) {
            if let Some((first, before)) = first.as_ref().zip(compared.iter().flatten().next()) {
                let old = Side { scenario: first, judgement: &before.table.judgement };
                *diff = Some(Diff::between(old, Side { scenario: &scenario, judgement: &table.judgement }));
            }
            table.moved = match diff {
                Some(diff) => diff.moved_share,
                None => scenario.model.key.as_ref().map(|_| 0.0),
            };
            first.get_or_insert(scenario);
        }
        compared.push(measured);
    }
    Ok(Comparison { queries: problem.query_sources(), designs: compared })
}

fn measure(problem: &Problem, scenario: &Scenario, first_key_bytes: Option<f64>) -> Result<Compared, Error> {
    let report = judge::report(scenario);
    let table = Table::new(problem, scenario, &report, Vec::new(), None)?;
    let balance = report.balance.ok_or_else(say::no_keys)?;
    // A row size that is given includes the key. It is the first design's, so that all store the same values.
    let longer = first_key_bytes.map_or(0.0, |first| table.key_bytes() - first);
    let mut resized = Model::clone(&scenario.model);
    resized.row_size = resized.row_size.saturating_add_signed(longer.round() as i64);
    let row_on_disk = Storage::new(&scenario.under(resized)?).map(|storage| storage.footprint.disk);
    Ok(Compared { table, balance, row_on_disk, diff: None })
}

/// The edits that give `shared` a design's key, splits and cells. There are none if it has them already.
pub fn adoption(shared: &Draft, design: &Draft) -> Vec<Edit> {
    let mut edits = missing_fields(shared, design, false);
    let differing = OWN_SETTINGS.into_iter().filter(|path| shared.get(path) != design.get(path));
    edits.extend(differing.map(|path| Edit { path: path.to_owned(), value: design.get(path).cloned() }));
    edits
}

/// Declares the fields that a design's key needs and `shared` lacks. With `sampled`, one that the design
/// does not declare either is a column of text.
fn missing_fields(shared: &Draft, design: &Draft, sampled: bool) -> Vec<Edit> {
    let declare = |name: String| {
        let path = format!("fields.{name}");
        match design.get(&path) {
            _ if shared.get(&path).is_some() => None,
            Some(declared) => Some(Edit::set(&path, declared.clone())),
            None => sampled.then(|| declare_text(&name)),
        }
    };
    let index_keys = design.items("indexes").into_iter().map(|path| path + ".key");
    let names = ["key".to_owned()].into_iter().chain(index_keys).flat_map(|path| key::field_names(&design.text(&path)));
    distinct(names).into_iter().filter_map(declare).collect()
}
