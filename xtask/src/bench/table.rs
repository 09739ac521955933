//! The results as a Markdown table, printed a row at a time.

use std::fmt;

use super::measure::Cost;
use super::page::Page;

const COLUMNS: [&str; 10] = [
    "Page",
    "Elements",
    "LEET",
    "LEET, wall clock",
    "Playwright",
    "Playwright + axe",
    "Playwright ÷ LEET",
    "With axe ÷ LEET",
    "`leet` memory",
    "`node` memory",
];

pub fn heading(steps: u32, warm_up: u32) -> String {
    format!(
        "Medians of {steps} clicks, after {warm_up} to warm up. Memory is the peak of the \
         process, without its browser, and for `node` without axe.\n\n| {} |\n|---|{}",
        COLUMNS.join(" | "),
        "---:|".repeat(COLUMNS.len() - 1),
    )
}

pub struct Row {
    pub page: Page,
    pub leet: Option<Cost>,
    pub bare: Option<Cost>,
    pub axe: Option<Cost>,
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = |ms: f64| format!("{ms:.1} ms");
        let step = |cost: Option<Cost>| Some(time(cost?.step_ms));
        let ratio =
            |cost: Option<Cost>| Some(format!("{:.1}×", cost?.step_ms / self.leet?.step_ms));
        let memory =
            |cost: Option<Cost>| Some(format!("{:.0} MiB", f64::from(cost?.peak_kib?) / 1024.0));
        let cells: [_; COLUMNS.len()] = [
            Some(self.page.kind.to_string()),
            Some(self.page.elements.to_string()),
            step(self.leet),
            self.leet.and_then(|cost| cost.wall_clock_step_ms).map(time),
            step(self.bare),
            step(self.axe),
            ratio(self.bare),
            ratio(self.axe),
            memory(self.leet),
            memory(self.bare),
        ];
        let cells = cells.map(|cell| cell.unwrap_or_else(|| "–".to_owned()));
        write!(formatter, "| {} |", cells.join(" | "))
    }
}
