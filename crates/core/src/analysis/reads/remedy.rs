//! What can be done when the key cannot serve a query, and what each would cost.

use serde::{Deserialize, Serialize};

use super::estimate::Cost;
use super::phoenix::{Access, PhoenixTable, Select};
use super::plan::ScenarioPlanner;
use super::recipe::Method;
use super::routing::gets_after;
use super::search::{Routes, Search};
use crate::base::bytes::Packed;
use crate::base::draft::Edit;
use crate::base::regions::MAX_REGIONS;
use crate::base::words::{Arg, Message, remedy as say};
use crate::design::{Holds, indexes, splits};
use crate::key::Key;
use crate::key::rewrite::{self, Part, Parts, SALT_BUCKETS, Salt, SaltHash, Style};

/// The most values that a leading field may have to be worth enumerating in every query.
const FEW_VALUES: f64 = 1_000.0;

/// With this many values each, hashed regions differ by about a tenth.
const VALUES_PER_HASHED_REGION: f64 = 100.0;

/// A second table's cell, but for its key and value: HBase's 20 bytes, a family and a qualifier of one each.
const INDEX_CELL_BYTES: f64 = 22.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cure {
    Reorder,
    SecondTable,
    FewValuesFirst,
    Fuzzy,
    Regex,
    SkipScan,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    pub cure: Cure,
    /// What it takes, or why it is not open here.
    pub price: Message,
    /// The query's cost with it; absent when it is not open.
    pub cost: Option<Cost>,
    /// The new key, or Phoenix's SQL.
    pub code: Option<String>,
    /// The changes to the design.
    pub edits: Vec<Edit>,
}

impl Cure {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Cure::Reorder => "reorder",
            Cure::SecondTable => "second_table",
            Cure::FewValuesFirst => "few_values_first",
            Cure::Fuzzy => "fuzzy",
            Cure::Regex => "regex",
            Cure::SkipScan => "skip_scan",
        }
    }

    pub fn label(self) -> Message {
        match self {
            Cure::Reorder => say::reorder(),
            Cure::SecondTable => say::second_table(),
            Cure::FewValuesFirst => say::few_values_first(),
            Cure::Fuzzy => say::fuzzy(),
            Cure::Regex => say::regex(),
            Cure::SkipScan => say::skip_scan(),
        }
    }

    fn priced(self, price: Message, cost: Option<Cost>) -> Remedy {
        Remedy { cure: self, price, cost, code: None, edits: Vec::new() }
    }
}

/// Another key for the same rows.
#[derive(Clone)]
struct Rekeyed {
    key: Key,
    cost: Cost,
    /// The key and its splits.
    edits: Vec<Edit>,
}

impl Rekeyed {
    fn remedy(self, cure: Cure, price: Message) -> Remedy {
        Remedy { cure, price, cost: Some(self.cost), code: Some(self.key.source), edits: self.edits }
    }
}

