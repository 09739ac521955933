//! The time and memory that a process takes.

use std::fs;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::command;

const MEMORY_SAMPLE_INTERVAL: Duration = Duration::from_millis(10);

/// What a tool took on one page.
#[derive(Clone, Copy)]
pub struct Cost {
    pub step_ms: f64,
    /// The process's time outside all its steps, for a tool whose own timings are under test.
    pub outside_ms: Option<f64>,
    pub peak_kib: Option<u32>,
}

pub struct Finished {
    pub stdout: String,
    pub wall_ms: f64,
    /// Of the process alone, without its browser. Known on Linux only.
    pub peak_kib: Option<u32>,
    /// The same as it stood at even intervals.
    pub peaks_kib: Vec<u32>,
}

/// It must succeed.
pub fn run(command: &mut Command) -> Result<Finished> {
    let (output, finished) = watch(command)?;
    command::successful(command, &output).map(|_| finished)
}

pub fn watch(command: &mut Command) -> Result<(Output, Finished)> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let started = Instant::now();
    let child = command.spawn().with_context(|| command::cannot_start(command))?;
    let (running, ended) = mpsc::channel();
    let id = child.id();
    let watcher = thread::spawn(move || watch_memory(id, &ended));

    let output = child.wait_with_output()?;
    let wall_ms = started.elapsed().as_secs_f64() * 1000.0;
    drop(running);
    let peaks_kib = watcher.join().expect("watching memory does not panic");
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    Ok((output, Finished { stdout, wall_ms, peak_kib: peaks_kib.last().copied(), peaks_kib }))
}

/// Samples, because the peak that `wait4` reports covers the process's children too.
fn watch_memory(id: u32, ended: &Receiver<()>) -> Vec<u32> {
    let mut peaks = Vec::new();
    while ended.recv_timeout(MEMORY_SAMPLE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        peaks.extend(peak_resident_kib(id));
    }
    peaks
}

fn peak_resident_kib(id: u32) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    amount.split_whitespace().next()?.parse().ok()
}

/// Panics if there are no samples.
pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) / 2].midpoint(samples[samples.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::median;

    #[test]
    fn the_median_is_the_middle_sample_or_between_the_middle_two() {
        assert_eq!(median(vec![90.0, 1.0, 3.0]), 3.0);
        assert_eq!(median(vec![90.0, 1.0, 3.0, 4.0]), 3.5);
    }
}
