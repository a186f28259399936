import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../engine/engine.ts';
import { messageOf, ToolError } from '../errors.ts';
import { dshHome } from '../system/home.ts';

/** The named file, or else the usual one, which lies where the component cannot write. */
export function loadConfig(named: string | undefined): Config {
  const path = named ?? join(dshHome(), 'dsh-pages.json');
  if (named === undefined && !existsSync(path)) return {};
  try {
    const config: unknown = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)));
    if (typeof config !== 'object' || config === null || Array.isArray(config))
      throw new Error('it is not a JSON object');
    return config as Config;
  } catch (thrown) {
    // A syntax error quotes the file, which may be one of secrets that was named by mistake.
    const cause = messageOf(thrown).replace(/, (\.\.\.)?".*"(\.\.\.)? is not valid JSON$/s, ' in JSON');
    throw new ToolError({
      code: 'invalid-config',
      message: `The configuration file ${path} cannot be used: ${cause}.`,
      hint: 'It must be UTF-8 JSON such as {"gh-pages-artifacts": {"owner": "your-login"}}.',
    });
  }
}
