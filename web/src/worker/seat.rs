//! One place in the pool, and the worker that fills it.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::Worker;

use super::Subject;
use super::request::{Done, Lent, Task};
use crate::browser::Listener;
use crate::shared::Shared;

#[wasm_bindgen]
extern "C" {
    /// Defined by the loader: a new worker that runs the engine, or null where workers are denied.
    #[wasm_bindgen(js_name = rowkeyWorker)]
    pub fn spawn_worker() -> Option<Worker>;
}

pub struct Seat {
    /// `None` once it has failed to start.
    pub worker: Option<Worker>,
    _listeners: Vec<Listener>,
    pub ready: bool,
    pub running: Option<Running>,
    /// What the worker was last sent.
    holds: Option<Shared<Subject>>,
}

/// The task in a worker's hands.
pub struct Running {
    id: u32,
    /// Gone if the task was cancelled.
    pub done: Option<Done>,
    attached: Option<Lent>,
}

impl Running {
    /// Takes the worker's reply, which is its answer and the bytes that it was lent.
    pub fn finish(self, reply: &Array) {
        if let Some(lent) = self.attached {
            lent.replace(reply.get(1).unchecked_into());
        }
        if let Some(done) = self.done {
            done(Some(&reply.get(0).unchecked_into::<Uint8Array>().to_vec()));
        }
    }
}

impl Seat {
    pub fn new(worker: Worker, listeners: Vec<Listener>) -> Seat {
        Seat { worker: Some(worker), _listeners: listeners, ready: false, running: None, holds: None }
    }

    pub fn empty() -> Seat {
        Seat { worker: None, _listeners: Vec::new(), ready: false, running: None, holds: None }
    }

    pub fn is_idle(&self) -> bool {
        self.ready && self.running.is_none()
    }

    pub fn runs(&self, id: u32) -> bool {
        self.running.as_ref().is_some_and(|running| running.id == id)
    }

    pub fn start(&mut self, Task { id, request, done }: Task) -> Result<(), JsValue> {
        self.running = Some(Running { id, done: Some(done), attached: request.attached.clone() });
        let worker = self.worker.as_ref().ok_or("the seat is empty")?;
        let transfer: Array = request.attached_bytes().into_iter().collect();
        worker.post_message_with_transfer(&request.message(&mut self.holds), &transfer)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        if let Some(worker) = &self.worker {
            worker.terminate();
        }
    }
}
