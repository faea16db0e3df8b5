// What is known of each driven tab and each session, and the way to tell a session of its tab.

import { driven } from '../state.js';

/** @typedef {import('../state.js').Client} Client */

/**
 * @typedef {object} Setup
 * @property {string} script The page script.
 * @property {string[]} initScripts
 * @property {boolean} intercept Each request waits for the session's decision.
 * @property {Record<string, string>} headers
 * @property {{width: number, height: number}} [viewport]
 */

/**
 * @typedef {object} TabState
 * @property {boolean} [scratch] It is there only to reach an origin's storage.
 * @property {boolean} [wantsBlank] The session has asked for about:blank, which a new tab also loads unasked.
 * @property {string} [failure] Why its last request for a page failed.
 * @property {(failure?: string) => void} [arrived] Ends the navigation that the session has asked for.
 * @property {number} lastInput When the session last did something that may open a popup.
 * @property {number} effects Counts its requests, dialogs and popups.
 * @property {{tabId: number, frameId: number, handle: string}} [opener]
 * @property {(answer: {accept: boolean, text: string} | null) => void} [answerDialog]
 */

/** @type {WeakMap<Client, Setup>} */
export const setups = new WeakMap();
/** @type {WeakMap<object, TabState>} */
const states = new WeakMap();

/** Undefined for a tab that is not driven. @param {number} tabId */
export function stateOf(tabId) {
  const use = driven.get(tabId);
  if (use && !states.has(use)) states.set(use, { lastInput: 0, effects: 0 });
  return use && states.get(use);
}

/** @param {number} tabId */
export function setupOf(tabId) {
  const client = driven.get(tabId)?.client;
  return client && setups.get(client);
}

/** Sends an event, which has the name and the fields of its Go type. @param {number} tabId @param {string} name @param {object} detail */
export function emit(tabId, name, detail) {
  if (!stateOf(tabId)?.scratch) driven.get(tabId)?.client.send({ method: name, params: { tabId: String(tabId), detail } });
}

/** @param {number} milliseconds */
export const sleep = milliseconds => new Promise(done => setTimeout(done, milliseconds));
