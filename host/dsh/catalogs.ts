/** The component's answers to `describe`, kept on disk so that DSH's first prompt need not wait for a worker. */
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config, Engine } from '../engine/engine.ts';
import { COMPONENT_DIGEST } from '../package.ts';
import type { Tools } from '../world.ts';

/** Far more than the configurations and kinds of agent in use at one time. */
const MOST_KEPT = 64;

export class Catalogs {
  readonly #engine: Engine;
  readonly #folder: string;
  /** Read once, since an upgrade can replace the files under a component that is still running. */
  readonly #component = readFileSync(COMPONENT_DIGEST, 'utf8');
  #last: { name: string; catalog: Promise<Tools.Catalog> } | undefined;

  constructor(engine: Engine, home: string) {
    this.#engine = engine;
    this.#folder = join(home, 'dsh-pages', 'cache', 'catalogs');
  }

  /** `describe` has no capabilities, so the same component gives the same answer to the same question. */
  describe(config: Config, caller: Tools.Caller | undefined): Promise<Tools.Catalog> {
    const anyone = caller && {
      ...caller,
      workspace: undefined,
      workingFolder: undefined,
      session: undefined,
    };
    const question = JSON.stringify([this.#component, config, anyone]);
    const name = `${hash('sha256', question)}.json`;
    // Rows load together and ask the same.
    if (this.#last?.name !== name) {
      const catalog = this.#recall(name).catch(async () =>
        this.#keep(name, await this.#engine.describe(config, anyone)),
      );
      catalog.catch(() => (this.#last = undefined));
      this.#last = { name, catalog };
    }
    return this.#last.catalog;
  }

  async #recall(name: string): Promise<Tools.Catalog> {
    return JSON.parse(readFileSync(join(this.#folder, name), 'utf8')) as Tools.Catalog;
  }

  #keep(name: string, catalog: Tools.Catalog): Tools.Catalog {
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      for (const old of readdirSync(this.#folder).slice(MOST_KEPT - 1)) rmSync(join(this.#folder, old));
      // A file that is cut short is no JSON, and so is written again.
      writeFileSync(join(this.#folder, name), JSON.stringify(catalog), { mode: 0o600 });
    } catch {
      // The next start asks the component again.
    }
    return catalog;
  }
}
