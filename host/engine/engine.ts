import { setMaxListeners } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAY_HAVE_LANDED, ToolError } from '../errors.ts';
import { type Deadlines, DEFAULT_DEADLINES } from '../limits.ts';
import { COMPONENTS, WORKER_SCRIPT } from '../package.ts';
import { GitSession } from '../system/git.ts';
import { githubLogin } from '../system/github-cli.ts';
import { Network } from '../system/network.ts';
import { type Transport, viaFetch } from '../system/transports.ts';
import { variable } from '../system/secrets.ts';
import type { Tools } from '../world.ts';
import type { Door } from './door.ts';
import { Pool } from './pool.ts';
import type { ComponentName, CoreModules, Services } from './protocol.ts';
import { Thread } from './thread.ts';

/** Maps a row id to that row's options. */
export type Config = Record<string, unknown>;

export interface Outcome {
  value: unknown;
  text: string;
  meta: unknown;
}

export interface EngineOptions {
  /** The folder of the transpiled components, if not the package's. */
  components?: string;
  deadlines?: Partial<Deadlines>;
  transport?: Transport;
}

/** Runs the component off the main thread. Every failure is a `ToolError`. */
export class Engine {
  readonly #components: string;
  readonly #pool: Pool;
  readonly #network: Network;
  readonly #compiled = new Map<ComponentName, Promise<CoreModules>>();
  readonly #active = new Map<AbortController, Promise<unknown>>();
  #grants = { config: '', byTool: new Map<string, Tools.Grant>() };
  #closed = false;

  constructor({ components = COMPONENTS, deadlines, transport = viaFetch }: EngineOptions = {}) {
    this.#network = new Network(transport);
    this.#components = components;
    this.#pool = new Pool(() => {
      const thread = new Thread(WORKER_SCRIPT, components, { ...DEFAULT_DEADLINES, ...deadlines });
      // Compiles while the worker starts. A failure is reported when the worker asks.
      this.#compile('pages').catch(() => {});
      return thread;
    });
  }

  describe(config: Config, caller?: Tools.Caller): Promise<Tools.Catalog> {
    return this.#track(undefined, (signal) =>
      this.#pool.run(
        { run: 'describe', config: JSON.stringify(config), caller },
        this.#basics(signal),
        signal,
      ),
    );
  }

  /** `argumentsJson` goes to the component unread, which is the one to check it. */
  call(tool: string, argumentsJson: string, config: Config, door: Door): Promise<Outcome> {
    return this.#track(door.signal, async (signal) => {
      const { caller, home } = door;
      const configJson = JSON.stringify(config);
      const grant = await this.#grantFor(tool, configJson, signal);
      const job = {
        run: 'call',
        tool,
        arguments: argumentsJson,
        config: configJson,
        caller,
        grant,
        home,
      } as const;
      const git = new GitSession();
      const services = this.#services(door, grant, git, signal);
      const { value, text, meta } = await this.#pool.run(job, services, signal).finally(() => git.end());
      return { value: JSON.parse(value), text, meta: meta === undefined ? undefined : JSON.parse(meta) };
    });
  }

  /** Cancels every call and waits until no worker is left. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const controller of this.#active.keys()) controller.abort(cancelled());
    await Promise.allSettled(this.#active.values());
    await this.#pool.drain();
  }

  /** The task's signal fires on cancellation, and on failure to stop whatever it had started. */
  async #track<T>(outer: AbortSignal | undefined, task: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.#closed || outer?.aborted) throw cancelled();
    const controller = new AbortController();
    const cancel = () => controller.abort(cancelled());
    setMaxListeners(0, controller.signal);
    outer?.addEventListener('abort', cancel);
    try {
      const result = task(controller.signal);
      this.#active.set(controller, result);
      return await result;
    } catch (thrown) {
      cancel();
      throw ToolError.from(thrown);
    } finally {
      this.#active.delete(controller);
      outer?.removeEventListener('abort', cancel);
    }
  }

  async #grantFor(tool: string, config: string, signal: AbortSignal): Promise<Tools.Grant> {
    if (this.#grants.config !== config) this.#grants = { config, byTool: new Map() };
    const { byTool } = this.#grants;
    const grant =
      byTool.get(tool) ??
      (await this.#pool.run({ run: 'grantFor', tool, config }, this.#basics(signal), signal));
    byTool.set(tool, grant);
    return grant;
  }

  #basics(signal: AbortSignal): Pick<Services, 'compile' | 'sleep' | 'progress'> {
    return {
      compile: (component) => this.#compile(component),
      sleep: (ms) => sleep(ms, undefined, { signal }),
      progress: async () => {},
    };
  }

  #services(door: Door, grant: Tools.Grant, git: GitSession, signal: AbortSignal): Services {
    const { files, secrets } = door;
    const gh = grant.programs?.gh ?? 'gh';
    const resolve = ({ tag, val }: Tools.Secret) => {
      if (tag === 'named') return secrets(val);
      return tag === 'github-cli' ? githubLogin(gh, val, secrets, signal) : undefined;
    };
    return {
      ...this.#basics(signal),
      send: (batch) => Promise.all(batch.map((exchange) => this.#network.send(exchange, signal))),
      realPath: (path) => files.realPath(path, signal),
      inspect: (paths) => Promise.all(paths.map((path) => files.inspect(path, signal))),
      readFile: (path, maxBytes) => files.read(path, maxBytes, signal),
      listNames: (path) => files.listNames(path, signal),
      git: (batch) => Promise.all(batch.map((command) => git.run(command))),
      lock: (repository) => git.lock(repository),
      environment: (names) => Promise.all(names.map((name) => variable(name, secrets))),
      resolve: (wanted) => Promise.all(wanted.map(resolve)),
      ask: (question, personOnly) => door.ask(question, personOnly, signal),
      progress: async (message) => door.progress?.(message),
    };
  }

  #compile(component: ComponentName): Promise<CoreModules> {
    const modules = this.#compiled.get(component) ?? compileFolder(join(this.#components, component));
    this.#compiled.set(component, modules);
    return modules;
  }
}

/** Reads at once, so that compiling goes on in the background whatever this thread does next. */
async function compileFolder(folder: string): Promise<CoreModules> {
  const names = readdirSync(folder).filter((name) => name.endsWith('.wasm'));
  const compile = async (name: string) =>
    [name, await WebAssembly.compile(readFileSync(join(folder, name)))] as const;
  return Object.fromEntries(await Promise.all(names.map(compile)));
}

function cancelled(): ToolError {
  return new ToolError({ code: 'cancelled', message: 'The call was cancelled.', hint: MAY_HAVE_LANDED });
}
