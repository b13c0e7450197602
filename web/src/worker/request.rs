//! A job on its way to the engine.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, ArrayBuffer, Uint8Array};

use super::Subject;
use crate::shared::Shared;

/// So many workers are never replaced for being slow, since they may be in the middle of a file.
pub(super) const KEPT_SEATS: usize = 2;

/// Which workers may take a job.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// Any of [`super::width`] workers. For slices of some milliseconds.
    Any,
    /// Always this worker, in order, so that slices can share thread-local state. It is below [`KEPT_SEATS`].
    Seat(usize),
    /// For jobs that cannot be sliced.
    Long,
}

impl Lane {
    pub(super) fn admits(self, seat: usize, width: usize) -> bool {
        match self {
            Lane::Any => seat < width,
            Lane::Seat(own) => seat == own,
            Lane::Long => seat >= width,
        }
    }
}

/// Bytes that go to a worker without a copy. They are empty meanwhile, and come back with its answer.
pub type Lent = Rc<RefCell<ArrayBuffer>>;

pub struct Request {
    pub job: &'static str,
    pub subject: Shared<Subject>,
    pub input: Vec<u8>,
    pub attached: Option<Lent>,
    pub lane: Lane,
}

impl Request {
    /// What to give the `answer` of an engine that holds `held`, which then holds this request's subject.
    pub(super) fn message(&self, held: &mut Option<Shared<Subject>>) -> Array {
        let changes = self.subject.changes_from(held.as_deref());
        *held = Some(self.subject.clone());
        let input = Uint8Array::from(&self.input[..]);
        Array::of5(&self.job.into(), &input, &changes.design, &changes.sample, &self.attached_bytes().into())
    }

    pub(super) fn attached_bytes(&self) -> Option<ArrayBuffer> {
        self.attached.as_ref().map(|lent| lent.borrow().clone())
    }
}

/// Gets a job's output, or `None` if it failed.
pub(super) type Done = Box<dyn FnOnce(Option<&[u8]>)>;

pub(super) struct Task {
    pub id: u32,
    pub request: Request,
    pub done: Done,
}
