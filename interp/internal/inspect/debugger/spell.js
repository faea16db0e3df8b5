// Spells any value as JSON of a bounded length, for a hook's log and a paused frame.
(/** @type {unknown} */ root, /** @type {number} */ limit) => {
  let room = limit;
  /** @param {any} value @param {unknown[]} around @returns {unknown} */
  const plain = (value, around) => {
    room -= typeof value === 'string' ? value.length : 4;
    if (typeof value === 'string') return value.length > limit ? value.slice(0, limit) + '…' : value;
    if (typeof value === 'function') return `function ${value.name}`;
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (['bigint', 'symbol', 'undefined'].includes(typeof value)) return String(value);
    if (typeof value !== 'object' || value === null) return value;
    if (around.includes(value) || around.length > 4 || room < 0) return '…';
    if (value instanceof Error || value instanceof URL || value instanceof URLSearchParams || value instanceof RegExp) return String(value);
    if (value instanceof Date) return value.toJSON();
    if (value instanceof Element) return `<${value.localName}${value.id && '#' + value.id}>`;
    if (value instanceof Node || value === globalThis || value instanceof Promise) return value.constructor.name;
    if (value instanceof Event) return `${value.type} event`;
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) {
      const bytes = value instanceof ArrayBuffer ? new Uint8Array(value) : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      const start = [...bytes.subarray(0, 200)];
      return `${bytes.length} bytes: ` + (start.every(byte => byte >= 32 && byte < 127) ? String.fromCharCode(...start)
        : start.slice(0, 64).map(byte => byte.toString(16).padStart(2, '0')).join(''));
    }
    const inner = (/** @type {unknown} */ part) => plain(part, [...around, value]);
    if (value instanceof Request) return { method: value.method, url: value.url, headers: inner(value.headers) };
    if (value instanceof Response) return { status: value.status, url: value.url };
    if (Array.isArray(value) || value instanceof Set) {
      const items = [...value];
      return [...items.slice(0, 20).map(inner), ...items.length > 20 ? [`… ${items.length} in all`] : []];
    }
    // A getter is the page's code, and may do anything.
    const entries = value instanceof Map || value instanceof Headers || value instanceof FormData ? [...value]
      : Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, { enumerable }]) => enumerable)
        .map(([name, held]) => [name, held.get ? '(getter)' : held.value]);
    return Object.fromEntries(entries.slice(0, 30).map(([name, part]) => [String(name), inner(part)]));
  };
  try {
    return JSON.stringify(plain(root, []));
  } catch {
    return '"(unreadable)"';
  }
};
