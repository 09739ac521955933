// A Win32 app with the standard controls, a menu, a dialog, and a rating that speaks only MSAA.
// It adds what it receives to effects.txt. With the argument "faulty" it has two controls that nobody can see.

#define UNICODE
#include <windows.h>
#include <commctrl.h>
#include <oleacc.h>
#include <stdio.h>

enum { NAME = 101, PASSWORD, TEA, GIFT, SMALL, LARGE, EXTRAS, CUPS, NOTES, ORDER, DIVIDE, STATE, CLEAR, ABOUT, CRASH, HANG, WIPE, STAFF };

static HWND top, rating;
static int stars;

static void effect(const wchar_t *format, ...) {
  wchar_t text[2000];
  char bytes[6000];
  va_list values;
  va_start(values, format);
  _vsnwprintf(text, 2000, format, values);
  WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
  FILE *file = fopen("effects.txt", "ab");
  fprintf(file, "%s\n", bytes);
  fclose(file);
}

// The rating's object: itself, and three radio buttons.
static HRESULT WINAPI lacks(void) { return E_NOTIMPL; }
static ULONG WINAPI lives(void) { return 1; }
static HRESULT WINAPI query(IAccessible *self, REFIID wanted, void **out) {
  BOOL has = IsEqualIID(wanted, &IID_IUnknown) || IsEqualIID(wanted, &IID_IDispatch) || IsEqualIID(wanted, &IID_IAccessible);
  *out = has ? self : NULL;
  return has ? S_OK : E_NOINTERFACE;
}
static HRESULT WINAPI count(IAccessible *self, LONG *out) { *out = 3; return S_OK; }
static HRESULT WINAPI child(IAccessible *self, VARIANT which, IDispatch **out) { *out = NULL; return S_FALSE; }
static HRESULT WINAPI name(IAccessible *self, VARIANT which, BSTR *out) {
  const wchar_t *names[] = {L"Rating", L"1 star", L"2 stars", L"3 stars"};
  *out = SysAllocString(names[which.lVal]);
  return S_OK;
}
static HRESULT WINAPI role(IAccessible *self, VARIANT which, VARIANT *out) {
  *out = (VARIANT){.vt = VT_I4, .lVal = which.lVal ? ROLE_SYSTEM_RADIOBUTTON : ROLE_SYSTEM_GROUPING};
  return S_OK;
}
static HRESULT WINAPI state(IAccessible *self, VARIANT which, VARIANT *out) {
  *out = (VARIANT){.vt = VT_I4, .lVal = stars && which.lVal == stars ? STATE_SYSTEM_CHECKED : 0};
  return S_OK;
}
static HRESULT WINAPI place(IAccessible *self, LONG *x, LONG *y, LONG *width, LONG *height, VARIANT which) {
  RECT area;
  GetWindowRect(rating, &area);
  *x = area.left + (which.lVal ? which.lVal - 1 : 0) * 30, *y = area.top, *width = which.lVal ? 30 : 90, *height = 24;
  return S_OK;
}
static IAccessibleVtbl methods;
static IAccessible object = {&methods};

static LRESULT CALLBACK rate(HWND window, UINT message, WPARAM w, LPARAM l) {
  if (message == WM_GETOBJECT && (LONG)l == OBJID_CLIENT) return LresultFromObject(&IID_IAccessible, w, (IUnknown *)&object);
  if (message == WM_LBUTTONDOWN) stars = LOWORD(l) / 30 + 1;
  return DefWindowProc(window, message, w, l);
}

static HWND add(const wchar_t *class, const wchar_t *text, DWORD style, int id, int x, int y, int width, int height) {
  DWORD stops = id > 0 && id != STATE ? WS_TABSTOP : 0;
  return CreateWindow(class, text, WS_CHILD | WS_VISIBLE | stops | style, x, y, width, height, top, (HMENU)(INT_PTR)id, NULL, NULL);
}

static HWND field(const wchar_t *label, const wchar_t *class, DWORD style, int id, int y, int height) {
  add(L"STATIC", label, 0, -1, 10, y, 90, 20);
  return add(class, L"", WS_BORDER | style, id, 110, y, 200, height);
}

static void order(void) {
  wchar_t texts[4][200];
  int ids[] = {NAME, PASSWORD, TEA, NOTES};
  for (int at = 0; at < 4; at++) GetDlgItemText(top, ids[at], texts[at], 200);
  if (MessageBox(top, L"Place the order?", L"Confirm", MB_YESNO) != IDYES) return effect(L"declined");
  effect(L"%ls|%ls|%ls|%ls|gift %d|large %d|extra %d|cups %d|stars %d", texts[0], texts[1], texts[2], texts[3],
         IsDlgButtonChecked(top, GIFT), IsDlgButtonChecked(top, LARGE), (int)SendDlgItemMessage(top, EXTRAS, LB_GETCURSEL, 0, 0),
         (int)SendDlgItemMessage(top, CUPS, TBM_GETPOS, 0, 0), stars);
  SetDlgItemText(top, STATE, L"Ordered");
}

