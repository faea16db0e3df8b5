// The connection to the daemon. The files of this page share one scope.

/**
 * @typedef {{number: number, kind: string, at: string, text: string, target?: string, outcome?: string, detail?: string, ms: number,
 *   options?: {label: string, probability: number}[]}} Entry
 * @typedef {{id: string, url: string, active: boolean, dialog?: {type: string, message: string}}} Tab
 * @typedef {{name: string, driver: string, status: string, mine: boolean, busy: boolean, latest: string, tabs: Tab[],
 *   entries: Entry[]}} Session
 * @typedef {{id: string, label: string, needsText?: boolean}} Choice
 * @typedef {{id: string, session: string, kind: string, text: string, quote?: string, choices: Choice[], expires?: string}} Item
 * @typedef {{sessions: Session[], inbox: Item[]}} View
 * @typedef {{view?: View, picture?: {session: string, jpeg: string}, problem?: string}} Message
 */

const token = new URLSearchParams(location.search).get('token') ?? '';
/** The session that is shown, and its tab; no tab means the agent's. */
const chosen = { session: '', tab: '' };
/** @type {WebSocket | undefined} */
let socket;

/** @param {string} path @param {Record<string, string>} [query] */
const addressOf = (path, query) => new URL(`${path}?${new URLSearchParams({ token, ...query })}`, location.href).href;

/** Tells the daemon what is shown, and at most one thing to do. @param {object} [request] */
function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ ...chosen, hidden: document.hidden, ...request }));
}

/** @param {(message: Message) => void} hear @param {(live: boolean) => void} changed */
function connect(hear, changed) {
  socket = new WebSocket(addressOf('live').replace(/^http/, 'ws'));
  socket.onopen = () => changed(true);
  socket.onmessage = event => hear(JSON.parse(event.data));
  socket.onclose = () => {
    changed(false);
    setTimeout(connect, 1000, hear, changed);
  };
}
