import { readFileSync } from 'node:fs';
import { consentingInAdvance } from '../engine/door.ts';
import { type Config, Engine, type Outcome } from '../engine/engine.ts';
import { messageOf, ToolError } from '../errors.ts';
import { localFiles } from '../system/files.ts';
import { dshHome } from '../system/home.ts';
import { localSecrets } from '../system/secrets.ts';
import { viaNodeHttp } from '../system/transports.ts';
import type { CommonOptions } from './command.ts';
import { askOnTerminal, showProgress } from './terminal.ts';

/** Runs one tool, with the current folder as its workspace. */
export async function runTool(tool: string, argumentsJson: string, options: CommonOptions): Promise<Outcome> {
  const config = options.config === undefined ? {} : readConfig(options.config);
  const workspace = process.cwd();
  const home = dshHome();
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();

  process.once('SIGINT', interrupt);
  try {
    return await new Engine({ transport: viaNodeHttp }).call(tool, argumentsJson, config, {
      caller: { door: 'terminal', workspace, subagent: false },
      home,
      files: localFiles,
      secrets: localSecrets(home, workspace),
      ask: options.yes ? consentingInAdvance(askOnTerminal) : askOnTerminal,
      progress: showProgress,
      signal: interruption.signal,
    });
  } finally {
    process.off('SIGINT', interrupt);
  }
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
      hint: 'Give --config a UTF-8 JSON file such as {"gh-pages-artifacts": {"owner": "your-login"}}.',
    });
  }
}
