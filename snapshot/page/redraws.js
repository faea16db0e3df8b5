// Lets a ref outlive a redraw: its key goes to the new element if that is surely the same control, of the same record.

import { lineageOf } from './dom.js';
import { keys, moveKey } from './keys.js';
import {
  closestNode, flagClickable, flagControl, flagFloating, flagRecord, isField, isOperable, leavesOf, nodesIn, wordsOf,
} from './nodes.js';
import { recordAround } from './records.js';
import { rememberRows, rowText, shownRecord } from './reuse.js';
import { isTextField, isToggle } from './roles.js';
/** @import { Model } from './model.js' */
/** @import { PageNode } from './nodes.js' */

/** The model that the agent saw last. It keeps its elements, to be compared after they have gone. @type {Model | undefined} */
let lastShown;

/** Called for each control that a redraw has replaced. @type {((old: Element, successor: Element) => void)[]} */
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

/** Whether a control is in the site's menu, which is the same on every view. @param {PageNode} control @param {Model} model */
function isInMenu(control, model) {
  const region = regionOf(control);
  if (region.role === 'navigation') return true;
  const isEntry = control.role !== 'button' && !isField(control) && (control.facts.series?.length ?? 0) > 1;
  const isOutsideMain = region.role === 'complementary' || (!region.facts.parent && model.hasMain);
  return isEntry && isOutsideMain && !closestNode(control, outer => outer.is(flagFloating));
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
const typedText = ({ facts: { element } }) => (element && isTextField(element) && !isToggle(element) ? element.value : '');

/** Whether a region has all that it had. It may have more, and emptied fields. @param {PageNode} was @param {PageNode} now */
function isSameSubject(was, now) {
  const [before, after] = [subjectOf(was), subjectOf(now)];
  const texts = new Set(nodesIn(now, node => node.role === 'text' && !closestNode(node, isOperable)).map(withoutCounts));
  // A field that has gone still holds what was last typed in it.
  const typed = Map.groupBy(before.filter(isField), field => field.name);
  return before.every(node => node.role !== 'text' || texts.has(withoutCounts(node))) && after.filter(isField).every(field =>
    !typedText(field) || (typed.get(field.name)?.some(old => typedText(old) === typedText(field)) ?? true));
}

/** The numbers in the data of an element and of those around it, which often say whose it is. @param {Element} element */
const idsAround = element => lineageOf(element, 4).flatMap(outer => [...outer.attributes])
  .filter(({ name, value }) => /^(data-|onclick$|action$)/.test(name) && /\d/.test(value)).map(({ value }) => value);

/** @param {PageNode} control */
const elementBehind = control => /** @type {Element} */ (control.facts.element);

/** What the fields of a control's record hold. Rows that are only numbered differ in nothing else. */
const valuesAbove = (/** @type {PageNode} */ control, /** @type {number} */ depth) =>
  [...lineageOf(elementBehind(control), depth + 1).at(-1)?.querySelectorAll('input, select, textarea') ?? []]
    .map(field => (isToggle(field) ? field.checked : Reflect.get(field, 'value'))).join('\n');

/** Pairs the controls that have gone from the model that was shown with those of a later one. */
class RedrawMatcher {
  /** The later model's controls by their name and the text so many levels above them. @type {Map<number, Map<string, PageNode[]>>} */
  byDepth = new Map();
  /** Whether a later region is about what an earlier one was. @type {Map<PageNode, Map<PageNode, boolean>>} */
  subjects = new Map();

  /** @param {Model} shown @param {Model} model */
  constructor(shown, model) {
    this.shown = shown;
    this.model = model;
    this.earlier = Map.groupBy(shown.controls, control => nameKey(control) + (this.recordOf(control)?.text ?? ''));
    this.later = Map.groupBy(model.controls, nameKey);
  }

  /** @param {PageNode} old */
  recordOf(old) {
    return recordAround(old) && shownRecord(old.facts.element);
  }

  /** The later controls with an old one's role and name, and its record's text. That may be the only record left. @param {PageNode} old */
  candidates(old) {
    const record = this.recordOf(old);
    if (!record) return this.later.get(nameKey(old)) ?? [];
    if (!this.byDepth.has(record.depth)) {
      const textAbove = (/** @type {Element} */ element) => rowText(lineageOf(element, record.depth + 1).at(-1) ?? element);
      this.byDepth.set(record.depth, Map.groupBy(this.model.controls, control => nameKey(control) + textAbove(elementBehind(control))));
    }
    return this.byDepth.get(record.depth)?.get(nameKey(old) + record.text) ?? [];
  }

  /** @param {PageNode} old @param {PageNode} successor */
  haveOneSubject(old, successor) {
    const [was, now] = [regionOf(old), regionOf(successor)];
    const judged = this.subjects.get(was) ?? new Map();
    const isSame = () => was.role === now.role && was.name === now.name && isSameSubject(was, now);
    if (!judged.has(now)) this.subjects.set(was, judged.set(now, isSame()));
    return judged.get(now) && this.shown.address === this.model.address;
  }

  /** The one later control that is the same as an old one. @param {PageNode} old */
  successorOf(old) {
    const record = this.recordOf(old);
    const [successor, rival] = recordAround(old)?.facts.isLine ? [] : this.candidates(old);
    const wasAlone = this.earlier.get(nameKey(old) + (record?.text ?? ''))?.length === 1;
    if (!successor || rival || !wasAlone || successor.url !== old.url || keys.has(elementBehind(successor))) return undefined;
    const isRealLink = old.url && !/^(#?$|javascript:)/.test(old.url);
    if (isRealLink || (isInMenu(old, this.shown) && isInMenu(successor, this.model))) return successor;
    const ids = record ? [] : idsAround(elementBehind(successor));
    const isSameRecord = record ? valuesAbove(old, record.depth) === valuesAbove(successor, record.depth)
      : !recordAround(successor) && idsAround(elementBehind(old)).every(id => ids.includes(id));
    return isSameRecord && this.haveOneSubject(old, successor) ? successor : undefined;
  }
}

/** Gives the keys of controls that have gone to those that were drawn in their place. @param {Model} model */
export function carryKeys(model) {
  const gone = lastShown?.controls.filter(old => !elementBehind(old).isConnected && keys.has(elementBehind(old))) ?? [];
  if (!lastShown || !gone.length) return;
  const matcher = new RedrawMatcher(lastShown, model);
  const pairs = gone.flatMap(old => [matcher.successorOf(old) ?? []].flat().map(successor => ({ old, successor })));
  for (const { old, successor } of pairs) {
    moveKey(elementBehind(old), elementBehind(successor));
    for (const listener of redrawListeners) listener(elementBehind(old), elementBehind(successor));
    old.facts.element = successor.facts.element;
  }
  rememberRows(pairs.map(({ successor }) => successor));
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
  const isSameKind = (/** @type {PageNode} */ { facts }) => facts.element?.localName === element.localName &&
    facts.element.classList[0] === element.classList[0];
  const [before, after] = [earlier.controls.filter(isSameKind), model.controls.filter(isSameKind)];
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
  const inRecord = (/** @type {PageNode} */ node) => leadOf(node) && `${leadOf(node)}\n${labelOf(node)}`;
  return lone(node => node.facts.element?.id) ?? lone(labelOf) ?? lone(inRecord) ?? inPlace();
}
