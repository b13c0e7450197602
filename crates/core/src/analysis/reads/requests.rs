//! The regions that a design's queries go to, when their `?`s follow the rows.

use std::ops::Range;

use super::condition::Query;
use super::plan::{ScenarioPlanner, regions_of};
use super::planner::Planner;
use super::recipe::Recipe;
use super::search::Search;
use crate::base::random::Random;
use crate::data::rows::Drawn;

/// The most ranges and regions that are worked out for one mix of queries.
const WORK: f64 = 25_000.0;
/// However dear the queries, a mix of them is run this often.
const FEWEST_RUNS: usize = 8;

/// One of the design's queries, ready to be run.
struct Asked {
    query: Query,
    recipe: Recipe,
    /// Its share of all the runs.
    share: f64,
    work: f64,
    /// How many regions of each range a run gets through before it has its first N rows.
    most_regions: usize,
}

impl Asked {
    /// Of the regions that a range reaches, those that its scan comes to.
    fn regions_read(&self, reached: Range<usize>) -> Range<usize> {
        let count = reached.len().min(self.most_regions);
        if self.recipe.reading.is_some_and(|reading| reading.reversed) {
            reached.end - count..reached.end
        } else {
            reached.start..reached.start + count
        }
    }
}

pub(crate) struct Requests<'a> {
    scenario: &'a ScenarioPlanner<'a>,
    planner: Planner<'a>,
    asked: Vec<Asked>,
}

/// What some runs of the queries did.
#[derive(Default)]
pub(crate) struct Runs {
    pub count: usize,
    /// The region of each request. A run sends one to every region that it reads.
    pub regions: Vec<u64>,
}

impl<'a> Requests<'a> {
    /// `None` if no query can be planned. Where some queries have a rate, the others are left out.
    pub fn new(scenario: &'a ScenarioPlanner<'a>) -> Option<Requests<'a>> {
        let planner = scenario.planner(&scenario.key);
        let queries = &scenario.scenario.model.design.queries;
        let has_rates = queries.iter().any(|typed| typed.rate.is_some() && !typed.is_blank());
        let mut asked = Vec::new();
        for typed in queries {
            let share = if has_rates { typed.rate.unwrap_or(0.0) } else { typed.weight };
            // A query that cannot be read has a finding of its own.
            let Some(query) = scenario.parse(&typed.condition).ok().filter(|_| share > 0.0) else { continue };
            let cost = planner.cost(&query);
            let recipe = planner.recipe(&query);
            let regions_read = cost.rows_read / cost.ranges.max(1.0) / (planner.rows / planner.regions);
            let most_regions =
                if recipe.reading.is_some() { regions_read.ceil().max(1.0) as usize } else { usize::MAX };
            asked.push(Asked { recipe, query, share, work: cost.ranges + cost.regions, most_regions });
        }
        let total: f64 = asked.iter().map(|each| each.share).sum();
        asked.iter_mut().for_each(|each| each.share /= total);
        (!asked.is_empty()).then_some(Requests { scenario, planner, asked })
    }

    /// Whether what is read moves on with the writes.
    pub fn follow_time(&self) -> bool {
        self.asked.iter().any(|asked| asked.query.recent().is_some())
    }

    /// Whether one run sends so many requests that more would tell little.
    pub fn fan_out(&self) -> bool {
        self.work_of_a_run() > WORK
    }

    fn work_of_a_run(&self) -> f64 {
        self.asked.iter().map(|asked| asked.share * asked.work).sum()
    }

    /// Runs the queries in their mix, up to once for each of the `stored` rows. A query of the last stretch of time
    /// takes its values from a row of `now`, and any other from a stored one.
    pub fn run(&self, stored: &Drawn, now: &Drawn, random: &mut Random) -> Runs {
        let fewest = if self.asked.len() > 1 { FEWEST_RUNS } else { 1 };
        let count = ((WORK / self.work_of_a_run()) as usize).max(fewest).min(stored.batch.len);
        let regions = &self.scenario.scenario.model.regions;
        let mut runs = Runs::default();
        let mut due = random.unit();
        for asked in &self.asked {
            due += asked.share * count as f64;
            let search = Search::new(&self.planner, &asked.query);
            let rows = if asked.query.recent().is_some() { &now.batch } else { &stored.batch };
            while runs.count < due as usize && rows.len > 0 {
                let query = asked.query.bind(&search.asked_of(&rows.row(runs.count % rows.len)));
                for range in &asked.recipe.scan(&self.scenario.key, &query).ranges {
                    runs.regions.extend(asked.regions_read(regions_of(regions, range)).map(|region| region as u64));
                }
                runs.count += 1;
            }
        }
        runs
    }
}
