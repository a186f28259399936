import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fakeGh } from './fake-gh.mjs';
import { LOOPBACK_ONLY, noHtmlRun, ROOT, scratchFolder } from './paths.mjs';

/** An environment with none of the developer's tokens, logins, proxies or settings. */
export function cleanEnvironment(variables) {
  const folders = [
    fakeGh({}),
    dirname(process.execPath),
    join(ROOT, 'host-test', 'node_modules', '.bin'),
    process.env.PATH,
  ];
  const [home, htmlRun] = [scratchFolder(), noHtmlRun()];
  // A second guard, for a program that misses the variables.
  mkdirSync(join(home, '.htmlrun'));
  writeFileSync(join(home, '.htmlrun', 'config'), `[default]\nbase_url = ${htmlRun.HTMLRUN_BASE_URL}\n`);
  return { PATH: folders.join(delimiter), HOME: home, ...LOOPBACK_ONLY, ...htmlRun, ...variables };
}
