/** `git_status` through our loaded engine, beside bare `git status` in the same repository. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { gitWorkspace } from '../support/git.mjs';
import { writeFiles } from '../support/paths.mjs';
import { extra, inTurns, timed } from './measure.mjs';
import { startEngine } from './rig.mjs';

const FILES_IN_A_FOLDER = 100;

function files(count, text) {
  const file = (_, index) => [
    `folder-${Math.floor(index / FILES_IN_A_FOLDER)}/${index}.txt`,
    `${text} ${index % FILES_IN_A_FOLDER}\n`,
  ];
  return Object.fromEntries(Array.from({ length: count }, file));
}

export const TITLE = 'Git';

export default async function* gitStatus(t) {
  const { workspace, env, git } = gitWorkspace();
  await writeFiles(workspace, files(50_000, 'First'));
  // Git reads again any file from the same second as its index.
  await sleep(1100);
  git('init');
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');

  Object.assign(process.env, env);
  const engine = startEngine(t, { workspace });
  for (const changed of [0, 500]) {
    await writeFiles(workspace, files(changed, 'Changed'));
    const [ours, bare] = await inTurns(
      { runs: 15, warmUps: 3 },
      () =>
        timed(async () =>
          assert.equal((await engine.call('git_status', {}, 'agent')).unstaged.length, changed),
        ),
      () => timed(() => git('status')),
    );
    yield extra(`\`git_status\` of 50,000 files, ${changed} changed`, ours, ['`git status`', bare], 20);
  }
}
