//! Saving the design as TOML, and opening one from a file or a paste.

use std::cell::RefCell;
use std::rc::Rc;

use rowkey_core::Error;
use rowkey_core::base::draft::{Draft, MAX_DESIGN_BYTES};
use rowkey_core::design::{self, Design, link};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::dialog::warning;
use crate::shared::Shared;
use crate::state::{Action, use_app, use_job};
use crate::words::{self, share as say};
use crate::worker::{Lane, Lent, Subject, Ticket, jobs, submit};
use crate::{browser, kit};

/// A longer text is not put into the box, which would take seconds to lay it out.
const SHOWN_BYTES: usize = 200_000;

#[derive(Properties, PartialEq)]
pub struct Props {
    /// Called once a design is open.
    pub done: Callback<()>,
}

/// What was typed or read, why it is not open yet, and its draft if it got as far as that.
#[derive(Default)]
struct Offered {
    text: String,
    problem: Option<String>,
    draft: Option<Draft>,
}

#[component]
pub fn Files(Props { done }: &Props) -> Html {
    let app = use_app();
    let offered = use_state(Offered::default);
    let dispatch = app.dispatcher().clone();
    let done = done.clone();
    let setter = offered.setter();
    let open = Callback::from(move |(draft, text): (Draft, String)| {
        dispatch.emit(Action::Open(draft, Some(text.into())));
        done.emit(());
    });
    let opener = open.clone();
    let typist = offered.setter();
    let offer = Callback::from(move |text: Result<String, String>| match text.map(check) {
        Ok(Offered { problem: None, draft: Some(draft), text }) => opener.emit((draft, text)),
        Ok(refused) => setter.set(refused),
        Err(problem) => setter.set(Offered { problem: Some(problem), ..Offered::default() }),
    });
    let oninput = move |event: InputEvent| typist.set(Offered { text: browser::value(&event), ..Offered::default() });
    let text = offered.text.clone();
    let reader = FileReader { subject: app.subject.clone(), decoding: use_mut_ref(|| None), done: offer.clone() };
    html! {
        <>
            <Saved />
            <label class="pick">
                { say::open_file() }
                <input type="file" onchange={move |event: Event| reader.clone().read(&event)} />
            </label>
            <textarea rows="5" spellcheck="false" aria-label={say::paste()} placeholder={say::paste()}
                value={text.clone()} {oninput} />
            if let Some(problem) = &offered.problem {
                { warning(problem.into()) }
            }
            <div>
                if let Some(draft) = offered.draft.clone() {
                    { kit::button("", say::open_anyway(), open.reform(move |_| (draft.clone(), text.clone()))) }
                } else if !text.trim().is_empty() {
                    { kit::button("primary", say::open(), offer.reform(move |_| Ok(text.clone()))) }
                }
            </div>
        </>
    }
}

/// The design over the file that it was opened from. Without that, or without an engine, it is written anew.
#[component]
fn Saved() -> Html {
    let app = use_app();
    let design = &app.shareable();
    let block = |text: String| kit::code_block(say::save(), &file_name(design), text);
    let original = app.original.as_deref().filter(|_| !app.crashed).unwrap_or("");
    let over = use_job(&jobs::SAVE, &(Draft::clone(design), original.to_owned()));
    if original.is_empty() { block(design.to_toml()) } else { over.show(&|text, _| block(String::clone(text))) }
}

/// A design with a wrong setting is held back once, since only here can the error name its line.
fn check(text: String) -> Offered {
    let draft = link::open(&text);
    let error = match &draft {
        Ok(draft) => Design::read(draft).err().map(|error| design::locate(error, &text)),
        Err(error) => Some(error.clone()),
    };
    let text = if text.len() <= SHOWN_BYTES { text } else { String::new() };
    Offered { text, problem: error.as_ref().map(described), draft: draft.ok() }
}

fn described(error: &Error) -> String {
    error.describe(words::lang())
}

#[derive(Clone)]
struct FileReader {
    subject: Shared<Subject>,
    /// Closing the dialog drops this, and so cancels the reading.
    decoding: Rc<RefCell<Option<Ticket>>>,
    /// Gets the file's text, or why there is none.
    done: Callback<Result<String, String>>,
}

impl FileReader {
    fn read(self, event: &Event) {
        let Some(input) = browser::target(event).map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // Otherwise choosing the same file again, once mended, would be no change.
        input.set_value("");
        if file.size() > MAX_DESIGN_BYTES as f64 {
            return self.done.emit(Err(say::file_too_large(MAX_DESIGN_BYTES)));
        }
        browser::then(file.array_buffer().unchecked_into(), Box::new(move |buffer| self.decode(buffer)));
    }

    fn decode(self, buffer: Option<JsValue>) {
        let FileReader { subject, decoding, done } = self;
        let Some(buffer) = buffer else { return done.emit(Err(say::unreadable().to_owned())) };
        let decoded = move |text: Option<Result<String, Error>>| match text {
            Some(Ok(text)) => done.emit(Ok(text)),
            Some(Err(error)) => done.emit(Err(words::plain(&error.details().message))),
            None => done.emit(Err(words::kit::crashed().to_owned())),
        };
        let bytes = Lent::new(RefCell::new(buffer.unchecked_into()));
        let ticket = submit(&jobs::DECODE, &subject, &(), Lane::Any, Some(bytes), Box::new(decoded));
        decoding.replace(Some(ticket));
    }
}

fn file_name(draft: &Draft) -> String {
    let table = draft.text("table.name");
    let name: String = table.chars().take(80).map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' }).collect();
    format!("{}.toml", if name.is_empty() { "design" } else { &name })
}
