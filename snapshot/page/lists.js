// Chooses in lists that a script draws: comboboxes, listboxes, menus and autocompletes.

import { exposeActions, Refusal } from './calls.js';
import {
  chosenIn, displayOf, isChosen, isAlwaysOpen, linesOf, linkedLists, listControl, listOwners, optionLabel, optionSelector,
} from './choices.js';
import { surfaceOf } from './controls.js';
import { activeElement, closestFlat, containsFlat, flatParent, isVisible, lineageOf, looseText, queryDeep } from './dom.js';
import { popupOf } from './dropdowns.js';
import { sketch } from './find.js';
import { takeFocus } from './focus.js';
import { popupButtons } from './forms.js';
import { nextFrame } from './handover.js';
import { pinOf } from './keys.js';
import { follow, nodeAt, pageModel } from './model.js';
import { closestNode, flagClickable, flagPopup, isOperable } from './nodes.js';
import { findMeant } from './options.js';
import { beginPass } from './pass.js';
import { openPoint } from './pointer.js';
import { layerOf, shownElements } from './popups.js';
import { isControl, isDisabled, isTextField, looksDisabled, roleOf, typedTypes } from './roles.js';
import { canScroll, dialogSelector } from './screen.js';
import { foldText } from './text.js';
/** @import { PageNode } from './nodes.js' */
/** @import { Wanted } from './options.js' */

/**
 * @typedef {object} Choosing
 * @property {Element} control
 * @property {() => Element} findControl Finds it again after a redraw.
 * @property {Set<Element>} before What showed at the start, and what has been drawn in its place.
 * @property {boolean} wasOpen
 * @property {string[]} held What the control showed at the start.
 * @property {Set<string>} offered Every label seen.
 * @property {Map<string, {option: Element, mentions: number, ticked?: boolean}>} picked By label.
 */

/** @type {Choosing | undefined} */
let choosing;

/** The options that show now. Where none has a role, each line of the popup is one. @param {Choosing} choosing */
function optionsNow({ control, before, wasOpen }) {
  if (isAlwaysOpen(control)) return queryDeep(control, optionSelector).filter(surfaceOf);
  const [linked, popup] = [linkedLists(control), popupOf(control)];
  if (popup?.isOpen && !linked.length && !popup.box.querySelector(optionSelector)) return popup.entries.filter(isVisible);
  const shown = [...shownElements()].filter(element => wasOpen || !before.has(element) || linked.some(list => list.contains(element)));
  const box = displayOf(control);
  const isInPopup = (/** @type {Element} */ element) => {
    const layer = layerOf(element, control);
    // What is placed over the control's own box shows its choice.
    const [own, theirs] = [box, layer ?? box].map(part => part.getBoundingClientRect());
    return Boolean(layer) && (!box.contains(element) || theirs.top < own.top - 4 || theirs.bottom > own.bottom + 4);
  };
  const marked = shown.filter(element => element.matches(optionSelector));
  const ofList = marked.filter(option => linked.some(list => list.contains(option)));
  const options = ofList.length ? ofList : marked.filter(option => isInPopup(option) || (!before.has(option) && !box.contains(option)));
  if (options.length) return options;
  const boxes = shown.filter(element => element.matches('[role=checkbox]') && element.textContent?.trim() && isInPopup(element));
  if (boxes.length) return boxes;
  const worded = shown.filter(element => [...element.childNodes].some(node => node instanceof Text && node.data.trim()))
    .filter(element => !element.closest('[aria-live], [role=tooltip], [role=alert], [role=status]') && isInPopup(element))
    .filter(element => !wasOpen || !before.has(element) || control.contains(element) || linked.some(list => list.contains(element)));
  // Only a part of a label may be marked, as the letters that were typed are.
  const lines = worded.map(element => closestFlat(element, outer => getComputedStyle(outer).display !== 'inline') ?? element);
  const entries = lines.map(line => line.closest('a[href], button, label') ?? line).filter(entry => !entry.contains(control));
  const usable = entries.filter(entry => entry.matches('a[href], button, label'));
  // Among entries that can be clicked, a plain line is a heading.
  return [...new Set(usable.length * 2 > entries.length ? usable : entries)];
}

/** The words that an option sets apart at its start, as a name before a remark. @param {Element} option */
function firstPart(option) {
  const [first, second] = [...option.childNodes].filter(node => node.textContent?.trim());
  return first instanceof Element && second instanceof Element && !first.matches('mark') ? (first.textContent ?? '') : '';
}

