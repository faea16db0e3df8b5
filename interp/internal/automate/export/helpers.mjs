// What a step does beyond one call of Playwright's. An exported test gets a copy of each function that it uses.
import { expect } from '@playwright/test';

/** @typedef {import('@playwright/test').Locator} Locator */

/** An address with * for anything. @param {string} glob */
export function pattern(glob) {
  const pieces = glob.split('*').map(piece => piece.replace(/[^\w\s]/g, '\\$&'));
  return new RegExp(pieces.length > 1 ? `^${pieces.join('.*')}$` : pieces[0]);
}

/** A name, with any glyphs of an icon font around its words. Playwright counts those as part of it. @param {string} name */
export function wholeName(name) {
  const gap = '[\\s\\ue000-\\uf8ff]';
  return new RegExp(`^${gap}*${name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, `${gap}+`)}${gap}*$`);
}

/** The innermost matches that have a whole piece of text. @param {Locator} all @param {string} text */
export function having(all, text) {
  const holders = all.filter({ has: all.page().locator('text=' + JSON.stringify(text)) });
  return holders.filter({ hasNot: holders });
}

/**
 * The matches of a whole text if there are any, or else those of a part.
 * @template Scope
 * @param {Scope} scope @param {string} text @param {(scope: Scope, text: string | RegExp) => Locator} find
 */
export async function closest(scope, text, find) {
  const whole = find(scope, new RegExp(wholeName(text), 'i'));
  return await whole.count() ? whole : find(scope, text);
}

/** The only match, or the only visible one. @param {Locator} all */
export async function one(all) {
  await all.first().waitFor({ state: 'attached' });
  return await all.count() > 1 ? all.filter({ visible: true }) : all;
}

/**
 * Returns a function that waits until the site has answered the writes so far, and fails if it refused one.
 * @param {import('@playwright/test').BrowserContext} context
 */
export function watchWrites(context) {
  /** @type {Set<import('@playwright/test').Request>} */
  const open = new Set();
  /** @type {Map<string, number>} */
  const refused = new Map();
  let lastChange = 0;
  context.on('request', async request => {
    const isOwn = new URL(request.url()).host === URL.parse(context.pages().at(-1)?.url() ?? '')?.host;
    if (request.method() === 'GET' || !isOwn || !['fetch', 'xhr'].includes(request.resourceType())) return;
    open.add(request);
    const status = (await request.response().catch(() => null))?.status() ?? 0;
    if (status >= 400) refused.set(request.url(), status);
    else refused.delete(request.url());
    open.delete(request);
    lastChange = Date.now();
  });
  return async (quiet = 50) => {
    lastChange = Math.max(lastChange, Date.now());
    await expect.poll(() => open.size === 0 && Date.now() - lastChange >= quiet, { intervals: [25], timeout: 25000 }).toBe(true);
    expect(Object.fromEntries(refused), 'requests that the site refused').toEqual({});
  };
}

/** Replaces the text of a field, or of the editor that is drawn in its place. @param {Locator} all @param {string} text */
export async function fill(all, text) {
  const field = await one(all);
  const editor = field.locator('xpath=ancestor-or-self::*[' + ['monaco-editor', 'CodeMirror', 'ace_editor', 'cm-editor']
    .map(name => `contains(concat(" ", @class, " "), " ${name} ")`).join(' or ') + ']');
  if (await editor.count() === 0) return field.fill(text);
  await editor.last().click();
  await field.page().keyboard.press('ControlOrMeta+a');
  await (text ? field.page().keyboard.insertText(text) : field.page().keyboard.press('Delete'));
}

/** Chooses in a native list, or in one that a script draws. @param {Locator} all @param {string[]} labels */
export async function select(all, labels) {
  const list = await one(all);
  if (await list.evaluate(element => element.localName === 'select')) {
    // A label beats another option's value.
    const offered = (await list.locator('option').allTextContents()).map(label => label.trim());
    return void await list.selectOption(labels.map(label => (offered.includes(label) ? { label } : { value: label })), { force: true });
  }
  const page = list.page();
  for (const label of labels) {
    if (await list.getAttribute('aria-expanded') !== 'true') await list.click();
    const search = page.locator('input:focus:not([readonly])');
    if (await search.count()) await search.pressSequentially(label);
    const entries = page.locator('[role=option], [role^=menuitem], [role=treeitem]').filter({ visible: true });
    await having(entries, label).or(having(list.getByText(label).filter({ visible: true }), label)).last().click();
  }
  if (await list.count() === 1 && await list.getAttribute('aria-expanded') === 'true') await page.keyboard.press('Escape');
}

/** Clicks a box, switch or button, or its label, unless it has the state. @param {Locator} all @param {boolean} wanted */
export async function setChecked(all, wanted) {
  const box = await one(all);
  const isOn = async () => (await box.getAttribute('aria-pressed') ?? String(await box.isChecked())) === 'true';
  if (await isOn() === wanted) return;
  await box.click({ timeout: 2000 }).catch(() => box.dispatchEvent('click'));
  await expect.poll(async () => await box.count() === 0 || await isOn() === wanted).toBe(true);
}

/** Clicks what opens and closes, unless it has the state. @param {Locator} all @param {boolean} wanted */
export async function setExpanded(all, wanted) {
  const control = await one(all);
  const isOpen = await control.evaluate(element =>
    element.closest('summary')?.parentElement?.hasAttribute('open') ?? element.getAttribute('aria-expanded') === 'true');
  if (isOpen !== wanted) await control.click();
}

/** Gives files to an input, or to the picker that an element opens. @param {Locator} all @param {string[]} files */
export async function upload(all, files) {
  const target = await one(all);
  const input = target.locator('xpath=descendant-or-self::input[@type="file"]');
  if (await input.count() === 1) return input.setInputFiles(files);
  const [picker] = await Promise.all([target.page().waitForEvent('filechooser'), target.click()]);
  await picker.setFiles(files);
}
