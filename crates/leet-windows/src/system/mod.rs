//! Every call to Windows. A window's handle may go stale at any moment, which these calls answer with a failure.

#![allow(unsafe_code)]

pub mod accessible;
pub mod hooks;
pub mod menu;
pub mod send;
pub mod uia;
pub mod window;

use leet_model::Rect;
use windows::Win32::Foundation::{HWND, RECT};
use windows::Win32::System::Variant::{VARIANT, VT_BOOL, VT_BSTR, VT_I4, VT_R8};

use crate::node::{Fact, WindowId};

/// A deeper or larger tree is read only in part.
const DEEPEST: usize = 64;
const MOST_CHILDREN: usize = 2_000;

fn handle(id: WindowId) -> HWND {
    HWND(id as i32 as isize as _)
}

fn id(handle: HWND) -> WindowId {
    handle.0.addr() as WindowId
}

fn rect(RECT { left, top, right, bottom }: RECT) -> Rect {
    Rect { x: left, y: top, width: right.saturating_sub(left), height: bottom.saturating_sub(top) }
}

/// Of a buffer into which a call has written so many units.
fn text(buffer: &[u16], length: impl TryInto<usize>) -> String {
    String::from_utf16_lossy(&buffer[..length.try_into().unwrap_or_default().min(buffer.len())])
}

/// What an element does not support comes as a special object, which is no fact.
fn fact(value: &VARIANT) -> Option<Fact> {
    // SAFETY: its tag says which field it holds.
    unsafe {
        let held = &value.Anonymous.Anonymous.Anonymous;
        match value.vt() {
            VT_BOOL => Some(held.boolVal.as_bool().into()),
            VT_I4 => Some(held.lVal.into()),
            VT_R8 => Some(Fact::Number(held.dblVal)),
            VT_BSTR => Some(held.bstrVal.display().to_string().into()),
            _ => None,
        }
    }
}

fn integer(value: &VARIANT) -> Option<i32> {
    if let Some(Fact::Number(number)) = fact(value) { Some(number as i32) } else { None }
}
