// Finds a day in whatever calendar a field has opened: a run of the numbers 1 to 28 or more, under a month's name.

import { exposeActions, Refusal } from './calls.js';
import { boxOf, closestFlat, containsFlat, leafText, lineageOf, queryDeep } from './dom.js';
import { resolve, sketch } from './find.js';
import { announceChange } from './focus.js';
import { popupButtons } from './forms.js';
import { pinOf } from './keys.js';
import { layerOf, shownElements } from './popups.js';
import { isTextField, looksDisabled, roleOf, shownValue } from './roles.js';
import { onTopOf } from './screen.js';
import { foldText } from './text.js';
/** @import { Target } from './find.js' */

/** @type {{field: Element, before: Set<Element>, jumpedFrom: Set<number>} | undefined} */
let picking;

/** The days of each month that shows. */
function monthRuns() {
  if (!picking) throw new Refusal('gone');
  const { field, before } = picking;
  /** @type {Element[][]} */
  const runs = [[]];
  for (const element of shownElements()) {
    const number = Number(leafText(element)?.trim() || NaN);
    if (!(number <= 31) || (before.has(element) && !layerOf(element, field))) continue;
    const run = runs[runs.length - 1];
    if (number === run.length + 1) run.push(element);
    // A week's number may stand between two days, so only a whole month ends a run.
    else if (number === 1 && (run.length >= 28 || run.length < 14)) runs.push([element]);
  }
  const months = runs.filter(run => run.length >= 28);
  // A calendar that is swiped keeps the months before and after out of sight.
  const inSight = months.filter(days => containsFlat(days[14].parentElement ?? days[14], onTopOf(days[14])));
  return inSight.length ? inSight : months;
}

const commonLanguages = 'en de fr es it pt nl ru uk pl cs sv da nb fi tr el ro hu id'.split(' ');

/** The month that a text names, counted from year 0. @param {string} text */
function monthNamedIn(text) {
  const numbered = /(\d{4})\s*[-/.年년]\s*(\d\d?)(?!\d)/.exec(text);
  if (numbered) return Number(numbered[1]) * 12 + Number(numbered[2]) - 1;
  const year = /(?<!\d)\d{4}(?!\d)/.exec(text);
  const words = foldText(text).match(/\p{L}+/gu) ?? [];
  const languages = [/^[a-z]{2,3}\b/i.exec(document.documentElement.lang)?.[0], navigator.language, ...commonLanguages];
  for (const month of /** @type {const} */ (['long', 'short'])) {
    for (const language of year ? languages : []) {
      const format = new Intl.DateTimeFormat(language, { month });
      const names = Array.from({ length: 12 }, (_, i) => foldText(format.format(new Date(2000, i, 15))).replace('.', ''));
      const word = words.find(each => names.includes(each));
      if (word) return Number(year) * 12 + names.indexOf(word);
    }
  }
  return undefined;
}

/** An element's words, with only what its lists and fields show. @param {Element} element @returns {string} */
function shownWords(element) {
  if (!element.checkVisibility()) return '';
  if (element instanceof HTMLSelectElement || isTextField(element)) return shownValue(element, '');
  return [...element.childNodes].map(node => (node instanceof Element ? shownWords(node) : node.textContent)).join(' ');
}

/** From a day's own label, or else from the nearest heading. @param {Element[]} days */
function monthOf(days) {
  const labels = lineageOf(days[14], 3).flatMap(day => ['aria-label', 'title', 'data-date'].map(name => day.getAttribute(name) ?? ''));
  const around = lineageOf(closestFlat(days[0], outer => outer.contains(days[27])), 7)
    .filter(outer => picking && !outer.contains(picking.field));
  return labels.map(monthNamedIn).find(Boolean) ?? around.map(outer => monthNamedIn(shownWords(outer))).find(Boolean);
}

/** What turns the pages of a calendar. @param {Element} calendar @param {Element} firstDay @param {number} months How far to go. */
function pageButtonOf(calendar, firstDay, months) {
  const describe = (/** @type {Element} */ element) =>
    [...['aria-label', 'title', 'class', 'data-action'].map(name => element.getAttribute(name)), leafText(element)].join(' ');
  const above = queryDeep(calendar, '*').filter(element => element.checkVisibility({ visibilityProperty: true }) &&
    element.getBoundingClientRect().bottom <= firstDay.getBoundingClientRect().top + 1 && !/^\s*\d+\s*$/.test(element.textContent ?? ''));
  const named = above.filter(element => (months > 0 ? /next|forward|[›»>→]/i : /prev|back|[‹«<←]/i).test(describe(element)));
  const isForYears = (/** @type {Element} */ element) => /year|super|double/i.test(describe(element)) ||
    (/[«»]/.test(describe(element)) && named.some(other => /[‹›<>]/.test(describe(other))));
  const monthly = named.filter(element => !named.some(outer => outer.contains(element) && isForYears(outer)));
  const buttons = above.filter(element => roleOf(element) === 'button').sort((a, b) => boxOf(a)[0] - boxOf(b)[0]);
  return (Math.abs(months) >= 12 && named.find(isForYears)) || monthly[0] || (buttons.length > 1 && buttons.at(months > 0 ? -1 : 0));
}

/**
 * Sets the year at once, where the calendar has a list or a field for it. A list may reach only some way.
 * @param {Element} calendar
 * @param {number} year
 */
function jumpToYear(calendar, year) {
  const holder = queryDeep(calendar, 'select, input').find(field => /^\d{4}$/.test(shownValue(field, '')));
  const option = holder instanceof HTMLSelectElement && [...holder.options]
    .sort((a, b) => Math.abs(Number(a.label) - year) - Math.abs(Number(b.label) - year))[0];
  if (option) option.selected = true;
  else if (holder instanceof HTMLInputElement) Reflect.set(HTMLInputElement.prototype, 'value', String(year), holder);
  else return false;
  if (holder) announceChange(holder);
  holder?.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true }));
  return true;
}

exposeActions({
  /** Tells whether a calendar is open already. @param {{target: Target}} request */
  beginCalendar({ target }) {
    picking = { field: resolve(target), before: shownElements(), jumpedFrom: new Set() };
    return monthRuns().length > 0;
  },

  calendarOpen: () => monthRuns().length > 0,

  calendarButtons() {
    const days = monthRuns().flat();
    return popupButtons(days[0] && picking && layerOf(days[0], picking.field), days);
  },

  /** @param {{year: number, month: number, day: number}} request */
  calendarMove({ year, month, day }) {
    const runs = monthRuns();
    const showing = runs.length ? monthOf(runs[0]) : undefined;
    if (!picking || showing === undefined) throw new Refusal('no calendar');
    const away = year * 12 + month - 1 - showing;
    const cell = runs[away]?.[day - 1];
    if (cell && lineageOf(cell, 3).some(looksDisabled)) throw new Refusal('disabled option', sketch(cell));
    if (cell) return { ...pinOf(cell), showing, last: true };
    const calendar = layerOf(runs[0][0], picking.field) ?? lineageOf(runs[0][0], 8).findLast(outer => !picking?.before.has(outer));
    if (calendar && Math.abs(away) > 12 && !picking.jumpedFrom.has(Math.floor(showing / 12))) {
      picking.jumpedFrom.add(Math.floor(showing / 12));
      if (jumpToYear(calendar, year)) return { showing };
    }
    const pageButton = calendar && pageButtonOf(calendar, runs[0][0], away);
    if (!pageButton || looksDisabled(pageButton)) throw new Refusal('calendar ends');
    return { ...pinOf(pageButton), showing };
  },
});
