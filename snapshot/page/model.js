// The one model of a document, which the snapshot, the look, plain words, forms, extract and tasks all read.

import { expose, functions } from './calls.js';
import { activeElement, closestFlat } from './dom.js';
import { turnOnFlutterSemantics } from './flutter.js';
import { documentToken, elementOf, keyOf, keys } from './keys.js';
import { readLabels } from './labels.js';
import { cellRoles, closestNode, flagFocused, flagRecord, isOperable, nodesIn, tally } from './nodes.js';
import { beginPass, oncePerPass } from './pass.js';
import { markRecords, recordAround, rowSelector } from './records.js';
import { carryKeys, counterpartOf, rememberShown } from './redraws.js';
import { isErrorPage, scrollRoom } from './screen.js';
import { walk } from './walk.js';
import { mergeWrappers, resolveContainers } from './wrappers.js';
/** @import { PageNode } from './nodes.js' */
/** @import { WalkOptions } from './walk.js' */

/**
 * @typedef {object} Model
 * @property {PageNode} root
 * @property {PageNode[]} controls
 * @property {string} address
 * @property {boolean} hasMain
 * @property {PageNode} [part] What stands for the element that was asked for.
 * @property {ShadowRoot[]} shadowRoots
 * @property {boolean} needsBridge An editor's whole text could not be asked for.
 */

/** How many paragraphs may go by without a key, which a folded snapshot needs to resume at. */
const maxKeyless = 5;

/**
 * Runs the stages that make the model. Each needs the counts of tally, and leaves them up to date.
 * @param {Element | undefined} start @param {WalkOptions} options @param {Element} [part] @returns {Model}
 */
function readModel(start, options, part) {
  const { root, ...found } = walk(start, options, part);
  tally(root);
  readLabels(root);
  mergeWrappers(root);
  markRecords(root, false);
  resolveContainers(root, options);
  const hasMain = nodesIn(root, node => node.role === 'main').length > 0;
  return { ...found, root, controls: nodesIn(root, isOperable), address: location.href, hasMain };
}

/** @param {WalkOptions} options @param {Element} [part] */
function readPage(options, part) {
  const model = readModel(document.body ?? document.documentElement, options, part);
  carryKeys(model);
  return model;
}

/** The model of the document as it is now. */
export const pageModel = oncePerPass(() => readPage({}));

const nodesByElement =
  oncePerPass(() => new Map(nodesIn(pageModel().root, node => node.facts.element).map(node => [node.facts.element, node])));

/** The node that stands for an element, or for the nearest one around it that has one. @param {Element} element */
export const nodeAt = element => nodesByElement().get(closestFlat(element, outer => nodesByElement().has(outer)) ?? undefined);

/** The row, card or list item that an element is, or is in. @param {Element} element */
export const recordOf = element => element.closest(rowSelector) ??
  closestNode(recordAround(nodeAt(element)), node => !node.facts.isLine && node.is(flagRecord))?.facts.outer;

/** Gives a function that finds a control again, however often an action on it makes the page redraw it. @param {Element} control */
export function follow(control) {
  let [model, node, element] = [pageModel(), nodesByElement().get(control), control];
  return () => {
    const next = !element.isConnected && node && counterpartOf(node, model, pageModel());
    if (next && next.facts.element) [model, node, element] = [pageModel(), next, next.facts.element];
    return element;
  };
}

/** Gives keys to the nodes that Go may want to name. @param {PageNode} root */
function giveKeys(root) {
  let keyless = 0;
  for (const node of nodesIn(root, each => each.facts.element && each.role && (each.flags || !cellRoles.has(each.role)))) {
    const element = /** @type {Element} */ (node.facts.element);
    if (node.role === 'text' && ++keyless <= maxKeyless && !keys.has(element)) continue;
    [node.key, keyless] = [keyOf(element), 0];
  }
}

expose({
  /** With root, only that element's part is sent. @param {WalkOptions & {root?: number, shown?: boolean, also?: string}} options */
  async walk(options) {
    const part = options.root ? elementOf(options.root) : undefined;
    if (options.root && !part) return { document: documentToken };
    if (isErrorPage() && self !== window.top) return { document: documentToken, failed: true };
    await turnOnFlutterSemantics();
    beginPass();
    const model = readPage(options, part);
    // The page's model has nothing for a part that is within a control, or is only a label.
    const sent = !part ? model.root : model.part?.children?.length ? model.part : readModel(part, options).root;
    giveKeys(sent);
    if (options.shown) rememberShown(model);
    const focused = activeElement();
    model.controls.find(control => control.facts.element === focused)?.mark(flagFocused);
    return {
      document: documentToken, nodes: sent.children, width: innerWidth, height: innerHeight, needsBridge: model.needsBridge,
      language: document.documentElement.lang, also: options.also && functions[options.also](model.shadowRoots),
      ...(options.boxes && scrollRoom()),
    };
  },
});
