//! The search, one short step at a time.
//!
//! Planning a key's queries is cheap, and tells the best grades that it can hope for. Keys are then
//! judged on rows, the most hopeful first, and one that a judged table already beats is never judged.
//! Each step follows from the state alone, so the result does not depend on where the search pauses.

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, State};
use super::grade::{Aim, Evenness, Grades};
use super::problem::Problem;
use super::screen::screen;
use super::survey::Survey;
use super::table::Table;
use super::{Kind, mend, space};
use crate::advice::work::Work;
use crate::advice::{fixes, judge};
use crate::base::finding::{Code, Finding, Severity};
use crate::base::lists::distinct;
use crate::design::splits::{Fit, Method};

const PLANS_PER_STEP: usize = 16;
/// Keys past this much planning are left out. They come from the lightest queries.
const PLANNING_BUDGET: Work = Work(12_000_000);
/// Edits of the user's key are planned first, and leave the rest of that budget to new keys.
const EDIT_PLANNING_BUDGET: Work = Work(PLANNING_BUDGET.0 / 3);
/// For screening and judging. An ordinary search judges about ten tables, with a third of this.
const JUDGING_BUDGET: Work = Work(30_000_000);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    stage: Stage,
    pub(super) current: Option<Table>,
    /// The user's key before new keys. Of two with equal grades, the earlier is proposed.
    pub(super) candidates: Vec<Candidate>,
    /// The key of `reference`; absent for a sample of whole keys.
    most_spread: Option<String>,
    /// The table that is as even and as unique as the data allows. Its faults are no proposal's fault.
    pub(super) reference: Option<Table>,
    planning: Work,
    judging: Work,
    /// Whether a budget ran out while there were keys left to try.
    pub(super) stopped_early: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Stage {
    #[default]
    Starting,
    /// With the keys that the fixes of the user's design would try.
    Listing(Vec<String>),
    Searching,
    Done,
}

/// A sound candidate that new keys must compete with.
pub(super) struct Rival {
    index: usize,
    pub grades: Grades,
}

impl Search {
    /// Does some tens of milliseconds of work, and tells whether there is more. Always give the same problem.
    pub fn step(&mut self, problem: &Problem) -> bool {
        self.stage = match std::mem::take(&mut self.stage) {
            Stage::Starting => Stage::Listing(self.judge_current(problem)),
            Stage::Listing(fixed_keys) => {
                self.list_candidates(problem, &fixed_keys);
                Stage::Searching
            }
            Stage::Searching => self.search(problem),
            Stage::Done => Stage::Done,
        };
        !self.is_done()
    }

    pub fn is_done(&self) -> bool {
        self.stage == Stage::Done
    }

    /// From 0 to 1: half for planning, and half for judging, which mostly ends well within its budget.
    pub fn progress(&self) -> f64 {
        if self.is_done() {
            return 1.0;
        }
        let searched = self.candidates.iter().filter(|candidate| candidate.kind != Kind::TextKey);
        let planned = searched.clone().filter(|candidate| candidate.state != State::Unplanned).count();
        let judged = self.judging.0 as f64 / (self.judging.0 + JUDGING_BUDGET.0 / 8) as f64;
        f64::midpoint(planned as f64 / searched.count().max(1) as f64, judged)
    }

    /// Judges the user's own scenario, so that its figures are those of `check` even on a long file.
    fn judge_current(&mut self, problem: &Problem) -> Vec<String> {
        let (scenario, model) = (problem.scenario, problem.model);
        let mut edits = model.key.as_ref().map_or_else(Vec::new, |key| problem.key_edits(&key.source));
        if scenario.sample.is_some() {
            edits.extend(model.fit.as_ref().map(Fit::saved));
        }
        let report = judge::report(scenario);
        // A design with no key is no table yet.
        self.current = Table::new(problem, scenario, &report, edits, None).ok();
        fixes::keys_to_try(scenario, &report)
    }

