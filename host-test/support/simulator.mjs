// Starts the `simulator` binary and drives its control API. See docs/simulators.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

import { ROOT } from './paths.mjs';

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
const BINARY = process.env.DSH_PAGES_SIMULATOR ?? join(TARGET, 'debug', 'simulator');

/** How long `record` waits for the rest of a wave. */
const SETTLE_MS = 200;

/**
 * Starts a simulated GitHub, which also stops when this process ends.
 * Options: `empty`, `docs` and `enterprise`, as the binary's flags, and `binary`.
 */
export async function startGitHub({ binary = BINARY, ...flags } = {}) {
  if (!existsSync(binary))
    throw new Error(`${binary} is missing: run \`cargo build -p dsh-pages-simulators\``);
  const chosen = Object.keys(flags).filter((name) => flags[name]);
  const child = spawn(binary, ['--until-stdin-closes', ...chosen.map((name) => `--${name}`)], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!line) throw new Error('The simulator did not start');
  const greeting = JSON.parse(line);
  for (const handle of [child, child.stdin, child.stdout]) handle.unref();

  async function control(command, fields = {}, path = '') {
    const body = JSON.stringify({ command, ...fields });
    const response = await fetch(greeting.controlUrl + path, { method: 'POST', body });
    if (!response.ok) throw new Error(`simulator ${command}: ${await response.text()}`);
    return response.json();
  }

  return {
    ...greeting,
    control,
    htmlRun: htmlRun((command, fields) => control(command, fields, '/htmlrun'), greeting.htmlRunUrl),
    repo: (name = greeting.repository) => repository(control, name),
    configure: (settings) => control('configure', { settings }),
    setLatency: (ms) => control('setLatency', { ms }),
    log: async () => (await control('log')).exchanges,
    clearLog: () => control('clearLog'),

    async inject(spec) {
      const fault = await control('inject', { fault: spec });
      return { hits: () => control('hits', { fault }) };
    },

    /** Clears the log, runs `action`, and returns `{ result, waves, exchanges }`. */
    async record(action) {
      await control('clearLog');
      await control('setSettle', { ms: SETTLE_MS });
      try {
        return { result: await action(), ...(await control('log')) };
      } finally {
        await control('setSettle', { ms: 0 });
      }
    },

    async stop() {
      child.ref();
      child.stdin.end();
      await exited;
    },
  };
}

function encode(content) {
  return content instanceof Uint8Array ? { base64: Buffer.from(content).toString('base64') } : content;
}

/** The html.run that runs beside each simulated GitHub. */
function htmlRun(control, url) {
  return {
    url,
    configure: (settings) => control('configure', { settings }),
    addToken: (account = 'someone') => control('addToken', { account }),
    pairingCode: (token) => control('pairingCode', { token }),
    artifacts: () => control('artifacts'),
    log: () => control('log'),
  };
}

function repository(control, repo) {
  return {
    describe: () => control('describe', { repo }),
    configure: (settings) => control('configureRepo', { repo, settings }),
    files: (revision) => control('files', { repo, revision }),
    commits: (revision) => control('commits', { repo, revision }),

    /** `files` maps each path to text, to bytes, or to null to delete it. */
    commit(branch, message, files) {
      const encoded = Object.entries(files).map(([path, content]) => [path, encode(content)]);
      return control('commit', { repo, branch, message, files: Object.fromEntries(encoded) });
    },

    /** A Buffer, or null if there is no such file. */
    async read(revision, path) {
      const base64 = await control('read', { repo, revision, path });
      return base64 === null ? null : Buffer.from(base64, 'base64');
    },
  };
}
