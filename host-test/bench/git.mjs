/** `git_status` through our loaded engine, beside bare `git status` in the same repository. */
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Engine, localFiles, localSecrets } from '../../dist/host/index.js';
import { gitWorkspace } from '../support/git.mjs';
import { scratchFolder } from '../support/paths.mjs';

const WARM_UPS = 3;
const FILES_IN_A_FOLDER = 100;
const TARGET_EXTRA_MS = 20;

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Returns `{ name, peer, oursMs, peerMs, ratio, extraMs, targetExtraMs }` rows: medians of runs that take turns. */
export async function benchGit({ files = 50_000, runs = 21 } = {}) {
  const { workspace, env, git } = gitWorkspace();
  const fileAt = (index) => join(workspace, `folder-${Math.floor(index / FILES_IN_A_FOLDER)}`, `${index}.txt`);
  for (let index = 0; index < files; index += 1) {
    if (index % FILES_IN_A_FOLDER === 0) mkdirSync(join(fileAt(index), '..'));
    writeFileSync(fileAt(index), `${index % FILES_IN_A_FOLDER}\n`);
  }
  // Git reads again any file from the same second as its index.
  await sleep(1100);
  git('init');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');

  Object.assign(process.env, env);
  const home = scratchFolder();
  const caller = { door: 'agent', workspace, subagent: false };
  const door = { caller, home, files: localFiles, secrets: localSecrets(home, workspace), ask: async () => 'unavailable' };
  const engine = new Engine();

  async function measure(changed) {
    for (let index = 0; index < changed; index += 1) writeFileSync(fileAt(index), 'changed\n');
    const [ours, bare] = [[], []];
    for (let run = 0; run < WARM_UPS + runs; run += 1) {
      const start = performance.now();
      git('status');
      const between = performance.now();
      const { value } = await engine.call('git_status', '{}', {}, door);
      ours.push(performance.now() - between);
      bare.push(between - start);
      assert.equal(value.unstaged.length, changed);
    }
    const [oursMs, peerMs] = [ours, bare].map((times) => median(times.slice(WARM_UPS)));
    const name = `git_status: ${files} files, ${changed} changed`;
    return { name, peer: 'git status', oursMs, peerMs, ratio: peerMs / oursMs, extraMs: oursMs - peerMs, targetExtraMs: TARGET_EXTRA_MS };
  }

  try {
    return [await measure(0), await measure(500)];
  } finally {
    await engine.close();
  }
}
