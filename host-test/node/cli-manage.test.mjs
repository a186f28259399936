import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { serve } from '../support/server.mjs';
import { startCli, textAt } from '../support/site.mjs';

const table = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t'));

test('list, read, history, restore, status and delete take an id, a link or a path', async (t) => {
  const first = `# 报告\n\n${'Long text. '.repeat(5000)}\n`;
  const { cli } = await startCli(t, { 'report.md': first });
  const url = await cli.publish('report.md', '--slug', 'report');
  await writeFiles(cli.workspace, { 'report.md': '# Report\n\nShort.\n' });
  await cli.publish('report.md');

  const [[id, rev, , access, link, title]] = table(await cli.ok('list'));
  assert.deepEqual([id, rev, access, link, title], ['report', '2', 'public', url, 'Report']);
  assert.equal(await cli.ok('list', 'no such'), '');
  assert.equal(JSON.parse(await cli.ok('list', '--json')).total, 1);
  assert.equal(await cli.ok('read', url, '--rev', '1'), first);
  assert.deepEqual(
    table(await cli.ok('history', 'report.md')).map(([number]) => number),
    ['2', '1'],
  );
  assert.match(await cli.ok('history', id, '--diff'), /^-# 报告\n\+# Report$/m);

  await cli.fails(3, 'restore', id, '1');
  await cli.fails(6, 'restore', id, '9', '--yes');
  assert.equal(await cli.ok('restore', id, '1', '--yes'), `${url}\n`);
  assert.match(await textAt(url), /Long text/);
  assert.match(await cli.ok('status', 'report.md', '--wait'), /is live/);

  rmSync(join(cli.workspace, 'report.md'));
  await cli.fails(3, 'delete', 'report.md');
  assert.equal(await cli.ok('delete', 'report.md', '--yes'), '');
  assert.equal(table(await cli.ok('list', '--deleted'))[0][3], 'deleted');
  assert.match(await cli.fails(6, 'read', 'other'), /`dsh-pages list`/);
});

test('status exits with 8 until the site is ready', async (t) => {
  const { cli } = await startCli(t, {}, { empty: true });
  const { status, stdout } = await cli.run(['status']);
  assert.deepEqual([status, /dsh-pages setup/.test(stdout)], [8, true]);
});

test('the shelf needs no token, and its drafts can be published', async (t) => {
  const { cli: signedIn, site } = await startCli(t, { 'plan.md': '# Plan\n\nOne.' });
  const cli = makeCli({ workspace: signedIn.workspace, home: signedIn.home, config: site.config });
  assert.match(readFileSync(new URL(await cli.publish('plan.md', '--to', 'shelf')), 'utf8'), /<p>One/);
  await cli.run(['publish', '-', '--to', 'shelf', '--name', 'plan'], '# Plan\n\nTwo.');
  await cli.ok('publish', 'plan.md', '--to', 'shelf', '--name', 'tried', '--dry-run');
  assert.deepEqual(
    table(await cli.ok('shelf')).map(([name]) => name),
    ['plan.html'],
  );

  const [[revision]] = table(await cli.ok('shelf', 'history', 'plan'));
  assert.match(await cli.ok('shelf', 'diff', 'plan', revision), /-One\.[^]*\+Two\./);
  await cli.ok('shelf', 'restore', 'plan', revision);
  assert.equal(await cli.ok('shelf', 'read', 'plan'), '# Plan\n\nOne.');
  assert.match(await cli.ok('shelf', 'read', 'plan', '--html'), /^<!doctype/i);

  const url = await signedIn.publish('--shelf', 'plan');
  assert.equal(await signedIn.publish('--shelf', 'plan'), url);
  assert.notEqual(await signedIn.publish('--shelf', 'plan', '--new'), url);
  await cli.fails(3, 'shelf', 'delete', 'plan');
  await cli.ok('shelf', 'delete', 'plan', '--yes');
  await cli.fails(6, 'shelf', 'read', 'plan');
});

test('a closed pipe is quiet', async (t) => {
  const { cli } = await startCli(t, { 'big.md': 'A line.\n'.repeat(50_000) });
  await cli.publish('big.md');
  for (const args of [['read', 'big.md'], ['list'], ['--help']]) {
    const child = cli.start(args);
    child.stdout.destroy();
    const { status, stderr } = await finished(child);
    assert.deepEqual([status, stderr], [0, '']);
  }
});

test('Ctrl-C ends a command by that signal, so that a shell’s loop stops', async (t) => {
  const { origin, server } = await serve(t, () => {});
  const child = makeCli({
    workspace: await writeFiles(scratchFolder(), { 'a.md': 'A' }),
    config: { 'gh-pages-artifacts': { owner: 'someone', apiBaseUrl: origin } },
    env: { GH_PAGES_TOKEN: 'a-test-value' },
  }).start(['publish', 'a.md']);
  await once(server, 'request');
  child.kill('SIGINT');
  assert.match((await finished(child)).stderr, /cancelled/);
  assert.equal(child.signalCode, 'SIGINT');
});

const verdicts = ({ checks }) => Object.fromEntries(checks.map(({ name, passed }) => [name, passed]));

test('doctor names what is wrong', async (t) => {
  const { cli, site, env } = await startCli(t);
  assert.match(await cli.ok('doctor'), /^pass +node[^]*^pass +set-up/m);
  assert.equal(verdicts(await cli.call('doctor', { node: '22.9.0' })).node, false);
  const broken = {
    token: { config: site.config },
    settings: { config: { ...site.config, htmlrun: { approval: 'sometimes' } }, env },
    'set-up': { config: { 'gh-pages-artifacts': { ...site.options, repo: 'lost' } }, env },
  };
  for (const [check, machine] of Object.entries(broken)) {
    const { status, stdout } = await makeCli(machine).run(['doctor', '--json']);
    assert.deepEqual([status, verdicts(JSON.parse(stdout))[check]], [8, false]);
  }
});

test('doctor --live asks, works on a scratch repository, and leaves the real one alone', async (t) => {
  const { cli, site } = await startCli(t, { 'mine.md': 'Mine' });
  await cli.publish('mine.md');
  // Otherwise the run watches for 30 s in vain. The component's tests play that on a fast clock.
  await site.github.configure({ sourceChangeBuilds: true });
  const registry = () => readFileSync(join(cli.home, 'gh-pages-artifacts', 'registry.json'), 'utf8');
  const before = [await site.commitCount(), registry()];

  await cli.fails(3, 'doctor', '--live');
  await cli.fails(2, 'doctor', '--live', '--repo', 'dsh-artifacts', '--yes');
  const elsewhere = makeCli({
    config: { 'gh-pages-artifacts': { ...site.options, repo: 'x' } },
    env: site.env,
  });
  assert.match(
    await elsewhere.fails(2, 'doctor', '--live', '--repo', 'dsh-artifacts', '-y'),
    /has a GitHub Pages site/,
  );

  for (const found of [/Created/, /Found/]) {
    const checkup = JSON.parse(await cli.ok('doctor', '--live', '--yes', '--json'));
    const names = ['repository', 'publish', 'deploy', 'update', 'race', 'conflict', 'read', 'delete'];
    assert.deepEqual(verdicts(checkup), Object.fromEntries(names.map((name) => [name, true])));
    assert.match(checkup.checks[0].detail, found);
    assert.equal(checkup.findings.find(({ name }) => name === 'cdn-query').answer, true);
    assert.match(checkup.leftBehind.join(), /The repository \S+\/dsh-pages-doctor/);
  }
  const scratch = site.github.repo(`${site.github.user}/dsh-pages-doctor`);
  assert.deepEqual(await scratch.files('dsh-pages-doctor'), ['.dsh-artifacts.json', 'docs/.nojekyll']);
  assert.deepEqual([await site.commitCount(), registry()], before);
  assert.ok(existsSync(join(cli.home, 'dsh-pages-doctor', 'registry.json')));
});

test('doctor --live fails the check that GitHub fails, and says what it could not delete', async (t) => {
  const { cli, site } = await startCli(t);
  await site.github.configure({ sourceChangeBuilds: true });
  const effect = { reply: { status: 403, body: { message: 'Forbidden' } } };
  await site.github.inject({ effect, body: 'Delete artifact', always: true });
  const { status, stdout } = await cli.run(['doctor', '--live', '--yes']);
  assert.equal(status, 8);
  assert.match(stdout, /^pass +read +\d+ ms.*\nFAIL +delete +\d+ ms/m);
  assert.equal(stdout.match(/Left behind: The test page http/g).length, 3);
});
