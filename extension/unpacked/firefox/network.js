// Tells of the requests of driven tabs, holds each for the session's decision if it wants that, and keeps the latest answers.

import { choices, driven, isHandedOff } from '../state.js';
import { prepare, tabWith } from './frames.js';
import { isSignal } from './signals.js';
import { emit, setupOf, stateOf } from './tab.js';

/** @typedef {{name: string, value?: string}} Header */
/** @typedef {{cancel?: boolean, headers?: Record<string, string>}} Decision */

const everything = { urls: ['<all_urls>'] };
const [maxBody, maxBodies] = [1 << 20, 200];
/** The page script knows it by its meta element. Firefox's own viewer would shut us out. */
const pdfStandIn = '<!doctype html><meta name="agent-browser-pdf"><title>PDF</title><a href="" download>Save this PDF</a>';
/** @type {Record<string, string>} */
const typeNames = { main_frame: 'Document', sub_frame: 'Document', xmlhttprequest: 'XHR', script: 'Script', stylesheet: 'Stylesheet',
  image: 'Image', imageset: 'Image', font: 'Font', media: 'Media', websocket: 'WebSocket', beacon: 'Ping', ping: 'Ping' };

/** The requests that are held. @type {Map<string, {tabId: number, decide: (decision: Decision) => void}>} */
const held = new Map();
/** Headers that a decision has added. @type {Map<string, Record<string, string> | undefined>} */
const added = new Map();
/** @type {Map<string, {tabId: number, pieces: ArrayBuffer[]}>} */
const bodies = new Map();
/** The tabs that lately asked for each address that could become a download. @type {Map<string, number>} */
const askers = new Map();

/** @template T @param {Map<string, T>} map @param {string} key @param {T} value */
function keepLatest(map, key, value) {
  map.delete(key);
  map.set(key, value);
  if (map.size > maxBodies) map.delete(map.keys().next().value ?? '');
}

/** @param {string} url @param {number} tabId */
export const expectDownload = (url, tabId) => keepLatest(askers, url, tabId);

/** @param {Header[]} headers */
const asObject = (headers = []) => Object.fromEntries(headers.map(({ name, value = '' }) => [name, value]));

/** @param {Header[]} headers @param {Record<string, string>} changes An empty value removes its header. */
function withHeaders(headers, changes) {
  const names = Object.keys(changes).map(name => name.toLowerCase());
  return [...headers.filter(({ name }) => !names.includes(name.toLowerCase())),
    ...Object.entries(changes).filter(([, value]) => value).map(([name, value]) => ({ name, value }))];
}

/** @param {{formData?: object, raw?: {bytes?: ArrayBuffer}[]} | undefined} body */
function textOf(body) {
  const fields = Object.entries(body?.formData ?? {}).flatMap(([name, values]) => [values].flat().map(value => [name, value]));
  return fields.length ? String(new URLSearchParams(fields))
    : (body?.raw ?? []).map(({ bytes = new ArrayBuffer(0) }) =>
      new TextDecoder().decode(bytes.slice(0, maxBody)) + (bytes.byteLength > maxBody ? '…' : '')).join('');
}

/** @param {import('../state.js').Client} client @param {Decision & {id: string}} decision */
export function decide(client, decision) {
  const request = held.get(decision.id);
  if (request && driven.get(request.tabId)?.client === client) request.decide(decision);
}

/** @param {number} tabId */
export const cancelHeld = tabId => [...held.values()].forEach(request => request.tabId === tabId && request.decide({ cancel: true }));

/** @param {number} tabId @param {string} id */
export async function bodyOf(tabId, id) {
  const body = bodies.get(id);
  if (body?.tabId !== tabId) throw new Error('only the answers to the last 200 requests of scripts are kept, up to 1 MB each');
  return { data: new Uint8Array(await new Blob(body.pieces).arrayBuffer()).toBase64() };
}

/** @param {string} id @param {number} tabId */
function keepBody(id, tabId) {
  const filter = browser.webRequest.filterResponseData(id);
  const body = { tabId, pieces: /** @type {ArrayBuffer[]} */ ([]) };
  let size = 0;
  keepLatest(bodies, id, body);
  filter.onstop = () => filter.close();
  filter.ondata = ({ data }) => {
    filter.write(data);
    body.pieces.push(data);
    if ((size += data.byteLength) <= maxBody) return;
    bodies.delete(id);
    filter.disconnect();
  };
}

/** @param {string} id @param {Header[]} headers @param {string} html */
function replaceBody(id, headers, html) {
  const filter = browser.webRequest.filterResponseData(id);
  // Closing it sooner can fail the load.
  filter.onstop = () => {
    filter.write(new TextEncoder().encode(html));
    filter.close();
  };
  return { responseHeaders: withHeaders(headers, { 'Content-Type': 'text/html', 'Cache-Control': 'no-store', 'Content-Disposition': '',
    'Content-Security-Policy': '', 'Location': '', 'Refresh': '', 'WWW-Authenticate': '' }) };
}

