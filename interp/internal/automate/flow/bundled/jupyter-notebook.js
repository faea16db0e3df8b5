// flow: 2
// description: Read the cells of a JupyterLab notebook with their outputs, as it was last saved
// sites: {{site}}
// access: read
// param: site url = http://localhost:8888
// param: path = analysis.ipynb

/** @param {Record<string, any>} output */
const textOf = output => output.text ?? output.data?.['text/plain'] ?? (output.ename ? `${output.ename}: ${output.evalue}` : '');

const path = String(params.path).split('/').map(encodeURIComponent).join('/');
const { content } = await (await page.fetch(`${params.site}/api/contents/${path}?type=notebook`)).json();
content.cells.map((/** @type {Record<string, any>} */ cell) =>
  ({ type: cell.cell_type, source: cell.source, output: cell.outputs?.map(textOf).join('') || undefined }));
