//! The adviser: proposes a key and splits for a design's fields and queries.
//!
//! It writes many keys ([`space`], [`mend`]), plans their queries, screens the promising ones on a few rows,
//! and has the best of those judged as `check` would ([`steps`]). The few worth adopting are proposed ([`shortlist`]).

mod candidate;
mod explain;
mod grade;
mod layout;
mod mend;
mod pair;
mod problem;
mod queries;
mod screen;
mod second;
mod shortlist;
mod space;
mod steps;
mod survey;
mod table;
mod trade;

use serde::{Deserialize, Serialize};

pub use explain::TableFigure;
pub use problem::Problem;
pub(super) use problem::declare_text;
pub use queries::Read;
pub use second::SecondTable;
pub use steps::Search;
pub use table::Table;

use super::work::Work;
use crate::base::draft::Edit;
use crate::base::error::Error;
use crate::base::words::{Message, advice as say};
use crate::data::scenario::Scenario;

/// No proposal's fixes are tried past this much work.
const FIXING_BUDGET: Work = Work(12_000_000);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// How the user's design stands among the proposals.
    pub summary: Message,
    /// What even the best proposal cannot do and why, and then where a limit of work was reached.
    pub obstacles: Vec<Message>,
    /// The user's design, if it gives any keys.
    pub current: Option<Table>,
    /// Best first. A finished search has at least one, if any row gives a key.
    pub proposals: Vec<Proposal>,
    /// The queries that each table's `reads` answer, as they were typed.
    pub queries: Vec<String>,
    /// How many keys were planned.
    pub considered: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub kind: Kind,
    pub table: Table,
    pub second: Option<SecondTable>,
    /// For each query, the read of the table that serves it better.
    pub reads: Vec<Routed>,
    /// What it gains and what it gives up.
    pub trade: Message,
}

impl Proposal {
    /// What turns the user's design into this one, with its second table.
    pub fn edits(&self) -> Vec<Edit> {
        let adding = self.second.iter().flat_map(|second| &second.adding);
        self.table.edits.iter().chain(adding).cloned().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routed {
    pub read: Read,
    pub in_second: bool,
}

/// What a proposal changes, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Current,
    NewSplits,
    /// The user's key with a small change.
    EditedKey,
    /// A key that nothing else beats.
    NewKey,
    /// The best new key, written as text.
    TextKey,
    TwoTables,
}

/// The whole search, on this thread. The design's own faults come with their fixes, and so do the
/// proposals', best first, while there is budget.
pub fn advise(scenario: &Scenario) -> Result<Advice, Error> {
    let problem = Problem::of_main_table(scenario)?;
    let mut search = Search::default();
    while search.step(&problem) {}
    let mut advice = search.advice(&problem);
    let mut fixing = Work::default();
    let mut left_untried = false;
    for proposal in &mut advice.proposals {
        for table in [&mut proposal.table].into_iter().chain(proposal.second.as_mut().map(|second| &mut second.table)) {
            if fixing < FIXING_BUDGET {
                table.try_fixes(&scenario.edited(&table.edits)?, &mut fixing);
            } else {
                left_untried |= table.faults().next().is_some();
            }
        }
    }
    if left_untried {
        advice.obstacles.push(say::fixes_untried());
    }
    if let Some(current) = &mut advice.current {
        current.try_fixes(scenario, &mut fixing);
    }
    Ok(advice)
}
