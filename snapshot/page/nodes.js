// The nodes of the page's model. Their public fields go to Go as JSON, where tree.go has the same ones.

import { wordSet } from './text.js';
/** @import { Sign } from './controls.js' */

export const flagControl = 1, flagClickable = 2, flagFrame = 4, flagBlocking = 8, flagContentName = 16, flagTerm = 32;
export const flagEditable = 64, flagPopup = 128, flagRecord = 256, flagFocused = 512, flagFloating = 1024, flagReadLabel = 2048;
export const flagByColumn = 4096, flagPart = 8192, flagFirstPart = 16384;

const fieldRoles = wordSet('textbox searchbox combobox listbox spinbutton slider checkbox radio switch');

/** What the passes over the model know of a node, and Go does not need. */
class Facts {
  /** The element that it stands for. A text has one only if it is all of a block. @type {Element | undefined} */
  element;
  /** The outermost element that holds nothing else. @type {Element | undefined} */
  outer;
  /** @type {PageNode | undefined} */
  parent;
  /** Its place among its parent's children. */
  index = 0;
  /** How many texts, pictures and controls it is or holds; and how many of those are controls, and fields. */
  leaves = 0;
  controls = 0;
  fields = 0;
  /** Why an element with no control's role is taken to be operable. @type {Sign | undefined} */
  sign;
  /** It may be a drawn list, if a label says so. */
  mayBeList = false;
  /** A text that has become a field's label. */
  absorbed = false;
  /** The open popup of a list, which is no part of what it lies in. */
  isPopup = false;
  /** A row of a grid that has only cells. Its outer element is its first cell. */
  isLine = false;
  /** The first and last nodes of a text. An element stands for its content. @type {Node[] | undefined} */
  ends;
  /** The siblings that are made like it, with itself. @type {PageNode[] | undefined} */
  series;
  /** The kinds of thing that it holds, once it has been compared with a sibling. @type {string[] | undefined} */
  shape;
}

export class PageNode {
  /** @type {string | undefined} */
  name;
  /** @type {number | undefined} */
  key;
  /** @type {number | undefined} */
  flags;
  /** @type {string | undefined} */
  value;
  /** The placeholder of a field that is named by its label. @type {string | undefined} */
  placeholder;
  /** The label of a field that has another name. @type {string | undefined} */
  label;
  /** A guess at a nameless control's purpose. @type {string | undefined} */
  guess;
  /** @type {string[] | undefined} */
  hints;
  /** @type {object | undefined} */
  details;
  /** @type {string | undefined} */
  url;
  /** @type {string[] | undefined} */
  attrs;
  /** In the viewport: x, y, width, height. @type {number[] | undefined} */
  box;
  /** The columns and rows that a cell spans. @type {number[] | undefined} */
  span;
  /** @type {PageNode[] | undefined} */
  children;
  #facts = new Facts();

  /** @param {string} role 'text' for text, '' for a plain group. @param {Element} [element] */
  constructor(role, element) {
    this.role = role;
    this.#facts.element = this.#facts.outer = element;
  }

  get facts() {
    return this.#facts;
  }

  /** @param {number} flags */
  is(flags) {
    return ((this.flags ?? 0) & flags) !== 0;
  }

  /** @param {number} flags */
  mark(flags) {
    if (flags) this.flags = (this.flags ?? 0) | flags;
  }

  /** @param {number} flags */
  unmark(flags) {
    this.flags = (this.flags ?? 0) & ~flags || undefined;
  }
}

/** @param {PageNode} node */
export const isOperable = node => node.is(flagControl | flagClickable);

/** @param {PageNode} node */
export const isField = node => node.is(flagControl) && (fieldRoles.has(node.role) || Boolean(node.attrs?.includes('type=file')));

/** Whether a node reads as one thing, whatever is in it. @param {PageNode} node */
export const isLeaf = node =>
  !node.children?.length || isField(node) || node.facts.mayBeList || (node.is(flagControl) && node.is(flagContentName));

/** @type {readonly PageNode[]} */
const noChildren = [];

/** Links a node's descendants to their parents, and counts what is in each. @param {PageNode} node */
export function tally(node) {
  const { facts, children = noChildren } = node;
  facts.leaves = facts.controls = facts.fields = 0;
  for (let index = 0; index < children.length; index++) {
    const inner = children[index].facts;
    tally(children[index]);
    inner.parent = node;
    inner.index = index;
    if (inner.isPopup) continue;
    facts.leaves += inner.leaves;
    facts.controls += inner.controls;
    facts.fields += inner.fields;
  }
  if (isLeaf(node)) facts.leaves = node.name || node.guess || node.flags ? 1 : 0;
  if (isOperable(node)) facts.controls++;
  if (isField(node)) facts.fields = 1;
}

/**
 * The nodes at or below one that pass, in the page's order.
 * @param {PageNode} root @param {(node: PageNode) => unknown} test @param {PageNode[]} found
 */
export function nodesIn(root, test, found = []) {
  if (test(root)) found.push(root);
  const { children = noChildren } = root;
  for (let index = 0; index < children.length; index++) nodesIn(children[index], test, found);
  return found;
}

/** @param {PageNode} node @returns {PageNode[]} */
export function leavesOf(node) {
  if (isLeaf(node)) return node.facts.leaves ? [node] : [];
  return (node.children ?? []).flatMap(child => (child.facts.isPopup ? [] : leavesOf(child)));
}

/** The nearest node at or above start that passes. @param {PageNode | undefined} start @param {(node: PageNode) => unknown} test */
export function closestNode(start, test) {
  let node = start;
  while (node && !test(node)) node = node.facts.parent;
  return node;
}

/** A node's name or, if it has none, the words in it. @param {PageNode} node */
export const wordsOf = node => node.name ?? leavesOf(node).flatMap(leaf => leaf.name ?? []).join(' ');

export const toggleRoles = wordSet('checkbox radio switch');

export const cellRoles = wordSet('cell columnheader rowheader gridcell');

/** @param {PageNode} node */
function dropAbsorbedBelow(node) {
  if (!node.children) return;
  node.children.forEach(dropAbsorbedBelow);
  const isGone = (/** @type {PageNode} */ child) => child.facts.absorbed || (!child.role && !child.children?.length);
  if (node.children.some(isGone)) node.children = node.children.filter(child => !isGone(child));
}

/** Takes out the nodes that have become a part of another, and tallies the rest. @param {PageNode} root */
export function dropAbsorbed(root) {
  dropAbsorbedBelow(root);
  tally(root);
}

/** Where a node is drawn; for a text, its words and not their block. @param {PageNode} node */
export function rectOf({ facts: { ends, outer } }) {
  if (!ends) return outer?.getBoundingClientRect() ?? new DOMRect();
  const [range, [first, last]] = [new Range(), ends];
  range.setStart(first, 0);
  range.setEnd(last, last instanceof Text ? last.length : last.childNodes.length);
  return range.getBoundingClientRect();
}
