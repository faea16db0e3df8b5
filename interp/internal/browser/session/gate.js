// Runs among a page's own scripts while its writes are guarded, and closes the ways by which one could leave unseen: as the tab
// closes, from a window that no driver has reached yet, or from a shared worker.
(/** @param {boolean} isPermanent For a session's rule, and not for one flow. @param {string} offEvent */ (isPermanent, offEvent) => {
  let isOn = true;
  addEventListener(`${offEvent} ${isPermanent}`, () => (isOn = false));
  // Pages do without these, as not every browser has them.
  if (isPermanent) for (const name of ['SharedWorker', 'fetchLater']) Reflect.deleteProperty(window, name);

  /** @param {Event | undefined} event */
  const isUnloadEvent = event => isOn && ['pagehide', 'unload', document.hidden && 'visibilitychange'].includes(event?.type ?? '');
  for (const type of ['pagehide', 'unload', 'visibilitychange']) {
    addEventListener(type, event => isUnloadEvent(event) && event.stopImmediatePropagation(), true);
  }

  // beforeunload still fires, and listeners that were added before this script still get the unload events. Block what they send.
  const eventNow = Object.getOwnPropertyDescriptor(window, 'event')?.get?.bind(window);
  const isLeaving = () => isUnloadEvent(eventNow?.()) || (isOn && eventNow?.()?.type === 'beforeunload');

  /** @param {any} owner @param {string} name @param {() => unknown} refuse */
  function refuseWhileLeaving(owner, name, refuse) {
    owner[name] = new Proxy(owner[name], { apply: (real, self, values) => (isLeaving() ? refuse() : Reflect.apply(real, self, values)) });
  }
  refuseWhileLeaving(window, 'fetch', () => new Promise(() => {}));
  refuseWhileLeaving(Navigator.prototype, 'sendBeacon', () => false);
  refuseWhileLeaving(XMLHttpRequest.prototype, 'send', () => undefined);

  /** @param {Window} outer @param {string} name @returns {boolean} */
  function hasFrame(outer, name) {
    const frames = Array.from({ length: outer.length }, (_, index) => outer[index]);
    try {
      if (frames.includes(Reflect.get(outer, name))) return true;
    } catch {
      // Another site's window throws for a name that none of its frames has.
    }
    return frames.some(inner => hasFrame(inner, name));
  }

  /** Makes a form that would post to another window post in its own. @param {Element} form @param {Element | null} button */
  function keepInTab(form, button) {
    const method = button?.getAttribute('formmethod') ?? form.getAttribute('method');
    const [holder, name] = button?.hasAttribute('formtarget') ? [button, 'formtarget'] : [form, 'target'];
    const given = holder.getAttribute(name);
    const target = given || document.querySelector('base[target]')?.getAttribute('target');
    if (!isOn || method?.toLowerCase() !== 'post' || !target || /^_(self|parent|top)$/i.test(target)) return;
    if (hasFrame(window.top ?? window, target)) return;
    holder.setAttribute(name, '_self');
    setTimeout(() => (given === null ? holder.removeAttribute(name) : holder.setAttribute(name, given)));
  }

  // The page's own listeners may set the target, or stop the event.
  for (const capture of [true, false]) {
    addEventListener('submit', event => event.target instanceof Element && keepInTab(event.target, event.submitter), capture);
  }
  HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
    apply: (real, form, values) => (keepInTab(form, null), Reflect.apply(real, form, values)),
  });
})
