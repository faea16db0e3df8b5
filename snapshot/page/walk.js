// Captures a document as a tree. Pruning and printing happen in Go.

import { expose, functions } from './calls.js';
import { chosenIn } from './choices.js';
import { isClickable, takesInput } from './controls.js';
import { boxOf, containsFlat, contentBox, eachFlatChild, leafText, rowsSpanned, shadowOf, styleOf, unrenderedTags } from './dom.js';
import { guessPurpose, isMereStore, unheardText } from './drawn.js';
import { askBridge, drawnLines, editorSelector, inputOf } from './editors.js';
import { tellingText, wordedByStyle } from './generated.js';
import { documentToken, elementOf, keyOf, keys } from './keys.js';
import { marksAround } from './marks.js';
import { accessibleName, plainText, standInLabel } from './names.js';
import { beginPass } from './pass.js';
import { controlRoles, controlStates, holdsPassword, isEditableBlock, roleOf, shownValue } from './roles.js';
import { rememberRows } from './rows.js';
import { findBlocker, isErrorPage, scrollRoom } from './screen.js';
import { squeeze, wordSet } from './text.js';

/**
 * @typedef {object} Captured The short names keep a large page's JSON small.
 * @property {string} r Role: 'text' for text, '' for a plain group.
 * @property {string} [n] Name.
 * @property {number} [k] Key.
 * @property {number} [f] Flags, as in tree.go.
 * @property {string} [v] Value.
 * @property {string} [g] A guess at a nameless control's purpose.
 * @property {string[]} [h] Hints.
 * @property {string} [u] URL.
 * @property {string[]} [a] Attributes.
 * @property {number[]} [b] Box in the viewport: x, y, width, height.
 * @property {number[]} [s] The columns and rows that a cell spans.
 * @property {Captured[]} [c] Children.
 *
 * @typedef {{nodes: Captured[], text: string, first?: Text, last?: Text, preformatted?: boolean}} Sink
 * @typedef {{root?: number, clickable?: boolean, boxes?: boolean, urls?: boolean, shown?: boolean, hints?: boolean,
 *   also?: string}} WalkOptions
 */

const flagControl = 1, flagClickable = 2, flagFrame = 4, flagBlocking = 8, flagContentName = 16, flagTerm = 32;
const flagEditable = 64, flagPopup = 128;
/** How many paragraphs may go by without a key, which a folded snapshot needs to resume at. */
const maxKeyless = 5;
const cellRoles = wordSet('cell columnheader rowheader gridcell');
const phrasingTags = wordSet('span code em strong b i u small sub sup kbd var samp cite mark');
const annotations = '[role], [aria-hidden], [aria-label], [aria-labelledby], [title], [inert], [contenteditable], [tabindex], [draggable]';
const childlessTags = wordSet('input textarea img iframe frame video audio progress meter select');

/** @param {Element} element @returns {element is HTMLPreElement} */
const isHighlightedCode = element => element instanceof HTMLPreElement && !element.querySelector(`:not(span, code), ${annotations}`);

