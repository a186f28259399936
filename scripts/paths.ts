import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const DIST = join(ROOT, 'dist');
/** These are what the package ships. */
export const HOST = join(DIST, 'host');
export const CLIENT = join(DIST, 'client');
export const COMPONENTS = join(DIST, 'components');
export const CATALOG = join(COMPONENTS, 'catalog.json');
export const DIGEST = join(COMPONENTS, 'pages.sha256');
/** Like `COMPONENTS`, with the tests' probe in place of the real component. */
export const PROBE_COMPONENTS = join(DIST, 'probe');
