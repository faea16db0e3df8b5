// Finds the text that labels a field by standing above or beside it.

import { displayOf } from './choices.js';
import { hueOf } from './colours.js';
import { cellBox } from './columns.js';
import { surfaceOf } from './controls.js';
import { lineageOf, shareALine, styleOf } from './dom.js';
import {
  cellRoles, closestNode, flagClickable, flagReadLabel, isField, isOperable, leavesOf, nodesIn, rectOf, toggleRoles, wordsOf,
} from './nodes.js';
import { oncePerPass } from './pass.js';
/** @import { PageNode } from './nodes.js' */

/** How far a label is looked for: in boxes around the field, in pixels from it, and in the size of what lies between. */
export const maxLevels = 4, maxGap = 60, maxGroupLeaves = 12;
const maxLabelLength = 120, maxShortLabel = 60;
/** Above this size in pixels, text is a title. */
const maxLabelFont = 18;

/** @param {PageNode} node */
export const isWords = node => node.role === 'text' && /\p{L}/u.test(node.name ?? '');

/** @param {PageNode} node */
export const elementNear = node => /** @type {Element} */ (closestNode(node, outer => outer.facts.element)?.facts.element);

/** @param {PageNode} text */
export const isLabelElement = text => Boolean(text.facts.element?.closest('label, legend, dt, th'));

/** Where a field is drawn. A list may park its input off the page while it shows a choice. @param {PageNode} field */
export function fieldBox(field) {
  const element = elementNear(field);
  const box = (surfaceOf(element) ?? element).getBoundingClientRect();
  return field.role === 'combobox' && box.right + scrollX < 0 ? displayOf(element).getBoundingClientRect() : box;
}

/** @param {PageNode} text */
function styleOfText(text) {
  const [first] = text.facts.ends ?? [];
  return styleOf((first instanceof Element ? first : first?.parentElement) ?? elementNear(text));
}

/** @param {PageNode} text */
const sizeOf = text => parseFloat(styleOfText(text).fontSize);

/** @param {PageNode} text */
const isRed = text => hueOf(styleOfText(text).color, 60) === 'red';

/** @param {PageNode} text @param {PageNode} field */
const isOnLineOf = (text, field) => shareALine(rectOf(text), fieldBox(field));

/** Whether a field says something of itself, as by a placeholder. @param {PageNode} field */
const describesItself = field =>
  field.facts.mayBeList || (Boolean(field.is(flagReadLabel) ? field.placeholder : field.name) && !field.attrs?.includes('type=file'));

/** The ids of the elements that ARIA takes names from. */
const namingIds = oncePerPass(() =>
  new Set([...document.querySelectorAll('[aria-labelledby]')].flatMap(named => named.getAttribute('aria-labelledby')?.split(/\s+/) ?? [])));

/** Whether the markup ties a text to some control. @param {PageNode} text */
function namesAnother({ role, facts: { element } }) {
  if (role !== 'text' || !element) return false;
  const control = element.closest('label')?.control;
  return Boolean(control && surfaceOf(control)) || (namingIds().has(element.id) && !element.matches('legend'));
}

/** Whether a node keeps the texts beyond it from a field. An icon, such as one for help, does not. @param {PageNode} node */
function blocksLabel(node) {
  if (node.facts.leaves > maxGroupLeaves || node.facts.fields || node.facts.isPopup) return true;
  const isWorded = (/** @type {PageNode} */ inner) => !inner.guess && /\p{L}/u.test(inner.facts.element?.textContent ?? '');
  return nodesIn(node, inner => inner.role === 'heading' || namesAnother(inner) || (isOperable(inner) && isWorded(inner))).length > 0;
}

/** The texts of the siblings on one side of a node, in the page's order. @param {PageNode} node @param {1 | -1} step */
function textsBeside(node, step) {
  const siblings = node.facts.parent?.children ?? [];
  /** @type {PageNode[][]} */
  const run = [];
  for (let i = node.facts.index + step; siblings[i] && run.length < 4 && !blocksLabel(siblings[i]); i += step) {
    const texts = leavesOf(siblings[i]).filter(isWords);
    if (texts.length) run.push(texts);
    // A figure on a line of its own, such as a price, is no prefix, and what lies beyond it is no label.
    else if (/\d/.test(wordsOf(siblings[i])) && !shareALine(cellBox(siblings[i]), cellBox(node))) break;
  }
  return step < 0 ? run.reverse() : run;
}

/** Of the texts before a field, the one that is its label and not a note on it. @param {PageNode[][]} run */
function labelAmong(run) {
  const [nearest, earlier] = [run.at(-1) ?? [], run.at(-2)];
  const marked = run.slice(-2).flat().findLast(isLabelElement);
  if (marked || nearest.length > 2) return marked;
  const [text, name] = [nearest[0], nearest[0]?.name ?? ''];
  if (!earlier || nearest.length > 1 || earlier.length > 1 || earlier[0].facts.absorbed) return text;
  const isNote = name.length > maxShortLabel || /[.。/]$/.test(name) || isRed(text) ||
    (sizeOf(text) < sizeOf(earlier[0]) && sizeOf(earlier[0]) <= maxLabelFont);
  return isNote ? earlier[0] : text;
}

