// Decides which of several nested operable elements a person would take for the control.

import { containerRoles } from './controls.js';
import { boxOf } from './dom.js';
import {
  closestNode, dropAbsorbed, flagClickable, flagControl, flagEditable, flagPopup, isOperable, leavesOf, nodesIn, PageNode, tally,
  toggleRoles, wordsOf,
} from './nodes.js';
import { maxRecordLeaves, rowSelector } from './records.js';
/** @import { WalkOptions } from './walk.js' */

/** An element that only has a listener is a container, not a control, if it has more leaves than this. */
const maxListenerLeaves = 12;

/** Makes a node no control. @param {PageNode} node */
function demote(node) {
  node.unmark(flagClickable | flagPopup);
  node.facts.sign = node.guess = node.hints = undefined;
  node.facts.mayBeList = false;
  node.attrs = node.attrs?.filter(state => state.startsWith('level=') || (node.role === 'row' && state === 'selected'));
  if (node.role === 'generic') [node.role, node.name] = ['', undefined];
}

/** The series that is nearly all of a node, if its members look like entries. @param {PageNode} holder */
function entriesIn(holder) {
  const [first] = nodesIn(holder, node => node !== holder && node.facts.series?.[0] === node && node.facts.series.length > 1 &&
    node.facts.series.reduce((sum, member) => sum + member.facts.leaves, 0) >= 0.75 * holder.facts.leaves);
  const element = first?.facts.outer;
  const isMarked = element && (element.matches(rowSelector) || element.hasAttributes() || first.facts.leaves > 1);
  const isUniform = isMarked && first.facts.series?.every(member => member.facts.outer?.classList[0] === element.classList[0]);
  return (isUniform && first.facts.series) || [];
}

/** Gives the entries of a list the refs, where the list has the hand or the listener for all of them. @param {PageNode} holder */
function giveRefsToEntries(holder, /** @type {WalkOptions} */ options) {
  const entries = holder.facts.series || holder.is(flagPopup) ? [] : entriesIn(holder);
  // A list whose rows have controls may listen for those alone.
  const taken = entries.filter(entry => !isOperable(entry) && (holder.facts.sign === 'hand' || !entry.facts.controls));
  for (const entry of taken) {
    const element = /** @type {Element} */ (entry.facts.outer);
    if (entry.role === 'text') entry.children = [Object.assign(new PageNode('text'), { name: entry.name })];
    if (entry.role === 'text' || !entry.role) [entry.role, entry.name] = ['generic', undefined];
    entry.facts.element = element;
    entry.facts.sign = holder.facts.sign;
    entry.mark(flagClickable);
    if (options.boxes) entry.box = boxOf(element);
  }
  return entries.length > 0;
}

/** Whether an element's click listener only serves the things inside it, by delegation. @param {PageNode} node */
function onlyDelegates(node) {
  const { series, leaves, controls, fields } = node.facts;
  if (containerRoles.has(node.role) && node.role !== 'group') return true;
  if (series && series.length > 1) return leaves > maxRecordLeaves;
  if (leaves > maxListenerLeaves || fields > 0 || controls > 3) return true;
  return controls > 1 && !leavesOf(node).some(leaf => leaf.role === 'text');
}

/** Whether a control has nothing but another that does the same, as a custom element has its inner input. @param {PageNode} node */
function innerTwin(node) {
  const inner = node.children?.flatMap(child => nodesIn(child, isOperable)) ?? [];
  if (inner.length !== 1) return undefined;
  const [{ role, name }] = inner;
  const isAlike = role === node.role || (/^(button|link)$/.test(role) && /^(button|link|menuitem|tab)$/.test(node.role));
  const isTwin = isAlike && (name === node.name || (role === 'combobox' && !node.name));
  return isTwin ? inner[0] : undefined;
}

/** Leaves one line of a wrapper and its one control. @param {PageNode} root */
export function mergeWrappers(root) {
  const wrappers = nodesIn(root, node => node.facts.controls > 1 && isOperable(node) && !node.is(flagEditable));
  for (const node of wrappers.reverse()) {
    // What a switch is drawn with is no control of its own, but a link in its label is.
    const drawing = toggleRoles.has(node.role) ? nodesIn(node, inner => inner !== node && isOperable(inner)) : [];
    for (const inner of drawing) inner.facts.absorbed ||= toggleRoles.has(inner.role) || (inner.role === 'generic' && !wordsOf(inner));
    const twin = node.is(flagControl) && innerTwin(node);
    if (twin) {
      node.url ??= twin.url;
      node.name ??= twin.name;
      if (node.placeholder === node.name) node.placeholder = undefined;
      twin.facts.absorbed = true;
    } else if (node.is(flagClickable) && node.facts.leaves === 1 && !node.attrs) {
      const [only] = leavesOf(node);
      const inner = closestNode(only, isOperable);
      if (!inner || inner === node || (node.name && inner.name && node.name !== inner.name)) continue;
      // Of two without roles, the outer one has the whole area.
      if (inner.is(flagClickable) && !inner.facts.mayBeList) {
        node.guess ??= inner.guess;
        node.name ??= inner.name;
        demote(inner);
      } else if (inner.role !== 'option') {
        demote(node);
      }
    }
  }
  if (wrappers.length) dropAbsorbed(root);
}

/** Moves refs from containers to the entries that their listeners serve. @param {PageNode} root @param {WalkOptions} options */
export function resolveContainers(root, options) {
  const mayHold = (/** @type {PageNode} */ node) => node.facts.leaves > 1 || containerRoles.has(node.role);
  const holders = nodesIn(root, node => node.is(flagClickable) && node.facts.sign !== 'focus' && mayHold(node));
  for (const node of holders.reverse()) {
    const isContainer = () => (node.facts.sign === 'hand' ? node.facts.leaves > 3 * maxRecordLeaves : onlyDelegates(node));
    if (giveRefsToEntries(node, options) || isContainer()) demote(node);
  }
  if (holders.length) tally(root);
}
