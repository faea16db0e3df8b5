// Applies a page's styles for a mouse in a browser that claims to have none, and that we did not launch.

import { shadowRootsIn } from './dom.js';

const mouseFeature = /\((?:any-)?(?:hover|pointer)(?::\s*(\w+))?\)/g;

/** @param {CSSStyleSheet | CSSRule} holder */
function assumeMouseIn(holder) {
  if (holder instanceof CSSMediaRule || holder instanceof CSSStyleSheet) {
    const asWritten = holder.media.mediaText;
    const settled = asWritten.replace(mouseFeature, (_, wanted) =>
      (wanted === 'none' || wanted === 'coarse' ? '(max-width: 0px)' : '(min-width: 0px)'));
    if (settled !== asWritten) holder.media.mediaText = settled;
  }
  try {
    if (holder instanceof CSSImportRule && holder.styleSheet) assumeMouseIn(holder.styleSheet);
    if ('cssRules' in holder) for (const rule of /** @type {CSSRuleList} */ (holder.cssRules)) assumeMouseIn(rule);
  } catch {
    // Another origin's sheet cannot be read.
  }
}

export function assumeMouse() {
  if (!matchMedia('(any-pointer: none)').matches) return;
  for (const root of [document, ...shadowRootsIn(document)]) [...root.styleSheets, ...root.adoptedStyleSheets].forEach(assumeMouseIn);
}
