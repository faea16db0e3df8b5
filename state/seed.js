/**
 * Runs before a page's own scripts, and gives a tab the sessionStorage that was saved for its origin.
 * @param {Record<string, {name: string, value: string}[]>} byOrigin
 */
function seedSessionStorage(byOrigin) {
  if (window !== top || !Object.hasOwn(byOrigin, self.origin) || sessionStorage.length) return;
  for (const { name, value } of byOrigin[self.origin]) sessionStorage.setItem(name, value);
}
