//! The ratios that LEET is held to, each with the worst that the run has measured.

pub struct Goals(Vec<Goal>);

struct Goal {
    work: String,
    against: &'static str,
    least: f64,
    /// Each with what it was measured on.
    ratios: Vec<(f64, String)>,
}

impl Goals {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn note(
        &mut self,
        work: &str,
        against: &'static str,
        least: f64,
        ratio: f64,
        on: impl ToString,
    ) {
        let known = self.0.iter().position(|goal| (&*goal.work, goal.against) == (work, against));
        let goal = match known {
            Some(at) => &mut self.0[at],
            None => {
                self.0.push_mut(Goal { work: work.to_owned(), against, least, ratios: Vec::new() })
            }
        };
        goal.ratios.push((ratio, on.to_string()));
    }

    pub fn print(self) {
        if !self.0.is_empty() {
            println!(
                "\n| Work | Against | At least | Measured | Falls short on |\n|---|---|---:|---:|---|"
            );
        }
        for Goal { work, against, least, mut ratios } in self.0 {
            ratios.sort_by(|one, other| one.0.total_cmp(&other.0));
            let mut range = [ratios[0].0, ratios[ratios.len() - 1].0]
                .map(|ratio| format!("{ratio:.1}×"))
                .to_vec();
            range.dedup();
            let short = ratios.iter().filter(|(ratio, _)| (ratio * 10.0).round() < least * 10.0);
            let short = Vec::from_iter(short.map(|(ratio, on)| format!("{on} ({ratio:.1}×)")));
            println!(
                "| {work} | {against} | {least}× | {} | {} |",
                range.join(" to "),
                short.join(", ")
            );
        }
    }
}
