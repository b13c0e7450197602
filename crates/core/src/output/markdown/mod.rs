//! Reviews of a design and of a real table, in Markdown, for wikis that run no scripts.

mod page;

use self::page::{Page, basis};
use crate::advice::{self, Comparison, Diff, Incident, Way};
use crate::analysis::diagnosis::{Diagnosis, Measure};
use crate::analysis::reads::{Cost, about_rows};
use crate::analysis::report::{Aspect, Report};
use crate::base::draft::Draft;
use crate::base::error::Error;
use crate::base::figure::Figure;
use crate::base::finding::Basis;
use crate::base::words::{Lang, Message, diff as of_diff, review as say, verdict};
use crate::data::scenario::Scenario;
use crate::design::link;
use crate::design::model::Model;
use crate::import::Table;
use crate::output::statements::shell;

/// What to save a review as.
pub const FILE: &str = "rowkey-review.md";

/// [`markdown`] with the other designs that were weighed. It fails if they cannot be compared.
pub fn review(scenario: &Scenario, report: &Report, others: &[Draft], site: &str, lang: Lang) -> Result<String, Error> {
    if others.is_empty() {
        return Ok(markdown(scenario, report, None, site, lang));
    }
    let designs = [std::slice::from_ref(&scenario.model.design.draft), others].concat();
    Ok(markdown(scenario, report, Some(&advice::compare(scenario, &designs)?), site, lang))
}

/// The verdict, figures, findings and statements, with a link to the design in the app at `site`. The first design of
/// `beside` is this one, and the rest are the alternatives that were weighed.
pub fn markdown(scenario: &Scenario, report: &Report, beside: Option<&Comparison>, site: &str, lang: Lang) -> String {
    let (model, sample) = (&*scenario.model, scenario.sample.as_deref());
    let is_simulated = scenario.sample.is_none() && crate::analysis::report::carried(scenario).is_none();
    let row = |figure| row(figure, is_simulated);
    let mut page = Page { text: String::new(), lang, is_simulated };
    page.paragraph("# ", say::title(&model.design.table.name));
    page.paragraph("> ", report.verdict.message.clone());
    if report.balance.is_some() {
        for aspect in Aspect::ALL {
            page.line("- ", verdict::labelled(aspect.label(), report.verdicts.or_missing(aspect).message));
        }
        page.text.push('\n');
        page.paragraph("", sample.map_or_else(say::on_generated, |sample| say::on_sample(sample.total)));
    }
    if let Some(key) = model.design.key.as_ref().filter(|_| model.key.is_some()) {
        page.block("text", key);
    }
    match link::to(site, &model.design.draft) {
        Ok(address) => page.link(say::open(), &address),
        Err(error) => page.paragraph("", error.details().message.clone()),
    }

    if let Some(notes) = &model.design.notes {
        page.paragraph("## ", say::notes());
        // Quoted, so that no line of them can start a heading or a list.
        notes.split("\n\n").for_each(|paragraph| page.paragraph("> ", say::quoted(paragraph)));
    }

    page.paragraph("## ", say::figures());
    page.table(&figures(model, report, is_simulated));
    if let Some(writes) = &report.writes {
        page.paragraph("", writes.summary(model));
    }
    for section in report.workload(model) {
        page.paragraph("## ", section.title);
        page.table(&section.figures.into_iter().map(row).collect::<Vec<_>>());
        section.sentences.into_iter().for_each(|sentence| page.paragraph("", sentence));
    }
    if let Some(growth) = &report.growth {
        page.paragraph("## ", say::growth());
        page.paragraph("", growth.summary());
        page.table(&growth.figures(model).into_iter().map(row).collect::<Vec<_>>());
    }
    page.paragraph("## ", say::region_count());
    for step in &report.sizing.steps {
        page.line("- ", say::marked(step.label.clone(), step.working.clone()));
    }
    page.text.push('\n');

    page.findings(&report.findings);

    if !report.queries.is_empty() {
        page.paragraph("## ", say::queries());
    }
    for (place, (query, cost)) in model.design.queries.iter().zip(&report.queries).enumerate() {
        let plan = |cost: Cost| {
            say::plan(cost.method.label(), cost.ranges, about_rows(cost.rows_read), about_rows(cost.rows_returned))
        };
        page.paragraph("- ", say::query(&query.condition, cost.map_or_else(say::no_plan, plan)));
        if let Some(sentence) = report.routing(place).sentence(&model.design) {
            page.paragraph("    - ", sentence);
        }
    }
    if let Some(comparison) = beside {
        alternatives(&mut page, comparison);
    }

    page.paragraph("## ", say::statement());
    page.block("ruby", &shell::create(model));
    page.paragraph("## ", say::design());
    page.block("toml", &model.design.draft.to_toml());
    page.text.pop();
    page.text
}

