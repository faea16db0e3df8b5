// Gives each field the label that a person reads for it, where the markup ties none to it.

import { turnIntoList } from './capture.js';
import { selectBehind } from './choices.js';
import { columnHeader } from './columns.js';
import { surfaceOf } from './controls.js';
import { isClipped, isVisible, lineageOf, shareALine, styleOf } from './dom.js';
import { isMereStore } from './drawn.js';
import { listOpeners } from './dropdowns.js';
import { labelsOf, nameOf } from './names.js';
import {
  cellRoles, closestNode, dropAbsorbed, flagByColumn, flagClickable, flagFrame, flagReadLabel, isField, isLeaf, isOperable, leavesOf,
  nodesIn, tickRoles, wordsOf,
} from './nodes.js';
import { oncePerPass } from './pass.js';
import { hasAuthorName } from './roles.js';
import { squeeze } from './text.js';
/** @import { PageNode } from './nodes.js' */

/** How far a label is looked for: in boxes around the field, and in pixels from it. */
const maxLevels = 4, maxGap = 60, maxGroupLeaves = 12;
const maxLabelLength = 120, maxShortLabel = 60;
/** Above this size in pixels, text is a title. */
const maxLabelFont = 18;

/** @param {PageNode} node */
const isWords = node => node.role === 'text' && /\p{L}/u.test(node.name ?? '');

/** @param {PageNode} node */
const elementNear = node => /** @type {Element} */ (closestNode(node, outer => outer.facts.element)?.facts.element);

/** @param {PageNode} text */
const isLabelElement = text => Boolean(text.facts.element?.closest('label, legend, dt, th'));

/** @param {PageNode} field */
const fieldBox = field => (surfaceOf(elementNear(field)) ?? elementNear(field)).getBoundingClientRect();

/** The ids of the elements that ARIA takes names from. */
const namingIds = oncePerPass(() =>
  new Set([...document.querySelectorAll('[aria-labelledby]')].flatMap(named => named.getAttribute('aria-labelledby')?.split(/\s+/) ?? [])));

/** Whether the markup ties a text to some control. @param {PageNode} text */
function namesAnother({ role, facts: { element } }) {
  const control = role === 'text' && element?.closest('label')?.control;
  return Boolean(control && surfaceOf(control)) || (role === 'text' && element !== undefined && namingIds().has(element.id) && !element.matches('legend'));
}

/** The texts on one side of a node, in the page's order, up to the next field, heading or named control. */
function textsBeside(/** @type {PageNode} */ node, /** @type {1 | -1} */ step) {
  const siblings = node.facts.parent?.children ?? [];
  /** @type {PageNode[][]} */
  const run = [];
  for (let i = node.facts.index + step; siblings[i] && run.length < 4; i += step) {
    const sibling = siblings[i];
    const leaves = sibling.facts.leaves > 8 || sibling.facts.fields ? undefined : leavesOf(sibling);
    const isApart = !leaves || leaves.some(leaf => leaf.facts.absorbed || namesAnother(leaf) || (isOperable(leaf) && /\p{L}/u.test(leaf.facts.element?.textContent ?? '') &&
      !leaf.guess)) || nodesIn(sibling, inner => inner.role === 'heading' || (isOperable(inner) && !isLeaf(inner))).length;
    if (isApart) break;
    if (leaves.some(isWords)) run.push(leaves.filter(isWords));
  }
  return step < 0 ? run.reverse() : run;
}

/** Of the texts before a field, the one that is its label and not a note on it. @param {PageNode[][]} run */
function labelAmong(run) {
  const [nearest, earlier] = [run.at(-1) ?? [], run.at(-2)];
  const marked = run.slice(-2).flat().findLast(isLabelElement);
  if (marked || nearest.length > 2) return marked;
  const isNote = (/** @type {string} */ text) => text.length > maxShortLabel || /[.。]$/.test(text);
  const [text] = nearest;
  if (!earlier || nearest.length > 1 || earlier.length > 1) return text;
  const sizeOf = (/** @type {PageNode} */ each) => parseFloat(styleOf(elementNear(each)).fontSize);
  return isNote(text.name ?? '') || (sizeOf(text) < sizeOf(earlier[0]) && !isTitle(earlier[0])) ? earlier[0] : text;
}

