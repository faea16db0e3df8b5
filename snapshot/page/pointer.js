// Finds where the pointer must go, and checks that it arrived there.

import { exposeActions, Refusal } from './calls.js';
import { lastMotion } from './calm.js';
import { standInFor, surfaceOf } from './controls.js';
import { activeElement, boxOf, closestFlat, containsFlat, drawnBoxes, flatParent, isVisible, lineageOf, queryDeep } from './dom.js';
import { resolve, sketch } from './find.js';
import { frameMatrix } from './geometry.js';
import { arm, disarm, guardLifetime, swallow } from './guard.js';
import { nextFrame } from './handover.js';
import { documentToken, keyOf, pinOf } from './keys.js';
import { assumeMouse } from './mouse.js';
import { findPassages } from './passages.js';
import { controlOf, isControl, isDisabled, isEditable, roleOf } from './roles.js';
import { canScroll, elementAt } from './screen.js';
import { squeeze } from './text.js';
/** @import { Target } from './find.js' */

/** @param {Animation} animation */
export function movesThings(animation) {
  const effect = animation.effect;
  return animation.playState === 'running' && effect instanceof KeyframeEffect && !effect.pseudoElement &&
    Number(effect.getComputedTiming().endTime) < 3000 && animation.timeline === document.timeline &&
    effect.getKeyframes().some(frame => Object.keys(frame)
      .some(name => /^(trans|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height))/i.test(name)));
}

/** Watches for a frame only when something could be moving, which spares most actions the wait. @param {Element} element */
async function requireStill(element) {
  const animated = document.getAnimations().some(movesThings);
  // The document does not list the animations of shadow trees.
  if ((animated || element.getRootNode() !== document) && closestFlat(element, outer => outer.getAnimations().some(movesThings))) {
    throw new Refusal('moving');
  }
  if (performance.now() - lastMotion > 35 && !animated) return;
  const before = String(boxOf(element));
  await nextFrame();
  if (String(boxOf(element)) !== before) throw new Refusal('moving');
}

/** Whether a click at a point works the element. @param {Element} element @param {number} x @param {number} y */
function reaches(element, x, y, hit = elementAt(x, y)) {
  if (!hit) return false;
  if (containsFlat(element, hit) || containsFlat(standInFor(element) ?? element, hit)) return true;
  const owner = closestFlat(hit, outer => outer.localName === 'label' || isControl(outer));
  if (owner instanceof HTMLLabelElement && owner.control === element) return true;
  // Slotted text is reported as its host, whatever it is drawn in.
  const root = element.getRootNode();
  return root instanceof ShadowRoot && hit === root.host &&
    containsFlat(element, root.elementsFromPoint(x, y).find(under => under !== hit) ?? null);
}

/**
 * Where in an element to aim, if not anywhere: at some of its words, or at a point from the corner of its padding box.
 * @typedef {{words?: Range, position?: {x: number, y: number} | null}} Mark
 */

/** @param {Element} surface @param {Mark} mark */
function markedBoxes(surface, { words, position }) {
  if (!position) return [...(words?.getClientRects() ?? []), ...drawnBoxes(surface)];
  const { x, y, width, height } = surface.getBoundingClientRect();
  if (position.x > width || position.y > height) throw new Refusal('outside', `${Math.round(width)} by ${Math.round(height)} px`);
  return [new DOMRect(Math.ceil(x + surface.clientLeft + position.x), Math.ceil(y + surface.clientTop + position.y), 0, 0)];
}

/** Brings a point of an element that is larger than its view to the middle of the screen. @param {Element} surface @param {Mark} mark */
function scrollToMark(surface, mark) {
  for (const outer of lineageOf(flatParent(surface), Infinity).concat(document.scrollingElement ?? [])) {
    const [{ x, y }] = markedBoxes(surface, mark);
    const [left, top, width, height] = outer === document.scrollingElement ? [0, 0, innerWidth, innerHeight] : boxOf(outer);
    const away = (/** @type {number} */ at, /** @type {number} */ size) => (at < 0 || at >= size ? at - size / 2 : 0);
    if (canScroll(outer, true) || canScroll(outer, false)) {
      outer.scrollBy({ left: away(x - left, width), top: away(y - top, height), behavior: 'instant' });
    }
  }
}

/** Places in a box, as shares of its width and height. The rim is for what is all but covered. */
const innerPlaces = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.2], [0.5, 0.8], [0.05, 0.5]];
const rimPlaces = [[0.5, 0], [0.5, 0.99], [0.95, 0.5], [0, 0.5]];

/**
 * A point that reaches the element, avoiding other controls inside it if possible.
 * @param {Element} element @param {Element} surface @param {Mark} mark
 */
