// Finds rows, cards and list items by their repeating structure.

import { cellRoles, closestNode, flagControl, flagRecord, isField, isLeaf, isOperable, leavesOf } from './nodes.js';
import { wordSet } from './text.js';
/** @import { PageNode } from './nodes.js' */

export const recordRoles = wordSet('row listitem article');
/** The tags and roles that say by themselves that an element is a record. */
export const rowSelector = 'li, tr, article, [role=row], [role=listitem], [role=article]';
export const tableSelector = 'table, [role=table], [role=grid], [role=treegrid]';
export const maxRecordLeaves = 60;
/** How many kinds of sibling a node is compared with. */
const maxKinds = 6;

/** The kinds of thing that a node holds, in order. @param {PageNode} node */
const shapeOf = node => (node.facts.shape ??= leavesOf(node).map(leaf => (leaf.facts.parent?.role === 'heading' ? 'heading' : leaf.role)));

/** The share of their parts that two shapes have in common. @param {string[]} one @param {string[]} other */
function sharedShape(one, other) {
  const rest = [...other];
  const shared = one.filter(kind => rest.includes(kind) && rest.splice(rest.indexOf(kind), 1)).length;
  return 2 * shared / (one.length + other.length);
}

/** Whether two nodes are made alike. A class that they share allows more to differ. @param {PageNode} one @param {PageNode} other */
export function areMadeAlike(one, other, theirs = other.facts.outer) {
  const ours = one.facts.outer;
  if (!ours || !theirs || ours.localName !== theirs.localName || one.role !== other.role) return false;
  if (recordRoles.has(one.role)) return true;
  const [a, b] = [shapeOf(one), shapeOf(other)];
  const [first, second] = [ours.classList[0], theirs.classList[0]];
  if (first && (theirs.classList.contains(first) || ours.classList.contains(second))) return sharedShape(a, b) >= 0.5;
  // Rows may take turns in their classes, but so may two parts of a layout.
  if (first && second) return a.length > 2 && a.join() === b.join();
  return sharedShape(a, b) >= 0.75 && (a[0] === b[0] || a.length > 3);
}

/** Whether a node has the box of a series' members, and enough of their shape. @param {PageNode} node @param {PageNode[]} series */
function isVariantOf(node, [member]) {
  const [ours, theirs] = [node, member].map(({ facts: { outer } }) =>
    [outer?.localName, outer?.classList[0], outer?.getAttribute('style')].join(' ').trim());
  const [a, b] = [shapeOf(node), shapeOf(member)];
  const isMarked = ours.includes(' ');
  return ours === theirs && node.role === member.role && a.length > 1 && b.length > 1 &&
    (isMarked ? sharedShape(a, b) >= 0.3 : sharedShape(a, b) >= 0.5 && a[0] === b[0]);
}

/** Sorts a node's children into series of like ones. @param {PageNode} holder */
function findSeries(holder) {
  if (holder.children?.length === 1 && !recordRoles.has(holder.children[0].role)) return;
  /** @type {PageNode[][]} */
  const kinds = [];
  for (const child of holder.children ?? []) {
    const { leaves, outer } = child.facts;
    if (!leaves || !outer) continue;
    const hasNeutralRole = (!child.role || isOperable(child) || /^(text|group|figure)$/.test(child.role)) && !cellRoles.has(child.role);
    const mayBeCard = hasNeutralRole && leaves <= maxRecordLeaves && outer.localName !== 'p';
    if (!recordRoles.has(child.role) && !mayBeCard) continue;
    const kind = kinds.slice(-maxKinds)
      .findLast(members => areMadeAlike(members[members.length - 1], child) || areMadeAlike(members[0], child));
    if (kind) kind.push(child);
    else kinds.push([child]);
  }
  if (!kinds.length) return;
  // One card may lack a part that the others have, as one that is sold out does.
  const [largest] = kinds.toSorted((a, b) => b.length - a.length);
  for (const members of largest.length > 1 ? kinds : []) {
    if (members !== largest && isVariantOf(members[0], largest)) largest.push(...members.splice(0));
  }
  largest.sort((a, b) => a.facts.index - b.facts.index);
  for (const members of kinds.filter(kind => kind.length)) {
    if (members.length > 1 || recordRoles.has(members[0].role)) for (const member of members) member.facts.series = members;
  }
}

/** @param {PageNode} node */
export const hasParts = node => node.facts.leaves > 1 || (node.is(flagControl) && (node.children?.length ?? 0) > 1 && !isField(node));

/**
 * Marks the records at and below a node. What repeats within a card, such as its pairs of name and value, is only a part of it.
 * @param {PageNode} node @param {boolean} inCard
 */
export function markRecords(node, inCard) {
  const { series, controls } = node.facts;
  const isPart = inCard && !controls && (series?.length ?? 0) < 4;
  const isRecord = recordRoles.has(node.role) || (node.facts.isLine && hasParts(node)) ||
    (series !== undefined && hasParts(node) && !isPart);
  if (isRecord) node.mark(flagRecord);
  else if (isPart) node.facts.series = undefined;
  if (!isLeaf(node) || node.role === 'listbox') {
    // The links of a sentence are no list.
    if (!/^(p|dt)$/.test(node.facts.element?.localName ?? '')) findSeries(node);
    node.children?.forEach(child => markRecords(child, isRecord ? node.facts.leaves <= maxRecordLeaves : inCard));
  }
}

/** The record that a node is, or is in. @param {PageNode | undefined} node */
export const recordAround = node => closestNode(node, outer => outer.is(flagRecord) && (outer === node || outer.facts.leaves > 1));