/** @param {WalkOptions} options */
function walk(options) {
  if (isErrorPage() && self !== window.top) return { document: documentToken, failed: true };
  beginPass();
  const blocker = findBlocker();
  /** @type {Element[]} */
  const controls = [];
  /** @type {ShadowRoot[]} */
  const shadowRoots = [];
  let keyless = 0;
  let needsBridge = false;
  const editors = new Set(document.querySelectorAll(editorSelector));
  const worded = wordedByStyle();
  /** The editable element whose blocks are being visited, if it has several. @type {Element | undefined} */
  let blocksOf;

  /** @param {Sink} sink */
  function flush(sink) {
    if (!sink.text) return;
    const text = sink.preformatted ? sink.text.trim() : squeeze(sink.text);
    if (text) {
      /** @type {Captured} */
      const node = { r: 'text', n: text };
      if (options.boxes && sink.first && sink.last) {
        const range = new Range();
        range.setStartBefore(sink.first);
        range.setEndAfter(sink.last);
        node.b = boxOf(range);
      }
      sink.nodes.push(node);
    }
    sink.text = '';
    sink.first = undefined;
  }

  /** @param {Element} element @param {Sink} sink @param {boolean} visible @param {boolean} pointer */
  function visitChildren(element, sink, visible, pointer) {
    const tag = element.localName;
    const collapsed = tag === 'details' && !element.hasAttribute('open');
    const leaf = collapsed ? undefined : leafText(element, tag);
    const marks = visible && !sink.preformatted && marksAround(element, leaf, tag);
    const styled = visible && worded.has(element);
    if (marks) sink.text += marks[0];
    if (styled) sink.text += tellingText(element, '::before');
    if (leaf !== undefined && !options.boxes) {
      if (visible) sink.text += leaf;
    } else {
      shadowOf(element)?.querySelectorAll(editorSelector).forEach(editor => editors.add(editor));
      const shadow = eachFlatChild(element, node => {
        const type = node.nodeType;
        if (type === 1) {
          const child = /** @type {Element} */ (node);
          if (!collapsed || child.localName === 'summary') visit(child, sink, pointer);
        } else if (type === 3 && visible && !collapsed) {
          sink.last = /** @type {Text} */ (node);
          sink.first ??= sink.last;
          sink.text += sink.last.data;
        }
      });
      if (shadow) shadowRoots.push(shadow);
    }
    if (styled) sink.text += tellingText(element, '::after');
    if (marks) sink.text += marks[1];
  }

  /** @param {Element} element @param {Sink} outer @param {boolean} visible @param {boolean} pointer */
  function childrenOf(element, outer, visible, pointer) {
    /** @type {Sink} */
    const sink = { nodes: [], text: '', preformatted: outer.preformatted || element.localName === 'pre' };
    // Highlighted code is thousands of spans, which the browser reads far faster than we can ask for their styles.
    if (sink.preformatted && visible && !options.boxes && !options.clickable && isHighlightedCode(element)) sink.text = element.innerText;
    // It reads none where the page has put off rendering.
    if (!sink.text) visitChildren(element, sink, visible, pointer);
    flush(sink);
    return sink.nodes;
  }

  /** @param {Element} element @param {Sink} sink @param {boolean} underPointer The cursor is a pointer already. */
  function visit(element, sink, underPointer) {
    const tag = element.localName;
    if (tag === 'br') return void (sink.text += '\n');
    const style = styleOf(element);
    const display = style.getPropertyValue('display'); // a quarter faster than the property
    let visible = display !== 'none' && style.getPropertyValue('visibility') === 'visible';
    const standIn = !visible && tag === 'input' ? standInLabel(element) : undefined;
    visible ||= Boolean(standIn);
    if ((display === 'none' && !standIn) || unrenderedTags.has(tag) || (tag === 'select' && isMereStore(element))) return;
    const annotated = element.matches(annotations);
    // Most of a long page is inline text with no meaning, which names can then take as it is.
    if (!annotated && visible && display === 'inline' && !options.clickable && phrasingTags.has(tag)) {
      plainText.add(element);
      return visitChildren(element, sink, true, false);
    }
    const inline = display === 'inline' || display === 'contents';
    if (annotated && element.hasAttribute('inert')) return;
    if (annotated && element.getAttribute('aria-hidden') === 'true') {
      const text = !blocker || containsFlat(blocker, element) ? unheardText(element) : '';
      if (inline) return void (sink.text += text);
      flush(sink);
      return text.split('\n').forEach(line => ((sink.text = line), flush(sink)));
    }
    const editorInput = visible && editors.has(element) && inputOf(element);
    if (editorInput) {
      flush(sink);
      return void sink.nodes.push(captureEditor(element, editorInput));
    }
    if (!inline && style.getPropertyValue('content-visibility') === 'hidden') return;

    let role = visible ? roleOf(element) : '';
    const pointer = Boolean(options.clickable) && style.cursor === 'pointer';
    const editable = annotated && visible && isEditableBlock(element);
    const block = blocksOf !== undefined && visible && isOwnBlock(element);
    const clickable = visible && !controlRoles.has(role) && (editable || block || (annotated && takesInput(element, role)) ||
      (options.clickable && isClickable(element, pointer && !underPointer)));
    if (!role && block) role = 'paragraph';
    if (!role && (clickable || element === blocker)) role = clickable ? 'generic' : 'dialog';
    if (!role && inline && tag !== 'label') return visitChildren(element, sink, visible, pointer);

    flush(sink);
    const opaque = childlessTags.has(tag) || role === 'image';
    const outerBlocks = blocksOf;
    const hasBlocks = editable && !element.querySelector('[contenteditable=true]') && element.querySelectorAll(blockSelector).length > 1;
    if (hasBlocks) blocksOf = element;
    const children = opaque ? optionsOf(element) : childrenOf(element, sink, visible, pointer);
    blocksOf = outerBlocks;
    if (role) {
      const node = capture(element, role, children, Boolean(clickable), standIn ?? element);
      // Its blocks show its text.
      if (hasBlocks || (editable && element.querySelector('[contenteditable=true]'))) node.v = undefined;
      else if (editable && clickable && node.n && !((node.f ?? 0) & flagContentName)) node.v = shownValue(element, 'textbox') || undefined;
      sink.nodes.push(node);
    } else if (children.length > 1) sink.nodes.push({ r: '', c: children });
    else if (children.length) sink.nodes.push(children[0].r === 'text' ? paragraph(element, children[0]) : children[0]);
  }

  /** One line with the whole text, and below it only the editor's own controls. @param {Element} editor @param {Element} input */
  function captureEditor(editor, input) {
    /** @type {string | null | undefined} */
    const text = askBridge(editor, 'text');
    needsBridge ||= text === undefined;
    /** @param {Captured} node @returns {Captured[]} */
    const controlsIn = node => ((node.f ?? 0) & flagControl ? [node] : (node.c ?? []).flatMap(controlsIn));
    const inner = childrenOf(editor, { nodes: [], text: '' }, true, true).flatMap(controlsIn).filter(node => node.k !== keyOf(input));
    return { ...capture(input, 'textbox', inner, false, editor), v: text ?? drawnLines(editor) };
  }

  /** @param {Element} element @param {Captured} text */
  function paragraph(element, text) {
    if (element.localName === 'dt') text.f = flagTerm;
    if (!text.k && (++keyless > maxKeyless || keys.has(element))) [text.k, keyless] = [keyOf(element), 0];
    return text;
  }

  /** @param {Element} element @param {string} role @param {Captured[]} children @param {boolean} clickable @param {Element} drawnAs */
  function capture(element, role, children, clickable, drawnAs) {
    /** @type {Captured} */
    const node = { r: role };
    const control = controlRoles.has(role);
    const cell = cellRoles.has(role);
    const plainCell = cell && !element.hasAttributes();
    const { name, fromContent } = plainCell ? { name: '', fromContent: false } : accessibleName(element, role);
    const flags = (control ? flagControl : 0) | (clickable ? flagClickable : 0) | (role === 'iframe' ? flagFrame : 0) |
      (element === blocker ? flagBlocking : 0) | (fromContent ? flagContentName
        : 0) | (role !== 'link' && (control || clickable) ? kindFlags(element) : 0);
    if (name) node.n = name;
    if (options.hints && (control || clickable)) node.h = hintsOf(element, Boolean(name));
    if (flags) node.f = flags;
    if (flags || !cell) {
      node.k = keyOf(element);
      keyless = 0;
    }
    if (cell && !plainCell && element instanceof HTMLTableCellElement && (element.colSpan > 1 || element.rowSpan !== 1)) {
      node.s = [element.colSpan, rowsSpanned(element)];
    }
    if (children.length) node.c = children;
    if (options.boxes) node.b = role === 'iframe' ? contentBox(element) : boxOf(drawnAs);
    if (control || clickable) controls.push(element);

    if (!name && (clickable ? !children.some(child => child.n || child.c) : guessedRoles.has(role))) {
      node.g = guessPurpose(drawnAs) || undefined;
    }

    const states = control || clickable ? controlStates(element, role) : [];
    if (role === 'heading') states.push('level=' + (parseInt(element.getAttribute('aria-level') ?? element.localName[1]) || 2));
    if (role === 'row' && !clickable && element.getAttribute('aria-selected') === 'true') states.push('selected');
    if (states.length) node.a = states;
    if (role === 'link') {
      // As written, an address is enough to tell namesakes apart, and is much quicker to get.
      if (element instanceof HTMLAnchorElement) node.u = options.urls ? element.href : (element.getAttribute('href') ?? '');
    } else if (control || role === 'progressbar' || role === 'meter') {
      const isDrawnList = role === 'combobox' && element.matches('input[role], div, span, button') && !holdsPassword(element);
      node.v = (isDrawnList && chosenIn(element).join(', ')) || shownValue(element, role) || undefined;
    }
    return node;
  }

  /** @type {Sink} */
  const top = { nodes: [], text: '' };
  const root = options.root ? elementOf(options.root) : (document.body ?? document.documentElement);
  if (root) visit(root, top, false);
  flush(top);
  plainText.clear();
  if (options.shown) rememberRows(controls);
  const also = options.also && functions[options.also](shadowRoots);
  return { document: documentToken, nodes: top.nodes, width: innerWidth, height: innerHeight, also, needsBridge,
    ...(options.boxes && root ? scrollRoom() : {}) };
}

