// Runs among the page's own scripts from a frame's first input, and tracks the work that the input makes the page defer: timers, scheduled
// tasks, messages to workers, database transactions and WebCrypto. The page script queries it by an event.
(() => {
  /** @typedef {{began: number, delay: number, isTimer: boolean, depth: number}} Work */

  /** The pending work, by timer ID, worker or transaction. @type {Map<unknown, Work>} */
  const pending = new Map();
  const clock = performance.now.bind(performance);
  const afterMicrotask = queueMicrotask.bind(window);

  /** A timer that goes on setting timers is an animation or a clock. */
  const maxDepth = 3;
  const maxPending = 100;
  /** No step waits longer than this, so older work is dropped. */
  const maxAge = 10000;
  /** Enough microtasks for a callback's result to pass through a few async functions. */
  const awaitedTurns = 16;

  /** New work is the input's while its action goes on, and for tail ms after that or after other work of its own. */
  let [following, until, tail] = [true, 0, 100];
  /** Stands for work that is not the input's. @type {Work} */
  const foreign = { began: 0, delay: 0, isTimer: false, depth: maxDepth };
  /** The work whose callback is running. Work that the callback defers has the same cause. @type {Work | undefined} */
  let running;

  /** @param {unknown} key @param {number} [delay] */
  function track(key, delay) {
    const isFromInput = running ? running.depth < maxDepth : following || clock() <= until;
    if (!isFromInput || (delay ?? 0) > maxAge) return;
    if (pending.size >= maxPending) pending.delete(pending.keys().next().value);
    // A long job that is cut into slices with no delay between them is one timer, which gets later and later.
    const job = delay === 0 && running?.isTimer && running.delay === 0 ? running : undefined;
    pending.set(key, job ?? { began: clock(), delay: delay ?? 0, isTimer: delay !== undefined, depth: (running?.depth ?? 0) + 1 });
  }

  /** @param {unknown} key */
  function finish(key) {
    if (pending.delete(key)) until = clock() + tail;
  }

  /** A callback goes on in the microtasks of whatever awaits it. @param {number} turns */
  const leaveCallback = turns => afterMicrotask(() => (turns ? leaveCallback(turns - 1) : (running = undefined)));

  /** @param {unknown} callback @param {() => unknown} keyOf The key may be known only once the browser has the callback. */
  const wrapCallback = (callback, keyOf) => new Proxy(/** @type {Function} */ (callback), {
    apply(real, self, values) {
      const key = keyOf();
      running = pending.get(key) ?? foreign;
      try {
        return Reflect.apply(real, self, values);
      } finally {
        finish(key);
        leaveCallback(awaitedTurns);
      }
    },
  });

  /** @param {any} owner @param {string} name @param {(real: Function, self: any, values: any[]) => unknown} apply */
  function hook(owner, name, apply) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply });
  }

  for (const name of ['setTimeout', 'setInterval']) {
    hook(window, name, (real, self, values) => {
      const [callback, delay, ...rest] = values;
      if (typeof callback !== 'function') return Reflect.apply(real, self, values);
      /** @type {number} */
      const id = Reflect.apply(real, self, [wrapCallback(callback, () => id), delay, ...rest]);
      track(id, Math.max(Number(delay) || 0, 0));
      return id;
    });
  }

  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(window, name, (real, self, values) => (pending.delete(values[0]), Reflect.apply(real, self, values)));
  }

  hook(window, 'requestIdleCallback', (real, self, values) => {
    const [callback, ...rest] = values;
    if (typeof callback !== 'function') return Reflect.apply(real, self, values);
    /** @type {number} */
    const id = Reflect.apply(real, self, [wrapCallback(callback, () => `idle ${id}`), ...rest]);
    track(`idle ${id}`);
    return id;
  });
  hook(window, 'cancelIdleCallback', (real, self, values) => (pending.delete(`idle ${values[0]}`), Reflect.apply(real, self, values)));

  /** What awaits a task goes on as part of it. @param {unknown} key @param {Promise<unknown>} result @param {number} delay */
  function trackTask(key, result, delay) {
    track(key, delay);
    const work = pending.get(key) ?? foreign;
    return result.finally(() => {
      running = work;
      finish(key);
      leaveCallback(awaitedTurns);
    });
  }

  const scheduling = Reflect.get(window, 'Scheduler')?.prototype;
  hook(scheduling, 'yield', (real, self, values) => trackTask(Symbol(), Reflect.apply(real, self, values), 0));
  hook(scheduling, 'postTask', (real, self, values) => {
    const [callback, options] = values;
    if (typeof callback !== 'function') return Reflect.apply(real, self, values);
    const key = Symbol();
    return trackTask(key, Reflect.apply(real, self, [wrapCallback(callback, () => key), options]), Number(options?.delay) || 0);
  });

  /** @param {EventTarget} target @param {string[]} endings */
  function trackUntil(target, endings) {
    track(target);
    if (pending.has(target)) for (const type of endings) target.addEventListener(type, () => finish(target), { once: true });
    return target;
  }

  hook(Worker.prototype, 'postMessage', (real, worker, values) => {
    Reflect.apply(real, worker, values);
    trackUntil(worker, ['message', 'error']);
  });
  hook(IDBFactory.prototype, 'open', (real, self, values) => trackUntil(Reflect.apply(real, self, values), ['success', 'error']));
  hook(IDBDatabase.prototype, 'transaction', (real, self, values) => trackUntil(Reflect.apply(real, self, values), ['complete', 'abort']));
  for (const name of ['deriveBits', 'deriveKey', 'generateKey', 'digest', 'encrypt', 'sign']) {
    hook(window.SubtleCrypto?.prototype, name, (real, self, values) => {
      const result = Reflect.apply(real, self, values);
      track(result);
      return result.finally(() => finish(result));
    });
  }

  addEventListener('agent-browser-timers', event => {
    const asked = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    tail = asked.tail ?? tail;
    if (following) until = clock() + tail;
    following = asked.following;
    for (const [key, work] of pending) if (clock() - work.began > maxAge) pending.delete(key);
    const work = [...pending.values()].map(({ began, delay, isTimer }) => ({ isTimer, delay, age: clock() - began }));
    dispatchEvent(new CustomEvent('agent-browser-answer', { detail: JSON.stringify([work]) }));
  });
})();
