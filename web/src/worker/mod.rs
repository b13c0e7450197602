//! Work that the engine does, away from the main thread.
//!
//! The engine is a wasm module of its own, which loads behind the page. A [`Job`] is a function in it of the design
//! and the sample, listed in [`jobs`]. A component asks for a result with `use_job`, and code that drives many slices
//! calls [`submit`]. Jobs wait until the engine has loaded. Where workers are denied, they run on the main thread,
//! one to a task.

pub mod count;
mod engine;
pub mod pool;
mod request;
mod seat;
pub mod stream;

use rowkey_engine::Job;
use rowkey_engine::wire::{decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use pool::{Ticket, load_engine, width};
pub use request::{Lane, Lent, Request};
pub use rowkey_engine::{Subject, jobs};

use crate::browser;
use crate::shared::Shared;

/// Queues a job. `done` gets the output, or `None` if the engine crashed or could not be loaded; it is not called
/// once the ticket is dropped.
pub fn submit<I: Serialize, O: DeserializeOwned + 'static>(
    job: &Job<I, O>,
    subject: &Shared<Subject>,
    input: &I,
    lane: Lane,
    attached: Option<Lent>,
    done: Box<dyn FnOnce(Option<O>)>,
) -> Ticket {
    let request = Request { job: job.name, subject: subject.clone(), input: encode(input), attached, lane };
    pool::submit(request, Box::new(move |output| done(output.and_then(read_output))))
}

/// A job's output. One that cannot be read counts as a crash.
pub fn read_output<O: DeserializeOwned>(bytes: &[u8]) -> Option<O> {
    decode(bytes).map_err(|error| browser::log_error(&error.into())).ok()
}
