// Runs in every page, frame and worker of a probe's browser. The driver stops requests itself, but
// cannot see a socket's messages before they leave.

const tell = Reflect.get(globalThis, "leetStopped");

/** @param {string} address */
function mayWriteTo(address) {
  return (
    URL.canParse(address) && new URL(address).origin.replace(/^ws/, "http") === SETTINGS.writable
  );
}

/** @param {string} what */
function stop(what) {
  (tell ?? Reflect.get(globalThis, "leetStopped"))?.(what);
}

for (const name of ["WebSocket", "RTCDataChannel"]) {
  const prototype = Reflect.get(globalThis, name)?.prototype;
  if (!prototype) continue;
  prototype.send = new Proxy(prototype.send, {
    apply(send, socket, values) {
      if (mayWriteTo(socket.url)) return Reflect.apply(send, socket, values);
      return stop(`a message to ${socket.url?.split("?")[0] ?? "a peer"}`);
    },
  });
}

// These write through streams, so opening one counts.
for (const name of ["WebSocketStream", "WebTransport"]) {
  const original = Reflect.get(globalThis, name);
  if (!original) continue;
  const guarded = new Proxy(original, {
    construct(target, values, newTarget) {
      if (mayWriteTo(String(values[0]))) return Reflect.construct(target, values, newTarget);
      stop(`a ${name}`);
      throw new DOMException("Writes are stopped", "NetworkError");
    },
  });
  Reflect.set(globalThis, name, guarded);
}
