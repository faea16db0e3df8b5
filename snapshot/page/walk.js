// Walks a document's flat tree, and makes a node of each thing that a person sees.

import { capture, describeList, nativeOptions } from './capture.js';
import { isReplacedList } from './choices.js';
import { inLines } from './columns.js';
import { innerControls, signOf, takesInput } from './controls.js';
import { boxOf, containsFlat, eachFlatChild, leafText, shadowOf, styleOf, unrenderedTags } from './dom.js';
import { ariaHiddenText } from './drawn.js';
import { popupOf } from './dropdowns.js';
import { askBridge, drawnLines, editorSelector, inputOf } from './editors.js';
import { readableCSSText, withCSSText } from './generated.js';
import { iconWord } from './icons.js';
import { marksAround } from './marks.js';
import { plainText, standInLabel } from './names.js';
import { flagBlocking, flagContentName, flagControl, flagFloating, flagTerm, isOperable, nodesIn, PageNode, rectOf } from './nodes.js';
import { controlRoles, isEditableBlock, roleOf, shownValue } from './roles.js';
import { findBlocker } from './screen.js';
import { drawnSwitchIsOn } from './switches.js';
import { squeeze, wordSet } from './text.js';
/** @import { Sign } from './controls.js' */

/**
 * @typedef {{boxes?: boolean, urls?: boolean, hints?: boolean, details?: boolean}} WalkOptions What else the nodes are to have.
 * @typedef {{nodes: PageNode[], text: string, first?: Node, last?: Node, preformatted?: boolean}} Sink Takes a block's content.
 * @typedef {{cursor: string, inControl: boolean, inCode?: boolean}} Around What an element is in.
 */

const phrasingTags = wordSet('span code em strong b i u small sub sup kbd var samp cite mark');
const annotations = '[role], [aria-hidden], [aria-label], [aria-labelledby], [title], [inert], [contenteditable], [tabindex], [draggable]';
const childlessTags = wordSet('input textarea img iframe frame video audio progress meter select');
/** These are neither grids nor layers, which spares a long text many questions about its styles. */
const proseTags = wordSet('body p dt dd');
const layerRoles = wordSet('menu listbox dialog alertdialog tooltip');
const blockSelector = 'p, h1, h2, h3, h4, h5, h6, li, pre';

/** @param {Element} element @returns {element is HTMLPreElement} */
const isHighlightedCode = element => element instanceof HTMLPreElement && !element.querySelector(`:not(span, code), ${annotations}`);

/** A paragraph, heading or item of an editor, which a person can put the caret in. @param {Element} element */
const isOwnBlock = element => element.matches(blockSelector) && !element.querySelector(blockSelector) &&
  element instanceof HTMLElement && element.isContentEditable;

/** @param {PageNode} node @returns {PageNode[]} */
const controlsIn = node => (isOperable(node) ? [node] : (node.children ?? []).flatMap(controlsIn));

/** @param {Element | undefined} element @param {PageNode[]} children */
const groupOf = (element, children) => Object.assign(new PageNode('', element), { children });

class Walker {
  blocker = findBlocker();
  /** @type {ShadowRoot[]} */
  shadowRoots = [];
  needsBridge = false;
  editors = new Set(document.querySelectorAll(editorSelector));
  worded = withCSSText();
  /** The editable element whose blocks are being visited, if it has several. @type {Element | undefined} */
  blocksOf;
  /** The boxes of lists that are closed, which may be hidden only by being faded out. @type {Set<Element>} */
  closedPopups = new Set();
  /** The entries of lists that are open. @type {Set<Element>} */
  entries = new Set();
  /** @type {Set<Element>} */
  openPopups = new Set();
  /** @type {PageNode | undefined} */
  partNode;

  /** @param {WalkOptions} options @param {Element} [part] An element that is to have a group of its own. */
  constructor(options, part) {
    this.options = options;
    this.part = part;
  }

