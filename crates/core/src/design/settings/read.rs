//! Checks a draft and turns it into a design.

use super::declare::settings;
use super::kinds::{Custom, List, Nested, Number, OneOf, Parsed, Repeated, Text};
use super::sampled::{self, Sampled, SampledSettings};
use super::section::Section;
use super::table::plain_name;
use super::{Choice, Cluster, Form, Table, Workload, fields, table, table_name, workload};
use crate::base::bytes;
use crate::base::draft::{self, Draft, Setting, VERSION};
use crate::base::error::Error;
use crate::base::finding::Code;
use crate::base::regions::MAX_REGIONS;
use crate::base::units;
use crate::base::words::design as say;
use crate::design::sizing::Sizing;
use crate::design::splits::{Method, Splits};
use crate::design::{Design, Holds};
use crate::key::fields::Field;

const MAX_QUERIES: usize = 100;
pub(crate) const MAX_INDEXES: usize = 8;
const MAX_WAIVERS: usize = 100;

settings! {
    /// The top of a design file.
    pub(super) struct Root {
        _version as "version": () = Custom(Form::Line, check_version);
        seed: i64 = Parsed(units::integer), default "0";
        notes: Option<String> = Text;
        sampled: Option<Sampled> = Custom(Form::Table(SampledSettings::DECLARED), sampled::read);
        key: Option<String> = Text;
        fields: Vec<Field> = Custom(Form::Table(&[]), fields::read);
        splits: Splits = Nested(SplitSettings::DECLARED, splits);
        table: Table = Nested(Table::DECLARED, table::read);
        cluster: Cluster = Nested(Cluster::DECLARED, Cluster::read);
        queries: Vec<Query> = Repeated(MAX_QUERIES, Nested(Query::DECLARED, Query::read));
        writes: Workload = Nested(Workload::DECLARED, Workload::read);
        indexes: Vec<Index> = Repeated(MAX_INDEXES, Nested(Index::DECLARED, Index::read));
        allow: Vec<Waiver> = Repeated(MAX_WAIVERS, Nested(Waiver::DECLARED, Waiver::read));
    }
}

settings! {
    /// `[splits]`, before a method is inferred from the other settings.
    struct SplitSettings {
        method: Method = OneOf(Method::ALL), default "none";
        regions: Option<u64> = Parsed(units::count);
        first: Option<String> = Text;
        last: Option<String> = Text;
        keys: Vec<Setting> = List;
    }
}

settings! {
    /// `[[queries]]`.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Query {
        condition as "where": String = Text, default "";
        weight: f64 = Number(0.0, 1e12), default "1";
        /// Runs a second.
        rate: Option<f64> = Parsed(workload::rate);
    }
}

impl Query {
    /// A blank query keeps its place, and is never asked.
    pub fn is_blank(&self) -> bool {
        self.condition.trim().is_empty()
    }
}

settings! {
    /// `[[indexes]]`: a second table, which is written with the first.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Index {
        name: String = Parsed(table_name);
        key: String = Text;
        holds: Holds = OneOf(Holds::ALL), default "key";
        splits: Splits = Nested(SplitSettings::DECLARED, splits);
    }
}

settings! {
    /// `[[allow]]`: a finding that is accepted.
    #[derive(Clone, Debug, PartialEq)]
    pub struct Waiver {
        code: Code = Parsed(finding_code);
        reason: String = Parsed(reason);
        /// It is only for the query that is written so, or only for the table of this name.
        query: Option<String> = Text;
        table: Option<String> = Text;
    }
}

pub(super) fn finding_code(text: &str) -> Result<Code, Error> {
    let names: Vec<&str> = Code::ALL.iter().map(|code| code.name()).collect();
    let found = Code::ALL.iter().copied().find(|code| code.name() == text.trim());
    found.ok_or_else(|| Error::from(say::unknown_code(text)).suggest_nearest(text, &names))
}

fn reason(text: &str) -> Result<String, Error> {
    if text.trim().is_empty() { Err(say::needed().into()) } else { Ok(text.trim().to_owned()) }
}

