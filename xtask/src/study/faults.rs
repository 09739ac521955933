//! Mechanical changes to one line of Python or JavaScript.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use regex::Regex;

/// A file, and a line of it from 1.
pub type Line = (PathBuf, u32);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
pub enum Kind {
    #[strum(to_string = "Comparison or logic reversed")]
    Operator,
    #[strum(to_string = "Condition negated")]
    Condition,
    #[strum(to_string = "Constant changed")]
    Constant,
    #[strum(to_string = "Statement dropped")]
    Statement,
    #[strum(to_string = "Property misspelt")]
    Property,
    #[strum(to_string = "Call misspelt")]
    Call,
}

/// Follows a misspelt name, with the fault's number, so that an exception tells which fault it is from.
pub const MARK: &str = "_fault";

/// The kind, the ending of the files that it is for, what is looked for, and what is put there.
const CHANGES: [(Kind, &str, &str, &str); 21] = [
    (Kind::Operator, "", " =(==?) ", " !$1 "),
    (Kind::Operator, "", " !(==?) ", " =$1 "),
    (Kind::Operator, "", " < ", " >= "),
    (Kind::Operator, "", " > ", " <= "),
    (Kind::Operator, "js", " && ", " || "),
    (Kind::Operator, "js", r" \|\| ", " && "),
    (Kind::Operator, "py", " and ", " or "),
    (Kind::Operator, "py", " or ", " and "),
    (Kind::Condition, "js", r"\bif \((.*)\) \{$", "if (!($1)) {"),
    (Kind::Condition, "py", r"^(\s*(?:el)?if) (.*):$", "$1 not ($2):"),
    (Kind::Constant, "js", r"\btrue\b", "false"),
    (Kind::Constant, "js", r"\bfalse\b", "true"),
    (Kind::Constant, "py", r"\bTrue\b", "False"),
    (Kind::Constant, "py", r"\bFalse\b", "True"),
    (Kind::Constant, "", r"([ (\[])0\b", "${1}1"),
    (Kind::Constant, "", r"([ (\[])1\b", "${1}2"),
    (Kind::Statement, "js", r"^\s+\w+\.[\w.\[\]]+(\(.*\)| = .*[\w)'\]]);?$", ";"),
    (Kind::Statement, "py", r"^(\s+)\w+[.\[][\w.\[\]\x22]+(\(.*\)| = .*[\w)\x22\]])$", "${1}pass"),
    (Kind::Property, "", r"([\w)\]]\.[a-zA-Z_]\w*)([^\w(]|$)", "${1}MARK$2"),
    (Kind::Call, "", r"([\w)\]]\.[a-zA-Z_]\w*)\(", "${1}MARK("),
    (Kind::Operator, "py", " is not ", " is "),
];

#[derive(Clone)]
pub struct Fault {
    pub line: Line,
    pub text: String,
}

/// Each fault of this kind that the lines allow, in an order that `random` gives.
pub fn candidates(kind: Kind, lines: &[Line], random: &mut fastrand::Rng) -> Result<Vec<Fault>> {
    let changes = CHANGES.iter().filter(|change| change.0 == kind);
    let changes = changes.map(|(_, ending, from, to)| Ok((*ending, Regex::new(from)?, *to)));
    let changes = changes.collect::<Result<Vec<_>>>()?;
    let is_inert = Regex::new(r"^\s*(#|//|/?\*|import |from |@)")?;
    let mut faults = Vec::new();
    for lines in lines.chunk_by(|one, next| one.0 == next.0) {
        let source = fs::read_to_string(&lines[0].0)?;
        let texts: Vec<_> = source.lines().collect();
        for line in lines {
            let Some(text) = texts.get(line.1 as usize - 1).filter(|text| !is_inert.is_match(text))
            else {
                continue;
            };
            let fitting = changes.iter().filter(|(ending, from, _)| {
                line.0.to_string_lossy().ends_with(ending) && from.is_match(text)
            });
            if let Some((_, from, to)) = random.choice(Vec::from_iter(fitting)) {
                let to = to.replace("MARK", &format!("{MARK}{}_", faults.len()));
                faults
                    .push(Fault { line: line.clone(), text: from.replace(text, to).into_owned() });
            }
        }
    }
    random.shuffle(&mut faults);
    Ok(faults)
}

/// Dropping it puts the files back.
pub struct Seeded(Vec<(PathBuf, String)>);

pub fn seed(faults: &[Fault]) -> Result<Seeded> {
    let mut seeded = Seeded(Vec::new());
    for Fault { line: (path, number), text, .. } in faults {
        let source = fs::read_to_string(path)?;
        let lines = source.lines().zip(1..).map(|(own, at)| if at == *number { text } else { own });
        fs::write(path, Vec::from_iter(lines).join("\n") + "\n")?;
        seeded.0.push((path.clone(), source));
    }
    Ok(seeded)
}

impl Drop for Seeded {
    fn drop(&mut self) {
        for (path, source) in self.0.iter().rev() {
            fs::write(path, source).expect("the file could be written before");
        }
    }
}