    fn list_candidates(&mut self, problem: &Problem, fixed_keys: &[String]) {
        let survey = (!problem.has_whole_keys()).then(|| Survey::new(problem));
        self.most_spread = survey.as_ref().map(|survey| space::most_spread(problem, survey));
        if let Some(current) = self.current.clone() {
            let is_sound = self.is_sound(problem, &current);
            if is_sound {
                let mut kept = Candidate::new(Kind::Current, current.key.clone());
                kept.accept(current.clone());
                self.candidates.push(kept);
            }
            if !is_sound || current.grades.balance >= Evenness::Barely {
                self.candidates.push(Candidate::new(Kind::NewSplits, current.key.clone()));
            }
            if let Some(survey) = &survey
                && (!is_sound || current.grades.reads.full_scans > 0 || current.grades.reads.fails_a_query)
            {
                let edited = distinct(mend::keys(problem, survey, &current, fixed_keys));
                let changed = edited.into_iter().filter(|key| Some(key) != current.key.as_ref());
                self.candidates.extend(changed.map(|key| Candidate::new(Kind::EditedKey, Some(key))));
            }
        }
        if let Some(survey) = &survey {
            self.candidates.extend(space::candidates(problem, survey));
        }
    }

    fn search(&mut self, problem: &Problem) -> Stage {
        let has_nothing = self.rivals().is_empty();
        if let Some(index) = self.next(problem) {
            if self.judging < JUDGING_BUDGET {
                self.advance(problem, index);
                return Stage::Searching;
            }
            self.stopped_early = true;
        }
        if has_nothing {
            self.judge_reference(problem);
        }
        Stage::Done
    }

    /// The candidate to work on, or `None` at the end.
    fn next(&self, problem: &Problem) -> Option<usize> {
        let needs_work = |&index: &usize| self.candidates[index].needs_work();
        let first_unplanned = |kind: Kind| {
            self.candidates.iter().position(|candidate| candidate.kind == kind && candidate.state == State::Unplanned)
        };
        let new_splits = self.candidates.iter().position(|candidate| candidate.kind == Kind::NewSplits);
        let mend = new_splits.filter(needs_work).or_else(|| first_unplanned(Kind::EditedKey));
        if let Some(index) = mend.or_else(|| self.next_edit()) {
            return Some(index);
        }
        let hopeful = || self.best_new_key(Aim::Reads, Candidate::is_open);
        // Something is found to show before all the keys are planned, but not at the price of the whole budget.
        let has_nothing_to_show = self.rivals().is_empty() && self.judging.0 < JUDGING_BUDGET.0 / 4;
        if has_nothing_to_show && let Some(index) = hopeful() {
            return Some(index);
        }
        first_unplanned(Kind::NewKey)
            .or_else(hopeful)
            .or_else(|| self.text_form().filter(needs_work))
            .or_else(|| self.best_pair(problem, true).map(|pair| pair.second).filter(needs_work))
    }

    /// The edit that is best for reads, until one is sound. Where the key can stay, an edit must serve a query
    /// that the key fails. Edits leave half of the budget to new keys.
    fn next_edit(&self) -> Option<usize> {
        let failures =
            |candidate: &Candidate| (candidate.grades.reads.full_scans, candidate.grades.reads.fails_a_query);
        let kept = self.candidates.iter().filter(|kept| kept.kind < Kind::EditedKey && kept.table().is_some());
        let to_beat = kept.map(failures).min();
        let is_wanted = |candidate: &Candidate| {
            let is_alive = candidate.is_open() || candidate.table().is_some();
            candidate.kind == Kind::EditedKey && is_alive && to_beat.is_none_or(|kept| failures(candidate) < kept)
        };
        let wanted = self.candidates.iter().enumerate().filter(|(_, candidate)| is_wanted(candidate));
        let (index, best) = wanted.min_by_key(|(_, candidate)| candidate.grades.reads)?;
        (best.is_open() && self.judging.0 < JUDGING_BUDGET.0 / 2).then_some(index)
    }

    /// The sound candidates that compete with new keys.
    pub(super) fn rivals(&self) -> Vec<Rival> {
        let competes = |candidate: &Candidate| candidate.table().is_some() && candidate.kind != Kind::TextKey;
        let sound = self.candidates.iter().enumerate().filter(|(_, candidate)| competes(candidate));
        sound.map(|(index, candidate)| Rival { index, grades: candidate.grades }).collect()
    }

    /// Of the wanted new keys that no sound candidate beats, the best at this aim; the earliest, if several are.
    pub(super) fn best_new_key(&self, aim: Aim, is_wanted: fn(&Candidate) -> bool) -> Option<usize> {
        let rivals = self.rivals();
        let is_unbeaten = |index: usize, own: &Grades| !rivals.iter().any(|rival| rival.beats(index, own));
        let competes = |(index, candidate): &(usize, &Candidate)| {
            candidate.kind == Kind::NewKey && is_wanted(candidate) && is_unbeaten(*index, &candidate.grades)
        };
        let competing = self.candidates.iter().enumerate().filter(competes);
        competing.min_by_key(|(_, candidate)| candidate.grades.rank(aim)).map(|(index, _)| index)
    }

