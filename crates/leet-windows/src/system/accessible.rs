//! A window's objects, as MSAA tells them.

use leet_model::Rect;
use windows::Win32::System::Com::IDispatch;
use windows::Win32::System::Variant::VARIANT;
use windows::Win32::UI::Accessibility::{
    AccessibleChildren, AccessibleObjectFromWindow, IAccessible,
};
use windows::Win32::UI::WindowsAndMessaging::OBJID_CLIENT;
use windows::core::Interface;

use super::{DEEPEST, MOST_CHILDREN, handle, integer};
use crate::msaa;
use crate::node::{Node, Property, WindowId};

/// That of an object which stands for a window, and so is read by itself.
const WINDOW_ROLE: i32 = 9;

pub fn read(window: WindowId) -> Option<Node> {
    let mut object: Option<IAccessible> = None;
    // SAFETY: the call writes a pointer to this interface, which has the layout of the option.
    unsafe {
        AccessibleObjectFromWindow(
            handle(window),
            OBJID_CLIENT.0 as u32,
            &IAccessible::IID,
            (&raw mut object).cast(),
        )
    }
    .ok()?;
    describe(&object?, 0, window.into(), 0)
}

/// A `child` of 0 is the object itself. It has no identity but its place, from which `key` is made.
fn describe(object: &IAccessible, child: i32, key: u64, depth: usize) -> Option<Node> {
    let (own, mut area) = (VARIANT::from(child), Rect::default());
    // SAFETY: these only read, and each pointer is to a local.
    let (role, state, name, is_placed) = unsafe {
        let is_placed = object
            .accLocation(
                &raw mut area.x,
                &raw mut area.y,
                &raw mut area.width,
                &raw mut area.height,
                &own,
            )
            .is_ok();
        (
            object.get_accRole(&own).ok()?,
            object.get_accState(&own).unwrap_or_default(),
            object.get_accName(&own).unwrap_or_default(),
            is_placed,
        )
    };
    let role = integer(&role).filter(|role| *role != WINDOW_ROLE)?;
    let node =
        Node::new(key, is_placed.then_some(area)).with(Property::Name, name.display().to_string());
    // SAFETY: as above.
    let value =
        || unsafe { object.get_accValue(&own) }.ok().map(|value| value.display().to_string());
    let mut node = msaa::describe(node, role, integer(&state).unwrap_or_default() as u32, value)?;
    if child == 0 && depth < DEEPEST {
        let inner = |(index, child): (usize, &VARIANT)| {
            let key = Node::new((key, index), None).key;
            match IDispatch::try_from(child) {
                Ok(inner) => describe(&inner.cast().ok()?, 0, key, depth + 1),
                Err(_) => {
                    describe(object, integer(child).filter(|child| *child != 0)?, key, depth + 1)
                }
            }
        };
        node.children = children(object).iter().enumerate().filter_map(inner).collect();
    }
    Some(node)
}

fn children(object: &IAccessible) -> Vec<VARIANT> {
    // SAFETY: it only reads.
    let count =
        usize::try_from(unsafe { object.accChildCount() }.unwrap_or_default()).unwrap_or_default();
    let (mut children, mut given) = (vec![VARIANT::default(); count.min(MOST_CHILDREN)], 0);
    if count > 0 {
        // SAFETY: the call is given the list's length.
        let _ = unsafe { AccessibleChildren(object, 0, &mut children, &raw mut given) };
    }
    children.truncate(given as usize);
    children
}
