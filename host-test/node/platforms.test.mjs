/** What differs on Windows, played on this system, and the script that CI runs on every system. */
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { withFolderLock } from '../../host/system/folder-lock.ts';
import { programEnvironment, stopWithChildren } from '../../host/system/programs.ts';
import { cleanEnvironment } from '../support/environment.mjs';
import { gitWorkspace } from '../support/git.mjs';
import { ROOT, scratchFolder, TARBALL } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';

/** Until the test ends. */
function pretend(t, platform, env = process.env) {
  const become = (state) => {
    for (const [name, value] of Object.entries(state)) Object.defineProperty(process, name, { value });
  };
  const real = { platform: process.platform, env: process.env };
  t.after(() => become(real));
  become({ platform, env });
}

/** Writes `folder/file` under the lock, while its rename fails with each of `codes` in turn. */
function writeDespite(folder, codes) {
  withFolderLock(folder, (staging) => {
    writeFileSync(staging, 'new');
    const code = codes.shift();
    if (code) throw Object.assign(new Error(code), { code });
    renameSync(staging, join(folder, 'file'));
  });
}

test('on Windows a write waits for a file that is busy, but not for ever', (t) => {
  pretend(t, 'win32');
  const folder = scratchFolder();
  writeDespite(folder, ['EPERM', 'EBUSY', 'EACCES']);
  assert.throws(() => writeDespite(folder, Array(1000).fill('EPERM')), { code: 'EPERM' });
  assert.throws(() => writeDespite(folder, ['ENOSPC']), { code: 'ENOSPC' });
  assert.deepEqual(readdirSync(folder), ['file']);
});

test('elsewhere a lack of permission is final', (t) => {
  pretend(t, 'darwin');
  assert.throws(() => writeDespite(scratchFolder(), ['EACCES']), { code: 'EACCES' });
});

test('a name that cannot be found is not taken for a broken lock', () => {
  const folder = scratchFolder();
  const nowhere = join(folder, 'no', 'file');
  const commits = [
    (staging) => renameSync(nowhere, staging),
    (staging) => {
      writeFileSync(staging, '');
      renameSync(staging, nowhere);
    },
  ];
  for (const commit of commits) assert.throws(() => withFolderLock(folder, commit), { code: 'ENOENT' });
});

const MIXED_CASE = { Path: ['.', '/bin', '"/my tools"', 'bin'].join(delimiter), git_dir: 'elsewhere' };
const isNotGits = (name) => !name.startsWith('GIT_');

test('on Windows a variable is filtered in whatever case it is written', (t) => {
  pretend(t, 'win32', MIXED_CASE);
  assert.deepEqual(programEnvironment(isNotGits), { PATH: ['/bin', '"/my tools"'].join(delimiter) });
});

test('elsewhere another case is another variable, and a quote starts a relative path', (t) => {
  pretend(t, 'darwin', { ...MIXED_CASE, PATH: MIXED_CASE.Path });
  assert.deepEqual(programEnvironment(isNotGits), { ...MIXED_CASE, PATH: '/bin' });
});

test('on Windows the whole tree of a program is stopped, while its root still lives', async (t) => {
  const windows = scratchFolder();
  const taskkill = join(windows, 'System32', 'taskkill.exe');
  mkdirSync(join(windows, 'System32'));
  writeFileSync(taskkill, '#!/bin/sh\nkill -0 "$2" && echo "$*" > "$0.log"\n', { mode: 0o755 });
  const child = spawn('sleep', ['60']);
  pretend(t, 'win32', { SystemRoot: windows });
  stopWithChildren(child);
  await once(child, 'exit');
  assert.equal(readFileSync(`${taskkill}.log`, 'utf8'), `/pid ${child.pid} /t /f\n`);
});

test('a checkout with core.autocrlf has scripts that bash can run', () => {
  const { workspace, git } = gitWorkspace();
  for (const name of ['.gitattributes', 'run']) copyFileSync(join(ROOT, name), join(workspace, name));
  git('init');
  git('add', '.');
  git('-c', 'core.autocrlf=true', 'checkout-index', '--prefix=copy/', 'run');
  execFileSync('bash', ['-n', join(workspace, 'copy', 'run')]);
});

test('the script for every system passes with the tarball, as npm installs it', async () => {
  const prefix = scratchFolder();
  const env = cleanEnvironment();
  execFileSync('npm', ['install', '--global', '--offline', '--prefix', prefix, TARBALL], { env });
  env.PATH = join(prefix, 'bin') + delimiter + env.PATH;
  const script = join(ROOT, 'host-test', 'installed.mjs');
  const { status, stdout, stderr } = await finished(spawn(process.execPath, [script], { env }));
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /\bpass 8\b/);
});