impl Design {
    pub fn read(draft: &Draft) -> Result<Design, Error> {
        let root = Section::new(String::new(), Some(draft.root()))?;
        // First, since a newer design may well hold settings that this release does not know.
        check_version(&root, "version")?;
        let mut root = Root::read(&root.declaring(Root::DECLARED)?)?;
        workload::apply(&root.writes, &mut root.fields)?;
        check_table_names(&root)?;
        weigh_by_rates(&mut root.queries, draft);
        let states_span = |field: &&Field| draft.get(&format!("fields.{}.span", field.name)).is_some();
        let span = root.fields.iter().filter(states_span).find_map(Field::span);
        if let Some(period) = root.table.period {
            root.fields.iter_mut().for_each(|field| field.set_span(period.millis));
        }
        let mut design = Design {
            entity: workload::entity(&root.table, &root.fields)?,
            draft: draft.clone(),
            seed: root.seed as u64,
            key: root.key.filter(|key| !key.trim().is_empty()),
            fields: root.fields,
            splits: root.splits,
            table: root.table,
            cluster: root.cluster,
            queries: root.queries,
            writes: root.writes,
            span,
            indexes: root.indexes,
            waivers: root.allow,
            notes: root.notes,
            sampled: root.sampled.filter(|sampled| sampled.of == sampled::fingerprint(draft)),
        };
        design.span_the_lifetime();
        Ok(design)
    }

    /// Where no time states its span, they run for as long as the table takes to fill, if the design tells that.
    fn span_the_lifetime(&mut self) {
        let has_times = self.fields.iter().any(|field| field.span().is_some());
        if has_times
            && self.span.is_none()
            && self.table.period.is_none()
            && let Some(span) = Sizing::new(self, 0).lifetime_as_span()
        {
            self.fields.iter_mut().for_each(|field| field.set_span(span));
        }
    }

    pub fn from_toml(text: &str) -> Result<Design, Error> {
        Design::read(&Draft::from_toml(text)?).map_err(|error| locate(error, text))
    }
}

/// Adds the line of the design file that holds the setting which an error names.
pub fn locate(error: Error, toml: &str) -> Error {
    let details = error.details();
    match details.setting.as_ref().filter(|_| details.line.is_none()).and_then(|path| draft::line_of(toml, path)) {
        Some(line) => error.on_line(line),
        None => error,
    }
}

fn check_table_names(root: &Root) -> Result<(), Error> {
    let mut taken = vec![plain_name(&root.table.name)];
    for (place, index) in root.indexes.iter().enumerate() {
        if taken.contains(&plain_name(&index.name)) {
            return Err(Error::from(say::duplicate_table(&index.name)).in_setting(&format!("indexes.{place}.name")));
        }
        taken.push(plain_name(&index.name));
    }
    Ok(())
}

/// Where every query has a rate and none has a weight, the rates are the weights.
fn weigh_by_rates(queries: &mut [Query], draft: &Draft) {
    let has_weight = (0..queries.len()).any(|index| draft.get(&format!("queries.{index}.weight")).is_some());
    if !has_weight && queries.iter().all(|query| query.rate.is_some()) {
        queries.iter_mut().for_each(|query| query.weight = query.rate.unwrap_or(query.weight));
    }
}

fn check_version(root: &Section, name: &str) -> Result<(), Error> {
    match root.read(name, units::integer)? {
        Some(VERSION) => Ok(()),
        Some(version) if version > VERSION => Err(root.error(name, say::newer_version(version, VERSION))),
        _ => Err(root.error(name, say::needs_version(VERSION))),
    }
}

fn splits(section: &Section) -> Result<Splits, Error> {
    let SplitSettings { method, regions, first, last, keys } = SplitSettings::read(section)?;
    let method = match section.get("method") {
        None if !keys.is_empty() => Method::Manual,
        None if regions.is_some_and(|regions| regions != 1) => return Err(section.error("method", say::needs_method())),
        _ => method,
    };
    if let Some(count) = regions.filter(|&count| count > MAX_REGIONS as u64) {
        return Err(section.error("regions", crate::base::words::splits::too_many_regions(count, MAX_REGIONS)));
    }
    let regions = regions.map(|count| count as usize);
    let keys = keys.iter().map(|key| bytes::parse(&key.text())).collect();
    Ok(Splits { method, regions, first, last, keys })
}