/** @param {PageNode} text */
const isTitle = text => Boolean(text.facts.element) && parseFloat(styleOf(elementNear(text)).fontSize) > maxLabelFont;

/** Whether a text stands above or beside a field. @param {PageNode} text @param {PageNode} field @param {boolean} alone */
function standsBy(text, field, alone) {
  if (!text.facts.element) return true;
  const [words, box] = [text.facts.element.getBoundingClientRect(), fieldBox(field)];
  const gap = Math.max(words.left - box.right, box.left - words.right);
  if (shareALine(words, box)) return alone || gap < 4 * maxGap;
  return words.top < box.top && (alone || gap < 0) && box.top - words.bottom < (alone ? 2 : 1) * maxGap;
}

/** Whether a field says something of itself, as by a placeholder. @param {PageNode} field */
const goesByItself = field => field.facts.mayBeList || (Boolean(field.name) && !field.attrs?.includes('type=file'));

/** Whether a text is sure enough to go before a placeholder. @param {PageNode} text @param {PageNode} holder What has the field. */
function beatsPlaceholder(text, holder) {
  if (isLabelElement(text)) return true;
  const words = text.name ?? '';
  const next = holder.facts.parent?.children?.[holder.facts.index + 1];
  const [below] = next ? leavesOf(next) : [];
  // Above a stack of fields, it is the title of them all.
  const headsStack = below && isField(below) && !tickRoles.has(below.role) && !shareALine(fieldBox(below), fieldBox(leavesOf(holder)[0]));
  return words.length <= maxShortLabel && !/^\d|[.!。]$/.test(words) && !isTitle(text) && !headsStack;
}

/** Whether the boxes in a group have their words after them. @param {PageNode} holder @param {PageNode[]} before @param {PageNode[]} after */
function wordsFollow(holder, before, after) {
  const siblings = holder.facts.parent?.children ?? [];
  const last = siblings.findLast(sibling => sibling.facts.fields) ?? holder;
  if (last !== holder) return textsBeside(last, 1).length > 0;
  const isAbove = before.length > 0 && before[0].facts.element &&
    !shareALine(elementNear(before[0]).getBoundingClientRect(), fieldBox(leavesOf(holder).find(isField) ?? holder));
  // Between "Sound" and "On", it is the longer.
  return !before.length || isAbove || (!before.some(isLabelElement) && wordsOf(after[0]).length > wordsOf(before[0]).length);
}

/**
 * The text that labels a field among the siblings of what holds it; null if there are words before it that are no label.
 * @param {PageNode} field @param {PageNode} holder
 */
function textAt(field, holder) {
  const alone = holder.facts.parent?.facts.fields === holder.facts.fields;
  const [before, after] = [textsBeside(holder, -1), textsBeside(holder, 1)];
  const isTick = tickRoles.has(field.role);
  // A box beside many texts selects a row.
  if (isTick && after.length && wordsFollow(holder, before.at(-1) ?? [], after[0])) {
    const isBeside = !after[0][0].facts.element || shareALine(elementNear(after[0][0]).getBoundingClientRect(), fieldBox(field));
    if (isBeside) return after.flat().length < 3 ? after[0][0] : null;
  }
  const text = alone && before.flat().length > 3 && !before.flat().some(isLabelElement) && holder.facts.parent?.role !== 'main' &&
    shareALine(elementNear(before[0][0]).getBoundingClientRect(), fieldBox(field)) ? undefined : labelAmong(before);
  if (text && (text.name ?? '').length <= maxLabelLength && standsBy(text, field, alone) && (!goesByItself(field) || beatsPlaceholder(text, holder))) {
    return text;
  }
  // A label that floats over its field comes after it.
  const [floating] = alone && !before.length ? after.flat() : [];
  const place = floating?.facts.element?.getBoundingClientRect();
  const box = fieldBox(field);
  if (place && place.top < box.top + box.height / 2 && place.left < box.left + box.width / 3 && place.right > box.left) return floating;
  return before.length ? null : undefined;
}