  /** @param {Sink} sink */
  flush(sink) {
    if (!sink.text) return void (sink.first = undefined);
    const text = sink.preformatted ? sink.text.trim() : squeeze(sink.text);
    if (text) {
      const node = new PageNode('text');
      node.name = text;
      if (sink.first && sink.last) node.facts.ends = [sink.first, sink.last];
      if (this.options.boxes && node.facts.ends) node.box = boxOf({ getBoundingClientRect: () => rectOf(node) });
      sink.nodes.push(node);
    }
    sink.text = '';
    sink.first = undefined;
  }

  /** @param {Element} element @param {Sink} sink @param {boolean} visible @param {Around} around */
  visitChildren(element, sink, visible, around) {
    const tag = element.localName;
    const collapsed = tag === 'details' && !element.hasAttribute('open');
    const leaf = collapsed ? undefined : leafText(element, tag);
    const icon = visible && leaf && !around.inCode && iconWord(element, leaf);
    if (icon) return around.inControl ? undefined : this.addIcon(icon, sink);
    const marks = visible && !sink.preformatted && marksAround(element, leaf, tag);
    const styled = visible && this.worded.has(element);
    if (marks) sink.text += marks[0];
    if (styled) sink.text += readableCSSText(element, '::before');
    if (leaf !== undefined) {
      if (visible) this.addText(leaf, element, sink);
    } else {
      shadowOf(element)?.querySelectorAll(editorSelector).forEach(editor => this.editors.add(editor));
      const shadow = eachFlatChild(element, node => {
        const type = node.nodeType;
        if (type === 1) {
          const child = /** @type {Element} */ (node);
          if (!collapsed || child.localName === 'summary') this.visit(child, sink, around);
        } else if (type === 3 && visible && !collapsed) {
          this.addText(/** @type {Text} */ (node).data, node, sink);
        }
      });
      if (shadow) this.shadowRoots.push(shadow);
    }
    if (styled) sink.text += readableCSSText(element, '::after');
    if (marks) sink.text += marks[1];
  }

  /** @param {string} text @param {Node} source @param {Sink} sink */
  addText(text, source, sink) {
    sink.text += text;
    sink.first ??= source;
    sink.last = source;
  }

  /** @param {string} word @param {Sink} sink */
  addIcon(word, sink) {
    this.flush(sink);
    sink.nodes.push(Object.assign(new PageNode('image'), { guess: word.replaceAll('_', ' ') }));
  }

  /** @param {Element} element @param {Sink} outer @param {boolean} visible @param {Around} around */
  childrenOf(element, outer, visible, around) {
    /** @type {Sink} */
    const sink = { nodes: [], text: '', preformatted: outer.preformatted || element.localName === 'pre' };
    // Highlighted code is thousands of spans, which the browser reads far faster than we can ask for their styles.
    if (sink.preformatted && visible && !this.options.boxes && isHighlightedCode(element)) sink.text = element.innerText;
    // innerText is empty where the page has deferred rendering, so walk the children then.
    if (!sink.text) this.visitChildren(element, sink, visible, around);
    this.flush(sink);
    return sink.nodes;
  }

  /** @param {Element} element @param {Sink} sink @param {Around} around */
  visit(element, sink, around) {
    if (element !== this.part) return this.visitElement(element, sink, around);
    this.flush(sink);
    /** @type {Sink} */
    const own = { nodes: [], text: '', preformatted: sink.preformatted };
    this.visitElement(element, own, around);
    this.flush(own);
    sink.nodes.push((this.partNode = groupOf(element, own.nodes)));
  }

