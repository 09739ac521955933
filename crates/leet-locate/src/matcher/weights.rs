use std::fmt::{self, Display};
use std::sync::LazyLock;

use strum::IntoEnumIterator;

use super::{Feature, Features};

#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub of: Features,
    /// The least confidence that is accepted.
    pub threshold: f32,
    /// The least lead over the runner-up that is accepted.
    pub margin: f32,
}

impl Weights {
    /// Those in `weights.txt`.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
            let named = |name: &str| {
                let mut lines = include_str!("weights.txt").lines();
                let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
                value.and_then(|value| value.parse().ok()).unwrap_or_default()
            };
            Weights {
                of: Features::from_fn(|feature| named(feature.into())),
                threshold: named("threshold"),
                margin: named("margin"),
            }
        });
        &SHIPPED
    }

    pub fn score(&self, features: &Features) -> f32 {
        self.of.0.iter().zip(features.0).map(|(weight, value)| weight * value).sum()
    }
}

/// As `weights.txt` holds them.
impl Display for Weights {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "threshold = {:.2}\nmargin = {:.2}\n", self.threshold, self.margin)?;
        Feature::iter().try_for_each(|feature| {
            writeln!(out, "{} = {:.2}", <&str>::from(feature), self.of[feature])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Weights;

    #[test]
    fn the_file_holds_a_weight_for_each_feature_and_no_other() {
        let file = include_str!("weights.txt");
        let values: Vec<_> = file.lines().filter(|line| !line.starts_with('#')).collect();
        assert_eq!(values.join("\n").trim(), Weights::shipped().to_string().trim());
    }
}
