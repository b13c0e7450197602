//! What a report says of the workload and of the tables together, as the page, the review and the terminal list it.

use super::{Report, Totals};
use crate::analysis::read_load::ReadLoad;
use crate::analysis::wide_rows::RowLayout;
use crate::analysis::working_set::WorkingSet;
use crate::base::figure::Figure;
use crate::base::words::{Message, tables as say};
use crate::design::model::Model;

pub struct Section {
    pub title: Message,
    pub figures: Vec<Figure>,
    pub sentences: Vec<Message>,
}

impl Report {
    /// Only the sections that the design gives something for.
    pub fn workload(&self, model: &Model) -> Vec<Section> {
        let section = |title, figures| Section { title, figures, sentences: Vec::new() };
        let mut sections = Vec::new();
        sections.extend(self.write_load.map(|load| section(say::title_writes(), load.figures())));
        let mut reads: Vec<Figure> = self.read_load.iter().flat_map(ReadLoad::figures).collect();
        reads.extend(self.working_set.as_ref().map(WorkingSet::figure));
        let title = if model.indexes.is_empty() { say::title_reads() } else { say::title_main_reads() };
        sections.push(section(title, reads));
        sections.push(section(say::title_layouts(), self.layouts.iter().map(RowLayout::figure).collect()));
        if !model.indexes.is_empty() {
            sections.push(section(say::title_totals(), Totals::new(model).figures()));
        }
        if let Some(periods) = &self.periods {
            let queries = model.design.queries.iter().zip(&periods.scans);
            let scans = queries.filter_map(|(query, scans)| {
                scans.map(|scans| say::scans(&query.condition, scans.tables, scans.scans))
            });
            let sentences = scans.chain([periods.beside_ttl()]).collect();
            sections.push(Section { title: say::title_periods(), figures: periods.figures(), sentences });
        }
        sections.retain(|section| !section.figures.is_empty());
        sections
    }
}
