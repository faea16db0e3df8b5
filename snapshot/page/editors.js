// Code editors, which draw only the lines in view, and take their keys through a field of their own.

import { Refusal } from './calls.js';
import { boxOf, isVisible } from './dom.js';
import { isControl, isEditable, isTextField } from './roles.js';

/** The libraries whose whole text the bridge can ask for. */
export const editorSelector = '.monaco-editor[role=code], .monaco-editor[data-uri], .CodeMirror, .cm-editor, .ace_editor';

/** The element that takes an editor's keys. @param {Element} editor */
export const inputOf = editor => editor.querySelector('.native-edit-context, .cm-content, .CodeMirror-code[contenteditable=true]') ??
  editor.querySelector('textarea');

/** The editor whose keys an element takes, if any. @param {Element} element */
export function editorOf(element) {
  const editor = element.closest(editorSelector);
  return editor && inputOf(editor) === element ? editor : undefined;
}

/**
 * Asks the bridge among the page's own scripts. The answer is undefined if it is not there yet, and null if it knows none.
 * @param {Element} element @param {string} name @param {unknown[]} values @returns {any}
 */
export function askBridge(element, name, ...values) {
  return askPage(element, 'agent-browser-request', { name, values });
}

/**
 * Sends a request to one of our scripts among the page's own. It gives undefined if none answers.
 * @param {EventTarget} target @param {string} type @param {object} request @returns {any}
 */
export function askPage(target, type, request) {
  let answer;
  const listen = (/** @type {Event} */ event) => ([answer] = JSON.parse(/** @type {CustomEvent} */ (event).detail));
  addEventListener('agent-browser-answer', listen);
  target.dispatchEvent(new CustomEvent(type, { detail: JSON.stringify(request), composed: true }));
  removeEventListener('agent-browser-answer', listen);
  return answer;
}

/** The lines that an editor has drawn, from the top, for when its library is out of reach. @param {Element} editor */
export function drawnLines(editor) {
  const lines = [...editor.querySelectorAll('.view-line, .cm-line, .CodeMirror-line, .ace_line')];
  return lines.sort((a, b) => boxOf(a)[1] - boxOf(b)[1]).map(line => line.textContent?.replaceAll('\u00a0', ' ')).join('\n');
}

/** Like askBridge, but Go installs the bridge and calls again if it is missing. @type {typeof askBridge} */
export function needBridge(element, name, ...values) {
  const answer = askBridge(element, name, ...values);
  if (answer === undefined) throw new Refusal('no bridge');
  return answer;
}

/** The editor that an element is, is inside, or only wraps. @param {Element} element */
export function editorFor(element) {
  const around = element.closest(editorSelector);
  // An editor's own search box is a field like any other.
  if (around) return isTextField(element) && !editorOf(element) ? undefined : around;
  const isReplaced = element instanceof HTMLTextAreaElement && !element.checkVisibility();
  if (!isReplaced && (isEditable(element) || isControl(element))) return undefined;
  const inside = [...((isReplaced ? element.parentElement : element)?.querySelectorAll(editorSelector) ?? [])].filter(isVisible);
  return inside.length === 1 ? inside[0] : undefined;
}
