// Bundles one page for production: node build.js pages/mui.jsx FOLDER
import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { build } from 'esbuild';

const [page, outdir] = process.argv.slice(2).map(name => path.resolve(name));
const root = import.meta.dirname;

// A page in one of these languages is a component, which something has to mount.
const entries = {
  '.vue': `import { createApp } from 'vue'; import * as page from 'PAGE'; createApp(page.default).use(page.library).mount('#app');`,
  '.svelte': `import { mount } from 'svelte'; import Page from 'PAGE'; mount(Page, { target: document.getElementById('app') });`,
};

async function vue(source, filename) {
  const { compileScript, parse } = await import('vue/compiler-sfc');
  return { contents: compileScript(parse(source, { filename }).descriptor, { id: filename, inlineTemplate: true, isProd: true }).content };
}

async function svelte(source, filename) {
  const { compile, compileModule } = await import('svelte/compiler');
  const compiled = filename.endsWith('.js') ? compileModule(source, { filename }) : compile(source, { filename, css: 'injected' });
  return { contents: compiled.js.code };
}

async function tailwind(source) {
  const { compile } = await import('tailwindcss');
  const loadStylesheet = async name => ({ base: root, content: await readFile(path.join(root, 'node_modules', name), 'utf8') });
  return { contents: (await compile(source, { loadStylesheet })).build([]), loader: 'css' };
}

const plugin = (filter, compile) => ({
  name: compile.name,
  setup: bundler => bundler.onLoad({ filter }, async file => compile(await readFile(file.path, 'utf8'), file.path)),
});

await build({
  stdin: { contents: (entries[path.extname(page)] ?? `import 'PAGE';`).replace(`'PAGE'`, JSON.stringify(page)), resolveDir: root },
  outfile: path.join(outdir, 'page.js'),
  bundle: true, minify: true, format: 'esm', jsx: 'automatic', conditions: ['svelte', 'production', 'module'], logLevel: 'error',
  define: { 'process.env.NODE_ENV': '"production"', 'process.env': '{}' }, // as Vite does; Vuetify reads another variable
  plugins: [plugin(/\.vue$/, vue), plugin(/\.svelte(\.js)?$/, svelte), plugin(/\.tailwind\.css$/, tailwind)],
});
// A library that makes its styles at run time has no sheet.
await writeFile(path.join(outdir, 'page.css'), '', { flag: 'a' });
await writeFile(path.join(outdir, 'index.html'), `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Order</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="page.css">
<script type="module" src="page.js"></script>
<div id="app" style="max-width: 480px; margin: 24px auto"></div>
`);
