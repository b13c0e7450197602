//! What to paste: the shell's `create` statement, and a splits file.

use yew::prelude::*;

use crate::kit;
use crate::words::code as say;
use crate::work::{jobs, use_job};

#[component]
pub fn CodeTab() -> Html {
    use_job(&jobs::SHELL, &()).show(&|code, _| {
        let (create, splits) = &**code;
        html! {
            <>
                { kit::code_block(say::create(), "create.rb", create.clone()) }
                if !splits.is_empty() {
                    { kit::code_block(say::splits_file(), "splits.txt", splits.clone()) }
                }
            </>
        }
    })
}
