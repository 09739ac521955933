//! Targets, texts and patterns as JavaScript.

use leet_model::{Quoted, Role, Target, TextPattern, Value, attribute};

use super::Code;
use crate::import::css_text;

const TEST_IDS: [&str; 5] = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
/// Of Rust's patterns, what means something else in JavaScript.
const FOREIGN: [&str; 8] = ["(?i", "(?m", "(?s", "(?x", "(?P", "[[:", r"\A", r"\z"];

/// A variable keeps its `$`, and so meets no keyword.
pub fn text(text: &str) -> String {
    let quoted = |text: &str| {
        serde_json::Value::from(text)
            .to_string()
            .replace('\u{2028}', r"\u2028")
            .replace('\u{2029}', r"\u2029")
    };
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let mut pieces = text.split("‹$");
    let mut parts = vec![quoted(pieces.next().unwrap_or_default())];
    for piece in pieces {
        match piece.split_once('›').filter(|(name, _)| is_name(name)) {
            Some((name, rest)) => parts.extend([format!("${name}"), quoted(rest)]),
            None => parts.push(quoted(&format!("‹${piece}"))),
        }
    }
    let count = parts.len();
    parts.retain(|part| count == 1 || part != "\"\"");
    parts.join(" + ")
}

pub fn value(value: &Value) -> String {
    text(&value.marked())
}

pub fn pattern(pattern: &TextPattern) -> Code {
    match pattern {
        TextPattern::Whole(whole) => Ok(text(whole)),
        TextPattern::Regex { regex, .. }
            if FOREIGN.iter().any(|part| regex.as_str().contains(part)) =>
        {
            Err("such pattern")
        }
        TextPattern::Regex { regex, .. } => {
            Ok(format!("{pattern}{}", if regex.as_str().contains(r"\p{") { "u" } else { "" }))
        }
    }
}

fn by_text(wanted: &TextPattern) -> Code {
    let exact = if matches!(wanted, TextPattern::Whole(_)) { ", { exact: true }" } else { "" };
    Ok(format!("getByText({}{exact})", pattern(wanted)?))
}

fn css(selector: &str) -> String {
    format!("locator({})", text(selector))
}

pub fn locator(target: &Target) -> Code {
    locator_in("page", target)
}

/// To Playwright a `summary` is no button.
pub fn or_summary(root: &str, target: &Target) -> Code {
    let own = locator_in(root, target)?;
    let Some(name) =
        target.name.as_ref().filter(|_| target.role == Role::Button && target.position.is_none())
    else {
        return Ok(own);
    };
    let scope =
        target.scope.as_ref().map_or(Ok(root.to_owned()), |scope| locator_in(root, scope))?;
    Ok(format!("{own}.or({scope}.locator(\"summary:visible\").and({root}.{}))", by_text(name)?))
}

fn locator_in(page: &str, target: &Target) -> Code {
    let locator = |part| locator_in(page, part);
    let scope = match target.scope.as_deref() {
        None => page.to_owned(),
        Some(Target { role: Role::Document, .. }) => return Err("names for tabs"),
        Some(scope)
            if scope.role == Role::Frame
                || scope.selectors.iter().any(|each| each.contains("frame")) =>
        {
            format!("{}.contentFrame()", locator(scope)?)
        }
        Some(scope) => locator(scope)?,
    };
    // The locators that filter another must start from the same frame.
    let frame = target.parts().skip(1).find(|part| part.role == Role::Frame);
    let root = frame.map_or(Code::Ok(page.to_owned()), |frame| {
        Ok(format!("{}.contentFrame()", locator(frame)?))
    })?;
    let own = own(target)?;
    let mut code = match (&target.near, &target.name) {
        _ if target.under.is_some() || target.is_hidden => return Err("such locator"),
        _ if target.is_element() => {
            let each = target
                .selectors
                .iter()
                .map(|selector| Ok(format!("{scope}.{}", element(selector)?)));
            each.filter(Code::is_ok)
                .reduce(|all, next| Ok(format!("{}.or({})", all?, next?)))
                .ok_or("such selector")??
        }
        (Some(near), _) => {
            let beside = by_text(&TextPattern::whole(near))?;
            format!(
                "{scope}.locator(\"*\").filter({{ has: {root}.{beside} }}).filter({{ has: {root}.{own} }}).last().{own}"
            )
        }
        (_, Some(name)) if target.role.is_item() => {
            let role = format!("getByRole({})", text(&target.role.to_string()));
            format!("{scope}.{own}.or({scope}.{role}.filter({{ has: {root}.{} }}))", by_text(name)?)
        }
        _ => format!("{scope}.{own}"),
    };
    let ids = target.id.iter().map(|id| {
        Vec::from_iter(
            ["id"].iter().chain(&TEST_IDS).map(|key| format!("[{key}={}]", css_text(id))),
        )
        .join(", ")
    });
    let attributes = target.attribute.iter().map(|(key, wanted)| match key.as_str() {
        attribute::CLASS => format!("[class~={}]", css_text(wanted)),
        attribute::TAG => wanted.clone(),
        other => {
            let known = [
                (attribute::FIELD, "name"),
                (attribute::LINK, "href"),
                (attribute::SOURCE, "src"),
                (attribute::TOOLTIP, "title"),
            ];
            format!(
                "[{}={}]",
                known.iter().find(|(own, _)| *own == other).map_or(other, |(_, name)| name),
                css_text(wanted)
            )
        }
    });
    code.extend(ids.chain(attributes).map(|selector| format!(".and({root}.{})", css(&selector))));
    let has_no_role = own.starts_with("locator") || own.starts_with("getByText");
    if target.is_visible {
        code += ".first().filter({ visible: true })";
    } else if has_no_role && !target.is_element() && target.role != Role::Document {
        code += ".filter({ visible: true })";
    }
    Ok(match target.position {
        Some(1) => code + ".first()",
        Some(position) => format!("{code}.nth({})", position - 1),
        None => code,
    })
}

