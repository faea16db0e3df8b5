// Notices changes that a person sees but the tree does not have: a tick drawn by a class, a row that turns selected.

import { exposeActions } from './calls.js';
import { closestFlat, shadowRootsIn } from './dom.js';
import { nameOf } from './names.js';
import { seenText } from './reading.js';
import { redrawListeners } from './redraws.js';
import { isControl, roleOf } from './roles.js';
import { selectorSearch } from './sheets.js';
import { surveyed } from './survey.js';
import { shorten, squeeze } from './text.js';

/**
 * What elements were like when a comparison began: attributes by name, and the icons in them.
 * @typedef {Map<Element, Map<string, string>>} Baseline
 */

/** The comparisons under way, by name. @type {Map<string, Baseline>} */
const baselines = new Map();

const maxBaselineSize = 500;
const iconSelector = 'svg, img, i';
/** Classes that follow the pointer, the focus or an animation. Their changes are not reported. */
const transientState = /hover|focus|ripple|animat|transition|touched|dirty|pristine|tooltip|enter|leave|drag|chosen|ghost/i;
const watchedState = 'aria-(selected|checked|current|sort|pressed|expanded)|data-.*(state|status|select|check|active|done).*';
const watchedAttribute = new RegExp(`^(class|style|src|href|d|fill|hidden|${watchedState})$`);
const stateWord = /select|check|activ|current|done|complet|(^|[ +−_-])on\b/i;

/** @param {Node} node @returns {node is Element} */
const isIcon = node => node instanceof Element && !node.textContent?.trim() &&
  (node.matches(iconSelector) || node.querySelector(iconSelector) !== null);

/** @param {Element} icon */
const iconName = icon => (icon.matches(iconSelector) ? icon : (icon.querySelector(iconSelector) ?? icon)).getAttribute('class') ?? 'icon';

/** @param {Iterable<Node>} nodes */
const iconsAmong = nodes => [...nodes].filter(isIcon).map(iconName).join(' ');

/** @param {MutationRecord[]} records */
function noteLooks(records) {
  for (const baseline of baselines.values()) {
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of records) {
      if (!(target instanceof Element) || (baseline.size >= maxBaselineSize && !baseline.has(target))) continue;
      const name = attributeName ?? 'icon';
      if (attributeName ? !watchedAttribute.test(name) : ![...addedNodes, ...removedNodes].some(isIcon)) continue;
      const was = baseline.get(target) ?? new Map();
      if (was.has(name)) continue;
      const added = new Set(records.flatMap(record => (!attributeName && record.target === target ? [...record.addedNodes] : [])));
      was.set(name, attributeName ? (oldValue ?? '')
        : iconsAmong([...target.childNodes, ...removedNodes].filter(node => !added.has(node))));
      baseline.set(target, was);
    }
  }
}

// A page that draws a control anew gives it its new class from the start.
redrawListeners.push((old, successor) => {
  for (const baseline of baselines.values()) {
    const was = baseline.get(old)?.get('class') ?? old.getAttribute('class') ?? '';
    const hasChanged = was !== (successor.getAttribute('class') ?? '');
    if (hasChanged && baseline.size < maxBaselineSize) baseline.set(successor, new Map([['class', was]]));
  }
});

const looksObserver = new MutationObserver(noteLooks);

/** What a canvas draws cannot be compared, so using one counts as a change. @param {MouseEvent} event */
function noteCanvasUse(event) {
  const canvas = baselines.size && document.elementsFromPoint(event.x, event.y).slice(0, 3).find(under => under.localName === 'canvas');
  if (canvas) for (const baseline of baselines.values()) baseline.set(canvas, new Map([['canvas', '']]));
}

addEventListener('pointerup', noteCanvasUse, true);
addEventListener('wheel', noteCanvasUse, { capture: true, passive: true });

