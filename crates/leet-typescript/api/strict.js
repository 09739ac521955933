// A misspelt name must be an error. Read as `undefined`, it would make a check pass or fail by chance.

/** Asked for by the language itself, as when a value is awaited or printed. */
const PROBED = new Set(["then", "toJSON", "constructor", "toString", "valueOf"]);

/** A mistake in the rule. `word` helps to find its line. */
export class Mistake extends Error {
  /** @param {string} message @param {string} [word] @param {string[]} [known] */
  constructor(message, word, known) {
    super(message);
    this.word = word;
    this.known = known;
  }
}

/** The names that an object has, with those of its classes. @param {object} object */
export function namesOf(object) {
  const names = new Set();
  for (let at = object; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    for (const name of Object.getOwnPropertyNames(at)) names.add(name);
  }
  return [...names].filter((name) => !PROBED.has(name));
}

/** The end of a prototype chain, which only a name that is nowhere else reaches. @param {string} what */
export function refusing(what) {
  /** @type {ProxyHandler<object>} */
  const handler = {
    get(target, key, receiver) {
      if (typeof key === "symbol" || PROBED.has(key)) return Reflect.get(target, key, receiver);
      throw new Mistake(`${what} has no \`${key}\``, key, namesOf(receiver));
    },
  };
  return new Proxy({}, handler);
}

/** @template {object} T @param {string} what @param {T} object @returns {T} */
export function strict(what, object) {
  return Object.freeze(Object.setPrototypeOf(object, refusing(what)));
}

/** @param {string} what @param {unknown} object @param {string[]} known */
export function checkKeys(what, object, known) {
  if (typeof object !== "object" || object === null) throw new Mistake(`${what} must be an object`);
  const key = Object.keys(object).find((each) => !known.includes(each));
  if (key !== undefined) throw new Mistake(`${what} has no key \`${key}\``, key, known);
}