/** A worker's request belongs to no tab, so it counts as one of a driven tab of its origin.
 * @param {{tabId: number, originUrl?: string}} request */
const tabOf = ({ tabId, originUrl = '' }) => (tabId < 0 ? tabWith(URL.parse(originUrl)?.origin ?? '') ?? tabId : tabId);

browser.webRequest.onBeforeRequest.addListener(details => {
  const { frameId, requestId: id, method, url, type, requestBody } = details;
  const tabId = tabOf(details);
  const state = stateOf(tabId);
  if (!state || isSignal(url)) return void askers.delete(url);
  state.effects++;
  if (/_frame|other/.test(type)) expectDownload(url, tabId);
  const detail = { id, frameId: String(frameId), method, url, resourceType: typeNames[type] ?? 'Other', body: textOf(requestBody) };
  emit(tabId, 'Request', { ...detail, worker: details.tabId < 0 });
  if (!setupOf(tabId)?.intercept) return undefined;
  const partlyKnown = Boolean(requestBody?.error) || (requestBody?.raw ?? []).some(({ bytes }) => !bytes || bytes.byteLength > maxBody);
  const params = { tabId: String(tabId), detail: { ...detail, topLevel: type === 'main_frame', partlyKnown } };
  driven.get(tabId)?.client.send({ method: 'RequestHeld', params });
  return new Promise(decide => held.set(id, { tabId, decide })).then((/** @type {Decision} */ { cancel, headers }) => {
    held.delete(id);
    keepLatest(added, id, headers);
    return { cancel };
  });
}, everything, ['blocking', 'requestBody']);

browser.webRequest.onBeforeSendHeaders.addListener(details => {
  const [{ requestId: id, requestHeaders = [] }, tabId] = [details, tabOf(details)];
  const state = stateOf(tabId);
  if (!state) return undefined;
  const headers = withHeaders(requestHeaders, { ...setupOf(tabId)?.headers, ...added.get(id), ...state.scratch && { Cookie: '' } });
  emit(tabId, 'RequestHeaders', { id, headers: asObject(headers) });
  return { requestHeaders: headers };
}, everything, ['blocking', 'requestHeaders']);

browser.webRequest.onHeadersReceived.addListener(details => {
  const { requestId: id, type, statusCode: status, statusLine, responseHeaders: headers = [] } = details;
  const tabId = tabOf(details);
  const state = stateOf(tabId);
  if (!state) return undefined;
  if (state.scratch) return replaceBody(id, withHeaders(headers, { 'Set-Cookie': '' }), '<!doctype html><link rel=icon href="data:,">');
  const header = (/** @type {string} */ name) => headers.find(each => each.name.toLowerCase() === name)?.value?.toLowerCase() ?? '';
  const [mimeType] = header('content-type').split(';');
  const [protocol, , ...words] = statusLine.split(' ');
  emit(tabId, 'Response', { id, status, statusText: words.join(' '), protocol, mimeType, headers: asObject(headers) });
  if (status >= 300 && status < 400 && header('location')) return undefined;
  if (type === 'xmlhttprequest' && mimeType !== 'text/event-stream') keepBody(id, tabId);
  if (!type.endsWith('_frame') || header('content-disposition').startsWith('attachment')) return undefined;
  if (mimeType === 'application/pdf') return replaceBody(id, headers, pdfStandIn);
  // The viewer for JSON would shut us out too.
  const asText = mimeType.endsWith('json') && { responseHeaders: withHeaders(headers, { 'Content-Type': 'text/plain; charset=utf-8' }) };
  return prepare(details).then(() => asText || {});
}, everything, ['blocking', 'responseHeaders']);

// Firefox's prompt for a password would hold the tab, so it is shown only while the person has their turn.
browser.webRequest.onHeadersReceived.addListener(({ tabId, statusCode, responseHeaders = [] }) => {
  const client = driven.get(tabId)?.client;
  const isAgentsTurn = client && !choices.paused && !client.steppedIn && !isHandedOff(client);
  return statusCode === 401 && isAgentsTurn ? { responseHeaders: withHeaders(responseHeaders, { 'WWW-Authenticate': '' }) } : undefined;
}, everything, ['blocking', 'responseHeaders']);

browser.webRequest.onCompleted.addListener(details => {
  emit(tabOf(details), 'RequestDone', { id: details.requestId, size: details.responseSize });
}, everything);

browser.webRequest.onErrorOccurred.addListener(details => {
  const [{ requestId: id, type, error }, tabId] = [details, tabOf(details)];
  const state = stateOf(tabId);
  if (state && type === 'main_frame') state.failure = error;
  emit(tabId, 'RequestDone', { id, failure: error });
}, everything);

browser.downloads.onCreated.addListener(({ id, url, filename }) => {
  const tabId = askers.get(url) ?? -1;
  askers.delete(url);
  driven.get(tabId)?.client.downloads.set(String(id), { url, since: Date.now() });
  emit(tabId, 'Download', { guid: String(id), url: url.slice(0, 2000), filename: filename.split(/[\\/]/).pop() });
});
