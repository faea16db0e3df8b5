// Gives each field the label that a person reads for it, where the markup ties none to it.

import { turnIntoList } from './capture.js';
import { displayOf, selectBehind } from './choices.js';
import { textAlongside, titleAbove } from './columns.js';
import { isClipped, isVisible, lineageOf } from './dom.js';
import { isBackingSelect } from './drawn.js';
import { listOpeners } from './dropdowns.js';
import { labelsOf, nameFrom, nameOf } from './names.js';
import { elementNear, fieldBox, isLabelElement, isWords, labelAround, maxGroupLeaves } from './nearby.js';
import {
  closestNode, dropAbsorbed, flagByColumn, flagFrame, flagPopup, flagReadLabel, isField, leavesOf, nodesIn, toggleRoles,
} from './nodes.js';
import { hasAuthorName } from './roles.js';
import { squeeze } from './text.js';
/** @import { PageNode } from './nodes.js' */

/** The label of a hidden field that an editor or a list is drawn in place of. @param {Element} element */
function labelOfOriginal(element) {
  const isHidden = (/** @type {Element} */ field) => !isVisible(field) || isClipped(field) || isBackingSelect(field);
  for (const outer of lineageOf(element, 7)) {
    const original = [outer.previousElementSibling, outer.nextElementSibling].find(sibling =>
      sibling?.matches('textarea, select, input:not([type=file], [type=checkbox], [type=radio])') && isHidden(sibling));
    if (original && labelsOf(original).length) return labelsOf(original)[0];
    if ((outer.parentElement?.childElementCount ?? 0) > maxGroupLeaves || outer.parentElement?.querySelector('label')) break;
  }
  return undefined;
}

/** The text of a label element that is near a field, or else its words. @param {Element} label @param {PageNode} field */
function textOfLabel(label, field) {
  const around = closestNode(field, group => group.facts.outer?.contains(label));
  const near = around && around.facts.leaves < 100 ? leavesOf(around) : [];
  const texts = near.filter(leaf => isWords(leaf) && label.contains(elementNear(leaf)));
  return texts.length === 1 ? texts[0] : squeeze(label.textContent);
}

/** What a person reads as a field's label: a text of the page, or words that stay where they are. @param {PageNode} field */
function findLabel(field) {
  const title = titleAbove(field, fieldBox(field));
  if (title && typeof title === 'string') field.mark(flagByColumn);
  return title ?? labelAround(field, field) ?? textAlongside(field);
}

/** Takes out what a list shows around its field for filtering: its value, which is on its line, or its placeholder. */
function absorbDisplay(/** @type {PageNode} */ list) {
  const display = displayOf(elementNear(list));
  const around = closestNode(list.facts.parent, group => group.facts.leaves > 1);
  const texts = around && around.facts.leaves <= maxGroupLeaves ? leavesOf(around).filter(leaf => leaf.role === 'text') : [];
  for (const text of texts.filter(each => display.contains(each.facts.ends?.[0] ?? null) && !isLabelElement(each))) {
    if (list.value && !list.value.includes(text.name ?? '')) continue;
    if (!list.value) list.placeholder = text.name;
    text.facts.absorbed = true;
  }
}

/** Whether the author has named a field, by ARIA or a label element. @param {Element} element */
const hasOwnName = element => hasAuthorName(element) || labelsOf(element).some(label => /[\p{L}\p{N}]/u.test(label.textContent ?? ''));

/** Takes out the texts beside a field that are its label, which its name repeats. @param {PageNode} field */
function absorbOwnLabel(field) {
  const around = closestNode(field.facts.parent, group => group.facts.leaves > 1);
  if (!around || around.facts.leaves > 8) return;
  const [labels, name] = [labelsOf(elementNear(field)), squeeze(field.name)];
  const texts = leavesOf(around).filter(leaf => leaf.role === 'text' && !leaf.facts.absorbed && name.includes(leaf.name ?? ''));
  const pieces = texts.filter(text => labels.some(label => label.contains(elementNear(text))));
  for (const text of pieces.length ? pieces : texts.filter(each => each.name === name).slice(0, 1)) text.facts.absorbed = true;
}

