/** Prints one benchmark's table. Its default export yields rows and, like a test, gets a `t` with `after`. */
import { TABLE_HEAD, tableRow } from './measure.mjs';

const { default: benchmark, TITLE } = await import(`./${process.argv[2]}.mjs`);
const cleanUps = [];
console.log(`\n### ${TITLE}\n\n${TABLE_HEAD}`);
try {
  for await (const row of benchmark({ after: (cleanUp) => cleanUps.push(cleanUp) }))
    console.log(tableRow(row));
} finally {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
}
