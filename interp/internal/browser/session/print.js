// Stands in for print(), whose dialog would hold up the tab. The session hears of the call through the console.
(() => {
  const log = console.debug;
  window.print = new Proxy(window.print, { apply: () => log('agent-browser: print') });
})();
