//! The queue of jobs, and the workers that take them.

use std::cell::RefCell;
use std::collections::VecDeque;

use wasm_bindgen::JsCast;
use web_sys::{Event, MessageEvent};

use super::engine::Engine;
use super::request::{Done, KEPT_SEATS, Lane, Request, Task};
use super::seat::{Running, Seat, spawn_worker};
use crate::browser::{self, Listener};

/// Workers kept for long jobs, so that a slice never waits behind one.
const LONG_WORKERS: usize = 2;
/// How long a cancelled job may hold its worker before the worker is replaced.
const GRACE_MILLIS: i32 = 200;
/// How long to wait for workers that neither start nor fail.
const START_MILLIS: i32 = 5_000;
/// Edits closer together than this are typing, and long jobs wait this long for it to pause.
pub(super) const TYPING_MILLIS: i32 = 300;

/// A claim on a job's result. Dropping it cancels the job.
#[must_use]
pub struct Ticket(u32);

#[derive(Default)]
struct Pool {
    engine: Engine,
    seats: Vec<Seat>,
    waiting: VecDeque<Task>,
    last_id: u32,
    /// Whether any worker has ever started. If so, the others are worth waiting for.
    proven: bool,
    local_turn_due: bool,
    /// How many edits were made in the last [`TYPING_MILLIS`], and whether it has been several.
    recent_edits: u32,
    typing: bool,
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

/// How many slices can run at once.
pub fn width() -> usize {
    (browser::window().navigator().hardware_concurrency() as usize).clamp(1, 8)
}

fn streaming_seats() -> usize {
    KEPT_SEATS.min(width())
}

/// Whether two workers are there to share a file.
pub(super) fn can_share_files() -> bool {
    POOL.with_borrow(|pool| pool.seats.iter().take(streaming_seats()).filter(|seat| seat.ready).count() == KEPT_SEATS)
}

/// Starts the engine. Jobs wait for it, and fail if it does.
pub fn load_engine() {
    Engine::load(|engine| {
        POOL.with_borrow_mut(|pool| {
            pool.engine = engine;
            pool.assign();
        });
    });
}

pub(super) fn has_engine() -> bool {
    POOL.with_borrow(|pool| matches!(pool.engine, Engine::Ready(_)))
}

/// Why the engine could not be loaded, if it could not.
pub(super) fn engine_failure() -> Option<String> {
    POOL.with_borrow(|pool| match &pool.engine {
        Engine::Failed(reason) => Some(reason.clone()),
        Engine::Loading | Engine::Ready(_) => None,
    })
}

/// Whether any worker has started.
pub(super) fn has_workers() -> bool {
    POOL.with_borrow(|pool| pool.proven)
}

pub(super) fn is_typing() -> bool {
    POOL.with_borrow(|pool| pool.typing)
}

pub fn submit(request: Request, done: Done) -> Ticket {
    POOL.with_borrow_mut(|pool| {
        pool.last_id += 1;
        pool.waiting.push_back(Task { id: pool.last_id, request, done });
        pool.assign();
        Ticket(pool.last_id)
    })
}

/// Holds long jobs back while edits follow one another, since each would only take a core from the
/// next keystroke and then be cancelled. A lone edit delays nothing.
pub(super) fn note_edit() {
    POOL.with_borrow_mut(|pool| {
        pool.recent_edits += 1;
        pool.typing |= pool.recent_edits > 1;
    });
    let forget = |pool: &mut Pool| {
        pool.recent_edits -= 1;
        pool.typing &= pool.recent_edits > 0;
        pool.assign();
    };
    browser::after(TYPING_MILLIS, Box::new(move || POOL.with_borrow_mut(forget)));
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // A callback may own other tickets, so it is dropped only after the pool is released.
        let _callback = POOL.with_borrow_mut(|pool| pool.cancel(self.0));
    }
}

impl Pool {
    fn cancel(&mut self, id: u32) -> Option<Done> {
        if let Some(position) = self.waiting.iter().position(|task| task.id == id) {
            return self.waiting.remove(position).map(|task| task.done);
        }
        let index = self.seats.iter().position(|seat| seat.runs(id))?;
        if index >= streaming_seats() {
            browser::after(GRACE_MILLIS, Box::new(move || POOL.with_borrow_mut(|pool| pool.evict(index, id))));
        }
        self.seats[index].running.as_mut()?.done.take()
    }

    fn evict(&mut self, index: usize, id: u32) {
        if self.seats[index].runs(id) {
            self.seats[index] = open_seat(index);
        }
    }

