// Notices when a page has put off some of its answer to input: to a task, to its next frame, or by a timer.

/** Timers are numbered in turn, so the number of a new one tells how many the page has set since the last. */
function nextTimer() {
  const id = setTimeout(() => {});
  clearTimeout(id);
  return id;
}

/**
 * The numbers of a timer and a frame callback that we asked for as input came. Callbacks are numbered in turn too; one that has run is 0.
 * @typedef {{timer: number, callback: number}} InputMarks
 * @type {InputMarks | undefined}
 */
let inputMarks;

function noteInput() {
  const marks = (inputMarks ??= { timer: nextTimer(), callback: 0 });
  marks.callback ||= requestAnimationFrame(() => (marks.callback = 0));
}

for (const type of ['pointerdown', 'pointerup', 'keydown', 'beforeinput', 'input']) addEventListener(type, noteInput, true);

function takeInputMarks() {
  const marks = inputMarks;
  inputMarks = undefined;
  return marks;
}

/** Whether the page has asked for a frame callback since the marks, and has not had it yet. @param {InputMarks} marks */
function awaitsFrame(marks) {
  if (!marks.callback) return false;
  const id = requestAnimationFrame(() => {});
  cancelAnimationFrame(id);
  return id > marks.callback + 1;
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

/** Resolves in a task that the page's own cannot keep waiting; never in a browser that has no such. @param {number} delay */
function urgentTask(delay) {
  const { scheduler } = /** @type {{scheduler?: {postTask?: (task: (value?: unknown) => void, options: object) => unknown}}} */ (self);
  return new Promise(done => scheduler?.postTask?.(done, { priority: 'user-blocking', delay }));
}

/** Whether the page has set a timer since input began to arrive, or still awaits its frame. */
function takeDeferred() {
  const marks = takeInputMarks();
  return Boolean(marks && (awaitsFrame(marks) || nextTimer() > marks.timer + 1));
}

/** How long a page that is at work may keep its tasks, and so ours, waiting. */
const handOverPatience = 250;

/** Like takeDeferred, but it first lets run what was only handed over: to the next frame, to tasks, or to the shortest timers. */
function awaitDeferred() {
  const marks = takeInputMarks();
  return marks ? Promise.race([runHandOvers(marks), urgentTask(handOverPatience).then(() => true)]) : false;
}

/** @param {InputMarks} marks */
async function runHandOvers(marks) {
  if (awaitsFrame(marks)) {
    marks.timer++; // nextFrame sets one
    await nextFrame();
  }
  // A framework may draw in one task, and run its effects in the next.
  await afterQueuedTasks();
  await afterQueuedTasks();
  const deferred = nextTimer() > marks.timer + 1;
  if (deferred) await new Promise(done => setTimeout(done, 4));
  return deferred;
}

exposeActions({
  /** Input that went to a frame may have set timers there. */
  flush: async () => (await awaitDeferred()) || activeElement() instanceof HTMLIFrameElement,
});
