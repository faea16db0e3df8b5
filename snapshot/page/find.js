// Resolves targets: refs, selectors and semantic locators.

import { exposeActions, Refusal } from './calls.js';
import { surfaceOf } from './controls.js';
import { containsFlat, eachFlatChild, isVisible, queryDeep, unrenderedTags } from './dom.js';
import { guessPurpose } from './drawn.js';
import { documentToken, elementOf, keyOf, liveKey, retireKey } from './keys.js';
import { pageModel, recordOf } from './model.js';
import { accessibleName, labelsOf, nameOf } from './names.js';
import { flagReadLabel, nodesIn } from './nodes.js';
import { seenText, textPieces } from './reading.js';
import { listsIn, listKeyOf } from './recordlists.js';
import { controlRoles, hasAuthorName, roleOf } from './roles.js';
import { shorten, squeeze } from './text.js';
/** @import { PageNode } from './nodes.js' */

/**
 * @typedef {{kind: string, value: string, name?: string, exact?: boolean}} LocatorStep
 * @typedef {{key?: number, document?: string, steps?: LocatorStep[], strict?: boolean}} Target
 */

/** A short description, such as <div#id.class> "Text". @param {Element} element */
export function sketch(element) {
  const id = element.getAttribute('id');
  const classes = [...element.classList].slice(0, 2).map(name => '.' + name).join('');
  const text = accessibleName(element, roleOf(element)).name || squeeze(shorten(element.textContent ?? '', 500));
  return shorten(`<${element.localName}${id ? '#' + id : classes}>`, 80) + (text ? ' ' + JSON.stringify(shorten(text, 60)) : '');
}

/** Descendant combinators cross shadow boundaries too. @param {ParentNode} scope @param {string} selector @returns {Element[]} */
export function queryCSS(scope, selector) {
  const found = queryDeep(scope, selector);
  const parts = selector.match(/(?:\[[^\]]*\]|\([^)]*\)|\\.|\s*[>+~,]\s*|\S)+/g) ?? [];
  if (found.length || parts.length < 2 || selector.includes(',') || !parts.every(part => CSS.supports(`selector(${part})`))) return found;
  return [...new Set(queryDeep(scope, parts[0] ?? '').flatMap(outer => queryCSS(outer, parts.slice(1).join(' '))))];
}

/**
 * Whole matches if there are any, else partial ones.
 * @param {Element[]} candidates
 * @param {(element: Element) => string} textOf
 * @param {string} wanted
 * @param {boolean} [exact]
 */
function bestMatches(candidates, textOf, wanted, exact) {
  const fold = (/** @type {string} */ text) => (exact ? squeeze(text) : squeeze(text).toLowerCase());
  const sought = fold(wanted);
  const texts = candidates.map(element => fold(textOf(element)));
  const whole = candidates.filter((_, i) => texts[i] === sought);
  return exact || whole.some(surfaceOf) ? whole : candidates.filter((_, i) => texts[i].includes(sought));
}

/** The innermost elements that hold a text. @param {ParentNode} scope @param {LocatorStep} step */
function queryText(scope, step) {
  /** @type {Map<Element, string>} */
  const texts = new Map();
  /** @param {Element} element @returns {string} */
  const textOf = element => {
    let text = texts.get(element);
    if (text === undefined) {
      text = element instanceof HTMLInputElement && roleOf(element) === 'button' ? element.value : element.localName === 'br' ? ' ' : '';
      if (!unrenderedTags.has(element.localName)) {
        eachFlatChild(element, node => (text += node instanceof Element ? textOf(node) : node instanceof Text ? node.data : ''));
      }
      texts.set(element, text);
    }
    return text;
  };
  const sought = squeeze(step.value).toLowerCase();
  /** @param {Element} element @returns {Element[]} */
  const innermost = element => {
    if (!squeeze(textOf(element)).toLowerCase().includes(sought)) return [];
    /** @type {Element[]} */
    const inner = [];
    eachFlatChild(element, node => node instanceof Element && innermost(node).forEach(found => inner.push(found)));
    return inner.length || element instanceof HTMLSlotElement && !element.assignedNodes().length ? inner : [element];
  };
  return bestMatches(innermost(scope instanceof Element ? scope : document.documentElement), textOf, step.value, step.exact);
}

