/** Where the build puts things. Every bundle lies directly in `dist/host/`. */
import { join } from 'node:path';

export const WORKER_SCRIPT = join(import.meta.dirname, 'worker.cjs');
export const COMPONENTS = join(import.meta.dirname, '..', 'components');
/** What `describe` offers under the default configuration. */
export const BUILT_CATALOG = join(COMPONENTS, 'catalog.json');
export const MANIFEST = join(import.meta.dirname, '..', '..', 'package.json');
