import type { Door } from '../engine/door.ts';
import { type Config, Engine, type Outcome } from '../engine/engine.ts';
import type { Tools } from '../world.ts';
import { Catalogs } from './catalogs.ts';
import type { Context, Dispose, Execution } from './context.ts';
import { doorFor, homeOf } from './door.ts';
import { provideService } from './service.ts';
import { attempt } from './warn.ts';

/** DSH has started by then, and a model has not yet called a tool. */
const LOAD_AFTER_MS = 1000;

const plugins = new WeakMap<Context, Plugin>();

/** What all loaded rows share: one engine, one configuration and one service. It ends with the last row. */
export class Plugin {
  /** For the panels to follow. */
  readonly agentCalls = { finished: 0, progress: new Map<string, string>() };
  readonly #engine = new Engine();
  readonly #rows = new Map<string, { options: unknown }>();
  readonly #withdrawService: Dispose | undefined;
  readonly #catalogs: Catalogs;

  static join(ctx: Context, id: string, options: unknown): Plugin {
    const plugin = plugins.get(ctx.root) ?? new Plugin(ctx.root);
    const row = { options };
    ctx.effect(() => {
      plugins.set(ctx.root, plugin);
      plugin.#rows.set(id, row);
      return async () => {
        // On a reload, the new row may arrive before the old one leaves.
        if (plugin.#rows.get(id) !== row) return;
        plugin.#rows.delete(id);
        if (plugin.#rows.size > 0) return;
        plugins.delete(ctx.root);
        await Promise.all([plugin.#withdrawService?.(), plugin.#engine.close()]);
      };
    });
    return plugin;
  }

  private constructor(root: Context) {
    this.#catalogs = new Catalogs(this.#engine, homeOf(root));
    setTimeout(() => this.#engine.describe({}).catch(() => {}), LOAD_AFTER_MS).unref();
    this.#withdrawService = attempt('provide its service', () => provideService(root, this));
  }

  hasRow(id: string): boolean {
    return this.#rows.has(id);
  }

  async describe(caller?: Tools.Caller): Promise<Tools.Catalog> {
    // Lets the other rows join first.
    await Promise.resolve();
    return this.#catalogs.describe(this.config(), caller);
  }

  async call(ctx: Context, tool: string, args: unknown, execution: Execution): Promise<Outcome> {
    const { callId = '' } = execution;
    const progress = (message: string) => void this.agentCalls.progress.set(callId, message);
    try {
      return await this.callThrough({ ...doorFor(ctx, tool, execution), progress }, tool, args);
    } finally {
      this.agentCalls.progress.delete(callId);
      this.agentCalls.finished += 1;
    }
  }

  callThrough(door: Door, tool: string, args: unknown): Promise<Outcome> {
    return this.#engine.call(tool, JSON.stringify(args ?? {}), this.config(), door);
  }

  config(): Config {
    return Object.fromEntries([...this.#rows].map(([id, { options }]) => [id, options]));
  }
}
