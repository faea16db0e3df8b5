// Asks the style sheets which elements have some rule. Asking each element would be slow, or would not tell whose rule it is.

/**
 * Gives a function that lists the selectors which pick makes of the document's rules.
 * @param {(rule: CSSStyleRule) => string | false} pick
 * @param {string[]} [unreadable] What stands for the rules of another origin's sheet.
 */
export function selectorSearch(pick, unreadable = []) {
  /** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
  const known = new WeakMap();
  /** @param {CSSRuleList} rules @returns {string[]} */
  const inRules = rules => [...rules].flatMap(rule => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? inSheet(rule.styleSheet) : [];
    const nested = 'cssRules' in rule ? inRules(/** @type {CSSRuleList} */ (rule.cssRules)) : [];
    const own = rule instanceof CSSStyleRule && pick(rule);
    // A nested rule's selector is relative to the one around it.
    const around = rule instanceof CSSStyleRule ? `:is(${rule.selectorText})` : '';
    return [own || [], around ? nested.map(selector => selector.replaceAll('&', around)) : nested].flat();
  });
  /** @param {CSSStyleSheet} sheet */
  function inSheet(sheet) {
    try {
      let found = known.get(sheet);
      const { cssRules } = sheet;
      if (found?.count !== cssRules.length) known.set(sheet, (found = { count: cssRules.length, selectors: inRules(cssRules) }));
      return found.selectors;
    } catch {
      return unreadable;
    }
  }
  return () => [...document.styleSheets, ...document.adoptedStyleSheets].flatMap(inSheet);
}

/** One selector for them all. :is() passes over any that is not valid. @param {string[]} selectors */
export const anyOf = selectors => `:is(${selectors.join()})`;

/** @param {string[]} selectors @returns {Set<Element>} */
export const elementsMatching = selectors => new Set(selectors.length ? document.querySelectorAll(anyOf(selectors)) : []);
