//! Tests of the `leet` command, with a real browser and, for recording, real X input.

mod cleanup;
mod commands;
mod desktop;
mod django;
mod errors;
mod examples;
mod healing;
mod mirror;
mod probes;
mod recording;
mod replay;
mod rule_files;
mod rules;
mod support;
