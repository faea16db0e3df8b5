// Finds the page's messages by how it marks them: by role, class or colour, and never by their words.

import { hueOf } from './colours.js';
import { surfaceOf } from './controls.js';
import { closestFlat, firstMatches, flatParent, isClipped, isVisible, lineageOf, queryDeep, queryRoots } from './dom.js';
import { validationMessageOf } from './forms.js';
import { seenText } from './reading.js';
import { rowSelector } from './records.js';
import { isControl } from './roles.js';
import { dialogSelector } from './screen.js';
import { squeeze } from './text.js';

/** @typedef {{element: Element, text: string, tone: string, isBox: boolean, floats: boolean}} Message See inpage.Message. */

const liveSelector = '[role=alert], [role=status], [aria-live=polite], [aria-live=assertive]';
const messageSelector = [liveSelector, '[id*=rror]', '[id*=flash]',
  ...['alert', 'noti', 'flash', 'toast', 'snack', 'message', 'msg', 'callout', 'error', 'invalid', 'success']
    .map(part => `[class*=${part} i]`)].join();
export const fieldSelector =
  'input:not([type=hidden], [type=submit], [type=button], [type=image]), textarea, select, [contenteditable=true]';

/** Class names that say what a box is. Those of the second kind are also given to much else, such as the lines of a chat. */
const boxMark = /\b(alert|notice|flash|toast(ify)?|snack ?bar)\b/;
const looseBoxMark = /\b(notification|messages?|msg|callout)\b/;
const errorMark = /(?<!\b(no|not|without) )\b(error\w*|invalid)\b/;
const dangerMark = /\b(danger|negative|destructive|critical|fail(ed|ure)?)\b/;
const goodMark = /\b(success\w*|positive)\b/;
const neutralMark = /\b(info|warn(ing)?)\b/;

export const maxMessageText = 2000, maxMessages = 50, maxColouredElements = 2500;

/**
 * An element's id, classes and variant as words. A class such as aria-invalid:red is conditional, so it is left out.
 * @param {Element} element
 */
