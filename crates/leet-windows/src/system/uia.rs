//! UI Automation's elements, properties and patterns.

use std::time::Duration;

use leet_model::{Offset, Rect};
use rustc_hash::FxHashMap;
use strum::VariantArray;
use windows::Win32::System::Com::{
    CLSCTX_INPROC_SERVER, COINIT_MULTITHREADED, CoCreateInstance, CoInitializeEx,
};
use windows::Win32::System::Variant::{VARENUM, VARIANT, VT_ARRAY, VT_I4, VT_R8};
use windows::Win32::UI::Accessibility::*;
use windows::core::{BSTR, Interface};

use super::{DEEPEST, MOST_CHILDREN, fact, handle};
use crate::node::{Kind, Node, Property, WindowId};

const LONGEST_TEXT: i32 = 1 << 20;

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    Invoke,
    /// Opens, or else closes.
    Unfold(bool),
    Set(f64),
    /// In percent.
    Scroll(Offset),
    ScrollTo,
    Select(&'a str),
}

pub struct Automation {
    client: IUIAutomation,
    /// For a whole tree in one call. `None` if the system cannot make one.
    request: Option<IUIAutomationCacheRequest>,
    /// By key, those of the last read.
    elements: FxHashMap<u64, IUIAutomationElement>,
}

fn properties() -> impl Iterator<Item = (Property, UIA_PROPERTY_ID)> {
    Property::VARIANTS
        .iter()
        .filter(|property| **property as i32 > 0)
        .map(|property| (*property, UIA_PROPERTY_ID(*property as i32)))
}

/// # Safety
/// `T` must be the type that `kind` stands for.
unsafe fn list<T: Copy>(value: &VARIANT, kind: VARENUM) -> Option<Vec<T>> {
    if value.vt().0 != VT_ARRAY.0 | kind.0 {
        return None;
    }
    // SAFETY: its tag says that it holds an array of that type, which lives as long as it does.
    unsafe {
        let array = value
            .Anonymous
            .Anonymous
            .Anonymous
            .parray
            .as_ref()
            .filter(|array| array.cDims == 1 && !array.pvData.is_null())?;
        Some(
            std::slice::from_raw_parts(array.pvData.cast(), array.rgsabound[0].cElements as usize)
                .to_vec(),
        )
    }
}

fn pattern<T: Interface>(element: &IUIAutomationElement, id: UIA_PATTERN_ID) -> Option<T> {
    // SAFETY: it only reads, and checks the interface.
    unsafe { element.GetCurrentPatternAs(id) }.ok()
}

impl Automation {
    pub fn new(deadline: Duration) -> Option<Self> {
        // SAFETY: none takes a pointer. A thread that is in an apartment already stays in it.
        unsafe {
            let _ = CoInitializeEx(None, COINIT_MULTITHREADED);
            let client: IUIAutomation =
                CoCreateInstance(&CUIAutomation8, None, CLSCTX_INPROC_SERVER).ok()?;
            if let Ok(timed) = client.cast::<IUIAutomation2>() {
                let _ = timed.SetTransactionTimeout(deadline.as_millis() as u32);
            }
            // Unless it is given another, a request has the view of controls.
            let request = client.CreateCacheRequest().ok().filter(|request| {
                let ids = properties()
                    .map(|(_, id)| id)
                    .chain([UIA_RuntimeIdPropertyId, UIA_BoundingRectanglePropertyId]);
                // An older system refuses the properties that it lacks.
                ids.for_each(|id| drop(request.AddProperty(id)));
                request.SetTreeScope(TreeScope_Subtree).is_ok()
            });
            Some(Self { client, request, elements: FxHashMap::default() })
        }
    }

    pub fn forget(&mut self) {
        self.elements.clear();
    }

    /// A window with all that is in it, by one call to its process.
    pub fn whole(&mut self, window: WindowId) -> Option<Node> {
        // SAFETY: it only reads.
        let root = unsafe {
            self.client.ElementFromHandleBuildCache(handle(window), self.request.as_ref()?)
        }
        .ok()?;
        Some(self.describe(&root, true, 0))
    }

    /// What a window's own provider tells, by a call for each property.
    pub fn provided(&mut self, window: WindowId) -> Option<Node> {
        // SAFETY: both only read.
        let root = unsafe {
            UiaHasServerSideProvider(handle(window))
                .as_bool()
                .then(|| self.client.ElementFromHandle(handle(window)))?
        }
        .ok()?;
        Some(self.describe(&root, false, 0))
    }