/** The label of a hidden field that an editor or a list is drawn in place of. @param {Element} element */
function labelOfOriginal(element) {
  const isHidden = (/** @type {Element} */ field) => !isVisible(field) || isClipped(field) || isMereStore(field);
  for (const outer of lineageOf(element, 7)) {
    const original = [outer.previousElementSibling, outer.nextElementSibling].find(sibling =>
      sibling?.matches('textarea, select, input:not([type=file], [type=checkbox], [type=radio])') && isHidden(sibling));
    if (original && labelsOf(original).length) return labelsOf(original)[0];
    if (outer.parentElement?.querySelector('label')) break;
  }
  return undefined;
}

/** The text of a label element that is near a field, or else its words. @param {Element} label @param {PageNode} field */
function textOfLabel(label, field) {
  const around = closestNode(field, group => group.facts.outer?.contains(label));
  const texts = around && around.facts.leaves < 100 ? leavesOf(around).filter(leaf => isWords(leaf) && label.contains(elementNear(leaf))) : [];
  return texts.length === 1 ? texts[0] : squeeze(label.textContent);
}

/** The field just before another on its line, if that has read a label. @param {PageNode} field @param {PageNode} holder What has it. */
function labelledBefore(field, { facts: { parent, index } }) {
  const earlier = parent?.children?.slice(Math.max(0, index - 2), index).flatMap(leavesOf).findLast(isField);
  return earlier?.is(flagReadLabel) && !tickRoles.has(earlier.role) && shareALine(fieldBox(earlier), fieldBox(field)) ? earlier : undefined;
}

/** Whether the text before a group would be a field's label: it is the first on the group's one line of fields. */
function leadsGroup(/** @type {PageNode} */ field, /** @type {PageNode} */ group) {
  if (group.facts.leaves > maxGroupLeaves || (group.role && !cellRoles.has(group.role) && !group.is(flagClickable))) return false;
  const fields = leavesOf(group).filter(other => other === field || isField(other));
  return fields.length < 2 ||
    (fields[0] === field && !tickRoles.has(field.role) && fields.every(other => shareALine(fieldBox(other), fieldBox(field))));
}

/** What a person reads as a field's label: a text of the page, or words that stay where they are. @param {PageNode} field */
function findLabel(field) {
  const column = columnHeader(field, fieldBox(field));
  if (column) field.mark(flagByColumn);
  if (column !== undefined) return column;
  const isTick = tickRoles.has(field.role);
  for (let holder = field, level = 0; holder.facts.parent && level < maxLevels; holder = holder.facts.parent, level++) {
    const group = holder.facts.parent;
    const text = textAt(field, holder);
    if (text) return text;
    // The parts of a date share a label. A unit beside an amount only answers to it.
    const earlier = !isTick && labelledBefore(field, holder);
    if (earlier) return earlier.role === field.role ? earlier.name : void (field.label = earlier.name);
    if (group.name && /^(group|radiogroup)$/.test(group.role) && !goesByItself(field) && !isTick) return group.name;
    if (text === null || !leadsGroup(field, group)) break;
  }
  return undefined;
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
  const mayReplace = element.localName !== 'select' && !tickRoles.has(field.role);
  const original = native ? labelsOf(native)[0] : mayReplace ? labelOfOriginal(element) : undefined;
  const found = (original && textOfLabel(original, field)) || (native && nameOf(native)) || (field.is(flagFrame) ? undefined : findLabel(field));
  const text = typeof found === 'object' ? found : undefined;
  const label = (typeof found === 'object' ? found.name : found)?.replace(/\s*[:：]$/, '');
  if (!label) return undefined;
  // A button with an arrow may open a menu of actions, whatever stands before it.
  const isButton = field.facts.mayBeList && field.role === 'button' && !element.matches(listOpeners) && !(text && isLabelElement(text));
  if (isAuthored || isButton || field.is(flagFrame)) return void (field.label = label);
  if (field.facts.mayBeList) turnIntoList(field);
  if (text) text.facts.absorbed = true;
  field.placeholder = squeeze(element.getAttribute('placeholder') ?? element.getAttribute('aria-placeholder')) || undefined;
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

/** Labels the fields of a model that has been tallied. @param {PageNode} root */
export function readLabels(root) {
  const fields = nodesIn(root, node => isField(node) || node.facts.mayBeList || node.is(flagFrame));
  const texts = fields.map(labelField);
  texts.forEach((text, i) => text && takePlaceOf(fields[i], text));
  if (fields.length) dropAbsorbed(root);
}
