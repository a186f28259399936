import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { CLI, scratchFolder, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { startCli, textAt } from '../support/site.mjs';

const REPORT = { 'report.md': '# Report\n\nFirst words.' };
const NEEDS_SCRIPT = { skip: process.platform !== 'linux' && 'needs script from util-linux' };
const isPrivate = (url) => url.includes('#');

async function filesOf(cli, ...args) {
  return JSON.parse(await cli.ok('publish', ...args, '--dry-run', '--json')).files;
}

test('publishing a file again updates its link, however it is spelled', async (t) => {
  const { cli, site, env } = await startCli(t, REPORT);
  const url = await cli.publish('report.md');
  assert.match(await textAt(url), /First words/);

  await writeFiles(cli.workspace, { 'report.md': '# Report\n\nSecond words.' });
  symlinkSync(cli.workspace, join(cli.home, 'shortcut'));
  const elsewhere = makeCli({ home: cli.home, config: site.config, env });
  assert.equal(await elsewhere.publish(join(cli.home, 'shortcut', 'report.md')), url);
  assert.match(await textAt(url), /Second words/);

  const commits = await site.commitCount();
  assert.equal(await cli.publish('./report.md'), url);
  assert.equal(await site.commitCount(), commits);
});

test('remembering the link costs no request', async (t) => {
  const { cli, site } = await startCli(t, REPORT);
  const byFile = await site.github.record(() => cli.publish('report.md'));
  const byCall = await site.github.record(() => cli.call('artifact_publish', { path: 'report.md' }, '--yes'));
  assert.equal(byFile.exchanges.length, byCall.exchanges.length);
});

test('--new, --id, a deletion and another repository each decide the link', async (t) => {
  const { cli, site, env } = await startCli(t, REPORT);
  const first = await cli.publish('report.md', '--slug', 'weekly');
  assert.equal(await cli.publish('report.md', '--slug', 'weekly'), first);
  const second = await cli.publish('report.md', '--new');
  assert.notEqual(second, first);
  assert.equal(await cli.publish('report.md'), second);

  const job = makeCli({ workspace: cli.workspace, config: site.config, env });
  assert.equal(await job.publish('report.md', '--id', 'weekly'), first);
  assert.equal(await job.publish('report.md'), first);
  await job.fails(6, 'publish', 'report.md', '--id', 'weakly', '--yes');

  await job.ok('delete', second, '--yes');
  const third = await cli.publish('report.md');
  assert.ok(![first, second].includes(third));

  await cli.ok('setup', '--repo', 'other', '--yes');
  assert.match(await cli.publish('report.md'), /\/other\//);
  await cli.ok('repo', '--unlink', '--yes');
  assert.equal(await cli.publish('report.md'), third);
});

test('a private file stays private until --new --public', async (t) => {
  const { cli } = await startCli(t, REPORT);
  const open = await cli.publish('report.md');
  const sealed = await cli.publish('report.md', '--private');
  assert.ok(sealed.startsWith(`${open}#`));
  assert.doesNotMatch(await textAt(open), /First words/);

  assert.equal(await cli.publish('report.md'), sealed);
  assert.match(await cli.fails(2, 'publish', 'report.md', '--public', '--yes'), /--new --public/);
  assert.ok(isPrivate(await cli.publish('report.md', '--new')));
  await cli.ok('delete', 'report.md', '--yes');
  assert.ok(isPrivate(await cli.publish('report.md')));
  await cli.ok('setup', '--repo', 'other', '--yes');
  assert.ok(isPrivate(await cli.publish('report.md')));
  assert.ok(!isPrivate(await cli.publish('report.md', '--new', '--public')));
});

test('a page reaches its repository, else the current folder, else its own folder', async (t) => {
  const { cli, site, env } = await startCli(t);
  const tree = {
    'docs/page.md': '![](a.png) ![](../b.png) ![](../../c.png)',
    'docs/a.png': 'a',
    'b.png': 'b',
  };
  const parent = await writeFiles(scratchFolder(), { 'c.png': 'c' });
  const project = await writeFiles(join(parent, 'project'), tree);
  const page = join(project, 'docs', 'page.md');
  const images = async (from, ...more) =>
    (await filesOf(from, page, ...more)).flatMap((name) => /\w(?=\.png)/.exec(name) ?? []).toSorted();
  const at = (workspace, more) => makeCli({ workspace, config: site.config, env: { ...env, ...more } });

  assert.deepEqual(await images(cli), ['a']);
  assert.deepEqual(await images(at('/')), ['a']);
  assert.deepEqual(await images(at(project)), ['a', 'b']);
  assert.deepEqual(await images(cli, '--root', parent), ['a', 'b', 'c']);

  await writeFiles(project, { '.git/HEAD': '' });
  assert.deepEqual(await images(cli), ['a', 'b']);
  assert.deepEqual(await images(at(parent)), ['a', 'b']);
  assert.deepEqual(await images(at(cli.workspace, { HOME: project })), ['a']);
});

test('a folder may be named inside a hidden one, and a hidden file may not', async (t) => {
  const { cli } = await startCli(t, {
    '.output/public/index.html': '<!doctype html><h1>Built</h1>',
    '.output/public/.env': 'A=1',
    '.notes.md': 'Mine',
    'docs/page.md': '[Data](data/q3.csv)',
    'docs/data/q3.csv': '1,2',
  });
  assert.deepEqual(await filesOf(cli, '.output/public'), ['index.html']);
  await cli.fails(5, 'publish', '.notes.md', '--yes');
  assert.ok((await filesOf(cli, 'docs/page.md', '--asset', 'docs/data/q3.csv')).includes('data/q3.csv'));
});

test('standard input is a new page each time', async (t) => {
  const { cli } = await startCli(t);
  const pipe = (input) => cli.run(['publish', '-', '--yes'], input);
  const [one, other] = [await pipe('\uFEFF# 你好\r\n\r\nPiped.'), await pipe('# 你好\n\nPiped.')];
  assert.notEqual(one.stdout, other.stdout);
  assert.match(await textAt(one.stdout), /<title>你好/);
  assert.match((await pipe(Buffer.from([0xc4, 0xe3]))).stderr, /not UTF-8/);
});

test('a piped page is approved on the terminal, with progress', NEEDS_SCRIPT, async (t) => {
  const { cli } = await startCli(t);
  const words = [process.execPath, ...cli.commandLine(['publish', '-'])].map((word) => `'${word}'`);
  const child = spawn(
    'script',
    ['-q', '-c', `echo Piped | ${words.join(' ')} > link`, '/dev/null'],
    cli.options,
  );
  let screen = '';
  child.stdout.on('data', (chunk) => (screen += chunk).endsWith('[y/N] ') && child.stdin.write('y\n'));
  await once(child, 'close');
  assert.match(screen, /Anyone can read the page[^]*Committing to/);
  assert.match(await textAt(readFileSync(join(cli.workspace, 'link'), 'utf8')), /Piped/);
});

test('failures have their exit status, and change nothing', async (t) => {
  const leak = `Token: ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  const { cli, site } = await startCli(t, { ...REPORT, 'leak.md': leak });
  const commits = await site.commitCount();
  assert.match(await cli.fails(3, 'publish', 'report.md'), /--yes/);
  await cli.fails(5, 'publish', 'leak.md', '--yes');
  await cli.fails(6, 'publish', '../lost.md', '--yes');
  for (const flags of [
    ['--to', 'web'],
    ['--to', 'htmlrun', '--private'],
    ['--to', 'shelf', '--private'],
    ['b.md'],
  ])
    await cli.fails(2, 'publish', 'report.md', '--yes', ...flags);
  assert.match(await cli.ok('publish', 'report.md', '--dry-run'), /^\d+\tindex\.html\n22\tsource\.md\n$/);

  const { status, stdout } = await cli.run(['publish', 'report.md', '--json']);
  assert.deepEqual([status, JSON.parse(stdout).error.code], [3, 'approval-unavailable']);
  const signedOut = makeCli({ workspace: cli.workspace, config: site.config });
  assert.match(
    await signedOut.fails(4, 'publish', 'report.md'),
    /tokens\/new[^]*preview` and the shelf need no token/,
  );
  assert.equal(await site.commitCount(), commits);
});

test('--qr and --wait leave standard output to the link', async (t) => {
  const { cli } = await startCli(t, REPORT);
  const { status, stdout, stderr } = await cli.run(['publish', 'report.md', '--qr', '--wait', '--yes']);
  assert.deepEqual([status, stdout.split('\n').length], [0, 2]);
  assert.ok(stderr.includes((await cli.call('qr', { url: stdout.trim() })).text));
  assert.match(stderr, /The link is live/);
});

test('html.run takes a file after sign-in, and keeps its link', async (t) => {
  const { cli, site } = await startCli(t, REPORT);
  const { htmlRun } = site.github;
  assert.match(await cli.fails(4, 'publish', 'report.md', '--to', 'htmlrun'), /dsh-pages htmlrun check/);
  assert.ok((await cli.ok('htmlrun', 'check')).startsWith(htmlRun.url));
  const login = await cli.run(['htmlrun', 'login', '--yes'], `${await htmlRun.addToken()}\n`);
  assert.equal(login.status, 0, login.stderr);

  assert.match(await cli.ok('publish', 'report.md', '--to', 'htmlrun', '--dry-run', '--yes'), /index\.html/);
  assert.deepEqual(await htmlRun.artifacts(), []);
  const url = await cli.publish('report.md', '--to', 'htmlrun');
  assert.equal(await cli.publish('report.md', '--to', 'htmlrun'), url);
  assert.notEqual(await cli.publish('report.md', '--to', 'htmlrun', '--new'), url);
});

test('with no --config, the options are those of dsh-pages.json, else of a DSH profile', async (t) => {
  const { cli, site } = await startCli(t, REPORT);
  const publish = (...flags) =>
    finished(spawn(process.execPath, [CLI, 'publish', 'report.md', '--new', ...flags], cli.options));
  const patch = (prefix) =>
    `\uFEFF- id: llm\r\n  config: { key: !!js process.env.KEY }\r\n- id: gh-pages-artifacts\r\n  config:\r\n` +
    `    apiBaseUrl: ${site.options.apiBaseUrl}\r\n    approval: off\r\n    pathPrefix: ${prefix}\r\n`;
  await writeFiles(cli.home, {
    'profiles/headless/cordis.patch.yml': patch('headless'),
    'profiles/web/cordis.patch.yml': patch('web'),
    'profiles/computed/cordis.patch.yml': patch('!!js process.env.PREFIX'),
  });
  assert.equal((await publish()).status, 3);
  assert.match((await publish('-y')).stdout, /\/web\/report-/);
  assert.match((await publish('-y', '--profile', 'headless')).stdout, /\/headless\/report-/);
  assert.match((await publish('-y', '--profile', 'computed')).stderr, /only DSH can/);
  assert.match((await publish('-y', '--profile', 'lost')).stderr, /no DSH profile "lost"/);

  await writeFiles(cli.home, { 'dsh-pages.json': JSON.stringify(site.config) });
  assert.match((await publish('-y')).stdout, /dsh-artifacts\/report-/);
});

test('an asset keeps its path from the page, or from the current folder for a page that is no file', async (t) => {
  const { cli } = await startCli(t, {
    'site/a.md': 'A',
    'site/index.md': 'B',
    'site/data/in.csv': '1',
    'site-2/out.csv': '2',
  });
  const assets = ['--asset', 'site/data/in.csv', '--asset', 'site-2/out.csv'];
  const tables = (files) => files.filter((name) => name.endsWith('.csv'));
  for (const page of ['site/a.md', 'site'])
    assert.deepEqual(tables(await filesOf(cli, page, ...assets)), ['data/in.csv', 'out.csv']);
  const piped = await cli.run(['publish', '-', '--dry-run', '--json', ...assets], 'Piped');
  assert.deepEqual(tables(JSON.parse(piped.stdout).files), ['site-2/out.csv', 'site/data/in.csv']);
});

test('commands are advised flags, and "call" is advised arguments', async (t) => {
  const { cli } = await startCli(t, { 'a.md': '[Data](q3.csv)', 'q3.csv': '1,2' });
  assert.match((await cli.run(['publish', 'a.md', '--dry-run'])).stderr, /name it with --asset/);
  const { warnings } = await cli.call('artifact_publish', { path: 'a.md', dryRun: true });
  assert.match(warnings[0], /name it in `assets`/);
});

test("a dry run has its own destination's limits and screening, and stores nothing", async (t) => {
  const leak = `Token: ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  const files = { 'long.md': 'Words. '.repeat(400), 'leak.md': leak, 'site/index.md': 'A' };
  const { cli, site, env } = await startCli(t, files);
  const limited = (rows) => makeCli({ workspace: cli.workspace, config: { ...site.config, ...rows }, env });
  const dryRun = async (from, path, to) =>
    JSON.parse((await from.run(['publish', path, '--to', to, '--dry-run', '--json'])).stdout);

  const limits = {
    pages: { 'gh-pages-artifacts': { ...site.options, maxPublishBytes: 1024 } },
    htmlrun: { htmlrun: { maxPublishBytes: 1024 } },
    shelf: { artifact: { maxArtifactChars: 1024 } },
  };
  for (const [strict, rows] of Object.entries(limits)) {
    for (const to of ['htmlrun', 'shelf']) {
      const { error } = await dryRun(limited(rows), 'long.md', to);
      assert.equal(error?.code, to === strict ? 'too-large' : undefined, `${strict}, ${to}`);
    }
  }
  assert.match((await dryRun(cli, 'site', 'shelf')).error.message, /is a folder/);
  assert.match((await dryRun(cli, 'leak.md', 'htmlrun')).warnings.join(), /GitHub token.*not signed in/);

  const planned = await dryRun(cli, 'leak.md', 'shelf');
  assert.equal(await cli.ok('shelf'), '');
  const { length } = readFileSync(new URL(await cli.publish('leak.md', '--to', 'shelf')));
  assert.deepEqual([planned.sizes, planned.warnings], [[{ name: 'leak.html', bytes: length }], []]);
});
