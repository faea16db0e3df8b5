// Works out where to let go of a dragged element, and watches what comes of it.

import { exposeActions, Refusal } from './calls.js';
import { lastMutation } from './calm.js';
import { closestFlat, containsFlat, hasTwin, isVisible, lineageOf, queryDeep, shadowRootsIn } from './dom.js';
import { resolve, sketch } from './find.js';
import { isInput } from './guard.js';
import { nextFrame } from './handover.js';
import { elementOf, keyOf } from './keys.js';
import { changedLooks, watchLooks } from './looks.js';
import { movesThings, reach } from './pointer.js';
import { rowSelector } from './records.js';
import { isControl } from './roles.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */
/** @import { Mark } from './pointer.js' */

/**
 * @typedef {object} Drag
 * @property {Element} [destination]
 * @property {boolean} [exact] The drop point is not to be moved.
 * @property {Element} [anchor] What the drop point keeps its place in: the destination or, as items give way, their list.
 * @property {number[]} [offset] The drop point, from the corner of the anchor's content.
 * @property {Element} [item] What is dragged, which the pressed element may be only the handle of.
 * @property {Element | null} [home] The item's parent at the start.
 * @property {string} [label] The item's text.
 * @property {string} [position] Where the item was.
 * @property {string} content What the page showed.
 * @property {number} [began]
 * @property {boolean} [taken]
 * @property {boolean} [changed]
 */

/** @type {Drag | undefined} */
let drag;

/** @param {Event} event */
function noteDragEvent(event) {
  if (!drag || !isInput(event)) return;
  if (event.type === 'input') drag.changed = true;
  else drag.taken = true;
}

for (const type of ['drop', 'gotpointercapture', 'input']) addEventListener(type, noteDragEvent, true);

/** The page's text, less what libraries announce to screen readers whether or not a drop worked. */
export function shownContent() {
  const announcers = [...document.querySelectorAll('[aria-live]')].filter(region => region.clientHeight <= 1);
  const text = [document.documentElement, ...shadowRootsIn(document)].map(root => root.textContent).join('');
  return squeeze(announcers.reduce((rest, region) => rest.replace(region.textContent ?? '', ''), text));
}

/** @param {Element} one @param {Element} other */
function areAlike(one, other) {
  if (one.localName !== other.localName || one.contains(other) || other.contains(one)) return false;
  if (one.classList.length || other.classList.length) return one.classList[0] === other.classList[0];
  return one.parentNode === other.parentNode || one.matches(rowSelector);
}

/**
 * The items of a list, or of two, that a source and a destination are or are parts of.
 * @param {Element} source
 * @param {Element} destination
 */
function pairOfItems(source, destination) {
  const draggable = source.closest('[draggable=true]');
  const pairs = (draggable ? [draggable] : lineageOf(source)).flatMap(item =>
    lineageOf(destination).filter(other => areAlike(item, other) && (item.parentNode === other.parentNode ||
      hasTwin(other, true) || item === draggable || hasTwin(item, true))).map(other => [item, other]));
  // A destination that is like the source's column is a column, not a place in a row of them.
  return pairs.find(([item, other]) => item === source || other !== destination ||
    squeeze(item.textContent) === squeeze(source.textContent) ||
    item.matches(rowSelector) || !source.textContent?.trim());
}

/**
 * The list that a destination stands for, as a column's title does: the one near it that is like the item's own.
 * @param {Element} item
 * @param {Element} destination
 */
function listTitledBy(item, destination) {
  if (isControl(destination) || !destination.textContent?.trim()) return undefined;
  const columns = lineageOf(destination, 4).filter(column => !column.contains(item));
  const kinds = lineageOf(item.parentElement).filter(list => list.classList.length)
    .map(list => [list.localName, ...[...list.classList].map(name => CSS.escape(name))].join('.'));
  return kinds.filter(kind => !destination.closest(kind))
    .flatMap(kind => columns.map(column => [...column.querySelectorAll(kind)].filter(isVisible)))
    .find(lists => lists.length === 1)?.[0];
}

/** @param {Drag} drag @param {Element} anchor @param {{x: number, y: number}} point */
function anchorDropPoint(drag, anchor, { x, y }) {
  const box = anchor.getBoundingClientRect();
  [drag.anchor, drag.offset] = [anchor, [x - box.x + anchor.scrollLeft, y - box.y + anchor.scrollTop]];
}

/**
 * Where an item must be let go to take another's place: past its middle, as that is where lists reorder.
 * @param {Element} item
 * @param {Element} other
 */
function pointPastMiddle(item, other) {
  const [from, to] = [item.getBoundingClientRect(), other.getBoundingClientRect()];
  const [across, down] = item.parentNode === other.parentNode ? [to.x - from.x, to.y - from.y] : [0, -2];
  // Not so far that a tree would take it for "beside" instead of "into".
  const part = (/** @type {number} */ way) => 0.5 + (Math.abs(way) > 1 ? Math.sign(way) * 0.15 : 0);
  return { x: to.x + to.width * part(across), y: to.y + to.height * part(down) };
}

/** An item's place among its siblings and its box among them, which scrolling leaves as they are. @param {Element} item */
function positionOf(item) {
  const parent = item.parentElement ?? item;
  const [box, around] = [item.getBoundingClientRect(), parent.getBoundingClientRect()];
  const drawnAt = [box.x - around.x + parent.scrollLeft, box.y - around.y + parent.scrollTop].map(length => Math.round(length / 4));
  return String([keyOf(parent), [...parent.children].indexOf(item), drawnAt]);
}

