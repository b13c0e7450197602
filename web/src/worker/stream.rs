//! Streams a file through workers a slice at a time, so that memory does not grow with it. Where two workers share
//! the file, each slice goes from the first to the second, so that neither needs a copy.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::Promise;
use rowkey_core::import::{Options, Share};
use rowkey_engine::file::{Progress, Slice, Streamed};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;
use yew::Callback;

use crate::browser;
use crate::shared::Shared;
use crate::worker::{Lane, Lent, Subject, Ticket, jobs, pool, submit};

/// About 25 ms of work, which is how long an edit may wait for these workers.
const SLICE: f64 = 4_194_304.0;
/// The first worker waits while the second is so many slices behind.
const MOST_BEHIND: usize = 3;
const PROGRESS_MILLIS: f64 = 150.0;

const FIRST: usize = 0;
const SECOND: usize = 1;

pub struct Request {
    pub blob: Blob,
    pub options: Options,
    pub subject: Shared<Subject>,
    pub wants_sample: bool,
    pub progress: Callback<f64>,
    /// Gets `None` if the file could not be read, or a worker crashed.
    pub done: Callback<Option<Streamed>>,
}

/// A file on its way through. Dropping it cancels the rest.
pub struct Stream {
    request: Request,
    is_shared: Cell<bool>,
    has_ended: Cell<bool>,
    /// The slice that is loaded, and waits for the first worker.
    next: RefCell<Option<Loaded>>,
    with_first: RefCell<Option<Ticket>>,
    with_second: RefCell<VecDeque<Ticket>>,
    progress_told: Cell<f64>,
}

struct Loaded {
    from: f64,
    bytes: Lent,
}

impl Stream {
    pub fn start(request: Request) -> Rc<Stream> {
        let stream = Rc::new(Stream {
            is_shared: Cell::new(request.blob.size() > SLICE && pool::can_share_files()),
            has_ended: Cell::new(false),
            request,
            next: RefCell::default(),
            with_first: RefCell::default(),
            with_second: RefCell::default(),
            progress_told: Cell::new(browser::now()),
        });
        stream.load(0.0);
        stream
    }

    fn load(self: &Rc<Stream>, from: f64) {
        let bytes = match self.request.blob.slice_with_f64_and_f64(from, from + SLICE) {
            Ok(slice) => slice.array_buffer().unchecked_into(),
            Err(error) => Promise::reject(&error).unchecked_into(),
        };
        let loaded = self.then(move |this, bytes: Option<JsValue>| {
            let Some(bytes) = bytes else { return this.end(None) };
            this.next.replace(Some(Loaded { from, bytes: Lent::new(RefCell::new(bytes.unchecked_into())) }));
            this.send_next();
        });
        browser::then(bytes, loaded);
    }

    /// Wraps what to do with a result, which a stream that was cancelled or has ended never gets.
    fn then<T>(self: &Rc<Stream>, next: impl FnOnce(&Rc<Stream>, T) + 'static) -> Box<dyn FnOnce(T)> {
        let weak = Rc::downgrade(self);
        Box::new(move |result| {
            if let Some(this) = weak.upgrade().filter(|this| !this.has_ended.get()) {
                next(&this, result);
            }
        })
    }

    /// Gives the first worker the next slice if both are ready, and loads another meanwhile.
    fn send_next(self: &Rc<Stream>) {
        if self.with_first.borrow().is_some() || self.with_second.borrow().len() >= MOST_BEHIND {
            return;
        }
        let Some(loaded) = self.next.take() else { return };
        let ends_the_file = self.ends_the_file(&loaded);
        if !ends_the_file {
            self.load(loaded.from + SLICE);
        }
        self.tell_progress(loaded.from);
        // Of two workers, the first ends only when it has the second's part.
        let slice = Slice { is_last: ends_the_file && !self.is_shared.get(), ..self.slice(FIRST, Some(&loaded)) };
        self.with_first.replace(Some(self.submit(slice, Some(loaded))));
    }

    fn ends_the_file(&self, loaded: &Loaded) -> bool {
        loaded.from + SLICE >= self.request.blob.size()
    }

    fn slice(&self, place: usize, loaded: Option<&Loaded>) -> Slice {
        let starts_the_file = loaded.is_some_and(|loaded| loaded.from == 0.0);
        Slice {
            options: starts_the_file.then(|| self.request.options.clone()),
            share: Share { place, of: if self.is_shared.get() { 2 } else { 1 } },
            is_last: false,
            part: None,
            wants_sample: self.request.wants_sample,
        }
    }

    fn submit(self: &Rc<Stream>, slice: Slice, loaded: Option<Loaded>) -> Ticket {
        let place = slice.share.place;
        let bytes = loaded.as_ref().map(|loaded| loaded.bytes.clone());
        let answered =
            self.then(move |this, output: Option<Option<Progress>>| this.hear(place, output.flatten(), loaded));
        submit(&jobs::IMPORT, &self.request.subject, &slice, Lane::Seat(place), bytes, answered)
    }

    /// The worker at a place has answered, and given its slice back.
    fn hear(self: &Rc<Stream>, place: usize, answer: Option<Progress>, loaded: Option<Loaded>) {
        if place == FIRST {
            self.with_first.take();
        } else {
            self.with_second.borrow_mut().pop_front();
        }
        match answer {
            None => return self.end(None),
            Some(Progress::Ended(streamed)) => return self.end(Some(*streamed)),
            Some(Progress::Reading) => self.is_shared.set(false),
            Some(Progress::Sharing) => {
                if let Some(loaded) = loaded.filter(|_| place == FIRST && self.is_shared.get()) {
                    let slice = Slice { is_last: self.ends_the_file(&loaded), ..self.slice(SECOND, Some(&loaded)) };
                    self.with_second.borrow_mut().push_back(self.submit(slice, Some(loaded)));
                }
            }
            Some(Progress::Part(part)) => {
                let slice = Slice { is_last: true, part: Some(part), ..self.slice(FIRST, None) };
                self.with_first.replace(Some(self.submit(slice, None)));
            }
        }
        self.send_next();
    }

    /// After a failure, the other worker or a load may still be going.
    fn end(&self, result: Option<Streamed>) {
        self.has_ended.set(true);
        self.request.done.emit(result);
    }

    fn tell_progress(&self, bytes_read: f64) {
        if browser::now() - self.progress_told.get() >= PROGRESS_MILLIS {
            self.progress_told.set(browser::now());
            self.request.progress.emit(bytes_read / self.request.blob.size());
        }
    }
}