/** @param {Element} element @param {string} role */
function hasRole(element, role) {
  const own = roleOf(element);
  if (own) return own === role || (own === 'gridcell' && role === 'cell' && !element.hasAttribute('role'));
  return role === 'paragraph' && element.matches('p, pre');
}

/** The elements in scope that the page's model has nodes for, which pass, with their names there. */
function seenAs(/** @type {ParentNode} */ scope, /** @type {(node: PageNode) => boolean} */ test) {
  const nodes = nodesIn(pageModel().root, node => node.facts.element && test(node));
  return new Map(nodes.flatMap(({ facts: { element }, name }) =>
    (element && element !== scope && (!(scope instanceof Element) || containsFlat(scope, element)) ? [[element, name ?? '']] : [])));
}

/**
 * Finds by role and name. Whatever a snapshot prints as those works too: a label that was read, an element's text, a guess,
 * a name cut short.
 * @param {ParentNode} scope @param {string} role @param {LocatorStep} step
 */
function queryRole(scope, role, { name, exact }) {
  if (role === 'text' && name) return queryText(scope, { kind: 'text', value: name.replace(/…$/, '') });
  const withRole = queryDeep(scope, '*').filter(element => hasRole(element, role) && !element.closest('[aria-hidden="true"]'));
  const named = name ? bestMatches(withRole, nameOf, name, exact) : withRole;
  if (named.length) return named;
  const seen = seenAs(scope, node => node.role === role);
  const read = name ? bestMatches([...seen.keys()], element => seen.get(element) ?? '', name, exact) : [...seen.keys()];
  if (read.length || !name) return read;
  const nameless = [...new Set([...seen.keys(), ...withRole])].filter(element => !nameOf(element));
  const textOf = (/** @type {Element} */ element) => squeeze(seenText(element)) || (isVisible(element) ? guessPurpose(element) : '');
  const found = bestMatches(nameless, textOf, name.replace(/…$/, '').replace(/(^| )\|(?= |$)/g, ' '), exact && !name.endsWith('…'));
  return found.filter((outer, i) => !outer.contains(found[i + 1] ?? null));
}

/** Finds by a label element or ARIA, or else by the label that a person reads. @param {ParentNode} scope @param {LocatorStep} step */
function queryLabel(scope, { value, exact }) {
  const labelled = queryDeep(scope, '*').filter(element => labelsOf(element).length || hasAuthorName(element));
  const named = bestMatches(labelled, nameOf, value, exact);
  if (named.length) return named;
  const seen = seenAs(scope, node => node.is(flagReadLabel));
  return bestMatches([...seen.keys()], element => seen.get(element) ?? '', value, exact);
}

/** The records of the list with this listKeyOf. A list with one record left is not recognised, so it is found by its CSS path. */
function queryList(/** @type {string} */ make) {
  const records = listsIn(pageModel().root).find(([first]) => listKeyOf(first) === make);
  const placed = records ? [] : queryCSS(document, make.split('\n')[0]).filter(isVisible);
  return records?.flatMap(record => record.facts.outer ?? []) ?? (placed.length === 1 ? placed : []);
}

/** @param {ParentNode} scope @param {LocatorStep} step @returns {Element[]} */
function query(scope, step) {
  const { kind, value, exact } = step;
  switch (kind) {
    case 'css':
      return queryCSS(scope, value);
    case 'text':
      return queryText(scope, step);
    case 'xpath': {
      const found = document.evaluate(value, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
      return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).filter(node => node instanceof Element);
    }
    case 'role': {
      const role = value.toLowerCase() === 'img' ? 'image' : value.toLowerCase();
      return queryRole(scope, role, step);
    }
    case 'label':
      return queryLabel(scope, step);
    case 'list':
      return queryList(value);
    default: {
      const attribute = kind === 'testid' ? 'data-testid' : kind;
      return bestMatches(queryDeep(scope, `[${attribute}]`), element => element.getAttribute(attribute) ?? '', value, exact ||
        kind === 'testid');
    }
  }
}