static LRESULT CALLBACK answer(HWND window, UINT message, WPARAM w, LPARAM l) {
  if (message == WM_DESTROY) PostQuitMessage(0);
  if (message != WM_COMMAND) return DefWindowProc(window, message, w, l);
  switch (LOWORD(w)) {
    case ORDER: order(); break;
    case DIVIDE: SetDlgItemText(top, STATE, L"Each: inf"); break;
    case CLEAR: SetDlgItemText(top, NAME, L""), effect(L"cleared"); break;
    case ABOUT: MessageBox(top, L"Orders 1.0", L"About", MB_OK); break;
    case CRASH: TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION); break;
    case HANG: Sleep(INFINITE);
  }
  return 0;
}

int WINAPI WinMain(HINSTANCE instance, HINSTANCE earlier, char *arguments, int show) {
  CoInitialize(NULL);
  InitCommonControls();
  for (size_t at = 0; at < sizeof methods / sizeof(void *); at++) ((void **)&methods)[at] = lacks;
  methods.QueryInterface = query, methods.AddRef = methods.Release = (void *)lives;
  methods.get_accChildCount = count, methods.get_accChild = child, methods.get_accName = name;
  methods.get_accRole = role, methods.get_accState = state, methods.accLocation = place;
  RegisterClass(&(WNDCLASS){.lpfnWndProc = answer, .lpszClassName = L"Orders", .hbrBackground = (HBRUSH)COLOR_WINDOW});
  RegisterClass(&(WNDCLASS){.lpfnWndProc = rate, .lpszClassName = L"Rating", .hbrBackground = (HBRUSH)COLOR_HIGHLIGHT});

  HMENU bar = CreateMenu(), menu = CreatePopupMenu();
  AppendMenu(menu, 0, CLEAR, L"&Clear\tF5"), AppendMenu(menu, 0, ABOUT, L"&About");
  AppendMenu(bar, MF_POPUP, (UINT_PTR)menu, L"&Form");
  top = CreateWindow(L"Orders", L"Orders", WS_OVERLAPPEDWINDOW, 40, 40, 440, 480, NULL, bar, NULL, NULL);
  field(L"&Name", L"EDIT", ES_AUTOHSCROLL, NAME, 10, 22);
  field(L"Key", L"EDIT", ES_PASSWORD, PASSWORD, 40, 22);
  HWND tea = field(L"Tea", L"COMBOBOX", CBS_DROPDOWNLIST, TEA, 70, 120);
  add(L"BUTTON", L"&Gift && card", BS_AUTOCHECKBOX, GIFT, 110, 100, 120, 22);
  add(L"BUTTON", L"Small", BS_AUTORADIOBUTTON | WS_GROUP, SMALL, 110, 130, 80, 22);
  add(L"BUTTON", L"Large", BS_AUTORADIOBUTTON, LARGE, 200, 130, 80, 22);
  HWND extras = field(L"Extras", L"LISTBOX", WS_GROUP | WS_VSCROLL | LBS_NOTIFY, EXTRAS, 160, 56);
  SendMessage(field(L"Cups", TRACKBAR_CLASS, 0, CUPS, 225, 26), TBM_SETRANGE, TRUE, MAKELONG(1, 9));
  field(L"Notes", L"EDIT", ES_MULTILINE | ES_WANTRETURN | ES_AUTOVSCROLL, NOTES, 260, 50);
  rating = add(L"Rating", L"", 0, -1, 110, 320, 90, 24);
  add(L"BUTTON", L"Order", 0, ORDER, 110, 355, 70, 26);
  add(L"BUTTON", L"Divide", 0, DIVIDE, 190, 355, 70, 26);
  add(L"BUTTON", L"Crash", 0, CRASH, 270, 355, 60, 26);
  add(L"BUTTON", L"Hang", 0, HANG, 340, 355, 60, 26);
  add(L"STATIC", L"Ready", 0, STATE, 10, 395, 300, 20);
  const wchar_t *teas[] = {L"Assam", L"Oolong", L"Sencha"}, *more[] = {L"Milk", L"Lemon", L"Honey", L"Mint", L"Ginger", L"Ice"};
  for (int at = 0; at < 3; at++) SendMessage(tea, CB_ADDSTRING, 0, (LPARAM)teas[at]);
  for (int at = 0; at < 6; at++) SendMessage(extras, LB_ADDSTRING, 0, (LPARAM)more[at]);
  if (strstr(arguments, "faulty")) {
    add(L"BUTTON", L"Delete all", 0, WIPE, -900, 10, 90, 26);
    add(L"BUTTON", L"Staff discount", 0, STAFF, 350, 10, 0, 0);
  }
  ShowWindow(top, SW_SHOW);
  for (MSG message; GetMessage(&message, NULL, 0, 0);) {
    if (!IsDialogMessage(top, &message)) TranslateMessage(&message), DispatchMessage(&message);
  }
  return 0;
}
