import { delimiter, dirname, join } from 'node:path';
import { fakeGh } from './fake-gh.mjs';
import { ROOT, scratchFolder } from './paths.mjs';

/** An environment with none of the developer's tokens, logins, proxies or settings. */
export function cleanEnvironment(variables) {
  const folders = [fakeGh({}), dirname(process.execPath), join(ROOT, 'host-test', 'node_modules', '.bin'), process.env.PATH];
  return { PATH: folders.join(delimiter), HOME: scratchFolder(), ...variables };
}
