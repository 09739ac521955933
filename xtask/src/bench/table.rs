//! The results as a Markdown table, printed a row at a time.

use std::fmt;

use super::goals::Goals;
use super::measure::Cost;
use super::page::Page;
use super::work::Work;

const COLUMNS: [&str; 11] = [
    "Step",
    "Page",
    "Elements",
    "LEET",
    "Its start and end",
    "Playwright",
    "Playwright + axe",
    "Playwright ÷ LEET",
    "With axe ÷ LEET",
    "`leet` memory",
    "`node` memory",
];

pub fn heading(steps: u32, warm_up: u32) -> String {
    format!(
        "Medians of {steps} steps, after {warm_up} to warm up. Memory is the peak of the \
         process, without its browser, and for `node` without axe.\n\n| {} |\n|---|{}",
        COLUMNS.join(" | "),
        "---:|".repeat(COLUMNS.len() - 1),
    )
}

pub struct Row {
    pub work: Work,
    pub page: Page,
    pub leet: Option<Cost>,
    pub bare: Option<Cost>,
    pub axe: Option<Cost>,
}

impl Row {
    pub fn judge(&self, goals: &mut Goals) {
        const AXE: &str = "Playwright with eight rules of axe-core";
        let Page { kind, elements } = self.page;
        let ratio = |peer: Option<Cost>| Some(peer?.step_ms / self.leet?.step_ms);
        let (size, with_axe) = match elements {
            ..1_000 => ("200", 4.0),
            1_000..10_000 => ("2,000", 8.0),
            _ => ("20,000", 15.0),
        };
        if self.work == Work::Click {
            let work = format!("One more step, at {size} elements");
            ratio(self.bare)
                .into_iter()
                .for_each(|ratio| goals.note(&work, "Playwright's bare click", 2.0, ratio, kind));
            ratio(self.axe)
                .into_iter()
                .for_each(|ratio| goals.note(&work, AXE, with_axe, ratio, kind));
        } else if let Some(ratio) = ratio(self.axe) {
            goals.note(
                &format!("A step to {}", self.work),
                AXE,
                2.0,
                ratio,
                format!("{kind} of {size}"),
            );
        }
    }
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
            Some(self.work.to_string()),
            Some(self.page.kind.to_string()),
            Some(self.page.elements.to_string()),
            step(self.leet),
            self.leet.and_then(|cost| cost.outside_ms).map(time),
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
