//! Whether some moments make a hotspot, how grave it is, and what is behind it.

use serde::{Deserialize, Serialize};

use super::moment::{Load, Moment, Scale, busiest, count, judged_servers, total};
use crate::base::bytes::Packed;
use crate::base::finding::Severity;
use crate::base::regions::Regions;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::key::fields::Value;

/// The writes are hot when one moment in this many is.
const HOT_ONE_IN: usize = 5;

/// The best that any splits could do is stood for by equal parts of the rows: so many for each server, that
/// the noise in their sizes makes none of them hot. The servers are held within bounds, to bound the work.
const PARTS_PER_SERVER: usize = 4;
const ROWS_PER_PART: usize = 32;
const FEWEST_SERVERS: usize = 3;
const MOST_SERVERS: usize = 100;
const FEWEST_PARTS: usize = 32;

/// A value is named when it is in this share of the hot region's writes, and this many times as common there as in all.
const NAMED_SHARE: f64 = 1.0 / 3.0;
const NAMED_CONCENTRATION: f64 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hotspot {
    /// The busiest region's share, the median over the hot moments.
    pub share: f64,
    /// A warning or an error.
    pub severity: Severity,
    pub path: Path,
    /// Whether other split keys would mend it. If not, the key is at fault.
    pub splits_at_fault: bool,
}

/// How a hotspot looks on the heat map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Path {
    /// It stays in this region.
    Stripe(usize),
    /// It passes through the regions in order.
    Diagonal,
    Jumping,
}

/// The value of a field that fills the hot region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeavyValue {
    pub field: String,
    pub value: String,
    /// Of all the writes.
    pub share: f64,
}

impl Hotspot {
    /// `moments` are the rows of some moments, in order of time.
    pub(super) fn find(scenario: &Scenario, moments: &[Drawn]) -> Option<Hotspot> {
        let (model, regions) = (&scenario.model, &scenario.model.regions);
        let actual = Hotspot::under(scenario, moments, regions, Scale::new(model, regions.count()));
        if actual.is_none() && regions.count() > 1 {
            return None;
        }
        let servers = judged_servers(model).clamp(FEWEST_SERVERS, MOST_SERVERS);
        let parts = FEWEST_PARTS.max(servers * PARTS_PER_SERVER);
        let stored = scenario.spread(parts * ROWS_PER_PART).keys;
        let ideal = ideal_regions(&stored, parts);
        let at_best = if ideal.count() == 1 && stored.len() > 1 {
            // When all rows have one key, no split is possible.
            Some(Hotspot { share: 1.0, severity: Severity::Error, path: Path::Stripe(0), splits_at_fault: false })
        } else {
            Hotspot::under(scenario, moments, &ideal, Scale::new(model, ideal.count().min(servers)))
        };
        // One region has nothing to be compared with, so its key is judged on those that it will split into.
        let Some(actual) = actual else { return at_best };
        if at_best.is_some_and(|at_best| at_best.severity <= actual.severity) {
            return Some(actual);
        }
        // Splits are at fault where a region is hot for holding much of the table, not for being its newest part.
        let held = count(&stored, regions);
        let holds_as_much = |moment: &&Drawn| {
            let loads = count(&moment.keys, regions);
            let busiest = busiest(&loads);
            let rows = held.iter().find(|load| load.region == busiest.region).map_or(0, |load| load.rows);
            f64::from(rows) / total(&held) > 0.7 * actual.share.min(f64::from(busiest.rows) / total(&loads))
        };
        Some(Hotspot { splits_at_fault: moments.iter().filter(holds_as_much).count() * 2 > moments.len(), ..actual })
    }

    /// The gravest that the moments show, one by one or together.
    fn under(scenario: &Scenario, moments: &[Drawn], regions: &Regions, scale: Scale) -> Option<Hotspot> {
        let loads: Vec<Vec<Load>> = moments.iter().map(|moment| count(&moment.keys, regions)).collect();
        // The moments of a small table share rows, and a row that is seen twice tells nothing new.
        let drawn: f64 = loads.iter().map(|loads| total(loads)).sum();
        let rows = drawn / (1.0 + drawn / scenario.len() as f64);
        let newest = scenario.sample.as_ref().and_then(|_| hot_at_the_end(&loads, scale));
        Hotspot::of_loads(&loads, scale, rows).into_iter().chain(newest).min_by_key(|hotspot| hotspot.severity)
    }

    /// The same from each moment's loads, which are worth so many independent requests in all.
    pub(crate) fn of_loads(loads: &[Vec<Load>], scale: Scale, rows: f64) -> Option<Hotspot> {
        let judged: Vec<Moment> = loads.iter().map(|loads| scale.judge(loads)).collect();
        let all = [Hotspot::of_moments(&judged), stripe(loads, scale, rows), crowding(loads, &judged, scale, rows)];
        all.into_iter().flatten().min_by_key(|hotspot| hotspot.severity)
    }

    /// The hotspot of the moments that are hot by themselves, if those are many enough.
    pub(super) fn of_moments(moments: &[Moment]) -> Option<Hotspot> {
        [Severity::Error, Severity::Warning].into_iter().find_map(|severity| {
            let hot: Vec<Moment> = moments.iter().filter(|moment| reaches(moment, severity)).cloned().collect();
            let is_enough = !hot.is_empty() && hot.len() * HOT_ONE_IN >= moments.len();
            is_enough.then(|| Hotspot {
                share: median(&hot, |moment| moment.share),
                severity,
                path: path(&hot),
                splits_at_fault: false,
            })
        })
    }
}

