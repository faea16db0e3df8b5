function save() {
  const cups = 2;
  return fetch('/home?saved', { method: 'POST', body: JSON.stringify({ cups }) });
}

document.modelContext?.registerTool({ name: 'add', description: 'Adds one', execute: async ({ to }) => ({ sum: to + 1 }) });
document.modelContext?.registerTool({ name: 'hang', description: 'Never ends', execute: () => new Promise(() => {}) });
document.modelContext?.registerTool({ name: 'slow', description: 'Waits', execute: () => new Promise(done => setTimeout(done, 2000, 1)) });
