//! The system's own menus, for where no provider tells of them.

use leet_model::Rect;
use windows::Win32::Foundation::RECT;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::PWSTR;

use super::{handle, rect, text, window};
use crate::node::{Kind, Node, Property, WindowId};
use crate::win32::without_marks;

/// Where a window's menu bar is, if it has one.
pub fn bar_area(window: WindowId) -> Option<Rect> {
    let info = window::info(window);
    // SAFETY: neither takes a pointer.
    let (menu, height) = unsafe { (GetMenu(handle(window)), GetSystemMetrics(SM_CYMENU)) };
    let inside = rect(info.rcClient);
    (!menu.is_invalid() && !info.dwStyle.contains(WS_CHILD)).then_some(Rect {
        y: inside.y - height,
        height,
        ..inside
    })
}

pub fn bar(window: WindowId) -> Option<Node> {
    let area = bar_area(window)?;
    // SAFETY: it takes no pointer.
    let children = items(unsafe { GetMenu(handle(window)) }, window, area);
    Some(Node {
        children,
        ..Node::new((window, "bar"), Some(area)).with(Property::ControlType, Kind::MenuBar)
    })
}

pub fn of_popup(window: WindowId) -> Vec<Node> {
    let menu = HMENU(window::tell(window, MN_GETHMENU, [0, 0]).unwrap_or_default() as _);
    items(menu, window, window::area(window))
}

/// A menu that does not tell its items is one surface, on which a step names a place.
fn items(menu: HMENU, window: WindowId, area: Rect) -> Vec<Node> {
    // SAFETY: it takes no pointer.
    match u32::try_from(unsafe { GetMenuItemCount(Some(menu)) }) {
        Ok(count) => (0..count).filter_map(|index| item(menu, window, index)).collect(),
        Err(_) => {
            vec![Node::new((window, "items"), Some(area)).with(Property::ControlType, Kind::Opaque)]
        }
    }
}

fn item(menu: HMENU, window: WindowId, index: u32) -> Option<Node> {
    let (mut buffer, mut area) = ([0; 512], RECT::default());
    let mut info = MENUITEMINFOW {
        cbSize: size_of::<MENUITEMINFOW>() as u32,
        fMask: MIIM_FTYPE | MIIM_STATE | MIIM_STRING,
        dwTypeData: PWSTR(buffer.as_mut_ptr()),
        cch: buffer.len() as u32,
        ..Default::default()
    };
    // SAFETY: the structure states its own size and its buffer's, and the other pointer is to a local.
    unsafe {
        GetMenuItemInfoW(menu, index, true, &raw mut info).ok()?;
        GetMenuItemRect(Some(handle(window)), menu, index, &raw mut area).ok()?;
    }
    let kind = if info.fType.contains(MFT_SEPARATOR) { Kind::Separator } else { Kind::MenuItem };
    let node = Node::new((menu.0.addr(), index), Some(rect(area)))
        .with(Property::ControlType, kind)
        .with(Property::Name, without_marks(&text(&buffer, info.cch)))
        .with(Property::IsEnabled, info.fState.0 & MFS_DISABLED.0 == 0);
    Some(if info.fState.contains(MFS_CHECKED) { node.with(Property::Toggle, 1) } else { node })
}
