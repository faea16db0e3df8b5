// Gives files to inputs and drop zones, and fetches a file that the browser shows.

import { exposeActions, Refusal } from './calls.js';
import { containsFlat, lineageOf } from './dom.js';
import { shownContent } from './drag.js';
import { needBridge } from './editors.js';
import { resolve } from './find.js';
import { announceChange } from './focus.js';
import { nextFrame } from './handover.js';
import { elementOf, pinOf } from './keys.js';
import { reach } from './pointer.js';
import { controlOf, isControl, isDisabled, isEditable } from './roles.js';
import { isPDF, onTopOf } from './screen.js';
/** @import { Target } from './find.js' */

/** The pieces of files on their way to the page. @type {Uint8Array<ArrayBuffer>[][]} */
let stagedFiles = [];

/** Sends one event of a drag, and tells whether the page took it. @param {Element} zone @param {string} type @param {DataTransfer} data */
function sendDragEvent(zone, type, data) {
  const { x, y, width, height } = zone.getBoundingClientRect();
  const where = { clientX: x + width / 2, clientY: y + height / 2 };
  return !zone.dispatchEvent(new DragEvent(type, { dataTransfer: data, bubbles: true, cancelable: true, composed: true, ...where }));
}

/** Whether a file held over an element could be let go there. @param {Element} zone */
function acceptsFiles(zone) {
  const data = new DataTransfer();
  data.items.add(new File([], 'file'));
  const [, accepts] = ['dragenter', 'dragover', 'dragleave'].map(type => sendDragEvent(zone, type, data));
  return accepts;
}

/** @param {Element} zone @param {DataTransfer} data */
async function dropFiles(zone, data) {
  // Many pages take a drop anywhere, only to keep the browser from opening the file. Then it must be seen to do something.
  const takesAny = acceptsFiles(document.documentElement);
  sendDragEvent(zone, 'dragenter', data);
  await nextFrame();
  // A zone may put a sheet over itself meanwhile.
  const top = onTopOf(zone);
  const receiver = top && (containsFlat(zone, top) || acceptsFiles(top)) ? top : zone;
  const before = shownContent();
  let leftToPage = false;
  const note = (/** @type {Event} */ event) => (leftToPage = takesAny && !event.defaultPrevented);
  const outermost = lineageOf(receiver, Infinity).at(-2) ?? receiver;
  outermost.addEventListener('drop', note);
  const taken = sendDragEvent(receiver, 'dragover', data) && sendDragEvent(receiver, 'drop', data);
  outermost.removeEventListener('drop', note);
  for (const until = performance.now() + 1000; leftToPage && shownContent() === before && performance.now() < until;) await nextFrame();
  return taken && (!leftToPage || shownContent() !== before);
}

/** The address of the PDF that an element shows, or that this document is. @param {Element} [element] */
function shownFileAddress(element) {
  if (isPDF()) return location.href;
  const address = element?.matches('embed, object, iframe') && (element.getAttribute('src') ?? element.getAttribute('data'));
  return address ? new URL(address, document.baseURI).href : undefined;
}

/** @param {string | undefined} address @param {number} limit */
async function fetchPDF(address, limit) {
  if (!address) return null;
  const response = await fetch(address, { cache: 'force-cache', credentials: 'include' }).catch(() => undefined);
  const content = response?.ok ? await response.blob() : undefined;
  if (!content || !(await content.slice(0, 1024).text()).includes('%PDF')) throw new Refusal('file lost');
  if (content.size > limit) throw new Refusal('file too large');
  const reader = new FileReader();
  await new Promise(done => Object.assign(reader, { onloadend: done }).readAsDataURL(content.slice(0, content.size, 'application/pdf')));
  const named = /filename="?([^";]+)/.exec(response?.headers.get('Content-Disposition') ?? '')?.[1];
  const name = named ?? (address.startsWith('http') ? new URL(address).pathname.split('/').pop() : '');
  return { data: String(reader.result).split(',')[1], name: `${(name || 'document').replace(/\.\w+$/, '')}.pdf` };
}

exposeActions({
  /** How a target takes files. @param {{target: Target}} request */
  async fileTaker({ target }) {
    const element = controlOf(resolve(target, true));
    if (isDisabled(element)) throw new Refusal('disabled');
    if (element instanceof HTMLInputElement && element.type === 'file') return { ...pinOf(element), isInput: true };
    await reach(element);
    const clicks = (isControl(element) && !isEditable(element)) || getComputedStyle(element).cursor === 'pointer' ||
      element.querySelector('input[type=file]') !== null;
    return { ...pinOf(element), clicks, drops: acceptsFiles(element) };
  },

  /** For a while, the page's file pickers are ours to answer. @param {{milliseconds: number}} request */
  standInForPickers: ({ milliseconds }) => void needBridge(document.documentElement, 'standInForPickers', milliseconds),

  /** @param {{file: number, first: boolean, data: string}} piece */
  stageFile({ file, first, data }) {
    if (first) stagedFiles = [];
    (stagedFiles[file] ??= []).push(Uint8Array.from(atob(data), character => character.charCodeAt(0)));
  },

  /** Tells whether the element was seen to take them. @param {{key: number, files: {name: string, type: string}[]}} request */
  setFiles({ key, files }) {
    const taker = elementOf(key);
    if (!taker) throw new Refusal('gone');
    const input = taker instanceof HTMLInputElement && taker.type === 'file' ? taker : undefined;
    const inFolder = files.some(({ name }) => name.includes('/'));
    if (input?.webkitdirectory && !inFolder) throw new Refusal('folder only');
    if (files.length > 1 && input && !input.multiple && !input.webkitdirectory) throw new Refusal('one only');
    // The page may have taken the input out of its document, where the bridge would not hear of it.
    const folderInput = input?.webkitdirectory ? Object.assign(document.createElement('input'), { type: 'file', hidden: true }) : undefined;
    if (folderInput) needBridge(document.documentElement, 'readOnly');
    const staged = stagedFiles.splice(0);
    const data = new DataTransfer();
    files.forEach(({ name, type }, i) => data.items.add(new File(staged[i], folderInput ? name : name.replace(/.*\//, ''), { type })));
    if (!input) return dropFiles(taker, data);
    if (folderInput) {
      document.documentElement.append(Object.assign(folderInput, { files: data.files }));
      needBridge(folderInput, 'nameFolderFiles');
      folderInput.remove();
    }
    input.files = data.files;
    announceChange(input);
    return true;
  },

  /** This document's bytes if it is a PDF, or those of a blob that it made. @param {{limit: number, blob: string}} request */
  shownPDF: ({ limit, blob }) => fetchPDF(blob || shownFileAddress(), limit),

  /** The same for the PDF that an element shows. @param {{target: Target, limit: number}} request */
  embeddedPDF: ({ target, limit }) => fetchPDF(shownFileAddress(resolve(target, true)), limit),
});
