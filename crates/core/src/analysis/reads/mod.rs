//! What a query costs under a key, and the scan that answers it.
//!
//! [`Query::parse`] reads a query. A [`Planner`] walks the key from the left, tries each way past
//! every part that the query does not fix, and keeps the cheapest as a [`Recipe`], which
//! [`Recipe::scan`] turns into bytes. A plan may read more than the query matches, never less.

mod condition;
mod dated;
mod dates;
mod early_stop;
mod estimate;
mod exact;
mod example;
mod explain;
mod findings;
pub mod fuzzy;
mod heavy_salt;
mod lex;
mod overview;
mod parse;
pub mod phoenix;
mod plan;
mod planner;
mod recipe;
mod regex;
mod remedy;
mod renaming;
mod reorder;
mod requests;
mod route;
mod routing;
mod salts;
mod scan;
mod search;
mod segments;
mod selectivity;
mod skipping;
mod subnet;
mod subset;
mod text;
mod trial;

pub use condition::{Bound, Condition, First, Operand, Parameter, Query, Role};
pub(crate) use dated::periods_reached;
pub use estimate::Cost;
pub use explain::Alternative;
pub use findings::findings;
pub use overview::{Overview, WeighedCost, starters, starters_of};
pub(crate) use plan::MAX_WRITTEN_RANGES;
pub use plan::{Plan, ScenarioPlanner, Tables, about_rows, costs};
pub use planner::Planner;
pub(crate) use planner::value_counts;
pub use recipe::{Assumption, End, Filter, HeavyValues, Loop, Method, Piece, Reading, Recipe, Step, TextRange, Values};
pub(crate) use recipe::{MAX_RANGES, MAX_RULES};
pub use regex::Regex;
pub use remedy::{Cure, Remedy};
pub use renaming::renaming;
pub(crate) use requests::Requests;
pub(crate) use routing::table_for;
pub use routing::{Routing, routings, tables};
pub(crate) use routing::{gets_after, table_models};
pub use scan::Scan;
pub use text::rename;
pub(crate) use text::same_query;
pub use trial::{Replay, Trial};
