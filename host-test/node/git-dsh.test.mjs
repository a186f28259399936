/** The git tools in real headless DSH, with real git and the GitHub simulator. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDsh } from '../support/dsh.mjs';
import { clonedWorkspace, gitWorkspace } from '../support/git.mjs';
import { checkAgainstOpenApi } from '../support/openapi.mjs';
import { writeFiles } from '../support/paths.mjs';
import { startGitHub } from '../support/simulator.mjs';

const gitTools = ({ tools }) => tools.filter((name) => name.startsWith('git')).toSorted();

test('an edited file goes through branch, commit, push, pull request and comment to a merge', async (t) => {
  const github = await startGitHub();
  t.after(() => github.stop());
  const { workspace, env } = await clonedWorkspace(github);
  await writeFiles(workspace, { 'README.md': '# 新标题\n' });
  const dsh = await startDsh(t, {
    workspace,
    env,
    patch: [{ id: 'git-workbench', config: { apiBaseUrl: github.apiUrl } }],
    approve: () => 'allowed-once',
  });
  assert.equal(gitTools(dsh.request).length, 8);

  for (const [tool, args, expected] of [
    ['git_status', {}, /modified: README\.md/],
    ['git_diff', {}, /\+# 新标题/],
    ['git_branch', { action: 'create', name: 'retitle' }, /^Created the branch retitle/],
    ['git_stage', { action: 'stage', paths: ['README.md'] }, /^Staged 1 file/],
    ['git_commit', { message: 'Retitle the README' }, /^Committed 1 file to branch retitle/],
    ['git_sync', { action: 'push' }, /^Pushed 1 commit to origin\/retitle/],
    ['github_pr', { action: 'create', title: 'Retitle', body: 'Shorter.' }, /^Opened .*#1/],
    ['github_pr', { action: 'edit', title: 'Retitle the README' }, /^Edited/],
    ['github_pr', { action: 'comment', body: 'Ready.' }, /^Commented/],
    ['github_pr', { action: 'view' }, /mergeable \(clean\).*> Ready\./s],
    ['github_pr', { action: 'merge' }, /^Merged .* into main/],
    ['git_branch', { action: 'switch', name: 'main' }, /^Switched/],
    ['git_sync', { action: 'pull' }, /^Pulled: main is now/],
    ['git_log', { limit: 1 }, /Merge pull request #1/],
  ]) {
    assert.match(await dsh.call(tool, args), expected);
  }
  await dsh.finish();

  assert.equal(String(await github.repo().read('main', 'README.md')), '# 新标题\n');
  assert.equal(dsh.questions.length, 10);
  assert.ok(!JSON.stringify([dsh.request.messages, dsh.questions]).includes(github.token));
  assert.deepEqual(checkAgainstOpenApi(await github.log()), []);
});

test('disabling the row removes the tools, from the service too', async (t) => {
  const dsh = await startDsh(t, { patch: [{ id: 'git-workbench', disabled: true }] });
  assert.deepEqual(gitTools(dsh.request), []);
  assert.equal(
    await dsh.inside((ctx) =>
      ctx
        .get('dshPages')
        .call('git_status')
        .catch(({ code }) => code),
    ),
    'unknown-tool',
  );
  await dsh.finish();
});

test('a read-only session is offered no tool that only changes, and the others refuse to', async (t) => {
  const { workspace, env, git } = gitWorkspace();
  git('init');
  const dsh = await startDsh(t, {
    workspace,
    env: { ...env, DSH_PERMISSION_MODE: 'read-only' },
    approve: () => 'allowed-once',
  });
  assert.deepEqual(gitTools(dsh.request), ['git_branch', 'git_diff', 'git_log', 'git_status', 'github_pr']);
  assert.match(await dsh.call('git_branch', { action: 'create', name: 'x' }), /not-allowed/);
  await dsh.finish();
});
