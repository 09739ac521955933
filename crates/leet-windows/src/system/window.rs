//! Windows, as Win32 knows them.

use std::time::Duration;

use leet_model::Rect;
use windows::Win32::Foundation::{ERROR_TIMEOUT, GetLastError, HWND, LPARAM, POINT, RECT, WPARAM};
use windows::Win32::Graphics::Gdi::{MONITOR_DEFAULTTONEAREST, MonitorFromWindow};
use windows::Win32::System::Threading::{AttachThreadInput, GetCurrentThreadId};
use windows::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, GetDpiForMonitor, MDT_EFFECTIVE_DPI,
    SetProcessDpiAwarenessContext,
};
use windows::Win32::UI::Input::KeyboardAndMouse::GetDoubleClickTime;
use windows::Win32::UI::WindowsAndMessaging::*;
use windows::core::BOOL;

use super::{handle, id, rect, text};
use crate::node::{Node, WindowId};
use crate::tree::Pixel;
use crate::win32::{self, Messages, Window};

const LONGEST_ANSWER: Duration = Duration::from_secs(1);
const LONGEST_TEXT: usize = 1 << 20;
/// Shadows, and the windows of input methods.
const NOT_THE_APPS: [&str; 4] = ["SysShadow", "IME", "MSCTFIME UI", "ConsoleWindowClass"];

/// Otherwise the system would scale each place that it tells, and differently for each monitor.
pub fn use_real_pixels() {
    // SAFETY: it takes no pointer, and only fails if this is set already.
    let _ = unsafe { SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2) };
}

pub fn double_click_time() -> Duration {
    // SAFETY: it takes no argument.
    Duration::from_millis(unsafe { GetDoubleClickTime() }.into())
}

/// Its monitor's. The window's own is 96 in an app that the system scales.
pub fn dpi(window: WindowId) -> u32 {
    let (mut across, mut down) = (96, 96);
    // SAFETY: the pointers are to locals.
    let _ = unsafe {
        let monitor = MonitorFromWindow(handle(window), MONITOR_DEFAULTTONEAREST);
        GetDpiForMonitor(monitor, MDT_EFFECTIVE_DPI, &raw mut across, &raw mut down)
    };
    across
}

/// Its thread's id, and its process's.
pub fn owner(window: WindowId) -> (u32, u32) {
    let mut process = 0;
    // SAFETY: the pointer is to a local.
    (unsafe { GetWindowThreadProcessId(handle(window), Some(&raw mut process)) }, process)
}

fn is_visible(window: WindowId) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { IsWindowVisible(handle(window)) }.as_bool()
}

/// The visible ones, the one in front first.
pub fn toplevels(processes: &[u32]) -> Vec<WindowId> {
    unsafe extern "system" fn add(window: HWND, all: LPARAM) -> BOOL {
        // SAFETY: this is the list below, which nothing else uses during the call.
        unsafe { (*(all.0 as *mut Vec<WindowId>)).push(id(window)) };
        true.into()
    }
    let mut all = Vec::<WindowId>::new();
    // SAFETY: the callback is not used once the call has returned.
    let _ = unsafe { EnumWindows(Some(add), LPARAM(&raw mut all as isize)) };
    all.retain(|id| {
        processes.contains(&owner(*id).1)
            && is_visible(*id)
            && !area(*id).is_empty()
            && !NOT_THE_APPS.contains(&&*class(*id))
    });
    all
}

/// The visible ones, in the order of the Tab key.
pub fn children(window: WindowId) -> Vec<WindowId> {
    // SAFETY: it takes no pointer.
    let step = |from, way| unsafe { GetWindow(handle(from), way) }.ok().map(id);
    let all = std::iter::successors(step(window, GW_CHILD), |last| step(*last, GW_HWNDNEXT));
    all.take(super::MOST_CHILDREN).filter(|child| is_visible(*child)).collect()
}

pub fn class(window: WindowId) -> String {
    let mut buffer = [0; 256];
    // SAFETY: the call is given the buffer's length.
    let length = unsafe { GetClassNameW(handle(window), &mut buffer) };
    text(&buffer, length)
}

/// This sends another process no message.
pub fn title(window: WindowId) -> String {
    let mut buffer = [0; 1024];
    // SAFETY: the call is given the buffer's length.
    let length = unsafe { GetWindowTextW(handle(window), &mut buffer) };
    text(&buffer, length)
}

pub fn area(window: WindowId) -> Rect {
    let mut area = RECT::default();
    // SAFETY: the pointer is to a local.
    let _ = unsafe { GetWindowRect(handle(window), &raw mut area) };
    rect(area)
}

pub(super) fn info(window: WindowId) -> WINDOWINFO {
    let mut info = WINDOWINFO { cbSize: size_of::<WINDOWINFO>() as u32, ..Default::default() };
    // SAFETY: the structure states its own size.
    let _ = unsafe { GetWindowInfo(handle(window), &raw mut info) };
    info
}

