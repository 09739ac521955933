//! `.leet` text: parsing it, with comments and positions, printing and formatting it, and turning it into and out of other formats.

mod export;
mod format;
mod import;
mod parse;
mod print;
mod syntax;
mod tokens;

pub use export::{Exported, Source, to_playwright, to_rust};
pub use format::format;
pub use import::{ImportError, Imported, Omission, import};
pub use parse::{MAX_SCOPE_DEPTH, parse, parse_target};
pub use print::{print_item, print_step};
pub use syntax::{App, AppKind, Item, Line, Script, Span, SyntaxError};
