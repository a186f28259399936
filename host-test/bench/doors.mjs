/** What each front door adds: the CLI, DSH, MCP and the Web panels. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { makeCli } from '../support/cli.mjs';
import { installedHome, startDsh, startDshWeb } from '../support/dsh.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { illustratedPage, images } from './documents.mjs';
import { atMost, extra, inTurns, timed } from './measure.mjs';
import { startEngine, startUnlimitedSite } from './rig.mjs';
import { fillShelf } from './sites.mjs';

const CALLS = { runs: 11, warmUps: 5 };

export const TITLE = 'Front doors';

export default async function* doors(t) {
  const site = await startUnlimitedSite(t);
  const workspace = await writeFiles(scratchFolder(), illustratedPage());
  yield* cli(site, workspace);
  yield* mcp(t, site, workspace);
  yield* dsh(t, site, workspace);
  yield* panel(t, site);
}

async function* cli({ config, env }, workspace) {
  const { run: runCli, options } = makeCli({ workspace, config, env });
  const empty = await writeFiles(scratchFolder(), { 'empty.mjs': '' });
  const command =
    (...args) =>
    () =>
      timed(async () => assert.equal((await runCli(args)).status, 0));
  const [floor, list, publish] = await inTurns(
    { runs: 11, warmUps: 1 },
    () => timed(() => finished(spawn(process.execPath, [join(empty, 'empty.mjs')], options))),
    command('list'),
    async (run) => {
      await copyFile(join(workspace, 'page.md'), join(workspace, `${run}.md`));
      return command('publish', `${run}.md`, '--yes')();
    },
  );
  yield extra('CLI: `list`, start to exit', list, ['empty Node script', floor], 100);
  yield extra('CLI: `publish` 10 KB, start to exit', publish, ['empty Node script', floor]);
}

async function* mcp(t, { config, env }, workspace) {
  const { commandLine, options } = makeCli({ workspace, config, env });
  const client = new Client({ name: 'bench', version: '1' });
  t.after(() => client.close());
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: commandLine(['mcp', '--yes']),
    ...options,
  });
  yield atMost(
    'MCP: start to the list of tools',
    await timed(() => client.connect(transport).then(() => client.listTools())),
  );

  const engine = startEngine(t, { config, env, workspace });
  const publish = { name: 'artifact_publish', arguments: { path: 'page.md' } };
  const [through, direct] = await inTurns(
    CALLS,
    () => timed(async () => assert.ok((await client.callTool(publish)).structuredContent.created)),
    () => timed(() => engine.call(publish.name, publish.arguments)),
  );
  yield extra('MCP: publish 10 KB', through, ['the engine alone', direct]);
}

async function* dsh(t, { config, options, env }, workspace) {
  const setup = { home: await installedHome(), workspace, options, env, approve: () => 'allowed-once' };
  async function startMs(patch) {
    const start = performance.now();
    const session = await startDsh(t, { ...setup, patch });
    const elapsed = performance.now() - start;
    assert.equal(session.request.tools.includes('artifact_publish'), patch.length === 0);
    await session.finish();
    return elapsed;
  }
  const [first, loaded, bare] = await inTurns(
    // DSH's own start varies by more than the target.
    { runs: 61, warmUps: 1 },
    async () => {
      await rm(join(setup.home, 'dsh-pages', 'cache'), { recursive: true, force: true });
      return startMs([]);
    },
    () => startMs([]),
    () => startMs([{ id: 'dsh-pages', disabled: true }]),
  );
  yield extra('DSH: start to the first model request', loaded, ['without the plugin', bare], 30);
  yield extra('DSH: the same, once after an upgrade or new options', first, ['without the plugin', bare], 30);

  const session = await startDsh(t, setup);
  const engine = startEngine(t, { config, env, workspace });
  const publish = async (path) =>
    assert.match(await session.call('artifact_publish', { path }), /^Published/);
  const [through, direct, turn] = await inTurns(
    CALLS,
    () => timed(() => publish('page.md')),
    () => timed(() => engine.call('artifact_publish', { path: 'page.md' })),
    () => timed(() => session.inside(() => null)),
  );
  yield extra('DSH: publish 10 KB, approval included', through, [
    'the engine, and a turn with an empty tool',
    direct + turn,
  ]);

  await writeFiles(join(workspace, 'large'), illustratedPage(images(10, 2 ** 20 - 2000)));
  await session.inside(() => {
    globalThis.delays = process.getBuiltinModule('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    globalThis.delays.enable();
  });
  const [stall] = await inTurns({ runs: 3 }, async () => {
    await session.inside(() => globalThis.delays.reset());
    await publish('large/page.md');
    return session.inside(() => globalThis.delays.max / 1e6);
  });
  yield atMost('DSH: longest stall of its event loop in a 10 MiB publish', stall, 25);
  await session.finish();
}

async function* panel(t, { config, options, env }) {
  const { post, home } = await startDshWeb(t, { options, env });
  await fillShelf(home, 1000);
  async function library() {
    const { value } = await post('/api/dsh-pages/panel', { op: 'call', tool: 'library', args: {} });
    assert.equal(value.items.length, 1000);
  }
  const engine = startEngine(t, { config, env, home });
  const [through, direct] = await inTurns(
    CALLS,
    () => timed(library),
    () => timed(() => engine.call('library', {}, 'panel')),
  );
  yield extra('Panel: the library of 1,000 drafts', through, ['the engine alone', direct]);
}
