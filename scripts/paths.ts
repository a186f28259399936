import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '..');
export const DIST = join(ROOT, 'dist');
/** These two are what the package ships. */
export const HOST = join(DIST, 'host');
export const COMPONENTS = join(DIST, 'components');
/** Like `COMPONENTS`, with the tests' probe in place of the real component. */
export const PROBE_COMPONENTS = join(DIST, 'probe');
