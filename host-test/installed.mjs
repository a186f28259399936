/**
 * Uses the installed `dsh-pages` on any system: `node host-test/installed.mjs`.
 * It needs only Node, git and that command on the PATH, so it imports no other test equipment.
 */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

const ON_WINDOWS = process.platform === 'win32';
/** Nothing can listen on port 0. */
const NOWHERE = 'http://127.0.0.1:0';
const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';

// Not its real path: macOS reaches it by a link, and Windows often by a short name.
const scratch = mkdtempSync(join(tmpdir(), 'dsh-pages-'));
after(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));

/** A user with a home of their own, in a project whose name has a space and is not ASCII. */
function newUser() {
  const home = mkdtempSync(join(scratch, 'home-'));
  const project = join(home, 'my 项目');
  const isOurs = /^(GIT_|GH_|GITHUB_|DSH_|HTMLRUN_|XDG_)/i;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs.test(name))),
    HOME: home,
    USERPROFILE: home,
    GH_CONFIG_DIR: home,
    HTMLRUN_BASE_URL: NOWHERE,
  };
  const options = { cwd: project, env };

  function write(path, content, mode) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), content, { mode });
  }

  function configure(gitOptions) {
    const github = { apiBaseUrl: NOWHERE };
    const rows = { 'gh-pages-artifacts': github, 'git-workbench': { ...github, ...gitOptions } };
    write('../.dsh/dsh-pages.json', JSON.stringify(rows));
  }

  /** On Windows the command is a batch file, which only a shell can start. */
  function start(...args) {
    if (!ON_WINDOWS) return spawn('dsh-pages', args, options);
    return spawn(`dsh-pages ${args.map((arg) => `"${arg}"`).join(' ')}`, { ...options, shell: true });
  }

  async function finish(child, input) {
    child.stdin.end(input);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { status, stdout, stderr };
  }

  async function ok(...args) {
    const { status, stdout, stderr } = await finish(start(...args));
    assert.equal(status, 0, stderr);
    return stdout;
  }

  /** The tool's value, or `{ error }`. */
  async function attempt(tool, args) {
    const { stdout, stderr } = await finish(start('call', tool, '-', '--yes'), JSON.stringify(args));
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  }

  async function call(tool, args = {}) {
    const value = await attempt(tool, args);
    assert.equal(value.error, undefined);
    return value;
  }

  write('img/dot.svg', PICTURE);
  write('docs/report.md', '# First\r\n\r\n![A dot](../img/dot.svg)\r\n');
  write('../.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  configure({});
  const refusal = async (tool, args) => (await attempt(tool, args)).error?.code;
  const git = (...args) => execFileSync('git', args, { ...options, encoding: 'utf8', stdio: 'pipe' }).trim();
  return { home, project, write, configure, start, ok, call, refusal, git };
}

async function stop(child) {
  if (child.exitCode !== null) return;
  if (ON_WINDOWS) execFileSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
  else child.kill();
  await once(child, 'exit');
}

test('preview serves a page with its picture, and follows a change', { timeout: 120_000 }, async (t) => {
  const { start, write } = newUser();
  const server = start('preview', join('docs', 'report.md'));
  t.after(() => stop(server));
  const said = text(server.stderr);
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!url) assert.fail(await said);
  const get = async (path = '') => (await fetch(new URL(path, url))).text();

  const [, picture] = /<img[^>]* src="([^"]+)"/.exec(await get());
  assert.equal(await get(picture), PICTURE);
  write('docs/report.md', '# Second\n\n```mermaid\ngraph LR\nA --> B\n```\n');
  while (!(await get()).includes('Second')) await sleep(100, undefined, { signal: t.signal });
  assert.match(await get(), /<svg[^>]*flowchart/);
});

