//! Reads the queries and conditions that rule files give as data.

use std::collections::BTreeMap;

use leet_model::{Action, Handle, Role, States, TextPattern};
use leet_rules::{After, Condition, Facet, Query, Store, Test};
use serde::Serialize;
use serde_json::{Map, Value};
use strum::{IntoEnumIterator, VariantNames};

const DEEPEST: usize = 16;
const STATES: [(&str, States); 10] = [
    ("enabled", States::ENABLED),
    ("checked", States::CHECKED),
    ("selected", States::SELECTED),
    ("expanded", States::EXPANDED),
    ("pressed", States::PRESSED),
    ("focused", States::FOCUSED),
    ("required", States::REQUIRED),
    ("invalid", States::INVALID),
    ("readonly", States::READONLY),
    ("editable", States::EDITABLE),
];
const OTHER_KEYS: [&str; 11] = [
    "role",
    "name",
    "id",
    "text",
    "value",
    "like",
    "attributes",
    "control",
    "rendered",
    "in",
    "has",
];

/// Something wrong in a rule. `word` helps to find its line, and `known` are the words that would do.
#[derive(Debug, Default, Serialize)]
pub struct Mistake {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub word: Option<String>,
    pub known: Vec<String>,
}

impl Mistake {
    pub fn at(word: &str, message: impl Into<String>) -> Self {
        Self { message: message.into(), word: Some(word.to_owned()), known: Vec::new() }
    }

    pub fn unknown<T: ToString>(
        what: &str,
        word: &str,
        known: impl IntoIterator<Item = T>,
    ) -> Self {
        Self {
            known: known.into_iter().map(|each| each.to_string()).collect(),
            ..Self::at(word, format!("unknown {what} `{word}`"))
        }
    }
}

/// What `like` can name.
#[derive(Default)]
pub struct Vocabulary {
    pub store: Store,
    /// Each component's `match`.
    pub components: BTreeMap<String, Value>,
}

impl Vocabulary {
    pub fn query(&self, value: &Value) -> Result<Query, Mistake> {
        self.nested(value, Query::default(), 0)
    }

    fn nested(&self, value: &Value, mut query: Query, depth: usize) -> Result<Query, Mistake> {
        let keys = value.as_object().filter(|keys| !keys.contains_key("regex") && depth < DEEPEST);
        let keys = keys.ok_or_else(|| Mistake {
            message: format!(
                "a query is an object such as {{ role: \"button\" }}, at most {DEEPEST} deep"
            ),
            ..Mistake::default()
        })?;
        // A widget stands for itself.
        if let Some(handle) = keys
            .get("handle")
            .and_then(|handle| serde_json::from_value::<Handle>(handle.clone()).ok())
        {
            return Ok(query.and(Test::Same(handle)));
        }
        let is_text = keys.get("role").map_or(
            keys.contains_key("text")
                && keys.keys().all(|key| matches!(key.as_str(), "text" | "in" | "rendered")),
            |role| role == "text",
        );
        if is_text {
            query = query.and(Test::ShowsText);
        }
        if !keys.contains_key("rendered") {
            query = query.rendered();
        }
        for (key, value) in keys {
            let flag = |states| match value.as_bool() {
                Some(wanted) => Ok(if wanted { Test::Is(states) } else { Test::IsNot(states) }),
                None => Err(Mistake::at(key, format!("`{key}` must be true or false"))),
            };
            query = match key.as_str() {
                "role" if is_text => query,
                "role" => query.and(roles(value)?),
                "name" if !is_text => query.and(Test::Matches(Facet::Name, pattern(key, value)?)),
                "name" | "text" => query.and(Test::Matches(Facet::Text, pattern(key, value)?)),
                "id" => query.and(Test::Matches(Facet::Id, pattern(key, value)?)),
                "value" => query.and(Test::Matches(Facet::Value, pattern(key, value)?)),
                "attributes" => {
                    object(key, value)?.iter().try_fold(query, |query, (name, value)| {
                        Ok::<_, Mistake>(query.and(Test::Matches(
                            Facet::Attribute(name.clone()),
                            pattern(name, value)?,
                        )))
                    })?
                }
                "control" if *value == true => query.and(Test::Control),
                "control" => return Err(Mistake::at(key, "`control` can only be true")),
                "rendered" if value == "any" => query,
                "rendered" => query.and(flag(States::RENDERED)?),
                "in" => query.inside(self.nested(value, Query::default(), depth + 1)?),
                "has" => query.holding(self.nested(value, Query::default(), depth + 1)?),
                "like" => self.like(value.as_str().unwrap_or_default(), query, depth)?,
                _ => match STATES.iter().find(|(name, _)| name == key) {
                    Some((_, states)) => query.and(flag(*states)?),
                    None => {
                        return Err(Mistake::unknown(
                            "query key",
                            key,
                            OTHER_KEYS.into_iter().chain(STATES.map(|state| state.0)),
                        ));
                    }
                },
            };
        }
        Ok(query)
    }

