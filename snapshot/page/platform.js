// Reads what the browser keeps about a page, outside its DOM.

import { exposeActions, Refusal } from './calls.js';

exposeActions({
  /** @param {{text: string}} request */
  async writeClipboard({ text }) {
    try {
      await navigator.clipboard.writeText(text);
    } catch (error) {
      throw new Refusal('no clipboard', String(error));
    }
  },

  /** @param {{timezone: string, locale: string}} request */
  checkLocality({ timezone, locale }) {
    const present = new Intl.DateTimeFormat().resolvedOptions();
    try {
      const asked = new Intl.DateTimeFormat(locale || undefined, { timeZone: timezone || undefined }).resolvedOptions();
      if (timezone) return { timezone: asked.timeZone, inEffect: asked.timeZone === present.timeZone };
      const [known] = Intl.DateTimeFormat.supportedLocalesOf(locale);
      if (known) return { locale: known, inEffect: [asked.locale, known].includes(present.locale) };
    } catch {
      // It is refused below.
    }
    throw new Refusal('no locality');
  },

  /** @param {{name: string}} request */
  async permission({ name }) {
    const status = await navigator.permissions.query({ name: /** @type {PermissionName} */ (name) }).catch(() => undefined);
    if (!status) throw new Refusal('no permission');
    return status.state;
  },

  /** Core Web Vitals of the present document, in milliseconds. */
  vitals() {
    /** @param {string} type @returns {any[]} */
    const entries = type => {
      const observer = new PerformanceObserver(() => {});
      observer.observe({ type, buffered: true });
      const records = observer.takeRecords();
      observer.disconnect();
      return records;
    };
    const paint = entries('largest-contentful-paint').at(-1);
    const shifts = entries('layout-shift').filter(shift => !shift.hadRecentInput).map(({ value, startTime }) => ({ value, startTime }));
    // The score is that of the worst burst: shifts less than 1 s apart, for at most 5 s.
    let score = 0, burst = 0, began = 0, previous = -Infinity;
    for (const { value, startTime } of shifts) {
      if (startTime - previous > 1000 || startTime - began > 5000) [burst, began] = [0, startTime];
      score = Math.max(score, (burst += value));
      previous = startTime;
    }
    const interactions = [...entries('first-input'), ...entries('event').filter(event => event.interactionId)];
    return {
      ttfb: entries('navigation')[0]?.responseStart ?? null,
      fcp: entries('paint').find(entry => entry.name === 'first-contentful-paint')?.startTime ?? null,
      lcp: paint ? { startTime: paint.startTime, size: paint.size, element: paint.element?.localName ?? null, url: paint.url || null }
      : null,
      cls: { score, entries: shifts },
      inp: interactions.length ? Math.max(...interactions.map(event => event.duration)) : null,
    };
  },
});
