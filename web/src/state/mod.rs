//! Everything that the page remembers.

mod action;
mod app;
mod hook;
pub mod inbox;
mod undo;
mod work;

use std::rc::Rc;
use std::sync::Arc;

use rowkey_core::analysis::report::withholding;
use rowkey_core::base::draft::{Draft, Edit, Setting};
use rowkey_core::data::sample::Sample;
use rowkey_core::data::scenario::Census;
use rowkey_core::design::further_errors;
use rowkey_core::design::indexes::{exchanged, exchanged_path};
use rowkey_core::design::model::{Input, Model};
use rowkey_core::design::splits::Method;
use rowkey_core::{Error, Lang};
use serde::{Deserialize, Serialize};

pub use action::{Action, Stored};
pub use app::{App, use_app};
pub use hook::use_job;
pub use work::{Opening, Switch};

use self::inbox::{Inbox, RealTable, Source};
use self::undo::Steps;
use crate::browser;
use crate::kit::Rows;
use crate::shared::Shared;
use crate::worker::Subject;
use crate::worker::count::{Outcome, Stage};

#[derive(Clone, Copy, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    /// As links, storage and the stylesheet write it.
    pub fn name(self) -> &'static str {
        match self {
            Theme::Light => "light",
            Theme::Dark => "dark",
        }
    }

    pub fn system() -> Theme {
        if browser::dark_scheme().is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light }
    }
}

/// What the page opens with.
#[derive(Clone, PartialEq)]
pub struct Start {
    pub draft: Draft,
    /// A design to show side by side with it.
    pub pinned: Option<Draft>,
    /// The file that the draft was read from.
    pub text: Option<Rc<str>>,
    pub lang: Lang,
    /// `None` follows the system.
    pub theme: Option<Theme>,
}

/// What the user came to do, which decides how much the page shows.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Way {
    Size,
    Design,
    Diagnose,
    /// Everything, as for an example or a link.
    #[default]
    Free,
}

/// What the last step did that the user may not expect. It goes with the next one.
#[derive(Clone, Copy, PartialEq)]
pub enum Notice {
    Replaced,
    Removed,
    Adopted,
    PinDropped,
    /// An edit ended what someone else's rows showed.
    Simulated,
}

/// Which pane gives the rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    Fields,
    Sample,
}

#[derive(Clone)]
pub struct State {
    /// The whole design, as typed.
    pub design: Rc<Draft>,
    /// The place of the second table that is shown, if it is not the main one.
    pub table: Option<usize>,
    /// The design with the shown table's key and splits in the main one's place. The boxes edit this.
    pub draft: Rc<Draft>,
    /// The file that the design was opened from, whose comments are kept on saving.
    pub original: Option<Rc<str>>,
    /// What was typed under another type or method, each by its place.
    pub set_aside: Rc<Vec<(String, Setting)>>,
    /// The design for readers who do not have the sample, and the subject that it was made for.
    pub for_readers: Option<(Shared<Subject>, Rc<Draft>)>,
    /// Whether that may hold values of the sample.
    pub shares_values: bool,
    pub way: Way,
    pub notice: Option<Notice>,
    /// Whether the browser refused to store the pastes and the pins.
    pub storage_denied: bool,
    /// The target that the Code tab shows.
    pub target: usize,
    pub steps: Steps,
    /// How many designs have been opened. Each gets an entry in the browser's history.
    pub opened: u32,
    pub inbox: Inbox,
    /// It outlasts its source while that is read again.
    pub sample: Option<Arc<Sample>>,
    /// Why the draft cannot be used, if it cannot.
    pub error: Option<Error>,
    /// What else is wrong with it.
    further_errors: Vec<Error>,
    /// The last usable design, with its sample.
    pub subject: Shared<Subject>,
    /// The draft's size and splits, when it has an error that does not bear on them.
    keyless: Option<Arc<Model>>,
    /// The newest report, which may be on an earlier subject.
    pub outcome: Option<Shared<Outcome>>,
    /// A first chart that is newer than `outcome`.
    pub estimate: Option<Shared<Outcome>>,
    /// Whether a worker crashed while reporting on the subject.
    pub crashed: bool,
    /// Why the engine could not be loaded. Without it there is a first chart, and no report.
    pub engine_failure: Option<String>,
    /// How far a long count has got, from 0 to 1.
    pub progress: Option<f64>,
    pub lang: Lang,
    /// The user's choice, which overrides `system_theme`.
    pub theme: Option<Theme>,
    system_theme: Theme,
    pub pane: Pane,
    /// The id of the open tab.
    pub tab: &'static str,
    /// The designs that are kept for comparing, oldest first.
    pub pins: Rc<Vec<Draft>>,
    /// Whether the Compare tab shows those, and not the adviser.
    pub side_by_side: bool,
}

impl State {
    pub fn new(start: &Start) -> State {
        let design = Rc::new(start.draft.clone());
        let mut state = State {
            draft: design.clone(),
            design,
            table: None,
            original: start.text.clone(),
            set_aside: Rc::default(),
            for_readers: None,
            shares_values: false,
            way: Way::Free,
            notice: None,
            storage_denied: false,
            target: 0,
            further_errors: Vec::new(),
            steps: Steps::default(),
            opened: 0,
            inbox: Inbox::default(),
            sample: None,
            error: None,
            subject: Shared::new(Subject::blank()),
            keyless: None,
            outcome: None,
            estimate: None,
            crashed: false,
            engine_failure: None,
            progress: None,
            lang: start.lang,
            theme: start.theme,
            system_theme: Theme::system(),
            pane: Pane::Fields,
            tab: "",
            pins: Rc::default(),
            side_by_side: false,
        };
        if let Some(pinned) = &start.pinned {
            state.pin(vec![pinned.clone()]);
        }
        state.read();
        state
    }

