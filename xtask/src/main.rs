use clap::Parser;
use xtask::{app, bench, healing, limits, relocation, study, suite, trial};

/// Development commands for LEET.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Install, seed and start a real application on loopback
    App(app::Options),
    /// Time steps, sessions and commands beside Playwright, axe-core, dogtail and Bombadil
    Bench(bench::Options),
    /// Measure healing on Django admin and Swagger UI: over an upgrade, and with each target changed
    Healing(healing::Options),
    /// Give LEET input just past each of its limits, and time the refusal
    Limits(limits::Options),
    /// Record a seeded random hand on component libraries and Django admin, and compare each replay
    Random(trial::random::Options),
    /// Measure the matcher on pairs of old and new pages, or fit its weights to them
    Relocation(relocation::Options),
    /// Seed faults into Django admin and JSON Editor, and count what checks, rules and exploring catch
    Study(study::Options),
    /// Repeat a large suite with two jobs, run it on a Selenium Grid, and watch the memory of a long session
    Suite(suite::Options),
    #[command(hide = true)]
    TimeLookup { run: std::path::PathBuf },
    #[command(hide = true)]
    TimeFirstSnapshot { command: String },
    /// Record a session on Django admin, a component library or a desktop app from real X input, and replay it many times
    Trial(trial::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::App(options) => app::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::Healing(options) => healing::run(&options),
        Task::Limits(options) => limits::run(&options),
        Task::Suite(options) => suite::run(&options),
        Task::Random(options) => trial::random::run(&options),
        Task::Relocation(options) => relocation::run(&options),
        Task::Study(options) => study::run(&options),
        Task::TimeLookup { run } => bench::lookup::time(&run),
        Task::TimeFirstSnapshot { command } => bench::desktop::time_first_snapshot(&command),
        Task::Trial(options) => trial::run(&options),
    }
}
