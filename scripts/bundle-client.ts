import { join } from 'node:path';
import { recordLibraries } from './libraries.ts';
import { CLIENT, ROOT } from './paths.ts';

/** The panels as one classic script, which DSH's module loader supplies with React and its primitives. */
export async function bundleClient(): Promise<void> {
  const { build } = await import('esbuild');
  const common = {
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    charset: 'utf8',
    metafile: true,
  } as const;
  const styles = await build({ ...common, entryPoints: ['host/web/client/styles/index.css'], write: false });
  const script = await build({
    ...common,
    entryPoints: ['host/web/client/index.tsx'],
    outfile: join(CLIENT, 'client.js'),
    format: 'cjs',
    target: 'es2022',
    external: ['react', '@deepseek-ai/*'],
    define: { STYLES: JSON.stringify(styles.outputFiles[0]?.text) },
    banner: {
      js: "window.__ModuleLoader__.load({id:'dsh-pages',factory(require){'use strict';const module={};",
    },
    footer: { js: 'return module.exports}});' },
  });
  recordLibraries('client', [styles.metafile, script.metafile]);
}