fn alternatives(page: &mut Page, comparison: &Comparison) {
    page.paragraph("## ", say::alternatives());
    let chosen = comparison.designs.first().and_then(|first| first.as_ref().ok());
    for (number, design) in comparison.designs.iter().enumerate().skip(1) {
        page.paragraph("### ", say::alternative(number));
        let other = match design {
            Ok(other) => other,
            Err(error) => {
                page.paragraph("", error.details().message.clone());
                continue;
            }
        };
        page.block("text", other.table.key.as_deref().unwrap_or("-"));
        let worse = chosen.map_or_else(Vec::new, |chosen| other.worse_than(chosen));
        page.paragraph("", if worse.is_empty() { say::no_worse() } else { say::why_it_lost() });
        worse.into_iter().for_each(|sentence| page.paragraph("- ", sentence));
    }
}

/// What a change does, for a pull request. `model` is the new design's.
pub fn diff(model: &Model, diff: &Diff, lang: Lang) -> String {
    let mut page = Page { text: String::new(), lang, is_simulated: false };
    page.paragraph("## ", of_diff::title(&model.design.table.name));
    page.paragraph("> ", diff.headline());
    for (is_breaking, title) in [(true, of_diff::breaks()), (false, of_diff::other())] {
        let changes: Vec<_> = diff.changes.iter().filter(|change| change.kind.is_breaking() == is_breaking).collect();
        if !changes.is_empty() {
            page.paragraph("### ", title);
            changes.into_iter().for_each(|change| page.line("- ", change.message.clone()));
            page.text.push('\n');
        }
    }
    page.text.pop();
    page.text
}

/// The verdict, figures, findings and commands for a table that exists.
pub fn diagnosis(table: &Table, diagnosis: &Diagnosis, incident: &Incident, lang: Lang) -> String {
    let mut page = Page { text: String::new(), lang, is_simulated: false };
    page.paragraph("# ", if table.name.is_empty() { say::unnamed_table() } else { say::real_table(&table.name) });
    page.paragraph("> ", diagnosis.verdict.clone());
    incident.story.iter().chain(&diagnosis.counted).for_each(|sentence| page.paragraph("", sentence.clone()));
    let mut figures = vec![[say::regions(), say::count(table.regions.len()), say::measured()]];
    if let Some(sizes) = diagnosis.spreads[Measure::Size as usize] {
        figures.push([say::stored(), say::size(sizes.total), say::measured()]);
        figures.push([say::fullest_region(), say::ratio(sizes.ratio()), say::measured()]);
    }
    if let Some(requests) = diagnosis.spreads[Measure::Requests as usize] {
        figures.push([say::most_requested(), say::ratio(requests.ratio()), say::measured()]);
    }
    page.paragraph("## ", say::figures());
    page.table(&figures);
    page.findings(&diagnosis.findings);
    if !incident.options.is_empty() {
        page.paragraph("## ", crate::base::words::incident::options());
        page.headed_table(&Way::headings(), &incident.options.iter().map(Way::cells).collect::<Vec<_>>());
    }
    if !incident.rounds.is_empty() {
        page.paragraph("## ", say::statement());
        page.block("ruby", &incident.script(lang));
    }
    page.text.pop();
    page.text
}

/// A name, a value and a basis for each figure. None holds the user's text, which a table cell could not quote.
fn figures(model: &Model, report: &Report, is_simulated: bool) -> Vec<[Message; 3]> {
    let mut figures = vec![
        [say::stored(), say::size(report.sizing.stored), say::assumed()],
        [say::regions(), say::of_recommended(model.regions.count(), report.sizing.regions), say::assumed()],
    ];
    if let Some(balance) = &report.balance {
        let skew = &balance.skew;
        let measured =
            if is_simulated { say::simulated_on(balance.counted) } else { say::measured_on(balance.counted) };
        let fullest = say::share_and_ratio(skew.share, balance.sampling_error(skew.share), skew.ratio);
        figures.push([say::fullest_region(), fullest, measured.clone()]);
        if model.servers > 1 {
            figures.push([say::fullest_server(), say::ratio(balance.server_skew.ratio), say::assumed()]);
        }
        figures.push([say::empty_regions(), say::count(balance.empty_regions), measured]);
        let unreachable = balance.unreachable.iter().filter(|&&unreachable| unreachable).count();
        if unreachable > 0 {
            figures.push([say::unreachable_regions(), say::count(unreachable), say::proved()]);
        }
        figures.push([say::key_length(), say::bytes(balance.key_length.mean), basis(Basis::Measured, is_simulated)]);
    }
    figures
        .extend(report.writes.iter().flat_map(|writes| writes.figures(model)).map(|figure| row(figure, is_simulated)));
    figures
}

fn row(figure: Figure, is_simulated: bool) -> [Message; 3] {
    [figure.label, say::worked(figure.value, figure.working), basis(figure.basis, is_simulated)]
}
