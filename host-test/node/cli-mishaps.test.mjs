/** What a slip in a script, or another route to the same file, must not do to a page. */
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { writeFiles } from '../support/paths.mjs';
import { startCli, textAt } from '../support/site.mjs';

const REPORT = { 'report.md': '# Report\n\nFirst words.' };

async function signInToHtmlRun(cli, site) {
  const { status, stderr } = await cli.run(
    ['htmlrun', 'login', '--yes'],
    await site.github.htmlRun.addToken(),
  );
  assert.equal(status, 0, stderr);
}

test('an empty option or argument is refused, and a slip gets a suggestion', async (t) => {
  const { cli, site } = await startCli(t, REPORT);
  const commits = await site.commitCount();
  for (const flags of [['--id', ''], ['--id='], ['--slug', ' '], ['--asset', 'report.md', '--asset', '']])
    assert.match(await cli.fails(2, 'publish', 'report.md', '--yes', ...flags), /--\w+ is empty/);
  await cli.fails(2, 'status', '');
  assert.match(await cli.fails(2, 'publish', 'report.md', '--privat'), /Did you mean "--private"/);
  assert.match(await cli.fails(2, 'pubish'), /Did you mean "publish"/);
  assert.match(await cli.fails(2, 'report.md'), /put "publish" before it/);
  assert.match(await cli.fails(6, 'publish', 'report.md', '--id', 'nightly'), /--slug instead of --id/);
  assert.match(await cli.fails(6, 'delete', 'dist'), /\.\/dist/);
  assert.equal(await site.commitCount(), commits);
});

test('an empty input blanks no page', async (t) => {
  const blanks = { 'a.md': '', 'b.html': '\uFEFF\r\n', 'dist/index.html': '' };
  const { cli, site } = await startCli(t, { ...REPORT, ...blanks });
  await signInToHtmlRun(cli, site);
  const url = await cli.publish('report.md');
  for (const flags of [[], ['--id', url], ['--to', 'shelf', '--name', 'a']]) {
    for (const input of ['', '\n']) {
      const { status, stderr } = await cli.run(['publish', '-', '--yes', ...flags], input);
      assert.deepEqual([status, /Standard input is blank/.test(stderr)], [2, true]);
    }
  }
  await cli.call('artifact', { command: 'write', path: 'blank', content: '' });
  for (const page of [['a.md'], ['b.html'], ['--shelf', 'blank']]) {
    for (const flags of [
      ['--id', url],
      ['--to', 'htmlrun'],
    ])
      assert.match(await cli.fails(1, 'publish', ...page, '--yes', ...flags), /is empty/);
  }
  await cli.fails(1, 'publish', 'dist', '--id', url, '--yes');
  const raw = await cli.call('htmlrun', { action: 'publish', file: 'b.html', noInline: true }, '--yes');
  assert.equal(raw.error.code, 'invalid-content');
  assert.match(await textAt(url), /First words/);
});

