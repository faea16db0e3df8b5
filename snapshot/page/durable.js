// Finds a locator for an element that will still hold in another session.

import { exposeActions, Refusal } from './calls.js';
import { surfaceOf } from './controls.js';
import { flatParent, lineageOf } from './dom.js';
import { locate, resolve, sketch } from './find.js';
import { recordOf } from './model.js';
import { labelsOf, nameOf } from './names.js';
import { textPieces } from './reading.js';
import { rowSelector } from './records.js';
import { hasAuthorName, isToggle, roleOf } from './roles.js';
import { squeeze } from './text.js';
/** @import { LocatorStep, Target } from './find.js' */

/** A word with digits, or with no letters, is likely to be generated. @param {string} word */
const looksStable = word => /^[a-z][a-z_-]+$/i.test(word);

/**
 * Ways to name an element by itself, the most lasting first.
 * @param {Element} element
 * @param {boolean} [nameless] Leaves out those that rest on its text.
 * @returns {LocatorStep[][]}
 */
function ownLocators(element, nameless) {
  const role = roleOf(element);
  const attribute = (/** @type {string} */ name) => element.getAttribute(name) ?? '';
  const name = nameless ? '' : nameOf(element);
  const text = nameless ? '' : squeeze(element.textContent);
  const byCSS = (/** @type {unknown} */ usable, /** @type {string} */ value) => usable && [{ kind: 'css', value }];
  const byValue = (/** @type {string} */ key, usable = true) => byCSS(usable && /^[^"\\\n]{1,100}$/.test(attribute(key)),
    `${element.localName}[${key}="${attribute(key)}"]`);
  const byText = (/** @type {string} */ kind) => !nameless && attribute(kind) && [{ kind, value: attribute(kind), exact: true }];
  const holding = (/** @type {string} */ value) => [{ kind: 'role', value: role }, { kind: 'has', value }];
  const classes = [...element.classList].filter(word => looksStable(word) && !stateWords.test(word));
  const candidates = [
    attribute('data-testid') && [{ kind: 'testid', value: attribute('data-testid') }],
    ...['data-test', 'data-test-id', 'data-cy', 'data-qa'].map(key => byValue(key)),
    role && name && name.length <= 80 && [{ kind: 'role', value: role, name, exact: true }],
    name && (labelsOf(element).length > 0 || hasAuthorName(element)) && [{ kind: 'label', value: name, exact: true }],
    byText('placeholder'),
    byValue('name'),
    !role && text && text.length <= 80 && [{ kind: 'text', value: text, exact: true }],
    ...(role && role !== 'iframe' && !nameless ? namingPieces(textPieces(element).slice(0, 2)).map(holding) : []),
    role && role !== 'iframe' && !nameOf(element) && [{ kind: 'role', value: role }],
    byText('title'),
    byText('alt'),
    ...classes.map(word => byCSS(true, `${element.localName}.${word}`)),
    byCSS(looksStable(attribute('id')), '#' + attribute('id')),
    byValue('aria-controls', looksStable(attribute('aria-controls'))),
    ...['href', 'action', 'for'].map(key => byValue(key, !/\d{3}|^#?$/.test(attribute(key)))),
    isToggle(element) && attribute('name') && byValue('value'),
    ...element.getAttributeNames().filter(key => /^data-[a-z-]+$/.test(key) && !stateWords.test(key + '-' + attribute(key)))
      .map(key => byValue(key, /^[a-z#./][a-z_:./ -]+$/i.test(attribute(key)))),
    byCSS(classes.length > 1, [element.localName, ...classes].join('.')),
    byCSS(role === 'iframe' || element.localName === 'summary', element.localName),
  ];
  return /** @type {LocatorStep[][]} */ (candidates.filter(Boolean));
}

/** What a class or attribute is called that tells how an element is now, not which it is. */
const stateWords = /(^|[_-])(active|focus(ed)?|hover(ed)?|open(ed)?|closed|selected|checked|expanded|collapsed|visible|state)($|[_-])/i;

/** The pieces of text that can name something. A bare number is likely to be a position. @param {string[]} all */
function namingPieces(all) {
  const pieces = all.filter(piece => piece.length <= 80).slice(0, 8);
  return [...pieces.filter(piece => /\p{L}/u.test(piece)), ...pieces.filter(piece => /^\P{L}{3,}$/u.test(piece))];
}

/** Ways to name what holds an element, by a piece of its other text. @param {Element} holder @param {Element} element */
function holderLocators(holder, element) {
  const word = [...holder.classList].find(name => looksStable(name) && !stateWords.test(name));
  const kind = roleOf(holder) ? { kind: 'role', value: roleOf(holder) }
    : { kind: 'css', value: holder.localName + (word ? '.' + word : '') };
  const own = textPieces(element);
  return namingPieces(textPieces(holder).filter(piece => !own.includes(piece))).map(value => [kind, { kind: 'has', value }]);
}

/**
 * The places in which an element might be the only one of its kind, the best first.
 * @param {Element} element
 * @returns {Generator<LocatorStep[]>}
 */
function* scopesOf(element) {
  const row = element.parentElement && recordOf(element.parentElement);
  // A row's control is named by its row even while the list has only one, unless its name is its own.
  const standsAlone = ['link', 'tab', 'menuitem', 'option', 'textbox'].includes(roleOf(element)) && nameOf(element);
  if (standsAlone) yield [];
  if (row) yield* holderLocators(row, element);
  if (!standsAlone) yield [];
  const around = lineageOf(flatParent(element), 40).filter(outer => outer !== document.body && !outer.matches(rowSelector));
  for (const outer of around.filter(roleOf)) yield* ownLocators(outer);
  for (const outer of around.filter(outer => !roleOf(outer)).slice(0, 8)) {
    yield* ownLocators(outer, true);
    yield* holderLocators(outer, element).slice(0, 2);
  }
}

exposeActions({
  /** @param {{target: Target, nameless?: boolean}} request */
  durable({ target, nameless }) {
    const element = resolve(target);
    const owns = ownLocators(element, nameless);
    for (const scope of owns.length ? scopesOf(element) : []) {
      const places = scope.length ? locate(scope) : undefined;
      for (const own of owns) {
        const found = locate(own, places);
        const meant = found.length > 1 ? found.filter(surfaceOf) : found;
        if (meant.length === 1 && meant[0] === element) return [...scope, ...own];
      }
    }
    throw new Refusal('not unique', sketch(element));
  },
});
