// Reads and writes code editors. Text goes in as a paste, to which an editor adds no brackets or indents.

import { exposeActions, Refusal } from './calls.js';
import { isFirefox } from './dom.js';
import { drawnLines, editorOf, inputOf, needBridge } from './editors.js';
import { resolve } from './find.js';
import { takeFocus } from './focus.js';
import { nextFrame, noteInput } from './handover.js';
/** @import { Target } from './find.js' */

/** Sends an editor a clipboard event, and returns the text that it then has. @param {Element} input @param {string} type */
function sendClipboardEvent(input, type, text = '') {
  const event = new ClipboardEvent(type, { clipboardData: new DataTransfer(), bubbles: true, cancelable: true, composed: true });
  const data = new DataTransfer();
  // Firefox gives the event a transfer of its own, but there the page sees what is defined here.
  if (isFirefox) Object.defineProperty(event, 'clipboardData', { value: data });
  if (text) event.clipboardData?.setData('text/plain', text);
  input.dispatchEvent(event);
  return event.clipboardData?.getData('text/plain') ?? '';
}

/** Works one of an editor's shortcuts: Control, or Command on macOS, with a key. @param {Element} input @param {string} key */
function sendShortcut(input, key) {
  const mac = navigator.userAgent.includes('Macintosh');
  const keyCode = { End: 35, ArrowDown: 40 }[key] ?? key.toUpperCase().charCodeAt(0);
  input.dispatchEvent(new KeyboardEvent('keydown', { key, keyCode, ctrlKey: !mac, metaKey: mac, bubbles: true, cancelable: true }));
}

/** All of an editor's text: from its library or, if that is out of reach, by selecting and copying it. @param {Element} editor */
export async function wholeText(editor) {
  /** @type {string | null} */
  const known = needBridge(editor, 'text');
  const input = inputOf(editor);
  if (known !== null || !input) return known ?? drawnLines(editor);
  takeFocus(input);
  sendShortcut(input, 'a');
  await nextFrame();
  const copied = sendClipboardEvent(input, 'copy').replaceAll('\r\n', '\n');
  // Monaco's key for going back to the selection before.
  sendShortcut(input, 'u');
  // With nothing selected, it copies the line and its end.
  return copied === '\n' && !drawnLines(editor) ? '' : copied;
}

/** @param {Element} editor @param {number} start @param {number} end @param {number} length Of its whole text. */
export async function selectInEditor(editor, start, end, length) {
  if (!needBridge(editor, 'select', start, end)) {
    if (end !== length || (start !== 0 && start !== length)) throw new Refusal('no part');
    sendShortcut(inputOf(editor) ?? editor, start === 0 ? 'a' : navigator.userAgent.includes('Macintosh') ? 'ArrowDown' : 'End');
  }
  await nextFrame();
}

exposeActions({
  /**
   * Replaces an editor's text or adds to its end, and returns what it should then hold.
   * To clear the editor, it only selects the text, as deleting takes a real key.
   * @param {{target: Target, text: string, replace: boolean}} request
   */
  async writeEditor({ target, text, replace }) {
    const input = resolve(target);
    const editor = editorOf(input) ?? input;
    if (needBridge(editor, 'readOnly')) throw new Refusal('readonly');
    const before = await wholeText(editor);
    takeFocus(input);
    await selectInEditor(editor, replace ? 0 : before.length, before.length, before.length);
    noteInput();
    // In Firefox, Monaco takes no paste from a script.
    if (text && !(isFirefox && needBridge(editor, 'insert', text))) sendClipboardEvent(input, 'paste', text);
    return (replace ? '' : before) + text;
  },
});
