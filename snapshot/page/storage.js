// Reads and writes an origin's web storage and IndexedDB, in the shape of Playwright's storage state.

import { expose } from './calls.js';
import { documentToken } from './keys.js';

/** @typedef {{name: string, value: string}} StoredItem */

/** @type {Record<string, any>} */
const typedArrays = {
  i8: Int8Array, ui8: Uint8Array, ui8c: Uint8ClampedArray, i16: Int16Array, ui16: Uint16Array, i32: Int32Array,
  ui32: Uint32Array, f32: Float32Array, f64: Float64Array, bi64: BigInt64Array, bui64: BigUint64Array,
};

/** @param {Uint8Array} bytes */
const toBase64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));
/** @param {string} text */
const fromBase64 = text => Uint8Array.from(atob(text), character => character.charCodeAt(0)).buffer;

/**
 * Spells a stored value in Playwright's tagged form, and notes in seen what plain JSON would not have kept.
 * @param {any} value @param {{ids: Map<unknown, number>, tagged: boolean, opaque: boolean}} seen @returns {unknown}
 */
function encodeValue(value, seen) {
  const tag = (/** @type {object} */ form) => ((seen.tagged = true), form);
  const inner = (/** @type {unknown} */ part) => encodeValue(part, seen);
  if (value === null) return { v: 'null' };
  if (value === undefined || Object.is(value, -0) || (typeof value === 'number' && !Number.isFinite(value))) {
    return tag({ v: Object.is(value, -0) ? '-0' : String(value) });
  }
  if (typeof value === 'bigint') return tag({ bi: String(value) });
  if (typeof value !== 'object') return value;
  if (value instanceof Date) return tag({ d: value.toJSON() });
  if (value instanceof RegExp) return tag({ r: { p: value.source, f: value.flags } });
  if (value instanceof ArrayBuffer) return tag({ ab: { b: toBase64(new Uint8Array(value)) } });
  const kind = Object.keys(typedArrays).find(name => value instanceof typedArrays[name]);
  if (kind) return tag({ ta: { k: kind, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } });
  if (seen.ids.has(value)) return tag({ ref: seen.ids.get(value) });
  const id = seen.ids.size + 1;
  seen.ids.set(value, id);
  if (value instanceof Map) return tag({ m: [...value].map(([k, v]) => ({ k: inner(k), v: inner(v) })), id });
  if (value instanceof Set) return tag({ s: [...value].map(inner), id });
  if (Array.isArray(value)) return { a: Array.from(value, inner), id };
  seen.opaque ||= Object.prototype.toString.call(value) !== '[object Object]';
  return { o: Object.entries(value).map(([k, v]) => ({ k, v: inner(v) })), id };
}

/** @param {any} form @param {Map<number, unknown>} ids @returns {any} */
function decodeValue(form, ids) {
  const inner = (/** @type {unknown} */ part) => decodeValue(part, ids);
  if (form === null || typeof form !== 'object') return form;
  if ('v' in form) return form.v === 'null' ? null : form.v === 'undefined' ? undefined : Number(form.v);
  if ('ref' in form) return ids.get(form.ref);
  if ('bi' in form) return BigInt(form.bi);
  if ('d' in form) return new Date(form.d);
  if ('r' in form) return new RegExp(form.r.p, form.r.f);
  if ('ab' in form) return fromBase64(form.ab.b);
  if ('ta' in form) return new typedArrays[form.ta.k](fromBase64(form.ta.b));
  /** @type {any} */
  const value = form.m ? new Map() : form.s ? new Set() : form.a ? [] : {};
  ids.set(form.id, value);
  for (const { k, v } of form.m ?? []) value.set(inner(k), inner(v));
  for (const member of form.s ?? []) value.add(inner(member));
  for (const member of form.a ?? []) value.push(inner(member));
  for (const { k, v } of form.o ?? []) Object.defineProperty(value, k, { value: inner(v), enumerable: true });
  return value;
}

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function settled(request) {
  return new Promise((done, fail) => {
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
    request.addEventListener('blocked', () => fail(new Error('a tab holds the database open; close that tab first')));
  });
}

/** @param {string | string[] | null} keyPath */
const keyPathFields = keyPath => (Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined });

