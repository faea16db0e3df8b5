// The entry point in Chromium, where a session's calls to a tab are those of the DevTools Protocol.

import { connect } from '../link.js';
import { choose, driven, engine } from '../state.js';
import { applyRules, ended } from '../tabs.js';
import { asAgent, listenForPerson } from './person.js';

/** @typedef {import('../state.js').Client} Client */

const maxEventText = 1 << 20;

async function describe() {
  /** @type {{brand: string, version: string}[]} */
  const brands = /** @type {any} */ (navigator).userAgentData?.brands ?? [];
  const brand = brands.find(each => !/Chromium|Not.A.Brand/.test(each.brand)) ?? brands.find(each => each.brand === 'Chromium');
  return { browser: brand?.brand ?? 'Chromium', browserVersion: brand?.version ?? '' };
}

/** @param {Client} _ @param {boolean} window */
async function createTab(_, window) {
  const url = 'about:blank';
  const needsWindow = window || (await chrome.windows.getAll({ windowTypes: ['normal'] })).length === 0;
  return needsWindow ? (await chrome.windows.create({ url, focused: false }))?.tabs?.[0].id
    : (await chrome.tabs.create({ url, active: false })).id;
}

/** @param {Client} client @param {number} tabId */
async function gather(client, tabId) {
  const { windowId } = await chrome.tabs.get(tabId);
  const groupId = await chrome.tabs.group({ tabIds: tabId, groupId: client.place })
    .catch(() => chrome.tabs.group({ tabIds: tabId, createProperties: { windowId } }));
  if (groupId !== client.place) await chrome.tabGroups.update((client.place = groupId), { title: client.name, color: 'purple' });
}

/** @param {Client} client @param {number[]} tabIds */
async function bindRules(client, tabIds) {
  if (client.rules.length + client.ruleIds.length === 0) return;
  let lastId = Math.max(0, ...(await chrome.declarativeNetRequest.getSessionRules()).map(rule => rule.id));
  const addRules = tabIds.length ? client.rules.map(rule => ({ ...rule, id: ++lastId, condition: { ...rule.condition, tabIds } })) : [];
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: client.ruleIds, addRules });
  client.ruleIds = addRules.map(rule => rule.id);
}

Object.assign(engine, /** @type {typeof engine} */ ({
  describe,
  createTab,
  gather,
  bindRules,
  attach: tabId => chrome.debugger.attach({ tabId }, '1.3').then(() => listenForPerson({ tabId })),
  detach: tabId => chrome.debugger.detach({ tabId }),
  calls: {
    'Relay.rules': (client, { rules }) => applyRules(Object.assign(client, { rules })),
    // Their IDs alone, by which a trace knows what is not the session's.
    'Relay.targets': async () => ({ targetInfos: (await chrome.debugger.getTargets()).map(({ id, type }) => ({ targetId: id, type })) }),
  },
  isInput: method => method.startsWith('Input.'),
  command(tabId, method, params, sessionId) {
    if (method === 'Target.detachFromTarget') params.sessionId = params.sessionId.split('/')[1];
    const send = () => chrome.debugger.sendCommand({ tabId, sessionId }, method, params);
    return engine.isInput(method) ? asAgent(tabId, send) : send();
  },
}));

/** Cuts the long strings of an event, as a page chooses what it logs and sends. @param {any} value */
function clip(value) {
  for (const [key, inner] of Object.entries(value ?? {})) {
    if (typeof inner === 'string' && inner.length > maxEventText) value[key] = inner.slice(0, maxEventText) + '…';
    else if (typeof inner === 'object') clip(inner);
  }
}

chrome.debugger.onEvent.addListener(({ tabId = 0, sessionId }, method, /** @type {any} */ params) => {
  const client = driven.get(tabId)?.client;
  // A tab that we are closing has no session left to answer for it.
  if (!client && method === 'Page.javascriptDialogOpening' && params.type === 'beforeunload') {
    chrome.debugger.sendCommand({ tabId, sessionId }, 'Page.handleJavaScriptDialog', { accept: true }).catch(() => {});
  }
  if (method === 'Target.attachedToTarget' || method === 'Target.detachedFromTarget') params.sessionId = `${tabId}/${params.sessionId}`;
  if (method === 'Page.downloadWillBegin') client?.downloads.set(params.guid, { url: params.url, since: Date.now() });
  if (/^(Runtime|Network)\./.test(method)) clip(params);
  client?.send({ method, params, sessionId: sessionId ? `${tabId}/${sessionId}` : String(tabId) });
});

chrome.debugger.onDetach.addListener(async ({ tabId = 0 }, reason) => {
  if (!driven.has(tabId)) return;
  if (reason === 'canceled_by_user') {
    await choose({ paused: 'cancelled' });
    return ended(tabId, 'cancelled');
  }
  // Chrome gives one reason for a tab that is closing and for one that it will not let us into any more.
  setTimeout(() => ended(tabId, 'detached'), 300);
});

// Each of these wakes a worker that the browser has put to sleep while it had no connection.
chrome.runtime.onStartup.addListener(connect);
chrome.runtime.onInstalled.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create('connect', { periodInMinutes: 0.5 });
void connect();