const markWords = element => [element.id, ...element.classList, ...['data-type', 'data-variant', 'variant', 'data-severity']
  .map(name => element.getAttribute(name) ?? '')].filter(mark => !/[:[]/.test(mark)).join(' ')
  .replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ').toLowerCase();

/** @param {Element} element */
const textHue = element => hueOf(getComputedStyle(element).color, 60);

/** @param {Element[]} parts A box, and the first elements in it. */
function boxHue(parts) {
  const backgrounds = parts.slice(0, 2).map(part => hueOf(getComputedStyle(part).backgroundColor, 10));
  const texts = parts.filter(part => !closestFlat(part, isControl)).map(textHue);
  return [...backgrounds, ...texts].find(Boolean) ?? '';
}

/** Whether an element is one of several things in a row, as a record's status is. @param {Element} element */
function isPartOfRow(element) {
  const row = element.parentElement?.closest(rowSelector) ?? (element.matches('tr, td') ? element.closest('table') : null);
  return row !== null && row.localName !== 'article' && !row.querySelector(fieldSelector + ':not([type=checkbox])') &&
    squeeze(row.textContent) !== squeeze(element.textContent);
}

/** Whether an element is in a dialog that asks a question, where red is a warning and no refusal. @param {Element} element */
function isInQuestion(element) {
  const dialog = closestFlat(element, outer => outer.matches(`${dialogSelector}, .modal`));
  return dialog !== null && !queryDeep(dialog, fieldSelector).some(field => editedFields.has(field)) &&
    queryDeep(dialog, 'button, [role=button], input[type=submit]').filter(button => isVisible(button) &&
      /\p{L}{2}/u.test(button.textContent || button.getAttribute('value') || '')).length > 1;
}

/** What an element says, if it could be a message: it shows, has words, and is neither a control nor a part of the page that has some.
 * @param {Element} element */
function messageText(element) {
  if ((element.textContent?.length ?? 0) > 4 * maxMessageText) return '';
  const isOtherContent = element.matches(`body, main, form, code *, pre *, ${fieldSelector}`) ||
    element.querySelector(`${fieldSelector}, table, h1`) || closestFlat(element, isControl);
  if (isOtherContent || !isVisible(element) || isClipped(element)) return '';
  const text = squeeze(seenText(element)).replace(/^[×✕✖]\s*|\s*[×✕✖]$/g, '');
  return text.length <= maxMessageText && /\p{L}/u.test(text) ? text : '';
}

/** @param {Element} element @returns {Message | undefined} */
function asMarkedMessage(element) {
  const text = messageText(element);
  if (!text) return undefined;
  const parts = [element, ...firstMatches(element, '*', 8)];
  const own = markWords(element);
  const around = lineageOf(flatParent(element), 3).map(markWords).filter(marks => boxMark.test(marks) || looseBoxMark.test(marks));
  const marks = [...parts.filter(part => !closestFlat(part, isControl)).map(markWords), ...around].join(' | ');
  const floats = closestFlat(element, outer => getComputedStyle(outer).position === 'fixed' || outer.matches(dialogSelector))
    ?.querySelector(`${fieldSelector}, main`) === null;
  const [isAlert, isLive] = [closestFlat(element, outer => outer.matches('[role=alert]')) !== null, element.matches(liveSelector)];
  const marked = goodMark.test(marks) ? 'good' : errorMark.test(marks) || dangerMark.test(marks) ? 'error' : '';
  const isBox = isLive || isAlert || boxMark.test(own) || (looseBoxMark.test(own) && (floats || marked !== ''));
  if (isBox ? !isLive && !floats && isPartOfRow(element) : !errorMark.test(own) || isPartOfRow(element)) return undefined;
  // Some libraries call the dialog of a list an alert.
  const dialog = !isLive && !marked && (closestFlat(element, outer => outer.matches(dialogSelector)) ?? element);
  if (dialog && dialog.querySelector('[role=radio], [role=checkbox]') && !isAlert) return undefined;
  const hue = marked || neutralMark.test(marks) ? 'other' : boxHue(parts);
  const tone = marked || { red: 'error', green: 'good', other: '', '': '' }[hue] || (isAlert && !hue ? 'alert' : '');
  return { element, text, isBox, floats, tone: tone !== 'good' && isInQuestion(element) ? '' : tone };
}

/** Of nested messages, keeps the outer one, unless it only wraps the others. @param {Message[]} found */
function withoutNesting(found) {
  const innerOf = (/** @type {Message} */ outer) => found.filter(inner => inner !== outer && outer.element.contains(inner.element));
  const holders = found.filter(outer => !outer.element.matches('[role=alert]') && innerOf(outer).length &&
    !/\p{L}/u.test(innerOf(outer).reduce((rest, inner) => rest.replace(inner.text, ''), outer.text)) &&
    innerOf(outer).some(inner => inner.isBox));
  const rest = found.filter(message => !holders.includes(message));
  return rest.filter(inner => !rest.some(outer => outer !== inner && outer.element.contains(inner.element)));
}

/** The messages that have a role or a class. @param {ShadowRoot[]} roots */
function markedMessages(roots) {
  /** @type {Message[]} */
  const found = [];
  for (const element of queryRoots(roots, messageSelector)) {
    const message = found.length < 2 * maxMessages && asMarkedMessage(element);
    if (message) found.push(message);
  }
  return withoutNesting(found).slice(0, maxMessages);
}

/** Texts that only their colour marks. On a large page, only forms and dialogs are searched. @param {ShadowRoot[]} roots */
function redMessages(roots) {
  const elementsIn = (/** @type {ParentNode[]} */ scopes) => scopes.flatMap(scope => [...scope.querySelectorAll('*')]);
  const isSmall = (/** @type {Element} */ scope) => scope.getElementsByTagName('*').length < maxColouredElements;
  /** @type {ParentNode[]} */
  const scopes = document.body && isSmall(document.body) ? [document.body, ...roots] : queryRoots(roots, `form, ${dialogSelector}`)
    .flatMap(form => lineageOf(form, 2).findLast(isSmall) ?? []);
  const hasOwnText = (/** @type {Element} */ element) => [...element.childNodes].some(node => node instanceof Text && node.data.trim());
  const red = elementsIn([...new Set(scopes)]).slice(0, maxColouredElements)
    .filter(element => hasOwnText(element) && textHue(element) === 'red' && !element.closest('h1, h2, h3, nav, legend'));
  return red.filter((element, i) => !red[i - 1]?.contains(element) && !isPartOfRow(element) && !isInQuestion(element))
    .slice(0, maxMessages).map(element => ({ element, text: messageText(element), tone: 'red', isBox: false, floats: false }))
    .filter(message => message.text);
}

/** All that the page shows now. @param {ShadowRoot[]} roots @returns {Message[]} */
export function messagesShown(roots) {
  const marked = markedMessages(roots);
  const isMarked = (/** @type {Message} */ { element }) => marked.some(other => other.element.contains(element));
  const invalid = queryRoots(roots, '[aria-invalid=true]').filter(surfaceOf).slice(0, maxMessages)
    .map(element => ({ element, text: validationMessageOf(element), tone: 'field', isBox: false, floats: false }));
  return [...marked, ...redMessages(roots).filter(message => !isMarked(message)), ...invalid];
}

/** The fields that have had input. @type {Set<Element>} */
export const editedFields = new Set();
