/** Builds what is stale of the package; with `--probe`, also the tests' probe component. */
import { hash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Host from '../host/index.ts';
import { bundleHost } from './bundle.ts';
import { bundleClient } from './bundle-client.ts';
import { buildComponent } from './cargo.ts';
import { writeListing } from './listing.ts';
import { CATALOG, CLIENT, COMPONENTS, DIGEST, DIST, HOST, PROBE_COMPONENTS, ROOT } from './paths.ts';
import { ifStale } from './stale.ts';
import { transpile } from './transpile.ts';
import { shrink } from './wasm.ts';

const CORE = join(DIST, 'dsh_pages.wasm');
const PATCH = join(ROOT, 'cordis.patch.yml');
const ROWS = join(DIST, 'rows');

/** Lets DSH register the tools as it starts, without waiting for the component. */
async function writeCatalog(): Promise<void> {
  const { Engine } = (await import(pathToFileURL(join(HOST, 'index.js')).href)) as typeof Host;
  const engine = new Engine();
  writeFileSync(CATALOG, JSON.stringify(await engine.describe({})));
  await engine.close();
}

/** The package's subpath exports: a plugin for each row of the patch, as DSH cannot boot without one. */
async function writeRows(): Promise<void> {
  mkdirSync(ROWS);
  for (const [, id] of readFileSync(PATCH, 'utf8').matchAll(/name: dsh-pages\/([\w-]+)/g)) {
    const source = `import { row } from '../host/dsh.js';\n\nexport const { name, inject, apply } = row('${id}');\n`;
    writeFileSync(join(ROWS, `${id}.js`), source);
  }
}

/** The component that ships, and that the wasmtime host tests. A prebuilt one is taken as it is. */
async function buildCore(): Promise<string> {
  const built = buildComponent('dsh-pages', 'core');
  if (process.env['DSH_PAGES_WASM']) return built;
  await ifStale(CORE, [built], async () => shrink(built, CORE));
  return CORE;
}

const pages = await buildCore();
const diagram = buildComponent('dsh-pages-diagram', 'diagram');
await transpile(pages, join(COMPONENTS, 'pages'));
await transpile(diagram, join(COMPONENTS, 'diagram'));
await ifStale(HOST, ['host/**/*.ts'], bundleHost);
await ifStale(CLIENT, ['host/web/**/*.{ts,tsx,css}'], bundleClient);
await ifStale(CATALOG, [pages], writeCatalog);
await ifStale(DIGEST, [pages], async () => writeFileSync(DIGEST, hash('sha256', readFileSync(pages))));
await ifStale(ROWS, [PATCH], writeRows);
await writeListing();

if (process.argv.includes('--probe')) {
  await transpile(buildComponent('dsh-pages-probe', 'release'), join(PROBE_COMPONENTS, 'pages'));
  const copy = join(PROBE_COMPONENTS, 'diagram');
  await ifStale(copy, [diagram], async () => cpSync(join(COMPONENTS, 'diagram'), copy, { recursive: true }));
}
