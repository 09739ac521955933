//! Steps as Playwright's calls and assertions.

use std::collections::BTreeSet;

use leet_model::{
    Action, Answer, Destination, Expectation, Manner, Modifiers, Offset, Property, Reading,
    Remember, Role, StateWord, Step, Target, TextPattern, Value,
};

use super::Code;
use super::locator::{locator, or_summary, pattern, text, value};
use crate::export::Piece;

#[derive(Default)]
pub struct Writer {
    declared: BTreeSet<String>,
    downloads: usize,
}

impl Writer {
    /// `steps` are one and the answers to its dialogs.
    pub fn write(&mut self, steps: &[Step], below: &[Piece]) -> Code {
        let code = match &steps[0] {
            Step::Do(action) => act(action)?,
            Step::Maybe(action) => {
                let widget = locator(action.target().ok_or("such step")?)?;
                format!(
                    "if (await {widget}.count()) {{\n  {}\n}}",
                    act(action)?.replace('\n', "\n  ")
                )
            }
            Step::Expect(expectation) => return self.expect(expectation),
            Step::Remember(remember) => return self.remember(remember),
            Step::Note(words) => {
                return Ok(format!(
                    "test.info().annotations.push({{ type: \"note\", description: {} }});",
                    text(words)
                ));
            }
            Step::SaveLogin(_) => return Err("way to write LEET's saved logins"),
            Step::Todo(_) | Step::Answer(_) | Step::Call(..) => return Err("such step"),
        };
        let answers = steps.iter().filter_map(|step| {
            if let Step::Answer(answer) = step { Some(reply(answer)) } else { None }
        });
        let answers = answers.collect::<Result<Vec<_>, _>>()?;
        let code = match answers.is_empty() {
            true => code,
            false => format!(
                "{}\n{code}\nawait expect.poll(() => answers.length).toBe(0);",
                answers.join("\n")
            ),
        };
        let below = below.iter().filter_map(|piece| {
            if let Piece::Steps(_, steps) = piece { steps.first() } else { None }
        });
        if !below
            .take_while(|step| step.action().is_none())
            .any(|step| matches!(step, Step::Expect(Expectation::Download(..))))
        {
            return Ok(code);
        }
        self.downloads += 1;
        Ok(format!("const download{} = page.waitForEvent(\"download\");\n{code}", self.downloads))
    }

    fn remember(&mut self, Remember { target, reading, part, name }: &Remember) -> Code {
        let read = match reading {
            Reading::Text => "innerText",
            Reading::Value => "inputValue",
            _ => return Err("such reading"),
        };
        let whole = format!("(await {}.{read}()).replace(/\\s+/g, \" \").trim()", one(target)?);
        let wanted = part.as_ref().map_or(Code::Ok(whole.clone()), |part| {
            Ok(format!("{whole}.match({})?.slice(0, 2).at(-1) ?? \"\"", pattern(part)?))
        })?;
        let keyword = if self.declared.insert(name.clone()) { "let " } else { "" };
        Ok(format!(
            "await expect({}).not.toBeEmpty();\n{keyword}${name} = {wanted};\nexpect(${name}).not.toBe(\"\");",
            one(target)?
        ))
    }