    fn like(&self, kind: &str, query: Query, depth: usize) -> Result<Query, Mistake> {
        match self.components.get(kind) {
            Some(component) => self.nested(component, query, depth + 1),
            None => query.like(kind, &self.store).ok_or_else(|| {
                Mistake::unknown(
                    "kind",
                    kind,
                    self.store.kinds().chain(self.components.keys().map(String::as_str)),
                )
            }),
        }
    }

    pub fn conditions(&self, when: &Value) -> Result<Vec<Condition>, Mistake> {
        let condition = |value: &Value| {
            let only = value
                .as_object()
                .filter(|keys| keys.len() == 1)
                .and_then(|keys| keys.iter().next());
            Ok(match only.map(|(key, value)| (key.as_str(), value)) {
                Some(("no", query)) => Condition::Absent(self.query(query)?),
                Some((key @ "address", text)) => Condition::Address(pattern(key, text)?),
                Some((key @ "title", text)) => Condition::Title(pattern(key, text)?),
                _ => Condition::Present(self.query(value)?),
            })
        };
        one_or_many(when).iter().map(condition).collect()
    }

    pub fn after(&self, value: &Value) -> Result<After, Mistake> {
        let mut after = After::default();
        for (key, value) in object("after", value)? {
            match key.as_str() {
                "action" => {
                    let verbs =
                        one_or_many(value).iter().map(|verb| verb.as_str().unwrap_or_default());
                    let known = |verb: &str| {
                        Action::VARIANTS
                            .contains(&verb)
                            .then(|| verb.to_owned())
                            .ok_or_else(|| Mistake::unknown("action", verb, Action::VARIANTS))
                    };
                    after.verbs = verbs.map(known).collect::<Result<_, _>>()?;
                }
                "target" => after.target = Some(self.query(value)?),
                "value" => after.value = Some(pattern(key, value)?),
                _ => {
                    return Err(Mistake::unknown(
                        "key of `after`",
                        key,
                        ["action", "target", "value"],
                    ));
                }
            }
        }
        Ok(after)
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn object<'a>(key: &str, value: &'a Value) -> Result<&'a Map<String, Value>, Mistake> {
    value.as_object().ok_or_else(|| Mistake::at(key, format!("`{key}` must be an object")))
}

fn roles(value: &Value) -> Result<Test, Mistake> {
    let names = one_or_many(value).iter().map(|name| name.as_str().unwrap_or("role"));
    let roles: Vec<Role> = names
        .map(|name| name.parse().map_err(|_| Mistake::unknown("role", name, Role::iter())))
        .collect::<Result<_, _>>()?;
    Ok(if let [role] = roles[..] { Test::Role(role) } else { Test::AnyRole(roles) })
}

fn pattern(key: &str, value: &Value) -> Result<TextPattern, Mistake> {
    if let Some(text) = value.as_str() {
        return Ok(TextPattern::whole(text));
    }
    let (Some(source), Some(flags)) = (value["regex"].as_str(), value["flags"].as_str()) else {
        return Err(Mistake::at(key, format!("`{key}` must be text or a regular expression")));
    };
    TextPattern::regex(source, flags.contains('i')).map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Mistake::at(
            key,
            format!("a query cannot use this pattern: {cause}; test it in `check` instead"),
        )
    })
}