/// Of the thread that has this window.
pub fn focus(window: WindowId) -> WindowId {
    let mut info =
        GUITHREADINFO { cbSize: size_of::<GUITHREADINFO>() as u32, ..Default::default() };
    // SAFETY: the structure states its own size.
    let _ = unsafe { GetGUIThreadInfo(owner(window).0, &raw mut info) };
    id(info.hwndFocus)
}

pub fn describe(id: WindowId) -> Node {
    let info = info(id);
    // SAFETY: it takes no pointer.
    let control_id =
        if info.dwStyle.contains(WS_CHILD) { unsafe { GetDlgCtrlID(handle(id)) } } else { 0 };
    let (area, inside) = (rect(info.rcWindow), rect(info.rcClient));
    let window = Window {
        id,
        class: class(id),
        style: info.dwStyle.0,
        control_id,
        area,
        inside,
        has_focus: focus(id) == id,
    };
    win32::describe(&window, &Sender(id))
}

/// # Safety
/// If the message takes a pointer, `values` must hold one that fits it.
unsafe fn send(
    window: WindowId,
    message: u32,
    values: [usize; 2],
    longest: Duration,
) -> Option<usize> {
    let (mut answer, milliseconds) = (0, longest.as_millis() as u32);
    // SAFETY: the caller vouches for the values, and the other pointer is to a local.
    let sent = unsafe {
        SendMessageTimeoutW(
            handle(window),
            message,
            WPARAM(values[0]),
            LPARAM(values[1] as isize),
            SMTO_NORMAL,
            milliseconds,
            Some(&raw mut answer),
        )
    };
    (sent.0 != 0).then_some(answer)
}

/// For a message whose values are only numbers.
pub fn tell(window: WindowId, message: u32, values: [usize; 2]) -> Option<usize> {
    // SAFETY: the window is another process's, so the system copies for those messages that have pointers, and none here has.
    unsafe { send(window, message, values, LONGEST_ANSWER) }
}

/// One that has closed meanwhile has not.
pub fn has_hung(window: WindowId, longest: Duration) -> bool {
    // SAFETY: this message has no values, and the last error is this thread's.
    unsafe { send(window, WM_NULL, [0, 0], longest).is_none() && GetLastError() == ERROR_TIMEOUT }
}

struct Sender(WindowId);

impl Messages for Sender {
    fn number(&self, message: u32, index: usize) -> Option<i32> {
        tell(self.0, message, [index, 0]).map(|answer| answer as i32)
    }

    fn text(&self, [length, content]: [u32; 2], index: Option<usize>) -> Option<String> {
        let length = usize::try_from(self.number(length, index.unwrap_or_default())?).ok()?;
        // The message for an item is given no size, and the item may be another by now.
        let room =
            if index.is_some() { length.max(u16::MAX.into()) } else { length.min(LONGEST_TEXT) };
        let mut buffer = vec![0; room + 1];
        // SAFETY: the buffer outlives the call, and holds the text with its ending.
        let length = unsafe {
            send(
                self.0,
                content,
                [index.unwrap_or(buffer.len()), buffer.as_mut_ptr() as usize],
                LONGEST_ANSWER,
            )
        }?;
        Some(text(&buffer, length as i32))
    }
}

pub fn foreground() -> WindowId {
    // SAFETY: it takes no argument.
    id(unsafe { GetForegroundWindow() })
}

/// The top-level window at a point.
pub fn at((x, y): Pixel) -> WindowId {
    // SAFETY: neither takes a pointer.
    id(unsafe { GetAncestor(WindowFromPoint(POINT { x, y }), GA_ROOT) })
}

/// Only a thread that shares its input with the window in front may put another there.
pub fn raise(window: WindowId) {
    let (front, window) = (owner(foreground()).0, handle(window));
    // SAFETY: none takes a pointer.
    unsafe {
        if IsIconic(window).as_bool() {
            let _ = ShowWindowAsync(window, SW_RESTORE);
        }
        if !SetForegroundWindow(window).as_bool() {
            let _ = AttachThreadInput(GetCurrentThreadId(), front, true);
            let _ = SetForegroundWindow(window);
            let _ = AttachThreadInput(GetCurrentThreadId(), front, false);
        }
    }
}

fn post(window: WindowId, message: u32, value: u32) {
    // SAFETY: it is used only for messages that take no pointer.
    let _ =
        unsafe { PostMessageW(Some(handle(window)), message, WPARAM(value as usize), LPARAM(0)) };
}

/// As its frame's button does.
pub fn close(window: WindowId) {
    post(window, WM_SYSCOMMAND, SC_CLOSE);
}

pub fn click(button: WindowId) {
    post(button, BM_CLICK, 0);
}

pub fn reshape(window: WindowId, Rect { x, y, width, height }: Rect) {
    // SAFETY: it takes no pointer.
    let _ = unsafe {
        SetWindowPos(
            handle(window),
            None,
            x,
            y,
            width,
            height,
            SWP_NOZORDER | SWP_NOACTIVATE | SWP_ASYNCWINDOWPOS,
        )
    };
}
