// Goes through a document and its frames.

import { isVisible, queryRoots, shadowRootsIn } from './dom.js';
import { documentToken, keyOf } from './keys.js';

/**
 * What a search of this document finds, and the frames to go on in.
 * @param {(shadowRoots: ShadowRoot[]) => unknown[] | undefined} search
 */
export function surveyed(search) {
  const roots = shadowRootsIn(document);
  const frames = queryRoots(roots, 'iframe, frame').filter(isVisible);
  return { found: search(roots), frames: frames.map(frame => ({ key: keyOf(frame), document: documentToken })) };
}
