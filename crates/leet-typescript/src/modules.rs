//! Finds, reads and compiles modules, and leads from a place in the compiled code back to the user's.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use leet_model::Place;
use leet_rules::Fault;
use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::Parser;
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::transformer::{TransformOptions, Transformer};
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Error, Module};

const ENDINGS: [&str; 4] = ["ts", "js", "mts", "mjs"];
const LARGEST_FILE: u64 = 10 << 20;
const API: [(&str, &str); 7] = [
    ("leet:index.js", include_str!("../api/index.js")),
    ("leet:app.js", include_str!("../api/app.js")),
    ("leet:calls.js", include_str!("../api/calls.js")),
    ("leet:definitions.js", include_str!("../api/definitions.js")),
    ("leet:expect.js", include_str!("../api/expect.js")),
    ("leet:snapshot.js", include_str!("../api/snapshot.js")),
    ("leet:strict.js", include_str!("../api/strict.js")),
];

pub fn is_rule_file(path: &Path) -> bool {
    let declares = path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".d"));
    !declares
        && path
            .extension()
            .is_some_and(|ending| ENDINGS.iter().any(|each| ending.eq_ignore_ascii_case(each)))
}

struct Source {
    lines: Vec<String>,
    /// Compiled line and column to the user's, all from 0, in order.
    origins: Vec<((u32, u32), (u32, u32))>,
}

#[derive(Clone, Default)]
pub struct Modules {
    sources: Rc<RefCell<HashMap<String, Source>>>,
    /// Why the last module could not be loaded. The engine keeps only that it could not.
    pub fault: Rc<RefCell<Option<Fault>>>,
}

impl Modules {
    /// The name by which a file is one module, however it was reached: from here, if it lies below.
    pub fn name(path: &Path) -> Option<String> {
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        let here = Path::new(".").canonicalize().unwrap_or_default();
        Some(path.strip_prefix(here).unwrap_or(&path).to_string_lossy().into_owned())
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.sources
            .borrow()
            .values()
            .flat_map(|source| &source.lines)
            .any(|line| line.contains(word))
    }

