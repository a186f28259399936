/** `./run bench [FILTER]`: runs the benchmarks whose names hold FILTER, and prints docs/performance.md's tables. */
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { join } from 'node:path';

/** Each is the file of that name. */
const BENCHMARKS = [
  'publishing',
  'rendering',
  'preparation',
  'features',
  'doors',
  'htmlrun',
  'git',
  'memory',
  'size',
];

const filter = process.argv[2] ?? '';
const chosen = BENCHMARKS.filter((name) => name.includes(filter));
if (chosen.length === 0) {
  console.error(`No benchmark is called "${filter}". There are: ${BENCHMARKS.join(', ')}.`);
  process.exit(2);
}

const gibibytes = Math.round(totalmem() / 2 ** 30);
console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, ${gibibytes} GiB, ${type()}, Node ${process.versions.node}.`,
);
// A process for each, since the heap that one leaves behind slows the next, most of all in starting programs.
for (const name of chosen) {
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, 'table.mjs'), name], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
