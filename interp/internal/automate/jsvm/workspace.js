// Sets up what a script finds around it, and returns the event loop that engine.go drives.

/**
 * @typedef {{id: number, code: string, message: string}} CallFailure
 * @typedef {{data?: any, failure?: CallFailure}} CallReply
 * @typedef {{ask(message: string): string, log(line: string): void, btoa: Function, atob: Function}} EngineHost
 */

(/** @param {EngineHost} host */ function (host) {
  /** Calls wait here, and run one at a time, in order. @type {(() => void)[]} */
  let calls = [];
  /** @type {Map<number, {due: number, run: () => void}>} */
  const timers = new Map();
  let lastTimer = 0;
  /** The errors of responses whose status the script has not looked at. @type {Set<Error>} */
  const unchecked = new Set();
  /** @type {WeakMap<object, number>} */
  let failureIDs = new WeakMap();

  /** What JSON would lose or refuse. @param {string} _ @param {unknown} value */
  function printable(_, value) {
    if (value instanceof Map) return Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    if (value instanceof Promise) return '[a promise: await it]';
    if (value instanceof Error) return { ...value, message: value.message };
    const isOdd = typeof value === 'bigint' || value instanceof RegExp || (typeof value === 'number' && !Number.isFinite(value));
    return isOdd ? String(value) : typeof value === 'function' ? `[function ${value.name}]` : value;
  }

  /** @param {unknown} value */
  const show = value => (typeof value === 'string' || value instanceof Error ? String(value) : String(JSON.stringify(value, printable)));

  /**
   * @param {{object: string, member: string, tab?: string, args: unknown[]}} call
   * @param {(data: any, error: Error | undefined) => unknown} [accept] Makes a value of the reply, or throws.
   */
  function request(call, accept = dataOrThrow) {
    // It is made now, so that its stack has the script's line.
    const error = new Error();
    const message = JSON.stringify({ call });
    return new Promise((resolve, reject) => calls.push(() => {
      try {
        const { data, failure } = /** @type {CallReply} */ (JSON.parse(host.ask(message)) ?? {});
        if (failure) failureIDs.set(Object.assign(error, { code: failure.code, message: failure.message, data }), failure.id);
        resolve(accept(data, failure && error));
      } catch (thrown) {
        reject(thrown);
      }
    }));
  }

  /** @param {unknown} data @param {Error | undefined} error */
  function dataOrThrow(data, error) {
    if (error) throw error;
    return data;
  }

  /**
   * Like the web's Response. A refusal does not throw while the script takes it into account, by reading ok or status.
   * @param {{status?: number, url: string, headers: Record<string, string>, body: string} | undefined} data
   * @param {Error | undefined} error
   */
  function asResponse(data, error) {
    if (!data?.status) throw error;
    const { status, url, headers, body } = data;
    if (error) unchecked.add(error);
    const checked = (/** @type {unknown} */ value) => (error && unchecked.delete(error), value);
    const text = async () => (error && unchecked.delete(error) ? Promise.reject(error) : body);
    const get = (/** @type {string} */ name) => headers[name.toLowerCase()] ?? null;
    return {
      url,
      get ok() { return checked(!error); },
      get status() { return checked(status); },
      headers: Object.defineProperty({ ...headers }, 'get', { value: get }),
      text,
      json: async () => JSON.parse(await text()),
      toJSON: () => ({ status, url, body }),
    };
  }

  /** @param {unknown} url @param {{method?: string, headers?: Record<string, string>, body?: unknown}} [init] */
  function fetchArguments(url, { method, headers = {}, body } = {}) {
    const isForm = body instanceof URLSearchParams;
    const header = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
    const hasType = header.some(line => /^content-type:/i.test(line));
    if (isForm && !hasType) header.push('Content-Type: application/x-www-form-urlencoded');
    const data = body === undefined || body === null ? undefined : isForm || typeof body === 'string' ? String(body) : JSON.stringify(body);
    return [String(url), { method, header, data }];
  }

  /**
   * An object on which every name is a call. The host knows which there are.
   * @param {string} object @param {{id?: string}} [own]
   * @returns {any}
   */
  function remote(object, own = {}) {
    /** @param {string} member @param {any[]} args */
    const call = (member, args) => {
      if (object === 'page' && member === 'fetch') return request({ object, member, args: fetchArguments(args[0], args[1]) }, asResponse);
      const sent = typeof args[0] === 'function' ? [`(${args[0]})(...${JSON.stringify(args.slice(1))})`] : args;
      return request({ object, member, tab: own.id, args: sent });
    };
    return new Proxy(own, {
      get: (_, name) => (typeof name !== 'string' || name in own || name === 'then' || name === 'toJSON' ? Reflect.get(own, name)
        : (/** @type {unknown[]} */ ...args) => call(name, args)),
    });
  }

  const page = remote('page');
  const print = (/** @type {unknown[]} */ ...values) => host.log(values.map(show).join(' '));
  const get = (/** @type {string} */ id) => remote('page', { id });
  Reflect.deleteProperty(globalThis, 'require');
  Object.assign(globalThis, {
    page,
    flows: remote('flows'),
    tabs: {
      get,
      list: async () => (await page.tabList()).tabs.map((/** @type {{tabId: string}} */ tab) => get(tab.tabId)),
      open: (/** @type {unknown[]} */ ...args) =>
        request({ object: 'page', member: 'tabNew', tab: 'new', args }, (data, error) => get(dataOrThrow(data, error) && data.tabId)),
    },
    console: { log: print, info: print, warn: print, error: print, debug: print },
    btoa: host.btoa,
    atob: host.atob,
    /** @param {Function} run @param {number} [delay] @param {unknown[]} args */
    setTimeout(run, delay, ...args) {
      timers.set(++lastTimer, { due: Date.now() + (Number(delay) || 0), run: () => run(...args) });
      return lastTimer;
    },
    clearTimeout: (/** @type {number} */ id) => void timers.delete(id),
  });

  return {
    /** @param {string[]} names What the script declares. @param {string} params */
    begin(names, params) {
      calls = [];
      failureIDs = new WeakMap();
      timers.clear();
      unchecked.clear();
      for (const name of names ?? []) {
        if (['page', 'flows', 'tabs'].includes(name)) throw new SyntaxError(`${name} is taken; give the variable another name`);
        if (!(name in globalThis)) Reflect.set(globalThis, name, undefined);
      }
      if (params !== 'null') Reflect.set(globalThis, 'params', JSON.parse(params));
    },
    /** Runs a timer that is due, or a call, or waits for a timer. It returns false once nothing is left. */
    next() {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
      if (calls.length && !(timer && timer.due <= Date.now())) {
        calls.shift()?.();
      } else if (timer) {
        host.ask(JSON.stringify({ sleepMS: timer.due - Date.now() }));
        timers.delete(id);
        timer.run();
      } else {
        return false;
      }
      return true;
    },
    /** Returns the JSON of the last value, or nothing. @param {unknown} value */
    finish(value) {
      for (const error of unchecked) throw error;
      return JSON.stringify(value, printable) ?? '';
    },
    /** @param {any} thrown */
    describe: thrown => JSON.stringify({ text: show(thrown), stack: String(thrown?.stack), id: failureIDs.get(thrown) }),
  };
});
