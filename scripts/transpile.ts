import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEMORY_BYTES } from '../host/limits.ts';
import { ifStale } from './stale.ts';
import { withMemoryCap } from './wasm.ts';

/** Turns a component into core modules and `bindings.cjs`, which a worker can load synchronously. */
export function transpile(component: string, folder: string): Promise<void> {
  return ifStale(folder, [component], async () => {
    const { transpileBytes } = await import('@bytecodealliance/jco-transpile');
    const { transform } = await import('esbuild');
    const { files } = await transpileBytes(readFileSync(component), {
      name: 'component',
      instantiation: 'sync',
      perfSyncFastPath: true,
      emitTypescriptDeclarations: false,
    });

    mkdirSync(folder);
    for (const [name, bytes] of Object.entries(files)) {
      if (name.endsWith('.wasm')) writeFileSync(join(folder, name), withMemoryCap(bytes, MEMORY_BYTES));
    }
    const { code } = await transform(files['component.js']!, { format: 'cjs', minify: true });
    writeFileSync(join(folder, 'bindings.cjs'), code);
  });
}