    /// The innermost place of a stack trace that is in a user's file.
    pub fn place(&self, stack: &str) -> Option<Place> {
        let sources = self.sources.borrow();
        stack.lines().find_map(|frame| {
            let frame = frame.trim().trim_start_matches("at ").trim_end_matches(')');
            let mut parts = frame.rsplitn(3, ':');
            let (column, line): (u32, u32) =
                (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            let rest = parts.next()?;
            let (file, source) = sources
                .get_key_value(rest)
                .or_else(|| sources.get_key_value(rest.split_once(" (")?.1))?;
            let at = (line.saturating_sub(1), column.saturating_sub(1));
            let after = source.origins.partition_point(|(compiled, _)| *compiled <= at);
            let on_line =
                |index: usize| source.origins.get(index).filter(|(compiled, _)| compiled.0 == at.0);
            let (_, (line, _)) = on_line(after.saturating_sub(1)).or_else(|| on_line(after))?;
            source.place(file, *line as usize, None)
        })
    }

    /// Moves a place on to where a word next stands, within the few lines that one rule takes.
    pub fn narrow(&self, place: Place, word: &str) -> Place {
        let sources = self.sources.borrow();
        let found = sources.get(&place.file).and_then(|source| {
            (place.line - 1..).take(60).find_map(|line| source.place(&place.file, line, Some(word)))
        });
        found.unwrap_or(place)
    }

    fn fail(&self, fault: Fault) -> Error {
        let error = Error::new_loading_message("a rule file", fault.message.clone());
        self.fault.replace(Some(fault));
        error
    }

    fn compile(&self, name: &str) -> Result<String, Fault> {
        let unreadable = |cause: String| Fault {
            message: format!("cannot read {name}: {cause}"),
            place: None,
            help: None,
        };
        if Path::new(name).metadata().is_ok_and(|file| file.len() > LARGEST_FILE) {
            return Err(unreadable(format!("it is larger than {} MB", LARGEST_FILE >> 20)));
        }
        let text = std::fs::read_to_string(name).map_err(|error| unreadable(error.to_string()))?;
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let first_error = |diagnostics: &[OxcDiagnostic]| {
            diagnostics.first().map_or(Ok(()), |error| Err(syntax_fault(name, &text, error)))
        };
        let allocator = Allocator::default();
        let kind =
            if name.to_lowercase().ends_with("ts") { SourceType::ts() } else { SourceType::mjs() };
        let mut parsed = Parser::new(&allocator, &text, kind.with_module(true)).parse();
        first_error(&parsed.diagnostics)?;
        let analysed = SemanticBuilder::new()
            .with_check_syntax_error(true)
            .with_enum_eval(true)
            .build(&parsed.program);
        first_error(&analysed.diagnostics)?;
        let scoping = analysed.semantic.into_scoping();
        let transformer =
            Transformer::new(&allocator, Path::new(name), &TransformOptions::default());
        first_error(&transformer.build_with_scoping(scoping, &mut parsed.program).diagnostics)?;
        let options = CodegenOptions {
            source_map_path: Some(PathBuf::from(name)),
            ..CodegenOptions::default()
        };
        let compiled = Codegen::new().with_options(options).build(&parsed.program);
        let tokens = compiled.map.iter().flat_map(|map| map.get_tokens());
        let origins = tokens.map(|token| {
            (
                (token.get_dst_line(), token.get_dst_col()),
                (token.get_src_line(), token.get_src_col()),
            )
        });
        let source =
            Source { lines: text.lines().map(str::to_owned).collect(), origins: origins.collect() };
        self.sources.borrow_mut().insert(name.to_owned(), source);
        Ok(compiled.code)
    }
}

impl Source {
    /// The whole line, from 0, or the word on it.
    fn place(&self, file: &str, line: usize, word: Option<&str>) -> Option<Place> {
        let text = self.lines.get(line)?;
        let span = match word {
            None => text.len() - text.trim_start().len()..text.trim_end().len(),
            Some(word) => {
                let is_whole = |at: &usize| {
                    !text[..*at].ends_with(char::is_alphanumeric)
                        && !text[at + word.len()..].starts_with(char::is_alphanumeric)
                };
                let start = text.match_indices(word).map(|(at, _)| at).find(is_whole)?;
                start..start + word.len()
            }
        };
        Some(Place { file: file.to_owned(), line: line + 1, text: text.clone(), span })
    }
}

fn syntax_fault(file: &str, text: &str, error: &OxcDiagnostic) -> Fault {
    let place = error.labels.iter().max_by_key(|label| label.offset()).map(|label| {
        let start = label.offset() as usize;
        Box::new(Place::within(file, text, start..start + label.len() as usize))
    });
    Fault {
        message: error.message.to_string(),
        place,
        help: error.help.as_ref().map(|help| help.to_string()),
    }
}

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<String> {
        if name == "leet" {
            return Ok(API[0].0.to_owned());
        }
        if base.starts_with("leet:") {
            return Ok(name.replace("./", "leet:"));
        }
        // The files that the user gave are asked for by no module.
        if !self.sources.borrow().contains_key(base) {
            return Ok(name.to_owned());
        }
        let path = Path::new(base).parent().unwrap_or(Path::new("")).join(name);
        // TypeScript has its files imported as they will be called once compiled.
        let spellings = ENDINGS.iter().flat_map(|ending| {
            [
                path.with_added_extension(ending),
                path.with_extension(ending),
                path.join("index").with_extension(ending),
            ]
        });
        let found = [path.clone()]
            .into_iter()
            .chain(spellings)
            .filter(|path| is_rule_file(path))
            .find_map(|path| Self::name(&path));
        found.filter(|_| name.starts_with('.')).ok_or_else(|| {
            let place = self.sources.borrow().get(base).and_then(|source| (0..source.lines.len()).find_map(|line| source.place(base, line, Some(name))));
            let help = "a rule file can import \"leet\", and other rule files by a path such as \"./prices.ts\"";
            self.fail(Fault { message: format!("cannot import {name:?}"), place: place.map(Box::new), help: Some(help.to_owned()) })
        })
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> rquickjs::Result<Module<'js>> {
        match API.iter().find(|(own, _)| *own == name) {
            Some((_, source)) => Module::declare(ctx.clone(), name, *source),
            None => Module::declare(
                ctx.clone(),
                name,
                self.compile(name).map_err(|fault| self.fail(fault))?,
            ),
        }
    }
}
