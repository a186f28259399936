/** The plugin on a stand-in for DSH 0.2. No real 0.2 has run it. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startNewerDsh } from '../support/newer-dsh.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

const PAGE = { path: 'page.md', title: 'Page', description: 'For a test' };

async function start(t, answer) {
  const { options, env } = await startSite(t);
  return startNewerDsh(t, { options, credentials: env, answer });
}

const workspaceSaying = (text) => writeFiles(scratchFolder(), { 'page.md': text });

test('a publish reads from the session’s current folder, shows its question, and fills the tool’s card', async (t) => {
  const dsh = await start(t);
  const agent = await dsh.createAgent({
    header: { cwd: await workspaceSaying('Stale') },
    directory: await workspaceSaying('Current'),
  });
  const { value, text, meta } = await agent.call('artifact_publish', PAGE);

  assert.match(await (await fetch(value.url)).text(), /Current/);
  assert.ok(dsh.shown[0].includes(value.url));
  assert.ok(text.includes(value.url) && !text.startsWith('{'));
  assert.deepEqual([meta.url, meta.rev], [value.url, 1]);
});

test('an Auto review session, which has no sandbox but still asks, is asked', async (t) => {
  const dsh = await start(t, 'rejected');
  const agent = await dsh.createAgent({
    header: { cwd: await workspaceSaying('Hello') },
    mode: 'danger-full-access',
    policy: 'ask',
  });
  await assert.rejects(agent.call('artifact_publish', PAGE), { code: 'approval-refused' });
});

test('an answer that is new to us does not approve', async (t) => {
  const dsh = await start(t, 'deferred');
  const agent = await dsh.createAgent({ header: { cwd: await workspaceSaying('Hello') } });
  await assert.rejects(agent.call('artifact_publish', PAGE), { code: 'approval-unavailable' });
});

test('tools are hidden by the time an agent has been created', async (t) => {
  const dsh = await start(t);
  const sees = async (agent) => {
    const tools = (await dsh.createAgent(agent)).tools();
    return ['artifact_list', 'artifact_publish'].map((name) => tools.includes(name));
  };
  assert.deepEqual(await sees({ preset: 'standard' }), [true, true]);
  assert.deepEqual(await sees({ preset: 'minimal' }), [false, false]);
  assert.deepEqual(await sees({ header: { origin: 'subagent' } }), [true, false]);
});
