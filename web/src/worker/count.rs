//! Counts a subject's rows into its regions, in slices across the workers, and reports as it goes.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::{Rc, Weak};

use rowkey_core::analysis::report::Report;
use rowkey_core::data::tally::Tally;
use yew::Callback;

use super::jobs::TimedTally;
use super::{Lane, Subject, Ticket, jobs, pool, submit, width};
use crate::browser;
use crate::shared::Shared;

/// An edit's first chart rests on this many rows.
const FIRST_ROWS: u64 = 100_000;
/// The least slice, and all that the page counts for a chart of few regions while it has no engine.
const FIRST_SLICE: u64 = 25_000;
/// Up to this many regions, making the first chart takes less time than asking a worker for it.
const GLANCED_HERE: usize = 2_000;
/// After the first chart the workers rest this long, so that the browser has the cores to draw it. While someone
/// types they rest until the pause, and leave the cores to the next keystroke.
const DRAWING_MILLIS: i32 = 20;
/// Slices grow until they take about this long, which is how long an edit may wait for a worker.
const SLICE_MILLIS: f64 = 12.0;
/// A slice's tally costs time for each region, so a slice has at least this many rows a region.
const LEAST_ROWS_A_REGION: u64 = 2;
/// Progress is shown no sooner, and no more often, than this.
const PROGRESS_MILLIS: f64 = 250.0;

/// How complete a report is.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// Only the chart, on the first rows.
    Estimate,
    /// The balance and its findings, on all the rows.
    Counted,
    /// With writes, queries and growth.
    Complete,
}

/// A report, and what it was made from.
pub struct Outcome {
    pub subject: Shared<Subject>,
    pub tally: Shared<Tally>,
    pub report: Report,
    pub stage: Stage,
}

/// What a count has to tell.
pub enum News {
    /// The share of the rows that is counted.
    Progress(f64),
    Reported(Shared<Outcome>),
    Crashed,
    /// The engine could not be loaded, for this reason.
    NoEngine(String),
}

/// A count in progress. Dropping it cancels what is left.
pub struct Count {
    _state: Rc<RefCell<Counting>>,
}

struct Counting {
    this: Weak<RefCell<Counting>>,
    subject: Shared<Subject>,
    tell: Callback<News>,
    total: u64,
    /// Whether a complete report is out, and the count goes on to take the noise out of its ratio.
    settling: bool,
    /// The row count at which the next report is due. No slice goes past it, so that a report covers
    /// the same rows however many workers there are.
    goal: u64,
    handed_out: u64,
    counted: u64,
    tally: Tally,
    slice: u64,
    /// Those in flight.
    slices: Vec<Slice>,
    report: Option<Ticket>,
    progress_told: f64,
}

struct Slice {
    first_row: u64,
    _ticket: Ticket,
}

impl Count {
    /// Counts the subject's rows, unless a census has done so already.
    pub fn start(subject: &Shared<Subject>, tell: &Callback<News>) -> Count {
        pool::note_edit();
        let total = subject.rows_to_count();
        let charts_here = !pool::has_engine() && subject.sample.is_none();
        // With a slice for each worker, the first chart needs the main thread only once.
        let slice = if pool::has_workers() { FIRST_ROWS.div_ceil(width().max(2) as u64) } else { 0 };
        let state = Rc::new_cyclic(|this| {
            RefCell::new(Counting {
                this: this.clone(),
                subject: subject.clone(),
                tell: tell.clone(),
                total,
                settling: false,
                goal: total.min(if charts_here && is_small(subject) { FIRST_SLICE } else { FIRST_ROWS }),
                handed_out: 0,
                counted: 0,
                tally: Tally::default(),
                slice: slice.max(FIRST_SLICE).max(subject.model.regions.count() as u64 * LEAST_ROWS_A_REGION),
                slices: Vec::new(),
                report: None,
                progress_told: browser::now(),
            })
        });
        match subject.tally_of_file() {
            Some(tally) => state.borrow_mut().report(Shared::new(tally.clone()), Stage::Counted),
            None if charts_here => state.borrow_mut().chart_here(),
            None => state.borrow_mut().hand_out(),
        }
        Count { _state: state }
    }
}

fn is_small(subject: &Subject) -> bool {
    subject.sample.is_none() && subject.model.regions.count() <= GLANCED_HERE
}

impl Counting {
    /// A sample's kept rows are few, and every worker that counted them would need its own copy.
    fn lane(&self) -> Lane {
        if self.subject.sample.is_some() { Lane::Seat(0) } else { Lane::Any }
    }

