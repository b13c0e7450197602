//! Every job that the engine can do. A job is given the subject, its input and any attached bytes.

use std::ops::Range;

use rowkey_core::advice::{self, Advice, Comparison, Incident, Problem, Search, Step};
use rowkey_core::analysis::growth::Growth;
use rowkey_core::analysis::read_load::ReadLoad;
use rowkey_core::analysis::reads::{Overview, Query};
use rowkey_core::analysis::report::{self, Report};
use rowkey_core::analysis::storage::Storage;
use rowkey_core::analysis::writes::{HeatMap, Writes};
use rowkey_core::base::draft::{Draft, Edit};
use rowkey_core::base::figure::Figure;
use rowkey_core::base::finding::Finding;
use rowkey_core::data::sample::Values;
use rowkey_core::data::scenario::Scenario;
use rowkey_core::data::tally::Tally;
use rowkey_core::design::Design;
use rowkey_core::design::model::TakenApart;
use rowkey_core::design::splits::Fit;
use rowkey_core::output::statements::scan::ScanCode;
use rowkey_core::output::{Target, markdown, migration};
use rowkey_core::{Error, Lang, import};
use serde::{Deserialize, Serialize};

use crate::real_table::{Pastes, RealTable};
use crate::{Job, Subject, file, help, now, wire};

