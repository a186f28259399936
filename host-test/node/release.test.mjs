import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { EXIT } from '../../host/cli/exit.ts';
import { notices } from '../../scripts/licences.ts';
import { makeCli } from '../support/cli.mjs';
import { ROOT, scratchFolder, TARBALL, writeFiles } from '../support/paths.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test('docs/tools.md is what the component describes', () => {
  const fresh = execFileSync(process.execPath, ['scripts/reference.ts', '--print'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  assert.ok(read('docs/tools.md') === fresh, 'docs/tools.md is stale. Run: node scripts/reference.ts');
});

test('docs/cli.md has every command and exit status', async () => {
  const manual = read('docs/cli.md');
  const [, listed] = /Commands:\n([^]*?)\n\n/.exec(await makeCli().ok('--help'));
  for (const name of listed.match(/(?<=^ {2})\w+/gm)) assert.ok(manual.includes(`| \`${name}`), name);
  for (const status of Object.values(EXIT)) assert.ok(manual.includes(`| ${status} |`), `status ${status}`);
});

test('the tarball is at most 8 MB, and has the notices of both components and of the bundled code', () => {
  assert.ok(statSync(TARBALL).size <= 8e6);
  const text = execFileSync('tar', ['-xzOf', TARBALL, 'package/dist/THIRD-PARTY-NOTICES.txt'], {
    encoding: 'utf8',
  });
  for (const name of ['pulldown-cmark', 'merman-core', 'yaml', '@modelcontextprotocol/server', 'zod'])
    assert.match(text, new RegExp(`^${name} \\d.*\\n(  .*\\n)*  \\[\\d+\\]`, 'm'));
  assert.match(text, /Mozilla Public License Version 2\.0/);
  assert.doesNotMatch(text, /^(wasmtime|proptest|esbuild) \d/m);
});

test('notices refuse a licence that we may not ship, and one with no text', async () => {
  const standard = await writeFiles(scratchFolder(), { 'MIT.txt': 'Standard words.' });
  const folder = await writeFiles(scratchFolder(), {
    LICENSE: 'Own words.',
    'THIRD_PARTY/a/LICENSE': 'Inner words.',
  });
  const library = (licence, more) => [
    { name: 'lib', version: '1', licence, authors: [], address: '', folder, ...more },
  ];
  for (const licence of ['MIT', 'MIT/Apache-2.0', 'GPL-3.0-only OR MIT'])
    assert.match(notices(library(licence), standard), /Own words[^]*Inner words/);
  for (const licence of ['GPL-3.0-only', 'EPL-2.0', 'MIT AND AGPL-3.0-only', 'SEE LICENSE IN x', ''])
    assert.throws(() => notices(library(licence), standard), /may not hold lib/);
  assert.throws(() => notices(library('ISC', { folder: scratchFolder() }), standard), /no text/);
});
