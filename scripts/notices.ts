/** Writes the package's third-party notices, and fails on a licence that we may not ship. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rustSysroot } from './cargo.ts';
import { npmLibraries, rustLibraries } from './libraries.ts';
import { notices } from './licences.ts';
import { DIST } from './paths.ts';

const libraries = [...rustLibraries(['dsh-pages', 'dsh-pages-diagram']), ...npmLibraries()];
const standardTexts = join(rustSysroot(), 'share', 'doc', 'rust', 'licenses');
writeFileSync(join(DIST, 'THIRD-PARTY-NOTICES.txt'), notices(libraries, standardTexts));
