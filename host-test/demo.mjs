/** `./run demo [FILE]`: publishes FILE through the real CLI to the GitHub simulator, and serves it. */
import { basename, dirname, join, resolve, sep } from 'node:path';
import { makeCli } from './support/cli.mjs';
import { ROOT } from './support/paths.mjs';
import { startSite } from './support/site.mjs';

const file = resolve(process.argv[2] ?? join(ROOT, 'examples', 'report', 'report.md'));
const workspace = file.startsWith(process.cwd() + sep) ? process.cwd() : dirname(file);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));

const { config, env } = await startSite();
const { url, warnings, error } = await makeCli({ workspace, config, env }).call(
  'artifact_publish',
  { path: file },
  '--yes',
);
if (error) {
  console.error(`${error.message}\n${error.hint}`);
  process.exit(1);
}

for (const warning of warnings) console.error(`Warning: ${warning}`);
console.error(`Published ${basename(file)} to a simulated GitHub on this machine. Ctrl-C stops it.`);
console.log(url);
setInterval(() => {}, 60_000);