    /// Gives waiting tasks to idle workers, and to the main thread those that no worker will take.
    fn assign(&mut self) {
        if matches!(self.engine, Engine::Ready(_)) {
            self.open_seats();
            self.start_idle_workers();
        }
        if !self.local_turn_due && self.next_local().is_some() {
            self.local_turn_due = true;
            browser::after(0, Box::new(take_local_turn));
        }
    }

    /// Workers for long jobs start when the first is wanted, which keeps them out of the page's start.
    fn open_seats(&mut self) {
        let mut wanted = width();
        if self.waiting.iter().any(|task| task.request.lane == Lane::Long) {
            wanted += LONG_WORKERS;
        }
        while self.seats.len() < wanted {
            self.seats.push(open_seat(self.seats.len()));
        }
    }

    fn start_idle_workers(&mut self) {
        let width = width();
        let open = if self.typing { width } else { self.seats.len() };
        for (index, seat) in self.seats[..open].iter_mut().enumerate() {
            if seat.is_idle()
                && let Some(position) = self.waiting.iter().position(|task| task.request.lane.admits(index, width))
                && let Some(task) = self.waiting.remove(position)
                && let Err(error) = seat.start(task)
            {
                browser::log_error(&error);
                browser::after(0, Box::new(move || fail(index)));
            }
        }
    }

    /// The place in the queue of the first task for the main thread.
    fn next_local(&self) -> Option<usize> {
        self.waiting.iter().position(|task| match self.engine {
            Engine::Loading => false,
            Engine::Ready(_) => self.runs_locally(task.request.lane),
            // Its turn only tells it that it has failed.
            Engine::Failed(_) => true,
        })
    }

    fn runs_locally(&self, lane: Lane) -> bool {
        let width = width();
        let has_worker = |(index, seat): (usize, &Seat)| lane.admits(index, width) && seat.worker.is_some();
        match lane {
            // A slice need not wait for the first worker to start.
            Lane::Any if !self.proven => true,
            Lane::Long if self.typing => false,
            Lane::Any | Lane::Seat(_) | Lane::Long => !self.seats.iter().enumerate().any(has_worker),
        }
    }

    /// An instance that crashes is replaced, as a worker would be.
    fn run_locally(&mut self, request: &Request) -> Option<Vec<u8>> {
        let Engine::Ready(instance) = &mut self.engine else { return None };
        match instance.run(request) {
            Ok(output) => Some(output),
            Err(error) => {
                browser::log_error(&error);
                self.engine = Engine::Loading;
                load_engine();
                None
            }
        }
    }
}

/// A seat with a new worker, or an empty one where workers are denied.
fn open_seat(index: usize) -> Seat {
    let Some(worker) = spawn_worker() else { return Seat::empty() };
    let listeners = vec![
        Listener::new(&worker, "message", Box::new(move |event| hear(index, &event))),
        Listener::new(&worker, "error", Box::new(move |_| fail(index))),
    ];
    let watched = Some(worker.clone());
    let give_up = move || {
        if POOL.with_borrow(|pool| !pool.seats[index].ready && pool.seats[index].worker == watched) {
            fail(index);
        }
    };
    browser::after(START_MILLIS, Box::new(give_up));
    Seat::new(worker, listeners)
}

/// A worker has started, or has finished its task.
fn hear(index: usize, event: &Event) {
    let running = POOL.with_borrow_mut(|pool| {
        pool.proven = true;
        pool.seats[index].ready = true;
        let running = pool.seats[index].running.take();
        pool.assign();
        running
    });
    if let Some(running) = running {
        running.finish(event.unchecked_ref::<MessageEvent>().data().unchecked_ref());
    }
}

/// A worker that crashed is replaced, and its task is not tried again, lest it take the page down
/// too. One that never started leaves its seat empty.
fn fail(index: usize) {
    let running = POOL.with_borrow_mut(|pool| {
        let running = pool.seats[index].running.take();
        pool.seats[index] = if running.is_some() { open_seat(index) } else { Seat::empty() };
        pool.assign();
        running
    });
    if let Some(Running { done: Some(done), .. }) = running {
        done(None);
    }
}

/// Runs one task on the main thread, and then lets the browser draw and take input.
fn take_local_turn() {
    let task = POOL.with_borrow_mut(|pool| {
        pool.local_turn_due = false;
        let task = pool.next_local().and_then(|position| pool.waiting.remove(position));
        pool.assign();
        task
    });
    if let Some(Task { request, done, .. }) = task {
        let output = POOL.with_borrow_mut(|pool| pool.run_locally(&request));
        done(output.as_deref());
    }
}
