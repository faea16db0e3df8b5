// The OpenClaw plugin. Each conversation talks to an `agent-browser mcp` of its own, and so has its own session.
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/**
 * The parts of OpenClaw's plugin API that are used here.
 * @typedef {{
 *   sessionKey?: string, workspaceDir?: string, sandboxed?: boolean,
 *   fsPolicy?: {workspaceOnly?: boolean}, browser?: {allowHostControl?: boolean},
 * }} Conversation
 * @typedef {{program?: string, flags?: string[]}} Settings
 * @typedef {{
 *   pluginConfig?: Settings,
 *   registerTool: (factory: (conversation: Conversation) => object | null, options: {name: string}) => void,
 *   on: (event: 'gateway_stop', handler: () => Promise<unknown>) => void,
 * }} Api
 */

const description = readFileSync(new URL('tool.txt', import.meta.url), 'utf8').trim();
// A server is ended once its session would have closed as idle. No call takes so long.
const hour = 60 * 60 * 1000;

/** @type {Map<string, {client: Promise<Client>, idle: NodeJS.Timeout}>} */
const servers = new Map();

function bundledProgram() {
  const file = `bin/agent-browser${process.platform === 'win32' ? '.exe' : ''}`;
  try {
    return createRequire(import.meta.url).resolve(`@agentbrowser/agent-browser-${process.platform}-${process.arch}/${file}`);
  } catch {
    return 'agent-browser';
  }
}

/** @param {Conversation} conversation @param {Settings} settings @param {() => void} onclose */
async function connect({ workspaceDir, fsPolicy }, { program = bundledProgram(), flags = [] }, onclose) {
  // OpenClaw names a workspace before it makes one.
  if (workspaceDir) mkdirSync(workspaceDir, { recursive: true });
  const confinement = fsPolicy?.workspaceOnly && workspaceDir ? ['--workspace', workspaceDir] : [];
  const env = /** @type {Record<string, string>} */ (process.env);
  const client = new Client({ name: 'openclaw', version: '1' });
  client.onclose = onclose;
  await client.connect(new StdioClientTransport({ command: program, args: [...confinement, ...flags, 'mcp'], cwd: workspaceDir, env }));
  return client;
}

/** @param {string} key */
async function stop(key) {
  const server = servers.get(key);
  servers.delete(key);
  clearTimeout(server?.idle);
  await server?.client.then(client => client.close(), () => {});
}

/** @param {Conversation} conversation @param {Settings} settings */
function clientOf(conversation, settings) {
  const key = conversation.sessionKey ?? '';
  const known = servers.get(key);
  if (known) {
    known.idle.refresh();
    return known.client;
  }
  const forget = () => void (servers.get(key)?.client === client && stop(key));
  const client = connect(conversation, settings, forget);
  client.catch(forget);
  servers.set(key, { client, idle: setTimeout(forget, hour).unref() });
  return client;
}

/** @param {Conversation} conversation @param {Settings} settings */
const browserTool = (conversation, settings) => ({
  name: 'browser',
  label: 'Browser',
  description,
  parameters: { type: 'object', properties: { command: { type: 'string' } }, required: ['command'], additionalProperties: false },
  /** @param {string} _ @param {{command: string}} input @param {AbortSignal} [signal] */
  async execute(_, { command }, signal) {
    const client = await clientOf(conversation, settings);
    const { content, isError } = await client.callTool({ name: 'browser', arguments: { command } }, { signal, timeout: hour });
    return { content, details: { status: isError ? 'error' : 'ok' } };
  },
});

export default {
  id: 'agent-browser',
  name: 'agent-browser',
  /** @param {Api} api */
  register(api) {
    // The browser runs outside any sandbox, so a sandboxed agent needs the permission that OpenClaw's own browser asks for.
    const permits = (/** @type {Conversation} */ { sandboxed, browser }) => !sandboxed || browser?.allowHostControl === true;
    api.registerTool(conversation => permits(conversation) ? browserTool(conversation, api.pluginConfig ?? {}) : null, { name: 'browser' });
    api.on('gateway_stop', () => Promise.all([...servers.keys()].map(stop)));
  },
};
