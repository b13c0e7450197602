//! One story of a table that exists: what is hot, which value causes it, and what would help.
//!
//! The listings say how the load lies on the regions. The keys say how it lies within one, on the assumption that
//! they are a fair sample of the requests. Shares are of the measure by which the table is hot.

mod cause;
mod layout;
mod rounds;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use rounds::Round;

use self::cause::Keys;
use self::layout::Layout;
use crate::analysis::diagnosis::{Collection, Diagnosis, Measure};
use crate::base::draft::{Draft, Edit};
use crate::base::words::{Lang, Message, incident as say};
use crate::data::sample::Sample;
use crate::data::scenario::Scenario;
use crate::import::Table;
use crate::key::decode::Decoder;

/// A server within this many times its even share needs nothing more.
const EVEN_ENOUGH: f64 = 1.25;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// What the hot region holds, and what can and cannot help.
    pub story: Vec<Message>,
    /// Doing nothing is first. Empty unless a region or a server stands out.
    pub options: Vec<Way>,
    /// The commands that help. A round must end before the next starts.
    pub rounds: Vec<Round>,
    /// Each region's rows in the terms of the key's fields, where its boundaries tell.
    pub places: Vec<Option<Message>>,
}

/// One way to deal with the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Way {
    pub kind: WayKind,
    /// The busiest server's share afterwards.
    pub busiest_server: f64,
    /// The bytes that are written again, if the listings give sizes.
    pub rewritten: Option<f64>,
    pub is_advised: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum WayKind {
    Nothing,
    Move,
    Split,
    NewKey,
}

impl WayKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        ["nothing", "move", "split", "new_key"][self as usize]
    }

    pub fn label(self) -> Message {
        [say::do_nothing, say::move_regions, say::split_regions, say::new_key][self as usize]()
    }
}

impl Way {
    pub fn headings() -> [Message; 3] {
        [say::option(), say::busiest_server(), say::rewrites()]
    }

    /// What goes under those headings.
    pub fn cells(&self) -> [Message; 3] {
        let label = if self.is_advised { say::advised(self.kind.label()) } else { self.kind.label() };
        let rewritten = match self.rewritten {
            Some(bytes) if bytes > 0.0 => say::size(bytes),
            Some(_) if self.kind <= WayKind::Move => say::nothing(),
            _ => say::unknown(),
        };
        [label, say::share(self.busiest_server), rewritten]
    }
}

impl Incident {
    /// `rows` has the table's key expression, its keys, or both.
    fn new(table: &Table, diagnosis: &Diagnosis, rows: Option<&Scenario>) -> Incident {
        let mut incident = Incident { rounds: Vec::from_iter(Round::of_sizes(diagnosis)), ..Incident::default() };
        if let Some(decoder) = rows.and_then(|rows| rows.model.key.as_ref()).map(Decoder::new) {
            let place = |region: &crate::import::Region| decoder.place(region.start.as_ref()?, region.end.as_ref()?);
            incident.places = table.regions.iter().map(place).collect();
        }
        let keys = Keys::new(rows, table.descriptor().kept_prefix());
        let heat = diagnosis.heat();
        if let Some((_, spread)) = heat {
            let place = incident.places.get(spread.top).cloned().flatten();
            incident.story.extend(place.map(|place| say::holds(spread.top, place)));
            incident.story.push(keys.cause(table, &spread));
        }
        let measure = heat.map_or(Measure::Requests, |(measure, _)| measure);
        if let Some(now) = Layout::new(table, diagnosis, measure).filter(|now| !now.is_even()) {
            incident.weigh(table, &now, &keys, measure);
        }
        incident
    }

    /// The story of the table in some files, with the keys and the design that are among them.
    pub fn of_files(files: &Collection) -> Option<Incident> {
        let (table, diagnosis) = files.table.as_ref()?;
        Some(Incident::of_design(table, diagnosis, files.design.as_ref()?, files.sample.clone()))
    }

    /// `design` is the table's, and `sample` its keys, decoded where they can be.
    pub fn of_design(table: &Table, diagnosis: &Diagnosis, design: &Draft, sample: Option<Sample>) -> Incident {
        // A listing's figures stand without rows, so a design that does not fit them only leaves the story shorter.
        let design = design.with(&[Edit::remove("indexes")]);
        let rows = Scenario::read(&design, sample.map(Arc::new)).ok().filter(|rows| !rows.is_empty());
        Incident::new(table, diagnosis, rows.as_ref())
    }

    fn weigh(&mut self, table: &Table, now: &Layout, keys: &Keys, measure: Measure) {
        let way = |kind, busiest_server, rewritten| Way { kind, busiest_server, rewritten, is_advised: false };
        let moved = rounds::moving(table, now, measure);
        let split = rounds::splitting(table, now, keys, measure);
        let after = |rounds: &[Round]| rounds.last().and_then(|round| round.busiest_server);
        self.options.push(way(WayKind::Nothing, now.busiest_server(), Some(0.0)));
        self.options.extend(after(&moved).map(|share| way(WayKind::Move, share, Some(0.0))));
        let to_beat = after(&moved).unwrap_or(now.busiest_server());
        let split_share = after(&split.rounds).filter(|&share| rounds::is_worth_it(to_beat, share));
        self.options.extend(split_share.map(|share| way(WayKind::Split, share, split.rewritten)));
        let stored = table.regions.iter().map(|region| Some(region.size? as f64)).sum();
        self.options.push(way(WayKind::NewKey, now.even_share(), stored));

        let is_enough = |way: &Way| way.busiest_server <= EVEN_ENOUGH * now.even_share();
        let advised = self.options.iter().position(is_enough).expect("a new key is even");
        let kind = self.options[advised].kind;
        // Without keys, nothing says that splitting would not do.
        let is_settled = kind != WayKind::NewKey || keys.are_known();
        self.options[advised].is_advised = is_settled;
        self.story.extend(match kind {
            WayKind::Move => Some(say::moving_helps()),
            WayKind::Split => Some(say::splitting_helps()),
            WayKind::NewKey if is_settled => Some(say::only_a_new_key()),
            WayKind::NewKey | WayKind::Nothing => None,
        });

        if kind == WayKind::NewKey && keys.keep_prefixes_whole() {
            self.story.push(say::prefixes_kept_whole());
        }

        let helping = if kind != WayKind::Move && split_share.is_some() { split.rounds } else { moved };
        if !helping.is_empty() {
            // Regions that are split or merged by their sizes are no longer those whose load was measured.
            self.rounds = helping;
        }
    }

    /// The rounds for the HBase shell, each under a comment that says what to expect of it.
    pub fn script(&self, lang: Lang) -> String {
        let rounds: Vec<String> = (1..).zip(&self.rounds).map(|(number, round)| round.script(number, lang)).collect();
        rounds.join("\n")
    }
}
