//! Tests of the `leet` command, with a real browser and, for recording, real X input.

mod cleanup;
mod commands;
mod django;
mod errors;
mod mirror;
mod recording;
mod replay;
mod rules;
mod support;
