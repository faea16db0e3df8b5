// Waits for the work that a page defers, on input, to its next animation frame or its next tasks.

import { exposeActions } from './calls.js';

/** Our timers must not be taken for the page's in a browser that gives us no world of our own. */
const setTimer = setTimeout.bind(self);
const { scheduler: tasks } = /** @type {{scheduler?: {postTask?: (task: (value?: unknown) => void, options: object) => unknown}}} */ (self);
const postTask = tasks?.postTask?.bind(tasks);
let ownTimers = 0;

/** @param {(value?: unknown) => void} run @param {number} delay */
export function later(run, delay) {
  ownTimers++;
  return setTimer(run, delay);
}

/** A number that grows by one for each timer that the page sets: the timers of all its worlds are numbered in turn. */
export function pageTimerCount() {
  const id = later(() => {}, 0);
  clearTimeout(id);
  return id - ownTimers;
}

/**
 * The number of a frame callback that we asked for as input came. Callbacks are numbered in turn; one that has run is 0.
 * @type {{callback: number} | undefined}
 */
let inputMarks;

export const forgetInput = () => void (inputMarks = undefined);

export function noteInput() {
  const marks = (inputMarks ??= { callback: 0 });
  marks.callback ||= requestAnimationFrame(() => (marks.callback = 0));
}

for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput', 'input']) addEventListener(type, noteInput, true);

/** Whether the page has asked for a frame callback since ours, and has not had it yet. @param {number} ours */
function awaitsFrame(ours) {
  if (!ours) return false;
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id > ours + 1;
}

const taskQueue = new MessageChannel();
/** @type {(() => void)[]} */
const awaitingTasks = [];
taskQueue.port1.onmessage = () => awaitingTasks.shift()?.();

/** Resolves after the tasks that are queued now. @returns {Promise<void>} */
function afterQueuedTasks() {
  taskQueue.port2.postMessage(null);
  return new Promise(done => awaitingTasks.push(done));
}

/**
 * Resolves after a delay, in a task that the page's own cannot starve. It never resolves without scheduler.postTask.
 * @param {number} delay
 */
function urgentTask(delay) {
  return new Promise(done => postTask?.(done, { priority: 'user-blocking', delay }));
}

/** Waits until the page has run the frame callbacks and tasks that it queued since the input began. @param {number} timeout */
export async function flushPendingTasks(timeout) {
  const marks = inputMarks;
  inputMarks = undefined;
  if (marks) await Promise.race([runPendingTasks(marks.callback), urgentTask(timeout)]);
}

/** @param {number} callback */
async function runPendingTasks(callback) {
  if (awaitsFrame(callback)) await nextFrame();
  // A framework may draw in one task, and run its effects in the next.
  await afterQueuedTasks();
  await afterQueuedTasks();
}

/** Resolves at the next frame, or soon in a page that paints none. */
export function nextFrame(timeout = 100) {
  return new Promise(done => {
    requestAnimationFrame(done);
    later(done, timeout);
  });
}

exposeActions({
  /** @param {{patience: number}} request */
  flush: ({ patience }) => flushPendingTasks(patience),
});