/** The dragged item, or what the page has drawn for it since. @param {Drag} drag */
function currentItem({ item, label }) {
  if (!item || (item.isConnected && squeeze(item.textContent) === label)) return item;
  const redrawn = queryDeep(document, item.localName)
    .filter(other => other.classList[0] === item.classList[0] && squeeze(other.textContent) === label);
  return redrawn.length === 1 ? redrawn[0] : item.isConnected ? item : undefined;
}

/** Whether an item sits in a list that is neither its own nor the destination's. @param {Element} item @param {Drag} drag */
function isAstray(item, { destination, home }) {
  if (!destination?.isConnected || !home || item.parentNode === home || /fixed|absolute/.test(getComputedStyle(item).position)) {
    return false;
  }
  const shared = closestFlat(item, outer => containsFlat(outer, destination));
  return shared !== destination && shared !== item.parentNode && containsFlat(shared ?? item, home);
}

function currentDrag() {
  if (!drag) throw new Refusal('gone');
  return drag;
}

exposeActions({
  /** @param {{target: Target, position: Mark['position']}} request */
  async markDestination({ target, position }) {
    const destination = resolve(target);
    const point = await reach(destination, false, { position });
    // What is too small to be an item, such as the handle of a diagram's node, is itself the place.
    const { width, height } = destination.getBoundingClientRect();
    const isSpot = Math.max(width, height) < 14 && !destination.textContent?.trim();
    drag = { destination, exact: Boolean(position) || isSpot, content: shownContent() };
    anchorDropPoint(drag, destination, point);
    watchLooks('drag');
  },

  /** Called once it is pressed, as that is when some lists make an item draggable. @param {{key: number, together: boolean}} request */
  markSource({ key, together }) {
    const source = elementOf(key);
    if (!source) throw new Refusal('gone');
    const current = (drag = together && drag ? drag : { content: shownContent() });
    const draggable = source.closest('[draggable=true]');
    const loose = !current.exact && current.destination;
    const list = loose && listTitledBy(draggable ?? source, loose);
    const [item, other] = (!list && loose && pairOfItems(source, loose)) || [draggable ?? source];
    if (list) {
      const { x, y, width, height } = list.getBoundingClientRect();
      anchorDropPoint(current, (current.destination = list), { x: x + width / 2, y: y + Math.min(height, innerHeight) / 2 });
    } else if (other?.parentElement) {
      anchorDropPoint(current, other.parentElement, pointPastMiddle(item, other));
    }
    Object.assign(current, { item, home: item.parentElement, label: squeeze(item.textContent), position: positionOf(item) });
    current.began = performance.now();
    watchLooks('drag');
  },

  dropPoint() {
    const { anchor, destination, offset = [0, 0] } = currentDrag();
    if (!anchor?.isConnected) throw new Refusal('gone');
    const point = () => {
      const box = anchor.getBoundingClientRect();
      const [x, y] = [box.x - anchor.scrollLeft + offset[0], box.y - anchor.scrollTop + offset[1]];
      // A column shrinks when the item leaves it.
      return anchor === destination ? { x: Math.min(x, box.right - 2), y: Math.min(y, box.bottom - 2) } : { x, y };
    };
    const { x, y } = point();
    const host = closestFlat(anchor, outer => outer.getRootNode() === document) ?? anchor;
    if (!document.elementsFromPoint(x, y).some(under => host.contains(under))) {
      destination?.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    }
    return { ...point(), width: innerWidth, height: innerHeight };
  },

  /** Waits until the page has drawn its answer to the last move. Lists ignore the pointer while their items slide. */
  async awaitRest() {
    const until = performance.now() + 600;
    await nextFrame();
    while (document.getAnimations().some(movesThings) && performance.now() < until) await nextFrame();
  },

  dragState() {
    const current = currentDrag();
    const item = currentItem(current);
    const moved = Boolean(current.item) && (!item || positionOf(item) !== current.position);
    const changed = moved || current.changed || shownContent() !== current.content || changedLooks('drag')
      .some(({ element }) => element.localName === 'canvas' || !item?.contains(element));
    // A sortable list takes every drop. If a page showed the drag and is now as before, it has undone it.
    const state = { changed, taken: current.taken && lastMutation < (current.began ?? Infinity) };
    const list = item?.parentElement;
    const changedElsewhere = changed && !moved;
    if (!item || !list || list === document.body || changedElsewhere) return state;
    const items = [...list.children].filter(other => other === item || (other.localName === item.localName && isVisible(other)));
    const isPlaced = list === current.home || list === current.anchor || current.destination?.contains(list) ||
      items.some(other => areAlike(item, other));
    if (!isPlaced) return state;
    const named = closestFlat(list, outer => outer.id || squeeze(outer.textContent) !== squeeze(list.textContent)) ?? list;
    const sameSlot = list === current.home && String(current.position).split(',')[1] === String([...list.children].indexOf(item));
    return { ...state, astray: isAstray(item, current),
      ...(moved && sameSlot ? {} : { place: items.indexOf(item) + 1, of: items.length, list: sketch(named) }) };
  },
});
