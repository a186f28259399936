/** `./run bench [FILTER]`: runs the benchmarks whose names hold FILTER, and prints docs/performance.md's tables. */
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { TABLE_HEAD, tableRow } from './measure.mjs';

/** Each is the file of that name. Its default export yields rows and, like a test, gets a `t` with `after`. */
const BENCHMARKS = ['publishing', 'rendering', 'preparation', 'features', 'doors', 'htmlrun', 'git', 'memory', 'size'];

const filter = process.argv[2] ?? '';
const chosen = BENCHMARKS.filter((name) => name.includes(filter));
if (chosen.length === 0) {
  console.error(`No benchmark is called "${filter}". There are: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

const gibibytes = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, ${gibibytes} GiB, ${type()}, Node ${process.versions.node}.`);
for (const name of chosen) {
  const { default: benchmark, TITLE } = await import(`./${name}.mjs`);
  const cleanUps = [];
  console.log(`\n### ${TITLE}\n\n${TABLE_HEAD}`);
  try {
    for await (const row of benchmark({ after: (cleanUp) => cleanUps.push(cleanUp) })) console.log(tableRow(row));
  } finally {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  }
}
