// Runs in the page's own world, where alone its timers can be seen. It changes nothing that they do,
// unless in haste, and tells which of them the current step set off, as opposed to clocks, polls and endless loops.

/** A chain of callbacks that lasts longer than this many milliseconds is taken to be endless. */
const LONGEST_LOOP = 600;
/** A callback scheduled within this long of the last one from its site continues a chain. */
const CHAIN_GAP = 50;
/** A timer at least this slow that keeps being set again is a poll, not an animation. */
const POLL_DELAY = 100;
const POLL_REPEATS = 2;
/** Frameworks that poll their data to update the page do so at least this often. */
const LONGEST_DATA_POLL = 150;

/** In haste, a step's timers of up to this many milliseconds run so many times sooner. */
const [LONGEST_HURRIED, HASTE] = [1000, 50];

/** @typedef {{ step: number, fired: number, since: number, last: number, standing: boolean }} Site */
/** @typedef {{ step: number, site: Site, delay: number, due: number, until: number, idleAt: number, busyTicks: number }} Work */

const NO_STEP = -1;
const EVERY_MUTATION = { subtree: true, childList: true, characterData: true, attributes: true };
const { apply } = Reflect;
const { parse } = JSON;
const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
const Answer = CustomEvent;
const now = performance.now.bind(performance);

let step = 0;
/** How far haste has put the page's clocks ahead. */
let skew = 0;
let posts = 0;
/** When the step last ran code. Until it is first asked about, that is taken to be now. */
let workedAt = Infinity;
const tickWatcher = new MutationObserver(() => {});
/** @type {Work | undefined} */
let running;
/** @type {Map<string, Site>} */
const sites = new Map();
/** @type {Map<number, Work>} */
const timers = new Map();
/** @type {Map<number, Work>} */
const frames = new Map();

/** @param {number} delay */
function currentSite(delay) {
  const key = `${delay >= POLL_DELAY}${new Error().stack}`;
  const site = sites.get(key) ?? { step, fired: 0, since: 0, last: -Infinity, standing: false };
  sites.set(key, site);
  if (site.step !== step) Object.assign(site, { step, fired: 0, last: -Infinity });
  if (now() - site.last > CHAIN_GAP) site.since = now();
  return site;
}

/** @param {Site} site @param {number} delay */
function belongsToStep(site, delay) {
  if (running && running.step !== step) return false;
  const event = window.event;
  if (event?.isTrusted && event instanceof UIEvent) return true;
  const polls = delay >= POLL_DELAY && site.fired >= POLL_REPEATS;
  if (polls || now() - site.since > LONGEST_LOOP) {
    site.standing = true;
    return false;
  }
  return running !== undefined || !site.standing;
}

/** A poll that changes the page at two ticks in a row is a clock, and never awaited. @param {Work} poll */
function noteTick(poll) {
  poll.busyTicks = tickWatcher.takeRecords().length > 0 ? poll.busyTicks + 1 : 0;
  poll.idleAt = [now(), -Infinity][poll.busyTicks] ?? Infinity;
  tickWatcher.disconnect();
}

/**
 * @param {"setTimeout" | "setInterval" | "requestAnimationFrame"} name
 * @param {Map<number, Work>} pending
 */
function watchScheduling(name, pending) {
  const repeats = name === "setInterval";
  /** @type {ProxyHandler<Function>} */
  const handler = {
    apply(schedule, receiver, [callback, ...rest]) {
      if (typeof callback !== "function") return apply(schedule, receiver, [callback, ...rest]);
      const delay = Number(rest[0]) || 0;
      const site = currentSite(delay);
      const owned = belongsToStep(site, delay) && !(repeats && delay >= POLL_DELAY);
      const until = repeats ? now() + LONGEST_LOOP : Infinity;
      const mayPollData =
        SETTINGS.needs.POLLED && repeats && delay >= POLL_DELAY && delay <= LONGEST_DATA_POLL;
      const isHurried =
        SETTINGS.needs.HASTE && owned && name === "setTimeout" && delay <= LONGEST_HURRIED;
      const [due, dueByPage] = [now() + delay, now() + delay + skew];
      if (isHurried) rest[0] = delay / HASTE;
      const idleAt = mayPollData ? -Infinity : Infinity;
      const work = {
        step: owned ? step : NO_STEP,
        site,
        delay: isHurried ? 0 : delay,
        due,
        until,
        idleAt,
        busyTicks: 0,
      };
      /** @this {unknown} @param {unknown[]} values */
      function run(...values) {
        if (!repeats) pending.delete(id);
        // A debounce looks at the clock, and would wait again.
        if (isHurried) skew = Math.max(skew, Math.ceil(dueByPage - now()) + 1);
        if (now() > until) work.step = NO_STEP;
        site.fired += 1;
        site.last = now();
        running = work;
        if (mayPollData) tickWatcher.observe(document, EVERY_MUTATION);
        try {
          return apply(callback, this, values);
        } finally {
          running = undefined;
          if (work.step === step) workedAt = now();
          if (mayPollData) noteTick(work);
        }
      }
      /** @type {number} */
      const id = apply(schedule, receiver, [run, ...rest]);
      pending.set(id, work);
      return id;
    },
  };
  Reflect.set(window, name, new Proxy(window[name], handler));
}

/** @param {object} owner @param {string} name @param {(first: any) => void} notice */
function watchCalls(owner, name, notice) {
  /** @type {ProxyHandler<Function>} */
  const handler = {
    apply(original, receiver, values) {
      notice(values[0]);
      return apply(original, receiver, values);
    },
  };
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), handler));
}

/** @param {Patience} patience */
function pendingWork({ longestTimer, earlierTimers }) {
  workedAt = Math.min(workedAt, now());
  for (const work of timers.values()) {
    if (work.idleAt < workedAt) return `a poll every ${work.delay} ms`;
    const once = work.until === Infinity && !work.site.standing && work.site.last === -Infinity;
    if (earlierTimers && once && work.due - now() <= longestTimer) return "a timer";
    if (work.step === step && work.delay <= longestTimer) return `a timer of ${work.delay} ms`;
  }
  for (const work of frames.values()) if (work.step === step) return "a scripted animation";
  return "";
}

/** @param {Event} event */
function answer(event) {
  /** @type {Question} */
  const question = parse(/** @type {CustomEvent<string>} */ (event).detail);
  if (question.ask === "end") [step, workedAt] = [step + 1, Infinity];
  const detail = question.ask === "pending" ? pendingWork(question) : String(posts);
  apply(dispatch, window, [new Answer(`${SETTINGS.bridge}-answer`, { detail })]);
}

watchScheduling("setTimeout", timers);
watchScheduling("setInterval", timers);
watchScheduling("requestAnimationFrame", frames);
for (const clock of SETTINGS.needs.HASTE ? [Date, performance] : []) {
  const read = clock.now.bind(clock);
  clock.now = () => read() + skew;
}
watchCalls(window, "clearTimeout", (id) => timers.delete(id));
watchCalls(window, "clearInterval", (id) => timers.delete(id));
watchCalls(window, "cancelAnimationFrame", (id) => frames.delete(id));
// Schedulers such as React's split long work over messages to themselves.
watchCalls(MessagePort.prototype, "postMessage", () => (posts += 1));
apply(listen, window, [SETTINGS.bridge, answer]);
