/** Writes the TypeScript types of the WIT world, for `tsc` and editors. */
import { generateHostTypes, writeFiles } from '@bytecodealliance/jco-transpile';
import { join } from 'node:path';
import { DIST, ROOT } from './paths.ts';

await writeFiles(
  await generateHostTypes(join(ROOT, 'wit'), { worldName: 'pages', outDir: join(DIST, 'types') }),
);
