/** The official html.run clients, run as black boxes against the simulator. */
import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cleanEnvironment } from './environment.mjs';
import { ROOT, scratchFolder, writeFiles } from './paths.mjs';
import { finished } from './process.mjs';

const NODE_CLIENT = join(ROOT, 'host-test', 'node_modules', 'dsh-htmlrun', 'skill', 'scripts', 'htmlrun.cjs');
const PYTHON_CLIENT_VERSION = '0.4.1';
/** Keeps Python on loopback, which `no_proxy` exempts. */
const DEAD_PROXY = { http_proxy: 'http://127.0.0.1:0', https_proxy: 'http://127.0.0.1:0' };

/** Each gives its client's command line. */
export const OFFICIAL_CLIENTS = {
  Node: () => [process.execPath, NODE_CLIENT],
  Python() {
    const venv = join(ROOT, 'target', `htmlrun-cli-${PYTHON_CLIENT_VERSION}`);
    const program = join(venv, 'bin', 'htmlrun');
    if (!existsSync(program)) {
      execFileSync('python3', ['-m', 'venv', venv]);
      execFileSync(join(venv, 'bin', 'pip'), ['install', '--quiet', `htmlrun-cli==${PYTHON_CLIENT_VERSION}`]);
    }
    return [program];
  },
};

export function runClient([program, ...first], args, { cwd, env }) {
  return finished(
    spawn(program, [...first, ...args], {
      cwd,
      env: cleanEnvironment({ ...DEAD_PROXY, ...env }),
      stdio: ['ignore', 'pipe', 'pipe'],
    }),
  );
}

/** The variables of a computer that has never met `service`. */
export function signedOut(service) {
  return { HTMLRUN_BASE_URL: service.url, HTMLRUN_CONFIG_DIR: scratchFolder() };
}

export async function signedIn(service) {
  const env = signedOut(service);
  await writeFiles(env.HTMLRUN_CONFIG_DIR, { config: `[default]\ntoken = ${await service.addToken()}\n` });
  return env;
}
