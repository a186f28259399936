/** What the Node host adds to the git tools: processes, their environment, and the lock. */
import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Engine, localFiles } from '../../dist/host/index.js';
import { makeCli } from '../support/cli.mjs';
import { fakeGh } from '../support/fake-gh.mjs';
import { gitWorkspace } from '../support/git.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startGitHub } from '../support/simulator.mjs';

const engine = new Engine();
after(() => engine.close());

async function project() {
  const { workspace, env, git } = gitWorkspace();
  Object.assign(process.env, env);
  git('init');
  await writeFiles(workspace, { 'a.txt': 'one\n' });
  git('add', '.');
  const call = (tool, args, { options, door = 'agent', ...rest } = {}) =>
    engine.call(
      tool,
      JSON.stringify(args),
      { 'git-workbench': options },
      {
        caller: { door, workspace, remote: false, subagent: false },
        home: scratchFolder(),
        files: localFiles,
        secrets: async () => undefined,
        ask: async () => 'allowed',
        ...rest,
      },
    );
  const script = (path, body) =>
    writeFileSync(join(workspace, path), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return { workspace, env, git, call, script, options: { ghBinary: join(fakeGh({}), 'gh') } };
}

/** A hook that adds to a file for as long as it lives. */
function slowHook({ workspace, script }) {
  script('.git/hooks/pre-commit', 'while :; do echo >> .git/beats; sleep 0.05; done');
  const beats = () => statSync(join(workspace, '.git/beats'), { throwIfNoEntry: false })?.size;
  return {
    async started() {
      while (!beats()) await sleep(10);
    },
    async assertEnded() {
      const before = beats();
      await sleep(300);
      assert.equal(beats(), before);
      assert.ok(!existsSync(join(workspace, '.git/index.lock')));
    },
  };
}

test('a change waits for the one before it, and cancelling that one ends git with its hook', async () => {
  const made = await project();
  const { call, options, git } = made;
  const hook = slowHook(made);
  const cancel = new AbortController();
  const committing = call('git_commit', { message: 'First' }, { options, signal: cancel.signal });
  await hook.started();

  const branching = call('git_branch', { action: 'create', name: 'next' });
  assert.equal(await Promise.race([branching, sleep(500, 'waiting')]), 'waiting');
  assert.equal((await call('git_status', {})).value.branch, 'main');

  cancel.abort();
  await assert.rejects(committing, { code: 'cancelled' });
  await hook.assertEnded();
  await branching;
  assert.equal(git('branch', '--show-current'), 'next');
});

test('a hook that never ends is stopped at commandTimeoutMs', async () => {
  const made = await project();
  const hook = slowHook(made);
  const options = { ...made.options, commandTimeoutMs: 1500 };
  await assert.rejects(made.call('git_commit', { message: 'First' }, { options }), { code: 'timeout' });
  await hook.started();
  await hook.assertEnded();
});

test('an open prompt holds no other change up', async () => {
  const { call, git, options } = await project();
  const ask = async () =>
    (await call('git_commit', { message: 'From the panel' }, { options, door: 'panel' })) && 'allowed';
  await assert.rejects(call('git_commit', { message: 'From the agent' }, { options, ask }), {
    code: 'changed-meanwhile',
  });
  assert.equal(git('log', '--format=%s'), 'From the panel');
});

test('neither git variables nor a relative PATH entry reach git', async () => {
  const { workspace, env, script } = await project();
  script('git', 'touch ran');
  const trace = join(workspace, 'trace');
  const stray = { GIT_DIR: scratchFolder(), GIT_TRACE: trace, PATH: `.:${process.env.PATH}` };
  const status = await makeCli({ workspace, env: { ...env, ...stray } }).call('git_status', {});
  assert.equal(status.staged[0].path, 'a.txt');
  assert.deepEqual(readdirSync(workspace).toSorted(), ['.git', 'a.txt', 'git']);
});

test('ghBinary names the gh whose login is used', async (t) => {
  const github = await startGitHub();
  t.after(() => github.stop());
  const { git, call } = await project();
  git('remote', 'add', 'origin', `git@github.com:${github.repository}.git`);
  const list = (logins) =>
    call(
      'github_pr',
      { action: 'list' },
      { options: { apiBaseUrl: github.apiUrl, ghBinary: join(fakeGh(logins), 'gh') } },
    );
  await assert.rejects(list({ 'git.example': github.token }), { code: 'no-token' });
  assert.deepEqual((await list({ 'github.com': github.token })).value.pullRequests, []);
});

test('of saves from the same text one wins, and the file keeps its mode', async () => {
  const { workspace, call } = await project();
  const file = join(workspace, 'a.txt');
  chmodSync(file, 0o755);
  const { sha256 } = (await call('git_file_read', { path: 'a.txt' }, { door: 'panel' })).value;
  const save = (text) => call('git_file_save', { path: 'a.txt', text, sha256 }, { door: 'panel' });
  const results = await Promise.allSettled(['1', '2', '3', '4'].map(save));
  assert.deepEqual(
    results.flatMap(({ value }) => value?.value.text ?? []),
    [readFileSync(file, 'utf8')],
  );
  assert.equal(statSync(file).mode & 0o777, 0o755);
  assert.deepEqual(readdirSync(workspace).toSorted(), ['.git', 'a.txt']);
});
