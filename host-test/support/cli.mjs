import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment } from './environment.mjs';
import { CLI, scratchFolder } from './paths.mjs';
import { finished } from './process.mjs';

/**
 * The CLI on a machine of its own. `config` is the whole `--config` file, as an object or as text.
 *
 *     const cli = makeCli({ workspace, config, env });
 *     const { status, stdout, stderr } = await cli.run(['setup', '--yes']);
 *     const { url } = await cli.call('artifact_publish', { path, title, description }, '--yes');
 */
export function makeCli({ workspace = scratchFolder(), home = scratchFolder(), config = {}, env } = {}) {
  const configFile = join(scratchFolder(), 'config.json');
  writeFileSync(configFile, typeof config === 'string' ? config : JSON.stringify(config));
  const options = { cwd: workspace, env: cleanEnvironment({ DSH_HOME: home, ...env }) };
  const commandLine = (args) => [CLI, '--config', configFile, ...args];
  const start = (args) => spawn(process.execPath, commandLine(args), options);

  function run(args, input = '') {
    const child = start(args);
    child.stdin.on('error', () => {}).end(input);
    return finished(child);
  }

  /** The printed JSON: the tool's value, or `{ error }`. */
  async function call(tool, args, ...flags) {
    return JSON.parse((await run(['call', tool, '-', ...flags], JSON.stringify(args))).stdout);
  }

  /** Standard output of a run that must succeed. */
  async function ok(...args) {
    const { status, stdout, stderr } = await run(args);
    assert.equal(status, 0, stderr + stdout);
    return stdout;
  }

  /** Standard error of a run that must exit with `expected` and print no result. */
  async function fails(expected, ...args) {
    const { status, stdout, stderr } = await run(args);
    assert.deepEqual([status, stdout], [expected, ''], stderr);
    return stderr;
  }

  /** The link of an approved publish, which must be all of standard output. */
  async function publish(...args) {
    const stdout = await ok('publish', ...args, '--yes');
    assert.match(stdout, /^(http|file):\S+\n$/);
    return stdout.trim();
  }

  return { workspace, home, options, commandLine, start, run, call, ok, fails, publish };
}
