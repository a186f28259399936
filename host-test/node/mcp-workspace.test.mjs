/** Which folder an MCP call may read. */
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { dirname, join, win32 } from 'node:path';
import { test } from 'node:test';
import { chooseWorkspace } from '../../host/mcp/workspace.ts';
import { makeCli } from '../support/cli.mjs';
import { ALLOW, assertFailed, inEachEra } from '../support/mcp.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startCli } from '../support/site.mjs';

const REPORT = { 'report.md': '# Report\n\nFirst words.' };
const tryOn = ({ call }, path) => call('artifact_publish', { path, dryRun: true });

inEachEra((connect, era) => {
  test('works in its roots, unless --root is given, and never in the root of the disk', async (t) => {
    const { cli, site, env } = await startCli(t, REPORT);
    const roots = [
      await writeFiles(join(scratchFolder(), '一 个'), { 'a.md': '# A' }),
      await writeFiles(scratchFolder(), { 'b.md': '# B' }),
    ];
    const rooted = await connect(t, cli, { roots });
    assert.equal((await tryOn(rooted, 'a.md')).structuredContent.title, 'A');
    assert.equal((await tryOn(rooted, join(roots[1], 'b.md'))).structuredContent.title, 'B');
    assertFailed(await tryOn(rooted, join(cli.workspace, 'report.md')), /outside-workspace/);
    const assets = [{ path: join(roots[1], 'b.md') }];
    const inline = await rooted.call('artifact_publish', { content: 'C', path: '', assets, dryRun: true });
    assert.ok(inline.structuredContent.files.includes('b.md'));
    const pinned = await connect(t, cli, { roots, flags: ['--root', '.'] });
    assertFailed(await tryOn(pinned, join(roots[0], 'a.md')), /outside-workspace/);
    const desktop = await connect(t, makeCli({ workspace: '/', config: site.config, env }));
    assertFailed(await tryOn(desktop, join(roots[0], 'a.md')), /no-workspace/);
  });

  test('works in the home folder, or above it, only if --root says so', async (t) => {
    const { site, env } = await startCli(t);
    const home = await writeFiles(join(scratchFolder(), 'me'), { ...REPORT, 'project/a.md': '# A' });
    const link = join(scratchFolder(), 'link');
    symlinkSync(home, link);
    const startIn = (workspace, client, HOME = home) =>
      connect(t, makeCli({ workspace, config: site.config, env: { ...env, HOME } }), client);
    for (const start of [[home], [dirname(home)], [home, {}, link], [home, { roots: [home, link, '/'] }]]) {
      assertFailed(await tryOn(await startIn(...start), join(home, 'report.md')), /no-workspace[^]*--root/);
    }
    const below = await startIn(home, { roots: [home, join(home, 'project')] });
    assert.equal((await tryOn(below, 'a.md')).structuredContent.title, 'A');
    assertFailed(await tryOn(below, join(home, 'report.md')), /outside-workspace/);
    const told = await startIn('/', { flags: ['--root', '~'] });
    assert.equal((await tryOn(told, 'report.md')).structuredContent.title, 'Report');
  });

  test('may give a bare path as a root', async (t) => {
    const { cli } = await startCli(t);
    const uri = await writeFiles(join(scratchFolder(), '100% #1'), REPORT);
    const bare = await connect(t, cli, { roots: () => ({ roots: [{ uri }] }) });
    assert.equal((await tryOn(bare, 'report.md')).structuredContent.title, 'Report');
  });

  test('works in the current folder if its roots are of no use', async (t) => {
    const { cli } = await startCli(t, REPORT);
    const remote = () => ({ roots: [{ uri: 'file://far/a%2Fb' }] });
    const failing = [() => Promise.reject(new Error('No folder')), () => ({ roots: [{ uri: '/gone' }] })];
    // From 2026, a client's own failure never reaches the server.
    for (const roots of [remote, ...(era === '2025' ? failing : [])]) {
      const { call } = await connect(t, cli, { roots });
      const { structuredContent } = await call('artifact_publish', { path: 'report.md', dryRun: true });
      assert.equal(structuredContent.title, 'Report');
    }
  });

  test('keeps a file private that was, through a linked root too, and tells the user otherwise', async (t) => {
    const { cli, site } = await startCli(t, REPORT);
    await cli.publish('report.md', '--private');
    await cli.run(['htmlrun', 'login', '--yes'], await site.github.htmlRun.addToken());
    const roots = [join(scratchFolder(), 'shortcut')];
    symlinkSync(cli.workspace, roots[0]);
    const questions = [];
    const answer = ({ message }) => (questions.push(message), ALLOW);
    const { call } = await connect(t, cli, { roots, answer });
    await call('artifact_publish', { path: 'report.md', private: false });
    await call('artifact_publish', { path: 'report.md', private: false, slug: 'open' });
    await call('htmlrun', { action: 'publish', file: 'report.md' });
    assert.match(questions[0], /^Only people with the whole link/);
    assert.match(questions[1], /^Anyone can read[^]*privately before/);
    assert.match(questions[2], /privately before/);
  });
});

test('on Windows, a root may have any spelling of its drive, and the home folder is still refused', () => {
  const machine = { path: win32, home: 'C:\\Users\\Me', current: 'C:\\Users\\Me', realPath: (path) => path };
  const [first, second] = ['file:///d%3A/one', 'file:///c%3A/Users/Me/my%20work'];
  for (const [roots, named, expected] of [
    [[first, second], undefined, 'D:\\one'],
    [[first, second], 'C:\\Users\\Me\\my work\\a.md', 'C:\\Users\\Me\\my work'],
    [[first, second], 'c:/users/me/MY WORK/a.md', 'C:\\Users\\Me\\my work'],
    [[first, second], 'C:\\Users\\Me\\my workshop\\a.md', 'D:\\one'],
    [['c:\\work'], 'a.md', 'C:\\work'],
    [['file://server/share/work'], undefined, '\\\\server\\share\\work'],
    [['file:///c%3A/users/me', 'c:\\Users', 'D:\\'], undefined, undefined],
  ]) {
    assert.equal(chooseWorkspace(roots, named, machine), expected);
  }
});
