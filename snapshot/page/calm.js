// Notices when the page last changed or moved.

import { exposeActions } from './calls.js';
import { shadowRootsIn } from './dom.js';

export let lastMutation = performance.now();
/** When a script or scrolling last may have moved something. */
export let lastMotion = performance.now();
/** When a script last changed an element's own style. */
export let lastRestyle = -Infinity;
/** How often anything in the page has changed, and how often its nodes or their text have. */
export const changeCounts = { any: 0, nodes: 0 };

/** What is called after each change. @type {(() => void)[]} */
export const changeListeners = [];

const mutations = new MutationObserver(records => {
  lastMutation = performance.now();
  if (records.some(record => record.attributeName === 'style')) lastMotion = lastRestyle = lastMutation;
  if (records.some(record => !record.attributeName)) changeCounts.nodes++;
  changeCounts.any++;
  for (const listener of changeListeners) listener();
});
/** @type {WeakSet<Node>} */
const observedRoots = new WeakSet();

/** @param {Node} root */
export function observeChanges(root) {
  if (observedRoots.has(root)) return;
  observedRoots.add(root);
  mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  lastMutation = performance.now();
}

observeChanges(document);
addEventListener('scroll', () => (lastMotion = performance.now()), { capture: true, passive: true });

exposeActions({
  /** For how many milliseconds the page has not changed. */
  quietFor() {
    shadowRootsIn(document).forEach(observeChanges);
    return performance.now() - lastMutation;
  },
});
