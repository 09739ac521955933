// A tester's hand, which knows nothing of LEET. Each argument is one thing to do:
//   in:TITLE        wait for a window whose title holds this to be in front; "#menu" for an open menu
//   click:ID:X:Y    click in its control of that number, or with 0 in its client area
//   type:TEXT       key:CODE or key:MODIFIER+CODE, in hexadecimal
//   gone:TITLE      fail if such a window stays

#include <windows.h>
#include <stdio.h>

static HWND window;
static const wchar_t *wanted;

static BOOL CALLBACK match(HWND each, LPARAM unused) {
  wchar_t title[300], class[50];
  GetWindowText(each, title, 300), GetClassName(each, class, 50);
  BOOL is = wcscmp(wanted, L"#menu") ? wcsstr(title, wanted) != NULL : !wcscmp(class, L"#32768");
  if (is && IsWindowVisible(each)) window = each;
  return !window;
}

static BOOL await(const wchar_t *title, BOOL there) {
  for (int tries = 0; tries < 300; tries++, Sleep(100)) {
    wanted = title, window = NULL;
    EnumWindows(match, 0);
    if (!!window == there) return TRUE;
  }
  return FALSE;
}

static void key(WORD code, DWORD flags) { keybd_event(code, MapVirtualKey(code, 0), flags | (code >= 0x21 && code <= 0x28), 0); }

static void press(WORD modifier, WORD code) {
  if (modifier) key(modifier, 0);
  key(code, 0), key(code, KEYEVENTF_KEYUP);
  if (modifier) key(modifier, KEYEVENTF_KEYUP);
  Sleep(70);
}

int wmain(int count, wchar_t **arguments) {
  for (int at = 1; at < count; at++, Sleep(700)) {
    wchar_t *what = arguments[at], *rest = wcschr(what, ':') + 1;
    int id, one, other;
    POINT point;
    if (what[0] == 'i' || what[0] == 'g') {
      if (!await(rest, what[0] == 'i')) return wprintf(L"waited in vain: %ls\n", what), 1;
    } else if (swscanf(what, L"click:%d:%ld:%ld", &id, &point.x, &point.y) == 3) {
      ClientToScreen(id ? GetDlgItem(window, id) : window, &point);
      SetCursorPos(point.x, point.y), Sleep(200);
      mouse_event(MOUSEEVENTF_LEFTDOWN, 0, 0, 0, 0), Sleep(60), mouse_event(MOUSEEVENTF_LEFTUP, 0, 0, 0, 0);
    } else if (what[0] == 'k') {
      swscanf(rest, L"%x+%x", &one, &other) == 2 ? press(one, other) : press(0, one);
    } else {
      for (; *rest; rest++) {
        SHORT found = VkKeyScan(*rest);
        INPUT unicode[2] = {{INPUT_KEYBOARD, .ki = {0, *rest, KEYEVENTF_UNICODE}}, {INPUT_KEYBOARD, .ki = {0, *rest, KEYEVENTF_UNICODE | KEYEVENTF_KEYUP}}};
        found == -1 || *rest > 127 ? (void)SendInput(2, unicode, sizeof(INPUT)) : press(found & 0x100 ? VK_SHIFT : 0, found & 0xff);
      }
    }
  }
  return 0;
}
