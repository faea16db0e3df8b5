// Tells where the rows that extract reads are, and moves on to others: by scrolling, or by a "next" control.

import { exposeActions, Refusal } from './calls.js';
import { surfaceOf } from './controls.js';
import { boxOf, closestFlat, flatParent, lineageOf } from './dom.js';
import { resolve, resolveAll } from './find.js';
import { nextFrame, pageTimerCount } from './handover.js';
import { controlOf, isDisabled } from './roles.js';
import { canScroll } from './screen.js';
/** @import { Target } from './find.js' */

/** What scrolls the rows that were read last. @type {Element | undefined} */
let rowScroller;
/** The innermost start of the first of them. @type {Node | undefined} */
let firstRowNode;
/** How many timers the page had set at the last reading. */
let timersAtReading = Infinity;
/** @type {WeakMap<Element, number>} */
const rowSerials = new WeakMap();
let lastRowSerial = 0;

/** @param {Element} row */
const scrollerOf = row => closestFlat(flatParent(row), outer => canScroll(outer, true)) ??
  document.scrollingElement ?? document.documentElement;

/** Whether the page has set a timer since this was last asked. */
function takeTimerSet() {
  const before = timersAtReading;
  timersAtReading = pageTimerCount();
  return timersAtReading > before;
}

/** The parts of inpage.Rows that give the rows' positions, and what has happened since the last reading. @param {Element[]} rows */
export function placesOf(rows) {
  // The first and last rows may be pinned outside of what scrolls.
  if (rows.length) rowScroller = scrollerOf(rows[rows.length >> 1]);
  const scroller = rowScroller?.isConnected ? rowScroller : document.scrollingElement ?? document.documentElement;
  const { scrollTop, clientHeight, scrollHeight } = scroller;
  const style = getComputedStyle(scroller);
  const viewTop = scroller === document.scrollingElement ? 0 : boxOf(scroller)[1];
  // A chat begins at the bottom by being drawn upside down, or by a reversed column, whose scrollTop is 0 at the end.
  const flipped = new DOMMatrix(style.transform).d < 0;
  const reversed = scroller !== document.scrollingElement && style.display.endsWith('flex') && style.flexDirection === 'column-reverse';
  const places = rows.map(row => {
    if (!rowSerials.has(row)) rowSerials.set(row, ++lastRowSerial);
    const [, y, , height] = boxOf(row);
    const top = scrollTop + (flipped ? viewTop + clientHeight - y - height : y - viewTop);
    return { top, bottom: top + height, busy: row.matches('[aria-busy="true"]'), element: rowSerials.get(row) };
  });
  const before = firstRowNode;
  firstRowNode = rows[0];
  while (firstRowNode instanceof Element && firstRowNode.firstChild) {
    firstRowNode = firstRowNode.firstElementChild ?? firstRowNode.firstChild;
  }
  const atEnd = scrollTop >= (reversed ? 0 : scrollHeight - clientHeight) - 1;
  return {
    places, view: { top: scrollTop, height: clientHeight, length: scrollHeight, atEnd },
    timer: takeTimerSet(), redrawn: firstRowNode !== before,
  };
}

exposeActions({
  /**
   * Scrolls the rows last read, waits for the scroll event, and returns whether they moved.
   * @param {{target: Target, top: number}} request
   */
  async scrollRows({ target, top }) {
    if (!resolveAll(target).length) throw new Refusal('missing');
    const scroller = rowScroller;
    if (!scroller?.isConnected) return false;
    // A page may load only what comes into the window.
    if (scroller !== document.scrollingElement) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const before = scroller.scrollTop;
    scroller.scrollTo({ top, behavior: 'instant' });
    const moved = scroller.scrollTop !== before;
    if (moved) await nextFrame();
    return moved;
  },

  /**
   * Whether a "next" control is 'missing', 'off' or 'on'. Sites switch a link off by a class or a style.
   * @param {{target: Target}} request
   */
  pagerState({ target }) {
    const matches = resolveAll(target);
    if (!matches.some(surfaceOf)) return matches.length ? 'off' : 'missing';
    const next = resolve(target);
    return isDisabled(controlOf(next)) || next.closest('.disabled') || getComputedStyle(next).pointerEvents === 'none' ? 'off' : 'on';
  },

  /** The numbers beside a "next" control, and the one marked as current, which tell equal pages apart. @param {{target: Target}} request */
  pageNumber({ target }) {
    const numbersIn = (/** @type {Node | null} */ node) => node?.textContent?.match(/\p{Nd}+/gu) ?? [];
    const beside = lineageOf(resolveAll(target)[0]?.parentElement ?? null, 3)
      .map(outer => [...outer.childNodes].filter(part => !part.contains(firstRowNode ?? null) && part.nodeName !== 'SCRIPT'))
      .find(parts => parts.some(part => numbersIn(part).length)) ?? [];
    return [...beside, beside[0]?.parentElement?.querySelector('[aria-current]') ?? null].flatMap(numbersIn).join();
  },
});