    fn expect(&self, expectation: &Expectation) -> Code {
        let that = |widget: String, matcher: String| format!("await expect({widget}).{matcher};");
        Ok(match expectation {
            Expectation::Present(target) if target.is_element() => {
                that(one(target)?, "toBeAttached()".to_owned())
            }
            Expectation::Present(target) | Expectation::Appeared(target) => {
                that(one(target)?, "toBeVisible()".to_owned())
            }
            Expectation::Absent(target) => {
                return self.expect(&Expectation::Count(target.clone(), 0));
            }
            Expectation::Count(target, 0) if target.scope.is_none() && !target.is_element() => {
                format!(
                    "for (const frame of page.frames()) {{\n  {}\n}}",
                    that(or_summary("frame", target)?, "toHaveCount(0)".to_owned())
                )
            }
            Expectation::Count(target, count) => {
                // Nothing is in a scope that is missing, and that is no pass.
                let scope =
                    target.scope.as_ref().filter(|_| *count == 0).map(|scope| {
                        Code::Ok(that(one(scope)?, "toBeAttached()".to_owned()) + "\n")
                    });
                scope.transpose()?.unwrap_or_default()
                    + &that(or_summary("page", target)?, format!("toHaveCount({count})"))
            }
            Expectation::Has(target, Property::Reads(Reading::Text, wanted)) => {
                let shown = if target.is_element() { ".filter({ visible: true })" } else { "" };
                that(
                    one(target)? + shown,
                    format!("toHaveText({}, {{ useInnerText: true }})", pattern(wanted)?),
                )
            }
            Expectation::Has(
                target @ Target { role: Role::Combobox | Role::Listbox, .. },
                Property::Reads(Reading::Value, wanted),
            ) => {
                let read = "(list) => list instanceof HTMLSelectElement ? [...list.selectedOptions].map((each) => each.label).join(\", \") : Reflect.get(list, \"value\")";
                format!(
                    "await expect.poll(() => {}.evaluate({read})).{};",
                    one(target)?,
                    matcher(wanted)?
                )
            }
            Expectation::Has(target, Property::Reads(Reading::Value, wanted))
                if wanted.to_string().contains(' ') =>
            {
                format!(
                    "await expect.poll(async () => (await {}.inputValue()).replace(/\\s+/g, \" \").trim()).{};",
                    one(target)?,
                    matcher(wanted)?
                )
            }
            Expectation::Has(target, Property::Reads(Reading::Value, wanted)) => {
                that(one(target)?, format!("toHaveValue({})", pattern(wanted)?))
            }
            Expectation::Has(_, Property::Reads(..)) => return Err("such reading"),
            Expectation::Has(target, Property::Is(word)) => state(target, *word, true)?,
            Expectation::Has(target, Property::IsNot(word)) => state(target, *word, false)?,
            Expectation::Address(wanted @ TextPattern::Regex { regex, .. })
                if regex.as_str().starts_with(r"^\/") =>
            {
                that(
                    "page".to_owned(),
                    format!(
                        "toHaveURL((url) => {}.test(url.pathname + url.search + url.hash))",
                        pattern(wanted)?
                    ),
                )
            }
            Expectation::Address(wanted) => {
                that("page".to_owned(), format!("toHaveURL({})", pattern(wanted)?))
            }
            Expectation::Title(wanted) => {
                that("page".to_owned(), format!("toHaveTitle({})", pattern(wanted)?))
            }
            Expectation::Clipboard(wanted) => format!(
                "await page.context().grantPermissions([\"clipboard-read\"]);\nawait expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).{};",
                matcher(wanted)?
            ),
            Expectation::Download(name, None) if self.downloads > 0 => format!(
                "expect((await download{}).suggestedFilename()).{};",
                self.downloads,
                matcher(name)?
            ),
            Expectation::Download(..) => return Err("assertion on a download's text"),
        })
    }
}

/// Of several elements, a selector means the first.
fn one(target: &Target) -> Code {
    Ok(locator(target)?
        + if target.is_element() && target.position.is_none() { ".first()" } else { "" })
}

fn matcher(wanted: &TextPattern) -> Code {
    Ok(format!(
        "{}({})",
        if matches!(wanted, TextPattern::Whole(_)) { "toBe" } else { "toMatch" },
        pattern(wanted)?
    ))
}

const EXPANDED: &str = "[aria-expanded=true], [open] > summary";

fn state(target: &Target, word: StateWord, holds: bool) -> Code {
    use StateWord::*;
    let widget = one(target)?;
    let is_so = holds != matches!(word, Unchecked | Disabled | Collapsed | Readonly);
    let own = |matcher: &str| {
        Ok(format!("await expect({widget}).{}{matcher}();", if is_so { "" } else { "not." }))
    };
    // Playwright has no matcher that takes both ARIA's word and HTML's.
    let (widget, selector) = match word {
        Checked | Unchecked => return own("toBeChecked"),
        Enabled | Disabled => return own("toBeEnabled"),
        Focused => return own("toBeFocused"),
        Readonly => return own("toBeEditable"),
        Expanded | Collapsed => (or_summary("page", target)?, EXPANDED),
        Required => (widget, "[aria-required=true], :required"),
        Invalid => (
            widget,
            "[aria-invalid]:not([aria-invalid=false], [aria-invalid='']), :is(input, select, textarea):invalid",
        ),
        Pressed => (widget, "[aria-pressed=true]"),
        Selected => (widget, "[aria-selected=true], option:checked"),
    };
    let read = format!("{widget}.evaluate((each) => each.matches({selector:?}))");
    Ok(format!("await expect.poll(() => {read}).toBe({is_so});"))
}

fn reply(Answer { message, accepts, text: typed }: &Answer) -> Code {
    let is_leaving = *message == TextPattern::whole(Answer::LEAVING);
    let said = if is_leaving {
        "dialog.type()).toBe(\"beforeunload\")".to_owned()
    } else {
        format!("dialog.message().replace(/\\s+/g, \" \").trim()).{}", matcher(message)?)
    };
    let answer = if *accepts {
        format!("accept({})", typed.as_ref().map_or("dialog.defaultValue()".to_owned(), value))
    } else {
        "dismiss()".to_owned()
    };
    Ok(format!("answers.push((dialog) => {{\n  expect({said};\n  return dialog.{answer};\n}});"))
}

fn options(
    Manner { at, held }: Manner,
    position: &str,
    more: impl IntoIterator<Item = String>,
) -> String {
    let keys = Vec::from_iter(
        Modifiers::NAMED.iter().filter(|(key, _)| held.contains(*key)).map(|(_, name)| text(name)),
    );
    let all = at
        .map(|Offset { x, y }| format!("{position}: {{ x: {x}, y: {y} }}"))
        .into_iter()
        .chain(more);
    let all = Vec::from_iter(
        all.chain((!keys.is_empty()).then(|| format!("modifiers: [{}]", keys.join(", ")))),
    );
    if all.is_empty() { String::new() } else { format!("{{ {} }}", all.join(", ")) }
}

