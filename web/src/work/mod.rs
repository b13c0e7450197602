//! Work done away from the main thread.
//!
//! The page and its workers run the same wasm module. A [`Job`] is a function of the design and the
//! sample, listed in [`jobs`]; its input and output cross in postcard. A component asks for a result
//! with [`use_job`], and code that drives many slices calls [`submit`]. Where workers are denied, the
//! same jobs run on the main thread, one to a task.

pub mod count;
mod hook;
pub mod jobs;
mod pool;
mod subject;
pub mod worker;

use js_sys::ArrayBuffer;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use hook::use_job;
pub use pool::{Lane, Ticket, width};
pub use subject::Subject;

use crate::shared::Shared;

/// A function that a worker can run. It is given the subject, its input and any attached bytes.
pub struct Job<I, O> {
    name: &'static str,
    run: fn(&Subject, I, &[u8]) -> O,
}

/// A job with its types hidden, as a worker sees it.
trait Serve: Sync {
    fn name(&self) -> &'static str;
    fn serve(&self, subject: &Subject, input: &[u8], attached: &[u8]) -> Option<Vec<u8>>;
}

impl<I: DeserializeOwned, O: Serialize> Serve for Job<I, O> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn serve(&self, subject: &Subject, input: &[u8], attached: &[u8]) -> Option<Vec<u8>> {
        Some(encode(&(self.run)(subject, decode(input)?, attached)))
    }
}

/// Queues a job. `done` gets the output, or `None` if the worker crashed; it is not called once the
/// ticket is dropped. `attached` is handed over without a copy, so the caller loses it.
pub fn submit<I: Serialize, O: DeserializeOwned + 'static>(
    job: &Job<I, O>,
    subject: &Shared<Subject>,
    input: &I,
    lane: Lane,
    attached: Option<ArrayBuffer>,
    done: Box<dyn FnOnce(Option<O>)>,
) -> Ticket {
    let request = pool::Request { job: job.name, subject: subject.clone(), input: encode(input), attached, lane };
    pool::submit(request, Box::new(move |output| done(output.and_then(decode))))
}

fn serve(job: &str, subject: &Subject, input: &[u8], attached: Option<ArrayBuffer>) -> Option<Vec<u8>> {
    let attached = attached.map(|buffer| js_sys::Uint8Array::new(&buffer).to_vec()).unwrap_or_default();
    jobs::ALL.iter().find(|known| known.name() == job)?.serve(subject, input, &attached)
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap_or_default()
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