/** Whether a text stands above or beside a field. @param {PageNode} text @param {PageNode} field @param {boolean} alone */
function standsBy(text, field, alone) {
  const [words, box] = [text.facts.element?.getBoundingClientRect() ?? rectOf(text), fieldBox(field)];
  const gap = Math.max(words.left - box.right, box.left - words.right);
  if (shareALine(words, box)) return alone || gap < 4 * maxGap;
  return words.top < box.top && (alone || gap < 0) && box.top - words.bottom < (alone ? 2 : 1) * maxGap;
}

/** Gaps that differ by fewer pixels look the same. */
const sameGap = 6;

/**
 * How many pixels nearer a text is to the box above it than to the box below.
 * @param {DOMRect} over @param {DOMRect} words @param {DOMRect} under
 */
const upwardBias = (over, words, under) => (words.top < over.bottom - 1 ? -Infinity : under.top - words.bottom - (words.top - over.bottom));

/** Whether a text is a note below a field that goes by its placeholder, and no nearer to the next. */
function isNoteAbove(/** @type {PageNode} */ text, /** @type {PageNode} */ holder) {
  const { parent, index } = holder.facts;
  const [above] = parent?.children?.slice(Math.max(0, index - 2), index).flatMap(leavesOf) ?? [];
  if (!above?.name || above.is(flagReadLabel) || above.name !== elementNear(above).getAttribute('placeholder')) return false;
  return upwardBias(fieldBox(above), rectOf(text), cellBox(holder)) > -sameGap;
}

/**
 * Whether a text is so clearly a label that it wins over the placeholder.
 * @param {PageNode} text @param {PageNode} holder What has the field.
 */
function beatsPlaceholder(text, holder) {
  if (isLabelElement(text)) return true;
  const words = text.name ?? '';
  const next = holder.facts.parent?.children?.[holder.facts.index + 1];
  const [below] = next ? leavesOf(next) : [];
  // Above a stack of fields, it is the title of them all.
  const headsStack = below && isField(below) && !toggleRoles.has(below.role) && !shareALine(fieldBox(below), fieldBox(leavesOf(holder)[0]));
  const looksLikeLabel = words.length <= maxShortLabel && !/^\d|[.!。]$/.test(words) && sizeOf(text) <= maxLabelFont && !isRed(text);
  return looksLikeLabel && !headsStack && !isNoteAbove(text, holder);
}

/**
 * The first and last of the siblings that have fields of one kind, to tick or to fill, with only a text between each two.
 * @param {PageNode} holder @param {boolean} ticks
 */
function endsOfRun(holder, ticks) {
  const siblings = holder.facts.parent?.children ?? [];
  const isMember = (/** @type {PageNode | undefined} */ node) => node?.facts.fields === 1 && node.facts.leaves === 1 &&
    toggleRoles.has(leavesOf(node)[0].role) === ticks;
  return [-2, 2].map(step => {
    let { index } = holder.facts;
    while (Math.abs(index - holder.facts.index) < 100 && isMember(siblings[index + step]) && !siblings[index + step / 2].facts.controls) {
      index += step;
    }
    return siblings[index];
  });
}

/**
 * On which side the fields of a run have their words: 1 after them, -1 before them, and 0 if either could be.
 * @param {PageNode} field @param {PageNode} holder
 */
function sideOfWords(field, holder) {
  const ticks = toggleRoles.has(field.role);
  const [first, last] = endsOfRun(holder, ticks);
  const [leading, trailing] = [textsBeside(first, -1).at(-1)?.[0], textsBeside(last, 1)[0]?.[0]];
  if (!trailing) return -1;
  if (first === last) {
    if (!ticks || !isOnLineOf(trailing, field)) return -1;
    // Between "Sound" and "On", it is the longer.
    const isRival = leading && !leading.facts.absorbed && isOnLineOf(leading, field);
    return isRival && (isLabelElement(leading) || wordsOf(leading).length >= wordsOf(trailing).length) ? -1 : 1;
  }
  const [firstField, lastField] = [first, last].map(end => leavesOf(end).find(isField) ?? end);
  if (ticks) return isOnLineOf(trailing, lastField) ? 1 : -1;
  if (!leading) return describesItself(firstField) ? -1 : 1;
  if (isOnLineOf(trailing, lastField) && shareALine(fieldBox(firstField), fieldBox(lastField))) {
    // These scripts put even "from" and "to" after what they are about, as in "生年月日 [ ]年 [ ]月 [ ]日".
    if (/^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}]{1,2}$/u.test(wordsOf(trailing))) return 1;
    // Label it with the words on both sides, like its neighbour, so that the word between them is ambiguous and picks neither.
    field.label = [textsBeside(holder, -1).at(-1), textsBeside(holder, 1)[0]].flatMap(texts => texts?.map(wordsOf) ?? []).join(' ');
    return holder === first ? -1 : 0;
  }
  // In a stack, a text belongs to the field that it is nearer to.
  const between = rectOf(holder.facts.parent?.children?.[last.facts.index - 1] ?? trailing);
  const above = cellBox(holder.facts.parent?.children?.[last.facts.index - 2] ?? first);
  return upwardBias(above, between, fieldBox(lastField)) > sameGap ? 1 : -1;
}