/** @param {Element} element @returns {Captured[]} */
function optionsOf(element) {
  if (!(element instanceof HTMLSelectElement)) return [];
  return [...element.options].filter(option => !option.hidden).map(option => ({
    r: 'option', n: squeeze(option.label),
    a: [option.selected && 'selected', option.disabled && 'disabled'].filter(state => state !== false),
  }));
}

/** @param {Element} control */
function kindFlags(control) {
  const typed = control instanceof HTMLInputElement ? /^(text|search)$/.test(control.type) && !control.readOnly : isEditableBlock(control);
  return (typed ? flagEditable : 0) | (control.matches('[aria-haspopup]:not([aria-haspopup=false])') ? flagPopup : 0);
}

/** What else a control may be known by. @param {Element} control @param {boolean} named */
function hintsOf(control, named) {
  const isField = control.matches('input, textarea, select');
  const identifiers = isField ? ['autocomplete', 'name'].map(name => control.getAttribute(name)?.replace(/([a-z])([A-Z])/g, '$1 $2')) : [];
  const type = control instanceof HTMLInputElement && /^(email|password|tel|url|search|date|file)$/.test(control.type) && control.type;
  const icon = named && !isField && control.localName !== 'a' && !control.textContent?.trim() && guessPurpose(control);
  // A label may differ from the words that a person sees.
  const seen = !isField && control.hasAttribute('aria-label') && squeeze(control.textContent).slice(0, 80);
  const editor = (control.localName === 'textarea' || isEditableBlock(control)) && 'editor';
  const given = ['placeholder', 'aria-placeholder', 'title'].map(name => squeeze(control.getAttribute(name)));
  return /** @type {string[]} */ ([...given, ...identifiers, type, icon, seen, editor].filter(hint => hint && !/^(on|off)$/.test(hint)));
}

const guessedRoles = wordSet('button link menuitem tab option radio');
const blockSelector = 'p, h1, h2, h3, h4, h5, h6, li, pre';

/** A paragraph, heading or item of an editor, which a person can put the caret in. @param {Element} element */
const isOwnBlock = element => element.matches(blockSelector) && !element.querySelector(blockSelector) &&
  element instanceof HTMLElement && element.isContentEditable;

expose({ walk });
