//! The built-in rules, one file each, and what several of them share.

mod anonymous_widget;
mod app_crashed;
mod app_hung;
mod console_error;
mod failed_request;
mod integer_id;
mod integer_name;
mod missing_id;
mod missing_name;
mod nameless_control;
mod offscreen_enabled;
mod server_error;
mod shared;
mod uncaught_exception;
mod zero_size_enabled;

use crate::Rule;

/// The pack that is checked unless the user chooses otherwise.
pub const DEFAULT: &str = "default";
const TESTABILITY: &str = "testability";

pub fn all() -> Vec<Rule> {
    vec![
        app_crashed::rule(),
        app_hung::rule(),
        uncaught_exception::rule(),
        server_error::rule(),
        offscreen_enabled::rule(),
        zero_size_enabled::rule(),
        nameless_control::rule(),
        console_error::rule(),
        failed_request::rule(),
        missing_name::rule(),
        missing_id::rule(),
        anonymous_widget::rule(),
        integer_name::rule(),
        integer_id::rule(),
    ]
}
