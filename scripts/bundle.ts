import { recordLibraries } from './libraries.ts';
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
    metafile: true,
  } as const;
  const main = await build({
    ...common,
    entryPoints: {
      index: 'host/index.ts',
      main: 'host/cli/main.ts',
      dsh: 'host/dsh/row.ts',
      panels: 'host/web/row.ts',
    },
    format: 'esm',
    splitting: true,
    alias: {
      // The package's build for Node is CommonJS, which cannot `require` from inside an ES module.
      yaml: './node_modules/yaml/browser/index.js',
      '@modelcontextprotocol/server/_shims': './host/mcp/sdk-shims.ts',
    },
    preserveSymlinks: true,
  });
  // A worker starts sooner from CommonJS.
  const worker = await build({
    ...common,
    entryPoints: ['host/guest/worker.ts'],
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
  });
  // It has to run far enough on an old Node to say so.
  await build({ ...common, entryPoints: { cli: 'host/cli/start.ts' }, format: 'esm', target: 'node12.20' });
  recordLibraries('host', [main.metafile, worker.metafile]);
}
