// Lets a ref outlive a redraw: its key goes to the new element if that is surely the same control, of the same record.

import { lineageOf } from './dom.js';
import { keys, moveKey } from './keys.js';
import { closestNode, flagClickable, flagControl, flagFloating, flagRecord, isField, leavesOf, wordsOf } from './nodes.js';
import { recordAround } from './records.js';
import { rememberRows, rowText, shownRecord } from './reuse.js';
import { isTextField, isToggle } from './roles.js';
/** @import { Model } from './model.js' */
/** @import { PageNode } from './nodes.js' */

/** The model that the agent saw last. Its elements are kept, so that they can be compared after they have gone. @type {Model | undefined} */
let lastShown;

/** What is told of each control that has been drawn anew. @type {((old: Element, heir: Element) => void)[]} */
export const redrawListeners = [];

/** Notes that refs now stand for the controls of this model, in the records that they have now. @param {Model} model */
export function rememberShown(model) {
  lastShown = model;
  rememberRows(model.controls);
}

/** @param {PageNode} control */
const nameKey = control => [control.role, control.facts.element?.localName, wordsOf(control), control.guess].join('\n');

/** Text without its counts. A number that ends a name, as in "Order 17", is none. @param {PageNode} text */
function withoutCounts(text) {
  const counts = text.facts.parent?.role === 'heading' ? /^\d+|\(\d+\)/g : /(?<![\p{L}#\d][ -]?)\d+|\d+(?= \p{Ll})/gu;
  return (text.name ?? '').replace(counts, '#');
}

/** @param {PageNode} node */
const isRegion = node => /^(main|dialog|alertdialog|navigation|complementary)$/.test(node.role) || !node.facts.parent;

/** @param {PageNode} control */
const regionOf = control => /** @type {PageNode} */ (closestNode(control.facts.parent, isRegion));

/** Whether a control is an entry of the site's menu, which is the same whatever the page shows. @param {PageNode} control @param {Model} model */
function isInMenu(control, model) {
  const region = regionOf(control);
  if (region.role === 'navigation') return true;
  return control.role !== 'button' && !isField(control) && control.facts.series !== undefined && control.facts.series.length > 1 &&
    (region.role === 'complementary' || (!region.facts.parent && model.hasMain)) && !closestNode(control, outer => outer.is(flagFloating));
}

/**
 * What says which thing a region is about: its texts and its fields, less its lists and its passing messages.
 * @param {PageNode} node @returns {PageNode[]}
 */
function subjectOf(node) {
  if (node.role === 'text' || isField(node)) return [node];
  const isAside = (/** @type {PageNode} */ child) => (child.is(flagRecord) && child.facts.controls > child.facts.fields) ||
    child.is(flagControl | flagClickable | flagFloating) || /^(alert|status|log|timer|navigation)$/.test(child.role);
  return (node.children ?? []).filter(child => isField(child) || !isAside(child) || child.facts.fields > 1).flatMap(subjectOf);
}

/** @param {PageNode} field */
const typedText = field => (field.facts.element && isTextField(field.facts.element) && !isToggle(field.facts.element) ? field.facts.element.value : '');

/** Whether a region still has all that it had. It may have more, and fields may have been emptied. @param {PageNode} was @param {PageNode} now */
function isSameSubject(was, now) {
  const [before, after] = [subjectOf(was), subjectOf(now)];
  const texts = new Set(after.filter(node => node.role === 'text').map(withoutCounts));
  // A field that has gone still holds what was last typed in it.
  const typed = Map.groupBy(before.filter(isField), field => field.name);
  return before.every(node => node.role !== 'text' || texts.has(withoutCounts(node))) && after.filter(isField).every(field =>
    !typedText(field) || (typed.get(field.name)?.some(old => typedText(old) === typedText(field)) ?? true));
}

/** The numbers in the data of an element and of those around it, which often say whose it is. @param {Element} element */
const idsAround = element => lineageOf(element, 4).flatMap(outer => [...outer.attributes])
  .filter(({ name, value }) => /^(data-|onclick$|action$)/.test(name) && /\d/.test(value)).map(({ value }) => value).sort();

/**
 * The one control of a model that is the same as one of the last that was shown.
 * @param {PageNode} old @param {Model} shown @param {Model} model
 * @param {{before: Map<string, PageNode[]>, after: Map<string, PageNode[]>, subjects: Map<PageNode, Map<PageNode, boolean>>}} known
 */
function successorOf(old, shown, model, { before, after, subjects }) {
  const element = /** @type {Element} */ (old.facts.element);
  const record = recordAround(old) && shownRecord(element);
  const isSameRecord = (/** @type {PageNode} */ other) => (record
    ? rowText(lineageOf(other.facts.element ?? null, record.depth + 1).at(-1) ?? element) === record.text : !recordAround(other));
  const namesakes = (before.get(nameKey(old)) ?? []).filter(other => !record || shownRecord(other.facts.element)?.text === record.text);
  const heirs = (after.get(nameKey(old)) ?? []).filter(other => !record || isSameRecord(other));
  const [heir] = heirs;
  if (namesakes.length !== 1 || heirs.length !== 1 || heir.url !== old.url || keys.has(/** @type {Element} */ (heir.facts.element))) return undefined;
  if ((old.url && !/^(#?$|javascript:)/.test(old.url)) || (isInMenu(old, shown) && isInMenu(heir, model))) return heir;
  const [was, now] = [regionOf(old), regionOf(heir)];
  const judged = subjects.get(was) ?? new Map();
  if (!judged.has(now)) subjects.set(was, judged.set(now, was.role === now.role && was.name === now.name && isSameSubject(was, now)));
  const ids = record ? [] : idsAround(element);
  const hasSameIds = ids.every(id => idsAround(/** @type {Element} */ (heir.facts.element)).includes(id));
  return isSameRecord(heir) && shown.address === model.address && judged.get(now) && hasSameIds ? heir : undefined;
}

/** Gives the keys of controls that have gone to those that were drawn in their place. @param {Model} model */
export function carryKeys(model) {
  const shown = lastShown;
  const gone = shown?.controls.filter(({ facts: { element } }) => element && !element.isConnected && keys.has(element)) ?? [];
  if (!shown || !gone.length) return;
  const known = { before: Map.groupBy(shown.controls, nameKey), after: Map.groupBy(model.controls, nameKey), subjects: new Map() };
  const pairs = gone.map(old => ({ old, heir: successorOf(old, shown, model, known) }));
  for (const { old, heir } of pairs) {
    if (!heir?.facts.element || !old.facts.element) continue;
    moveKey(old.facts.element, heir.facts.element);
    for (const listener of redrawListeners) listener(old.facts.element, heir.facts.element);
    old.facts.element = heir.facts.element;
  }
  rememberRows(pairs.flatMap(({ heir }) => heir ?? []));
}

/** @param {PageNode} node @returns {string} */
const pathOf = ({ facts }) => (facts.parent ? `${pathOf(facts.parent)}/${facts.index}` : '');

/**
 * The control that stands where one stood before an action on it, which may have changed its text.
 * This is for reading the outcome, and for going on with that one action. No ref follows it.
 * @param {PageNode} old @param {Model} earlier @param {Model} model
 */
export function counterpartOf(old, earlier, model) {
  const element = /** @type {Element} */ (old.facts.element);
  const isKin = (/** @type {PageNode} */ { facts }) => facts.element?.localName === element.localName &&
    facts.element.classList[0] === element.classList[0];
  const [before, after] = [earlier.controls.filter(isKin), model.controls.filter(isKin)];
  const leadOf = (/** @type {PageNode} */ node) => {
    const record = recordAround(node.facts.parent);
    return record && leavesOf(record).find(leaf => leaf.role === 'text' || leaf.role === 'link')?.name;
  };
  const lone = (/** @type {(node: PageNode) => unknown} */ mark) => {
    const [was, now] = [before, after].map(nodes => nodes.filter(node => mark(node) === mark(old)));
    return mark(old) && was.length === 1 && now.length === 1 ? now[0] : undefined;
  };
  const labelOf = (/** @type {PageNode} */ node) => (isField(node) ? node.name : undefined);
  const inPlace = () => {
    const found = before.length === after.length ? after[before.indexOf(old)] : after.find(node => pathOf(node) === pathOf(old));
    return found && leadOf(found) === leadOf(old) && labelOf(found) === labelOf(old) ? found : undefined;
  };
  return lone(node => node.facts.element?.id) ?? lone(labelOf) ?? lone(node => leadOf(node) && `${leadOf(node)}\n${labelOf(node)}`) ?? inPlace();
}