test('a file that was private stays so through the tool and the shelf, and html.run says so', async (t) => {
  const { cli, site } = await startCli(t, { ...REPORT, 'other/report.md': 'Other', 'b.md': 'B' });
  const tool = (args) => cli.call('artifact_publish', args, '--yes');
  await cli.publish('report.md', '--private');
  assert.equal((await tool({ path: './other/../report.md' })).private, true);
  assert.equal((await tool({ path: 'other/report.md' })).private, undefined);
  assert.match((await tool({ path: 'report.md', slug: 'open' })).error.message, /was private/);
  assert.equal((await tool({ path: 'report.md', slug: 'open', private: false })).private, undefined);
  assert.match((await tool({ path: 'report.md', id: 'open' })).warnings.join(), /privately before/);

  await cli.publish('report.md', '--to', 'shelf');
  assert.match(await cli.publish('--shelf', 'report'), /#/);
  await signInToHtmlRun(cli, site);
  for (const page of ['report.md', '--shelf=report'])
    assert.match((await cli.run(['publish', page, '--to', 'htmlrun', '--yes'])).stderr, /privately before/);

  await tool({ path: 'b.md', private: true });
  assert.equal((await tool({ path: 'b.md' })).private, true);
  assert.match(await cli.publish('b.md'), /#/);
});

test('a dry run tells the link, the access and the change, and fails as a secret would', async (t) => {
  const leak = `Token: ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
  const { cli } = await startCli(t, { ...REPORT, 'leak.md': leak });
  const dryRun = (...args) => cli.run(['publish', ...args, '--dry-run']);
  const told = async (...flags) => (await dryRun('report.md', ...flags)).stderr;
  assert.match(await told(), /new public page at a link like http/);
  assert.match(await told('--slug', 'weekly'), /new public page at http\S+\/weekly\/\n/);
  const url = await cli.publish('report.md', '--private');
  assert.ok((await told()).includes(`up to date, as rev 1 of the private, encrypted page at ${url}`));
  assert.match(await told('--rotate-key'), /would become rev 2 .* a link like/);
  assert.match(await told('--to', 'shelf'), /would be the new draft/);
  await cli.publish('report.md', '--to', 'shelf');
  assert.match(await told('--to', 'shelf'), /up to date/);

  for (const [to, status] of Object.entries({ pages: 5, htmlrun: 5, shelf: 0 }))
    assert.equal((await dryRun('leak.md', '--to', to)).status, status);
});

test('a file does not take the draft of another with its name', async (t) => {
  const { cli } = await startCli(t, { ...REPORT, 'other/report.md': '# Other' });
  const shelve = (...args) => cli.run(['publish', ...args, '--to', 'shelf']);
  await shelve('report.md');
  assert.equal((await shelve('./report.md')).status, 0);
  await cli.fails(6, 'shelf', 'diff', 'report');
  assert.match(await cli.fails(7, 'publish', 'other/report.md', '--to', 'shelf'), /another file[^]*--name/);
  assert.match((await shelve('other/report.md', '--name', 'report')).stderr, /titled "Report"/);
  assert.equal((await shelve('other/report.md')).status, 0);
  assert.match(await cli.ok('shelf', 'diff', 'report'), /-# Report[^]*\+# Other/);
  await cli.fails(6, 'shelf', 'diff', 'report', '1');
  await cli.ok('shelf', 'delete', 'report', '--yes');
  assert.equal((await shelve('report.md')).status, 0);
});

test('an asset that is a symbolic link keeps the name that was typed', async (t) => {
  const page = '<!doctype html><script>fetch("latest.json"); fetch("data/42.json")</script>';
  const { cli } = await startCli(t, { 'l.html': page, 'runs/42.json': '42' });
  symlinkSync('runs/42.json', join(cli.workspace, 'latest.json'));
  symlinkSync('runs', join(cli.workspace, 'data'));
  const assets = ['--asset', 'latest.json', '--asset', 'data/42.json'];
  const { files, warnings, url } = JSON.parse(
    await cli.ok('publish', 'l.html', ...assets, '--yes', '--json'),
  );
  assert.deepEqual([files, warnings], [['data/42.json', 'index.html', 'latest.json'], []]);
  assert.equal(await textAt(`${url}latest.json`), '42');
});

test('--wait and status do not check a namesake in another repository', async (t) => {
  const { cli, site, env } = await startCli(t, REPORT);
  await cli.publish('report.md', '--slug', 'weekly');
  const mate = makeCli({
    workspace: await writeFiles(cli.workspace, { 'x.md': 'X' }),
    config: site.config,
    env,
  });
  await mate.ok('setup', '--repo', 'two', '--yes');
  const theirs = await mate.publish('report.md', '--slug', 'weekly');
  await cli.ok('setup', '--repo', 'two', '--yes');
  const { exchanges } = await site.github.record(() => cli.publish('x.md', '--id', theirs, '--wait'));
  assert.match(JSON.stringify(exchanges), /\/two\/pages\/builds/);
  assert.doesNotMatch(JSON.stringify(exchanges), /dsh-artifacts\/pages\/builds/);
  assert.match(await cli.fails(2, 'status', 'weekly'), /ambiguous-id/);
});

test('a private link may end in a full stop, and one that is cut short is told so', async (t) => {
  const { cli, site, env } = await startCli(t, REPORT);
  const url = await cli.publish('report.md', '--private');
  const fresh = makeCli({ config: site.config, env });
  assert.match(await fresh.fails(1, 'read', url.slice(0, -3)), /not given whole[^]*43 characters/);
  assert.equal(await fresh.ok('read', `${url}。`), REPORT['report.md']);
});
