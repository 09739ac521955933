use std::sync::LazyLock;

use regex::Regex;

use crate::{
    AppId, Changes, Delta, Handle, Patterns, Rect, Role, Snapshot, States, TextRun, WidgetData,
};

impl Snapshot {
    /// Builds a snapshot from an indented outline, so that logic can be tested with no app.
    ///
    /// Each line is a role, then any of: `"name"`, `'text'`, `#id`, `key=value` for an attribute,
    /// `+STATE`, `-STATE`, `!PATTERN` and `@x,y,width,height`. Widgets start rendered and
    /// enabled, controls also tabbable. The widget on line `n`, from 1, has the serial `n`.
    ///
    /// ```
    /// # use leet_model::Snapshot;
    /// let snapshot = Snapshot::from_outline(
    ///     r#"row
    ///          cell 'Bob'
    ///          button "Delete" 'Delete' #wipe -ENABLED"#,
    /// );
    /// assert_eq!(snapshot.windows().next().unwrap().text(), "Bob Delete");
    /// ```
    ///
    /// # Panics
    /// If the outline is malformed.
    pub fn from_outline(outline: &str) -> Self {
        let handle = |serial: usize| Handle::new(AppId(0), 0, serial as u32);
        let mut widgets = vec![WidgetData { handle: handle(0), ..parse_line("window") }];
        let mut open: Vec<(usize, usize)> = Vec::new();
        for line in outline.lines().filter(|line| !line.trim().is_empty()) {
            let indent = line.len() - line.trim_start().len();
            while open.last().is_some_and(|(outer, _)| *outer >= indent) {
                open.pop();
            }
            let (parent, serial) = (open.last().map_or(0, |(_, serial)| *serial), widgets.len());
            widgets[parent].children.push(handle(serial));
            let data = parse_line(line.trim());
            widgets.push(WidgetData {
                handle: handle(serial),
                parent: Some(handle(parent)),
                ..data
            });
            open.push((indent, serial));
        }
        let mut snapshot = Self::default();
        snapshot.apply(Delta { changed: widgets, ..Delta::default() }, &mut Changes::default());
        snapshot
    }
}

fn parse_line(line: &str) -> WidgetData {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|\S+"#).expect("a valid pattern"));
    let mut tokens = TOKEN.find_iter(line).map(|token| token.as_str());
    let role: Role = tokens.next().and_then(|role| role.parse().ok()).expect("a role");
    let mut data = WidgetData { role, name: Some(String::new()), ..WidgetData::default() };
    data.states = States::RENDERED | States::ENABLED;
    if role.is_control() {
        data.states |= States::TABBABLE;
        data.bounds = Some(Rect::from([0, 0, 80, 24]));
    }
    for token in tokens {
        let (mark, rest) = token.split_at(1);
        match mark {
            "\"" => data.name = Some(rest.trim_end_matches(mark).to_owned()),
            "'" => data.runs.push(TextRun(0, rest.trim_end_matches(mark).to_owned())),
            "#" => data.id = Some(rest.to_owned()),
            "+" => data.states |= States::from_name(rest).expect("a state"),
            "-" => data.states -= States::from_name(rest).expect("a state"),
            "!" => data.patterns |= Patterns::from_name(rest).expect("a pattern"),
            "@" => {
                let numbers: Vec<i32> = rest.split(',').flat_map(str::parse).collect();
                data.bounds = <[i32; 4]>::try_from(numbers).ok().map(Rect::from);
            }
            _ => {
                let (key, value) = token.split_once('=').expect("an attribute");
                data.attributes.insert(key.to_owned(), value.to_owned());
            }
        }
    }
    data
}
