import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { installedHome } from '../support/dsh.mjs';
import { cleanEnvironment } from '../support/environment.mjs';
import { ROOT, scratchFolder, TARBALL } from '../support/paths.mjs';

const unpacked = scratchFolder();
execFileSync('tar', ['-xzf', TARBALL, '-C', unpacked, '--strip-components=1']);
const files = globSync('**', { cwd: unpacked }).filter((path) => statSync(join(unpacked, path)).isFile());
const read = (path) => readFileSync(join(unpacked, path), 'latin1');
const manifest = JSON.parse(read('package.json'));

test('the package needs no other, and asks for no version of DSH', () => {
  assert.deepEqual(
    [manifest.dependencies, manifest.peerDependencies, manifest.engines.dsh],
    [undefined, undefined, undefined],
  );
  // DSH's page hands the client its primitives.
  assert.deepEqual(
    files.filter((path) => path.endsWith('js') && read(path).includes('@deepseek-ai/')),
    ['dist/client/client.js'],
  );
});

test('the package has no script for npm to warn of', () => {
  assert.equal(manifest.scripts, undefined);
});

test('the package holds the product and no test equipment', () => {
  const product =
    /^(dist\/(client|host|rows|listing(\/[^/]+)?|components\/(pages|diagram))\/[^/]+|dist\/components\/(catalog\.json|pages\.sha256)|dist\/THIRD-PARTY-NOTICES\.txt|[^/]+)$/;
  assert.deepEqual(
    files.filter((path) => !product.test(path)),
    [],
  );
  assert.ok(files.includes('dist/components/pages/component.core.wasm'));
});

test('no file names a folder of the machine that built it', () => {
  const folders = [ROOT, join(homedir(), '.cargo'), join(homedir(), '.rustup')];
  assert.deepEqual(
    files.filter((path) => folders.some((folder) => read(path).includes(`${folder}/`))),
    [],
  );
});

test('the patch loads exactly the rows that the component describes', () => {
  const [group] = parse(read('cordis.patch.yml')).find(({ insert }) => insert).insert;
  const rows = new Set(JSON.parse(read('dist/components/catalog.json')).tools.map(({ row }) => row));
  const entryOf = (id) =>
    id === 'panels' ? { id: 'dsh-pages-panels', name: 'dsh-pages' } : { id, name: `dsh-pages/${id}` };
  assert.deepEqual(new Set(group.config), new Set([...rows].map(entryOf)));
});

test('the installed command runs, and has the component’s version', async () => {
  const command = join(await installedHome(), 'profiles', 'headless', 'node_modules', '.bin', 'dsh-pages');
  const [, version] = /^version = "(.+)"$/m.exec(readFileSync(join(ROOT, 'Cargo.toml'), 'utf8'));
  assert.equal(
    execFileSync(command, ['--version'], { env: cleanEnvironment(), encoding: 'utf8' }),
    `${version}\n`,
  );
});

test(
  'the package is small',
  { skip: process.env.DSH_PAGES_WASM && 'skipped: the component is prebuilt' },
  () => {
    const core = statSync(join(unpacked, 'dist/components/pages/component.core.wasm')).size;
    assert.ok(core <= 6_000_000, `The core component has ${core} bytes.`);
    assert.ok(statSync(TARBALL).size <= 8_000_000);
  },
);
