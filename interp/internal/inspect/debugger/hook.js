// Wraps the functions at some paths so that each call is reported, and returns how many it found. It runs among the page's own scripts.
(/** @type {{id: number, paths: string[], mark: string}} */ { id, paths, mark },
  /** @type {(value: unknown, limit: number) => string} */ spell) => {
  const callsASecond = 100, valueLimit = 1000, searchEvery = 50, searchFor = 10000;
  const [report, key] = [console.debug, Symbol.for(mark + id)];
  if (Reflect.has(globalThis, key)) return paths.length;
  let active = true, busy = false, second = 0, calls = 0, skipped = 0;
  /** @type {Map<string, () => void>} */
  const restorers = new Map();

  /** Spelling a value may call the hooked function. @param {() => object} describe */
  const tell = describe => {
    busy = true;
    try {
      report(mark + JSON.stringify({ id, ...describe() }));
    } finally {
      busy = false;
    }
  };
  /** @param {string} path @param {unknown[]} args @param {() => any} call */
  const watch = (path, args, call) => {
    if (!active || busy) return call();
    const now = Math.floor(performance.now() / 1000);
    [calls, second] = [now === second ? calls + 1 : 1, now];
    if (calls > callsASecond) {
      if (!skipped++) setTimeout(() => { tell(() => ({ skipped })); skipped = 0; });
      return call();
    }
    const number = Math.random();
    tell(() => ({ number, path, args: spell(args, valueLimit), stack: new Error().stack?.slice(0, 3000) }));
    const returned = (/** @type {unknown} */ value) => (tell(() => ({ number, result: spell(value, valueLimit) })), value);
    const threw = (/** @type {unknown} */ error) => {
      tell(() => ({ number, threw: spell(error, valueLimit) }));
      throw error;
    };
    try {
      const result = call();
      return result instanceof Promise && result.constructor === Promise ? result.then(returned, threw) : returned(result);
    } catch (error) {
      return threw(error);
    }
  };
  const search = () => {
    for (const path of paths.filter(one => active && !restorers.has(one))) {
      const [name, ...owners] = path.split('.').reverse();
      const owner = owners.reduceRight((/** @type {any} */ outer, part) => outer?.[part], globalThis);
      const original = owner?.[name];
      if (typeof original !== 'function') continue;
      const wrapper = new Proxy(original, {
        apply: (target, self, args) => watch(path, args, () => Reflect.apply(target, self, args)),
        construct: (target, args, made) => watch(path, args, () => Reflect.construct(target, args, made)),
      });
      Reflect.set(owner, name, wrapper);
      if (owner[name] === wrapper) restorers.set(path, () => void (owner[name] === wrapper && Reflect.set(owner, name, original)));
    }
    return restorers.size;
  };
  Object.defineProperty(globalThis, key, { value: () => { active = false; restorers.forEach(restore => restore()); } });
  if (search() < paths.length && document.readyState === 'loading') {
    // The page has yet to define it.
    const timer = setInterval(() => search() === paths.length && clearInterval(timer), searchEvery);
    setTimeout(() => clearInterval(timer), searchFor);
    addEventListener('DOMContentLoaded', search, true);
    document.addEventListener('load', search, true);
  }
  return restorers.size;
};
