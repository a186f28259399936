/** Builds what is stale of the package; with `--probe`, also the tests' probe component. */
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Host from '../host/index.ts';
import type { Tools } from '../host/world.ts';
import { bundleHost } from './bundle.ts';
import { buildComponent } from './cargo.ts';
import { COMPONENTS, DIST, HOST, PROBE_COMPONENTS } from './paths.ts';
import { ifStale } from './stale.ts';
import { transpile } from './transpile.ts';

const CATALOG = join(COMPONENTS, 'catalog.json');
const ROWS = join(DIST, 'rows');

/** Lets DSH register the tools as it starts, without waiting for the component. */
async function writeCatalog(): Promise<void> {
  const { Engine } = (await import(pathToFileURL(join(HOST, 'index.js')).href)) as typeof Host;
  const engine = new Engine();
  writeFileSync(CATALOG, JSON.stringify(await engine.describe({})));
  await engine.close();
}

/** One DSH plugin for each row that the catalog names: the package's subpath exports. */
async function writeRows(): Promise<void> {
  const { tools } = JSON.parse(readFileSync(CATALOG, 'utf8')) as Tools.Catalog;
  mkdirSync(ROWS);
  for (const id of new Set(tools.map(({ row }) => row))) {
    const source = `import { row } from '../host/dsh.js';\n\nexport const { name, inject, apply } = row('${id}');\n`;
    writeFileSync(join(ROWS, `${id}.js`), source);
  }
}

const pages = buildComponent('dsh-pages', 'release');
const diagram = buildComponent('dsh-pages-diagram', 'diagram');
await transpile(pages, join(COMPONENTS, 'pages'));
await transpile(diagram, join(COMPONENTS, 'diagram'));
await ifStale(HOST, ['host/**/*.ts'], bundleHost);
await ifStale(CATALOG, [pages], writeCatalog);
await ifStale(ROWS, [CATALOG], writeRows);

if (process.argv.includes('--probe')) {
  await transpile(buildComponent('dsh-pages-probe', 'release'), join(PROBE_COMPONENTS, 'pages'));
  const copy = join(PROBE_COMPONENTS, 'diagram');
  await ifStale(copy, [diagram], async () => cpSync(join(COMPONENTS, 'diagram'), copy, { recursive: true }));
}