  /** @param {Element} element @param {Sink} sink @param {Around} around */
  visitElement(element, sink, around) {
    const tag = element.localName;
    if (tag === 'br') return void (sink.text += '\n');
    const style = styleOf(element);
    const display = style.getPropertyValue('display'); // a quarter faster than the property
    let visible = display !== 'none' && style.getPropertyValue('visibility') === 'visible';
    const standIn = !visible && tag === 'input' ? standInLabel(element) : undefined;
    visible ||= Boolean(standIn);
    if ((display === 'none' && !standIn) || unrenderedTags.has(tag) || (tag === 'select' && isReplacedList(element))) return;
    const annotated = element.matches(annotations);
    // A link needs no other sign, and nothing in it is asked for its cursor.
    const isLink = tag === 'a' && !annotated && element.hasAttribute('href');
    const cursor = around.inControl || isLink ? around.cursor : style.getPropertyValue('cursor');
    const sign = visible && !isLink ? signOf(element, cursor, around) : undefined;
    const inner = cursor === around.cursor && tag !== 'code' ? around : { ...around, cursor, inCode: around.inCode || tag === 'code' };
    // Most of a long page is inline text with no meaning, which names can then take as it is.
    if (!annotated && !sign && visible && display === 'inline' && phrasingTags.has(tag)) {
      plainText.add(element);
      return this.visitChildren(element, sink, true, inner);
    }
    const inline = display === 'inline' || display === 'contents';
    if ((annotated && element.hasAttribute('inert')) || this.closedPopups.has(element)) return;
    const isIconButton = sign && !around.inControl && around.cursor !== 'pointer' && !element.querySelector(innerControls);
    if (annotated && element.getAttribute('aria-hidden') === 'true' && !isIconButton) return this.addAriaHidden(element, sink, inline);
    const editorInput = visible && this.editors.has(element) && inputOf(element);
    if (editorInput) {
      this.flush(sink);
      return void sink.nodes.push(this.captureEditor(element, editorInput));
    }
    if (!inline && style.getPropertyValue('content-visibility') === 'hidden') return;
    const { role, why } = visible ? this.roleAsSeen(element, annotated, sign) : { role: '', why: undefined };
    if (role) return this.addNode(element, role, sink, { sign: why, drawnAs: standIn }, inner);
    // A custom element is inline unless it says otherwise, even if it is a card.
    const isCustomBox = tag.includes('-') && (shadowOf(element) ?? element).childElementCount > 0 && !sink.text.trim();
    if (inline && tag !== 'label' && !isCustomBox) return this.visitChildren(element, sink, visible, inner);
    this.flush(sink);
    const inLabel = element instanceof HTMLLabelElement && element.control !== null;
    this.addGroup(element, this.childrenOf(element, sink, visible, inLabel ? { cursor, inControl: true } : inner), sink);
  }

  /** The role that an element has for a person, and why it is operable if it has no control's. */
  roleAsSeen(/** @type {Element} */ element, /** @type {boolean} */ annotated, /** @type {Sign | undefined} */ sign) {
    const role = roleOf(element);
    if (controlRoles.has(role)) return { role, why: undefined };
    if (this.entries.has(element) && !element.querySelector('input')) return { role: 'option', why: undefined };
    const block = this.blocksOf !== undefined && isOwnBlock(element);
    const why = block || (annotated && (isEditableBlock(element) || takesInput(element, role))) ? 'focus' : sign;
    if (why && !role && drawnSwitchIsOn(element) !== undefined) return { role: 'switch', why: undefined };
    return { role: role || (block ? 'paragraph' : element === this.blocker ? 'dialog' : why ? 'generic' : ''), why };
  }

  /** @param {Element} element @param {Sink} sink @param {boolean} inline */
  addAriaHidden(element, sink, inline) {
    const text = !this.blocker || containsFlat(this.blocker, element) ? ariaHiddenText(element) : '';
    if (inline) return void (sink.text += text);
    this.flush(sink);
    for (const line of text.split('\n')) {
      sink.text = line;
      this.flush(sink);
    }
  }

