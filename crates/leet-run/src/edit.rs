use serde::{Deserialize, Serialize};

/// A change that the tester makes to a script while recording it. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    Insert { line: usize, text: String },
    Replace { line: usize, text: String },
    Move { line: usize, to: usize },
    Remove { line: usize },
}

impl Edit {
    /// Where a line is afterwards, if it is still there.
    pub fn follow(&self, old: usize) -> Option<usize> {
        match *self {
            Self::Insert { line, .. } => Some(old + usize::from(old >= line)),
            Self::Replace { .. } => Some(old),
            Self::Move { line, to } if old == line => Some(to),
            Self::Move { line, to } => {
                let without = old - usize::from(old > line);
                Some(without + usize::from(without >= to))
            }
            Self::Remove { line } => (old != line).then(|| old - usize::from(old > line)),
        }
    }

    /// Makes the change to lines of which the first has the number `first`, and gives the edit that
    /// takes it back. `None` if it names a line that is not among them.
    pub fn apply(&self, lines: &mut Vec<String>, first: usize) -> Option<Self> {
        let count = lines.len();
        let index = |line: usize, count| line.checked_sub(first).filter(|index| *index < count);
        Some(match self.clone() {
            Self::Insert { line, text } => {
                lines.insert(index(line, count + 1)?, text);
                Self::Remove { line }
            }
            Self::Replace { line, text } => Self::Replace {
                line,
                text: std::mem::replace(&mut lines[index(line, count)?], text),
            },
            Self::Move { line, to } => {
                let (from, onto) = (index(line, count)?, index(to, count)?);
                let text = lines.remove(from);
                lines.insert(onto, text);
                Self::Move { line: to, to: line }
            }
            Self::Remove { line } => Self::Insert { line, text: lines.remove(index(line, count)?) },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_edit_follows_its_lines_and_can_be_taken_back() {
        let lines: Vec<_> = (3..7).map(|line| line.to_string()).collect();
        for (line, to) in (3..7).flat_map(|line| (3..7).map(move |to| (line, to))) {
            let insert = Edit::Insert { line, text: "new".to_owned() };
            for edit in [insert, Edit::Move { line, to }, Edit::Remove { line }] {
                let mut edited = lines.clone();
                let inverse = edit.apply(&mut edited, 3).unwrap();
                for old in 3..7 {
                    let now = edited.iter().position(|text| *text == old.to_string());
                    assert_eq!(edit.follow(old), now.map(|index| index + 3), "{edit:?}");
                }
                inverse.apply(&mut edited, 3).unwrap();
                assert_eq!(edited, lines, "{edit:?}");
            }
        }
    }
}
