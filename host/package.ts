/** Where the build puts things. Every bundle lies directly in `dist/host/`. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const COMMAND_SCRIPT = join(import.meta.dirname, 'cli.js');
export const WORKER_SCRIPT = join(import.meta.dirname, 'worker.cjs');
export const COMPONENTS = join(import.meta.dirname, '..', 'components');
/** What `describe` offers under the default configuration. */
export const BUILT_CATALOG = join(COMPONENTS, 'catalog.json');
export const COMPONENT_DIGEST = join(COMPONENTS, 'pages.sha256');
/** One plugin for each row, named by its id. */
export const ROWS = join(import.meta.dirname, '..', 'rows');
const MANIFEST = join(import.meta.dirname, '..', '..', 'package.json');

export function version(): string {
  return (JSON.parse(readFileSync(MANIFEST, 'utf8')) as { version: string }).version;
}
