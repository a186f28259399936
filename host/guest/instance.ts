import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ComponentName, CoreModules } from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { request, setup } from './bridge.ts';
import { EmptyWasi } from './wasi.ts';

/** The bindings that jco generates. */
interface Bindings {
  instantiate(
    getCoreModule: (name: string) => WebAssembly.Module | undefined,
    imports: object,
    instantiateCore: (module: WebAssembly.Module, imports: WebAssembly.Imports) => WebAssembly.Instance,
    options: typeof OPTIONS,
  ): unknown;
}

/**
 * The bindings try `promising`, and drop the result. Where it is missing, V8 parses them anew to word
 * each error, which takes three times as long as making the instance.
 */
const OPTIONS = {
  shim: { globals: { WebAssembly: Object.create(WebAssembly, { promising: { value: Object } }) as object } },
};

const loaded = new Map<ComponentName, { bindings: Bindings; modules: CoreModules }>();

function load(name: ComponentName) {
  const path = join(setup.components, name, 'bindings.cjs');
  const component = loaded.get(name) ?? {
    bindings: createRequire(path)(path) as Bindings,
    modules: request('compile', [name]),
  };
  loaded.set(name, component);
  return component;
}

/** A fresh instance of a component. `imports` are keyed by interface, without the version. */
export class Instance<Exports> {
  readonly exports: Exports;
  readonly #wasi = new EmptyWasi();
  #memory: WebAssembly.Memory | undefined;

  constructor(name: ComponentName, imports: Record<string, object>) {
    const { bindings, modules } = load(name);
    const withWasi = new Proxy(imports, { get: (own, id: string) => own[id] ?? this.#wasi.interface(id) });
    this.exports = bindings.instantiate(
      (file) => modules[file],
      withWasi,
      (module, coreImports) => {
        const core = new WebAssembly.Instance(module, coreImports);
        this.#memory ??= core.exports['memory'] as WebAssembly.Memory | undefined;
        return core;
      },
      OPTIONS,
    ) as Exports;
  }

  get memoryBytes(): number {
    return this.#memory?.buffer.byteLength ?? 0;
  }

  get ranOutOfMemory(): boolean {
    return /^memory allocation of \d+ bytes failed/m.test(this.#wasi.stderr);
  }

  /** The panic's own words if there was one, as the trap that follows it says nothing. */
  explain(trap: unknown): string {
    const panic = this.#wasi.stderr.replaceAll(/^thread .*?(?=panicked)|^note: run with .*/gm, '');
    return panic.trim().replaceAll(/\s+/g, ' ') || messageOf(trap);
  }
}

/** The `err` case of an import's `result`. The bindings take any other `Error` for a trap. */
export class Refusal<Case> extends Error {
  readonly payload: Case;

  constructor(payload: Case) {
    super('refused');
    this.payload = payload;
  }
}

/** Reports whatever else goes wrong in `operation` as the `failed` case of its result. */
export function orFailed<T>(operation: () => T): T {
  try {
    return operation();
  } catch (thrown) {
    throw thrown instanceof Refusal ? thrown : new Refusal({ tag: 'failed', val: messageOf(thrown) });
  }
}