/** The choices in what a list shows. It may name several in one text. @param {string[]} shown @param {Set<string>} offered */
const eachChoice = (shown, offered) => shown.flatMap(text => {
  const parts = text.split(/\s*[,;،、]\s*/);
  return !offered.has(text) && parts.every(part => offered.has(part)) ? parts : [text];
});

/** @param {Element[]} options @param {Wanted} wanted */
function findDrawn(options, wanted) {
  const { found, loose } = findMeant(options.map(option => ({
    option, label: optionLabel(option), parts: [...linesOf(option), firstPart(option)].filter(Boolean),
    values: ['data-value', 'value'].map(name => option.getAttribute(name)),
  })), wanted) ?? {};
  return found && { ...(found.find(({ option }) => !looksDisabled(option)) ?? found[0]), loose };
}

/** The field that narrows a list, if it has one. @param {Choosing} choosing @param {Element[]} options */
function filterOf({ control, before }, options) {
  const layer = options[0] && layerOf(options[0], control);
  const active = activeElement();
  const isOurs = active && (displayOf(control).contains(active) || (!before.has(active) && layerOf(active, control)));
  return [isOurs ? active : null, ...(layer ? queryDeep(layer, 'input').filter(isVisible) : []), control]
    .filter(field => field instanceof HTMLInputElement).find(field => typedTypes.has(field.type) && !field.readOnly && !field.disabled);
}

/** How often the page shows a label outside the list. @param {string} label @param {Element} control */
const mentionsOf = (label, control) => [...shownElements()]
  .filter(element => looseText(element) === label && !element.closest(optionSelector) && !layerOf(element, control)).length;

/** The list of the page's model that an element is a part of, or is the wrapper of. @param {Element} element */
function modelledList(element) {
  const isList = (/** @type {PageNode} */ node) => node.is(flagPopup) && isOperable(node);
  const inner = pageModel().controls.filter(node => isList(node) && containsFlat(element, node.facts.element ?? null));
  const around = closestNode(nodeAt(element), isOperable);
  return (inner.length === 1 ? inner[0] : around && isList(around) ? around : undefined)?.facts.element;
}

/** The element that works a drawn list, if the given one is or may be such a thing. @param {Element} element */
export function drawnListOf(element) {
  const control = listControl(element);
  const hasRole = control && (isControl(control) || control.matches(listOwners) || isAlwaysOpen(control));
  if (element instanceof HTMLSelectElement || hasRole) return control;
  const node = nodeAt(element);
  return modelledList(element) ?? control ?? (node?.facts.element === element && node.is(flagClickable) ? element : undefined);
}

/** @param {Element} control */
export function beginChoosing(control) {
  if (isDisabled(control)) throw new Refusal('disabled');
  if (!control.checkVisibility()) throw new Refusal('hidden');
  const wasOpen = control.getAttribute('aria-expanded') === 'true';
  choosing = {
    control, findControl: follow(control), before: shownElements(), wasOpen, held: chosenIn(control), offered: new Set(), picked: new Map(),
  };
}

/** What is the same for an element and for the one that a redraw puts in its place. @param {Element} element */
const lookOf = element => [element.localName, element.classList[0], element.parentElement?.classList[0], looseText(element)].join('\n');

/** The list that is being worked, as the page has it now. */
function currentChoosing() {
  if (!choosing) throw new Refusal('gone');
  const { before } = choosing;
  choosing.control = choosing.findControl();
  const gone = [...before].filter(element => !element.isConnected);
  if (gone.length) {
    const left = Map.groupBy(gone, lookOf);
    for (const element of shownElements()) {
      const old = !before.has(element) && left.get(lookOf(element))?.pop();
      if (old) before.add(element).delete(old);
    }
  }
  return choosing;
}