test('the shelf writes, keeps, restores and deletes a draft', async () => {
  const { home, ok, call, write } = newUser();
  const file = join(home, '.dsh', 'artifacts', 'report.html');
  await ok('publish', join('docs', 'report.md'), '--to', 'shelf');
  assert.match(readFileSync(file, 'utf8'), /src="data:image\/svg/);
  write('docs/report.md', '# Second\n');
  await ok('publish', join('docs', 'report.md'), '--to', 'shelf');
  assert.match(await ok('shelf', 'read', file), /# Second/);

  const { revisions } = await call('artifact_revisions', { action: 'list', path: 'report' });
  await ok('shelf', 'restore', 'report', revisions[0].id);
  assert.match(await ok('shelf'), /report\.html.*First/);
  await ok('shelf', 'delete', 'report', '--yes');
  assert.ok(!existsSync(file));
});

test('the shelf loses nothing to writers that race', async () => {
  const { call } = newUser();
  const write = (title) => call('artifact', { command: 'write', path: 'a', content: `# ${title}` });
  await Promise.all(['1', '2', '3', '4'].map(write));
  const { revisions } = await call('artifact_revisions', { action: 'list', path: 'a' });
  const { artifacts } = await call('artifact', { command: 'list' });
  assert.deepEqual([...revisions, ...artifacts].map(({ title }) => title).toSorted(), ['1', '2', '3', '4']);
});

test('the shelf takes the names that this system has room for', async () => {
  const { refusal } = newUser();
  for (const path of ['Q3: why?', 'CON']) {
    const code = await refusal('artifact', { command: 'write', path, content: '<p>Text</p>' });
    assert.equal(code, ON_WINDOWS ? 'invalid-path' : undefined, path);
  }
});

test('the shelf knows a draft by one name, also on a disk that ignores case', async () => {
  const { home, call } = newUser();
  const write = (path) => call('artifact', { command: 'write', path, content: `# ${path}` });
  const first = await write('Plan');
  const ignoresCase = existsSync(join(home, '.dsh', 'artifacts', 'PLAN.html'));
  assert.equal((await write('PLAN')).path === first.path, ignoresCase);
});

test('a file is read by its own name, and by no alias', async () => {
  const { write, refusal } = newUser();
  for (const name of ['.environment', 'notes~1.txt']) write(name, 'Text');
  assert.equal(await refusal('git_file_read', { path: 'notes~1.txt' }), undefined);
  for (const path of ['ENVIRO~1', '.environment::$DATA'])
    assert.equal(await refusal('git_file_read', { path }), 'file-not-found', path);
});

test('the git tools take this system’s paths, and commit, push and edit', async () => {
  const { home, project, call, refusal, git } = newUser();
  const remote = join(home, 'remote.git');
  git('init', '--initial-branch=main');
  git('init', '--bare', remote);
  git('remote', 'add', 'origin', remote);

  const absolute = join(project, 'img', 'dot.svg').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  await call('git_stage', { action: 'stage', paths: [join('docs', 'report.md'), absolute] });
  const { staged } = await call('git_status');
  assert.deepEqual(
    staged.map(({ path }) => path),
    ['docs/report.md', 'img/dot.svg'],
  );
  for (const path of [join('..', '.gitconfig'), join(home, '.gitconfig')])
    assert.equal(await refusal('git_stage', { action: 'stage', paths: [path] }), 'outside-workspace');

  await call('git_commit', { message: 'Add the 报告' });
  await call('git_branch', { action: 'create', name: 'next' });
  await call('git_sync', { action: 'push' });
  assert.equal(git('-C', remote, 'log', '--format=%s', 'next'), 'Add the 报告');

  const path = join('docs', 'report.md');
  const { sha256 } = await call('git_file_read', { path });
  await call('git_file_save', { path, text: '# Second\n', sha256 });
  assert.equal(readFileSync(join(project, path), 'utf8'), '# Second\r\n');
  assert.match((await call('git_diff', { paths: [path] })).patch, /^\+# Second/m);
});

test('the git tools stop a hook that never ends, with the git that started it', async () => {
  const { project, configure, write, refusal, git } = newUser();
  git('init');
  git('add', '.');
  // It does end in a minute, in case the test fails.
  const hook = '#!/bin/sh\nfor i in $(seq 600); do echo >> .git/beats; sleep 0.1; done\n';
  write('.git/hooks/pre-commit', hook, 0o755);
  configure({ commandTimeoutMs: 5000 });
  assert.equal(await refusal('git_commit', { message: 'First' }), 'timeout');

  const beats = () => statSync(join(project, '.git', 'beats')).size;
  const before = beats();
  await sleep(1000);
  assert.equal(beats(), before);
});