/** Whether a text is drawn in the start of a field, as a label that floats is. @param {PageNode} text @param {PageNode} field */
function floatsOver(text, field) {
  const [words, box] = [rectOf(text), fieldBox(field)];
  return words.top < box.top + box.height / 2 && words.left < box.right && words.right > box.left;
}

/**
 * The text that labels a field among the siblings of what holds it; null if there are words beside it that are no label.
 * @param {PageNode} field @param {PageNode} holder
 */
function textAt(field, holder) {
  const alone = holder.facts.parent?.facts.fields === holder.facts.fields;
  const [before, after, side] = [textsBeside(holder, -1), textsBeside(holder, 1).flat(), sideOfWords(field, holder)];
  // A box beside many texts selects a row.
  if (side >= 0) return side && after.length < 3 ? (after[0] ?? null) : null;
  if (!before.length) return alone && after[0] && floatsOver(after[0], field) ? after[0] : undefined;
  const endsRow = before.flat().length > 3 && !before.flat().some(isLabelElement) && isOnLineOf(before[0][0], field);
  const text = endsRow ? undefined : labelAmong(before);
  const fits = text && !text.facts.absorbed && (text.name ?? '').length <= maxLabelLength && standsBy(text, field, alone);
  return fits && (!describesItself(field) || beatsPlaceholder(text, holder)) ? text : null;
}

/** The field just before another on its line, if that has read a label. @param {PageNode} field @param {PageNode} holder What has it. */
function labelledBefore(field, { facts: { parent, index } }) {
  const earlier = parent?.children?.slice(Math.max(0, index - 2), index).flatMap(leavesOf).findLast(leaf => isField(leaf) || isWords(leaf));
  if (!earlier?.is(flagReadLabel) || toggleRoles.has(earlier.role)) return undefined;
  return shareALine(fieldBox(earlier), fieldBox(field)) ? earlier : undefined;
}

/** Whether the text before a group would be a field's label: it is the first on the group's one line of fields. */
function leadsGroup(/** @type {PageNode} */ field, /** @type {PageNode} */ group) {
  if (group.facts.leaves > maxGroupLeaves || (group.role && !cellRoles.has(group.role) && !group.is(flagClickable))) return false;
  const fields = leavesOf(group).filter(other => other === field || isField(other));
  return fields.length < 2 ||
    (fields[0] === field && !toggleRoles.has(field.role) && fields.every(other => shareALine(fieldBox(other), fieldBox(field))));
}

/** Whether a group is the frame that is drawn for a bare input, with such things as a currency in it. */
function isFrameOf(/** @type {PageNode} */ field, /** @type {PageNode} */ group) {
  const [input, frame] = [elementNear(field), group.facts.element];
  if (!frame || !input.matches('input') || toggleRoles.has(field.role) || group.facts.fields > 1) return false;
  const hasBorder = (/** @type {Element} */ box) => parseFloat(styleOf(box).borderLeftWidth) > 0;
  return !hasBorder(input) && frame.clientHeight < 2.5 * input.clientHeight + 20 &&
    lineageOf(frame, 2).some(box => hasBorder(box) || styleOf(box).cursor === 'text');
}

/**
 * The label of a field that is in holder: a text of the page, or words that stay where they are.
 * @param {PageNode} field @param {PageNode} holder @returns {PageNode | string | undefined}
 */
export function labelAround(field, holder, levels = maxLevels) {
  const group = holder.facts.parent;
  if (!group || !levels) return undefined;
  const isTick = toggleRoles.has(field.role);
  const further = () => (leadsGroup(field, group) ? labelAround(field, group, levels - 1) : undefined);
  const text = textAt(field, holder);
  if (isFrameOf(field, group)) return further() ?? text ?? undefined;
  if (text && !isTick && !isLabelElement(text) && group.facts.leaves < 4 && isOnLineOf(text, field)) {
    // It may be a prefix, such as a currency, and the text above the label. The field then answers to both.
    const outer = further();
    if (typeof outer === 'object' && isLabelElement(outer)) return outer;
    if (typeof outer === 'object') field.label = outer.name;
  }
  if (text) return text;
  // The parts of a date share a label. A unit's field beside an amount gets it only as a second name.
  const earlier = !isTick && labelledBefore(field, holder);
  if (earlier) return earlier.role === field.role ? earlier.name : void (field.label = earlier.name);
  if (group.name && /^(group|radiogroup)$/.test(group.role) && !describesItself(field) && !isTick) return group.name;
  // With no other, a caption below it will do. Below a drawn list that shows its own title, that would be its choice.
  const isTitledList = field.role === 'combobox' && field.value && !elementNear(field).matches('select, input');
  const takesCaption = !describesItself(field) && !isTitledList;
  const [caption] = group.facts.fields === 1 && group.facts.leaves === 2 && takesCaption ? textsBeside(holder, 1).flat() : [];
  return text === null ? undefined : (further() ?? caption);
}
