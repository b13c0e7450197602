//! The browser's services, each safe to call where a frame's sandbox denies it.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, BlobPropertyBag, ClipboardEvent, Document, Element, Event, EventTarget, HtmlAnchorElement, HtmlDocument,
    HtmlElement, HtmlInputElement, MediaQueryList, Url, Window,
};

pub fn window() -> Window {
    web_sys::window().expect("the page runs in a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// Milliseconds on the wall clock.
pub fn now() -> f64 {
    js_sys::Date::now()
}

/// Tells whether the system asks for a dark theme, and fires `change` when that changes.
pub fn dark_scheme() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok().flatten()
}

/// The first element that matches a selector.
pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok().flatten().map(JsCast::unchecked_into)
}

type Task = Box<dyn FnOnce()>;

thread_local! {
    /// What waits for the state to be drawn; `None` while it is.
    static AWAITING_RENDER: Cell<Option<Vec<Task>>> = const { Cell::new(None) };
}

/// Notes that the state has changed. On a slow machine, Yew puts off drawing it for any number of timers.
pub fn expect_render() {
    AWAITING_RENDER.set(Some(AWAITING_RENDER.take().unwrap_or_default()));
}

pub fn note_render() {
    AWAITING_RENDER.take().into_iter().flatten().for_each(|task| task());
}

fn after_render(task: Task) {
    let run_or_wait = move || match AWAITING_RENDER.take() {
        Some(mut waiting) => {
            waiting.push(task);
            AWAITING_RENDER.set(Some(waiting));
        }
        None => task(),
    };
    after(0, Box::new(run_or_wait));
}

/// Moves the focus to the first element that matches, once the pending render is done.
pub fn focus(selector: String) {
    after_render(Box::new(move || drop(find(&selector).map(|element| element.focus()))));
}

/// As [`focus`], and selects the box's text.
pub fn select(selector: String) {
    let select = |element: HtmlElement| element.unchecked_ref::<HtmlInputElement>().select();
    after_render(Box::new(move || find(&selector).into_iter().for_each(select)));
}

/// Whether an event came from a result that is no longer of the inputs on screen.
pub fn is_from_stale(event: &Event) -> bool {
    target(event).is_some_and(|target| matches!(target.closest(".awaited[aria-busy=true], .stale"), Ok(Some(_))))
}

/// The element that an event came from.
pub fn target(event: &Event) -> Option<Element> {
    event.target().and_then(|target| target.dyn_into().ok())
}

/// The value of the input, text area or select that an event came from.
pub fn value(event: &Event) -> String {
    event.target().map(|target| target.unchecked_into::<HtmlInputElement>().value()).unwrap_or_default()
}

/// Runs `action` in a later task.
pub fn after(millis: i32, action: Box<dyn FnOnce()>) {
    let callback = Closure::once_into_js(action);
    log_failure(window().set_timeout_with_callback_and_timeout_and_arguments_0(callback.unchecked_ref(), millis));
}

/// Runs `done` with a promise's value, or with `None` if it is rejected.
pub fn then(promise: Promise, done: Box<dyn FnOnce(Option<JsValue>)>) {
    when_settled(promise, Box::new(move |result| done(result.ok())));
}

/// Runs `done` with a promise's value, or with the reason for its rejection.
pub fn when_settled(promise: Promise, done: Box<dyn FnOnce(Result<JsValue, JsValue>)>) {
    yew::platform::spawn_local(async move { done(promise.await) });
}

/// For calls whose failure leaves the page nothing to do.
pub fn log_failure<T>(result: Result<T, JsValue>) {
    if let Err(error) = result {
        log_error(&error);
    }
}

/// The message of something that was thrown.
pub fn error_text(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>() {
        Some(error) => error.message().into(),
        None => js_string(error),
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn js_string(value: &JsValue) -> String;

    /// Leaves the cause of a fault for whoever looks into it. The user is told in other words.
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    pub fn log_error(error: &JsValue);
}

/// An event listener, which is removed when this is dropped.
pub struct Listener {
    target: EventTarget,
    event: &'static str,
    closure: Closure<dyn Fn(Event)>,
}

impl Listener {
    pub fn new(target: &EventTarget, event: &'static str, handle: Box<dyn Fn(Event)>) -> Listener {
        let closure = Closure::wrap(handle);
        log_failure(target.add_event_listener_with_callback(event, closure.as_ref().unchecked_ref()));
        Listener { target: target.clone(), event, closure }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        log_failure(self.target.remove_event_listener_with_callback(self.event, self.closure.as_ref().unchecked_ref()));
    }
}

/// Copies through the clipboard API, or else through `execCommand`, and tells whether either worked.
pub fn copy(text: String, done: Box<dyn FnOnce(bool)>) {
    let clipboard = window().navigator().clipboard();
    if clipboard.is_undefined() {
        return done(copy_by_command(text));
    }
    then(clipboard.write_text(&text), Box::new(move |written| done(written.is_some() || copy_by_command(text))));
}

fn copy_by_command(text: String) -> bool {
    let filled = Rc::new(Cell::new(false));
    let report = filled.clone();
    let fill = move |event: Event| {
        event.prevent_default();
        let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        report.set(data.is_some_and(|data| data.set_data("text/plain", &text).is_ok()));
    };
    let _listener = Listener::new(&document(), "copy", Box::new(fill));
    document().unchecked_into::<HtmlDocument>().exec_command("copy").unwrap_or(false) && filled.get()
}

/// Saves text as a file. A sandbox may drop the download without telling, so offer a copy too.
pub fn download(file: &str, text: &str) {
    let options = BlobPropertyBag::new();
    options.set_type("application/octet-stream");
    let blob = Blob::new_with_str_sequence_and_options(&Array::of1(&text.into()), &options);
    match blob.and_then(|blob| Url::create_object_url_with_blob(&blob)) {
        Ok(url) => {
            download_url(file, &url);
            after(60_000, Box::new(move || log_failure(Url::revoke_object_url(&url))));
        }
        Err(error) => log_error(&error),
    }
}

pub fn download_url(file: &str, url: &str) {
    let link: HtmlAnchorElement = document().create_element("a").expect("`a` is an element's name").unchecked_into();
    link.set_href(url);
    link.set_download(file);
    link.click();
}
