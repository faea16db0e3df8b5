// Follows the animations that an action has begun, as a page may save when one ends.

import { lastRestyle } from './calm.js';

/**
 * @typedef {object} Motion
 * @property {number} began When the action did.
 * @property {Set<Animation>} earlier The animations that were running then.
 * @property {boolean} wasStill No script was moving anything then.
 * @property {number} lastFrame When we last had a frame, or asked for the first.
 * @property {boolean} [isFollowed] No frame has yet found everything at rest.
 */

/** A script that animates something changes its style more often than this, and is followed for so long. */
const frameGap = 50, maxScriptedMotion = 900;

/** An animation that lasts longer is not waited for. */
const longestAnimation = 30000;

/** The motion of the last action. @type {Motion | undefined} */
let current;

export function beginMotion() {
  const now = performance.now();
  current = { began: now, lastFrame: now, earlier: new Set(document.getAnimations()), wasStill: now - lastRestyle > frameGap };
}

/** @param {Motion} motion */
const begunAnimations = ({ earlier }) => document.getAnimations().filter(each => each.playState === 'running' && !earlier.has(each));

/** @param {Animation[]} animations */
const timesOfFinite = animations => animations
  .map(each => ({ delay: Number(each.effect?.getComputedTiming().endTime), age: Number(each.currentTime) }))
  .filter(({ delay }) => delay < longestAnimation);

/** @param {Motion} motion */
function isMovedByScript({ began, wasStill, lastFrame }) {
  const now = performance.now();
  return wasStill && now - began < maxScriptedMotion && lastRestyle > Math.min(now - frameGap, lastFrame);
}

/** Requests animation frames until one finds nothing moving. @param {Motion} motion */
function followFrames(motion) {
  [motion.isFollowed, motion.lastFrame] = [true, performance.now()];
  requestAnimationFrame(() => {
    motion.isFollowed = false;
    if (motion === current && (isMovedByScript(motion) || timesOfFinite(begunAnimations(motion)).length)) followFrames(motion);
  });
}

/** Whether a script has begun an animation since the action. One from a style sheet may be the mere effect of hovering. */
export const scriptAnimates = () =>
  current !== undefined && begunAnimations(current).some(each => !(each instanceof CSSTransition || each instanceof CSSAnimation));

/** What is moving since the action, as inpage.Work. */
export function motions() {
  const motion = current;
  if (!motion) return [];
  const found = timesOfFinite(begunAnimations(motion)).slice(0, 20);
  const now = performance.now();
  // An animation ends by the clock, but its end event fires only in a frame, which on a busy machine may come much later.
  const frameIsLate = motion.isFollowed && !document.hidden && now - motion.lastFrame > frameGap;
  if (frameIsLate || isMovedByScript(motion)) found.push({ delay: now - motion.began + frameGap, age: now - motion.began });
  if (found.length && !motion.isFollowed) followFrames(motion);
  return found.map(times => ({ ...times, isTimer: true, isMotion: true }));
}
