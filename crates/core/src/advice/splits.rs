//! Chooses splits for a key, for fixes and proposals alike.

use super::drift::{a_year_later, steady_prefix};
use crate::analysis::balance::{EVEN_RATIO, Skew, region_skew};
use crate::base::bytes::Packed;
use crate::base::draft::Edit;
use crate::base::regions::Regions;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::model::Model;
use crate::design::splits::{self, Fit, Method, Splits};
use crate::key::Key;
use crate::key::shape::{self, Facts};

/// Keys and splits are screened on this many rows before they are judged on all.
pub(super) const SCREENED_ROWS: usize = 4_096;
/// Splits are screened at no more regions than this, so that so few rows can tell.
pub(super) const SCREENED_REGIONS: usize = 40;
/// The usual ones first, since they need no list of keys.
pub(super) const METHODS: [Method; 5] =
    [Method::Buckets, Method::Hex, Method::Decimal, Method::Uniform, Method::Fitted];

/// A salt may have this many times more buckets than the table needs regions.
const SPARE_BUCKETS: usize = 4;
/// A key that comes this often among the screened rows is common, and not just lucky.
const COMMON_KEY_ROWS: usize = 20;
/// Fitted splits are tried on another seed's rows, with one in this many of the usual count.
const FRESH_ONE_IN: u64 = 4;

/// Tells from a few rows which methods are worth judging.
pub(super) struct Screen<'a> {
    /// Absent for a sample of whole keys.
    key: Option<&'a Key>,
    drawn: &'a Drawn,
    keys: Packed,
    /// Those of the same rows a year on.
    later_keys: Packed,
    regions: usize,
}

impl<'a> Screen<'a> {
    /// `drawn` has a column for each of the key's fields, and `regions` is how many the table should have.
    pub fn new(key: Option<&'a Key>, drawn: &'a Drawn, regions: usize) -> Screen<'a> {
        let keys = key.map_or_else(|| drawn.keys.clone(), |key| drawn.keys_under(key));
        let later_keys = key.map_or_else(Packed::default, |key| a_year_later(drawn, &key.fields).keys_under(key));
        Screen { key, drawn, keys, later_keys, regions }
    }

    /// A few regions cut by the method, if the rows lie evenly in them now and a year on.
    pub fn even_regions(&self, method: Method) -> Option<Regions> {
        let count = self.regions.min(SCREENED_REGIONS);
        let regions = match method {
            Method::Buckets => self.buckets()?,
            Method::Fitted => self.fitted(count)?,
            Method::Hex | Method::Decimal | Method::Uniform => {
                Splits { method, ..Splits::default() }.resolve(count).ok()??
            }
            Method::None | Method::Range | Method::Manual => return None,
        };
        (is_even(&self.keys, &regions) && is_even(&self.later_keys, &regions)).then_some(regions)
    }

    fn buckets(&self) -> Option<Regions> {
        let key = self.key?;
        let most = SPARE_BUCKETS * self.regions;
        let declared = Facts::all_declared(&key.fields);
        let salt = key.parts.iter().find(|part| part.constant().is_none())?;
        // Listing the buckets is slow, and this bound on their number is within a factor of two for a salt.
        if Facts::of(salt, &declared).joined().count() > 2.0 * most as f64 {
            return None;
        }
        shape::bucket_regions(key).ok().filter(|buckets| (2..=most).contains(&buckets.count()))
    }

    fn fitted(&self, count: usize) -> Option<Regions> {
        let steady = match self.key {
            Some(key) => self.drawn.keys_under(&steady_prefix(key, self.drawn)?),
            None => self.keys.clone(),
        };
        let commonest = steady.sorted().chunk_by(|a, b| a == b).map(<[_]>::len).max()?;
        let overfills_a_region = (commonest * self.regions) as f64 > 2.0 * EVEN_RATIO * steady.len() as f64;
        if overfills_a_region && commonest >= COMMON_KEY_ROWS {
            return None;
        }
        Some(splits::fit(&steady, count).ok()?.regions).filter(|regions| regions.count() == count)
    }
}

/// `check` lets one wasted region pass, but splits that we choose must waste none.
fn is_even(keys: &Packed, regions: &Regions) -> bool {
    let mut rows = vec![0; regions.count()];
    for key in keys.iter().filter(|key| !key.is_empty()) {
        rows[regions.locate(key)] += 1;
    }
    !Skew::of(&rows).uneven
}

/// Splits fitted to the bytes of a key that do not drift, so that they hold next year too. `key_edits` give
/// the scenario that key. `None` when it has no such bytes.
pub(super) fn steady_fit(scenario: &Scenario, key_edits: &[Edit], regions: usize) -> Option<Fit> {
    let unsplit = scenario.edited(&[key_edits, &splits::edits(Method::None, 1)].concat()).ok()?;
    let steady = match &unsplit.model.key {
        Some(key) => {
            let prefix = steady_prefix(key, &unsplit.spread(SCREENED_ROWS))?;
            unsplit.edited(&[Edit::set("key", prefix.source)]).ok()?
        }
        None => unsplit,
    };
    steady.fit(regions).ok()
}

/// Generated rows make up a field's few values, so splits that follow those are also tried on another seed's rows.
/// It gives their ratio, if they are uneven.
pub(super) fn ratio_on_other_values(scenario: &Scenario) -> Option<f64> {
    if scenario.sample.is_some() {
        return None;
    }
    let mut reseeded = Model::clone(&scenario.model);
    reseeded.design.seed = reseeded.design.seed.wrapping_add(1);
    let fresh = Scenario::generated(reseeded);
    let skew = region_skew(&Tally::of(&fresh, 0..fresh.count() / FRESH_ONE_IN).rows);
    skew.uneven.then_some(skew.ratio)
}