fn pair(given: &Value) -> Result<Offset, &'static str> {
    given.marked().replace('x', ",").parse().map_err(|()| "such step")
}

fn act(action: &Action) -> Code {
    let widget = action.target().map(one);
    let on = |call: String| {
        Ok(format!("await {}.{call};", widget.clone().unwrap_or(Ok("page".to_owned()))?))
    };
    let pointed = |method: &str, more: Option<String>| {
        on(format!("{method}({})", options(action.manner(), "position", more)))
    };
    let listed = |each: &dyn Fn(&Value) -> String| match action.values() {
        [only] => each(only),
        several => format!("[{}]", Vec::from_iter(several.iter().map(each)).join(", ")),
    };
    let in_ms = |time: &Value| {
        let seconds = time.marked().trim().parse::<f64>().map_err(|_| "such step");
        seconds.map(|seconds| (seconds * 1e3).round())
    };
    match action {
        Action::Open(address) => on(format!("goto({})", value(address))),
        Action::Back => on("goBack()".to_owned()),
        Action::Forward => on("goForward()".to_owned()),
        Action::Reload => on("reload()".to_owned()),
        Action::Click(..) => pointed("click", None),
        Action::DoubleClick(..) => pointed("dblclick", None),
        Action::RightClick(..) => pointed("click", Some("button: \"right\"".to_owned())),
        Action::MiddleClick(..) => pointed("click", Some("button: \"middle\"".to_owned())),
        Action::Hover(..) => pointed("hover", None),
        Action::Tap(..) => pointed("tap", None),
        Action::Hold(_, time, _) => pointed("click", Some(format!("delay: {}", in_ms(time)?))),
        Action::Pause(time) => on(format!("waitForTimeout({})", in_ms(time)?)),
        Action::Drag(_, Destination::On(end, at), manner) if manner.held.is_empty() => {
            let more = at.map(|Offset { x, y }| format!("targetPosition: {{ x: {x}, y: {y} }}"));
            let arguments = [one(end)?, options(*manner, "sourcePosition", more)];
            on(format!("dragTo({})", arguments.join(", ").trim_end_matches(", ")))
        }
        Action::Wheel(_, by, manner) if manner.held.is_empty() => {
            let Offset { x, y } = pair(by)?;
            Ok(format!("{}\nawait page.mouse.wheel({x}, {y});", pointed("hover", None)?))
        }
        Action::Scroll(_, place) => {
            let (x, y) = match place.marked().as_str() {
                "top" => ("each.scrollLeft".to_owned(), "0".to_owned()),
                "bottom" => ("each.scrollLeft".to_owned(), "each.scrollHeight".to_owned()),
                _ => pair(place).map(|Offset { x, y }| (x.to_string(), y.to_string()))?,
            };
            on(format!("evaluate((each) => each.scrollTo({x}, {y}))"))
        }
        Action::ScrollTo(_) => on("scrollIntoViewIfNeeded()".to_owned()),
        Action::Invoke(_) => on("dispatchEvent(\"click\")".to_owned()),
        Action::Type(_, typed) | Action::Set(_, typed) => on(format!("fill({})", value(typed))),
        Action::Write(typed) => on(format!("keyboard.type({})", value(typed))),
        Action::Paste(pasted) => Ok(format!(
            "await page.context().grantPermissions([\"clipboard-write\"]);\nawait page.evaluate((text) => navigator.clipboard.writeText(text), {});\nawait page.keyboard.press(\"ControlOrMeta+v\");",
            value(pasted)
        )),
        Action::Press(chord) => on(format!("keyboard.press({})", text(&chord.to_string()))),
        Action::Select(..) => on(format!(
            "selectOption({})",
            listed(&|label| format!("{{ label: {} }}", value(label)))
        )),
        Action::Check(_) => on("check()".to_owned()),
        Action::Uncheck(_) => on("uncheck()".to_owned()),
        Action::Expand(target) | Action::Collapse(target) => {
            let (widget, not) = (
                or_summary("page", target)?,
                if matches!(action, Action::Expand(_)) { "!" } else { "" },
            );
            let is_open = format!("(each) => each.matches({EXPANDED:?})");
            Ok(format!(
                "if ({not}(await {widget}.evaluate({is_open}))) {{\n  await {widget}.click();\n}}"
            ))
        }
        Action::Upload(target, _) => Ok(format!(
            "await Promise.all([\n  page.waitForEvent(\"filechooser\").then((chooser) => chooser.setFiles({})),\n  {}.click(),\n]);",
            listed(&value),
            one(target)?,
        )),
        Action::Resize(Target { name: None, .. }, size) => {
            let Offset { x, y } = pair(size)?;
            Ok(format!("await page.setViewportSize({{ width: {x}, height: {y} }});"))
        }
        Action::Switch(_) | Action::Move(..) => Err("desktop apps"),
        Action::OpenTab(_) | Action::Raise(_) | Action::Close(_) | Action::Resize(..) => {
            Err("tab in front")
        }
        _ => Err("such step"),
    }
}
