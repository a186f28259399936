/** What a session in real DSH may read and change, wherever its model has moved to. */
import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { startDsh } from '../support/dsh.mjs';
import { gitWorkspace } from '../support/git.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite, textAt } from '../support/site.mjs';
import { startPanels } from '../support/web.mjs';

const PICTURE = readFileSync(join(ROOT, 'examples', 'report', 'hit-rate.png'));
const linkIn = (text) => /http:\/\/[^\s)]+\//.exec(text)?.[0] ?? assert.fail(`no link in: ${text}`);

/** DSH in a repository that has one commit of `files`. */
async function start(t, files, { env: more, patch } = {}) {
  const site = await startSite(t);
  const { workspace, env, git } = gitWorkspace();
  await writeFiles(workspace, files);
  git('init');
  git('add', '.');
  git('commit', '--message', 'Start');
  const dsh = await startDsh(t, {
    workspace,
    patch,
    options: site.options,
    env: { ...env, ...site.env, ...more },
    approve: () => 'allowed-once',
  });
  const cd = async (path) => assert.doesNotMatch(await dsh.call('working_directory', { cd: path }), /^Error/);
  return { site, dsh, git, cd, workspace, publish: (args) => dsh.call('artifact_publish', args) };
}

async function pictureOf(url) {
  const [, address] = /<img src="([^"]+)"/.exec(await textAt(url));
  return Buffer.from(await (await fetch(new URL(address, url))).arrayBuffer());
}

test('files are confined to the workspace through DSH’s file service', async (t) => {
  const outside = await writeFiles(scratchFolder(), { 'page.md': '# Outside' });
  const { site, publish, workspace } = await start(t, { '季度 报告.md': '# 报告' });
  symlinkSync(outside, join(workspace, 'linked'));
  const commits = await site.commitCount();

  assert.match(
    await publish({ path: relative(workspace, join(outside, 'page.md')) }),
    /^Error: .*outside the workspace/,
  );
  assert.match(await publish({ path: 'linked/page.md' }), /^Error: .*link/);
  assert.equal(await site.commitCount(), commits);
  assert.match(await textAt(linkIn(await publish({ path: '季度 报告.md' }))), /报告/);
});

test('a model that leaves the workspace takes no file and changes no repository there', async (t) => {
  const other = gitWorkspace();
  other.git('init');
  await writeFiles(other.workspace, { 'page.md': '# Theirs' });
  const { site, dsh, cd, publish, workspace } = await start(t, { 'page.md': '# Ours' });
  const commits = await site.commitCount();
  await cd(other.workspace);

  for (const [tool, args] of [
    ['artifact_publish', { path: 'page.md' }],
    ['artifact_publish', { path: join(other.workspace, 'page.md') }],
    ['artifact', { command: 'write', path: 'draft', file: 'page.md' }],
    ['git_status', {}],
    ['git_stage', { action: 'stage', paths: ['page.md'] }],
  ]) {
    assert.match(await dsh.call(tool, args), /^Error: \[outside-workspace\]/, tool);
  }
  assert.deepEqual([await site.commitCount(), other.git('status', '--short')], [commits, '?? page.md']);
  assert.match(await textAt(linkIn(await publish({ path: join(workspace, 'page.md') }))), /Ours/);

  await dsh.delegate({ cwd: other.workspace });
  assert.match(await dsh.call('git_status', {}), /^Error: \[outside-workspace\]/);
});

test('in a subfolder, relative paths start there and reach the whole workspace', async (t) => {
  const page = '# Chart\n\n![A chart](../img/a.png)';
  const { dsh, git, cd, publish, workspace } = await start(t, { 'sub/page.md': page, 'img/a.png': PICTURE });
  await cd('sub');
  assert.deepEqual(await pictureOf(linkIn(await publish({ path: 'page.md' }))), PICTURE);
  assert.deepEqual(await pictureOf(linkIn(await publish({ content: page }))), PICTURE);

  await writeFiles(workspace, { 'top.txt': '', 'sub/near.txt': '' });
  assert.match(await dsh.call('git_status', {}), /near\.txt[^]*\.\.\/top\.txt/);
  await dsh.call('git_stage', { action: 'stage', paths: ['../top.txt', 'near.txt'] });
  assert.equal(git('status', '--short'), 'A  sub/near.txt\nA  top.txt');
});

test('in one of DSH’s worktrees, a page is published from there and git commits there', async (t) => {
  const rows = ['worktree', 'tool-worktree'].map((id) => ({
    id,
    name: `@deepseek-ai/dsh-experimental-${id}`,
  }));
  const { dsh, git, publish } = await start(
    t,
    { 'docs/page.md': '# Chart\n\n![A chart](/img/a.png)', 'img/a.png': 'stale' },
    // DSH runs git in its sandbox otherwise, which not every machine has.
    {
      patch: [{ insert: rows }, { id: 'git-workbench', config: { mutationApproval: 'none' } }],
      env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    },
  );
  const { path } = JSON.parse(await dsh.call('create_worktree', { name: 'feature' }));
  assert.match(path, /\.agents\/worktrees\/feature$/);
  await writeFiles(path, { 'img/a.png': PICTURE, '.notes/plan.md': '# Plan' });

  assert.deepEqual(await pictureOf(linkIn(await publish({ path: 'docs/page.md' }))), PICTURE);
  assert.match(await publish({ path: '.notes/plan.md' }), /^Error: \[refused-path\]/);
  assert.match(await dsh.call('git_stage', { action: 'stage', paths: ['img/a.png'] }), /^Staged 1 file/);
  assert.match(await dsh.call('git_commit', { message: 'Redraw' }), /^Committed 1 file to branch feature/);
  assert.deepEqual(
    ['feature', 'main'].map((branch) => git('log', '-1', '--format=%s', branch)),
    ['Redraw', 'Start'],
  );
});

test('a remote workspace has no git row, for the model or the panels', async (t) => {
  // DSH's own file service, made to answer as one that cannot see this machine does.
  const folder = await writeFiles(scratchFolder(), {
    'remote.mjs': `export const inject = ['fs'];
      export function apply(ctx) { ctx.fs.processPathFromHostPath = () => undefined; }`,
  });
  const { workspace, env, git } = gitWorkspace();
  git('init');
  const patch = [{ insert: [{ id: 'remote', name: join(folder, 'remote.mjs') }] }];
  const dsh = await startPanels(t, { workspace, env, patch });

  const { tools } = await dsh.prompt();
  assert.ok(tools.includes('artifact_publish'));
  assert.deepEqual(
    tools.filter((name) => name.startsWith('git')),
    [],
  );
  const { rows } = (await dsh.send({ op: 'activity' })).value;
  assert.deepEqual([rows.includes('artifact'), rows.includes('git-workbench')], [true, false]);
  const { error } = await dsh.follow({ op: 'call', tool: 'git_status', args: {}, workspace });
  assert.match(error.message, /another machine/);
});
