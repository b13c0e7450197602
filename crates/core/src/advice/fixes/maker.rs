//! Chooses the candidates for each kind of finding.

use std::cell::OnceCell;

use super::candidate::{Approach, Candidate};
use crate::advice::judge::{tells_of_hot_writes, tells_of_uneven_rows};
use crate::advice::keys::{for_entity, kept_whole};
use crate::advice::splits::SCREENED_ROWS;
use crate::analysis::reads::{Cure, ScenarioPlanner};
use crate::analysis::report::Report;
use crate::base::bytes;
use crate::base::draft::{Edit, Setting};
use crate::base::finding::{Code, Finding, Severity};
use crate::base::words::fixes as say;
use crate::data::rows::Drawn;
use crate::data::scenario::Scenario;
use crate::design::splits::Method;
use crate::key::Key;
use crate::key::fields::{FieldKind, Type};
use crate::key::rewrite::{self, Part};

/// Names for a sequence that the design does not have yet.
const NEW_SEQUENCES: [&str; 2] = ["seq", "row_seq"];

pub(super) struct Maker<'a> {
    pub scenario: &'a Scenario,
    report: &'a Report,
    drawn: OnceCell<Drawn>,
}

impl<'a> Maker<'a> {
    pub fn new(scenario: &'a Scenario, report: &'a Report) -> Maker<'a> {
        Maker { scenario, report, drawn: OnceCell::new() }
    }

    pub fn key(&self) -> Option<&'a Key> {
        self.scenario.model.key.as_ref()
    }

    pub fn drawn(&self) -> &Drawn {
        self.drawn.get_or_init(|| self.scenario.spread(SCREENED_ROWS))
    }

    /// How many regions a fix should give the table: those that it has, unless they are too few.
    pub fn regions(&self) -> usize {
        let model = &self.scenario.model;
        let is_too_few = |finding: &Finding| finding.code == Code::TooFewRegions && finding.severity != Severity::Note;
        if model.regions.count() == 1 || self.report.findings.iter().any(is_too_few) {
            self.recommended_regions()
        } else {
            model.regions.count()
        }
    }

    fn recommended_regions(&self) -> usize {
        self.scenario.model.sizing.regions_to_make().max(2)
    }

    /// The ways to mend a finding, the smallest change first.
    pub fn approaches(&self, finding: &Finding) -> Vec<Approach> {
        let suggested: Approach = finding.fixes.iter().map(Candidate::suggested).collect();
        let regions = self.regions();
        let with_splits = |method: Method| suggested.iter().map(move |fix| fix.clone().split_by(method, regions));
        match finding.code {
            Code::NegativeSalt | Code::UnpaddedSalt => {
                vec![with_splits(Method::Buckets).chain(suggested.clone()).collect()]
            }
            Code::ShortPrefix => [vec![with_splits(Method::Hex).collect()], self.spreading(regions)].concat(),
            Code::UnreachableRegions | Code::EmptyRegions if finding.severity == Severity::Note => {
                vec![self.dropping_empty_regions()]
            }
            Code::TooFewRegions if suggested.is_empty() => self.spreading(self.recommended_regions()),
            Code::KeyCollisions | Code::SplitEntity if self.scenario.model.design.own_entity().is_some() => {
                vec![suggested, self.keyed_by_entity()]
            }
            Code::KeyCollisions => vec![suggested, self.tie_breakers()],
            Code::QueryFullScan | Code::QueryCostly => vec![self.reorderings(finding)],
            Code::WriteHotspot | Code::IdleServers | Code::ReadHotspot => self.prefixes(regions),
            code if tells_of_uneven_rows(code) || tells_of_hot_writes(code) => self.spreading(regions),
            _ => suggested.into_iter().map(|candidate| vec![candidate]).collect(),
        }
    }

    fn spreading(&self, regions: usize) -> Vec<Approach> {
        [vec![self.other_splits(regions)], self.prefixes(regions)].concat()
    }

    /// For manual splits: drops the split keys that only bound regions proved unreachable.
    fn dropping_empty_regions(&self) -> Approach {
        let model = &self.scenario.model;
        let Some(balance) = &self.report.balance else { return Vec::new() };
        let reached = (0..model.regions.count()).filter(|&region| !balance.unreachable[region]);
        let starts = reached.skip(1).map(|region| bytes::to_text(model.regions.start(region)));
        let keys: Vec<Setting> = starts.map(Setting::from).collect();
        let dropped = model.regions.splits().len() - keys.len();
        if dropped == 0 || model.design.splits.method != Method::Manual {
            return Vec::new();
        }
        vec![Candidate::new(say::drop_splits(dropped), vec![Edit::set("splits.keys", Setting::List(keys))])]
    }

    fn keyed_by_entity(&self) -> Approach {
        let entity = self.scenario.model.design.own_entity();
        let Some(key) = self.key().zip(entity).and_then(|(key, entity)| for_entity(key, entity)) else {
            return Vec::new();
        };
        vec![Candidate::new(say::key_for_entity(&key.source), vec![Edit::set("key", key.source.as_str())])]
    }

    /// Ends the key with a sequence that the design has, or else with a new one. A sample has no column for a new one.
    fn tie_breakers(&self) -> Approach {
        let Some(key) = self.key() else { return Vec::new() };
        let ending_with = |name: &str, mut edits: Vec<Edit>| {
            edits.push(Edit::set("key", rewrite::append(key, Part::named(name, Type::Long).big_endian(8))));
            Candidate::new(say::end_with_sequence(name), edits)
        };
        let kept = kept_whole(key, &key.parts);
        let mut unused = key.fields.iter().enumerate().filter(|(index, _)| !kept.contains(index));
        if let Some((_, sequence)) = unused.find(|(_, field)| matches!(field.kind, FieldKind::Sequence { .. })) {
            return vec![ending_with(&sequence.name, Vec::new())];
        }
        let is_free = |name: &&str| key.fields.iter().all(|field| field.name != *name);
        match NEW_SEQUENCES.into_iter().find(is_free) {
            Some(name) if self.scenario.sample.is_none() => {
                let declaration = Setting::table(vec![("type", "sequence".into()), ("from", 1_i64.into())]);
                vec![ending_with(name, vec![Edit::set(&format!("fields.{name}"), declaration)])]
            }
            _ => Vec::new(),
        }
    }

    /// The key led by the query's fields: on splits that suit it, or else behind a hash or a salt.
    fn reorderings(&self, finding: &Finding) -> Approach {
        let Some(key) = self.reordered(finding) else { return Vec::new() };
        let regions = self.regions();
        let as_it_is = Candidate::new(say::use_key(&key.source), vec![Edit::set("key", key.source.as_str())]);
        let mut candidates = Vec::new();
        if let Some(even) = self.even_splits(Some(&key), regions).first() {
            candidates.push(as_it_is.split_by(even.method, regions));
        }
        for prefixed in [self.hashed(&key, regions), self.salted(&key)] {
            let Some(mut candidate) = prefixed.into_iter().next() else { continue };
            if let Some(source) = candidate.key() {
                candidate.label = say::use_key(source);
            }
            candidates.push(candidate);
        }
        candidates
    }

    fn reordered(&self, finding: &Finding) -> Option<Key> {
        let query = &self.scenario.model.design.queries[finding.query?];
        let plan = ScenarioPlanner::new(self.scenario).ok()?.plan(&query.condition).ok()?;
        let remedy = plan.remedies.into_iter().find(|remedy| remedy.cure == Cure::Reorder)?;
        Key::compile(&remedy.code?, &self.key()?.fields).ok()
    }
}
