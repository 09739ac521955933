use leet_locate::without_generated;
use leet_model::{Request, Role, Snapshot, States, Widget, attribute, shorten};

use crate::{Moment, Occasion, Query, Subject, Verdict};

const LONGEST_MESSAGE: usize = 300;

pub fn unknown_name() -> Verdict {
    Verdict::inconclusive("the platform does not tell its name")
}

/// The controls that could be operated if only they could be seen.
pub fn live_controls() -> Query {
    Query::control().rendered().enabled().without(States::INERT)
}

/// Judges a control that the eye cannot find. It is a defect unless hidden for a good reason.
pub fn judge_unseen(widget: &Subject<'_>, message: &str) -> Verdict {
    let assistive_tools_reach_it = widget.role.is_control() && !widget.is(States::UNEXPOSED);
    if !widget.is(States::TABBABLE) && !assistive_tools_reach_it || widget.is(States::REVEALABLE) {
        return Verdict::Pass;
    }
    let widget = widget.in_tree();
    // A menu or dialog parks the focus on a button that is nothing else, and so withholds nothing.
    let is_bare = widget.name.as_deref() == Some("")
        && widget.id.is_none()
        && widget.attribute(attribute::CLASS).is_none()
        && widget.children().next().is_none();
    if is_bare && widget.attribute(attribute::TAG) == Some("button") {
        return Verdict::Pass;
    }
    // Styled fields hide the real input, and let its label or a control around it take the click.
    let stand_in = widget
        .ancestors()
        .take(2)
        .filter(|outer| outer.role.is_control() && widget.role.is_field());
    if widget.labels().chain(stand_in).any(is_in_sight) {
        return Verdict::Pass;
    }
    // The options of an unseen list are one defect with it, not one each.
    if widget.role == Role::Option
        && widget.ancestors().any(|outer| outer.role.is_field() && !is_in_sight(outer))
    {
        return Verdict::Pass;
    }
    if widget.is(States::MOVING) {
        return Verdict::inconclusive("it is in the middle of an animation");
    }
    Verdict::fail(message)
}

fn is_in_sight(widget: Widget<'_>) -> bool {
    widget.is(States::RENDERED)
        && !widget.is(States::OFFSCREEN)
        && widget.bounds.is_some_and(|bounds| !bounds.is_empty())
}

/// A failure that is known by the first line of what the app said.
pub fn fail_with_text(text: &str, place: Option<&str>) -> Verdict {
    let first_line = shorten(text.trim().lines().next().unwrap_or("(no message)"), LONGEST_MESSAGE);
    let key = without_generated(&first_line);
    let message = place.map_or(first_line.clone(), |place| format!("{first_line} (at {place})"));
    Verdict::Fail { message, key }
}

/// A failure that is known by the request's method and path.
pub fn fail_with_request(request: &Request, outcome: &str) -> Verdict {
    let address = url::Url::parse(&request.address).ok();
    let host =
        address.as_ref().and_then(|address| address.domain()).filter(|host| *host != "localhost");
    let path = address.as_ref().map_or(request.address.as_str(), |address| address.path());
    let place = shorten(&format!("{}{path}", host.unwrap_or_default()), LONGEST_MESSAGE);
    // A file is known by its name, digits and all. Elsewhere in a path, digits are ids.
    let is_id = |part: &str| {
        !part.contains('.') && (part.len() > 7 || !part.starts_with(char::is_alphabetic))
    };
    let parts = place
        .split('/')
        .map(|part| if is_id(part) { without_generated(part) } else { part.to_owned() });
    let key = format!("{} {}", request.method, parts.collect::<Vec<_>>().join("/"));
    Verdict::Fail { message: format!("{} {place} {outcome}", request.method), key }
}

pub fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The first match in a widget's own text.
pub fn first_in_text(widget: &Subject<'_>, pattern: &regex::Regex) -> Option<String> {
    widget
        .runs
        .iter()
        .find_map(|run| pattern.find(&run.1))
        .map(|found| shorten(found.as_str(), 100))
}

/// Whether a widget shows source code, or what the user is writing.
pub fn is_source(widget: Widget<'_>) -> bool {
    widget.lineage().any(|outer| {
        outer.role == Role::Code
            || outer.is(States::EDITABLE)
            || matches!(outer.attribute(attribute::TAG), Some("pre" | "kbd" | "samp" | "var"))
    })
}

/// The focused widget, unless the focus rests on the page as a whole.
pub fn focus(ui: &Snapshot) -> Option<Widget<'_>> {
    ui.unordered()
        .find(|widget| widget.is(States::FOCUSED))
        .filter(|widget| widget.ancestors().count() > 1)
}

/// Whether a widget is of a kind that opens over the page and closes again.
pub fn is_passing(widget: Widget<'_>) -> bool {
    matches!(
        widget.role,
        Role::Alert
            | Role::AlertDialog
            | Role::Dialog
            | Role::Listbox
            | Role::Menu
            | Role::Status
            | Role::Tooltip
    )
}

pub fn headings(ui: &Snapshot) -> Vec<String> {
    let headings = Query::role(Role::Heading).rendered().select(ui);
    headings
        .into_iter()
        .filter(|heading| !heading.ancestors().any(is_passing))
        .map(Widget::text)
        .collect()
}

/// For a probe whose outcome does not depend on what else was entered on a page.
pub fn once_a_page(moment: Moment<'_>) -> Occasion {
    Occasion::Key(without_generated(
        moment.ui.address().unwrap_or_default().split('?').next().unwrap_or_default(),
    ))
}

pub fn takes_free_text(field: Widget<'_>) -> bool {
    field.role.is_field()
        && matches!(field.attribute(attribute::TYPE), None | Some("text" | "search"))
}