    pub fn shown_theme(&self) -> Theme {
        self.theme.unwrap_or(self.system_theme)
    }

    /// The design's error, if it is in the setting at `path`.
    pub fn error_in(&self, path: &str) -> Option<&Error> {
        self.error.iter().chain(&self.further_errors).find(|error| error.details().setting.as_deref() == Some(path))
    }

    /// Whether `subject` is the design as it is typed now.
    pub fn is_current(&self, subject: &Shared<Subject>) -> bool {
        self.error.is_none() && self.subject == *subject
    }

    /// The model to take the size and the splits from, and whether they are those of the design as typed.
    pub fn sized(&self) -> (&Arc<Model>, bool) {
        self.keyless.as_ref().map_or((&self.subject.model, self.error.is_none()), |model| (model, true))
    }

    /// How far the report on the subject has got, once its rows are counted.
    pub fn stage(&self) -> Option<Stage> {
        self.outcome.as_ref().filter(|outcome| outcome.subject == self.subject).map(|outcome| outcome.stage)
    }

    /// The subject, once its rows are counted.
    pub fn counted_subject(&self) -> Option<Shared<Subject>> {
        (self.crashed || self.stage().is_some()).then(|| self.subject.clone())
    }

    /// Whether the draft waits for a worker to fit its splits. Until then the subject keeps its old ones.
    pub fn is_fitting(&self) -> bool {
        self.error.is_none()
            && Method::typed_in(&self.draft) == Some(Method::Fitted)
            && self.draft.get("splits.keys").is_none()
    }

    /// Whether the design for readers is still being made of a sample.
    pub fn awaits_readers_design(&self) -> bool {
        self.sample.is_some() && self.error.is_none() && !self.crashed && self.readers_design().is_none()
    }

    fn readers_design(&self) -> Option<&Rc<Draft>> {
        self.for_readers.as_ref().filter(|(subject, _)| self.is_current(subject)).map(|(_, design)| design)
    }

    /// The design as a link or a file should hold it. It has a sample's verdicts once they are ready, and its values
    /// only if the user agrees.
    pub fn shareable(&self) -> Rc<Draft> {
        let is_unread = |source: &Source| source.is_restored && source.content().is_none();
        if self.sample.is_none() && !self.inbox.sources.iter().any(is_unread) {
            return self.design.clone();
        }
        if let Some(design) = self.readers_design() {
            return design.clone();
        }
        let edits = if self.shares_values { Vec::new() } else { withholding(&self.design) };
        if edits.is_empty() { self.design.clone() } else { Rc::new(self.design.with(&edits)) }
    }

    pub fn rows(&self) -> Rows {
        if self.sample.is_some() || self.shown_table().is_some() {
            Rows::Real
        } else if self.subject.model.design.sampled.is_some() {
            Rows::Carried
        } else {
            Rows::Simulated
        }
    }

    pub fn index_count(&self) -> usize {
        self.design.items("indexes").len()
    }

    /// The pasted table, while its tab is open.
    pub fn shown_table(&self) -> Option<&Shared<RealTable>> {
        self.inbox.real.as_ref().filter(|_| self.tab == "table")
    }

    fn set_design(&mut self, design: Rc<Draft>) {
        self.design = design;
        self.table = self.table.filter(|&place| place < self.index_count());
        self.draft = self.table.map_or_else(|| self.design.clone(), |place| Rc::new(exchanged(&self.design, place)));
        self.read();
    }

    fn show_table(&mut self, table: Option<usize>) {
        self.table = table;
        self.set_design(self.design.clone());
    }

    /// Designs are compared and proposed whole, from their main table.
    fn open_tab(&mut self, tab: &'static str) {
        self.tab = tab;
        if tab == "compare" && self.table.is_some() {
            self.show_table(None);
        }
    }

    /// The subject's splits, unless they rest on a salt that the draft may no longer have.
    fn splits_meanwhile(&self) -> [Edit; 1] {
        let design = &self.subject.model.design;
        let kept = design.draft.get("splits").filter(|_| design.splits.method != Method::Buckets);
        [Edit { path: "splits".to_owned(), value: kept.cloned() }]
    }

    fn take_census(&mut self, census: &Census) {
        self.subject = Shared::new(self.subject.with_census(census.clone()));
    }

    /// Makes the draft and the sample the subject, or says why they cannot be.
    fn read(&mut self) {
        self.error = None;
        self.further_errors.clear();
        self.keyless = None;
        let design = if self.is_fitting() {
            Rc::new(self.whole_of(self.draft.with(&self.splits_meanwhile())))
        } else {
            self.design.clone()
        };
        if self.subject.is(&design, &self.sample) && self.subject.table == self.table {
            return;
        }
        match self.subject.revised(&design, &self.sample, self.table) {
            Ok(subject) => {
                self.subject = Shared::new(subject);
                self.progress = None;
                self.crashed = false;
            }
            Err(error) => {
                let input = self.sample.as_deref().map_or(Input::Generated, Sample::input);
                self.further_errors =
                    further_errors(&design, &error, &input).into_iter().map(|each| self.as_shown(each)).collect();
                self.error = Some(self.as_shown(error));
                self.keyless = Model::without_key(&self.draft).filter(|_| self.table.is_none()).map(Arc::new);
            }
        }
    }

    /// An error of the whole design, at the box that the shown table has for it.
    fn as_shown(&self, error: Error) -> Error {
        match self.table.zip(error.details().setting.clone()) {
            Some((place, path)) => error.rename_setting(&exchanged_path(&path, place)),
            None => error,
        }
    }
}
