import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { withFolderLock } from '../../host/system/folder-lock.ts';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { probe, probeEngine } from '../support/probe.mjs';

const WRITER = join(ROOT, 'host-test', 'support', 'store-writer.mjs');
const SWAP = { op: 'swap', area: 'area', path: 'log', expected: 'anything', text: 'new' };

const startWriter = (folder, name, count) =>
  spawn(process.execPath, [WRITER, folder, name, count], { stdio: ['ignore', 'pipe', 'inherit'] });
const inArea = (folder) => ({ grant: { areas: [{ name: 'area', folder: { absolute: folder } }] } });
const lines = (content) => content.split('\n').filter(Boolean);
const logOf = (folder) => lines(readFileSync(join(folder, 'log'), 'utf8'));

test('eight processes that write one file lose nothing, and leave nothing beside it', async () => {
  const folder = scratchFolder();
  const reported = await Promise.all(
    Array.from({ length: 8 }, (_, index) => text(startWriter(folder, `w${index}`, 25).stdout)),
  );
  assert.equal(logOf(folder).length, 200);
  assert.deepEqual(logOf(folder).toSorted(), lines(reported.join('')).toSorted());
  assert.deepEqual(readdirSync(folder), ['log']);
});

test('writers that are killed lose no finished write, and block nobody', async () => {
  const folder = scratchFolder();
  const killed = async (name, delayMs) => {
    const writer = startWriter(folder, name, 1e6);
    let reported = '';
    writer.stdout
      .on('data', (chunk) => (reported += chunk))
      .once('data', () => setTimeout(() => writer.kill('SIGKILL'), delayMs));
    await once(writer, 'close');
    return lines(reported);
  };
  const finished = [];
  for (let round = 0; round < 4; round += 1) {
    finished.push(
      ...(
        await Promise.all([0, 1, 2].map((index) => killed(`r${round}w${index}`, 7 * round + 11 * index)))
      ).flat(),
    );
  }
  finished.push(...lines(await text(startWriter(folder, 'last', 1).stdout)));

  const log = logOf(folder);
  assert.deepEqual(
    finished.filter((line) => !log.includes(line)),
    [],
  );
  assert.equal(log.at(-1), 'last-0');
  assert.deepEqual(readdirSync(folder), ['log']);
});

for (const [holder, pid] of [
  ['a process that has exited', spawnSync(process.execPath, ['-e', '']).pid],
  ['a process id that is in use again', process.pid],
]) {
  test(`a lock left by ${holder} is broken`, async (t) => {
    const folder = await writeFiles(scratchFolder(), { [`.dsh-pages.lock/${pid}-x/file`]: 'half written' });
    assert.deepEqual(await probe(probeEngine(t), [SWAP], inArea(folder)), ['swapped']);
    assert.deepEqual([readdirSync(folder), logOf(folder)], [['log'], ['new']]);
  });
}

test('a holder whose lock was broken cannot commit what it read before', async () => {
  const folder = await writeFiles(scratchFolder(), { log: '' });
  let attempts = 0;
  withFolderLock(folder, (staging) => {
    writeFileSync(staging, `${readFileSync(join(folder, 'log'))}slow\n`);
    if (++attempts === 1) execFileSync(process.execPath, [WRITER, folder, 'rival', '1']);
    renameSync(staging, join(folder, 'log'));
  });
  assert.deepEqual(logOf(folder), ['rival-0', 'slow']);
});

test('a FIFO in an area fails at once', async (t) => {
  const folder = scratchFolder();
  execFileSync('mkfifo', [join(folder, 'log')]);
  const [result] = await probe(
    probeEngine(t),
    [{ op: 'store-read', area: 'area', path: 'log' }],
    inArea(folder),
  );
  assert.match(result.detail, /not a regular file/);
});