export function openPoint(element, surface, mark, places = innerPlaces) {
  let crowded;
  let cover;
  for (const box of markedBoxes(surface, mark).slice(0, 6)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < Math.min(1, box.width) || height < Math.min(1, box.height)) continue;
    for (const [across, down] of places) {
      // Whole pixels, because mouse events report no fractions.
      const point = { x: Math.floor(left + width * across), y: Math.floor(top + height * down) };
      const hit = elementAt(point.x, point.y);
      if (!reaches(element, point.x, point.y, hit)) cover ??= hit;
      else if (mark.position || closestFlat(hit, outer => outer === surface || isControl(outer)) === surface ||
        !containsFlat(surface, hit)) return { point };
      else crowded ??= point;
    }
  }
  return { point: crowded, cover };
}

/** Places all over a box, for a shape that leaves most of it free. */
const gridPlaces = Array.from({ length: 144 }, (_, i) => [((i % 12) + 0.5) / 12, (Math.floor(i / 12) + 0.5) / 12]);

/** A point on a shape that misses the middle of its own box, as a ring or a curved line does. @param {Element} element */
function pointOnShape(element) {
  const isShape = element instanceof SVGElement || getComputedStyle(element).clipPath !== 'none';
  const outline = [element, ...element.querySelectorAll('path')].find(shape => shape instanceof SVGGeometryElement);
  const alongOutline = !outline ? [] : [0.5, 0.3, 0.7, 0.1, 0.9].map(share =>
    DOMPoint.fromPoint(outline.getPointAtLength(share * outline.getTotalLength())).matrixTransform(outline.getScreenCTM() ?? undefined));
  return !isShape ? undefined : openPoint(element, element, {}, gridPlaces).point ??
    alongOutline.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) })).find(({ x, y }) => reaches(element, x, y));
}

/** @param {Element} cover @param {Element} element */
function coveredBy(cover, element) {
  const layer = closestFlat(cover, outer => /fixed|sticky/.test(getComputedStyle(outer).position) && !containsFlat(outer, element));
  return new Refusal('covered', layer && layer !== cover ? `${sketch(cover)} in ${sketch(layer)}` : sketch(cover));
}

/**
 * Returns a point on a visible, still, uncovered element, or refuses at once. Go does the retrying.
 * @param {Element} element
 * @param {boolean} [recentre]
 * @param {Mark} [mark]
 */
export async function reach(element, recentre, mark = {}) {
  const surface = surfaceOf(element);
  if (!surface) throw new Refusal('hidden');
  const surfaces = [...new Set([surface, standInFor(element) ?? surface])];
  const look = () => surfaces.map(each => openPoint(element, each, mark))
    .reduce((best, next) => (best.point || !next.point ? best : next));
  await requireStill(surface);
  /** @type {ReturnType<typeof look> | {point?: undefined, cover?: undefined}} */
  let found = recentre ? {} : look();
  if (!found.point) {
    for (const block of /** @type {const} */ (['center', 'end', 'start'])) {
      surface.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
      if (mark.words || mark.position) scrollToMark(surface, mark);
      const next = look();
      found = next.point ? next : { point: undefined, cover: found.cover ?? next.cover };
      if (found.point) break;
    }
    if (found.point) {
      await nextFrame();
      found = look();
    }
  }
  const point = found.point ?? openPoint(element, surface, mark, rimPlaces).point ?? (mark.position ? undefined : pointOnShape(element));
  if (point) return point;
  throw found.cover ? coveredBy(found.cover, element) : new Refusal('offscreen');
}

/**
 * Gives a function that tells whether the page drew an element anew as a press on it took the focus from a field. No click follows then.
 * @param {Element} element @param {Event} press
 */
function watchForRedraw(element, press) {
  let outlivedPress = false;
  const note = () => void (outlivedPress ||= press.eventPhase === Event.NONE && element.isConnected);
  const signal = AbortSignal.timeout(guardLifetime);
  for (const type of ['change', 'blur']) element.getRootNode().addEventListener(type, note, { capture: true, once: true, signal });
  // An option that is taken at the press goes with its list, and has no twin.
  const isTwin = (/** @type {Element} */ other) => other.getAttribute('class') === element.getAttribute('class') &&
    other.textContent === element.textContent && isVisible(other);
  return () => outlivedPress && !element.isConnected && queryDeep(document, CSS.escape(element.localName)).some(isTwin);
}

/**
 * Judges the coming input as it arrives, and swallows it if it would go to anything but element.
 * @param {Element | null} element Null in a frame that the input should only pass through.
 * @param {boolean} hovering
 */
