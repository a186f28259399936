import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../engine/engine.ts';
import { messageOf, ToolError } from '../errors.ts';
import { dshHome } from '../system/home.ts';
import { type CommonOptions, usageError } from './command.ts';
import { profileConfig } from './profile.ts';

/** The usual file lies where the component cannot write, since options decide what it may reach. */
export async function loadConfig({ config, profile }: CommonOptions): Promise<Config> {
  if (config !== undefined && profile !== undefined) throw usageError('--profile does not go with --config.');
  if (config !== undefined) return readConfig(config);
  const usual = join(dshHome(), 'dsh-pages.json');
  return profile === undefined && existsSync(usual) ? readConfig(usual) : profileConfig(dshHome(), profile);
}

function readConfig(path: string): Config {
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