    fn describe(&mut self, element: &IUIAutomationElement, is_cached: bool, depth: usize) -> Node {
        // SAFETY: both only read.
        let read = |id| {
            unsafe {
                if is_cached {
                    element.GetCachedPropertyValueEx(id, true)
                } else {
                    element.GetCurrentPropertyValueEx(id, true)
                }
            }
            .unwrap_or_default()
        };
        // SAFETY: the types are those of the kinds.
        let (identity, area) = unsafe {
            (
                list::<i32>(&read(UIA_RuntimeIdPropertyId), VT_I4),
                list::<f64>(&read(UIA_BoundingRectanglePropertyId), VT_R8),
            )
        };
        let area = area
            .and_then(|sides| <[f64; 4]>::try_from(sides).ok())
            .map(|sides| Rect::from(sides.map(|side| side.round() as i32)));
        let mut node = Node::new(identity.ok_or(self.elements.len()), area);
        node.facts
            .extend(properties().filter_map(|(property, id)| Some((property, fact(&read(id))?))));
        add_texts(&mut node, element);
        self.elements.insert(node.key, element.clone());
        // SAFETY: these only read.
        let children = unsafe {
            let found = if is_cached {
                element.GetCachedChildren()
            } else {
                self.client
                    .CreateTrueCondition()
                    .and_then(|any| element.FindAll(TreeScope_Children, &any))
            };
            found.ok().filter(|_| depth < DEEPEST).map(|all| {
                Vec::from_iter(
                    (0..all.Length().unwrap_or_default())
                        .take(MOST_CHILDREN)
                        .filter_map(|at| all.GetElement(at).ok()),
                )
            })
        };
        node.children = children
            .iter()
            .flatten()
            .map(|child| self.describe(child, is_cached, depth + 1))
            .collect();
        node
    }

    /// `None` if the element has no such pattern, or refuses.
    pub fn operate(&self, key: u64, operation: Operation<'_>) -> Option<()> {
        let element = self.elements.get(&key)?;
        // SAFETY: none takes a pointer.
        let done = unsafe {
            match operation {
                Operation::Invoke => match (
                    pattern::<IUIAutomationInvokePattern>(element, UIA_InvokePatternId),
                    pattern::<IUIAutomationTogglePattern>(element, UIA_TogglePatternId),
                ) {
                    (Some(button), _) => button.Invoke(),
                    (_, Some(toggle)) => toggle.Toggle(),
                    _ => pattern::<IUIAutomationSelectionItemPattern>(
                        element,
                        UIA_SelectionItemPatternId,
                    )?
                    .Select(),
                },
                Operation::Unfold(opens) => {
                    let branch = pattern::<IUIAutomationExpandCollapsePattern>(
                        element,
                        UIA_ExpandCollapsePatternId,
                    )?;
                    if opens { branch.Expand() } else { branch.Collapse() }
                }
                Operation::Set(number) => {
                    pattern::<IUIAutomationRangeValuePattern>(element, UIA_RangeValuePatternId)?
                        .SetValue(number)
                }
                Operation::Scroll(Offset { x, y }) => {
                    let scroller =
                        pattern::<IUIAutomationScrollPattern>(element, UIA_ScrollPatternId)?;
                    let axes = [
                        (x, scroller.CurrentHorizontallyScrollable()),
                        (y, scroller.CurrentVerticallyScrollable()),
                    ];
                    let [x, y] = axes.map(|(to, scrolls)| {
                        if scrolls.is_ok_and(Into::into) {
                            to.clamp(0, 100).into()
                        } else {
                            UIA_ScrollPatternNoScroll
                        }
                    });
                    scroller.SetScrollPercent(x, y)
                }
                Operation::ScrollTo => {
                    pattern::<IUIAutomationScrollItemPattern>(element, UIA_ScrollItemPatternId)?
                        .ScrollIntoView()
                }
                Operation::Select(text) => {
                    let whole = pattern::<IUIAutomationTextPattern>(element, UIA_TextPatternId)?
                        .DocumentRange();
                    whole
                        .and_then(|whole| whole.FindText(&BSTR::from(text), false, false)?.Select())
                }
            }
        };
        done.ok()
    }
}

/// What only a pattern's methods tell.
fn add_texts(node: &mut Node, element: &IUIAutomationElement) {
    let is_field = matches!(node.kind(), Some(Kind::Edit | Kind::Document))
        && node.is(Property::HasText)
        && !node.is(Property::IsPassword);
    let text =
        is_field.then(|| pattern::<IUIAutomationTextPattern>(element, UIA_TextPatternId)).flatten();
    let views = node.number(Property::View).and_then(|view| {
        Some((
            view as i32,
            pattern::<IUIAutomationMultipleViewPattern>(element, UIA_MultipleViewPatternId)?,
        ))
    });
    // SAFETY: these only read.
    let texts = unsafe {
        [
            (
                Property::Value,
                text.as_ref()
                    .filter(|_| node.text(Property::Value).is_none())
                    .map(|text| text.DocumentRange()?.GetText(LONGEST_TEXT)),
            ),
            (
                Property::Selection,
                text.as_ref()
                    .filter(|_| node.is(Property::HasFocus))
                    .map(|text| text.GetSelection()?.GetElement(0)?.GetText(LONGEST_TEXT)),
            ),
            (Property::ViewName, views.map(|(view, views)| views.GetViewName(view))),
        ]
    };
    node.facts.extend(
        texts.into_iter().filter_map(|(property, text)| {
            Some((property, text?.ok()?.display().to_string().into()))
        }),
    );
}
