// Follows the animations that an action has begun, as a page may save when one ends.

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

/** @returns {Motion} */
function newMotion() {
  const now = performance.now();
  return { began: now, lastFrame: now, earlier: new Set(document.getAnimations()), wasStill: now - lastRestyle > frameGap };
}

/** @param {Motion} motion */
const begunAnimations = ({ earlier }) => document.getAnimations().filter(each => each.playState === 'running' && !earlier.has(each));

/** @param {Animation[]} animations */
const timesOfFinite = animations => animations
  .map(each => ({ delay: Number(each.effect?.getComputedTiming().endTime), age: Number(each.currentTime) }))
  .filter(({ delay }) => delay < accountLife);

/** @param {Motion} motion */
function isMovedByScript({ began, wasStill, lastFrame }) {
  const now = performance.now();
  return wasStill && now - began < maxScriptedMotion && lastRestyle > Math.min(now - frameGap, lastFrame);
}

/** Takes each frame until one finds everything at rest. @param {Motion} motion */
function followFrames(motion) {
  [motion.isFollowed, motion.lastFrame] = [true, performance.now()];
  requestAnimationFrame(() => {
    motion.isFollowed = false;
    if (motion === account.motion && (isMovedByScript(motion) || timesOfFinite(begunAnimations(motion)).length)) followFrames(motion);
  });
}

/** What is moving since the action, as inpage.Work. */
function motions() {
  if (!account.until) return [];
  const { motion } = account;
  const begun = begunAnimations(motion);
  // One from a style sheet may be the mere effect of hovering.
  account.changed ||= begun.some(each => !(each instanceof CSSTransition || each instanceof CSSAnimation));
  const found = timesOfFinite(begun).slice(0, 20);
  const now = performance.now();
  // An animation ends by the clock, but the page hears of that only in a frame, which on a busy machine may come much later.
  const frameIsLate = motion.isFollowed && !document.hidden && now - motion.lastFrame > frameGap;
  if (frameIsLate || isMovedByScript(motion)) found.push({ delay: now - motion.began + frameGap, age: now - motion.began });
  if (found.length && !motion.isFollowed) followFrames(motion);
  return found.map(times => ({ ...times, isTimer: true, isMotion: true }));
}
