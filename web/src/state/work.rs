//! The changes to the user's work: the design, the pins and the pastes. Each is a step that can be undone.

use std::rc::Rc;

use rowkey_core::advice;
use rowkey_core::analysis::reads::renaming;
use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::design::examples::has_only_borrowed_fields;
use rowkey_core::design::indexes::exchanged;
use rowkey_core::design::splits::Method;

use super::inbox::{Change, Given, RealTable};
use super::undo::{Before, Keystroke, Surroundings};
use super::{Notice, Pane, State, Way};
use crate::browser;

const MAX_PINS: usize = 3;

/// A fresh start, with nothing left of what was open.
#[derive(Clone, Default)]
pub struct Opening {
    pub design: Draft,
    /// A design to show side by side with it.
    pub pinned: Option<Draft>,
    /// The file that it was read from.
    pub text: Option<Rc<str>>,
    pub way: Way,
}

/// A setting whose kind decides which others it has, such as a field and its type.
#[derive(Clone)]
pub struct Switch {
    pub path: String,
    pub from: String,
    pub to: String,
    /// What it becomes, unless it has been of that kind before.
    pub fresh: Setting,
}

impl State {
    pub(super) fn before(&self) -> Before {
        Before { design: self.design.clone(), pins: None, given: None, surroundings: None }
    }

    fn all_before(&self) -> Before {
        let surroundings = Some(self.surroundings());
        Before { pins: Some(self.pins.clone()), given: Some(self.inbox.given()), surroundings, ..self.before() }
    }

    fn surroundings(&self) -> Surroundings {
        let (original, set_aside) = (self.original.clone(), self.set_aside.clone());
        Surroundings { original, set_aside, way: self.way, pane: self.pane, tab: self.tab }
    }

    /// Replaces the design, and keeps the pastes and the pins.
    pub(super) fn open(&mut self, design: Draft, text: Option<Rc<str>>) {
        self.opened += 1;
        self.notice = None;
        let before = Before { surroundings: Some(self.surroundings()), ..self.before() };
        self.original = text;
        if design == *self.design {
            return;
        }
        self.steps.record(before, None);
        if self.way == Way::Size || (self.way == Way::Diagnose && self.inbox.sources.is_empty()) {
            self.go(Way::Free);
        }
        self.set_design(Rc::new(design));
    }

    /// The whole design that a draft of the shown table stands for.
    pub fn whole_of(&self, draft: Draft) -> Draft {
        match self.table {
            Some(place) => exchanged(&draft, place),
            None => draft,
        }
    }

    /// `draft` is of the shown table.
    pub(super) fn change(&mut self, mut draft: Draft, typed_in: Option<String>) {
        if typed_in.as_deref() == Some("splits.regions") && Method::typed_in(&draft) == Some(Method::Fitted) {
            draft.apply(&[Edit::remove("splits.keys")]);
        }
        if draft == *self.draft {
            return;
        }
        self.drop_carried_sample(&mut draft);
        self.steps.record(self.before(), typed_in.map(|path| Keystroke { path, at: browser::now() }));
        self.set_design(Rc::new(self.whole_of(draft)));
    }

    /// What a link carried of a sample holds only for the design that was shared, and not for an edited one.
    fn drop_carried_sample(&mut self, edited: &mut Draft) {
        let was_measured = self.subject.model.design.sampled.is_some() && self.sample.is_none();
        self.notice = was_measured.then_some(Notice::Simulated);
        edited.apply(&[Edit::remove("sampled")]);
    }

    pub(super) fn change_whole(&mut self, mut design: Draft) {
        self.notice = None;
        if design != *self.design {
            self.drop_carried_sample(&mut design);
            self.steps.record(self.before(), None);
            self.set_design(Rc::new(design));
        }
    }

    /// What was typed under the other kind is set aside, and comes back with that kind.
    pub(super) fn switch(&mut self, Switch { path, from, to, fresh }: Switch) {
        let place = |kind: &str| format!("{:?} {path} {kind}", self.table);
        let (leaving, coming) = (place(&from), place(&to));
        let set_aside = Rc::make_mut(&mut self.set_aside);
        let mut setting = set_aside.iter().rfind(|kept| kept.0 == coming).map_or(fresh, |kept| kept.1.clone());
        set_aside.retain(|kept| kept.0 != leaving);
        set_aside.extend(self.draft.get(&path).map(|typed| (leaving, typed.clone())));
        // The number of regions is the same for every method, except that fitted keys are for their own.
        if let Setting::Table(entries) = &mut setting
            && to != "fitted"
        {
            entries.retain(|entry| entry.0 != "regions");
            entries.extend(
                self.draft.get(&format!("{path}.regions")).map(|regions| ("regions".to_owned(), regions.clone())),
            );
        }
        self.change(self.draft.with(&[Edit::set(&path, setting)]), None);
    }

    pub(super) fn rename_field(&mut self, old: &str, new: &str) {
        let renamed = |draft: &Draft| draft.with(&renaming(draft, old, new));
        self.steps.record(Before { pins: Some(self.pins.clone()), ..self.before() }, None);
        self.pins = Rc::new(self.pins.iter().map(renamed).collect());
        let mut design = renamed(&self.design);
        self.drop_carried_sample(&mut design);
        self.set_design(Rc::new(design));
    }

