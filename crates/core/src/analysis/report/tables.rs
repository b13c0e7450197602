//! A design's tables together: each is reported on alone, with the queries that go to it.

use super::{Report, waivers};
use crate::analysis::periods::Periods;
use crate::analysis::reads::{self, Cost, Routing, about_rows};
use crate::base::draft::Edit;
use crate::base::figure::Figure;
use crate::base::finding::{Basis, Code, Finding, Severity};
use crate::base::words::{number, tables as say};
use crate::data::scenario::Scenario;
use crate::data::tally::Tally;
use crate::design::model::Model;
use crate::design::{Choice, Design, Holds};

/// `tally` is the main table's, and `of_table` reports on one table.
pub(super) fn report(scenario: &Scenario, tally: &Tally, of_table: fn(&Scenario, &Tally) -> Report) -> Report {
    let design = &scenario.model.design;
    let routings = reads::routings(scenario);
    let tables = reads::tables(scenario, &routings);
    let mut report = of_table(&tables[0], tally);
    let of_main = report.findings.clone();
    for (place, table) in tables[1..].iter().enumerate() {
        let mut own = of_table(table, &table.tally());
        own.findings.retain(|finding| !is_shared(finding, &of_main));
        own.findings.iter_mut().for_each(|finding| finding.index = Some(place));
        // The waivers name tables and queries as the whole design has them.
        waivers::apply(design, &mut own.findings);
        own.verdicts = super::Verdicts::of(&own, table);
        own.verdict = own.verdicts.headline();
        for (query, routing) in routings.iter().enumerate().filter(|(_, routing)| routing.index == Some(place)) {
            report.queries[query] = own.queries[query].map(|cost| cost.with_gets(routing.gets));
            report.findings.extend(own.queries[query].and_then(|cost| many_gets(design, query, *routing, cost)));
        }
        report.findings.extend(own.findings.iter().map(|finding| named(design, finding)));
        report.indexes.push(own);
    }
    if !report.indexes.is_empty() {
        report.routings = routings;
        report.periods = Periods::new(&scenario.model, &report.queries);
    }
    report.findings.extend(waivers::unused(design, &report.findings));
    report.concluded(scenario)
}

/// A finding about the rows or the settings that all tables share is told once. A second table's size is worked out
/// for it, so its figures cannot conflict.
fn is_shared(finding: &Finding, of_main: &[Finding]) -> bool {
    let is_of_size = matches!(
        finding.code,
        Code::ConflictingSizes | Code::ConflictingSpan | Code::NoRetention | Code::RowsFollowKey
    );
    let is_the_same = |main: &Finding| main.code == finding.code && main.message == finding.message;
    is_of_size
        || (finding.span.is_none()
            && finding.fixes.is_empty()
            && is_of_rows(finding.code)
            && of_main.iter().any(is_the_same))
}

fn is_of_rows(code: Code) -> bool {
    matches!(
        code,
        Code::BadRows
            | Code::BrokenDeclaration
            | Code::SkewWithinOwner
            | Code::NotInVersion
            | Code::TooManyFamilies
            | Code::RepeatedNames
    )
}

/// A second table's finding, as the whole design's report has it.
pub(crate) fn named(design: &Design, finding: &Finding) -> Finding {
    let name = design.table_name(finding.index);
    Finding { message: say::in_table(name, finding.message.clone()), span: None, ..finding.clone() }
}

/// A thin index finds the rows cheaply, and fetching them is what costs.
fn many_gets(design: &Design, query: usize, routing: Routing, cost: Cost) -> Option<Finding> {
    let place = routing.index.filter(|_| !cost.is_poor() && cost.with_gets(routing.gets).is_poor())?;
    let name = &design.indexes[place].name;
    let message = say::many_gets(&design.queries[query].condition, name, about_rows(routing.gets));
    let finding =
        Finding { query: Some(query), ..Finding::new(Code::ManyGets, Severity::Warning, Basis::Assumed, message) };
    Some(finding.fix(say::hold_copy(name), vec![Edit::set(&format!("indexes.{place}.holds"), Holds::Copy.name())]))
}

/// What all of a design's tables come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Totals {
    pub tables: usize,
    pub regions: usize,
    pub stored: f64,
    /// Over the main table's.
    pub stored_times: f64,
    /// The bytes that are written for a row, over those of the main table alone.
    pub written_times: f64,
    pub puts_a_second: Option<f64>,
}

impl Totals {
    pub fn new(model: &Model) -> Totals {
        let sum = |figure: fn(&Model) -> f64| model.tables().map(figure).sum::<f64>();
        let (tables, stored) = (model.tables().count(), sum(|table| table.sizing.stored));
        Totals {
            tables,
            regions: model.tables().map(|table| table.regions.count()).sum(),
            stored,
            stored_times: stored / model.sizing.stored,
            written_times: sum(|table| table.sizing.put_bytes as f64) / model.sizing.put_bytes as f64,
            puts_a_second: model.sizing.rate.map(|rate| rate * tables as f64),
        }
    }

    pub fn figures(&self) -> Vec<Figure> {
        let puts = match self.puts_a_second {
            Some(rate) => say::puts_rate(rate, self.written_times),
            None => say::puts_working(self.written_times),
        };
        vec![
            Figure::new(
                say::all_regions(),
                number::count(self.regions as u64),
                Basis::Assumed,
                say::of_tables(self.tables),
            ),
            Figure::new(say::all_disk(), number::size(self.stored), Basis::Assumed, say::times_main(self.stored_times)),
            Figure::new(say::all_writes(), number::count(self.tables as u64), Basis::Assumed, puts),
        ]
    }
}
