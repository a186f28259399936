import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST, ROOT } from './paths.ts';

/** Bundles the host with its libraries, so that the package depends on nothing. */
export async function bundleHost(): Promise<void> {
  const { build } = await import('esbuild');
  const common = {
    absWorkingDir: ROOT,
    outdir: HOST,
    bundle: true,
    platform: 'node',
    target: 'node22',
  } as const;
  await build({
    ...common,
    entryPoints: { index: 'host/index.ts', cli: 'host/cli/main.ts', dsh: 'host/dsh/row.ts' },
    format: 'esm',
    splitting: true,
    // The package's build for Node is CommonJS, which cannot `require` from inside an ES module.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    preserveSymlinks: true,
  });
  // A worker starts sooner from CommonJS.
  await build({
    ...common,
    entryPoints: ['host/guest/worker.ts'],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  });
  copyFileSync(join(ROOT, 'node_modules', 'yaml', 'LICENSE'), join(HOST, 'yaml.LICENSE'));
}
