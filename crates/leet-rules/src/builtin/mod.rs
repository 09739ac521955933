//! The built-in rules, one file each, and what several of them share.

mod anonymous_widget;
mod app_crashed;
mod app_hung;
mod back_forward;
mod blank_accepted;
mod broken_image;
mod clipped_text;
mod console_error;
mod covered_control;
mod double_submit;
mod duplicate_id;
mod duplicate_option;
mod failed_request;
mod garbled_text;
mod hidden_but_operable;
mod impossible_date;
mod integer_id;
mod integer_name;
mod keyboard_trap;
mod leaked_value;
mod lost_focus;
mod markup_echoed;
mod missing_id;
mod missing_name;
mod nameless_control;
mod offscreen_enabled;
mod reload_loses_state;
mod server_error;
mod shared;
mod stack_trace;
mod uncaught_exception;
mod unstable_id;
mod zero_size_enabled;

use crate::{Rule, Store};

/// The pack that is checked unless the user chooses otherwise.
pub const DEFAULT: &str = "default";
/// Sound apps break these too, now and then, so they are off by default.
const STRICT: &str = "strict";
const PROBES: &str = "probes";
const TESTABILITY: &str = "testability";

pub fn all(store: &Store) -> Vec<Rule> {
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
        leaked_value::rule(),
        stack_trace::rule(),
        garbled_text::rule(),
        broken_image::rule(),
        covered_control::rule(),
        clipped_text::rule(),
        duplicate_id::rule(),
        duplicate_option::rule(),
        lost_focus::rule(),
        missing_name::rule(),
        missing_id::rule(),
        anonymous_widget::rule(),
        integer_name::rule(),
        integer_id::rule(),
        unstable_id::rule(),
        impossible_date::rule(store),
        back_forward::rule(),
        reload_loses_state::rule(store),
        blank_accepted::rule(store),
        double_submit::rule(store),
        markup_echoed::rule(store),
        keyboard_trap::rule(),
        hidden_but_operable::rule(),
    ]
}
