//! Loads rule files, and turns what they define into rules.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use leet_model::{Needs, Place, Severity};
use leet_rules::{Check, Conditions, Fault, Heuristic, Rule, Store, USER_PACK};
use rquickjs::{Module, Object};
use serde::Deserialize;
use serde_json::Value;

use crate::engine::Engine;
use crate::modules::Modules;
use crate::query::{Mistake, Vocabulary};
use crate::rule::ScriptedRule;

const DEFAULT_WITHIN: Duration = Duration::from_secs(2);
const LONGEST_WITHIN: f64 = 60_000.0;

pub struct Loaded {
    pub rules: Vec<Rule>,
    /// With what the files added to it.
    pub store: Store,
    /// The files define nothing at all.
    pub is_empty: bool,
}

#[derive(Deserialize)]
struct Definition {
    kind: String,
    data: Value,
    stack: String,
}

pub fn load(files: &[PathBuf]) -> Result<Loaded, Fault> {
    let engine = Rc::new(Engine::new()?);
    for file in files {
        let name = Modules::name(file).unwrap_or_else(|| file.to_string_lossy().into_owned());
        engine
            .with(None, |calls| {
                Module::import(&calls.ctx, name.as_str())?.finish::<Object>().map(drop)
            })
            .map_err(|fault| {
                if fault.place.is_some() || fault.message.contains(&name) {
                    fault
                } else {
                    Fault { message: format!("in {name}: {}", fault.message), ..fault }
                }
            })?;
    }
    let json: String = engine.with(None, |calls| calls.call("defined", ()))?;
    let definitions: Vec<Definition> = serde_json::from_str(&json).map_err(|error| Fault {
        message: format!("a rule is nested too deeply: {error}"),
        place: None,
        help: None,
    })?;
    let of_kind = |kind: &'static str| {
        definitions
            .iter()
            .filter(move |each| each.kind == kind)
            .map(|each| (&each.data, engine.modules.place(&each.stack)))
    };

    let heuristics = of_kind("heuristic").map(|(data, place)| {
        serde_json::from_value::<Heuristic>(data.clone()).map_err(|error| {
            let message = format!("in this heuristic: {error}");
            engine.explain(
                Mistake {
                    word: message.split('`').nth(1).map(str::to_owned),
                    message,
                    known: Vec::new(),
                },
                place,
            )
        })
    });
    let mut vocabulary = Vocabulary {
        store: Store::extended(heuristics.collect::<Result<_, _>>()?),
        ..Vocabulary::default()
    };
    for (data, place) in of_kind("component") {
        vocabulary.query(&data["match"]).map_err(|mistake| engine.explain(mistake, place))?;
        vocabulary
            .components
            .insert(data["like"].as_str().unwrap_or_default().to_owned(), data["match"].clone());
    }
    let vocabulary = Rc::new(vocabulary);
    // Reading every box costs time at each step, so it is done only for files that may ask for one.
    let needs = if engine.modules.mentions("bounds") || engine.modules.mentions("offscreen") {
        Needs::POLLED | Needs::ALL_BOUNDS
    } else {
        Needs::POLLED
    };
    let rules = of_kind("rule").enumerate().map(|(index, (data, place))| {
        let has = |function: &str| {
            data["functions"].as_array().is_some_and(|all| all.iter().any(|each| each == function))
        };
        let scripted = ScriptedRule {
            engine: engine.clone(),
            vocabulary: vocabulary.clone(),
            index,
            place: place.clone(),
            has_undo: has("undo"),
            has_control: has("control"),
        };
        build(data, &has, scripted, place.clone())
            .map(|rule| rule.needing(needs))
            .map_err(|mistake| engine.explain(mistake, place))
    });
    Ok(Loaded {
        rules: rules.collect::<Result<_, _>>()?,
        store: vocabulary.store.clone(),
        is_empty: definitions.is_empty(),
    })
}

fn build(
    data: &Value,
    has: &dyn Fn(&str) -> bool,
    scripted: ScriptedRule,
    place: Option<Place>,
) -> Result<Rule, Mistake> {
    let vocabulary = scripted.vocabulary.clone();
    let is_id = |id: &&str| {
        !id.is_empty() && id.chars().all(|each| each.is_alphanumeric() || matches!(each, '-' | '_'))
    };
    let id = data["id"]
        .as_str()
        .filter(is_id)
        .ok_or_else(|| Mistake::at("id", "a rule needs an `id` of letters, digits and hyphens"))?;
    let severity = data.get("severity").map_or(Ok(Severity::Error), |given| {
        serde_json::from_value(given.clone()).map_err(|_| {
            Mistake::unknown(
                "severity",
                given.as_str().unwrap_or("severity"),
                ["fatal", "error", "warning"],
            )
        })
    })?;
    let query = |key| data.get(key).map(|value| vocabulary.query(value)).transpose();
    let conditions = Conditions {
        each: query("each")?,
        when: data
            .get("when")
            .map(|when| vocabulary.conditions(when))
            .transpose()?
            .unwrap_or_default(),
        after: data.get("after").map(|after| vocabulary.after(after)).transpose()?,
    };
    let given = |key: &str| has(key) || data.get(key).is_some();
    for (key, partner) in [
        ("undo", "act"),
        ("control", "act"),
        ("act", "check"),
        ("within", "appears"),
        ("appears", "after"),
    ] {
        if given(key) && !given(partner) {
            return Err(Mistake::at(key, format!("`{key}` needs `{partner}`")));
        }
    }
    let check = match (has("check"), query("never")?, query("appears")?) {
        (true, None, None) if has("act") => Check::Probe(conditions, Box::new(scripted)),
        (true, None, None) => Check::Step(conditions, Box::new(scripted)),
        (false, Some(never), None) if !given("each") => Check::Never(Conditions { each: Some(never), ..conditions }),
        (false, None, Some(appears)) if !given("each") => Check::Appears(conditions, appears, within(data)?),
        _ => return Err(Mistake { message: "a rule has exactly one of `check`, `appears` and `never`, and `each` goes only with `check`".into(), ..Mistake::default() }),
    };
    Ok(Rule {
        place,
        ..Rule::new(id, USER_PACK, severity, data["why"].as_str().unwrap_or_default(), check)
    })
}

fn within(data: &Value) -> Result<Duration, Mistake> {
    let Some(given) = data.get("within") else { return Ok(DEFAULT_WITHIN) };
    let milliseconds = given.as_f64().filter(|time| (1.0..=LONGEST_WITHIN).contains(time));
    milliseconds
        .map(|time| Duration::from_millis(time as u64))
        .ok_or_else(|| Mistake::at("within", "`within` is in milliseconds, from 1 to 60000"))
}