    /// The place of the best new key's text form, which is listed right after it.
    pub(super) fn text_form(&self) -> Option<usize> {
        let next = self.best_new_key(Aim::Reads, |candidate| candidate.table().is_some())? + 1;
        (self.candidates.get(next)?.kind == Kind::TextKey).then_some(next)
    }

    /// Takes a candidate to its next state.
    fn advance(&mut self, problem: &Problem, index: usize) {
        let candidate = &mut self.candidates[index];
        match candidate.state.clone() {
            State::Unplanned => self.plan_from(problem, index),
            State::Planned => {
                self.judging.add(Work::of_screening(&problem.thin, problem.fields.len()));
                let Some(screened) = screen(problem, candidate.key.as_deref()) else {
                    candidate.state = State::Rejected;
                    return;
                };
                candidate.grades.writes = screened.writes_grade;
                candidate.expect(screened.methods);
            }
            State::Screened(mut methods) => {
                let method = methods.remove(0);
                candidate.expect(methods);
                let Some(table) = Table::judge(problem, candidate.key.as_deref(), method, &mut self.judging) else {
                    return;
                };
                // A proposal is held to more than `check` asks, so that other rows will not tip it over.
                let has_margin = table.grades.balance != Evenness::Uneven && !table.has_hot_moment;
                let has_its_regions = method == Method::Buckets || table.judgement.regions == problem.regions;
                if has_margin && has_its_regions && self.is_sound(problem, &table) {
                    self.candidates[index].accept(table);
                }
            }
            State::Skipped | State::Rejected | State::Sound(_) => {}
        }
    }

    /// Plans a few candidates of one kind, from this one on, or skips them all if their budget is spent.
    fn plan_from(&mut self, problem: &Problem, index: usize) {
        let kind = self.candidates[index].kind;
        let alike = self.candidates[index..].iter_mut().filter(|candidate| candidate.kind == kind);
        let (count, is_spent) = match kind {
            Kind::EditedKey => (PLANS_PER_STEP, self.planning >= EDIT_PLANNING_BUDGET),
            Kind::NewKey => (PLANS_PER_STEP, self.planning >= PLANNING_BUDGET),
            Kind::Current | Kind::NewSplits | Kind::TextKey | Kind::TwoTables => (1, false),
        };
        if is_spent {
            alike.for_each(|candidate| candidate.state = State::Skipped);
            self.stopped_early = true;
            return;
        }
        for candidate in alike.take(count) {
            candidate.plan(problem);
            self.planning.add(Work::of_planning(problem.queries.len(), problem.fields.len()));
        }
    }

    /// Whether `check` finds the table even and never hot, with no other fault that another key would avoid.
    /// Its queries are left to the grades.
    fn is_sound(&mut self, problem: &Problem, table: &Table) -> bool {
        let judgement = &table.judgement;
        if judgement.regions < 2 || judgement.is_uneven() || judgement.is_hot() {
            return false;
        }
        let mut faults: Vec<&Finding> = table.faults().collect();
        if table.moved != Some(0.0) {
            // A new key must not lose even a few rows that another would keep.
            faults.extend(judgement.findings.iter().filter(|finding| finding.code == Code::KeyCollisions));
        }
        if faults.is_empty() && judgement.has_a_verdict() {
            return true;
        }
        let Some(reference) = self.judge_reference(problem) else { return false };
        let gravest_in_reference =
            |fault: &Finding| reference.judgement.findings_like(fault).map(|finding| finding.severity).min();
        let is_unavoidable =
            |fault: &&Finding| gravest_in_reference(fault).is_some_and(|gravest: Severity| gravest <= fault.severity);
        faults.iter().all(is_unavoidable) && (judgement.has_a_verdict() || !reference.judgement.has_a_verdict())
    }

    fn judge_reference(&mut self, problem: &Problem) -> Option<&Table> {
        if self.reference.is_none() {
            let method = if self.most_spread.is_some() { Method::Hex } else { Method::Fitted };
            self.reference = Table::judge(problem, self.most_spread.as_deref(), method, &mut self.judging);
        }
        self.reference.as_ref()
    }
}

impl Rival {
    /// Whether it is better than the candidate at `index`, or as good and wins the tie.
    fn beats(&self, index: usize, other: &Grades) -> bool {
        let wins_tie = (self.grades.reads.each_cost, self.index) < (other.reads.each_cost, index);
        self.grades.matches(other) && (wins_tie || !other.matches(&self.grades))
    }
}
