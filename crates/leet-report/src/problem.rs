use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use leet_run::{Blame, Problem};

use crate::style::{plain, plain_lines};

/// A problem with its line of the script, marked.
pub fn problem(problem: &Problem) -> String {
    let mut problem = problem.clone();
    problem.map_texts(|text| *text = plain_lines(text));
    let word = match problem.blame {
        Blame::App => "failed",
        Blame::Script => "broken",
        Blame::Input | Blame::Surroundings => "error",
    };
    let snippet = problem.place.iter().map(|place| {
        let snippet = Snippet::source(&place.text).line_start(place.line).path(plain(&place.file));
        snippet.annotation(AnnotationKind::Primary.span(place.span.clone()))
    });
    let group = Group::with_title(Level::ERROR.with_name(word).primary_title(&problem.message))
        .elements(snippet)
        .elements(problem.notes.iter().map(|note| Level::NOTE.no_name().message(note)))
        .elements(problem.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::styled().decor_style(DecorStyle::Unicode).render(&[group])
}
