//! Tests of the `leet` command, with a real browser and, for recording, real X input.

#![cfg(target_os = "linux")]

mod cleanup;
mod commands;
mod components;
mod coverage;
mod desktop;
mod django;
mod documents;
mod errors;
mod examples;
mod explore;
mod export;
mod faults;
mod files;
mod gestures;
mod grid;
mod healing;
mod import;
mod library;
mod limits;
mod mirror;
mod panel;
mod patterns;
mod probes;
mod recording;
mod replay;
mod reports;
mod rule_files;
mod rules;
mod sharing;
mod suites;
mod support;