function armGuard(element, hovering) {
  const wasTyping = isEditable(activeElement());
  let wasRedrawn = () => false;
  arm((event, armed) => {
    if (!(event instanceof MouseEvent) || hovering !== (event.type === 'pointermove')) return;
    const [x, y] = [Math.round(event.clientX), Math.round(event.clientY)];
    const isUnderPointer = (/** @type {DOMRect} */ box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    const hasMovedAway = () => element?.isConnected && event.target !== element && isVisible(element) &&
      !reaches(element, x, y) && !drawnBoxes(element).some(isUnderPointer);
    if (armed.hit === 'unseen') {
      armed.hit = element && (event.target === element || reaches(element, x, y)) ? 'landed' : 'missed';
      if (armed.hit === 'missed') armed.cover = sketch(elementAt(x, y) ?? document.documentElement);
    } else if (armed.hit === 'landed' && event.type === 'pointerup' && hasMovedAway()) {
      // Leaving a field often shifts a form, and then a person would just click again.
      armed.hit = wasTyping ? 'missed' : 'slipped';
    } else if (event.type === 'mousedown' && wasTyping && element) {
      wasRedrawn = watchForRedraw(element, event);
    } else if (event.type === 'pointerup' && wasRedrawn()) {
      armed.hit = 'missed';
    }
    if (hovering || (armed.hit === 'landed' && event.type === 'pointerup')) armed.judge = undefined;
    else if (armed.hit !== 'landed') swallow(event);
  });
}

/** Whether a click on an element follows a link to another address in this tab. @param {Element} element */
function leadsAway(element) {
  const link = closestFlat(element, isControl);
  return link instanceof HTMLAnchorElement && /^(http|file)/.test(link.href) && !link.getAttribute('href')?.startsWith('#') &&
    link.target !== '_blank' && !link.hasAttribute('download');
}

exposeActions({
  /** @param {{target: Target, gesture: string, recentre?: boolean, position: Mark['position']}} request */
  async aim({ target, gesture, recentre, position }) {
    if (gesture === 'hover') assumeMouse();
    const element = resolve(target, true);
    if (gesture === 'click' && isDisabled(controlOf(element))) throw new Refusal('disabled');
    const last = target.steps?.findLast(step => step.kind !== 'nth');
    // A double click selects the word that it lands on.
    const words = last?.kind === 'text' && squeeze(element.textContent).length > last.value.length
      ? findPassages(element, last.value)[0] : undefined;
    const point = await reach(element, recentre, { words, position });
    if (!element.isConnected) throw new Refusal('moving');
    const guarded = gesture !== 'none' && roleOf(element) !== 'iframe';
    if (guarded) armGuard(element, gesture === 'hover');
    return { ...point, width: innerWidth, height: innerHeight, guarded, isLink: leadsAway(element), ...pinOf(element) };
  },

  /** @param {{target: Target}} request */
  isLink: ({ target }) => leadsAway(resolve(target, true)),

  /** What to hover so that a hidden element may show: the nearest thing around it that is on the page. @param {{target: Target}} request */
  revealer({ target }) {
    const isOnPage = (/** @type {Element} */ outer) => isVisible(outer) && outer.getBoundingClientRect().right + scrollX > 0 &&
      getComputedStyle(outer).pointerEvents !== 'none';
    const row = lineageOf(flatParent(resolve(target, true)), 7).find(isOnPage);
    if (!row || row === document.body || row.getBoundingClientRect().height > innerHeight * 0.8) throw new Refusal('hidden');
    return { key: keyOf(row), document: documentToken };
  },

  /**
   * Maps a point of a frame into this one.
   * @param {{target: Target, gesture: string, x: number, y: number, width: number, height: number}} request
   */
  async aimThrough({ target, gesture, x, y, width, height }) {
    const frame = resolve(target);
    const map = () => {
      const point = frameMatrix(frame, width, height).transformPoint({ x: x + 0.5, y: y + 0.5 });
      return { x: point.x, y: point.y };
    };
    if (!isVisible(frame)) throw new Refusal('hidden');
    await requireStill(frame);
    let point = map();
    if (elementAt(point.x, point.y) !== frame) {
      scrollBy({ top: point.y - innerHeight / 2, behavior: 'instant' });
      // The browser routes input to a frame by what it last painted.
      await nextFrame();
      await nextFrame();
      point = map();
      const hit = elementAt(point.x, point.y);
      if (hit !== frame) throw hit ? coveredBy(hit, frame) : new Refusal('offscreen');
    }
    if (gesture !== 'none') armGuard(null, gesture === 'hover');
    return { ...point, width: innerWidth, height: innerHeight };
  },

  /** @param {{x: number, y: number}} request */
  sketchAt({ x, y }) {
    const hit = elementAt(x, y);
    if (!hit) throw new Refusal('off viewport', `${innerWidth} by ${innerHeight} px`);
    return sketch(closestFlat(hit, isControl) ?? hit);
  },

  hitTest: () => disarm(),

  paint: () => nextFrame().then(() => true),
});