/// By its role and name alone.
fn own(target: &Target) -> Code {
    let name = |name: &TextPattern| {
        // A style may have put a name in capitals, which the browser's name shows and Playwright's does not.
        if let TextPattern::Whole(whole) = name
            && whole.matches(char::is_uppercase).count() > 1
            && !whole.contains(|each: char| each.is_lowercase() || Quoted::must_escape(each))
        {
            let escaped = whole.chars().flat_map(|each| {
                r"^$\.*+?()[]{}|/".contains(each).then_some('\\').into_iter().chain([each])
            });
            return Ok(format!("/^{}$/i", String::from_iter(escaped)));
        }
        Code::Ok(format!(
            "{}{}",
            pattern(name)?,
            if matches!(name, TextPattern::Whole(_)) { ", exact: true" } else { "" }
        ))
    };
    Ok(match (target.role, &target.name) {
        (Role::Text | Role::Generic | Role::Label, Some(wanted)) => by_text(wanted)?,
        (Role::Document, None) => css("html"),
        (Role::Document | Role::Window, _) => return Err("names for tabs"),
        (Role::Frame, Some(TextPattern::Whole(title))) => {
            css(&format!("iframe:is([title={0}], [aria-label={0}])", css_text(title)))
        }
        (Role::Canvas, Some(TextPattern::Whole(label))) => {
            css(&format!("canvas[aria-label={}]", css_text(label)))
        }
        (Role::Frame, None) => css("iframe"),
        (Role::Canvas | Role::Label, None) => css(&target.role.to_string()),
        (Role::Generic, None)
            if target.id.is_some() || target.attribute.is_some() || target.is_element() =>
        {
            css("*")
        }
        (Role::Generic | Role::Frame | Role::Canvas | Role::Text, _) => return Err("such locator"),
        (role, wanted) => {
            let spelt = if role == Role::Image { "img".to_owned() } else { role.to_string() };
            match wanted {
                // These take no name from their text.
                Some(wanted) if role == Role::Paragraph => {
                    format!("getByRole(\"paragraph\").and(page.{})", by_text(wanted)?)
                }
                Some(wanted) => {
                    format!("getByRole({}, {{ name: {} }})", text(&spelt), name(wanted)?)
                }
                None => format!("getByRole({})", text(&spelt)),
            }
        }
    })
}

fn element(selector: &str) -> Code {
    let part = |part: &str| match part.split_once('/') {
        Some(("xpath", path)) => Ok(css(&format!("xpath={path}"))),
        Some(("pierce", rest)) => Ok(css(rest)),
        Some(("text", rest)) => Ok(format!("getByText({})", text(rest))),
        Some(("link", rest)) => {
            Ok(format!("getByRole(\"link\", {{ name: {}, exact: true }})", text(rest)))
        }
        Some(("partial-link", rest)) => {
            Ok(format!("getByRole(\"link\", {{ name: {} }})", text(rest)))
        }
        Some(("aria", _)) => Err("such selector"),
        _ => Ok(css(part)),
    };
    Ok(selector.split(" >>>> ").map(part).collect::<Result<Vec<_>, _>>()?.join("."))
}
