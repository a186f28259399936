/**
 * A stand-in for DSH 0.2, which cannot be installed for tests: real Cordis, with services written
 * from DSH's published source. It differs from 0.1.0-rc.8 in these ways:
 *
 * - an approval is shown by its `displayReason`;
 * - `agent/created` listeners are awaited, and a prompt's listeners cannot change its tools;
 * - a session's current folder comes from `workingDirectory`, and its header keeps the first one.
 */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT, scratchFolder } from './paths.mjs';

const cordis = createRequire(join(ROOT, 'host-test', 'dsh', 'package.json')).resolve('@deepseek-ai/cordis');
const { Context } = await import(pathToFileURL(cordis).href);

/** `answer` is the person's. An agent is `{ header, directory, preset, mode, policy }`, all optional. */
export async function startNewerDsh(t, { options, credentials = {}, answer = 'allowed-once' }) {
  const ctx = new Context();
  const home = scratchFolder();
  const definitions = new Map();
  const shown = [];
  const services = {
    dshHomePath: (...parts) => join(home, ...parts),
    credentials: {
      resolve: async (name) => credentials[name] && { value: credentials[name], source: 'file' },
    },
    workingDirectory: { get: (session) => session.directory ?? session.header.cwd },
    sandboxPolicy: { resolve: ({ session }) => ({ mode: session.mode ?? 'workspace-write' }) },
    agentPresets: { composedPreset: (agentCtx) => agentCtx.preset },
    approval: {
      config: { policy: 'ask' },
      overrideOf: (session) => session.policy,
      request: async ({ displayReason }) => shown.push(displayReason.en) && answer,
    },
    tools: {
      get: (name) => definitions.get(name),
      register: (definition) =>
        definitions.set(definition.name, definition) && (() => definitions.delete(definition.name)),
    },
  };
  for (const [name, service] of Object.entries(services)) ctx.provide(name, service);
  const plugin = await ctx.plugin(await import('../../dist/rows/gh-pages-artifacts.js'), options);
  t.after(() => plugin.dispose());

  async function createAgent({ header, preset, ...session }) {
    const denials = new Set();
    const restrict = ({ deny }) => denials.add(deny) && (() => denials.delete(deny));
    const agent = {
      session: { ...session, header: { id: 'session', ...header } },
      ctx: { preset, tools: { restrict } },
    };
    await ctx.serial('agent/created', { agent });
    return {
      tools: () => [...definitions.keys()].filter((name) => ![...denials].flat().includes(name)),
      async call(name, args) {
        const { execute, output } = definitions.get(name);
        const value = await execute(args, { agent, callId: 'call', signal: t.signal });
        return {
          value,
          text: output.render(args, value)[0].text,
          meta: output.presentationMeta(args, value),
        };
      },
    };
  }
  return { ctx, shown, createAgent };
}