    /// Wraps what to do with a job's output, which a crash or a cancelled count never reaches.
    fn then<O>(&self, next: impl FnOnce(&mut Counting, O) + 'static) -> Box<dyn FnOnce(Option<O>)> {
        let this = self.this.clone();
        let tell = self.tell.clone();
        Box::new(move |output| match (this.upgrade(), output) {
            (Some(this), Some(output)) => next(&mut this.borrow_mut(), output),
            (Some(_), None) => tell.emit(pool::engine_failure().map_or(News::Crashed, News::NoEngine)),
            (None, _) => {}
        })
    }

    /// Keeps a slice waiting behind each running one. Even no rows make one slice, for its empty tally.
    fn hand_out(&mut self) {
        while self.slices.len() < 2 * width() && (self.handed_out < self.goal || self.slices.is_empty()) {
            let rows = self.handed_out..self.goal.min(self.handed_out + self.slice);
            let asked = rows.clone();
            let done = self.then(move |this, part| this.add(asked, part));
            let ticket = submit(&jobs::TALLY, &self.subject, &rows, self.lane(), None, done);
            self.slices.push(Slice { first_row: rows.start, _ticket: ticket });
            self.handed_out = rows.end;
        }
    }

    /// The first chart, without the engine.
    fn chart_here(&mut self) {
        self.tally = Tally::of(&self.subject, 0..self.goal);
        self.handed_out = self.goal;
        self.counted = self.goal;
        self.glance_here(Shared::new(self.tally.clone()));
    }

    fn glance_here(&mut self, tally: Shared<Tally>) {
        let report = Report::glance(&self.subject, &tally);
        self.show(tally, report, Stage::Estimate);
    }

    fn add(&mut self, rows: Range<u64>, TimedTally { tally: part, millis }: TimedTally) {
        self.slices.retain(|slice| slice.first_row != rows.start);
        let rows = rows.end - rows.start;
        self.counted += rows;
        if millis < SLICE_MILLIS / 2.0 {
            self.slice = self.slice.max(rows * 2);
        }
        self.tally.merge(&part);
        if self.counted < self.goal {
            self.tell_progress();
            return self.hand_out();
        }
        let tally = Shared::new(self.tally.clone());
        let stage = if self.settling {
            Stage::Complete
        } else if self.goal < self.total {
            Stage::Estimate
        } else {
            Stage::Counted
        };
        self.report(tally, stage);
    }

    fn tell_progress(&mut self) {
        if browser::now() - self.progress_told >= PROGRESS_MILLIS {
            self.progress_told = browser::now();
            self.tell.emit(News::Progress(self.counted as f64 / self.total as f64));
        }
    }

    fn report(&mut self, tally: Shared<Tally>, stage: Stage) {
        let (job, lane) = match stage {
            Stage::Estimate if is_small(&self.subject) => return self.glance_here(tally),
            Stage::Estimate => (&jobs::GLANCE, self.lane()),
            Stage::Counted => (&jobs::BALANCE, self.lane()),
            Stage::Complete => (&jobs::REPORT, Lane::Long),
        };
        let counted = tally.clone();
        let done = self.then(move |this, report| this.show(counted, report, stage));
        self.report = Some(submit(job, &self.subject, &*tally, lane, None, done));
    }

    /// Hands a report to the page, and starts on the next.
    fn show(&mut self, tally: Shared<Tally>, report: Report, stage: Stage) {
        let outcome = Outcome { subject: self.subject.clone(), tally: tally.clone(), report, stage };
        self.tell.emit(News::Reported(Shared::new(outcome)));
        match stage {
            Stage::Estimate => {
                self.goal = self.total;
                let go_on = self.then(|this, ()| this.hand_out());
                let rest = if pool::is_typing() { pool::TYPING_MILLIS } else { DRAWING_MILLIS };
                browser::after(rest, Box::new(move || go_on(Some(()))));
            }
            Stage::Counted => self.report(tally, Stage::Complete),
            Stage::Complete => self.settle(),
        }
    }

    /// Counts on to as many rows as the command and the package count, so that all give one figure.
    fn settle(&mut self) {
        let rows = self.subject.rows_to_settle();
        if rows > self.total {
            self.settling = true;
            self.total = rows;
            self.goal = rows;
            self.tell.emit(News::Progress(self.counted as f64 / rows as f64));
            self.hand_out();
        }
    }
}