macro_rules! jobs {
    ($($(#[$doc:meta])* $name:ident: $input:ty => $output:ty = $run:expr;)*) => {
        $($(#[$doc])* pub static $name: Job<$input, $output> = Job::named(stringify!($name));)*

        /// Runs the job of this name. Only this leads to the jobs' code, so the page's module, which never
        /// calls it, is linked without that.
        pub fn serve(name: &str, subject: &Subject, input: &[u8], attached: &[u8]) -> Result<Vec<u8>, String> {
            match name {
                $(stringify!($name) => {
                    let run: fn(&Subject, $input, &[u8]) -> $output = $run;
                    Ok(wire::encode(&run(subject, wire::decode(input)?, attached)))
                })*
                _ => Err(format!("there is no job {name}")),
            }
        }
    };
}

jobs! {
    /// One slice of a file.
    IMPORT: file::Slice => Option<file::Progress> = file::take_slice;
    /// The attached bytes as text.
    DECODE: () => Result<String, Error> = |_, (), bytes| import::decode(bytes);
    DIAGNOSE: Pastes => Option<RealTable> = |_, pastes, _| pastes.diagnose();
    /// The splits that a draft asks for, fitted to the subject's sample or to generated rows.
    FIT: Draft => Result<Fit, Error> = |subject, draft, _| fit(subject, &draft);
    TALLY: Range<u64> => TimedTally = |subject, rows, _| timed_tally(subject, rows);
    GLANCE: Tally => Report = |subject, tally, _| Report::glance(subject, &tally);
    BALANCE: Tally => Report = |subject, tally, _| Report::of_balance(subject, &tally);
    REPORT: Tally => Report = |subject, tally, _| Report::of_findings(subject, &tally);
    /// A report's findings, with the fixes that work.
    FIXES: Report => Vec<Finding> = |subject, report, _| advice::with_fixes(subject, report).findings;
    /// The design's review, in Markdown.
    REVIEW: Review => String = |subject, asked, _| review(subject, &asked);
    /// The pasted table's review, in Markdown.
    TABLE_REVIEW: TableReview => String = |subject, TableReview { real, lang }, _| {
        markdown::diagnosis(&real.table, &real.diagnosis, &real.incident(subject), lang)
    };
    /// The pasted table's story, with the subject's key and keys.
    INCIDENT: RealTable => Incident = |subject, real, _| real.incident(subject);
    TAKE_APART: Vec<u8> => Result<TakenApart, Error> = |subject, key, _| subject.model.take_apart(&key);
    /// The design for readers who do not have the sample.
    FOR_READERS: (Tally, Values) => Draft = |subject, (tally, values), _| {
        report::for_readers(&subject.whole, &Report::of_findings(&subject.whole, &main_tally(subject, tally)), values)
    };
    /// The edits that declare the fields as the sample has them.
    DESCRIBE: () => Vec<Edit> = |subject, (), _| describe(subject);
    /// A design over the text that it was opened from.
    SAVE: (Draft, String) => String = |_, (draft, original), _| draft.to_toml_over(&original);
    HELP: (usize, Lang) => String = |_, (page, lang), _| help::page(page, lang).to_owned();
    READS: () => Option<(ReadLoad, HeatMap)> = |subject, (), _| ReadLoad::new(subject).zip(ReadLoad::heat_map(subject));
    /// Takes the old design, the new one and the columns of fields.
    MIGRATE: (Draft, Draft, Vec<(String, String)>) => Result<MigrationPlan, Error> = |subject, (old, new, columns), _| {
        migrate(subject, [&old, &new], &columns)
    };
    /// Takes the milliseconds that the heat map zooms to.
    WRITES: Option<f64> => Option<(Writes, HeatMap)> = |subject, window, _| Writes::new(subject).zip(HeatMap::new(subject, window));
    /// Takes the index of the query to plan, and whether to try it.
    QUERIES: (usize, bool) => Result<(Overview, Option<ScanCode>), Error> = |subject, (chosen, tried), _| queries(&subject.whole, chosen, tried);
    /// The text of each query that cannot be read, and why, for a draft that has some other error.
    QUERY_ERRORS: Option<Draft> => Vec<(String, Error)> = |subject, draft, _| {
        draft.map_or_else(Vec::new, |draft| query_errors(subject, &draft))
    };
    /// Takes each region's counted rows, and how many times the planned size is written.
    GROWTH: (Vec<u64>, u32) => Growth = |subject, (counts, horizon), _| Growth::new(subject, &counts, horizon);
    /// Takes a search a slice further.
    ADVISE: Search => Result<(Search, Advice), Error> = |subject, search, _| advise_a_while(subject, search);
    /// Gives the designs back, since those that were asked about may have changed meanwhile.
    COMPARE: Vec<Draft> => (Vec<Draft>, Result<Comparison, Error>) = |subject, designs, _| {
        let comparison = advice::compare(&subject.whole, &designs);
        (designs, comparison)
    };
    STORAGE: () => Option<Storage> = |subject, (), _| Storage::new(subject);
    /// The target again, since another may have been chosen by the time that its code arrives.
    EXPORT: Target => (Target, Result<String, Error>) = |subject, target, _| (target, {
        // A splits file is one table's, and all else is for all of them.
        target.code(if target == Target::Splits { &subject.model } else { &subject.whole.model })
    });
}

#[derive(Serialize, Deserialize)]
pub struct TimedTally {
    pub tally: Tally,
    pub millis: f64,
}

fn timed_tally(subject: &Subject, rows: Range<u64>) -> TimedTally {
    let start = now();
    let tally = Tally::of(subject, rows);
    TimedTally { tally, millis: now() - start }
}

#[derive(Serialize, Deserialize)]
pub struct Review {
    pub tally: Tally,
    /// The app's address, for the link back.
    pub site: String,
    pub lang: Lang,
    /// The designs that are pinned.
    pub pins: Vec<Draft>,
}

/// The page's tally is of the table that it shows.
fn main_tally(subject: &Subject, shown: Tally) -> Tally {
    if subject.table.is_none() { shown } else { subject.whole.tally() }
}

fn review(subject: &Subject, asked: &Review) -> String {
    let whole = &subject.whole;
    let report = advice::with_fixes(whole, Report::new(whole, &main_tally(subject, asked.tally.clone())));
    let mut others = asked.pins.clone();
    others.retain(|pin| !advice::adoption(subject.design(), pin).is_empty());
    // The Compare tab tells why pins cannot be compared, and the review stands without them.
    markdown::review(whole, &report, &others, &asked.site, asked.lang)
        .unwrap_or_else(|_| markdown::markdown(whole, &report, None, &asked.site, asked.lang))
}

fn describe(subject: &Subject) -> Vec<Edit> {
    let Some((sample, key)) = subject.sample.as_ref().zip(subject.model.key.as_ref()) else { return Vec::new() };
    sample.declarations(subject.design(), &key.fields, Values::Named)
}

#[derive(Serialize, Deserialize)]
pub struct MigrationPlan {
    pub figures: Vec<Figure>,
    pub steps: Vec<Step>,
    pub files: Vec<migration::File>,
}

/// Both designs get the subject's fields and size, as they do side by side.
fn migrate(subject: &Subject, designs: [&Draft; 2], columns: &[(String, String)]) -> Result<MigrationPlan, Error> {
    let [old, new] = designs.map(|design| subject.whole.edited(&advice::adoption(subject.design(), design)));
    let plan = migration::plan(&old?, &new?, columns)?;
    Ok(MigrationPlan { figures: plan.figures(), steps: plan.steps(), files: migration::files(&plan)? })
}

#[derive(Serialize, Deserialize)]
pub struct TableReview {
    pub real: RealTable,
    pub lang: Lang,
}

fn fit(subject: &Subject, draft: &Draft) -> Result<Fit, Error> {
    let fitted = subject.whole.redesigned(Design::read(draft)?)?;
    let table = subject.table.and_then(|place| fitted.model.indexes.get(place)).unwrap_or(&fitted.model);
    Ok(table.fit.clone().expect("a draft that asks for fitted splits has none saved"))
}

fn queries(whole: &Scenario, chosen: usize, with_trial: bool) -> Result<(Overview, Option<ScanCode>), Error> {
    let overview = Overview::new(whole, chosen, with_trial)?;
    let table = overview.routing.index.map_or_else(|| whole.clone(), |place| whole.index(place));
    let code = overview.plan.as_ref().and_then(|plan| ScanCode::of(&table, plan));
    Ok((overview, code))
}

fn query_errors(subject: &Subject, draft: &Draft) -> Vec<(String, Error)> {
    let mut fields = Design::read(draft).map_or_else(|_| Vec::new(), |design| design.fields);
    fields.extend(subject.fields());
    let sources = draft.items("queries").into_iter().map(|path| draft.text(&format!("{path}.where")));
    sources.filter_map(|source| Query::parse(&source, &fields).err().map(|error| (source, error))).collect()
}

fn advise_a_while(subject: &Subject, mut search: Search) -> Result<(Search, Advice), Error> {
    const SLICE_MILLIS: f64 = 100.0;
    let problem = Problem::of_main_table(&subject.whole)?;
    let end = now() + SLICE_MILLIS;
    while search.step(&problem) && now() < end {}
    let advice = search.advice(&problem);
    Ok((search, advice))
}