impl ScenarioPlanner<'_> {
    pub(super) fn remedies(&self, search: &Search, routes: &Routes) -> Vec<Remedy> {
        let now = search.cost(routes.best());
        let filter = |cure: Cure, method| match routes.by(method) {
            Some(route) => {
                let cost = search.cost(route);
                cure.priced(search.describe(route, &cost), Some(cost))
            }
            None => cure.priced(search.why_not(method, routes), None),
        };
        let mut remedies = Vec::new();
        if let Some(led) = self.cheaper(search, &now) {
            remedies.push(led.clone().remedy(Cure::Reorder, self.rewriting(search, &led.key)));
            remedies.push(self.second_table(search, led));
        }
        remedies.push(self.few_values_first(search, &now));
        remedies.extend([filter(Cure::Fuzzy, Method::Fuzzy), filter(Cure::Regex, Method::Regex)]);
        remedies.extend(self.skip_scan(search, &now));
        remedies
    }

    /// The key led by the query's fields, if that costs the query less.
    fn cheaper(&self, search: &Search, now: &Cost) -> Option<Rekeyed> {
        self.rekey(search, None).filter(|led| led.cost.score() < now.score())
    }

    /// The design's queries that another key would serve much worse.
    fn harmed(&self, search: &Search, key: &Key) -> Vec<&String> {
        let planner = self.planner(key);
        let is_harmed = |source: &&String| {
            self.parse(source).is_ok_and(|query| {
                let after = planner.cost(&query);
                after.is_poor() && after.score() > 2.0 * search.planner.cost(&query).score()
            })
        };
        self.scenario.model.design.queries.iter().map(|query| &query.condition).filter(is_harmed).collect()
    }

    fn rewriting(&self, search: &Search, key: &Key) -> Message {
        let harmed = self.harmed(search, key);
        if harmed.is_empty() { say::rewrite() } else { say::rewrite_and_lose(harmed.into_iter().collect::<Arg>()) }
    }

    fn second_table(&self, search: &Search, mut led: Rekeyed) -> Remedy {
        let model = &self.scenario.model;
        let mean = |keys: &Packed| keys.total_bytes() as f64 / keys.len().max(1) as f64;
        let row = (INDEX_CELL_BYTES + mean(&self.drawn.keys_under(&led.key)) + mean(&self.drawn.keys)).ceil();
        let share = row / model.row_size.max(1) as f64;
        let regions = ((model.regions.count() as f64 * share).ceil() as usize).clamp(2, model.regions.count().max(2));
        led.edits = self.rekey_into(search, None, regions).map_or(led.edits, |smaller| smaller.edits);
        let by = search.query.conditions.first().map_or("time", |condition| &self.key.fields[condition.field].name);
        let splits = model.design.draft.with(&led.edits).text("splits.method");
        let name = indexes::free_name(&model.design, by);
        led.edits = vec![indexes::added(&model.design, &name, Holds::Key, &led.edits)];
        let bytes = row * model.rows as f64;
        let gets = gets_after(&led.cost, search.query, &led.key);
        led.cost = led.cost.with_gets(gets);
        let gets = gets.ceil();
        led.remedy(Cure::SecondTable, say::second_price(bytes, row, share, gets, splits))
    }

    fn few_values_first(&self, search: &Search, now: &Cost) -> Remedy {
        let is_free = |&field: &usize| search.selectivities[field].condition.is_none() && self.key.uses(field);
        let counts = (0..self.key.fields.len())
            .filter(is_free)
            .filter_map(|field| Some((field, search.selectivities[field].listed?)));
        if let Some((field, count)) = counts.min_by(|(_, a), (_, b)| a.total_cmp(b))
            && count <= FEW_VALUES
            && let Some(led) = self.rekey(search, Some(field))
            && led.cost.score() < now.score()
        {
            let price = say::enumerating(search.names(&[field]), count, self.rewriting(search, &led.key));
            return led.remedy(Cure::FewValuesFirst, price);
        }
        Cure::FewValuesFirst.priced(say::no_few_values(FEW_VALUES), None)
    }

    /// The skip scan of the table that the Phoenix export makes, where the query gives it something to skip to.
    fn skip_scan(&self, search: &Search, now: &Cost) -> Option<Remedy> {
        let table = match PhoenixTable::new(&self.scenario.model.design, &self.key) {
            Ok(table) => table,
            Err(error) => return Some(Cure::SkipScan.priced(say::skip_closed(error.details().message.clone()), None)),
        };
        let select = Select::by_key(&table, search.planner, search.query)?;
        if select.access != Access::SkipScan {
            return None;
        }
        let cost = select.skip_scan_cost(search.planner, search.query);
        let price = if cost.score() < now.score() { say::skip_price() } else { say::skip_useless() };
        Some(Remedy { code: Some(select.sql), ..Cure::SkipScan.priced(price, Some(cost)) })
    }

    fn rekey(&self, search: &Search, lead: Option<usize>) -> Option<Rekeyed> {
        let model = &self.scenario.model;
        let regions = if model.regions.count() > 1 { model.regions.count() } else { model.sizing.regions as usize };
        self.rekey_into(search, lead, regions.clamp(2, MAX_REGIONS))
    }

    /// A key that starts with `lead` and then the queried fields, with splits for this many regions.
    fn rekey_into(&self, search: &Search, lead: Option<usize>, regions: usize) -> Option<Rekeyed> {
        let (fixed, ranged) = search.wanted_first(lead);
        let mut parts = search.reordered(&fixed, ranged);
        let values: f64 = fixed.iter().map(|&field| search.planner.distinct(field, search.planner.rows)).product();
        let rises = |&field: &usize| self.key.fields[field].moves_with_time();
        let is_hot =
            fixed.first().is_some_and(rises) || (ranged.as_ref().is_some_and(rises) && values < regions as f64);
        let was_hashed = search
            .segments
            .first()
            .is_some_and(|first| first.literal.is_none() && search.keeps(0).is_none() && first.order.is_none());
        let hash_is_even = values >= VALUES_PER_HASHED_REGION * regions as f64;
        let method = if lead.is_none() && hash_is_even && (is_hot || was_hashed) {
            let mut inputs: Parts = fixed.iter().map(|&field| Part::field(&self.key.fields[field])).collect();
            if inputs.len() > 1 {
                inputs = inputs.iter().map(Part::text).collect();
            }
            parts.insert(0, rewrite::hash_prefix(&inputs.joined(), rewrite::hex_digits_for(regions)));
            splits::Method::Hex
        } else if is_hot && lead.is_none() {
            let salt = Salt { hash: SaltHash::Murmur3, buckets: SALT_BUCKETS, style: Style::Text }.of(&parts.joined());
            parts.insert(0, salt);
            splits::Method::Buckets
        } else {
            splits::Method::Fitted
        };
        let key = parts.compile(&self.key.fields)?;
        let mut edits = splits::edits(method, regions);
        edits.push(Edit::set("key", key.source.as_str()));
        let cost = self.planner(&key).cost(search.query);
        Some(Rekeyed { key, cost, edits })
    }
}
