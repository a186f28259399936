/** The shipped engine, loaded as in DSH, with a stopwatch on its requests. */
import { Engine, localFiles, localSecrets, viaFetch } from '../../dist/host/index.js';
import { scratchFolder } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

/** A benchmark commits far more often than GitHub allows, and would time the wait for its limit. */
export async function startUnlimitedSite(t) {
  const site = await startSite(t);
  await site.github.configure({ secondaryLimits: null });
  return site;
}

/** `config` and `env` are those of `startSite`. The engine lasts until the benchmark `t` ends. */
export function startEngine(
  t,
  { config = {}, env, workspace = scratchFolder(), home = scratchFolder(), files = localFiles },
) {
  const wire = new Wire();
  const engine = new Engine({ transport: (request) => wire.send(request) });
  t.after(() => engine.close());
  const others = localSecrets(home, workspace);
  const secrets = async (name) => (env?.[name] ? { value: env[name], source: 'env' } : others(name));

  async function call(tool, args, door = 'terminal') {
    const caller = { door, workspace, remote: false, subagent: false };
    const host = { caller, home, files, secrets, ask: async () => 'allowed' };
    return (await engine.call(tool, JSON.stringify(args), config, host)).value;
  }

  /** The time of a call during which no request was under way. */
  async function ownMs(...request) {
    const start = performance.now() - wire.busyMs;
    await call(...request);
    return performance.now() - wire.busyMs - start;
  }

  /** Our own time in a publish, up to the moment when its first write is ready to be sent. */
  async function preparationMs(args) {
    const start = performance.now() - wire.busyMs;
    const stop = wire.refuseWrites();
    const failure = await call('artifact_publish', args).catch((error) => error);
    if (stop.at === undefined) throw failure;
    return stop.at - start;
  }

  return { workspace, home, call, ownMs, preparationMs, load: () => engine.describe(config) };
}

class Wire {
  busyMs = 0;
  #underWay = 0;
  #since = 0;
  #stop;

  /** From now on. `at` is when the first write came, on a clock that stands while the wire is busy. */
  refuseWrites() {
    this.#stop = {};
    return this.#stop;
  }

  async send(request) {
    if (this.#stop && isWrite(request)) {
      this.#stop.at ??= performance.now() - this.busyMs;
      return { status: 401, headers: [], body: [] };
    }
    if (this.#underWay++ === 0) this.#since = performance.now();
    try {
      const reply = await viaFetch(request);
      return { ...reply, body: await Array.fromAsync(reply.body) };
    } finally {
      if (--this.#underWay === 0) this.busyMs += performance.now() - this.#since;
    }
  }
}

/** A query is short enough to come as one piece. */
function isWrite({ method, body }) {
  const start = body instanceof Uint8Array ? Buffer.from(body.subarray(0, 20)).toString() : '';
  return method !== 'GET' && !start.startsWith('{"query":"query');
}
