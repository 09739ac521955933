//! `.leet` text: parsing it, with comments and positions, and printing it.

mod parse;
mod print;
mod syntax;
mod tokens;

pub use parse::{MAX_SCOPE_DEPTH, parse, parse_target};
pub use print::{print_item, print_step};
pub use syntax::{App, AppKind, Item, Line, Script, Span, SyntaxError};