/** @param {LocatorStep[]} steps @param {Element[]} [found] Where to start, if not in the whole document. */
export function locate(steps, found) {
  for (const step of steps) {
    if (step.kind === 'nth') {
      const chosen = found?.at(Number(step.value));
      found = chosen ? [chosen] : [];
    } else if (step.kind === 'has') {
      const holders = (found ?? []).filter(element => textPieces(element).includes(squeeze(step.value)));
      found = holders.filter((outer, i) => !outer.contains(holders[i + 1] ?? null));
    } else {
      try {
        found = [...new Set((found ?? [document]).flatMap(scope => query(scope, step)))];
      } catch (error) {
        throw error instanceof DOMException ? new Refusal('bad selector') : error;
      }
    }
  }
  return found ?? [];
}

/** Every element that a target names. @param {Target} target */
export function resolveAll(target) {
  if (target.steps) return locate(target.steps);
  if (target.document !== documentToken) throw new Refusal('gone');
  // Reading the page gives the key to what was drawn in the element's place.
  if (!elementOf(target.key ?? 0)?.isConnected) pageModel();
  const element = elementOf(target.key ?? 0);
  if (!element) throw new Refusal('gone');
  if (!element.isConnected) {
    // A list may be keeping it for another record.
    retireKey(element);
    throw new Refusal('gone');
  }
  if (liveKey(element) !== target.key) throw new Refusal('reused');
  return [element];
}

/**
 * The one element meant: the only match, or the only visible one. Reading settles for the first.
 * @param {Target} target
 * @param {boolean} [acting]
 */
export function resolve(target, acting) {
  const all = resolveAll(target);
  if (!all.length) throw new Refusal('missing', nearMisses(target.steps ?? []));
  if (all.length === 1) return all[0];
  if (!acting && !target.strict) return all.find(surfaceOf) ?? all[0];
  const visible = all.filter(surfaceOf);
  const candidates = visible.length ? visible : all;
  if (candidates.length === 1) return candidates[0];
  const listed = candidates.slice(0, 5)
    .map(element => `nth=${all.indexOf(element)} ${[element, recordOf(element) ?? []].flat().map(sketch).join(' in ')}`);
  throw new Refusal(visible.length ? 'ambiguous' : 'hidden', `${candidates.length} matches:\n${listed.join('\n')}`);
}

/** What the page has in place of a locator's first step that finds nothing. @param {LocatorStep[]} steps */
function nearMisses(steps) {
  const failed = steps.findIndex((_, i) => !locate(steps.slice(0, i + 1)).length);
  const step = steps[failed];
  if (!step || /^(css|xpath|nth|list)$/.test(step.kind)) return undefined;
  const scopes = failed ? locate(steps.slice(0, failed)) : [document];
  const pool = (step.kind === 'has' ? locate(steps.slice(0, failed)) : scopes.flatMap(scope => queryDeep(scope, '*'))
    .filter(element => controlRoles.has(roleOf(element))))
    .slice(0, 300).filter(surfaceOf);
  const wanted = (step.name ?? step.value).toLowerCase();
  const likeness = (/** @type {Element} */ element) => {
    const text = sketch(element).toLowerCase();
    return [...wanted].filter((_, i) => text.includes(wanted.slice(i, i + 3))).length + (roleOf(element) === step.value ? 3 : 0);
  };
  const nearest = pool.map(element => ({ element, score: likeness(element) })).sort((a, b) => b.score - a.score).slice(0, 3);
  return nearest.length ? 'nearest:\n' + nearest.map(({ element }) => sketch(element)).join('\n') : undefined;
}

exposeActions({
  /** @param {{target: Target, acting?: boolean}} request */
  pin: ({ target, acting }) => ({ key: keyOf(resolve(target, acting)), document: documentToken }),
  /** @param {{target: Target}} request */
  pinFrame({ target }) {
    const element = resolve(target, true);
    if (roleOf(element) !== 'iframe') throw new Refusal('not a frame', sketch(element));
    return { key: keyOf(element), document: documentToken };
  },
});
