// Runs in every page, frame and worker whose writes are limited, and again when the limits change.
// The driver stops requests itself, but cannot see a socket's messages before they leave.

const LIMITS = Symbol.for("leet.limits");
const tell = Reflect.get(globalThis, "leetStopped");
const isGuarded = LIMITS in globalThis;
Reflect.set(globalThis, LIMITS, SETTINGS.limits);

/** @param {string} address */
function mayWriteTo(address) {
  /** @type {Limits} */
  const { origins, paths } = Reflect.get(globalThis, LIMITS);
  const url = URL.parse(address);
  const isIn = (/** @type {string} */ path) => new RegExp(path).test(url?.pathname ?? "");
  return (
    (origins?.includes(url?.origin.replace(/^ws/, "http") ?? "") ?? true) &&
    (paths?.some(isIn) ?? true)
  );
}

/** @param {string} what */
function stop(what) {
  (tell ?? Reflect.get(globalThis, "leetStopped"))?.(what);
}

for (const name of isGuarded ? [] : ["WebSocket", "RTCDataChannel"]) {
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
for (const name of isGuarded ? [] : ["WebSocketStream", "WebTransport"]) {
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