/** Names a field by its label, and returns the text that it has taken for that. @param {PageNode} field */
function labelField(field) {
  const element = elementNear(field);
  const native = field.role === 'combobox' && element.localName !== 'select' ? selectBehind(element) : undefined;
  // Some widgets name themselves by their choice.
  const isAuthored = hasOwnName(element) && !(native && field.name === field.value);
  if (isAuthored && field.facts.mayBeList && (labelsOf(element).length || element.matches(listOpeners))) turnIntoList(field);
  if (isAuthored) absorbOwnLabel(field);
  // The name that an editor gives itself is the same for each of its kind.
  const isEditor = field.is(flagFrame) || (field.role === 'textbox' && !element.matches('input'));
  if (isAuthored && (!isEditor || labelsOf(element).length)) return undefined;
  const mayReplace = element.localName !== 'select' && !toggleRoles.has(field.role);
  const original = native ? labelsOf(native)[0] : mayReplace ? labelOfOriginal(element) : undefined;
  const found = (original && textOfLabel(original, field)) || (native && nameOf(native)) ||
    (field.is(flagFrame) ? undefined : findLabel(field));
  const text = typeof found === 'object' ? found : undefined;
  const label = (typeof found === 'object' ? found.name : found)?.replace(/\s*[:：]$/, '');
  if (!label) return undefined;
  // A button with an arrow may open a menu of actions, whatever stands before it.
  const isButton = field.facts.mayBeList && field.role === 'button' && !element.matches(listOpeners) && !(text && isLabelElement(text));
  if (isAuthored || isButton || field.is(flagFrame)) return void (field.label = label);
  if (field.facts.mayBeList) turnIntoList(field);
  if (text) text.facts.absorbed = true;
  field.placeholder = squeeze(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder')) || field.placeholder;
  field.name = label;
  field.mark(flagReadLabel);
  return text;
}

/** Puts a field where its label stood, so that a note between them follows it. @param {PageNode} field @param {PageNode} text */
function takePlaceOf(field, text) {
  const shared = closestNode(text, group => closestNode(field, outer => outer === group));
  const [from, to] = [field, text].map(node => closestNode(node, outer => outer.facts.parent === shared));
  const siblings = shared?.children ?? [];
  if (!from || !to || shared?.role === 'row' || from.facts.index < to.facts.index) return;
  const passed = siblings.slice(to.facts.index, from.facts.index);
  if (passed.length <= 3 && !passed.some(node => node.facts.controls)) siblings.splice(to.facts.index, passed.length + 1, from, ...passed);
}

/** The label of a button that opens a list, whose name may have the choice in it as well: "Shelf, Select a shelf". */
function labelOpener(/** @type {PageNode} */ opener) {
  const button = elementNear(opener);
  const root = /** @type {Document | ShadowRoot} */ (button.getRootNode());
  const naming = (button.getAttribute('aria-labelledby') ?? '').split(/\s+/).flatMap(id => root.getElementById(id) ?? []);
  const [label] = [...naming.filter(source => !button.contains(source)), ...labelsOf(button)];
  const words = label && nameFrom(label, button);
  if (words && words !== opener.name) opener.label = words;
}

/** Labels the fields of a model. tally must have run on it. @param {PageNode} root */
export function readLabels(root) {
  const isOuterList = (/** @type {PageNode} */ node) =>
    node.facts.mayBeList && !closestNode(node.facts.parent, outer => outer.facts.mayBeList);
  const fields = nodesIn(root, node => isField(node) || isOuterList(node) || node.is(flagFrame));
  const filters = fields.filter(field => field.role === 'combobox' && elementNear(field).matches('input[role]'));
  if (filters.length) {
    filters.forEach(absorbDisplay);
    dropAbsorbed(root);
  }
  nodesIn(root, node => node.role === 'button' && node.is(flagPopup)).forEach(labelOpener);
  const texts = fields.map(labelField);
  texts.forEach((text, i) => text && takePlaceOf(fields[i], text));
  if (fields.length) dropAbsorbed(root);
}