exposeActions({
  /** @param {Wanted} request */
  listState({ text, open }) {
    const current = currentChoosing();
    const { control } = current;
    const options = control.isConnected ? optionsNow(current) : [];
    const labels = options.map(optionLabel).filter(Boolean);
    labels.forEach(label => current.offered.add(label));
    const meant = text ? findDrawn(options, { text, open }) : undefined;
    if (meant && lineageOf(meant.option, 2).some(looksDisabled)) throw new Refusal('disabled option', sketch(meant.option));
    const isHeld = (/** @type {string} */ label) =>
      eachChoice(current.held, current.offered).some(held => foldText(held) === foldText(label));
    if (meant) current.picked.set(meant.label, { option: meant.option, mentions: mentionsOf(meant.parts[0], control) });
    const standing = isAlwaysOpen(control);
    // A tick cannot be seen once the list has closed.
    for (const pick of current.picked.values()) if (options.includes(pick.option)) pick.ticked = isChosen(pick.option, standing);
    if (!options.length) control.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const reachable = control.getBoundingClientRect().width > 8 && Boolean(openPoint(control, control, {}).point);
    const typedOnly = isTextField(control) && foldText(control.value) === foldText(meant?.label ?? text);
    return {
      open: options.length > 0, expanded: control.getAttribute('aria-expanded') === 'true',
      standing, reachable, opener: pinOf(reachable ? control : displayOf(control)), labels: labels.slice(0, 1000), holds: chosenIn(control),
      filters: Boolean(filterOf(current, options)), inDialog: closestFlat(control, outer => outer.matches(dialogSelector)) !== null,
      held: isHeld(text) && !typedOnly,
      ...(meant && {
        option: pinOf(meant.option), label: meant.label, loose: meant.loose,
        chosen: isChosen(meant.option, standing) || (isHeld(meant.label) && !typedOnly && roleOf(meant.option) !== 'menuitem'),
      }),
    };
  },

  /** Readies the list's field for text, or else its control for keys, and returns what the field held. */
  focusFilter() {
    const current = currentChoosing();
    const field = filterOf(current, optionsNow(current));
    takeFocus(field ?? current.control);
    field?.select();
    return field?.value ?? '';
  },

  /** @param {{toStart: boolean}} request */
  async scrollList({ toStart }) {
    const current = currentChoosing();
    const [first] = optionsNow(current);
    const around = first ? lineageOf(flatParent(first), 6)
      .filter(outer => outer === current.control || !outer.contains(current.control)) : [];
    // A virtual list may hide its scroll bar.
    const scroller = around.find(outer => outer.scrollHeight > outer.clientHeight + 4 && canScroll(outer, true)) ??
      around.findLast(outer => outer.scrollHeight > outer.clientHeight + 20 && getComputedStyle(outer).overflowY === 'hidden');
    if (!scroller) return false;
    const before = scroller.scrollTop;
    scroller.scrollTo({ top: toStart ? 0 : before + scroller.clientHeight * 0.85, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
    return toStart || scroller.scrollTop !== before;
  },

  /** The last option in view, if there is one. */
  lastOptionInView() {
    const last = optionsNow(currentChoosing()).findLast(option => openPoint(option, option, {}).point);
    return last ? pinOf(last) : {};
  },

  listButtons() {
    const current = currentChoosing();
    const options = current.control.isConnected ? optionsNow(current) : [];
    // Without roles, every line was taken for an option. A few buttons among others are the list's own.
    const plain = options.filter(option => roleOf(option) !== 'button');
    const opened = options[0] && lineageOf(options[0], 6).findLast(outer => !current.before.has(outer) && !outer.contains(current.control));
    return popupButtons(options[0] && (layerOf(options[0], current.control) ?? opened), plain.length > 1 ? plain : options);
  },

  /** @param {{outside: boolean}} request */
  leaveList({ outside }) {
    const active = activeElement();
    if (active instanceof HTMLElement) active.blur();
    // Simulate a click outside the list, on the body, where it activates nothing.
    if (!outside) return;
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      document.body.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
    }
  },

  /** @param {{label: string, typed: string, alone: boolean, unconfirmed: boolean}} request */
  async choiceOutcome({ label, typed, alone, unconfirmed }) {
    // A page that undoes a choice commonly does so when it next draws.
    await nextFrame();
    beginPass();
    const { control, held, offered, picked } = currentChoosing();
    const { option, mentions = 0, ticked } = picked.get(label) ?? {};
    const shows = eachChoice(control.isConnected ? chosenIn(control) : [], offered);
    const added = shows.filter(text => !eachChoice(held, offered).includes(text) && text !== typed);
    const showsAnother = alone && (added.length ? added : shows.slice(0, shows.length === 1 ? 1 : 0)).some(text => offered.has(text));
    const isMarked = ticked ||
      (option !== undefined && (roleOf(option) === 'menuitem' || (option.isConnected && isChosen(option, isAlwaysOpen(control)))));
    const showsLabel = [...shows, shows.join(' ')].some(text => foldText(text) === foldText(label));
    // A control may show a short form of the label, or a count, but not another option's.
    const hasChanged = () => added.length > 0 || mentionsOf((option && linesOf(option)[0]) ?? label, control) > mentions;
    const stuck = showsLabel || (isMarked && !unconfirmed) || (!showsAnother && hasChanged());
    // A menu's button keeps its own name.
    const isWorthShowing = !stuck || added.length > 0 || shows.some(text => foldText(text) === foldText(label));
    return { stuck, shows: isWorthShowing ? shows : [] };
  },
});
