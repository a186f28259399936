/** Writes the TypeScript types of the WIT world and of the built component's tools, for `tsc` and editors. */
import { generateHostTypes, writeFiles } from '@bytecodealliance/jco-transpile';
import { join } from 'node:path';
import { DIST, ROOT } from './paths.ts';
import { writeToolTypes } from './tool-types.ts';

await writeFiles(
  await generateHostTypes(join(ROOT, 'wit'), { worldName: 'pages', outDir: join(DIST, 'types') }),
);
writeToolTypes(join(DIST, 'types', 'tools.d.ts'));
