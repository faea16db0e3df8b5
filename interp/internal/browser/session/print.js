// Stands in for print(), whose dialog would block the tab. It reports the call to the session through the console.
(() => {
  const log = console.debug;
  window.print = new Proxy(window.print, { apply: () => log('agent-browser: print') });
})();