pub(super) fn reaches(moment: &Moment, severity: Severity) -> bool {
    if severity == Severity::Error { moment.severe } else { moment.hot }
}

/// A sample that turns hot at its end shows a table that is hot now. One moment alone may be a burst.
fn hot_at_the_end(loads: &[Vec<Load>], scale: Scale) -> Option<Hotspot> {
    let mut hot: Vec<Moment> =
        loads.iter().rev().map(|loads| scale.judge(loads)).take_while(|moment| moment.hot).collect();
    hot.reverse();
    let hotspot = Hotspot::of_moments(&hot)?;
    Some(if hot.len() == 1 { Hotspot { severity: Severity::Warning, ..hotspot } } else { hotspot })
}

/// One region that is busy in every moment, though no one moment has the rows to show it.
fn stripe(loads: &[Vec<Load>], scale: Scale, rows: f64) -> Option<Hotspot> {
    let mut all: Vec<Load> = loads.concat();
    all.sort_unstable_by_key(|load| load.region);
    let sum = |run: &[Load]| Load { region: run[0].region, rows: run.iter().map(|load| load.rows).sum() };
    let pooled: Vec<Load> = all.chunk_by(|a, b| a.region == b.region).map(sum).collect();
    let busiest = busiest(&pooled);
    let share = f64::from(busiest.rows) / total(&pooled);
    let severity = scale.severity_of_busiest(share, rows)?;
    Some(Hotspot { share, severity, path: Path::Stripe(busiest.region), splits_at_fault: false })
}

/// Too few regions at a time, wherever they are. The busiest region's share is at least the chance that
/// two writes of a moment go to one region, and that chance is measured without luck.
fn crowding(loads: &[Vec<Load>], moments: &[Moment], scale: Scale, rows: f64) -> Option<Hotspot> {
    let pairs = |rows: f64| rows * (rows - 1.0);
    let together: f64 = loads.iter().flatten().map(|load| pairs(f64::from(load.rows))).sum();
    let all: f64 = loads.iter().map(|loads| pairs(total(loads))).sum();
    let share = together / all.max(1.0);
    let severity = scale.severity(share, rows)?;
    Some(Hotspot { share, severity, path: path(moments), splits_at_fault: false })
}

pub(crate) fn median(moments: &[Moment], value: fn(&Moment) -> f64) -> f64 {
    // Positive floats order as their bits do.
    let mut values: Vec<u64> = moments.iter().map(|moment| value(moment).to_bits()).collect();
    values.sort_unstable();
    f64::from_bits(values[values.len() / 2])
}

fn path(hot: &[Moment]) -> Path {
    let rises = hot.windows(2).any(|pair| pair[0].region < pair[1].region);
    let falls = hot.windows(2).any(|pair| pair[0].region > pair[1].region);
    match (rises, falls) {
        (false, false) => Path::Stripe(hot[0].region),
        (true, true) => Path::Jumping,
        _ => Path::Diagonal,
    }
}

/// Up to `count` regions that share these keys equally.
pub(super) fn ideal_regions(keys: &Packed, count: usize) -> Regions {
    let mut sorted = keys.sorted();
    sorted.retain(|key| !key.is_empty());
    let mut splits: Vec<&[u8]> =
        (1..count).filter_map(|index| sorted.get(index * sorted.len() / count).copied()).collect();
    splits.dedup();
    splits.retain(|split| *split != sorted[0]);
    Regions::new(&splits.into_iter().collect()).expect("the split keys are different keys, none of them the least")
}

impl HeavyValue {
    /// Of the first of the key's fields that has one.
    pub(crate) fn find(scenario: &Scenario, moments: &[Drawn]) -> Option<HeavyValue> {
        let (key, regions) = (scenario.model.key.as_ref()?, &scenario.model.regions);
        let (mut in_busiest, mut all) = (Vec::new(), Vec::new());
        for moment in moments {
            let busiest = busiest(&count(&moment.keys, regions)).region;
            for (row, built) in moment.keys.iter().enumerate().filter(|(_, built)| !built.is_empty()) {
                if regions.locate(built) == busiest {
                    in_busiest.push(all.len());
                }
                all.push(moment.batch.row(row));
            }
        }
        key.used_fields().into_iter().filter(|&field| !key.fields[field].moves_with_time()).find_map(|field| {
            let mut values: Vec<&Value> = in_busiest.iter().map(|&row| &all[row][field]).collect();
            values.sort_unstable();
            let commonest = values.chunk_by(|a, b| a == b).max_by_key(|run| run.len())?;
            let share_there = commonest.len() as f64 / values.len() as f64;
            let share = all.iter().filter(|row| row[field] == *commonest[0]).count() as f64 / all.len() as f64;
            let declared = &key.fields[field];
            (share_there >= NAMED_SHARE && share_there >= NAMED_CONCENTRATION * share).then(|| HeavyValue {
                field: declared.name.clone(),
                value: declared.text_of(commonest[0]),
                share: declared.declared_share(commonest[0]).filter(|_| scenario.sample.is_none()).unwrap_or(share),
            })
        })
    }
}
