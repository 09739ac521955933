//! The steps that a script comes to, once each call has been replaced by its procedure's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use leet_model::{Step, Value, nearest_word};
use leet_run::{Blame, Problem};
use leet_script::{Item, Line, Script};

use super::plan::{parse, place};
use crate::files::read_script;

const DEEPEST_CALL: usize = 16;
const MOST_STEPS: usize = 200_000;

struct Procedure {
    file: String,
    parameters: Vec<String>,
    body: Vec<Line>,
}

#[derive(Default)]
struct Library {
    procedures: BTreeMap<String, Procedure>,
    files: BTreeSet<PathBuf>,
}

/// Each line holds a step, and has the number of the script's line that it stands for. `known` are the
/// names that earlier steps have given a value.
pub fn expand(
    file: &str,
    script: &Script,
    known: &mut BTreeSet<String>,
) -> Result<Vec<Line>, Vec<Problem>> {
    let mut library = Library::default();
    library.files.extend(Path::new(file).canonicalize());
    library.add(file, script)?;
    let mut program = Vec::new();
    for (line, _) in script.steps() {
        library
            .inline(file, line.clone(), &mut Vec::new(), &mut program)
            .map_err(|problem| vec![problem])?;
    }
    let unknown = unknown_names(file, &program, known);
    if unknown.is_empty() { Ok(program) } else { Err(unknown) }
}

/// A script's steps, with each call replaced by those of its procedure.
pub fn program(file: &str, script: &Script) -> Result<Vec<Line>, Vec<Problem>> {
    expand(file, script, &mut BTreeSet::new())
}

pub fn step_of(line: &Line) -> Option<&Step> {
    if let Some(Item::Step(step)) = &line.item { Some(step) } else { None }
}

fn mistake(file: &str, line: &Line, message: String) -> Problem {
    Problem::new(Blame::Input, message).at(place(file, line, &line.span))
}

impl Library {
    fn add(&mut self, file: &str, script: &Script) -> Result<(), Vec<Problem>> {
        for (line, item) in script.items() {
            match item {
                Item::Use(name) => self
                    .add_file(&Path::new(file).with_file_name(name), |problem| {
                        problem.at(place(file, line, &line.span))
                    })?,
                Item::Procedure(name, parameters) => {
                    let below = script.lines[line.number..].iter();
                    let body = below.take_while(|line| line.item != Some(Item::End));
                    let body = body.filter(|line| line.item.is_some()).cloned().collect();
                    let procedure =
                        Procedure { file: file.to_owned(), parameters: parameters.clone(), body };
                    if let Some(other) = self.procedures.insert(name.clone(), procedure) {
                        let message = format!("{} has a procedure of this name too", other.file);
                        return Err(vec![
                            mistake(file, line, message).help("rename one of the two"),
                        ]);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_file(
        &mut self,
        path: &Path,
        placed: impl Fn(Problem) -> Problem,
    ) -> Result<(), Vec<Problem>> {
        if path.canonicalize().is_ok_and(|whole| !self.files.insert(whole)) {
            return Ok(());
        }
        let (name, source) = (path.to_string_lossy(), read_script(path));
        self.add(&name, &parse(&name, &source.map_err(|problem| vec![placed(problem)])?)?)
    }

    fn inline<'l>(
        &'l self,
        file: &str,
        line: Line,
        callers: &mut Vec<&'l str>,
        program: &mut Vec<Line>,
    ) -> Result<(), Problem> {
        let Some(Step::Call(name, arguments)) = step_of(&line) else {
            program.push(line);
            return Ok(());
        };
        let fault = |message: String| mistake(file, &line, message);
        let Some((name, procedure)) = self.procedures.get_key_value(name) else {
            let help = nearest_word(name, self.procedures.keys().cloned()).map_or(
                r#"define it with `procedure`, or name its file with use "FILE""#.to_owned(),
                |nearest| format!("did you mean `{nearest}`?"),
            );
            return Err(fault(format!("there is no procedure `{name}`")).help(help));
        };
        if arguments.len() != procedure.parameters.len() {
            let (wanted, given) = (procedure.parameters.len(), arguments.len());
            let names: Vec<_> =
                procedure.parameters.iter().map(|name| format!("${name}")).collect();
            let problem = fault(format!("`{name}` takes {wanted} values, and is given {given}"));
            return Err(
                problem.notes((wanted > 0).then(|| format!("they are {}", names.join(", "))))
            );
        }
        if callers.contains(&name.as_str()) {
            return Err(fault(format!("`{name}` calls itself, and would never end")));
        }
        if callers.len() == DEEPEST_CALL {
            return Err(fault(format!("calls can be at most {DEEPEST_CALL} deep")));
        }
        callers.push(name);
        for own in &procedure.body {
            if program.len() > MOST_STEPS {
                return Err(fault(format!("the calls come to more than {MOST_STEPS} steps")));
            }
            self.inline(file, procedure.bound(own, arguments, line.number), callers, program)?;
        }
        callers.pop();
        Ok(())
    }
}

impl Procedure {
    fn bound(&self, own: &Line, arguments: &[Value], number: usize) -> Line {
        let mut line = own.clone();
        (line.number, line.origin) = (number, Some((self.file.clone(), own.number)));
        let argument =
            |name: &str| Some(&arguments[self.parameters.iter().position(|each| each == name)?]);
        if let Some(Item::Body(mut step)) = line.item.take() {
            step.map_texts(&|text| {
                *text = Value::fill(text, |name| argument(name).map(Value::marked))
            });
            line.item = Some(Item::Step(step));
        }
        // The variables of an argument are needed where it is used.
        line.variables = own
            .variables
            .iter()
            .flat_map(|(name, span)| {
                let marked = argument(name).map_or(Value::marker(name), Value::marked);
                Vec::from_iter(
                    Value::markers_in(&marked).map(|name| (name.to_owned(), span.clone())),
                )
            })
            .collect();
        line
    }
}

fn unknown_names(file: &str, program: &[Line], known: &mut BTreeSet<String>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for line in program {
        let mut needed = line.variables.as_slice();
        let remembered = match step_of(line) {
            Some(Step::Remember(remember)) => {
                needed.split_off_last().and(Some(remember.name.clone()))
            }
            _ => None,
        };
        for (name, span) in needed.iter().filter(|(name, _)| !Value::is_secret(name)) {
            if known.insert(name.clone()) {
                let help = "`remember … as` or a procedure's parameter gives it one; a secret from the environment is written in capitals";
                let problem =
                    Problem::new(Blame::Input, format!("nothing has given ${name} a value"));
                problems.push(problem.at(place(file, line, span)).help(help));
            }
        }
        known.extend(remembered);
    }
    problems
}
