// Runs in a session's first, blank page, which may use the clipboard only by way of this event.

document.addEventListener(
  "copy",
  (event) => {
    event.clipboardData?.setData("text/plain", "");
    event.preventDefault();
  },
  { once: true },
);
document.execCommand("copy");