  /** A box with one thing in it adds nothing but its outline. @param {Element} element @param {PageNode[]} children @param {Sink} sink */
  addGroup(element, children, sink) {
    if (!children.length) return;
    const isProse = proseTags.has(element.localName);
    const node = children.length > 1 ? groupOf(element, isProse ? children : inLines(element, children)) : children[0];
    node.facts.isPopup ||= this.openPopups.has(element);
    if (node.role === 'text') node.facts.element ??= element;
    if (node.role === 'text' && element.localName === 'dt') node.mark(flagTerm);
    if (!isProse && styleOf(element).getPropertyValue('position') === 'fixed') node.mark(flagFloating);
    node.facts.outer = element;
    sink.nodes.push(node);
  }

  /**
   * @param {Element} element @param {string} role @param {Sink} sink
   * @param {{sign?: Sign, drawnAs?: Element}} how @param {Around} around
   */
  addNode(element, role, sink, how, around) {
    this.flush(sink);
    const mayOpenList = /^(generic|button|combobox)$/.test(role) &&
      !element.matches('select, summary, [contenteditable], input:not([role])');
    const popup = mayOpenList ? popupOf(element) : undefined;
    if (popup) (popup.isOpen ? this.openPopups : this.closedPopups).add(popup.box);
    if (popup?.isOpen) popup.entries.forEach(entry => this.entries.add(entry));

    const editable = how.sign === 'focus' || role === 'textbox' ? isEditableBlock(element) : false;
    const outerBlocks = this.blocksOf;
    const hasBlocks = editable && !element.querySelector('[contenteditable=true]') && element.querySelectorAll(blockSelector).length > 1;
    if (hasBlocks) this.blocksOf = element;
    const isOneControl = controlRoles.has(role) && role !== 'listbox';
    const children = this.contentOf(element, role, sink, isOneControl ? { ...around, inControl: true } : around);
    this.blocksOf = outerBlocks;

    const node = capture(element, role, children, how, this.options);
    if (element === this.blocker) node.mark(flagBlocking);
    if (layerRoles.has(role) && /absolute|fixed/.test(styleOf(element).position)) node.mark(flagFloating);
    node.facts.isPopup = this.openPopups.has(element);
    if (mayOpenList) describeList(node, popup);
    // Its blocks show its text.
    if (hasBlocks || (editable && element.querySelector('[contenteditable=true]'))) node.value = undefined;
    else if (editable && how.sign && node.name && !node.is(flagContentName)) node.value = shownValue(element, 'textbox') || undefined;
    sink.nodes.push(node);
  }

  /** @param {Element} element @param {string} role @param {Sink} sink @param {Around} around */
  contentOf(element, role, sink, around) {
    if (element instanceof HTMLSelectElement) return nativeOptions(element);
    // A picture is one thing, but a diagram has nodes.
    if (role === 'image' && element instanceof SVGSVGElement && element.querySelector('text, a, foreignObject')) {
      return this.childrenOf(element, sink, true, around).flatMap(controlsIn);
    }
    return childlessTags.has(element.localName) || role === 'image' ? [] : this.childrenOf(element, sink, true, around);
  }

  /** One line with the whole text, and below it only the editor's own controls. @param {Element} editor @param {Element} input */
  captureEditor(editor, input) {
    /** @type {string | null | undefined} */
    const text = askBridge(editor, 'text');
    this.needsBridge ||= text === undefined;
    const inner = this.childrenOf(editor, { nodes: [], text: '' }, true, { cursor: 'pointer', inControl: true })
      .flatMap(child => nodesIn(child, node => node.is(flagControl) && node.facts.element !== input));
    const node = capture(input, 'textbox', inner, { drawnAs: editor }, this.options);
    node.value = text ?? drawnLines(editor);
    return node;
  }
}

/** @param {Element | undefined} start @param {WalkOptions} options @param {Element} [part] */
export function walk(start, options, part) {
  const walker = new Walker(options, part);
  /** @type {Sink} */
  const top = { nodes: [], text: '' };
  if (start) walker.visit(start, top, { cursor: 'auto', inControl: false });
  walker.flush(top);
  plainText.clear();
  return { root: groupOf(start, top.nodes), part: walker.partNode, shadowRoots: walker.shadowRoots, needsBridge: walker.needsBridge };
}
