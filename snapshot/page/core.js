// The page script's entry points, its keys for elements, and the flat tree that shadow roots make.

/** Tells this document from every other, so that a key is never taken for one of another document. */
const documentToken = crypto.getRandomValues(new Uint32Array(3)).join('-');

/** @type {Record<string, (argument: any) => unknown>} */
const functions = {};
/** @type {WeakMap<Element, number>} */
const keys = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elements = new Map();
/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Node>} */
let listening = new WeakSet();
let lastKey = 0;
let sweepAt = 10000;

/** Makes functions callable from Go. @param {typeof functions} added */
function expose(added) {
  Object.assign(functions, added);
}

/** Ends an element's key, and so its ref, for good. @param {Element} element */
function retireKey(element) {
  keys.delete(element);
  shownControls.delete(element);
}

/** An element's key, unless that stood for a record which the element no longer shows. @param {Element} element */
function liveKey(element) {
  if (rowWasReused(element)) retireKey(element);
  return keys.get(element);
}

/** @param {Element} element */
function keyOf(element) {
  let key = liveKey(element);
  if (!key) {
    if (elements.size > sweepAt) {
      for (const [old, held] of elements) if (!held.deref()) elements.delete(old);
      sweepAt = elements.size * 2 + 10000;
    }
    keys.set(element, (key = ++lastKey));
    elements.set(key, new WeakRef(element));
  }
  return key;
}

/** @param {Element} element */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The shadow roots at or below scope, nested ones included. @param {ParentNode} scope @returns {ShadowRoot[]} */
function shadowRootsIn(scope) {
  const roots = [];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) roots.push(own);
  for (let i = -1; i < roots.length; i++) {
    // Every selector comes through here, and counting is several times quicker than the list's iterator.
    const all = (i < 0 ? scope : roots[i]).querySelectorAll('*');
    for (let at = 0, count = all.length; at < count; at++) {
      const root = shadowOf(all[at]);
      if (root) roots.push(root);
    }
  }
  return roots;
}

/** @param {ParentNode} scope @param {string} selector @returns {Element[]} */
function queryDeep(scope, selector) {
  return [scope, ...shadowRootsIn(scope)].flatMap(root => [...root.querySelectorAll(selector)]);
}

/**
 * Calls visit on the nodes that are rendered as an element's children, and returns the shadow root that they are in, if any.
 * @param {Element} element @param {(node: Node) => void} visit
 */
function eachFlatChild(element, visit) {
  if (element.localName === 'slot' && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length) return void assigned.forEach(node => visit(node));
  }
  const shadow = shadowOf(element);
  for (let node = (shadow ?? element).firstChild; node; node = node.nextSibling) visit(node);
  return shadow;
}

/** @param {Element} element @returns {Element | null} */
function flatParent(element) {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closed = closedRoots.get(parent);
  const slot = closed ? [...closed.querySelectorAll('slot')].find(s => s.assignedElements().includes(element)) : element.assignedSlot;
  return slot ?? parent;
}

/** The nearest element at or above start that passes. @param {Element | null} start @param {(element: Element) => unknown} test */
function closestFlat(start, test) {
  let element = start;
  while (element && !test(element)) element = flatParent(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner */
function containsFlat(outer, inner) {
  return closestFlat(inner, element => element === outer) !== null;
}

/** @param {string} words */
const wordSet = words => new Set(words.split(' '));

/** An element's text if it has nothing else, which spares the script an object for each text node. @param {Element} element */
function leafText(element, tag = element.localName) {
  return element.firstElementChild || tag === 'slot' || shadowOf(element) ? undefined : (element.textContent ?? '');
}

/** Collapses white space. Passing over single spaces makes it several times faster. @param {string | null | undefined} text */
function squeeze(text) {
  return (text ?? '').replace(/[\s\u200b]{2,}|[^\S ]|\u200b/g, ' ').trim();
}

const pageScript = {
  /** @param {string} name @param {string} argument */
  call: async (name, argument) => JSON.stringify((await functions[name](JSON.parse(argument))) ?? null),
  /** @param {number} key */
  element: key => elements.get(key)?.deref(),
  keyOf,
  shadowCount: () => shadowRootsIn(document).reduce((count, root) => count + root.querySelectorAll('*').length, 0),
  /** @param {ShadowRoot[]} roots */
  adoptRoots: (...roots) => roots.forEach(root => closedRoots.set(root.host, root)),
  /** @param {Node[]} nodes */
  adoptListeners: (...nodes) => void (listening = new WeakSet(nodes)),
};
