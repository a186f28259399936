import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './paths.mjs';

/** A folder for PATH whose `gh` knows `{ host: token }` and, like the real one, prefers GH_TOKEN. */
export function fakeGh(logins) {
  const folder = scratchFolder();
  const cases = Object.entries(logins).map(
    ([host, token]) => `"auth token --hostname ${host}") echo "\${GH_TOKEN:-${token}}";;`,
  );
  const script = `#!/bin/sh\necho "$*" >> "$0.log"\ncase "$*" in\n${cases.join('\n')}\n*) exit 1;;\nesac\n`;
  writeFileSync(join(folder, 'gh'), script, { mode: 0o755 });
  return folder;
}
