//! What stands beside a verdict or a query, where there is room for little.

use super::{Aspect, Report, carried};
use crate::base::finding::{Code, Severity};
use crate::base::words::number;
use crate::data::scenario::Scenario;

impl Report {
    /// The one number that a verdict rests on.
    pub fn headline_figure(&self, scenario: &Scenario, aspect: Aspect) -> Option<String> {
        match aspect {
            Aspect::Storage => Some(number::fixed(self.balance.as_ref()?.skew.ratio, 2) + "×"),
            Aspect::Writes => self.busiest_write_share(scenario).map(number::percent),
            Aspect::Reads if self.findings.iter().any(|finding| finding.code == Code::ReadHotspot) => {
                Some(number::percent(self.read_load.as_ref()?.hottest_read_share))
            }
            Aspect::Reads => Some(self.served_of_asked()),
        }
    }

    fn busiest_write_share(&self, scenario: &Scenario) -> Option<f64> {
        if let Some(sampled) = carried(scenario) {
            return sampled.write_share;
        }
        let writes = self.writes.as_ref()?;
        Some(writes.hotspot.as_ref().map_or(writes.hottest_write_share, |hotspot| hotspot.share))
    }

    fn served_of_asked(&self) -> String {
        let has_finding = |query: usize| {
            self.findings.iter().any(|finding| finding.query == Some(query) && finding.allowed.is_none())
        };
        let all = 0..self.queries.len();
        let asked = all.clone().filter(|&query| self.queries[query].is_some() || has_finding(query)).count();
        format!("{}/{asked}", asked - all.filter(|&query| has_finding(query)).count())
    }

    /// How grave the worst finding on a query is. One that the design allows counts as a note.
    pub fn severity_of_query(&self, query: usize) -> Option<Severity> {
        let own = self.findings.iter().filter(|finding| finding.query == Some(query));
        own.map(|finding| if finding.is_fault() { finding.severity } else { Severity::Note }).min()
    }
}
