//! Selenium's ways to name an element or an option, as selectors.

use leet_model::Target;

use crate::import::draft::{css_text, element};

pub fn selector(locator: &str) -> Option<String> {
    let (kind, rest) = match locator.split_once('=') {
        _ if locator.starts_with(['/', '(']) || locator.starts_with("./") => ("xpath", locator),
        Some((kind, rest)) if kind.chars().all(char::is_alphabetic) => (kind, rest),
        _ => ("id", locator),
    };
    let is_plain = rest.starts_with(char::is_alphabetic)
        && rest.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    Some(match kind {
        _ if rest.is_empty() => return None,
        "id" if is_plain => format!("#{rest}"),
        "id" | "name" => format!("[{kind}={}]", css_text(rest)),
        "css" => rest.to_owned(),
        "xpath" => format!("xpath/{rest}"),
        "link" | "linkText" => format!("link/{rest}"),
        "partialLinkText" => format!("partial-link/{rest}"),
        _ => return None,
    })
}

pub fn option(locator: &str, list: Target) -> Target {
    let selector = match locator.split_once('=') {
        Some((kind @ ("id" | "value"), rest)) => format!("option[{kind}={}]", css_text(rest)),
        // Selenium IDE counts these from 1.
        Some(("index", number)) if number.parse::<usize>().is_ok() => {
            format!("xpath/(.//option)[{number}]")
        }
        _ => format!(
            "xpath/.//option[normalize-space()={}]",
            xpath_text(&leet_model::collapse(label(locator).unwrap_or(locator)))
        ),
    };
    element([selector]).within(Some(list))
}

/// `None` if the option is named in another way.
pub fn label(locator: &str) -> Option<&str> {
    match locator.split_once('=') {
        Some(("label", label)) => Some(label.strip_prefix("mostly-equals:").unwrap_or(label)),
        Some(("id" | "value" | "index", _)) => None,
        _ => Some(locator),
    }
}

/// XPath has no escapes.
fn xpath_text(text: &str) -> String {
    if text.contains('\'') {
        format!("concat('{}')", text.replace('\'', r#"', "'", '"#))
    } else {
        format!("'{text}'")
    }
}