    pub(super) fn start(&mut self, Opening { design, pinned, text, way }: Opening) {
        let had_work = !self.inbox.sources.is_empty() || !self.pins.is_empty() || !self.is_untouched();
        self.steps.record(self.all_before(), None);
        self.notice = had_work.then_some(Notice::Replaced);
        self.opened += 1;
        (self.pins, self.set_aside, self.original, self.table) = (Rc::default(), Rc::default(), text, None);
        self.inbox.apply(Change::Restore(Given::default()));
        self.sample = None;
        self.side_by_side = false;
        if self.tab == "compare" {
            self.tab = "regions";
        }
        self.go(way);
        self.set_design(Rc::new(design));
        if let Some(pinned) = pinned {
            self.pin(vec![pinned]);
        }
    }

    /// Whether the design is still as it was opened.
    fn is_untouched(&self) -> bool {
        let original = self.original.as_deref().and_then(|text| Draft::from_toml(text).ok());
        *self.design == original.unwrap_or_default()
    }

    pub(super) fn go(&mut self, way: Way) {
        self.way = way;
        self.pane = if way == Way::Diagnose { Pane::Sample } else { Pane::Fields };
        if way == Way::Design {
            self.tab = "queries";
        } else if self.tab == "table" || way != Way::Free {
            self.tab = "regions";
        }
    }

    /// The first pin is what migrations are measured from, so it is the second that makes room.
    fn keep(&mut self, designs: Vec<Draft>) -> bool {
        let pins = Rc::make_mut(&mut self.pins);
        let mut made_room = false;
        for design in designs {
            if pins.iter().all(|pin| !advice::adoption(pin, &design).is_empty()) {
                pins.push(design);
            }
            if pins.len() > MAX_PINS {
                pins.remove(1);
                made_room = true;
            }
        }
        made_room
    }

    pub(super) fn pin(&mut self, designs: Vec<Draft>) {
        let before = Before { pins: Some(self.pins.clone()), ..self.before() };
        if self.keep(designs) {
            self.steps.record(before, None);
            self.notice = Some(Notice::PinDropped);
        }
        self.open_tab("compare");
        self.side_by_side = true;
    }

    pub(super) fn unpin(&mut self, place: usize) {
        if place < self.pins.len() {
            self.steps.record(Before { pins: Some(self.pins.clone()), ..self.before() }, None);
            Rc::make_mut(&mut self.pins).remove(place);
        }
    }

    /// Takes another design, and keeps the open one to compare with.
    pub(super) fn adopt(&mut self, edits: &[Edit]) {
        self.steps.record(Before { pins: Some(self.pins.clone()), ..self.before() }, None);
        let has_key = self.design.get("key").is_some();
        if has_key {
            self.keep(vec![Draft::clone(&self.design)]);
        }
        let mut design = self.design.with(edits);
        self.drop_carried_sample(&mut design);
        self.notice = self.notice.take().or(has_key.then_some(Notice::Adopted));
        self.set_design(Rc::new(design));
    }

    pub(super) fn remove_source(&mut self, id: u32) {
        if self.inbox.sources.iter().any(|source| source.id == id) {
            self.record_given();
            self.notice = Some(Notice::Removed);
            self.change_inbox(Change::Remove(id));
        }
    }

    fn record_given(&mut self) {
        self.steps.record(Before { given: Some(self.inbox.given()), ..self.before() }, None);
    }

    /// Forgets the pastes and the pins, here and in the browser's storage.
    pub(super) fn clear_stored(&mut self) {
        self.steps.record(self.all_before(), None);
        self.notice = Some(Notice::Removed);
        (self.pins, self.set_aside) = (Rc::default(), Rc::default());
        self.change_inbox(Change::Restore(Given::default()));
    }

    pub(super) fn change_inbox(&mut self, change: Change) {
        let is_new_table = matches!(change, Change::Diagnosed(..)) && self.inbox.has_new_listing;
        let pastes_over = matches!(change, Change::Type(_, true)) && self.inbox.has_typed();
        if pastes_over {
            self.record_given();
        }
        self.inbox.apply(change);
        if self.inbox.waiting().is_none() {
            self.sample = self.inbox.sample().map(|(_, sample)| sample.clone());
            self.read();
        }
        // Keys that are pasted next are that table's, and must not be judged on an example's regions.
        let follows_table =
            self.way == Way::Diagnose || (has_only_borrowed_fields(&self.design) && self.is_untouched());
        if let Some(real) =
            self.inbox.real.clone().filter(|real| is_new_table && follows_table && real.table.has_keys())
        {
            self.way = Way::Diagnose;
            self.use_table(&real);
        }
    }

    pub(super) fn use_table(&mut self, real: &RealTable) {
        self.table = None;
        self.change_whole(real.design(&self.design));
    }

    pub(super) fn undo(&mut self) {
        if let Some(earlier) = self.steps.past.pop() {
            let now = self.restore(earlier);
            self.steps.future.push(now);
        }
    }

    pub(super) fn redo(&mut self) {
        if let Some(later) = self.steps.future.pop() {
            let now = self.restore(later);
            self.steps.past.push(now);
        }
    }

    /// Gives what it replaces.
    fn restore(&mut self, Before { design, pins, given, surroundings }: Before) -> Before {
        let mut now = self.before();
        now.pins = pins.map(|pins| std::mem::replace(&mut self.pins, pins));
        if let Some(given) = given {
            now.given = Some(self.inbox.given());
            self.inbox.apply(Change::Restore(given));
            self.sample = self.inbox.sample().map(|(_, sample)| sample.clone());
        }
        if let Some(Surroundings { original, set_aside, way, pane, tab }) = surroundings {
            now.surroundings = Some(self.surroundings());
            (self.original, self.set_aside) = (original, set_aside);
            (self.way, self.pane, self.tab) = (way, pane, tab);
        }
        (self.notice, self.steps.typing) = (None, None);
        self.set_design(design);
        now
    }
}