/** Begins a comparison, or begins it again. @param {string} name @param {Node[]} [roots] */
export function watchLooks(name, roots = shadowRootsIn(document)) {
  noteLooks(looksObserver.takeRecords());
  baselines.set(name, new Map());
  for (const root of [document, ...roots]) {
    looksObserver.observe(root, { subtree: true, childList: true, attributes: true, attributeOldValue: true });
  }
}

const motionProperty = /^(animation|transition|will-change)/;
const movingRules = selectorSearch(rule => [...rule.style].some(name => motionProperty.test(name)) && rule.selectorText);
const movedProperty = /^(opacity|transform|translate|scale|rotate)/;
const paintingRules =
  selectorSearch(rule => [...rule.style].some(name => !motionProperty.test(name) && !movedProperty.test(name)) && rule.selectorText);

/** Whether all that the style sheets do with a class is to animate. @param {string} name */
function onlyAnimates(name) {
  const names = (/** @type {string} */ selector) => selector.split(/[^\w.\\-]|(?=\.)/).includes('.' + CSS.escape(name));
  return movingRules().some(names) && !paintingRules().some(names);
}

/** The words that came (+) and went (−). @param {string} was @param {string} now @param {RegExp} between */
function wordChanges(was, now, between) {
  const [before, after] = [was, now].map(text => text.split(between).map(squeeze).filter(word => word && !transientState.test(word)));
  return [...after.filter(word => !before.includes(word)).map(word => '+' + word), ...before.filter(word => !after.includes(word))
    .map(word => '−' + word)];
}

/** @param {Element} element @param {string} name @param {string} was */
function describeLook(element, name, was) {
  if (name === 'canvas') return 'perhaps redrawn; try screenshot';
  const now = name === 'icon' ? iconsAmong(element.childNodes) : (element.getAttribute(name) ?? '');
  if (name === 'class' || name === 'icon') return wordChanges(was, now, /\s+/).filter(change => !onlyAnimates(change.slice(1))).join(' ');
  // Most inline styles lay things out.
  if (name === 'style') {
    return wordChanges(was, now, /;/)
      .filter(rule => /^.(display|visibility|color|background|text-decoration|font-weight|fill)/.test(rule)).join(' ');
  }
  if (name === 'hidden') return element.hasAttribute(name) ? 'set' : 'unset';
  return now === was ? '' : /^(aria|data)-/.test(name) ? now || 'unset' : 'changed';
}

/** What looks different since a comparison began. @param {string} name */
export function changedLooks(name) {
  noteLooks(looksObserver.takeRecords());
  return [...(baselines.get(name) ?? [])].flatMap(([element, attributes]) => {
    // An icon that has just been hidden still counts as a change of its parent.
    const seen = element.checkVisibility() || (isIcon(element) && element.parentElement?.checkVisibility());
    const changes = seen ? [...attributes].map(([attribute, was]) => [attribute, describeLook(element, attribute, was)])
      .filter(([, change]) => change) : [];
    return changes.length ? [{ element, change: changes.map(change => change.join(' ')).join(', ') }] : [];
  });
}

/** One entry for each control or row that looks different. A state is what a class such as "selected" suggests. @param {string} name */
function listLooks(name) {
  /** @type {Map<Element, string>} */
  const owners = new Map();
  for (const { element, change } of changedLooks(name)) {
    const owner = closestFlat(element, outer => isControl(outer) || outer.localName === 'canvas' ||
      (outer instanceof HTMLElement && outer.textContent?.trim())) ?? element;
    owners.set(owner, [owners.get(owner), change].filter(Boolean).join(', '));
  }
  return [...owners].slice(0, 50).map(([owner, change]) => ({
    role: roleOf(owner) || 'text',
    name: shorten(nameOf(owner) || squeeze(seenText(owner)), 2000),
    change,
    isState: stateWord.test(change) && !change.includes('aria-'),
  }));
}

exposeActions({
  /** @param {{name: string}} request */
  watchLooks: ({ name }) => surveyed(roots => void watchLooks(name, roots)),
  /** @param {{name: string}} request */
  listLooks: ({ name }) => surveyed(() => listLooks(name)),
});
