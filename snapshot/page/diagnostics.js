// Sends a request again as the page would, and runs axe-core, which is loaded beside this script when it is needed.

import { exposeActions } from './calls.js';
import { documentToken, keyOf } from './keys.js';

/** @returns {any} */
const axeCore = () => Reflect.get(globalThis, 'axe');

exposeActions({
  /** @param {{address: string, method: string, headers: Record<string, string>, body: string, cookies: boolean}} request */
  async resend({ address, method, headers, body, cookies }) {
    try {
      const response = await fetch(address, {
        method, headers, body: body || undefined, cache: 'no-store', credentials: cookies ? 'include' : 'same-origin',
      });
      // A stream has no end to wait for.
      const isStream = response.headers.get('content-type')?.startsWith('text/event-stream');
      const text = isStream ? await response.body?.cancel() ?? '' : await response.text();
      return { status: response.status, address: response.url, headers: Object.fromEntries(response.headers), body: text };
    } catch (error) {
      return { failure: String(error) };
    }
  },

  /** One frame's share of an audit, and the frames in it. @param {{scope: unknown, tags: string[]}} request */
  async auditFrame({ scope, tags }) {
    const [axe, context, options] = [axeCore(), scope ?? document, tags?.length ? { runOnly: tags } : {}];
    const known = new Set(axe.getRules().flatMap((/** @type {{tags: string[]}} */ rule) => rule.tags));
    const unknown = tags?.find(tag => !known.has(tag));
    if (unknown) return { failure: `no rule has the tag ${unknown}` };
    try {
      const frames = axe.utils.getFrameContexts(context, options).map((/** @type {any} */ { frameSelector, frameContext }) =>
        ({ key: keyOf(axe.utils.shadowSelect(frameSelector)), document: documentToken, scope: frameContext }));
      return { frames, part: await axe.runPartial(context, options) };
    } catch (error) {
      return { failure: String(error) };
    }
  },

  /** @param {{parts: unknown[], tags: string[]}} request */
  async finishAudit({ parts, tags }) {
    const results = await axeCore().finishRun(parts, tags?.length ? { runOnly: tags } : {});
    return { ...results, passes: results.passes.length, inapplicable: results.inapplicable.length };
  },
});
