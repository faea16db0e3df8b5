// flow: 2
// description: List the files and notebooks in a folder of JupyterLab, where the session is signed in
// sites: {{site}}
// access: read
// param: site url = http://localhost:8888
// option: folder

const folder = String(params.folder ?? '').split('/').map(encodeURIComponent).join('/');
const { type, content } = await (await page.fetch(`${params.site}/api/contents/${folder}`)).json();
if (type !== 'directory') throw new Error('that is not a folder');
content.map((/** @type {Record<string, unknown>} */ file) =>
  ({ path: file.path, type: file.type, size: file.size, changed: file.last_modified }));