/** @param {string} name @param {{skipped: number}} tally */
async function readDatabase(name, tally) {
  const database = await settled(indexedDB.open(name));
  const stores = [];
  for (const storeName of database.objectStoreNames) {
    const store = database.transaction(storeName).objectStore(storeName);
    const indexes = [...store.indexNames].map(indexName => store.index(indexName))
      .map(index => ({ name: index.name, ...keyPathFields(index.keyPath), multiEntry: index.multiEntry, unique: index.unique }));
    // The copy is of this script's own classes. An isolated world may be handed the page's.
    const [keys, values] = structuredClone(await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]));
    const records = values.flatMap((value, i) => {
      /** @type {Record<string, unknown>} */
      const record = {};
      for (const [field, stored] of store.keyPath === null ? [['key', keys[i]], ['value', value]] : [['value', value]]) {
        const seen = { ids: new Map(), tagged: false, opaque: false };
        const encoded = encodeValue(stored, seen);
        if (seen.opaque) return (tally.skipped++, []);
        if (seen.tagged || !stored) record[field + 'Encoded'] = encoded;
        else record[field] = stored;
      }
      return [record];
    });
    stores.push({ name: storeName, autoIncrement: store.autoIncrement, ...keyPathFields(store.keyPath), records, indexes });
  }
  database.close();
  return { name, version: database.version, stores };
}

/** Writes into a database of the same version, which open tabs allow; any other is replaced. @param {any} saved */
async function writeDatabase(saved) {
  const present = (await indexedDB.databases()).find(database => database.name === saved.name);
  if (present && present.version !== saved.version) await settled(indexedDB.deleteDatabase(saved.name));
  const opening = indexedDB.open(saved.name, saved.version);
  opening.onupgradeneeded = () => {
    for (const { name, autoIncrement, keyPath, keyPathArray, indexes } of saved.stores) {
      const store = opening.result.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
      for (const index of indexes ?? []) store.createIndex(index.name, index.keyPathArray ?? index.keyPath, index);
    }
  };
  const database = await settled(opening);
  const field = (/** @type {any} */ record, /** @type {string} */ name) => record[name] ?? decodeValue(record[name + 'Encoded'], new Map());
  try {
    for (const { name, records } of saved.stores) {
      const transaction = database.transaction(name, 'readwrite');
      transaction.objectStore(name).clear();
      for (const record of records ?? []) transaction.objectStore(name).put(field(record, 'value'), field(record, 'key'));
      await new Promise((done, fail) => {
        transaction.oncomplete = done;
        transaction.onabort = () => fail(transaction.error);
      });
    }
  } finally {
    database.close();
  }
}

/** @param {Storage} storage @returns {StoredItem[]} */
function storedItems(storage) {
  const names = Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? '');
  return names.sort().map(name => ({ name, value: storage.getItem(name) ?? '' }));
}

expose({
  async readOrigin() {
    const tally = { skipped: 0 };
    const indexed = [];
    for (const { name } of await indexedDB.databases()) indexed.push(await readDatabase(name ?? '', tally));
    return { origin: self.origin, localStorage: storedItems(localStorage), indexedDB: indexed, ...tally };
  },
  /** @param {{localStorage?: StoredItem[], indexedDB?: unknown[]}} saved */
  async writeOrigin(saved) {
    for (const { name, value } of saved.localStorage ?? []) localStorage.setItem(name, value);
    for (const database of saved.indexedDB ?? []) await writeDatabase(database);
  },
  /**
   * Says why an origin cannot be written, if so, by writing it where no site looks: in this scratch page's
   * sessionStorage, which has the same quota, and in a database of another name.
   * @param {{localStorage?: StoredItem[], indexedDB?: object[]}} saved
   */
  async tryOrigin(saved) {
    const trial = 'agent-browser-trial-' + documentToken;
    try {
      for (const { name, value } of saved.localStorage ?? []) sessionStorage.setItem(name, value);
      for (const database of saved.indexedDB ?? []) {
        await writeDatabase({ ...database, name: trial }).finally(() => settled(indexedDB.deleteDatabase(trial)));
      }
      return '';
    } catch (error) {
      return String(error);
    }
  },
  /** Changes one area and returns what it then holds. @param {{area: 'local' | 'session', clear?: boolean, set?: StoredItem[]}} request */
  webStorage({ area, clear, set }) {
    if (!/^(http|file)/.test(location.protocol) && self.origin === 'null') return null;
    const storage = area === 'local' ? localStorage : sessionStorage;
    if (clear) storage.clear();
    for (const { name, value } of set ?? []) storage.setItem(name, value);
    return { origin: self.origin, items: storedItems(storage) };
  },
});
