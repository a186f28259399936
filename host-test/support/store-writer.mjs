/** `node store-writer.mjs FOLDER NAME COUNT` appends COUNT lines to FOLDER/log by compare-and-swap, printing each. */
import { probe, probeEngine } from './probe.mjs';

const [folder, name, count] = process.argv.slice(2);
const engine = probeEngine();
const options = { grant: { areas: [{ name: 'area', folder: { absolute: folder } }] } };
const file = { area: 'area', path: 'log' };

for (let written = 0; written < Number(count);) {
  const [found] = await probe(engine, [{ op: 'store-read', ...file }], options);
  const line = `${name}-${written}\n`;
  const expected = found ? { version: found.version } : 'absent';
  const [result] = await probe(
    engine,
    [{ op: 'swap', ...file, expected, text: (found?.text ?? '') + line }],
    options,
  );
  if (result.error === 'conflict') continue;
  if (result !== 'swapped') throw new Error(JSON.stringify(result));
  process.stdout.write(line);
  written += 1;
}
